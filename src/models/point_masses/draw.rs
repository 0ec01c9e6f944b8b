//! Turning point masses into a figure, and any crowd into stars.

use super::crowd::Crowd;
use super::moment::{Moment, SPECK};
use super::orbit::Orbit;
use super::params::{FORCES, ORBITS, PATHS, PLACE};
use super::viewpoint::Pose;
use super::{arrows, kepler_laws};
use crate::base::color::Srgb;
use crate::models::integrators::{Role, Solution};
use crate::models::scenery::{self, STEEL, TRAIL};
use crate::physics::Scale;
use crate::physics::ode::vector;
use crate::physics::ode::{Motion, PastState};
use crate::view::figure::{Figure, Finish, Handle, LineStyle, Pen, Size, Tag};
use crate::view::frame::{Frame, Legend, Sampling};
use crate::view::look::HELD;
use glam::DVec3;

const ICE: Srgb = [150, 190, 220];
/// A usual trail and a prediction are these shares of the period.
const SPANS: (f64, f64) = (0.5, 1.0);
/// A rival's trails are this many times as long, so that a spiral shows its turns.
const RIVAL_TRAILS: f64 = 4.0;
/// The budget of pair interactions for the predicted paths of one frame.
const PREDICTED_PAIRS: usize = 400_000;

pub(super) fn draw(moment: &Moment<'_>, sampling: &Sampling<'_>, frame: &mut Frame) {
    let (model, home) = (moment.model, moment.model.setup.home_radius);
    let whole = moment.whole_phase();
    let barycenter = moment.pose.place(model.pull.mean(&whole.x));
    let center = match moment.viewpoint.is_at_rest() {
        // Center pull keeps no momentum, so nothing else would stay with the bodies.
        true if moment.pull.to_center => barycenter,
        true => model.anchor.at(moment.time),
        false => DVec3::ZERO,
    };
    match model.setup.table.as_ref().filter(|_| model.pull.has_crowd()) {
        Some(table) => {
            let mass = Scale::unit_near(moment.total_mass);
            let scale = Scale { length: home, speed: home / model.setup.period, mass, ..Scale::IDENTITY };
            let mut crowd = model.crowd.borrow_mut();
            let crowd = crowd.get_or_insert_with(|| Crowd::new(table, &model.members, scale));
            crowd.fill((&whole, &model.pull.masses), (moment.pose, center), sampling, frame);
            frame.home_radius = home;
        }
        None => {
            frame.stage(center, home);
            frame.radius = 0.5 * home;
        }
    }
    frame.center_of_mass = barycenter;
    let farthest =
        (0..moment.bodies.len()).map(|index| moment.place(index).distance(center)).fold(0.0, f64::max);
    frame.radius = frame.radius.max(1.15 * farthest);
    scenery::floor(&mut frame.figure, center, 1.6 * home, moment.settings);
    if moment.bodies.is_empty() {
        return;
    }

    let (colors, legend) = body_colors(moment);
    frame.legend = frame.legend.or(legend);
    let figure = &mut frame.figure;
    if moment.settings.get(&ORBITS) && moment.viewpoint.pair.is_none() {
        orbits(moment, &colors, figure);
    }
    if moment.viewpoint.pair.is_none() {
        kepler_laws::draw(moment, figure);
        model.setup.lesson.inspect(|lesson| (lesson.draw)(moment, figure));
    }
    if model.setup.joined {
        let corners = (0..=moment.bodies.len()).map(|index| moment.place(index % moment.bodies.len()));
        figure.line(Pen::new(LineStyle::Plain, 1.4, STEEL).faded(0.6), corners);
    }
    model
        .comparison
        .solutions()
        .iter()
        .rev()
        .for_each(|solution| draw_solution(moment, solution, &colors, figure));
    if moment.settings.get(&HELD) || moment.settings.get(&PATHS) {
        predictions(moment, &colors, figure);
    }
    if moment.settings.get(&FORCES) {
        arrows::forces(moment, figure);
    }
    balls(moment, &colors, center.z, figure);
    arrows::velocities(moment, figure);
}

fn body_colors(moment: &Moment<'_>) -> (Vec<Srgb>, Option<Legend>) {
    let center = moment.pull.mean(&moment.phase.x);
    if !moment.model.pull.has_crowd()
        && let Some((colors, legend)) =
            scenery::colors_by_quantity(&moment.bodies, center, None, moment.settings)
    {
        return (colors, Some(legend));
    }
    // Among rivals, color tells the integrators apart instead of the bodies.
    let comparison = &moment.model.comparison;
    let shared = scenery::has_rivals(comparison).then(|| scenery::color_of(&comparison.solutions()[0]));
    let own = |index: usize| if moment.is_speck(index) { ICE } else { moment.members[index].color };
    ((0..moment.bodies.len()).map(|index| shared.unwrap_or(own(index))).collect(), None)
}

fn orbits(moment: &Moment<'_>, colors: &[Srgb], figure: &mut Figure) {
    for (index, &color) in colors.iter().enumerate() {
        let Some((orbit, primary)) = Orbit::among(&moment.bodies, index, moment.pull.g) else { continue };
        let (points, focus) = (orbit.ellipse(), moment.bodies[primary].position);
        let pen =
            Pen::new(LineStyle::Plain, 1.2, color).faded(if moment.is_speck(index) { 0.13 } else { 0.6 });
        let fading =
            |(point, share): (DVec3, f64)| (moment.pose.place(focus + point), (0.45 + 0.55 * share) as f32);
        figure.fading_line(pen, points.into_iter().flatten().map(fading));
    }
}

/// Pairs each past state with the reference frame's pose at its time.
fn posed<'b>(
    moment: &Moment<'_>,
    states: impl Iterator<Item = (PastState<'b>, f32)>,
) -> Vec<(&'b [f64], Pose, f32)> {
    states.map(|(past, share)| (past.x, moment.viewpoint.pose(&moment.pull, past.x, past.v), share)).collect()
}

/// Draws a solution's trails, and its bodies if it is a ghost.
fn draw_solution(moment: &Moment<'_>, solution: &Solution, colors: &[Srgb], figure: &mut Figure) {
    let (motion, is_lead) = (&solution.motion, solution.role == Role::Lead);
    let (span, now) =
        (SPANS.0 * moment.model.setup.period * moment.settings.get(&TRAIL), motion.at(moment.time));
    let span =
        if scenery::has_rivals(&moment.model.comparison) && !is_lead { RIVAL_TRAILS * span } else { span };
    let head = (PastState { time: moment.time, x: &now.x, v: &now.v }, 1.0);
    let states = posed(moment, scenery::fading(motion.history(), moment.time, span).chain([head]));
    for (index, &own) in colors.iter().enumerate().filter(|&(index, _)| is_lead || !moment.is_speck(index)) {
        let (color, radius) =
            (if is_lead { own } else { scenery::color_of(solution) }, moment.radius_px(index));
        let pen = match is_lead {
            true if moment.is_speck(index) => Pen::new(LineStyle::Plain, 1.2, color).faded(0.5),
            true => Pen::new(LineStyle::Trail, 1.8 + radius / 12.0, color),
            false => Pen::new(LineStyle::Plain, 1.7, color).faded(0.9),
        };
        figure.fading_line(pen, states.iter().map(|&(x, pose, share)| (pose.place(vector(x, index)), share)));
        if let Some((x, pose, _)) = states.last().filter(|_| !is_lead && solution.running) {
            figure.ball(pose.place(vector(x, index)), Size::Screen(0.55 * radius), color, Finish::Ghostly);
        }
    }
}

fn predictions(moment: &Moment<'_>, colors: &[Srgb], figure: &mut Figure) {
    let (model, span) = (moment.model, SPANS.1 * moment.model.setup.period);
    let most_steps = (PREDICTED_PAIRS / moment.bodies.len().pow(2)).max(2);
    let future = Motion::forecast(
        &moment.pull,
        moment.phase.clone(),
        model.comparison.rules().timescale,
        span,
        most_steps,
    );
    let states = posed(
        moment,
        future.between(0.0, span).map(|past| (past, (1.0 - (past.time / span).powi(2)) as f32)),
    );
    for (index, &color) in colors.iter().enumerate().filter(|&(index, _)| !moment.is_speck(index)) {
        let stands_out = moment.selected.is_none_or(|selected| selected == index);
        let pen = Pen::new(LineStyle::Dashed, 2.2, color).faded(if stands_out { 1.0 } else { 0.45 });
        figure.fading_line(pen, states.iter().map(|&(x, pose, share)| (pose.place(vector(x, index)), share)));
    }
}

fn balls(moment: &Moment<'_>, colors: &[Srgb], level: f64, figure: &mut Figure) {
    let others = moment.by_mass.iter().copied().filter(|&index| Some(index) != moment.selected);
    for index in moment.selected.into_iter().chain(others) {
        let (place, radius, color) = (moment.place(index), moment.radius_px(index), colors[index]);
        let (member, size) = (&moment.members[index], Size::Screen(radius));
        let sun = moment.sun.map(|sun| (moment.place(sun), sun == index));
        scenery::lit_ball(figure, place, radius, color, sun, !moment.is_speck(index));
        if !moment.is_speck(index) {
            let ringed = Some(index) == moment.selected;
            // Among many, bare numbers would only be clutter.
            let is_named = ringed || !member.is_unnamed() || moment.bodies.len() <= SPECK.1;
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
            action: Some(PLACE.key).filter(|_| moment.viewpoint.followed != Some(index)),
            meaning: moment.pose.to_world(),
            normal: Some(DVec3::Z),
            ..Handle::at(place, size, PLACE.key)
        });
    }
}
