//! Coloring bodies by a quantity, with a legend.

use super::SAMPLE;
use super::entry::Entry;
use super::params::{COLOR, HIGH, LOW, MAP, STYLE};
use super::quantity::{Quantity, Range, Row};
use super::snapshot::{ParticleAt, Snapshot};
use crate::base::bodies::Body;
use crate::base::color::{ColorMap, Srgb};
use crate::base::params::Settings;
use crate::base::text;
use crate::base::units::Dimension;
use crate::physics::Scale;
use crate::view::frame::{Legend, Sampling};
use crate::view::look;
use crate::view::stars::Tint;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

/// The color of a body that has no value.
const UNKNOWN: Srgb = [58, 60, 68];

pub(crate) struct ColorScale {
    pub(crate) legend: Legend,
    mapping: Mapping,
    /// Faint ranked stars are grain, which has no color, so a scale makes all points stand out this much.
    least_sparkle: u8,
}

enum Mapping {
    Range(Range),
    /// The velocity along the line of sight, relative to this one. The renderer projects it.
    Doppler(DVec3),
}

/// `ColorScale` in instances.wgsl, in internal units. All zeros leave the tints as they are.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct GpuColorScale {
    /// The position or the velocity that is measured from.
    pub(super) zero: Vec3,
    pub(super) mode: u32,
    pub(super) low: f32,
    pub(super) span: f32,
    pub(super) least_sparkle: u32,
    padding: u32,
    pub(super) stops: [[f32; 4]; 5],
}

impl ColorScale {
    /// The scale that `look.color` asks for, if that is a quantity that `is_live`, or one that is not.
    pub(super) fn chosen(
        snapshot: &Snapshot<'_, impl ParticleAt>,
        stars: &[Entry],
        center: DVec3,
        &Sampling { settings, color_range, .. }: &Sampling<'_>,
        is_live: bool,
    ) -> Option<Self> {
        let (row, indices) = (snapshot.rows(), stars.iter().map(|star| star.index as usize));
        let sample =
            indices.take(100 * SAMPLE).map(|index| (snapshot.body(index), snapshot.table.zip(row(index))));
        let scale = if settings.get(&COLOR) == look::LINE_OF_SIGHT {
            let is_wanted = is_live && settings.find(&STYLE) != Some("solid");
            let velocities = sample.take(SAMPLE).map(|(body, _)| body.velocity);
            is_wanted.then(|| Self::doppler(&Vec::from_iter(velocities), color_range))?
        } else {
            let quantity =
                Quantity::chosen(&COLOR, settings, snapshot.table).filter(|own| own.is_live() == is_live)?;
            Self::of_range(Range::fit(quantity, center, sample), color_range, settings)
        };
        Some(Self { least_sparkle: if snapshot.table.is_none() { 2 * Tint::PLAIN } else { 0 }, ..scale })
    }

    /// The scale that `look.color` asks for, for a few bodies. Distances are measured from `center`.
    pub(crate) fn of_bodies(
        bodies: &[Body],
        center: DVec3,
        color_range: Option<Legend>,
        settings: &Settings,
    ) -> Option<Self> {
        let quantity = Quantity::chosen(&COLOR, settings, None)?;
        let range = Range::fit(quantity, center, bodies.iter().map(|&body| (body, None)));
        Some(Self::of_range(range, color_range, settings))
    }

    /// The scale for the values of a quantity that were found beforehand.
    pub(super) fn of_values(
        quantity: Quantity,
        values: impl Iterator<Item = f64>,
        &Sampling { settings, color_range, .. }: &Sampling<'_>,
        is_file: bool,
    ) -> Self {
        let scale = Self::of_range(Range::of_values(quantity, DVec3::ZERO, values), color_range, settings);
        Self { least_sparkle: if is_file { 0 } else { 2 * Tint::PLAIN }, ..scale }
    }

    pub(super) fn tint_of_value(&self, own: Tint, value: f64) -> Tint {
        let share = if let Mapping::Range(range) = &self.mapping { range.share_of(value) } else { None };
        share.map_or(Tint { color: UNKNOWN, ..own }, |share| Tint {
            color: self.legend.map.at(share),
            sparkle: own.sparkle.max(self.least_sparkle),
        })
    }

    fn of_range(range: Range, given: Option<Legend>, settings: &Settings) -> Self {
        let range = given.into_iter().fold(range, Range::spanning);
        let map = settings.find(&MAP).map_or(ColorMap::Dusk, ColorMap::of);
        let range = if map == ColorMap::BlueRed { range.centered() } else { range };
        let range = range.pinned([LOW, HIGH].map(|end| settings.find(&end).flatten()));
        let title = match range.quantity {
            Quantity::Radius => "Distance from the center",
            _ => text::lasting(&text::title(settings.get(&COLOR))),
        };
        let ([low, high], unit, is_logarithmic) = (range.ends(), range.quantity.unit(), range.is_logarithmic);
        let legend = Legend { title, unit, low, high, is_logarithmic, map };
        Self { legend, mapping: Mapping::Range(range), least_sparkle: 0 }
    }

    /// The mean of these velocities counts as rest.
    fn doppler(velocities: &[DVec3], given: Option<Legend>) -> Self {
        let count = velocities.len().max(1) as f64;
        let mean = velocities.iter().sum::<DVec3>() / count;
        let usual = velocities.iter().map(|own| own.distance(mean)).sum::<f64>() / count;
        let high = given.map_or(if usual.is_normal() { 0.8 * usual } else { 1.0 }, |legend| legend.high);
        let (title, unit, map) = ("Speed away from the camera", Dimension::Speed, ColorMap::Doppler);
        let legend = Legend { title, unit, low: -high, high, is_logarithmic: false, map };
        Self { legend, mapping: Mapping::Doppler(mean), least_sparkle: 0 }
    }

    #[inline]
    pub(crate) fn color(&self, body: &Body, row: Row<'_>) -> Srgb {
        match &self.mapping {
            Mapping::Range(range) => {
                range.share(body, row).map_or(UNKNOWN, |share| self.legend.map.at(share))
            }
            Mapping::Doppler(rest) => {
                Tint::pack_velocity(((body.velocity - *rest) / self.legend.high).as_vec3())
            }
        }
    }

    #[inline]
    pub(super) fn tint(&self, own: Tint, body: &Body, row: Row<'_>) -> Tint {
        Tint { color: self.color(body, row), sparkle: own.sparkle.max(self.least_sparkle) }
    }

    /// A scene's live quantities are speed, distance and line-of-sight velocity, and its map is linear between five
    /// stops.
    pub(super) fn for_gpu(&self, scale: &Scale) -> GpuColorScale {
        let Legend { low, high, map, .. } = self.legend;
        let velocity = |world: DVec3| ((world - scale.drift) / scale.speed).as_vec3();
        let (mode, zero, low, span) = match self.mapping {
            Mapping::Range(Range { quantity: Quantity::Speed, .. }) => {
                (1, velocity(DVec3::ZERO), (low / scale.speed).ln(), (high / low).ln())
            }
            Mapping::Range(Range { center, .. }) => {
                (2, scale.internal_position(center), (low / scale.length).ln(), (high / low).ln())
            }
            Mapping::Doppler(rest) => (3, velocity(rest), 0.0, high / scale.speed),
        };
        let stops = [0.0, 0.25, 0.5, 0.75, 1.0]
            .map(|share| Vec3::from(map.at(share).map(f32::from)).extend(0.0).into());
        let least_sparkle = self.least_sparkle.into();
        GpuColorScale { zero, mode, low: low as f32, span: span as f32, least_sparkle, padding: 0, stops }
    }
}
