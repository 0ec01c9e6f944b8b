//! The mapping between a plot's values and a rectangle, and the round values that are numbered.

use crate::base::text;
use crate::view::plot_panel::{Axis, CurveStyle, Plot};
use egui::{Pos2, Rect, vec2};
use glam::DVec2;

/// An axis as it is drawn. The ends of a logarithmic one are powers of ten.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    floor: f64,
}

impl Scale {
    fn of(axis: &Axis, values: impl Iterator<Item = f64>, padding: f64) -> Self {
        let unfitted = Self { low: 0.0, high: 1.0, logarithmic: axis.logarithmic, floor: axis.floor };
        let least = axis.least.iter().flat_map(|least| [*least.start(), *least.end()]);
        let warped = values.chain(least).map(|value| unfitted.warp(value)).filter(|value| value.is_finite());
        let ends = warped.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let (span, size) = (high - low, high.abs().max(low.abs()));
        let spare = match span > 1e-9 * size {
            true => padding * span,
            false if size > 1e-200 => 0.1 * size,
            false => 1.0,
        };
        // An axis that is meant to start at zero needs no room below it.
        let starts_at_zero = !axis.logarithmic && low == 0.0 && span > 0.0 && axis.least.is_some();
        let fitted = [if starts_at_zero { low } else { low - spare }, high + spare];
        let [low, high] = [0, 1].map(|end| {
            axis.limits[end]
                .map(|limit| unfitted.warp(limit))
                .filter(|limit| limit.is_finite())
                .unwrap_or(fitted[end])
        });
        let [low, high] = if low < high { [low, high] } else { fitted };
        Self { low, high, ..unfitted }
    }

    fn warp(&self, value: f64) -> f64 {
        if self.logarithmic && !value.is_nan() { value.max(self.floor).log10() } else { value }
    }

    /// How far along the axis a value lies, from 0 to 1. It is not finite if the axis cannot show the value.
    pub(super) fn share(&self, value: f64) -> f64 {
        (self.warp(value) - self.low) / (self.high - self.low)
    }

    /// The inverse of [`Self::share`].
    pub(crate) fn value(&self, share: f64) -> f64 {
        let warped = self.low + share * (self.high - self.low);
        if self.logarithmic { 10f64.powf(warped) } else { warped }
    }

    /// At most about this many round values, each as a share of the axis and as text.
    pub(super) fn ticks(&self, most: f32) -> Vec<(f32, String)> {
        let (most, decades) = (f64::from(most.max(2.0)), self.high - self.low);
        let multiples = |low: f64, high: f64, step: f64| {
            ((low / step).ceil() as i64..=(high / step).floor() as i64)
                .take(40)
                .map(move |count| count as f64 * step)
        };
        let values: Vec<f64> = if self.logarithmic && decades >= 1.0 {
            let digits: &[f64] = if 3.0 * decades <= most.max(6.0) { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = multiples(self.low.floor(), self.high, (decades / most).ceil());
            powers.flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powf(power))).collect()
        } else {
            let [low, high] = [self.value(0.0), self.value(1.0)];
            let least_step = (high - low) / most;
            let steps = [1.0, 2.0, 2.5].map(|factor| text::round_below(factor * least_step));
            multiples(low, high, steps.into_iter().find(|&step| step >= least_step).unwrap_or(steps[2]))
                .collect()
        };
        let is_wide = self.logarithmic && decades > 6.0;
        let tick = |value: f64| {
            let value = text::rounded(value, 14) + 0.0;
            let is_everyday =
                value == 0.0 || ((1e-3..1e5).contains(&value.abs()) && !(is_wide && value != 1.0));
            let written = if is_everyday { value.to_string() } else { format!("{value:e}") };
            (Self { floor: 0.0, ..*self }.share(value) as f32, written.replace('-', "−"))
        };
        values.into_iter().map(tick).filter(|(share, _)| (-1e-6..=1.0 + 1e-6).contains(share)).collect()
    }
}

/// A plot's data coordinates, mapped onto a rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes {
    pub(crate) rect: Rect,
    pub(crate) x: Scale,
    pub(crate) y: Scale,
}

impl Axes {
    /// Fits the axes around the curves that are shown. `padding` is the spare share at each end of x and of y.
    pub(crate) fn fit(plot: &Plot, rect: Rect, padding: [f64; 2]) -> Self {
        let points = plot.shown_curves().flat_map(|curve| {
            let ends = |(index, &[x, y]): (usize, &[f64; 2])| {
                let error = curve.errors.get(index).copied().unwrap_or(0.0);
                [
                    [x, y - error],
                    [x, if curve.style == CurveStyle::Histogram { 0.0 } else { y }],
                    [x, y + error],
                ]
            };
            curve.points.iter().enumerate().flat_map(ends).filter(|[x, y]| (x + y).is_finite())
        });
        let x = Scale::of(&plot.x, points.clone().map(|[x, _]| x), padding[0]);
        // The y axis fits what a zoom along x has left in view.
        let seen =
            points.filter(|point| plot.x.limits == [None; 2] || (0.0..=1.0).contains(&x.share(point[0])));
        Self { rect, x, y: Scale::of(&plot.y, seen.map(|[_, y]| y), padding[1]) }
    }

    /// A point's shares of the two axes.
    pub(super) fn shares(&self, [x, y]: [f64; 2]) -> DVec2 {
        DVec2::new(self.x.share(x), self.y.share(y))
    }

    pub(super) fn at_shares(&self, shares: DVec2) -> Pos2 {
        self.rect.lerp_inside(vec2(shares.x as f32, 1.0 - shares.y as f32))
    }

    pub(crate) fn place(&self, point: [f64; 2]) -> Pos2 {
        self.at_shares(self.shares(point))
    }

    /// The shares of the two axes at a place.
    pub(crate) fn shares_at(&self, place: Pos2) -> [f64; 2] {
        let shares = (place - self.rect.min) / self.rect.size();
        [shares.x, 1.0 - shares.y].map(f64::from)
    }
}
