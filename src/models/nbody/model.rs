//! A cloud as a model that may be read at any time, though its bodies may be on a GPU. They
//! are brought back only when they are asked for.

use super::{Cloud, Supply, resample};
use crate::analysis::Census;
use crate::base::bodies::{Body, Details};
use crate::base::change::{Change, ModelAction};
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::state::State;
use crate::models::{Gravity, Model, UiHints};
use crate::physics::{Conserved, Force, ForceErrors, Stop};
use crate::view::frame::{Frame, Sampling};
use crate::view::touch::Cone;
use std::cell::{Ref, RefCell};

struct CloudModel(RefCell<Cloud>);

impl Cloud {
    pub(crate) fn into_model(self) -> Box<dyn Model> {
        Box::new(CloudModel(RefCell::new(self)))
    }
}

impl CloudModel {
    /// While the cloud is borrowed, its bodies are in CPU memory and the GPU is not needed.
    fn ask_gpu<T>(&self, question: impl FnOnce(&mut Cloud) -> Option<T>) -> Option<T> {
        question(&mut *self.0.try_borrow_mut().ok()?)
    }

    fn downloaded(&self) -> Ref<'_, Cloud> {
        self.0.try_borrow_mut().iter_mut().for_each(|cloud| cloud.download());
        self.0.borrow()
    }

    /// Something of each shown body, in the source's order.
    fn each<T: 'static>(&self, of: fn(&Cloud, usize) -> T) -> Box<dyn Iterator<Item = T> + '_> {
        let cloud = self.downloaded();
        match &cloud.supply {
            Supply::Generated { .. } => Box::new(cloud.shown.clone().map(move |slot| of(&cloud, slot))),
            Supply::Data(data) => {
                Box::new((0..data.slots.len()).filter_map(move |row| Some(of(&cloud, cloud.slot_of(row)?))))
            }
        }
    }
}

impl Model for CloudModel {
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
        self.downloaded().save_to(state);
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
        self.ask_gpu(|cloud| cloud.fill_on_gpu(sampling, frame))
            .unwrap_or_else(|| self.downloaded().fill(sampling, frame));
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
        let sums = self.ask_gpu(Cloud::sums_on_gpu).unwrap_or_else(|| self.downloaded().sums());
        self.0.borrow().conserved_by(sums)
    }

    fn census(&self) -> Option<Census> {
        self.ask_gpu(Cloud::census_on_gpu).or_else(|| {
            let cloud = self.downloaded();
            Some(cloud.census(&cloud.columns))
        })
    }

    fn seen_in(&self, cone: &Cone) -> Vec<u32> {
        self.downloaded().seen_in(cone)
    }

    fn bytes(&self) -> u64 {
        let cloud = self.0.borrow();
        (cloud.columns.len() * resample::bytes_each(cloud.field.solver, cloud.purpose)) as u64
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        Some(self)
    }

    fn evaluate(&mut self) {
        self.0.get_mut().evaluate();
    }

    fn is_on_gpu(&self) -> bool {
        self.0.borrow().gpu_state.is_some()
    }

    fn time_stages(&mut self) -> Vec<(&'static str, f64)> {
        self.0.get_mut().time_stages()
    }

    fn finish(&mut self) {
        self.0.get_mut().on_gpu(Cloud::hear_from);
    }

    fn actions(&self) -> &'static [ModelAction] {
        self.0.borrow().actions()
    }

    fn ui_hints(&self) -> UiHints {
        self.0.borrow().ui_hints()
    }
}

impl Gravity for CloudModel {
    fn forces(&self) -> Box<dyn Iterator<Item = Force> + '_> {
        self.each(Cloud::force_on)
    }

    fn force_errors(&self, sample: usize) -> ForceErrors {
        self.downloaded().measure_force_errors(sample)
    }

    fn steps_per_exact_force(&self) -> f64 {
        self.0.borrow().exact_force_cost()
    }
}
