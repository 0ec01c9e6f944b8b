//! Which pieces of which patterns a picture needs. Those out of view are left out, and each decoration gets the level of
//! detail whose points are about a pixel apart.

use super::patterns::Patterns;
use super::sky;
use super::uniforms::Uniforms;
use crate::view::decoration::{Decoration, Pattern};
use crate::view::look::Look;
use crate::view::stars::StarLayer;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

/// The share of the way from one level to the next over which they are blended.
const BLENDED: f32 = 0.4;
/// Level n is drawn where a pattern's unit is 2ⁿ pixels long over this.
const POINTS_PER_PX: f32 = 0.7;
/// A decoration that is too faint to show a finer level stops at the one whose mean point has this optical depth or this
/// flux over a pixel, but not below the second number.
const LEAST_DEPTH: (f32, f32) = (0.75, 3.0);
const LEAST_FLUX: (f32, f32) = (0.16, 1.0);
/// The sky's distance over that of the pivot, and the flux of a weight of 1 in it.
const SKY_DISTANCE: f32 = 1000.0;
const SKY_FLUX: f32 = 0.2;
/// With fewer stars than this the sky is dimmer.
const FULL_SKY_COUNT: f32 = 3000.0;
/// The length of a spike, in the pixels of a picture 720 high, and the spikes' angle in radians.
const SPIKE_PX: f32 = 13.0;
const SPIKE_ANGLE: f32 = 0.3;

/// `Patch` in patch.wgsl: a piece of a pattern, placed in the view.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(in crate::render) struct Patch {
    /// The rows that take a point to its distances right, down and forward of the eye.
    pub(in crate::render) rows: [[f32; 4]; 3],
    /// The factor on the points' weights, and that on their sizes.
    pub(in crate::render) amount: Vec3,
    pub(in crate::render) scale: f32,
    pub(in crate::render) first: u32,
    pub(in crate::render) count: u32,
    padding: [u32; 2],
}

#[derive(Default)]
pub(super) struct Patches {
    pub(super) dust: Vec<Patch>,
    pub(super) light: Vec<Patch>,
}

impl Patches {
    pub(super) fn select(&mut self, view: &Uniforms, layer: &StarLayer, look: &Look) {
        self.dust.clear();
        self.light.clear();
        let rows = [view.right, view.down, view.forward].map(Vec4::from);
        let (turn, eye) = (
            Mat3::from_cols(rows[0].truncate(), rows[1].truncate(), rows[2].truncate()).transpose(),
            Vec3::from(rows.map(|row| row.w)),
        );
        let [light, opacity] = [
            view.glow_light * view.glow_count as f32,
            view.thread_gain * view.dust_opacity * view.dust_count as f32,
        ];
        let frustum = Frustum::of(view);
        for own in &layer.decorations {
            let amount = own.amount
                * match own.pattern {
                    Pattern::Threads => opacity,
                    // Other light goes into the bodies' own points when they are few.
                    Pattern::Accretion => layer.lighting.total,
                    _ => light,
                };
            self.add(
                &frustum,
                Decoration { position: turn * own.position + eye, axes: turn * own.axes, amount, ..*own },
            );
        }
        // The sky is as bright whatever the exposure for the subject, and its stars do not grow much in a long lens.
        let distance = SKY_DISTANCE * view.pivot_depth;
        // It gives way to a subject that is far off, or has few stars.
        let magnification = view.focal_px / view.pivot_depth / view.home_scale_px;
        let dimming =
            (layer.star_count() as f32 / FULL_SKY_COUNT).sqrt().min(2.0 * magnification).clamp(0.25, 1.0);
        let amount = SKY_FLUX
            * dimming
            * (distance * view.fineness / view.focal_px).powi(2)
            * look.exposure_stops.exp2() as f32
            / view.exposure;
        for own in sky::TILES.iter().filter(|_| look.sky) {
            let (position, axes) = (turn * own.position * distance, turn * own.axes * distance);
            self.add(&frustum, Decoration { position, axes, amount: own.amount * amount, ..*own });
        }
        // Spikes belong to the camera, and turn with it.
        let axes = Mat3::from_rotation_z(SPIKE_ANGLE) * (SPIKE_PX * distance * view.fineness / view.focal_px);
        for &(direction, light) in sky::BRIGHT_STARS.iter().filter(|_| look.sky) {
            let position = turn * direction * distance;
            self.add(
                &frustum,
                Decoration { pattern: Pattern::Spikes, variant: 0, position, axes, amount: light * amount },
            );
        }
    }

    /// The decoration's position and axes are in view space.
    fn add(
        &mut self,
        frustum: &Frustum,
        Decoration { pattern, variant, position, axes, amount }: Decoration,
    ) {
        let (variant, scale) = (Patterns::shared().variant(pattern, variant), axes.x_axis.length());
        if amount.max_element() <= 0.0 || !frustum.meets(position, scale * variant.radius) {
            return;
        }
        let scale_px = frustum.focal_px * scale / position.length().max(0.7 * scale);
        let resolved = (scale_px * POINTS_PER_PX).log2().clamp(0.0, variant.levels.len() as f32 - 1.0);
        let visible = |(least, coarsest): (f32, f32)| {
            variant.level_with(amount.y * (scale_px / scale).powi(2) / least).max(coarsest)
        };
        let exact = match pattern {
            Pattern::Threads => resolved.min(visible(LEAST_DEPTH)),
            // A finer picture has room for fainter stars.
            Pattern::Association | Pattern::Nebula => {
                resolved.min(visible((LEAST_FLUX.0 / frustum.fineness.max(1.0).powi(2), LEAST_FLUX.1)))
            }
            _ => resolved,
        };
        let finer = ((exact.fract() - 0.5) / BLENDED + 0.5).clamp(0.0, 1.0);
        let rows = std::array::from_fn(|row| axes.row(row).extend(position[row]).to_array());
        let patches = if pattern == Pattern::Threads { &mut self.dust } else { &mut self.light };
        for (pieces, share) in
            variant.levels[exact as usize..].iter().zip([1.0 - finer, finer]).filter(|own| own.1 > 0.0)
        {
            let seen = pieces.iter().filter(|piece| {
                pieces.len() == 1 || frustum.meets(position + axes * piece.center, scale * piece.radius)
            });
            patches.extend(seen.map(|piece| Patch {
                rows,
                amount: amount * share,
                scale,
                first: piece.first,
                count: piece.count,
                padding: [0; 2],
            }));
        }
    }
}

/// The part of view space that the picture shows.
struct Frustum {
    focal_px: f32,
    fineness: f32,
    /// The slopes of its sides, toward the first and the last pixel.
    slopes: [Vec2; 2],
    secants: [Vec2; 2],
}

impl Frustum {
    fn of(view: &Uniforms) -> Self {
        // A lens can bring in what is a little outside.
        let margin_px = if view.lens_count > 0 { 200.0 * view.fineness } else { 8.0 };
        let (center, size) = (Vec2::from(view.center_px), Vec2::from(view.size_px.map(|side| side as f32)));
        let slopes = [center, size - center].map(|reach| (reach + margin_px) / view.focal_px);
        Self {
            focal_px: view.focal_px,
            fineness: view.fineness,
            slopes,
            secants: slopes.map(|slope| (slope * slope + 1.0).powf(0.5)),
        }
    }

    fn meets(&self, center: Vec3, radius: f32) -> bool {
        let is_within = |side: usize, across: Vec2| {
            across.cmplt(self.slopes[side] * center.z + self.secants[side] * radius).all()
        };
        center.z > -radius && is_within(0, -center.xy()) && is_within(1, center.xy())
    }
}
