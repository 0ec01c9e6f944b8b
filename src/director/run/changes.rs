//! Making a change to a run, and keeping account of what the viewer has chosen.

use super::{Event, Place, Run};
use crate::change::Change;
use crate::director::device;
use crate::director::script::Planned;
use crate::error::Result;
use crate::params::Effect;

impl Run {
    pub(in crate::director) fn change_for(&self, planned: &Planned) -> Result<Change> {
        match planned {
            Planned::Change(change) => Ok(change.clone()),
            Planned::Action(typed) => Change::parse_action(typed, self.model.actions()),
        }
    }

    pub(super) fn is_view(&self, change: &Change) -> bool {
        matches!(change, Change::Set(key, _) if self.asked().spec(key).is_ok_and(|spec| spec.effect == Effect::View))
    }

    /// Makes a change of the viewer's. After an error nothing has changed.
    pub(crate) fn apply(&mut self, change: Change) -> Result<()> {
        self.recover()?;
        match change {
            Change::Set(key, ref value) if self.is_view(&change) => {
                self.change(&change)?;
                self.opening.set(key, value.clone());
            }
            change => {
                self.choose(&change)?;
                self.branch();
                self.log_event(self.place.clock, Event::Change(change));
                self.log_device();
            }
        }
        Ok(())
    }

    pub(super) fn log_device(&mut self) {
        let to_gpu = self.model.is_on_gpu();
        if std::mem::replace(&mut self.place.on_gpu, to_gpu) != to_gpu {
            self.log_event(self.place.clock, Event::Moved { to_gpu });
        }
    }

    pub(in crate::director) fn is_on_gpu(&self) -> bool {
        self.place.on_gpu
    }

    pub(in crate::director) fn opened_on_gpu(&self) -> bool {
        self.opened_on_gpu
    }

    /// The viewer's changes to the physics, with their times. The device is given as it turned out.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (f64, Change)> {
        self.log.iter().filter_map(|logged| match logged.event {
            Event::Change(ref change) if !device::is_set_by(change) => Some((logged.time, change.clone())),
            Event::Moved { to_gpu } => Some((logged.time, Change::Set(device::KEY, device::value(to_gpu)))),
            _ => None,
        })
    }

    /// A change of the viewer's to the physics, which a restart will keep.
    pub(super) fn choose(&mut self, change: &Change) -> Result<()> {
        let before = self.asked().clone();
        self.change(change)?;
        let Place { settings, chosen, .. } = &mut self.place;
        let is_set = |key: &str| matches!(change, Change::Set(own, _) if *own == key);
        for (spec, value) in
            settings.iter().filter(|&(spec, value)| is_set(spec.key) || before.value(spec.key) != Some(value))
        {
            if spec.effect == Effect::View {
                self.opening.set(spec.key, value.clone());
            } else {
                chosen.retain(|(key, _)| *key != spec.key);
                chosen.push((spec.key, value.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn change(&mut self, change: &Change) -> Result<()> {
        let mut settings = self.asked().clone();
        if let Change::Set(key, value) = change {
            settings.assign(key, &value.to_string())?;
        }
        if !self.is_view(change) {
            let drifts = self.place.ledger.map(|ledger| ledger.drifts(&self.model.conserved()));
            self.timed(|model| model.apply(change, &mut settings))?;
            if let Some((ledger, drifts)) = self.place.ledger.as_mut().zip(drifts) {
                ledger.go_on_from(drifts, self.model.conserved());
            }
        }
        self.place.settings = settings;
        Ok(())
    }
}
