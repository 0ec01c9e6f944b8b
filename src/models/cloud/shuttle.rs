//! A cloud as a model that may be read at any time, though its bodies may be on a graphics card. They
//! are brought back only when they are asked for.

use super::{Cloud, Supply, recount};
use crate::bodies::{Body, Details};
use crate::change::{Change, ModelAction};
use crate::error::Result;
use crate::frame::Frame;
use crate::instruments::Census;
use crate::models::{Advice, Conserved, Force, ForceErrors, Gravity, Model, Sampling, Stop};
use crate::params::Settings;
use crate::state::State;
use crate::touch::Cone;
use std::cell::{Ref, RefCell};

struct Shuttle(RefCell<Cloud>);

impl Cloud {
    pub(crate) fn into_model(self) -> Box<dyn Model> {
        Box::new(Shuttle(RefCell::new(self)))
    }
}

impl Shuttle {
    /// While the cloud is borrowed its bodies are at home, and the card is not needed.
    fn ask_card<T>(&self, question: impl FnOnce(&mut Cloud) -> Option<T>) -> Option<T> {
        question(&mut *self.0.try_borrow_mut().ok()?)
    }

    fn at_home(&self) -> Ref<'_, Cloud> {
        self.0.try_borrow_mut().iter_mut().for_each(|cloud| cloud.fetch());
        self.0.borrow()
    }

    /// Something of each shown body, in the source's order.
    fn each<T: 'static>(&self, of: fn(&Cloud, usize) -> T) -> Box<dyn Iterator<Item = T> + '_> {
        let cloud = self.at_home();
        match &cloud.supply {
            Supply::Generated { .. } => Box::new(cloud.shown.clone().map(move |slot| of(&cloud, slot))),
            Supply::Data(data) => {
                Box::new((0..data.slots.len()).filter_map(move |row| Some(of(&cloud, cloud.slot_of(row)?))))
            }
        }
    }
}

impl Model for Shuttle {
    fn dt(&self) -> f64 {
        self.0.borrow().dt()
    }

    fn step(&mut self, dt: f64) -> std::result::Result<(), Stop> {
        Ok(self.0.get_mut().advance(dt)?)
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        self.0.get_mut().apply(change, settings)
    }

    fn save(&self, state: &mut State) {
        self.at_home().save_to(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        self.0.get_mut().restore_from(state, settings)
    }

    fn transforms(&self, key: &str) -> bool {
        self.0.borrow().transforms(key)
    }

    fn discard(&mut self) {
        self.0.get_mut().discard();
    }

    fn resolve(&self, settings: &mut Settings) {
        self.0.borrow().resolve(settings);
    }

    fn period(&self) -> f64 {
        self.0.borrow().period()
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        self.0.try_borrow_mut().iter_mut().for_each(|cloud| cloud.mark(sampling.settings));
        self.ask_card(|cloud| cloud.fill_on_card(sampling, frame))
            .unwrap_or_else(|| self.at_home().fill(sampling, frame));
    }

    fn count(&self) -> usize {
        self.0.borrow().shown.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        self.each(Cloud::body)
    }

    fn details(&self) -> Details {
        self.0.borrow().details()
    }

    fn conserved(&self) -> Conserved {
        let sums = self.ask_card(Cloud::sums_on_card).unwrap_or_else(|| self.at_home().sums());
        self.0.borrow().conserved_by(sums)
    }

    fn census(&self) -> Option<Census> {
        self.ask_card(Cloud::census_on_card).or_else(|| {
            let cloud = self.at_home();
            Some(cloud.census(&cloud.columns))
        })
    }

    fn seen_in(&self, cone: &Cone) -> Vec<u32> {
        self.at_home().seen_in(cone)
    }

    fn bytes(&self) -> u64 {
        let cloud = self.0.borrow();
        (cloud.columns.len() * recount::bytes_each(cloud.field.solver, cloud.purpose)) as u64
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        Some(self)
    }

    fn evaluate(&mut self) {
        self.0.get_mut().evaluate();
    }

    fn is_on_gpu(&self) -> bool {
        self.0.borrow().voyage.is_some()
    }

    fn time_stages(&mut self) -> Vec<(&'static str, f64)> {
        self.0.get_mut().time_stages()
    }

    fn finish(&mut self) {
        self.0.get_mut().on_card(Cloud::hear_from);
    }

    fn actions(&self) -> &'static [ModelAction] {
        self.0.borrow().actions()
    }

    fn advice(&self) -> Advice {
        self.0.borrow().advice()
    }
}

impl Gravity for Shuttle {
    fn forces(&self) -> Box<dyn Iterator<Item = Force> + '_> {
        self.each(Cloud::force_on)
    }

    fn force_errors(&self, sample: usize) -> ForceErrors {
        self.at_home().measure_force_errors(sample)
    }

    fn steps_per_exact_force(&self) -> f64 {
        self.0.borrow().exact_force_cost()
    }
}
