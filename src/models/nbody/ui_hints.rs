//! What the panel should offer and say about a cloud.

use super::Cloud;
use super::field::Solver;
use crate::base::change::{Change, ModelAction};
use crate::base::params::Value;
use crate::models::keys::{G, REFORM, SOLVER, TOLERANCE};
use crate::models::{Mark, UiHints};
use crate::physics::gravity::Method;
use crate::view::touch::Guest;

impl Cloud {
    pub(super) fn actions(&self) -> &'static [ModelAction] {
        const ALL: [ModelAction; 4] =
            [REFORM, Guest::Hole.action(), Guest::Cluster.action(), Guest::Galaxy.action()];
        if self.blueprint().is_some() { &ALL } else { &[] }
    }

    pub(super) fn ui_hints(&self) -> UiHints {
        let switched = self.blueprint().is_some() && self.formed_true != self.field.solver.is_true();
        let caveat = match self.field.solver {
            _ if switched => {
                "The scene was formed under the other law, and is out of balance. Re-form, above, mends that."
            }
            Solver::Center => {
                "Center pull: each body is drawn only toward the center of mass. It is a fast shortcut, \
                 not Newton's N-body gravity."
            }
            Solver::True(Method::Direct) => "True gravity: every body pulls every other, pair by pair.",
            Solver::True(Method::Tree { .. }) => {
                "True gravity: every body pulls every other, and far ones do so in groups."
            }
        };
        let is_tree = matches!(self.field.solver, Solver::True(Method::Tree { .. }));
        let mut ui_hints = UiHints {
            caveat: Some((SOLVER.spec.key, caveat)),
            approximate: !self.field.solver.is_true(),
            idle: Vec::from_iter((!is_tree).then_some(TOLERANCE.spec.key)),
            ..UiHints::default()
        };
        if ui_hints.approximate {
            ui_hints.to_true_gravity = vec![
                Change::Set(SOLVER.spec.key, Value::Choice("tree")),
                Change::Act(REFORM.key, Vec::new()),
            ];
        }
        if !self.gentle {
            ui_hints.marks.push(Mark {
                key: G.spec.key,
                value: self.unbinding_share * self.balanced_g,
                label: "flies apart",
            });
        }
        if !self.gentle || self.disturbed || switched {
            ui_hints.actions.extend(self.actions().first());
        }
        ui_hints
    }
}
