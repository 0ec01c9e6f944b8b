//! The plots of a driven pendulum: its resonance curve and its Poincaré section. Either would take many minutes to
//! watch, so the same equations are also run ahead, and the pendulum on screen is marked on the result.

use super::law::{Constants, PHASE};
use super::{Pendulum, phase_of};
use crate::models::scenery::{BLUE, CORAL, GOLD, WHITE, shares};
use crate::physics::ode::{Integrator, Motion, Phase};
use crate::view::plot_panel::{Axis, Curve, CurveStyle, Plot};
use rayon::prelude::*;
use std::f64::consts::{PI, TAU};

/// The resonance curve is measured at so many frequencies.
const FREQUENCIES: usize = 36;
/// A transient counts as over when it has fallen by e to this power, or after so many periods of the drive.
const SETTLING: (f64, f64) = (5.0, 60.0);
const SECTION_PERIODS: usize = 3000;
/// A period has at least so many steps, and the fastest motion so many to a radian.
const STEPS: (f64, f64) = (48.0, 2.5);
/// The most steps for one plot. It stays incomplete if the motion is too fast for that.
const MOST_STEPS: usize = 400_000;

/// The points of both plots, each with the constants that they were computed for.
#[derive(Default)]
pub(super) struct SweepResults {
    resonance: Cached,
    section: Cached,
}

#[derive(Default)]
struct Cached(Option<Constants>, Vec<[f64; 2]>);

impl Cached {
    fn points(&mut self, constants: Constants, compute: fn(&Constants) -> Vec<[f64; 2]>) -> Vec<[f64; 2]> {
        if self.0.replace(constants) != Some(constants) {
            self.1 = compute(&constants);
        }
        self.1.clone()
    }
}

/// A motion from rest, in whole periods of the drive.
struct DrivenMotion<'a> {
    constants: &'a Constants,
    motion: Motion,
    steps_per_period: usize,
    steps_left: usize,
}

impl<'a> DrivenMotion<'a> {
    fn new(constants: &'a Constants, steps_left: usize) -> Self {
        let (phase, period) = (phase_of([0.0; 4], constants), TAU / constants.drive_frequency);
        let timescale = constants.timescale(&phase);
        let steps_per_period = STEPS.0.max(STEPS.1 * period / timescale) as usize;
        Self {
            constants,
            motion: Motion::new(Integrator::Rk4, constants, 0.0, phase, timescale),
            steps_per_period,
            steps_left,
        }
    }

    /// Runs for a period, and shows the motion to `watch` after each step.
    fn run_period(&mut self, mut watch: impl FnMut(&Motion)) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(self.steps_per_period)?;
        let dt = TAU / self.constants.drive_frequency / self.steps_per_period as f64;
        (0..self.steps_per_period).try_for_each(|_| {
            self.motion.advance(self.constants, 0.0, dt, false).ok().map(|()| watch(&self.motion))
        })
    }

    fn settle(&mut self) -> Option<()> {
        let periods = 2.0 * SETTLING.0 / self.constants.damping * self.constants.drive_frequency / TAU;
        (0..periods.min(SETTLING.1).ceil() as usize).try_for_each(|_| self.run_period(|_| {}))
    }
}

/// Half the range of some angles, which is π at most.
fn amplitude(angles: impl Iterator<Item = f64> + Clone) -> f64 {
    ((angles.clone().fold(f64::MIN, f64::max) - angles.fold(f64::MAX, f64::min)) / 2.0).clamp(0.0, PI)
}

fn within_a_turn(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// The highest frequency that is plotted. A far faster second mode is left out, so as not to squeeze the first.
fn top_frequency(constants: &Constants) -> f64 {
    let [slow, fast] = constants.modes();
    (1.5 * if slow > 0.0 { fast.min(4.0 * slow) } else { fast }).max(1.0)
}

fn steady_amplitudes(constants: &Constants) -> Vec<[f64; 2]> {
    let point = |index: usize| {
        let drive_frequency = top_frequency(constants) * (0.15 + 0.85 * index as f64 / FREQUENCIES as f64);
        let (constants, mut angles) = (Constants { drive_frequency, ..*constants }, Vec::new());
        let mut trial = DrivenMotion::new(&constants, MOST_STEPS / FREQUENCIES);
        trial.settle()?;
        trial.run_period(|motion| angles.push(motion.phase().x[1]))?;
        Some([drive_frequency, amplitude(angles.into_iter())])
    };
    (0..=FREQUENCIES).into_par_iter().filter_map(point).collect()
}

fn section_points(constants: &Constants) -> Vec<[f64; 2]> {
    let mut trial = DrivenMotion::new(constants, MOST_STEPS);
    let is_settled = trial.settle().is_some();
    let point =
        || trial.run_period(|_| {}).filter(|()| is_settled).map(|()| on_section(&trial.motion.phase()));
    std::iter::from_fn(point).take(SECTION_PERIODS).collect()
}

fn on_section(phase: &Phase) -> [f64; 2] {
    [within_a_turn(phase.x[1]), phase.v[1]]
}

pub(super) fn resonance(pendulum: &Pendulum, time: f64) -> Plot {
    let (constants, frequency) = (pendulum.constants, pendulum.constants.drive_frequency);
    let steady = pendulum
        .survey
        .borrow_mut()
        .resonance
        .points(Constants { drive_frequency: 1.0, ..constants }, steady_amplitudes);
    let linear = |share: f64| {
        let frequency = share * top_frequency(&constants).max(frequency);
        [
            frequency,
            Some(constants.response(frequency).length()).filter(|&swing| swing <= PI).unwrap_or(f64::NAN),
        ]
    };
    let last_period =
        shares(48).map(|share| pendulum.comparison.lead().at(time - share * TAU / frequency).x[1]);
    let curves = vec![
        Curve::new("now", CORAL, [[frequency, amplitude(last_period)]]).styled(CurveStyle::Markers),
        Curve::new("steady", GOLD, steady).styled(CurveStyle::Markers),
        Curve::theory("linear theory", WHITE, shares(400).map(linear)),
    ];
    let [x, y] =
        [Axis::new("Ω", "rad/s"), Axis::new("Amplitude of θ", "rad")].map(|axis| axis.spanning(0.0..=0.0));
    Plot { cursor: Some(frequency), ..Plot::new("resonance", x, y, curves) }
}

pub(super) fn section(pendulum: &Pendulum, time: f64) -> Plot {
    let (constants, motion) = (pendulum.constants, pendulum.comparison.lead());
    let (frequency, response) = (constants.drive_frequency, constants.response(constants.drive_frequency));
    let oldest =
        motion.history().between(pendulum.comparison.since(), time).next().map_or(time, |past| past.time);
    let last = time - motion.at(time).x[PHASE].rem_euclid(TAU) / frequency;
    let times =
        (0u16..200).map(|count| last - f64::from(count) * TAU / frequency).take_while(|&time| time > oldest);
    let curves = vec![
        Curve::new("this run", GOLD, times.map(|time| on_section(&motion.at(time))))
            .styled(CurveStyle::Markers),
        Curve::new("run ahead", BLUE, pendulum.survey.borrow_mut().section.points(constants, section_points))
            .styled(CurveStyle::Dots),
    ];
    // The linear theory has a single point, and holds only for small swings.
    let linear = Curve::new("linear theory", WHITE, [[response.y, frequency * response.x]])
        .styled(CurveStyle::Markers);
    let curves = curves.into_iter().chain((response.length() < 1.0).then_some(linear)).collect();
    let y = Axis::new("Poincaré section: θ'", "rad/s").spanning(-1.0..=1.0);
    Plot::new("section", Axis::new("θ", "rad").spanning(-PI..=PI), y, curves)
}
