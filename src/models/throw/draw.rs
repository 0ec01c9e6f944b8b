//! The flight as a figure: the closed form, and each integrator's steps beside it.

use super::{AIM, PLACE, Throw};
use crate::models::integrators::{Role, Solution};
use crate::models::scenery::{self, ORANGE, STEEL, WHITE, shares};
use crate::view::figure::{Figure, Finish, Handle, LineStyle, Pen, Size};
use crate::view::frame::{Frame, Sampling};
use crate::view::look::HELD;
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel, live, live_vector};
use glam::{DAffine3, DMat3, DVec3};

/// The picture rests this share of the flight after the landing, and then repeats.
const REST: f64 = 0.6;
/// More steps than this get no dots.
const MOST_DOTS: f64 = 130.0;
/// The ball's radius as a share of the home radius, and the arrow's length in seconds.
const BALL: f64 = 0.04;
const ARROW: f64 = 0.35;

pub(super) fn draw(lab: &Throw, &Sampling { lag, settings, .. }: &Sampling<'_>, frame: &mut Frame) {
    let ((center, home), parabola, dt) = (lab.home, lab.parabola, lab.comparison.dt());
    let (flight, since) = (parabola.seconds(), lab.comparison.shown_time(lag) - lab.comparison.since());
    let time = since.rem_euclid(((1.0 + REST) * flight / dt).ceil() * dt).min(flight);
    frame.stage(center, home);
    let (middle, radius) = parabola.bounds();
    frame.radius = radius + middle.distance(center);
    frame.center_of_mass = place(lab, &lab.comparison.solutions()[0], time);

    let (figure, ball, radius) = (&mut frame.figure, frame.center_of_mass, BALL * home);
    scenery::floor(figure, center.with_z(0.0), 1.5 * home, settings);
    let exact = shares(120).map(|share| parabola.at(share * flight));
    figure.line(
        Pen::new(LineStyle::Ruling, 1.5, STEEL).faded(0.3),
        exact.clone().map(|point| point.with_z(0.0)),
    );
    figure.line(
        Pen::new(LineStyle::Dashed, 2.0, WHITE).faded(if settings.get(&HELD) { 1.0 } else { 0.55 }),
        exact,
    );
    scenery::shadow(figure, ball, radius, 0.0);
    figure.ball(ball, Size::World(radius), ORANGE, Finish::Glossy);
    figure.tag("Closed form", parabola.at(0.93 * flight), Size::Screen(4.0), WHITE);
    lab.comparison.solutions().iter().for_each(|solution| steps(lab, solution, time, figure));

    let tip = parabola.start + ARROW * parabola.velocity;
    figure.line(Pen::tube(0.12 * radius, STEEL), [parabola.start.with_z(0.0), parabola.start]);
    figure.ball(parabola.start, Size::World(0.55 * radius), STEEL, Finish::Glossy);
    figure.line(Pen::new(LineStyle::Arrow, 6.0, ORANGE), [parabola.start, tip]);
    figure.tag("v0", tip, Size::Screen(8.0), ORANGE);
    let aim = DAffine3::from_mat3_translation(DMat3::IDENTITY / ARROW, -parabola.start / ARROW);
    let handles = [
        Handle {
            ends: [parabola.start.lerp(tip, 0.5), tip],
            meaning: aim,
            ..Handle::at(tip, Size::Screen(6.0), AIM.key)
        },
        Handle::at(parabola.start, Size::World(radius), PLACE.key),
    ];
    figure.handles.extend(handles.map(|handle| Handle { normal: Some(DVec3::Y), ..handle }));
    write_plot_panel(lab, time, &mut frame.plot_panel);
}

/// Returns a solution's position at `time` after the throw.
fn place(lab: &Throw, solution: &Solution, time: f64) -> DVec3 {
    DVec3::from_slice(&solution.motion.at(lab.comparison.since() + time).x)
}

/// The times of the steps up to a time and that time, or evenly spaced ones if there are too many.
fn times(lab: &Throw, until: f64) -> impl Iterator<Item = f64> + Clone {
    let spacing = lab.comparison.dt().max(lab.parabola.seconds() / MOST_DOTS);
    (0..=(until / spacing) as usize).map(move |step| step as f64 * spacing).chain([until])
}

fn steps(lab: &Throw, solution: &Solution, time: f64, figure: &mut Figure) {
    let (color, integrator, now) =
        (scenery::color_of(solution), solution.motion.integrator(), place(lab, solution, time));
    let corners = times(lab, time).map(|time| place(lab, solution, time));
    if integrator.goes_straight() {
        figure.line(Pen::new(LineStyle::Trail, 2.4, color), corners.clone());
    } else {
        figure.line(
            Pen::new(LineStyle::Trail, 2.4, color),
            shares(100).map(|share| place(lab, solution, share * time)),
        );
    }
    if lab.parabola.seconds() < MOST_DOTS * lab.comparison.dt() {
        corners.for_each(|corner| figure.ball(corner, Size::Screen(4.2), color, Finish::Glossy));
    }
    if solution.role != Role::Lead {
        figure.ball(now, Size::World(0.7 * BALL * lab.home.1), color, Finish::Ghostly);
    }
    // Labels wait until the solutions have moved apart.
    if integrator.goes_straight() && time > 0.3 * lab.parabola.seconds() {
        figure.tag(integrator.title(), now, Size::World(BALL * lab.home.1), color);
    }
}

fn write_plot_panel(lab: &Throw, time: f64, plot_panel: &mut PlotPanel) {
    let (parabola, dt) = (lab.parabola, lab.comparison.dt());
    plot_panel.push(Block::Equations(vec![
        "p = p_{0} + v_{0} t + a t^{2}/2".to_owned(),
        format!("   = {} m", live_vector(parabola.at(time))),
        format!("t = {} s of the flight", live(time)),
        "Euler:  v += a Δt,  then  p += v Δt".to_owned(),
        "Explicit:  p += v Δt,  then  v += a Δt".to_owned(),
        format!("Each is off by  a t Δt/2 = {} m", live(parabola.acceleration.length() * time * dt / 2.0)),
    ]));
    let curve = |solution: &Solution| {
        let points = times(lab, time).map(|time| [time, place(lab, solution, time).z - parabola.at(time).z]);
        Curve::new(solution.motion.integrator().title(), scenery::color_of(solution), points)
    };
    let worst = (parabola.acceleration.length() * parabola.seconds() * dt / 2.0).max(1e-6);
    plot_panel.push(Block::Plot(Plot {
        key: "height",
        x: Axis::new("t", "s").spanning(0.0..=parabola.seconds()),
        y: Axis::new("Height over the closed form", "m").spanning(-worst..=worst),
        curves: lab.comparison.solutions().iter().map(curve).collect(),
        ..Plot::default()
    }));
    plot_panel.push(scenery::error_plot(&lab.comparison, "s", lab.comparison.since()));
}
