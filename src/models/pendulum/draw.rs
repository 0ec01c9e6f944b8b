//! The apparatus as a figure. The rod swings in the plane y = 0, and the rest stands behind it.

use super::Pendulum;
use super::params::{MOVE_BOB, MOVE_CART, MOVE_WALL};
use crate::base::color::Srgb;
use crate::base::params::Settings;
use crate::models::integrators::{Role, Solution};
use crate::models::scenery::{self, BLUE, GOLD, MINT, STEEL, TRAIL, WHITE, shares};
use crate::view::figure::{Figure, Finish, Handle, LineStyle, Pen, Size};
use crate::view::frame::Frame;
use glam::{DAffine3, DVec2, DVec3};
use std::f64::consts::TAU;

// Lengths are in the pendulum's `size`.
/// The distance from the wall to the middle of the cart when the spring is relaxed.
const SLACK: f64 = 1.55;
/// The middle of the track is this far behind the rod, so that the bob clears the wall and the post.
const BEHIND: f64 = 0.33;
const WHEEL: f64 = 0.05;
const COILS: f64 = 13.0;
const STONE: Srgb = [104, 114, 138];
/// The trail lasts this share of the period.
const TRAIL_SPAN: f64 = 0.25;

pub(super) fn draw(pendulum: &Pendulum, time: f64, settings: &Settings, frame: &mut Frame) {
    let (size, x) = (pendulum.size, pendulum.comparison.lead().at(time).x);
    let reach = size.max(pendulum.constants.length);
    let (floor, pivot, bob) = (-1.2 * reach - 0.12 * size, pendulum.pivot(&x), pendulum.bob(&x));
    frame.stage(DVec3::new(-0.15 * size, 0.0, -0.2 * reach), 1.5 * reach);
    frame.radius = frame.radius.max(1.1 * bob.distance(frame.center));
    frame.center_of_mass = pivot.lerp(
        bob,
        pendulum.constants.bob_mass / (pendulum.constants.bob_mass + pendulum.constants.cart_mass),
    );

    let figure = &mut frame.figure;
    scenery::floor(figure, DVec3::new(0.0, BEHIND * size, floor), 2.6 * reach, settings);
    scenery::shadow(figure, bob, bob_radius(pendulum), floor);
    swinging_part(pendulum, &x, figure);
    let wall = pendulum.wall + pendulum.constants.wall(&x);
    cart(pendulum, pivot, wall, figure);
    track(pendulum, floor, wall, figure);
    let span = TRAIL_SPAN * pendulum.period() * settings.get(&TRAIL);
    pendulum
        .comparison
        .solutions()
        .iter()
        .rev()
        .for_each(|solution| draw_solution(pendulum, solution, time, span, figure));
}

/// A size that hints at a mass, as a share of the usual.
fn bulk(pendulum: &Pendulum, mass: f64, usual: f64) -> f64 {
    pendulum.size * (mass / usual).powf(0.22).clamp(0.6, 1.35)
}

fn bob_radius(pendulum: &Pendulum) -> f64 {
    0.125 * bulk(pendulum, pendulum.constants.bob_mass, 1.0)
}

fn cart_half(pendulum: &Pendulum) -> DVec3 {
    DVec3::new(
        0.25 * bulk(pendulum, pendulum.constants.cart_mass, 2.0),
        0.15 * pendulum.size,
        0.11 * pendulum.size,
    )
}

fn swinging_part(pendulum: &Pendulum, x: &[f64], figure: &mut Figure) {
    let (size, pivot, bob, radius) =
        (pendulum.size, pendulum.pivot(x), pendulum.bob(x), Size::World(bob_radius(pendulum)));
    figure.line(Pen::tube(0.016 * size, WHITE), [pivot, bob]);
    figure.line(Pen::tube(0.022 * size, STEEL), [pivot, pivot + DVec3::Y * BEHIND * size]);
    figure.ball(pivot, Size::World(0.04 * size), WHITE, Finish::Glossy);
    figure.ball(bob, radius, color_of(pendulum, &pendulum.comparison.solutions()[0]), Finish::Glossy);
    figure.tag("m", bob, radius, GOLD);

    // The angle, as an arc from the plumb line.
    let (turned, arc) = ((x[1] + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0, 0.42 * pendulum.constants.length);
    let on_arc = |share: f64| pivot + arc * DVec3::new((share * turned).sin(), 0.0, -(share * turned).cos());
    figure.line(Pen::new(LineStyle::Dashed, 1.4, STEEL).faded(0.8), [pivot, pivot - DVec3::Z * 1.4 * arc]);
    figure.line(Pen::new(LineStyle::Plain, 2.0, GOLD).faded(0.8), shares(40).map(on_arc));
    figure.tag("θ", pivot.lerp(on_arc(0.5), 1.25) - DVec3::X * 0.03 * size, Size::Screen(0.0), GOLD);

    let whole = |place: DVec3, radius: Size| Handle {
        normal: Some(DVec3::Y),
        ..Handle::at(place, radius, MOVE_BOB.key)
    };
    figure.handles.push(whole(bob, radius));
    figure.handles.push(Handle { ends: [pivot.lerp(bob, 0.2), bob], ..whole(bob, Size::World(0.02 * size)) });
}

fn cart(pendulum: &Pendulum, pivot: DVec3, wall: f64, figure: &mut Figure) {
    let (size, half) = (pendulum.size, cart_half(pendulum));
    let middle = pivot + DVec3::Y * BEHIND * size;
    figure.block(middle, half, 0.04 * size, BLUE, Finish::Glossy);
    figure.tag("M", middle + DVec3::Z * half.z, Size::World(0.06 * size), BLUE);
    for corner in [DVec2::ONE, DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0)] {
        let axle = middle
            + DVec3::new(0.62 * half.x * corner.x, 0.72 * half.y * corner.y, -half.z - 0.3 * WHEEL * size);
        figure.ball(axle, Size::World(WHEEL * size), [196, 204, 220], Finish::Glossy);
    }

    let (from, to) = (middle.with_x(wall - SLACK * size), middle - DVec3::X * half.x);
    let coil = |share: f64| {
        // The coil narrows to the axis at each end.
        let radius = 0.085 * size * (share.min(1.0 - share) * 2.0 * COILS).min(1.0);
        let turn = radius * DVec2::from_angle(TAU * COILS * share);
        from.lerp(to, 0.04 + 0.92 * share) + DVec3::new(0.0, turn.x, turn.y)
    };
    let wire = 0.012 * size * (pendulum.constants.stiffness / 20.0).powf(0.15).clamp(0.6, 1.5);
    figure.line(Pen::tube(wire, MINT), [from].into_iter().chain(shares(520).map(coil)).chain([to]));
    figure.tag("k", from.lerp(to, 0.45) + DVec3::Z * 0.09 * size, Size::World(0.04 * size), MINT);

    // The stretch, from where the spring is slack.
    let mark = middle.with_x(pendulum.wall) + DVec3::Z * 0.34 * size;
    figure.line(Pen::new(LineStyle::Plain, 1.4, STEEL), [-0.06, 0.06].map(|up| mark + DVec3::Z * up * size));
    figure.arrow(mark, mark.with_x(middle.x), BLUE);
    figure.tag("x", mark + DVec3::Z * 0.05 * size, Size::Screen(2.0), BLUE);

    let handle =
        Handle { normal: Some(DVec3::Y), ..Handle::at(middle, Size::World(1.3 * half.z), MOVE_CART.key) };
    let ends = [middle - DVec3::X * (half.x - half.z), middle + DVec3::X * (half.x - half.z)];
    figure.handles.push(Handle {
        ends,
        meaning: DAffine3::from_translation(middle - ends[1]),
        ..handle.clone()
    });
    figure.handles.push(Handle {
        ends: [from.lerp(to, 0.1), middle],
        radius: Size::World(0.09 * size),
        ..handle
    });
}

/// The wall, and the rails from it to a post.
fn track(pendulum: &Pendulum, floor: f64, wall: f64, figure: &mut Figure) {
    let (size, half) = (pendulum.size, cart_half(pendulum));
    let (face, y, top) = (wall - SLACK * size, BEHIND * size, 0.42 * size);
    let middle = DVec3::new(face - 0.07 * size, y + 0.17 * size, (top + floor) / 2.0);
    figure.block(
        middle,
        DVec3::new(0.07 * size, 0.32 * size, (top - floor) / 2.0),
        0.025 * size,
        STONE,
        Finish::Matte,
    );
    let (height, end) =
        (-half.z - (1.3 * WHEEL + 0.016) * size, 1.3 * size + pendulum.constants.drive.min(size));
    for side in [-0.72, 0.72] {
        let rail = [face, end].map(|x| DVec3::new(x, y + side * half.y, height));
        figure.line(Pen::tube(0.016 * size, STEEL), rail);
    }
    let post = DVec3::new(end, y, (height + 0.04 * size + floor) / 2.0);
    figure.block(post, DVec3::new(0.035 * size, half.y, post.z - floor), 0.02 * size, STONE, Finish::Matte);
    for foot in [middle, post] {
        scenery::shadow(figure, foot.with_z(floor), 0.3 * size, floor);
    }
    let ends = [middle.with_z(floor + 0.2 * size), middle.with_z(top - 0.15 * size)];
    let meaning = DAffine3::from_translation(DVec3::X * (pendulum.wall - middle.x));
    figure.handles.push(Handle {
        ends,
        meaning,
        normal: Some(DVec3::Y),
        ..Handle::at(middle, Size::World(0.2 * size), MOVE_WALL.key)
    });
}

/// Among rivals, color tells the integrators apart.
fn color_of(pendulum: &Pendulum, solution: &Solution) -> Srgb {
    if solution.role == Role::Lead && !scenery::has_rivals(&pendulum.comparison) {
        GOLD
    } else {
        scenery::color_of(solution)
    }
}

/// Draws a solution's trail, and its rod and bob if it is a ghost.
fn draw_solution(pendulum: &Pendulum, solution: &Solution, time: f64, span: f64, figure: &mut Figure) {
    let (x, is_lead) = (solution.motion.at(time).x, solution.role == Role::Lead);
    let color = color_of(pendulum, solution);
    let trail = scenery::fading(solution.motion.history(), time, span)
        .map(|(past, share)| (pendulum.bob(past.x), share));
    let pen = if is_lead {
        Pen::new(LineStyle::Trail, 3.0, color)
    } else {
        Pen::new(LineStyle::Plain, 1.7, color).faded(0.8)
    };
    figure.fading_line(pen, trail.chain([(pendulum.bob(&x), 1.0)]));
    if !is_lead && solution.running {
        figure
            .line(Pen::new(LineStyle::Plain, 2.0, color).faded(0.7), [pendulum.pivot(&x), pendulum.bob(&x)]);
        figure.ball(pendulum.bob(&x), Size::World(0.7 * bob_radius(pendulum)), color, Finish::Ghostly);
    }
}
