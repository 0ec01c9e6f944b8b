//! Instruments for Kepler's laws: the foci, the swept areas, and T² against a³. Each measures the bodies' past states,
//! and takes only its theory from the elements.

use super::moment::Moment;
use super::orbit::Orbit;
use super::params::{AREAS, THIRD_LAW};
use crate::models::scenery::{WHITE, shares};
use crate::physics::ode::{PastState, vector};
use crate::view::figure::{Fan, Figure, Finish, LineStyle, Pen, Size};
use crate::view::plot_panel::{Axis, Curve, CurveStyle, Plot, PlotPanel, live};
use glam::DVec3;
use std::f64::consts::{PI, TAU};

const SECTORS: usize = 12;
/// A sector is measured as so many triangles.
const TRIANGLES: usize = 48;
const MOST_PLANETS: usize = 10;
/// Energies within this share are the same. Past states are interpolated, so they are not exact.
const SAME_ENERGY: f64 = 1e-3;

/// The selected body's way about its primary during one of the equal spans of time.
struct Sector {
    number: i64,
    arc: Vec<DVec3>,
    is_whole: bool,
}

/// The sectors of the last whole orbit and the one being swept, since the body was last disturbed.
fn sectors(moment: &Moment<'_>) -> Option<Vec<Sector>> {
    let (index, orbit, primary) = moment.selected_orbit().filter(|_| moment.settings.get(&AREAS))?;
    let (comparison, span) = (&moment.model.comparison, orbit.period()? / SECTORS as f64);
    let (since, oldest) =
        (comparison.since(), comparison.lead().history().between(0.0, f64::MAX).next()?.time);
    let last = ((moment.time - since) / span) as i64;
    let sector = |number: i64| {
        let start = since + number as f64 * span;
        let place = |share: f64| {
            let x = comparison.lead().at(start + share * span.min(moment.time - start)).x;
            vector(&x, index) - vector(&x, primary)
        };
        (start >= oldest).then(|| Sector {
            number,
            arc: shares(TRIANGLES).map(place).collect(),
            is_whole: number < last,
        })
    };
    Some(((last - SECTORS as i64).max(0)..=last).filter_map(sector).collect())
}

/// The selected body's position, and that of the empty focus, as seen from the primary.
fn foci(moment: &Moment<'_>) -> Option<[DVec3; 2]> {
    let (_, orbit, _) = moment.selected_orbit().filter(|_| moment.settings.get(&AREAS))?;
    Some([orbit.position, -2.0 * orbit.bound_axis()? * orbit.eccentricity()])
}

pub(super) fn draw(moment: &Moment<'_>, figure: &mut Figure) {
    let (Some((index, _, primary)), Some([body, focus])) = (moment.selected_orbit(), foci(moment)) else {
        return;
    };
    let (color, place) =
        (moment.members[index].color, |way: DVec3| moment.pose.place(moment.bodies[primary].position + way));
    for Sector { number, arc, .. } in sectors(moment).unwrap_or_default().into_iter().rev().take(SECTORS) {
        let corners = [DVec3::ZERO].into_iter().chain(arc).map(place).collect();
        figure.fans.push(Fan { corners, color, opacity: if number % 2 == 0 { 0.34 } else { 0.13 } });
    }
    figure.line(Pen::new(LineStyle::Dashed, 1.5, WHITE).faded(0.8), [DVec3::ZERO, body, focus].map(place));
    figure.ball(place(focus), Size::Screen(3.5), WHITE, Finish::Matte);
    figure.tag("empty focus", place(focus), Size::Screen(4.0), WHITE);
}

/// The first law, as the sum of the distances from the foci.
pub(super) fn focal_sum(moment: &Moment<'_>) -> Option<String> {
    let [body, focus] = foci(moment)?;
    let [near, far] = [body.length(), body.distance(focus)];
    Some(format!("r_{{1}} + r_{{2}} = {} + {} = {} = 2a", live(near), live(far), live(near + far)))
}

pub(super) fn write(moment: &Moment<'_>, plot_panel: &mut PlotPanel) {
    plot_panel.extend([areas(moment), third_law(moment)].into_iter().flatten().map(Into::into));
}

/// A unit to a power, unless it has no symbol.
fn power(unit: &str, exponent: char) -> String {
    if unit.is_empty() { String::new() } else { format!("{unit}{exponent}") }
}

fn areas(moment: &Moment<'_>) -> Option<Plot> {
    let ((index, orbit, _), mut areas) = (moment.selected_orbit()?, [f64::NAN; SECTORS]);
    for Sector { number, arc, .. } in sectors(moment)?.into_iter().filter(|sector| sector.is_whole) {
        areas[number as usize % SECTORS] =
            arc.array_windows().map(|[from, to]| from.cross(*to).length() / 2.0).sum();
    }
    let share = PI * orbit.bound_axis()?.powi(2) * (1.0 - orbit.eccentricity().length_squared()).sqrt()
        / SECTORS as f64;
    let ends = [0.5, SECTORS as f64 + 0.5];
    let curves = vec![
        Curve::theory("π a b / 12", WHITE, ends.map(|end| [end, share])),
        Curve::histogram("swept", moment.members[index].color, ends, &areas),
    ];
    let y =
        Axis::new("Area in T/12", &power(moment.model.setup.units.length, '²')).spanning(0.0..=1.2 * share);
    Some(Plot::new("areas", Axis::new("sector", ""), y, curves))
}

/// The semi-major axis and the period of a body's last whole turn about the sun. The turn may reach back past the edit at
/// `since` only if that left the body's orbital energy as it was.
fn last_turn(past: &[PastState<'_>], [index, sun]: [usize; 2], since: f64, gm: f64) -> Option<[f64; 2]> {
    let place = |state: &PastState<'_>| vector(state.x, index) - vector(state.x, sun);
    let energy = |state: &PastState<'_>| {
        vector(state.v, index).distance_squared(vector(state.v, sun)) / 2.0 - gm / place(state).length()
    };
    let (now, mut turned, mut reach) = (past.last()?.time, 0.0, [f64::MAX, 0.0]);
    for [earlier, later] in past.array_windows().rev() {
        if earlier.time < since && (energy(earlier) / energy(past.last()?) - 1.0).abs() > SAME_ENERGY {
            return None;
        }
        let (distance, angle) = (
            place(later).length(),
            place(earlier).cross(place(later)).length().atan2(place(earlier).dot(place(later))),
        );
        (turned, reach) = (turned + angle, [reach[0].min(distance), reach[1].max(distance)]);
        if turned >= TAU {
            let start = earlier.time + (later.time - earlier.time) * (turned - TAU) / angle;
            return Some([reach[0].midpoint(reach[1]), now - start]);
        }
    }
    None
}

fn third_law(moment: &Moment<'_>) -> Option<Plot> {
    let (sun, units) = (moment.sun.filter(|_| moment.settings.get(&THIRD_LAW))?, moment.model.setup.units);
    let (past, since) = (moment.past(f64::MAX), moment.model.comparison.since());
    let planets = (0..moment.bodies.len()).filter(|&index| index != sun).take(MOST_PLANETS);
    let planet = |index: usize| {
        let gm = moment.pull.g * (moment.bodies[sun].mass + moment.bodies[index].mass);
        let point =
            last_turn(&past, [index, sun], since, gm).map(|[axis, period]| [axis.powi(3), period * period]);
        Curve::new(&moment.members[index].name, moment.members[index].color, point)
            .styled(CurveStyle::Markers)
    };
    let mut curves = Vec::from_iter(planets.clone().map(planet));
    let axes = planets.filter_map(|index| {
        Orbit::of(&moment.bodies[index], &moment.bodies[sun], moment.pull.g).bound_axis()
    });
    let (widest, slope) =
        (1.1 * axes.fold(0.0, f64::max).powi(3), TAU * TAU / (moment.pull.g * moment.bodies[sun].mass));
    // The line has points near zero too, for logarithmic axes.
    let theory = shares(12).map(|share| widest * 0.01f64.powf(1.0 - share)).map(|cube| [cube, slope * cube]);
    curves.push(Curve::theory("4π² a³ / GM", WHITE, theory));
    let [x, y] = [("a³", power(units.length, '³')), ("T²", power(units.time, '²'))]
        .map(|(name, unit)| Axis::new(name, &unit).spanning(0.0..=0.0));
    Some(Plot::new("third_law", x, y, curves))
}
