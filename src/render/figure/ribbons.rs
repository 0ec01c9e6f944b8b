//! A figure's lines and spots as triangles. They are projected here in f64, so a moon's trail stays
//! smooth at any zoom.

use crate::base::color::{self, Srgb};
use crate::view::figure::{Figure, LineStyle, Pen, Size, Spot};
use crate::view::projection::{NEAR, Projection};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

/// A point of a line is left out if it is this near to the last.
const CLOSEST_PX: f64 = 2.5;
/// An arrow's head is this many of its shaft's radii long, and so many wide to either side.
const HEAD: (f64, f64) = (8.0, 3.2);
/// How far a trail's glow reaches, in its radii, as in ribbon.wgsl.
const GLOW: f64 = 4.0;

/// As in ribbon.wgsl.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    Dashed,
    Glowing,
    Halo,
    Shadow,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Vertex {
    place: [f32; 4],
    section: [f32; 4],
    color: [f32; 4],
    style: f32,
}

impl Vertex {
    pub(super) const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32];

    fn new(place: [f64; 4], section: [f64; 4], color: Srgb, opacity: f64, style: Style) -> Self {
        let [red, green, blue] = color.map(|level| f32::from(level) / 255.0);
        let (place, section) = (place.map(|part| part as f32), section.map(|part| part as f32));
        Self { place, section, color: [red, green, blue, opacity as f32], style: f32::from(style as u8) }
    }
}

/// A point of a line in the picture.
#[derive(Clone, Copy)]
struct Knot {
    pixel: DVec2,
    depth: f64,
    radius_px: f64,
    opacity: f64,
}

#[derive(Default)]
pub(super) struct Ribbons {
    pub(super) vertices: Vec<Vertex>,
    /// The corners of the triangles under the solids, of the tubes, and of those over both.
    pub(super) layers: [Vec<u32>; 3],
    knots: Vec<Knot>,
}

impl Ribbons {
    pub(super) fn lay_out(&mut self, figure: &Figure, projection: &Projection<'_>, is_on_paper: bool) {
        self.vertices.clear();
        self.layers.iter_mut().for_each(Vec::clear);
        figure.spots.iter().filter(|spot| spot.on_floor).for_each(|&spot| {
            self.spot(
                &Spot { opacity: spot.opacity * if is_on_paper { 0.4 } else { 1.0 }, ..spot },
                projection,
            )
        });
        for (pen, range) in &figure.lines {
            let color = if is_on_paper { color::on_paper(pen.color) } else { pen.color };
            self.line(&Pen { color, ..*pen }, &figure.points[range.clone()], projection);
        }
        // A halo adds light, which paper cannot show.
        figure
            .spots
            .iter()
            .filter(|spot| !spot.on_floor && !is_on_paper)
            .for_each(|spot| self.spot(spot, projection));
    }

    /// Joins the last two vertices to the two before.
    fn join(&mut self, layer: usize) {
        let first = self.vertices.len() as u32 - 4;
        self.layers[layer].extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }

    fn spot(&mut self, spot: &Spot, projection: &Projection<'_>) {
        let Some((pixel, depth)) = projection.project(spot.center) else { return };
        let style = if spot.on_floor { Style::Shadow } else { Style::Halo };
        let corner = |[x, y]: [f64; 2]| {
            let (pixel, depth) = match spot.radius {
                Size::World(radius) if spot.on_floor => {
                    projection.project(spot.center + radius * DVec3::new(x, y, 0.0))?
                }
                radius => (pixel + projection.ball_px(radius, depth) * DVec2::new(x, y), depth),
            };
            Some(Vertex::new(
                [pixel.x, pixel.y, depth, depth],
                [x, y, 1.0, 0.0],
                spot.color,
                spot.opacity.into(),
                style,
            ))
        };
        if let [Some(a), Some(b), Some(c), Some(d)] =
            [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(corner)
        {
            self.vertices.extend([a, b, c, d]);
            self.join(if spot.on_floor { 0 } else { 2 });
        }
    }

    /// Clips a line to the stretches that are in front of the eye and near the picture, and adds those.
    fn line(&mut self, pen: &Pen, points: &[(DVec3, f32)], projection: &Projection<'_>) {
        let knot = |(sight, share): (DVec3, f64)| {
            let taper = if pen.line_style == LineStyle::Trail { 0.35 + 0.65 * share } else { 1.0 };
            let (pixel, depth) = (projection.pixel(sight), projection.depth(sight));
            let radius_px = taper * projection.line_px(pen.radius, depth);
            Knot { pixel, depth, radius_px, opacity: share * f64::from(pen.opacity) }
        };
        let viewport = projection.view.viewport;
        let reach = 1.5 * viewport.size_px.max_element() / projection.view.focal_px;
        // A point's distance inside each side of the view frustum.
        let margins = |sight: DVec3| {
            let (depth, x, y) =
                (projection.depth(sight), sight.dot(projection.view.right), sight.dot(projection.view.down));
            [depth - NEAR, reach * depth - x, reach * depth + x, reach * depth - y, reach * depth + y]
        };
        let mut seen = points.iter().map(|&(place, share)| {
            let sight = projection.sight(place);
            (sight, f64::from(share), margins(sight))
        });
        let Some(mut last) = seen.next() else { return };
        for next in seen {
            let (mut enters, mut leaves) = (0.0f64, 1.0f64);
            for (from, to) in last.2.into_iter().zip(next.2).filter(|&(from, to)| !(from >= 0.0 && to >= 0.0))
            {
                let crossing = from / (from - to);
                (enters, leaves) = match (from >= 0.0, to >= 0.0) {
                    (true, _) => (enters, leaves.min(crossing)),
                    (_, true) => (enters.max(crossing), leaves),
                    _ => (1.0, 0.0),
                };
            }
            let at = |share: f64| knot((last.0.lerp(next.0, share), last.1 + (next.1 - last.1) * share));
            if enters < leaves && next.0.is_finite() && last.0.is_finite() {
                if self.knots.is_empty() {
                    self.knots.push(at(enters));
                }
                self.add_knot(at(leaves));
            }
            if leaves < 1.0 {
                self.stroke(pen);
            }
            last = next;
        }
        self.stroke(pen);
    }

    fn add_knot(&mut self, knot: Knot) {
        if matches!(self.knots[..], [.., before, last] if last.pixel.distance_squared(before.pixel) < CLOSEST_PX.powi(2))
        {
            self.knots.pop();
        }
        self.knots.push(knot);
    }

    /// Turns the knots into a ribbon, and forgets them.
    fn stroke(&mut self, pen: &Pen) {
        let mut knots = std::mem::take(&mut self.knots);
        knots.dedup_by(|a, b| a.pixel.distance_squared(b.pixel) < 1e-4);
        if let (LineStyle::Arrow, &[from, tip]) = (pen.line_style, &knots[..]) {
            let length = from.pixel.distance(tip.pixel);
            let unit = tip.radius_px.min(length / (1.5 * HEAD.0));
            let share = 1.0 - HEAD.0 * unit / length;
            let depth = 1.0 / ((1.0 - share) / from.depth + share / tip.depth);
            let neck = Knot { pixel: from.pixel.lerp(tip.pixel, share), depth, radius_px: unit, ..tip };
            self.ribbon(pen, &[Knot { radius_px: unit, ..from }, neck]);
            self.ribbon(pen, &[Knot { radius_px: HEAD.1 * unit, ..neck }, Knot { radius_px: 0.0, ..tip }]);
        } else if knots.len() > 1 {
            self.ribbon(pen, &knots);
        }
        knots.clear();
        self.knots = knots;
    }

    fn ribbon(&mut self, pen: &Pen, knots: &[Knot]) {
        let (layer, style) = match pen.line_style {
            LineStyle::Ruling => (0, Style::Plain),
            LineStyle::Tube | LineStyle::Arrow => (1, Style::Plain),
            LineStyle::Plain => (2, Style::Plain),
            LineStyle::Dashed => (2, Style::Dashed),
            LineStyle::Trail => (2, Style::Glowing),
        };
        let (last, first_vertex, mut length) = (knots.len() - 1, self.vertices.len(), 0.0);
        let heading = |to: usize| (knots[to].pixel - knots[to - 1].pixel).normalize_or(DVec2::X);
        let mut section = |knot: Knot, normal: DVec2, miter: f64, length: f64| {
            // A line under a pixel wide is drawn fainter instead.
            let thinness = if layer == 1 { 1.0 } else { (2.0 * knot.radius_px).min(1.0) };
            let radius = knot.radius_px / thinness.max(1e-9);
            let reach = radius * if style == Style::Glowing { GLOW } else { 1.0 } + 1.0;
            self.vertices.extend([reach, -reach].map(|side| {
                let (pixel, across) = (knot.pixel + normal * side * miter, normal * side);
                let (place, section) =
                    ([pixel.x, pixel.y, knot.depth, 1.0], [across.x, across.y, radius, length]);
                Vertex::new(place, section, pen.color, knot.opacity * thinness, style)
            }));
            if self.vertices.len() > first_vertex + 2 {
                self.join(layer);
            }
        };
        // Each end fades out over a pixel.
        let beyond = |knot: Knot, way: DVec2| Knot { pixel: knot.pixel + way, opacity: 0.0, ..knot };
        section(beyond(knots[0], -heading(1)), heading(1).perp(), 1.0, 0.0);
        for (index, &knot) in knots.iter().enumerate() {
            let (before, after) = (heading(index.max(1)), heading(last.min(index + 1)));
            length += knot.pixel.distance(knots[index.saturating_sub(1)].pixel);
            let between = (before + after).normalize_or(before);
            if between.dot(before) > 0.7 {
                section(knot, between.perp(), 1.0 / between.dot(before), length);
            } else {
                // A sharp corner is turned on the spot.
                let turn = before.angle_to(after) / 4.0;
                for part in 0..=4 {
                    section(
                        knot,
                        DVec2::from_angle(turn * f64::from(part)).rotate(before).perp(),
                        1.0,
                        length,
                    );
                }
            }
        }
        section(beyond(knots[last], heading(last)), heading(last).perp(), 1.0, length);
    }
}
