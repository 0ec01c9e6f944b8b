//! Turning a few bodies into a figure.

use super::params::{FORCES, ORBITS, PATHS, PLACE, ROTATING};
use super::pull::vector;
use super::viewpoint::{Pose, Viewpoint};
use super::{PointMasses, SUN, arrows, kepler};
use crate::base::bodies::Body;
use crate::base::color::Srgb;
use crate::base::params::Settings;
use crate::models::integrators::{Role, Solution};
use crate::models::scenery::{self, STEEL, TRAIL};
use crate::physics::ode::{Motion, PastState, Phase};
use crate::view::figure::{Figure, Finish, Handle, LineStyle, Pen, Size, Tag};
use crate::view::frame::{Frame, Legend, Sampling};
use crate::view::look::{FOLLOW, HELD, SELECTED};
use glam::DVec3;

/// A body with less than this share of the heaviest, among more than so many, is a speck. It has a name
/// and ghosts only when it is selected.
const SPECK: (f64, usize) = (1e-10, 12);
const ICE: Srgb = [150, 190, 220];
/// A usual trail and a prediction are these shares of the period.
const SPANS: (f64, f64) = (0.5, 1.0);
/// A rival's trails are this many times as long, so that a spiral shows its turns.
const RIVAL_TRAILS: f64 = 4.0;
/// The budget of pair interactions for the predicted paths of one frame.
const PREDICTED_PAIRS: usize = 400_000;

/// The bodies at the time that is shown.
pub(super) struct Moment<'a> {
    pub(super) few: &'a PointMasses,
    pub(super) settings: &'a Settings,
    pub(super) time: f64,
    pub(super) phase: Phase,
    pub(super) bodies: Vec<Body>,
    pub(super) selected: Option<usize>,
    pub(super) sun: Option<usize>,
    /// The bodies' indices, heaviest first.
    pub(super) by_mass: Vec<usize>,
    pub(super) viewpoint: Viewpoint,
    pub(super) pose: Pose,
    total_mass: f64,
}

impl<'a> Moment<'a> {
    pub(super) fn new(few: &'a PointMasses, &Sampling { lag, settings, .. }: &Sampling<'a>) -> Self {
        let (time, masses) = (few.comparison.shown_time(lag), &few.pull.masses);
        let (phase, total_mass) = (few.comparison.lead().at(time), masses.iter().sum::<f64>());
        let viewpoint = Viewpoint::new(masses, few.index_of(settings.get(&FOLLOW)), settings.get(&ROTATING));
        let mut by_mass: Vec<usize> = (0..masses.len()).collect();
        by_mass.sort_by(|&a, &b| masses[b].total_cmp(&masses[a]));
        Self {
            few,
            settings,
            time,
            bodies: few.pull.bodies(&phase.x, &phase.v).collect(),
            selected: few.index_of(settings.get(&SELECTED)),
            sun: Some(by_mass[0]).filter(|&index| masses.len() > 1 && masses[index] > SUN * total_mass),
            by_mass,
            pose: viewpoint.pose(&few.pull, &phase.x, &phase.v),
            viewpoint,
            phase,
            total_mass,
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let (few, home) = (self.few, self.few.setup.home_radius);
        let barycenter = self.pose.place(few.pull.mean(&self.phase.x));
        let center = match self.viewpoint.is_at_rest() {
            // Center pull keeps no momentum, so nothing else would stay with the bodies.
            true if few.pull.to_center => barycenter,
            true => few.anchor.at(self.time),
            false => DVec3::ZERO,
        };
        frame.stage(center, home);
        frame.center_of_mass = barycenter;
        let farthest =
            (0..self.bodies.len()).map(|index| self.place(index).distance(center)).fold(0.0, f64::max);
        frame.radius = (1.15 * farthest).max(0.5 * home);

        let colors: Vec<Srgb>;
        (colors, frame.legend) = self.colors();
        let figure = &mut frame.figure;
        scenery::floor(figure, center, 1.6 * home, self.settings);
        if self.settings.get(&ORBITS) && self.viewpoint.pair.is_none() {
            self.orbits(&colors, figure);
        }
        if few.setup.joined {
            let corners = (0..=self.bodies.len()).map(|index| self.place(index % self.bodies.len()));
            figure.line(Pen::new(LineStyle::Plain, 1.4, STEEL).faded(0.6), corners);
        }
        few.comparison.solutions().iter().rev().for_each(|solution| self.solution(solution, &colors, figure));
        if self.settings.get(&HELD) || self.settings.get(&PATHS) {
            self.predictions(&colors, figure);
        }
        if self.settings.get(&FORCES) {
            arrows::forces(self, figure);
        }
        self.balls(&colors, center.z, figure);
        arrows::velocities(self, figure);
    }

    pub(super) fn place(&self, index: usize) -> DVec3 {
        self.pose.place(self.bodies[index].position)
    }

    /// A body's mass relative to the heaviest.
    fn weight(&self, index: usize) -> f64 {
        let heaviest = self.bodies[self.by_mass[0]].mass;
        if heaviest > 0.0 { self.bodies[index].mass / heaviest } else { 1.0 }
    }

    pub(super) fn is_speck(&self, index: usize) -> bool {
        self.weight(index) < SPECK.0 && self.bodies.len() > SPECK.1 && Some(index) != self.selected
    }

    fn radius_px(&self, index: usize) -> f64 {
        let equals = self.total_mass / self.bodies[self.by_mass[0]].mass;
        scenery::ball_radius_px(self.weight(index), equals, self.sun.is_some(), self.bodies.len())
    }

    fn colors(&self) -> (Vec<Srgb>, Option<Legend>) {
        let center = self.few.pull.mean(&self.phase.x);
        if let Some((colors, legend)) = scenery::colors_by_quantity(&self.bodies, center, self.settings) {
            return (colors, Some(legend));
        }
        // Among rivals, color tells the integrators apart instead of the bodies.
        let comparison = &self.few.comparison;
        let shared = scenery::has_rivals(comparison).then(|| scenery::color_of(&comparison.solutions()[0]));
        let own = |index: usize| if self.is_speck(index) { ICE } else { self.few.members[index].color };
        ((0..self.bodies.len()).map(|index| shared.unwrap_or(own(index))).collect(), None)
    }

    fn orbits(&self, colors: &[Srgb], figure: &mut Figure) {
        for (index, body) in self.bodies.iter().enumerate() {
            let points = kepler::primary(&self.bodies, body)
                .and_then(|primary| kepler::ellipse(body, &primary, self.few.pull.g));
            let pen = Pen::new(LineStyle::Plain, 1.2, colors[index]).faded(if self.is_speck(index) {
                0.13
            } else {
                0.6
            });
            let fading =
                |(point, share): (DVec3, f64)| (self.pose.place(point), (0.45 + 0.55 * share) as f32);
            figure.fading_line(pen, points.into_iter().flatten().map(fading));
        }
    }

    /// Pairs each past state with the reference frame's pose at its time.
    fn posed<'b>(&self, states: impl Iterator<Item = (PastState<'b>, f32)>) -> Vec<(&'b [f64], Pose, f32)> {
        states
            .map(|(past, share)| (past.x, self.viewpoint.pose(&self.few.pull, past.x, past.v), share))
            .collect()
    }

    /// Draws a solution's trails, and its bodies if it is a ghost.
    fn solution(&self, solution: &Solution, colors: &[Srgb], figure: &mut Figure) {
        let (motion, is_lead) = (&solution.motion, solution.role == Role::Lead);
        let (span, now) = (SPANS.0 * self.few.setup.period * self.settings.get(&TRAIL), motion.at(self.time));
        let span =
            if scenery::has_rivals(&self.few.comparison) && !is_lead { RIVAL_TRAILS * span } else { span };
        let head = (PastState { time: self.time, x: &now.x, v: &now.v }, 1.0);
        let states = self.posed(scenery::fading(motion.history(), self.time, span).chain([head]));
        for (index, &own) in colors.iter().enumerate().filter(|&(index, _)| is_lead || !self.is_speck(index))
        {
            let (color, radius) =
                (if is_lead { own } else { scenery::color_of(solution) }, self.radius_px(index));
            let pen = match is_lead {
                true if self.is_speck(index) => Pen::new(LineStyle::Plain, 1.2, color).faded(0.5),
                true => Pen::new(LineStyle::Trail, 1.8 + radius / 12.0, color),
                false => Pen::new(LineStyle::Plain, 1.7, color).faded(0.9),
            };
            figure.fading_line(
                pen,
                states.iter().map(|&(x, pose, share)| (pose.place(vector(x, index)), share)),
            );
            if let Some((x, pose, _)) = states.last().filter(|_| !is_lead && solution.running) {
                figure.ball(
                    pose.place(vector(x, index)),
                    Size::Screen(0.55 * radius),
                    color,
                    Finish::Ghostly,
                );
            }
        }
    }

    fn predictions(&self, colors: &[Srgb], figure: &mut Figure) {
        let (few, span) = (self.few, SPANS.1 * self.few.setup.period);
        let most_steps = (PREDICTED_PAIRS / self.bodies.len().pow(2)).max(2);
        let future = Motion::forecast(
            &few.pull,
            self.phase.clone(),
            few.comparison.rules().timescale,
            span,
            most_steps,
        );
        let states = self
            .posed(future.between(0.0, span).map(|past| (past, (1.0 - (past.time / span).powi(2)) as f32)));
        for (index, &color) in colors.iter().enumerate().filter(|&(index, _)| !self.is_speck(index)) {
            let stands_out = self.selected.is_none_or(|selected| selected == index);
            let pen = Pen::new(LineStyle::Dashed, 2.2, color).faded(if stands_out { 1.0 } else { 0.45 });
            figure.fading_line(
                pen,
                states.iter().map(|&(x, pose, share)| (pose.place(vector(x, index)), share)),
            );
        }
    }

    fn balls(&self, colors: &[Srgb], level: f64, figure: &mut Figure) {
        let others = self.by_mass.iter().copied().filter(|&index| Some(index) != self.selected);
        for index in self.selected.into_iter().chain(others) {
            let (place, radius, color) = (self.place(index), self.radius_px(index), colors[index]);
            let (member, size) = (&self.few.members[index], Size::Screen(radius));
            let sun = self.sun.map(|sun| (self.place(sun), sun == index));
            scenery::lit_ball(figure, place, radius, color, sun, !self.is_speck(index));
            if !self.is_speck(index) {
                let ringed = Some(index) == self.selected;
                // Among many, bare numbers would only be clutter.
                let is_named = ringed || !member.is_unnamed() || self.bodies.len() <= SPECK.1;
                let text = member.name.clone();
                figure.tags.extend(is_named.then_some(Tag {
                    text,
                    position: place,
                    clearance: size,
                    color,
                    ringed,
                }));
                // A plumb line shows how high it is.
                let plumb = Pen::new(LineStyle::Plain, 1.2, color).faded(0.5);
                figure.fading_line(plumb, [(place, 1.0), (place.with_z(level), 0.5)]);
            }
            figure.handles.push(Handle {
                item: Some(member.id),
                // The followed body is the origin of the picture, and cannot move in it.
                action: Some(PLACE.key).filter(|_| self.viewpoint.followed != Some(index)),
                meaning: self.pose.to_world(),
                normal: Some(DVec3::Z),
                ..Handle::at(place, size, PLACE.key)
            });
        }
    }
}
