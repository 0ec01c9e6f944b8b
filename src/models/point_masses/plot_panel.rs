//! The equations and plots beside point masses.

use super::moment::Moment;
use super::params::{FORCES, START};
use super::pull::Pull;
use super::semi_major_axes;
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
    plot_panel.push(Block::Equations(equations(moment)));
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
        true => format!("a_{{i}} = G (M − m_{{i}}) (C − x_{{i}}) / {cubed}"),
        false => format!("a_{{i}} = G Σ_{{j}} m_{{j}} (x_{{j}} − x_{{i}}) / {cubed}"),
    }
}

fn crowd_equations(moment: &Moment<'_>) -> Vec<String> {
    let (pull, sources) = (&moment.model.pull, moment.model.pull.roles.sources.len());
    let [sources, tests] = [sources, pull.masses.len() - sources].map(|count| text::grouped(count as u64));
    vec![law(pull), format!("«{sources}» point masses and «{tests}» test particles")]
}

fn equations(moment: &Moment<'_>) -> Vec<String> {
    let (model, pull, mut lines) = (moment.model, &moment.pull, Vec::new());
    let since = SignedDuration::try_from_secs_f64((moment.time - model.epoch) * 86_400.0).ok();
    // Bodies that a hand has moved are not where they were on any day.
    let date = model
        .setup
        .date
        .filter(|_| moment.settings.get(&START).is_none())
        .zip(since)
        .and_then(|(date, since)| date.checked_add(since).ok());
    lines.extend(date.map(|date| format!("«{}»", date.strftime("%B %-d, %Y"))));
    lines.push(law(pull));
    let [kinetic, potential] = pull.energies(&moment.phase);
    lines.push(format!("K = Σ ½ m v^{{2}} = {}", live(kinetic)));
    let binding = if pull.softening > 0.0 || pull.to_center { "" } else { "−G Σ m_{i} m_{j} / r = " };
    lines.push(format!("U = {binding}{}", live(potential)));
    let error = model.comparison.solutions()[0].records.last().map_or(0.0, |record| record[1]);
    lines.push(format!(
        "E = K + U = {},  off by «{}»",
        live(kinetic + potential),
        format!("{error:.0e}").replace("0e0", "0").replace('-', "−")
    ));
    if let Some(index) = moment.selected {
        let (speed, pulls) = (moment.bodies[index].velocity.length(), pull.accelerations(&moment.phase));
        // A name is the user's text, and must not be read as markup.
        let name = moment.members[index].name.replace(['{', '«'], " ");
        let (unit, pull) = (model.setup.units.speed, live(vector(&pulls, index).length()));
        lines.push(format!("{name}:  v = {},  a = {pull}", format!("{} {unit}", live(speed)).trim_end()));
    }
    if moment.settings.get(&FORCES) {
        lines.push("White arrows are velocities, green ones forces.".to_owned());
    }
    lines
}

/// The states that are plotted, and their axis of time.
fn recent<'a>(moment: &'a Moment<'_>) -> (Vec<PastState<'a>>, Axis) {
    let (model, history) = (moment.model, moment.model.comparison.lead().history());
    let span =
        (PLOTTED.1 * model.setup.period).min(history.time_span(moment.time).max(model.comparison.dt()));
    let head = PastState { time: moment.time, x: &moment.phase.x, v: &moment.phase.v };
    let states: Vec<PastState<'_>> = history.between(moment.time - span, moment.time).chain([head]).collect();
    let times = states[0].time..=moment.time.max(states[0].time + model.comparison.rules().timescale);
    (states, Axis::new("t", model.setup.units.time).spanning(times))
}

/// Plots the distances from the sun if there is one, and otherwise from the barycenter.
fn distances(moment: &Moment<'_>) -> Block {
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
    Block::Plot(Plot { x, y, curves: plotted.into_iter().map(curve).collect(), cursor: None })
}

/// Plots the energies since the last change, before which the force law may have differed.
fn energies(moment: &Moment<'_>) -> Block {
    let (states, x) = recent(moment);
    let of = |past: &PastState<'_>| {
        (past.time, moment.pull.energies(&Phase { x: past.x.to_vec(), v: past.v.to_vec() }))
    };
    let parts: Vec<(f64, [f64; 2])> =
        states.iter().filter(|past| past.time >= moment.model.comparison.since()).map(of).collect();
    let curve = |(name, color, [of_kinetic, of_potential]): (&str, Srgb, [f64; 2])| {
        Curve::new(name, color, parts.iter().map(|&(time, [k, u])| [time, of_kinetic * k + of_potential * u]))
    };
    let curves =
        [("K", CYAN, [1.0, 0.0]), ("U", VIOLET, [0.0, 1.0]), ("E", WHITE, [1.0, 1.0])].map(curve).into();
    Block::Plot(Plot { x, y: Axis::new("Energy", ""), curves, cursor: None })
}
