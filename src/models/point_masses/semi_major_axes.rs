//! The histogram of a belt's semi-major axes, with the mean-motion resonances of its heaviest planet.

use super::moment::Moment;
use super::orbit::Orbit;
use crate::base::bodies::{Body, Ranked};
use crate::base::color::Srgb;
use crate::base::text;
use crate::models::scenery::{CORAL, CYAN, GOLD, MINT, VIOLET, WHITE};
use crate::view::plot_panel::{Axis, Block, Curve, Plot};

const BINS: usize = 140;
/// The most bodies that are counted.
const SAMPLE: usize = 50_000;
/// A resonant body's orbits for so many of the planet's.
const RESONANCES: [(u8, u8, Srgb); 5] =
    [(3, 1, CORAL), (5, 2, VIOLET), (2, 1, CYAN), (3, 2, GOLD), (1, 1, MINT)];

/// Returns `None` if there is no sun, or nothing is bound to it.
pub(super) fn histogram(moment: &Moment<'_>) -> Option<Block> {
    let (sun, pull, phase) = (moment.bodies[moment.sun?], &moment.model.pull, moment.whole_phase());
    let axis_of = |body: Body| Orbit::of(&body, &sun, pull.g).bound_axis();
    let crowd =
        pull.bodies(&phase.x, &phase.v).zip(&moment.model.members).filter(|(_, member)| !member.is_prominent);
    let stride = pull.masses.len().div_ceil(SAMPLE);
    let axes = Vec::from_iter(crowd.step_by(stride).filter_map(|(body, _)| axis_of(body)));
    let ranked = Ranked::new(axes.iter().copied().step_by(axes.len().div_ceil(2000).max(1)));
    // The ends are rounded, so that the bins stand still.
    let grain = text::round_below(Some(ranked.at(0.5) / 5.0).filter(|size| size.is_normal())?);
    let (low, high) =
        ((ranked.at(0.01) / grain).floor() * grain, (ranked.at(0.99) / grain).floor() * grain + grain);
    let (width, mut counts) = ((high - low) / BINS as f64, [0.0; BINS]);
    for axis in axes.into_iter().filter(|axis| (low..high).contains(axis)) {
        counts[(((axis - low) / width) as usize).min(BINS - 1)] += stride as f64;
    }
    let bar = |(bin, &count): (usize, &f64)| [bin, bin + 1].map(|edge| [low + width * edge as f64, count]);
    let mut curves = vec![Curve::new("", WHITE, counts.iter().enumerate().flat_map(bar))];

    let tallest = counts.into_iter().fold(0.0, f64::max);
    if let Some(planet) = moment.by_mass.get(1).and_then(|&index| axis_of(moment.bodies[index])) {
        for (own, planets, color) in RESONANCES {
            let axis = planet * (f64::from(planets) / f64::from(own)).powf(2.0 / 3.0);
            let mark = Curve::new(
                &format!("{own}:{planets}"),
                color,
                [[axis, 1.5 * tallest], [axis, 4.0 * tallest]],
            );
            curves.extend((low..high).contains(&axis).then_some(mark));
        }
    }
    let y = Axis { floor: stride as f64, ..Axis::new("Bodies", "").logarithmic() };
    let x = Axis::new("Semi-major axis", moment.model.setup.units.length);
    Some(Plot::new("belt", x, y, curves).into())
}
