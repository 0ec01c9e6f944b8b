//! Coloring bodies by a quantity.

use super::columns::Point;
use super::{Cloud, SAMPLE};
use crate::base::bodies::Ranked;
use crate::base::color;
use crate::view::frame::{Legend, Tint};
use crate::view::look::ColorBy;
use glam::Vec3;

impl Cloud {
    /// `drawn` are the bodies in the picture.
    pub(super) fn palette(&self, color_by: ColorBy, drawn: impl Iterator<Item = Point>) -> Option<Palette> {
        if color_by == ColorBy::LineOfSight {
            let speeds: Vec<_> =
                drawn.take(SAMPLE).map(|point| point.velocity.as_dvec3() * self.scale.speed).collect();
            let (legend, rest) = Legend::doppler(speeds.into_iter());
            let (drift, span) =
                ((-rest / self.scale.speed).as_vec3(), (legend.high / self.scale.speed) as f32);
            return Some(Palette { color_by, center: Vec3::ZERO, drift, low: 0.0, span, legend });
        }
        let (title, unit) = color_by.quantity()?;
        let world_unit = match color_by {
            ColorBy::Speed => self.scale.speed,
            ColorBy::Mass => self.scale.mass,
            _ => self.scale.length,
        };
        let mut palette = Palette {
            color_by,
            center: self.center.as_vec3(),
            drift: (self.scale.drift / self.scale.speed).as_vec3(),
            low: 0.0,
            span: 1.0,
            legend: Legend::plain(title, unit, 0.0, 0.0),
        };
        // The ends are a fixed number of deviations from the mean logarithm. Unlike quantiles, those
        // glide as the bodies move.
        let values = drawn.take(SAMPLE).map(|point| palette.value(&point));
        let logs: Vec<f64> = values.filter(|value| value.is_normal()).map(|v| f64::from(v).ln()).collect();
        let count = logs.len().max(1) as f64;
        let mean = logs.iter().sum::<f64>() / count;
        let deviation = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / count).sqrt();
        let ranked = Ranked::new(logs.into_iter());
        let low = (mean - 2.0 * deviation).max(ranked.at(0.0)).min(mean - 0.05);
        let high = (mean + 2.0 * deviation).min(ranked.at(1.0)).max(mean + 0.05);
        (palette.low, palette.span) = (low as f32, (high - low) as f32);
        (palette.legend.low, palette.legend.high) = (low.exp() * world_unit, high.exp() * world_unit);
        Some(palette)
    }
}

/// Colors bodies by a quantity, in internal units.
pub(super) struct Palette {
    pub(super) color_by: ColorBy,
    center: Vec3,
    pub(super) drift: Vec3,
    /// Of the logarithm, except along the line of sight.
    pub(super) low: f32,
    pub(super) span: f32,
    pub(super) legend: Legend,
}

impl Palette {
    pub(super) const SPARKLE: u8 = 2 * Tint::PLAIN;

    fn value(&self, point: &Point) -> f32 {
        match self.color_by {
            ColorBy::Speed => (point.velocity + self.drift).length(),
            ColorBy::Mass => point.mass,
            _ => point.position.distance(self.center),
        }
    }

    pub(super) fn tint(&self, point: &Point) -> Tint {
        if self.color_by == ColorBy::LineOfSight {
            return Tint::moving((point.velocity + self.drift) / self.span);
        }
        let color = color::ramp((self.value(point).ln() - self.low) / self.span);
        Tint { color, sparkle: Self::SPARKLE }
    }
}
