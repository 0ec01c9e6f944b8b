//! The numbers that color and size can show, and their ranges.

use super::SAMPLE;
use crate::base::bodies::{Bodies, Body, Ranked};
use crate::base::params::{Param, Settings};
use crate::base::text;
use crate::base::units::Dimension;
use crate::view::frame::Legend;
use glam::DVec3;
use std::collections::HashSet;
use std::sync::Arc;

/// Positive numbers that span more than this are shown by their logarithms.
const WIDE_RANGE: f64 = 20.0;
/// How many deviations from the mean a range reaches. Unlike quantiles, those change smoothly as the bodies move.
const DEVIATIONS: f64 = 2.2;

/// The table and the row that a body is from, if any.
pub(crate) type Row<'a> = Option<(&'a Arc<Bodies>, usize)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantity {
    Speed,
    Mass,
    Radius,
    Position(usize),
    Velocity(usize),
    Id,
    Extra(usize),
    /// These two are found for all bodies at once, and have no value for one alone.
    Density,
    Age,
}

impl Quantity {
    /// Returns every quantity that these bodies have, by the names that `look.color` takes.
    pub(super) fn all(bodies: &Bodies) -> Vec<(&'static str, Self)> {
        let mut all = vec![("speed", Self::Speed), ("mass", Self::Mass), ("radius", Self::Radius)];
        all.extend(["x", "y", "z"].into_iter().zip((0..).map(Self::Position)));
        all.extend(["vx", "vy", "vz"].into_iter().zip((0..).map(Self::Velocity)));
        all.extend((!bodies.details.ids.is_empty()).then_some(("id", Self::Id)));
        let mut taken: HashSet<&str> =
            all.iter().map(|own| own.0).chain(["", "natural", "even", "type", "auto"]).collect();
        for (index, extra) in bodies.details.extras.iter().enumerate() {
            let name = text::lasting(&text::unique(&extra.name, |name| taken.contains(name)));
            taken.insert(name);
            all.push((name, Self::Extra(index)));
        }
        all
    }

    /// The quantity that a parameter names, if it names one.
    pub(super) fn chosen(
        param: &Param<&'static str>,
        settings: &Settings,
        table: Option<&Arc<Bodies>>,
    ) -> Option<Self> {
        let name = settings.find(param).filter(|&name| name != "natural")?;
        let all = table.map_or_else(|| Self::all(&Bodies::default()), |table| Self::all(table));
        all.into_iter().find(|own| own.0 == name).map(|own| own.1)
    }

    /// Whether the quantity changes as the bodies move.
    pub(super) fn is_live(self) -> bool {
        matches!(self, Self::Speed | Self::Radius | Self::Position(_) | Self::Velocity(_))
    }

    pub(super) fn unit(self) -> Dimension {
        match self {
            Self::Speed | Self::Velocity(_) => Dimension::Speed,
            Self::Mass => Dimension::Mass,
            Self::Radius | Self::Position(_) => Dimension::Length,
            Self::Age => Dimension::Time,
            Self::Id | Self::Extra(_) | Self::Density => Dimension::None,
        }
    }

    #[inline]
    fn value(self, body: &Body, row: Row<'_>, center: DVec3) -> f64 {
        match (self, row) {
            (Self::Speed, _) => body.velocity.length(),
            (Self::Mass, _) => body.mass,
            (Self::Radius, _) => body.position.distance(center),
            (Self::Position(axis), _) => body.position[axis],
            (Self::Velocity(axis), _) => body.velocity[axis],
            (Self::Id, Some((table, row))) => table.details.ids.get(row),
            (Self::Extra(index), Some((table, row))) => table.details.extras[index].values.get(row),
            (Self::Id | Self::Extra(_) | Self::Density | Self::Age, _) => f64::NAN,
        }
    }
}

/// The range of a quantity that most bodies lie in.
pub(super) struct Range {
    pub(super) quantity: Quantity,
    pub(super) is_logarithmic: bool,
    /// The point that distances are measured from.
    pub(super) center: DVec3,
    /// On a logarithmic scale, these are logarithms.
    ends: [f64; 2],
}

impl Range {
    /// Fits the range to the first bodies that have a value.
    pub(super) fn fit<'a>(
        quantity: Quantity,
        center: DVec3,
        bodies: impl Iterator<Item = (Body, Row<'a>)>,
    ) -> Self {
        Self::of_values(quantity, center, bodies.map(|(body, row)| quantity.value(&body, row, center)))
    }

    pub(super) fn of_values(quantity: Quantity, center: DVec3, values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.filter(|value| value.is_finite()).take(SAMPLE).collect();
        let positive = Ranked::new(values.iter().copied().filter(|&value| value > 0.0));
        let is_logarithmic = match quantity {
            Quantity::Speed | Quantity::Mass | Quantity::Radius | Quantity::Density => positive.at(1.0) > 0.0,
            Quantity::Extra(_) => {
                values.iter().all(|&value| value >= 0.0) && positive.at(0.95) > WIDE_RANGE * positive.at(0.25)
            }
            _ => false,
        };
        if is_logarithmic {
            values = values.into_iter().filter(|&value| value > 0.0).map(f64::ln).collect();
        }
        let ranked = Ranked::new(values.iter().copied());
        // A placeholder such as -9999 must not take the whole range.
        let (least, most) = (ranked.at(0.01), ranked.at(0.99));
        let (count, values) =
            (values.len().max(1) as f64, || values.iter().map(|value| value.clamp(least, most)));
        let mean = values().sum::<f64>() / count;
        let reach = DEVIATIONS * (values().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let mut ends = [(mean - reach).max(least), (mean + reach).min(most)];
        if ends[1] - ends[0] <= 1e-12 * mean.abs() || ends[1] <= ends[0] {
            let (low, high, pad) = (ranked.at(0.0), ranked.at(1.0), if is_logarithmic { 0.05 } else { 1.0 });
            ends = if high - low > 1e-12 * mean.abs() { [low, high] } else { [mean - pad, mean + pad] };
        }
        Self { quantity, is_logarithmic, center, ends }
    }

    /// Returns the range with the ends of a legend.
    pub(super) fn spanning(self, Legend { low, high, is_logarithmic, .. }: Legend) -> Self {
        Self {
            is_logarithmic,
            ends: if is_logarithmic { [low.ln(), high.ln()] } else { [low, high] },
            ..self
        }
    }

    /// Makes 0 the middle, if it is inside.
    pub(super) fn centered(self) -> Self {
        let [low, high] = self.ends;
        let reach = high.max(-low);
        Self {
            ends: if low < 0.0 && high > 0.0 && !self.is_logarithmic { [-reach, reach] } else { self.ends },
            ..self
        }
    }

    /// Returns the range with the ends that the user has given, unless that would make it empty.
    pub(super) fn pinned(self, given: [Option<f64>; 2]) -> Self {
        let ends = [0, 1].map(|end| given[end].unwrap_or(self.ends()[end]));
        if given == [None; 2] || ends[0] == ends[1] {
            return self;
        }
        let is_logarithmic = self.is_logarithmic && ends[0] > 0.0 && ends[1] > 0.0;
        Self { is_logarithmic, ends: if is_logarithmic { ends.map(f64::ln) } else { ends }, ..self }
    }

    pub(super) fn ends(&self) -> [f64; 2] {
        if self.is_logarithmic { self.ends.map(f64::exp) } else { self.ends }
    }

    /// Returns a body's place in the range from 0 to 1, or `None` if it has no value.
    #[inline]
    pub(super) fn share(&self, body: &Body, row: Row<'_>) -> Option<f32> {
        self.share_of(self.quantity.value(body, row, self.center))
    }

    #[inline]
    pub(super) fn share_of(&self, value: f64) -> Option<f32> {
        let [low, high] = self.ends;
        let warped = if self.is_logarithmic { value.max(0.0).ln() } else { value };
        (!value.is_nan()).then(|| ((warped - low) / (high - low)).clamp(0.0, 1.0) as f32)
    }
}
