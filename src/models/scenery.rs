//! The drawing that the labs share: colors, the floor, trails, and the plots that compare integrators.

use super::integrators::{IntegratorComparison, Role, Solution};
use crate::appearance::ColorScale;
use crate::base::bodies::Body;
use crate::base::color::Srgb;
use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::base::text;
use crate::physics::ode::{History, Integrator, PastState};
use crate::view::figure::{Figure, Finish, LineStyle, Pen, Size, Spot};
use crate::view::frame::Legend;
use crate::view::look;
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel};
use glam::{DVec2, DVec3};

pub(super) const GOLD: Srgb = [255, 190, 80];
pub(super) const BLUE: Srgb = [90, 170, 255];
pub(super) const CORAL: Srgb = [255, 108, 118];
pub(super) const MINT: Srgb = [90, 224, 170];
pub(super) const VIOLET: Srgb = [186, 140, 255];
pub(super) const CYAN: Srgb = [110, 225, 240];
pub(super) const ORANGE: Srgb = [255, 150, 60];
pub(super) const PINK: Srgb = [255, 130, 225];
pub(super) const WHITE: Srgb = [236, 240, 250];
pub(super) const STEEL: Srgb = [150, 162, 186];
const RULING: Srgb = [118, 146, 205];

pub(super) const TRAIL: Param<f64> = Param::new(Spec {
    key: "look.trail",
    label: "Trails",
    help: "How long the trails are, where 1 is usual.",
    kind: Kind::Number(0.0, 100.0),
    default: "1",
    slider: Slider::Linear(0.0, 6.0),
    group: Group::Look,
    ..Spec::BASE
});
const GRID: Param<bool> = Param::new(Spec {
    key: "look.grid",
    label: "Grid",
    help: "Show the xy plane.",
    default: "true",
    group: Group::Look,
    ..Spec::BASE
});

/// Adds the parameters of how every lab is shown.
pub(super) fn declare(common: Settings) -> Settings {
    common.declare(&[look::BOARD.spec, look::NAMES_PARAM, GRID.spec, look::HELD.spec]).unlist(&look::OF_STARS)
}

/// The level plane through `middle`, ruled at round coordinates and fading out toward `radius`.
pub(super) fn floor(figure: &mut Figure, middle: DVec3, radius: f64, settings: &Settings) {
    const PARTS: i32 = 12;
    if !settings.get(&GRID) {
        return;
    }
    let (spacing, pen) = (text::round_below(radius / 5.0), Pen::new(LineStyle::Ruling, 1.1, RULING));
    for (across, along) in [(DVec3::X, DVec3::Y), (DVec3::Y, DVec3::X)] {
        let shift = middle.dot(across).rem_euclid(spacing);
        for count in -13..=13 {
            let aside = f64::from(count) * spacing - shift;
            let half = (radius * radius - aside * aside).max(0.0).sqrt();
            let point = |part: i32| {
                let offset = across * aside + along * half * f64::from(part) / f64::from(PARTS);
                (middle + offset, (1.0 - offset.length_squared() / (radius * radius)).powi(2) as f32)
            };
            figure.fading_line(pen.faded(0.26), (-PARTS..=PARTS).filter(|_| half > 0.0).map(point));
        }
    }
}

/// Masses are points, so a ball's size only hints at its mass: as a ball's would among equals, and by the
/// logarithm among planets. `weight` is its mass over the heaviest, and `equals` the total mass over that.
pub(super) fn ball_radius_px(weight: f64, equals: f64, has_sun: bool, count: usize) -> f64 {
    let largest = if has_sun { 18.0 } else { 21.0 * (3.0 / equals.max(3.0)).powf(0.35) };
    (largest * weight.cbrt()).max((13.6 + weight.log10()).min(0.6 * largest)).max(if count > 12 {
        2.4
    } else {
        6.0
    })
}

/// A body as a ball. `sun` is the place of the one that lights all others, and whether that is this one.
pub(super) fn lit_ball(
    figure: &mut Figure,
    place: DVec3,
    radius_px: f64,
    color: Srgb,
    sun: Option<(DVec3, bool)>,
    has_halo: bool,
) {
    let (finish, (reach, opacity)) = match sun {
        Some((_, true)) => (Finish::Shining, (7.0, 1.0)),
        Some((sun, false)) => (Finish::Sunlit(sun), (3.0, 0.5)),
        None => (Finish::Glossy, (4.0, 0.55)),
    };
    figure.ball(place, Size::Screen(radius_px), color, finish);
    if has_halo {
        figure.halo(place, Size::Screen(reach * radius_px), color, opacity);
    }
}

/// The bodies' colors and their legend, if `look.color` asks for a quantity.
pub(super) fn colors_by_quantity(
    bodies: &[Body],
    center: DVec3,
    color_range: Option<Legend>,
    settings: &Settings,
) -> Option<(Vec<Srgb>, Legend)> {
    let scale = ColorScale::of_bodies(bodies, center, color_range, settings)?;
    Some((bodies.iter().map(|body| scale.color(body, None)).collect(), scale.legend))
}

/// The soft shadow of a ball that is over a floor at this height.
pub(super) fn shadow(figure: &mut Figure, ball: DVec3, radius: f64, floor: f64) {
    let spread = 1.0 + 0.12 * ((ball.z - floor) / radius).max(0.0);
    let (radius, opacity) = (Size::World(1.8 * radius * spread), (0.85 / spread) as f32);
    figure.spots.push(Spot { center: ball.with_z(floor), radius, color: [0; 3], opacity, on_floor: true });
}

/// Returns `parts + 1` evenly spaced fractions from 0 to 1.
pub(super) fn shares(parts: usize) -> impl Iterator<Item = f64> + Clone {
    (0..=parts).map(move |part| part as f64 / parts as f64)
}

pub(super) fn circle(
    center: DVec3,
    first: DVec3,
    second: DVec3,
    parts: usize,
) -> impl Iterator<Item = DVec3> {
    shares(parts).map(move |share| {
        let turn = DVec2::from_angle(std::f64::consts::TAU * share);
        center + first * turn.x + second * turn.y
    })
}

/// The states of the last `span` before `now`, each with how strongly a trail shows it.
pub(super) fn fading(
    history: &History,
    now: f64,
    span: f64,
) -> impl Iterator<Item = (PastState<'_>, f32)> + Clone {
    let span = span.min(history.time_span(now));
    history.between(now - span, now).map(move |past| {
        let left = (1.0 - (now - past.time) / span) as f32;
        (past, left)
    })
}

pub(super) fn color_of(solution: &Solution) -> Srgb {
    match (solution.role, solution.motion.integrator()) {
        (Role::Butterfly, _) => PINK,
        (_, Integrator::Adaptive) => WHITE,
        (_, Integrator::Hermite) => CYAN,
        (_, Integrator::Rk4) => VIOLET,
        (_, Integrator::Leapfrog) => MINT,
        (_, Integrator::Euler) => BLUE,
        (_, Integrator::ExplicitEuler) => CORAL,
        (_, Integrator::ConstantAcceleration) => GOLD,
    }
}

pub(super) fn has_rivals(comparison: &IntegratorComparison) -> bool {
    comparison.solutions().iter().any(|solution| solution.role == Role::Rival)
}

/// Plots one recorded column of the solutions in these roles against the time since `zero`, on a logarithmic
/// axis.
fn records_plot(
    comparison: &IntegratorComparison,
    (key, roles): (&'static str, &[Role]),
    column: usize,
    [x, y]: [Axis; 2],
    zero: f64,
) -> Block {
    // A solution that diverges must not flatten the other curves.
    let worst = 1e3 * y.least.as_ref().map_or(1.0, |least| least.end().max(1.0));
    let curve = |solution: &Solution| {
        let name =
            if solution.role == Role::Butterfly { "Butterfly" } else { solution.motion.integrator().title() };
        let points = solution.records.iter().map(|record| [record[0] - zero, record[column].min(worst)]);
        Curve::new(name, color_of(solution), points)
    };
    let curves =
        comparison.solutions().iter().filter(|solution| roles.contains(&solution.role)).map(curve).collect();
    let start = comparison.since() - zero;
    let x = x.spanning(start..=start + 3.0 * comparison.rules().timescale);
    // Less than the floor is no error at all in f64.
    Plot::new(key, x, Axis { floor: 1e-16, ..y.logarithmic() }, curves).into()
}

/// The worst error of each integrator's energy so far.
pub(super) fn error_plot(comparison: &IntegratorComparison, time_unit: &str, zero: f64) -> Block {
    let axes = [Axis::new("t", time_unit), Axis::new("Energy error |ΔE/E|", "").spanning(1e-16..=1e-10)];
    records_plot(comparison, ("error", &[Role::Lead, Role::Rival]), 1, axes, zero)
}

/// Plots the distance of the ghosts in a role from the lead, if there are any.
pub(super) fn gap_plot(
    comparison: &IntegratorComparison,
    role: Role,
    time_unit: &str,
    gap_unit: &str,
    plot_panel: &mut PlotPanel,
) {
    if comparison.solutions().iter().any(|solution| solution.role == role) {
        let unit = comparison.rules().unit;
        let axes = [Axis::new("t", time_unit), Axis::new("Gap", gap_unit).spanning(1e-9 * unit..=unit)];
        let key = if role == Role::Butterfly { "butterfly" } else { "gap" };
        plot_panel.push(records_plot(comparison, (key, &[role]), 2, axes, 0.0));
    }
}
