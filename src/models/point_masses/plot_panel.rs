//! The equations and plots beside point masses.

use super::moment::Moment;
use super::params::FORCES;
use super::pull::Pull;
use super::{kepler_laws, semi_major_axes};
use crate::base::color::Srgb;
use crate::base::text;
use crate::models::integrators::Role;
use crate::models::scenery::{self, CYAN, VIOLET, WHITE};
use crate::physics::ode::vector;
use crate::physics::ode::{Integrator, Law, PastState, Phase};
use crate::view::look::BOARD;
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel, live};
use glam::DVec3;
use jiff::SignedDuration;

/// With more bodies, the energies of all the past states would take too long.
const MOST_FOR_ENERGIES: usize = 12;
/// The distances of so many bodies are plotted, over so many periods.
const PLOTTED: (usize, f64) = (4, 2.0);

pub(super) fn write(moment: &Moment<'_>, plot_panel: &mut PlotPanel) {
    let (comparison, units) = (&moment.model.comparison, moment.model.setup.units);
    if moment.model.pull.has_crowd() {
        if moment.settings.get(&BOARD) {
            plot_panel.push(Block::Equations(crowd_equations(moment)));
            plot_panel.extend(semi_major_axes::histogram(moment));
            plot_panel.push(scenery::error_plot(comparison, units.time, 0.0));
        }
        return;
    }
    if let Some(lesson) = moment.model.setup.lesson {
        return (lesson.write)(moment, plot_panel);
    }
    plot_panel.push(Block::Equations(equations(moment)));
    kepler_laws::write(moment, plot_panel);
    scenery::gap_plot(comparison, Role::Butterfly, units.time, units.length, plot_panel);
    // Among rivals the bodies have no colors to tell their distances by.
    let (rivals, is_exact) =
        (scenery::has_rivals(comparison), comparison.lead().integrator() == Integrator::Adaptive);
    plot_panel.extend((!rivals).then(|| distances(moment)));
    let has_energies = moment.bodies.len() <= MOST_FOR_ENERGIES;
    plot_panel.extend(
        (rivals || !is_exact || !has_energies).then(|| scenery::error_plot(comparison, units.time, 0.0)),
    );
    plot_panel.extend((has_energies && (rivals || is_exact)).then(|| energies(moment)));
}

fn law(pull: &Pull) -> String {
    let cubed = if pull.softening > 0.0 { "(r^{2} + ε^{2})^{3/2}" } else { "r^{3}" };
    match pull.to_center {
        true => format!("x''_{{i}} = G (M − m_{{i}}) (C − x_{{i}}) / {cubed}"),
        false => format!("x''_{{i}} = G Σ_{{j}} m_{{j}} (x_{{j}} − x_{{i}}) / {cubed}"),
    }
}

fn crowd_equations(moment: &Moment<'_>) -> Vec<String> {
    let (pull, sources) = (&moment.model.pull, moment.model.pull.roles.sources.len());
    let [sources, tests] = [sources, pull.masses.len() - sources].map(|count| text::grouped(count as u64));
    vec![law(pull), format!("«{sources}» point masses and «{tests}» test particles")]
}

fn equations(moment: &Moment<'_>) -> Vec<String> {
    let (model, pull, mut lines) = (moment.model, &moment.pull, Vec::new());
    let since = SignedDuration::try_from_secs_f64((moment.time - model.flight.epoch) * 86_400.0).ok();
    // Bodies that a hand has moved are not where they were on any day.
    let date = model
        .setup
        .date
        .filter(|_| model.flight.is_untouched())
        .zip(since)
        .and_then(|(date, since)| date.checked_add(since).ok());
    lines.extend(date.map(|date| format!("«{}»", date.strftime("%B %-d, %Y"))));
    lines.push(law(pull));
    let massless = massless(moment);
    let [kinetic, potential] = energies_at(moment, massless, &moment.phase);
    lines.extend(massless.map(|index| format!("For each unit of {}'s mass:", plain_name(moment, index))));
    lines.push(format!(
        "K = {}v^{{2}} = {}",
        if massless.is_some() { "½ " } else { "Σ ½ m " },
        live(kinetic)
    ));
    let binding = match massless {
        _ if pull.softening > 0.0 || pull.to_center => "",
        Some(_) => "−G Σ m_{j} / r = ",
        None => "−G Σ m_{i} m_{j} / r = ",
    };
    lines.push(format!("U = {binding}{}", live(potential)));
    let error = model.comparison.solutions()[0].records.last().map_or(0.0, |record| record[1]);
    lines.push(format!(
        "E = K + U = {},  off by «{}»",
        live(kinetic + potential),
        format!("{error:.0e}").replace("0e0", "0").replace('-', "−")
    ));
    lines.extend(selection(moment));
    if moment.settings.get(&FORCES) {
        lines.push("Green arrows are forces, the others velocities.".to_owned());
    }
    lines
}

/// A name is the user's text, and must not be read as markup.
fn plain_name(moment: &Moment<'_>, index: usize) -> String {
    moment.members[index].name.replace(['{', '«'], " ")
}

/// The selected body's motion, and the elements and energy of its orbit.
pub(super) fn selection(moment: &Moment<'_>) -> Vec<String> {
    let Some(index) = moment.selected else { return Vec::new() };
    let (units, with_unit) = (moment.model.setup.units, |number: f64, unit: &str| {
        format!("{} {unit}", live(number)).trim_end().to_owned()
    });
    let speed = with_unit(moment.bodies[index].velocity.length(), units.speed);
    let pull = with_unit(
        vector(&moment.pull.accelerations(&moment.phase), index).length(),
        &units.acceleration_symbol(),
    );
    let mut lines = vec![format!("{}:  v = {speed},  F/m = {pull}", plain_name(moment, index))];
    if let Some((_, orbit, _)) = moment.selected_orbit() {
        let period = orbit
            .period()
            .map_or("unbound".to_owned(), |period| format!("T = {}", with_unit(period, units.time)));
        let (axis, eccentricity) =
            (with_unit(orbit.semi_major_axis(), units.length), orbit.eccentricity().length());
        lines.push(format!("a = {axis},  e = «{eccentricity:.4}»,  {period}"));
        lines.push(format!(
            "E/m = ½ v^{{2}} − GM/r = {}",
            with_unit(orbit.energy(), &units.energy_symbols()[1])
        ));
    }
    lines.extend(kepler_laws::focal_sum(moment));
    lines
}

/// The body whose energy is shown for each unit of its mass, since it has none: the selected one, or the first if
/// the whole has no energy either.
fn massless(moment: &Moment<'_>) -> Option<usize> {
    let is_massless = |&index: &usize| moment.bodies[index].mass == 0.0;
    let mut all = (0..moment.bodies.len()).filter(is_massless);
    let is_alone = moment.bodies.len() - all.clone().count() <= 1;
    moment.selected.filter(is_massless).or_else(|| all.next().filter(|_| is_alone))
}

/// The kinetic and the potential energy of all bodies, or for each unit of a `massless` one's mass.
pub(super) fn energies_at(moment: &Moment<'_>, massless: Option<usize>, phase: &Phase) -> [f64; 2] {
    let Some(index) = massless else { return moment.pull.energies(phase) };
    [
        vector(&phase.v, index).distance_squared(moment.pull.mean(&phase.v)) / 2.0,
        moment.pull.potentials(&phase.x)[index],
    ]
}

/// The states that are plotted, and their axis of time.
pub(super) fn recent<'a>(moment: &'a Moment<'_>) -> (Vec<PastState<'a>>, Axis) {
    let (model, history) = (moment.model, moment.model.comparison.lead().history());
    let span =
        (PLOTTED.1 * model.setup.period).min(history.time_span(moment.time).max(model.comparison.dt()));
    let states = moment.past(span);
    let times = states[0].time..=moment.time.max(states[0].time + model.comparison.rules().timescale);
    (states, Axis::new("t", model.setup.units.time).spanning(times))
}

/// Plots the distances from the sun if there is one, and otherwise from the barycenter.
pub(super) fn distances(moment: &Moment<'_>) -> Block {
    let (model, (states, x)) = (moment.model, recent(moment));
    let origin =
        |past: &PastState<'_>| moment.sun.map_or_else(|| moment.pull.mean(past.x), |sun| vector(past.x, sun));
    let origins: Vec<DVec3> = states.iter().map(origin).collect();
    let name = |index: usize| moment.members[index].name.chars().take(12).collect::<String>();
    let curve = |index: usize| {
        let point =
            |(past, &origin): (&PastState<'_>, &DVec3)| [past.time, vector(past.x, index).distance(origin)];
        Curve::new(&name(index), moment.members[index].color, states.iter().zip(&origins).map(point))
    };
    let others =
        (0..moment.bodies.len()).filter(|&index| Some(index) != moment.selected && !moment.is_speck(index));
    let wanted = moment.selected.into_iter().chain(others).filter(|&index| Some(index) != moment.sun);
    let mut plotted: Vec<usize> = wanted.take(PLOTTED.0).collect();
    plotted.sort_unstable();
    let label = format!("r from {}", moment.sun.map_or_else(|| "the barycenter".to_owned(), name));
    let y = Axis::new(&label, model.setup.units.length).spanning(0.0..=0.0);
    Plot::new("distance", x, y, plotted.into_iter().map(curve).collect()).into()
}

/// Plots the energies since the masses or the force law last changed.
fn energies(moment: &Moment<'_>) -> Block {
    let (states, x) = recent(moment);
    let massless = massless(moment);
    let of = |past: &PastState<'_>| {
        (past.time, energies_at(moment, massless, &Phase { x: past.x.to_vec(), v: past.v.to_vec() }))
    };
    let parts: Vec<(f64, [f64; 2])> = states
        .iter()
        .filter(|past| past.time > moment.model.law_since || past.time == moment.time)
        .map(of)
        .collect();
    let curve = |(name, color, [of_kinetic, of_potential]): (&str, Srgb, [f64; 2])| {
        Curve::new(name, color, parts.iter().map(|&(time, [k, u])| [time, of_kinetic * k + of_potential * u]))
    };
    let curves =
        [("K", CYAN, [1.0, 0.0]), ("U", VIOLET, [0.0, 1.0]), ("E", WHITE, [1.0, 1.0])].map(curve).into();
    let [energy, specific] = moment.model.setup.units.energy_symbols();
    let y = if massless.is_some() {
        Axis::new("Energy per unit mass", &specific)
    } else {
        Axis::new("Energy", &energy)
    };
    Plot::new("energy", x, y, curves).into()
}
