//! The pendulum's equations, energy bars and plots.

use super::params::{RESONANCE, SECTION};
use super::{Pendulum, driven};
use crate::base::params::Settings;
use crate::models::integrators::Role;
use crate::models::scenery::{self, BLUE, CORAL, GOLD, MINT, WHITE};
use crate::physics::ode::{LANES, Law, PastState, Phase, TrialState};
use crate::view::plot_panel::{Axis, Bars, Block, Curve, Plot, PlotPanel, live};
use std::f64::consts::{PI, TAU};

/// Angles within ±π against something else, with a gap wherever they wrap.
fn wrapped(points: impl Iterator<Item = [f64; 2]>, column: usize) -> impl Iterator<Item = [f64; 2]> {
    let mut last = None;
    points.flat_map(move |mut point| {
        let turns = ((point[column] + PI) / TAU).floor();
        point[column] -= TAU * turns;
        let wraps = last.replace(turns).is_some_and(|last| last != turns);
        wraps.then_some([f64::NAN; 2]).into_iter().chain([point])
    })
}

pub(super) fn write(pendulum: &Pendulum, time: f64, settings: &Settings, plot_panel: &mut PlotPanel) {
    let (comparison, now) = (&pendulum.comparison, pendulum.comparison.lead().at(time));
    let span = pendulum.period().min(comparison.lead().history().time_span(time).max(comparison.dt()));
    let states = comparison.lead().history().between(time - span, time).chain([PastState {
        time,
        x: &now.x,
        v: &now.v,
    }]);
    let first = states.clone().next().unwrap_or(PastState { time, x: &now.x, v: &now.v });

    let [kinetic, spring, height] = pendulum.constants.energy_parts(&now.x, &now.v);
    let total = kinetic + spring + height;
    let parts = vec![
        ("Kinetic", CORAL, kinetic),
        ("Spring", MINT, spring),
        ("Gravity", GOLD, height),
        ("Total", WHITE, total),
    ];
    // The bars are scaled to the energy at the start of the plots, so that damping visibly shrinks them.
    let whole = total.max(pendulum.constants.energy_parts(first.x, first.v).iter().sum());
    plot_panel.push(Block::Equations(equations(pendulum, &now)));
    let is_driven = pendulum.constants.drive > 0.0;
    if is_driven {
        plot_panel.extend(settings.get(&RESONANCE).then(|| driven::resonance(pendulum, time).into()));
        plot_panel.extend(settings.get(&SECTION).then(|| driven::section(pendulum, time).into()));
    } else {
        plot_panel.push(Block::Bars(Bars { unit: "J", parts, whole }));
    }

    if scenery::has_rivals(comparison) && pendulum.constants.damping == 0.0 && !is_driven {
        plot_panel.push(scenery::error_plot(comparison, "s", 0.0));
    } else {
        scenery::gap_plot(comparison, Role::Rival, "s", "m and rad", plot_panel);
    }
    scenery::gap_plot(comparison, Role::Butterfly, "s", "m and rad", plot_panel);
    // A driven pendulum's own plot needs the room of one of the other two.
    let replaced = if settings.get(&SECTION) { "time" } else { "phase" };
    let is_crowded = is_driven && (settings.get(&SECTION) || settings.get(&RESONANCE));
    plot_panel.push(Block::Plot(Plot {
        key: "phase",
        x: Axis::new("θ", "rad").spanning(-1e-9..=1e-9),
        y: Axis::new("Phase plot: θ'", "rad/s"),
        curves: vec![Curve::new("", GOLD, wrapped(states.clone().map(|past| [past.x[1], past.v[1]]), 0))],
        ..Plot::default()
    }));
    plot_panel.push(Block::Plot(Plot {
        key: "time",
        x: Axis::new("t", "s").spanning(first.time..=time.max(first.time + pendulum.period() / 5.0)),
        y: Axis::new("Against time", ""),
        curves: vec![
            Curve::new("x (m)", BLUE, states.clone().map(|past| [past.time, past.x[0]])),
            Curve::new("θ (rad)", GOLD, wrapped(states.map(|past| [past.time, past.x[1]]), 1)),
        ],
        ..Plot::default()
    }));
    plot_panel.retain(|block| !matches!(block, Block::Plot(plot) if is_crowded && plot.key == replaced));
}

fn equations(pendulum: &Pendulum, now: &Phase) -> Vec<String> {
    let (mut pull, [slow, fast]) = ([0.0; LANES], pendulum.constants.modes());
    pendulum.constants.accelerate(TrialState { base: &now.x, offset: &[0.0; LANES], v: &now.v }, &mut pull);
    let ([of_x, of_theta], damped) = (
        [0, 1].map(|part| pull[part] + pendulum.constants.damping * now.v[part]),
        pendulum.constants.damping > 0.0,
    );
    let is_driven = pendulum.constants.drive > 0.0;
    let stretch = if is_driven { "(x − w)" } else { "x" };
    let mut lines = vec![
        "L = ½ (M + m) x'^{2} + m l x' θ' cos θ + ½ m l^{2} θ'^{2}".to_owned(),
        format!("      + m g l cos θ − ½ k {stretch}^{{2}}"),
        format!("(M + m) x'' + m l (θ'' cos θ − θ'^{{2}} sin θ) = −k {stretch}"),
        "x'' cos θ + l θ'' = −g sin θ".to_owned(),
        format!("x = {} m,   x'' = {} m/s^{{2}}", live(now.x[0]), live(of_x)),
        format!("θ = {} rad,   θ'' = {} rad/s^{{2}}", live(now.x[1]), live(of_theta)),
    ];
    lines.extend(is_driven.then(|| "The wall is at w = A sin Ωt.".to_owned()));
    lines.extend(damped.then(|| "Damping adds −γ x' and −γ θ' to these.".to_owned()));
    lines.extend(
        (is_driven || !damped).then(|| format!("Modes:  ω = {} and {} rad/s", live(slow), live(fast))),
    );
    lines
}
