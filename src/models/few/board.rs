//! The equations and plots beside a few bodies.

use super::draw::Moment;
use super::pull::vector;
use crate::board::{Axis, Block, Board, Curve, Plot, live};
use crate::models::ode::{Law, Past, Role};
use crate::models::scenery;
use glam::DVec3;
use jiff::SignedDuration;

/// The distances of so many bodies are plotted, over so many periods.
const PLOTTED: (usize, f64) = (4, 2.0);

impl Moment<'_> {
    pub(super) fn write_board(&self, board: &mut Board) {
        let (race, units) = (&self.few.race, self.few.setup.units);
        board.push(Block::Equations(self.equations()));
        scenery::gap_plot(race, Role::Butterfly, units.time, units.length, board);
        let mut plots = [self.distances(), scenery::error_plot(race, units.time, 0.0)];
        if scenery::has_rivals(race) {
            plots.reverse();
        }
        board.extend(plots);
    }

    fn equations(&self) -> Vec<String> {
        let (few, pull, mut lines) = (self.few, &self.few.pull, Vec::new());
        let since = SignedDuration::try_from_secs_f64((self.time - few.epoch) * 86_400.0).ok();
        let date = few.setup.date.zip(since).and_then(|(date, since)| date.checked_add(since).ok());
        lines.extend(date.map(|date| format!("«{}»", date.strftime("%B %-d, %Y"))));
        let cubed = if pull.softening > 0.0 { "(r^{2} + ε^{2})^{3/2}" } else { "r^{3}" };
        lines.push(match pull.to_center {
            true => format!("a_{{i}} = G (M − m_{{i}}) (C − x_{{i}}) / {cubed}"),
            false => format!("a_{{i}} = G Σ_{{j}} m_{{j}} (x_{{j}} − x_{{i}}) / {cubed}"),
        });
        let [kinetic, potential] = pull.energies(&self.phase);
        lines.push(format!("K = Σ ½ m v^{{2}} = {}", live(kinetic)));
        let binding = if pull.softening > 0.0 || pull.to_center { "" } else { "−G Σ m_{i} m_{j} / r = " };
        lines.push(format!("U = {binding}{}", live(potential)));
        lines.push(format!("E = K + U = {}", live(kinetic + potential)));
        if let Some(index) = self.selected {
            let (speed, pulls) = (self.bodies[index].velocity.length(), pull.accelerations(&self.phase));
            // A name is the user's text, and must not be read as markup.
            let name = few.members[index].name.replace(['{', '«'], " ");
            lines.push(format!(
                "{name}:  v = {},  a = {}",
                live(speed),
                live(vector(&pulls, index).length())
            ));
        }
        lines
    }

    /// From the sun if there is one, and else from the barycenter.
    fn distances(&self) -> Block {
        let (few, units) = (self.few, self.few.setup.units);
        let span =
            (PLOTTED.1 * few.setup.period).min(few.race.lead().history().reach(self.time).max(few.race.dt()));
        let head = Past { time: self.time, x: &self.phase.x, v: &self.phase.v };
        let origin = |x: &[f64]| self.sun.map_or_else(|| few.pull.mean(x), |sun| vector(x, sun));
        let states = few.race.lead().history().between(self.time - span, self.time).chain([head]);
        let states: Vec<(Past<'_>, DVec3)> = states.map(|past| (past, origin(past.x))).collect();
        let curve = |index: usize| {
            let points =
                states.iter().map(|(past, origin)| [past.time, vector(past.x, index).distance(*origin)]);
            let name: String = few.members[index].name.chars().take(12).collect();
            Curve::new(&name, few.members[index].color, points)
        };
        let others =
            (0..self.bodies.len()).filter(|&index| Some(index) != self.selected && !self.is_speck(index));
        let plotted = self.selected.into_iter().chain(others).filter(|&index| Some(index) != self.sun);
        let (first, name) =
            (states[0].0.time, if self.sun.is_some() { "r from the sun" } else { "r from the barycenter" });
        Block::Plot(Plot {
            x: Axis::new("t", units.time).spanning(first..=self.time.max(first + few.race.rules().timescale)),
            y: Axis::new(name, units.length).spanning(0.0..=0.0),
            curves: plotted.take(PLOTTED.0).map(curve).collect(),
            cursor: None,
        })
    }
}
