//! The arrows for forces and velocities.

use super::moment::Moment;
use super::params::{AIM, VELOCITIES};
use crate::models::scenery::{MINT, WHITE};
use crate::physics::ode::vector;
use crate::view::figure::{Figure, Finish, Handle, LineStyle, Pen, Size};
use crate::view::look::HELD;
use glam::{DAffine3, DVec3};
use std::f64::consts::TAU;

/// A velocity's arrow is the way that the body would go while the scene turns so many radians.
const VELOCITY_ARROW: f64 = 0.5;
/// A usual force's arrow and the longest, as shares of the home radius.
const FORCE_ARROW: (f64, f64) = (0.2, 0.7);
/// A shorter arrow than this share of the home radius is hard to take hold of.
const LEAST_ARROW: f64 = 0.1;

pub(super) fn forces(moment: &Moment<'_>, figure: &mut Figure) {
    let (pull, home) = (&moment.pull, moment.model.setup.home_radius);
    let second = moment.by_mass.get(1).map_or(0.0, |&index| moment.bodies[index].mass);
    let usual = pull.g * moment.bodies[moment.by_mass[0]].mass * second / (home * home);
    let pulls = pull.accelerations(&moment.phase);
    for (index, body) in moment.bodies.iter().enumerate() {
        let force = moment.pose.turned(body.mass * vector(&pulls, index));
        let length = home * (FORCE_ARROW.0 * (force.length() / usual).sqrt()).min(FORCE_ARROW.1);
        figure.arrow(moment.place(index), moment.place(index) + length * force.normalize_or_zero(), MINT);
    }
}

pub(super) fn velocities(moment: &Moment<'_>, figure: &mut Figure) {
    let span = VELOCITY_ARROW * moment.model.setup.period / TAU;
    let has_arrow = |&index: &usize| {
        let wanted =
            Some(index) == moment.selected || (moment.settings.get(&VELOCITIES) && !moment.is_speck(index));
        wanted && moment.viewpoint.followed != Some(index)
    };
    for index in (0..moment.bodies.len()).filter(has_arrow) {
        let (body, place) = (moment.bodies[index], moment.place(index));
        let flow = moment.pose.flow(body.position);
        let mut tip = place + span * moment.pose.turned(body.velocity - flow);
        figure.arrow(place, tip, WHITE);
        // A slow body's arrow hides in it, so the selected one gets a knob to pull it out by.
        let least = LEAST_ARROW * moment.model.setup.home_radius;
        if Some(index) == moment.selected && !moment.settings.get(&HELD) && tip.distance(place) < least {
            tip = place + 1.5 * least * (tip - place).normalize_or(DVec3::X);
            figure.line(Pen::new(LineStyle::Dashed, 1.4, WHITE).faded(0.6), [place, tip]);
            figure.ball(tip, Size::Screen(5.0), WHITE, Finish::Glossy);
        }
        let turn = moment.pose.to_world().matrix3 / span;
        figure.handles.push(Handle {
            ends: [place.lerp(tip, 0.6), tip],
            item: Some(moment.members[index].id),
            meaning: DAffine3::from_mat3_translation(turn, flow - turn * place),
            normal: Some(DVec3::Z),
            ..Handle::at(tip, Size::Screen(5.0), AIM.key)
        });
    }
}
