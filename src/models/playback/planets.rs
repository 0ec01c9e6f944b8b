//! A trajectory of a few bodies, drawn as balls with names and trails.

use super::trails::Trails;
use crate::base::bodies::{self, Bodies, Body, Ranked};
use crate::base::color::Srgb;
use crate::models::point_masses::{Member, SUN, SUNLIGHT};
use crate::models::scenery;
use crate::view::figure::{LineStyle, Pen, Size};
use crate::view::frame::{Frame, Sampling};
use glam::DVec3;

/// Among more bodies than this, bare numbers for names would only be clutter.
const MOST_NUMBERED: usize = 12;

/// The view, which holds the whole of every path and does not move.
pub(super) struct Planets {
    center: DVec3,
    radius: f64,
}

impl Planets {
    pub(super) fn new(trails: &Trails) -> Self {
        let middle = |axis: usize| {
            let ranked = Ranked::new(trails.places().map(|place| place[axis]));
            ranked.at(0.02).midpoint(ranked.at(0.98))
        };
        let center = DVec3::from_array([0, 1, 2].map(middle));
        let radius = 1.2 * Ranked::new(trails.places().map(|place| place.distance(center))).at(0.98);
        Self { center, radius: if radius.is_normal() { radius } else { 1.0 } }
    }

    /// `now` are the bodies of the `snapshot` at the moment that is shown, and `trail` gives one's trail by its id.
    pub(super) fn draw(
        &self,
        (snapshot, now): (&Bodies, &[Body]),
        trail: impl Fn(u64) -> Vec<(DVec3, f32)>,
        &Sampling { settings, color_range, .. }: &Sampling<'_>,
        frame: &mut Frame,
    ) {
        frame.stage(self.center, self.radius);
        let all = bodies::Summary::of(now.iter().copied());
        let heaviest = now.iter().map(|body| body.mass).fold(0.0, f64::max);
        let sun = now.iter().position(|body| now.len() > 1 && body.mass > SUN * all.total_mass);
        let by_quantity = scenery::colors_by_quantity(now, all.center_of_mass, color_range, settings);
        frame.legend = by_quantity.as_ref().map(|(_, legend)| *legend);
        let (details, figure) = (&snapshot.details, &mut frame.figure);
        scenery::floor(figure, self.center, 1.6 * self.radius, settings);
        for (row, body) in now.iter().enumerate() {
            let (id, own_name) = (details.ids.whole(row), details.names.get(row));
            let own = details.colors.get(row).copied().or((sun == Some(row)).then_some(SUNLIGHT));
            let usual = || Member::new(1 + (id % 7000) as u32, own_name);
            let color: Srgb =
                by_quantity.as_ref().map(|(colors, _)| colors[row]).or(own).unwrap_or_else(|| usual().color);
            let weight = if heaviest > 0.0 { body.mass / heaviest } else { 1.0 };
            let radius = scenery::ball_radius_px(weight, all.total_mass / heaviest, sun.is_some(), now.len());
            let radius = if snapshot.masses.is_empty() { 0.55 * radius } else { radius };
            figure.fading_line(Pen::new(LineStyle::Trail, 1.8 + radius / 12.0, color), trail(id));
            scenery::lit_ball(
                figure,
                body.position,
                radius,
                color,
                sun.map(|sun| (now[sun].position, sun == row)),
                true,
            );
            if !own_name.is_empty() {
                figure.tag(usual().name, body.position, Size::Screen(radius), color);
            } else if (2..=MOST_NUMBERED).contains(&now.len()) {
                figure.tag(id.to_string(), body.position, Size::Screen(radius), color);
            }
        }
    }
}
