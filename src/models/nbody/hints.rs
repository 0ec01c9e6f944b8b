//! What the panel offers and says for a cloud in its present state.

use super::Cloud;
use crate::analysis::{self};
use crate::base::change::Change;
use crate::base::params::Value;
use crate::models::keys::{G, REFORM, SOLVER};
use crate::models::{Mark, UiHints};
use crate::physics::sph::{self, Gas};

pub(super) fn ui_hints(cloud: &Cloud) -> UiHints {
    let (solver, can_reform) =
        (cloud.system.borrow().solver(), cloud.population.source.initial_conditions().is_some());
    let has_switched = can_reform && cloud.equilibrium.is_newtonian != solver.is_newtonian;
    let out_of_balance =
        "The scene was built for another solver, and is out of equilibrium. Re-form, above, restores that.";
    let to_true_gravity =
        [Change::Set(SOLVER.spec.key, Value::Choice("tree")), Change::Act(REFORM.key, Vec::new())];
    let mark = Mark { key: G.spec.key, value: cloud.equilibrium.unbinding_g(), label: "flies apart" };
    let offers_reform = can_reform && (!cloud.is_gentle || cloud.equilibrium.is_disturbed || has_switched);
    let Gas { hydro, .. } = cloud.system.borrow().gas;
    let may_have_pressure = solver.is_newtonian && cloud.system.borrow().gas.is_present();
    let forms_stars = may_have_pressure && hydro.is_some_and(|hydro| hydro.efficiency.is_some());
    let idle_plot = (!forms_stars).then_some(analysis::STAR_FORMATION.spec.key);
    UiHints {
        caveat: Some((SOLVER.spec.key, if has_switched { out_of_balance } else { solver.summary })),
        approximate: !solver.is_newtonian,
        idle: solver
            .idle_keys()
            .chain(sph::params::idle_keys(hydro, may_have_pressure))
            .chain(idle_plot)
            .collect(),
        to_true_gravity: if solver.is_newtonian {
            Vec::new()
        } else {
            to_true_gravity[..1 + usize::from(can_reform)].to_vec()
        },
        marks: Vec::from_iter((!cloud.is_gentle).then_some(mark)),
        actions: Vec::from_iter(offers_reform.then_some(REFORM)),
        ..UiHints::default()
    }
}
