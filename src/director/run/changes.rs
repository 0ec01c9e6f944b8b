//! Making a change to a run, and keeping account of what the viewer has chosen.

use super::{Event, Run};
use crate::base::change::{Change, Directive, Side};
use crate::base::error::Result;
use crate::base::params::Effect;
use crate::director::device;
use crate::director::schedule::Planned;
use crate::view::touch::Throw;

impl Run {
    pub(in crate::director) fn directive_for(&self, planned: &Planned) -> Result<Directive> {
        match planned {
            Planned::Directive(directive) => Ok(directive.clone()),
            Planned::Action(side, typed) => Change::parse_action(typed, self.model().describe().actions)
                .map(|change| Directive::on(*side, change)),
        }
    }

    pub(super) fn is_view(&self, directive: &Directive) -> bool {
        directive
            .setting()
            .is_some_and(|(key, _)| self.asked().spec(key).is_ok_and(|spec| spec.effect == Effect::View))
    }

    /// Makes a change of the viewer's. After an error nothing has changed.
    pub(crate) fn apply(&mut self, directive: impl Into<Directive>) -> Result<()> {
        self.recover()?;
        let (directive, clock) = (directive.into(), self.place.clock);
        if let Some((key, value)) = directive.setting().filter(|_| self.is_view(&directive)) {
            self.change(&directive)?;
            self.opening.set(key, value.clone());
        } else {
            self.choose(&directive)?;
            self.branch();
            self.log_event(clock, Event::Directive(directive));
            self.log_devices();
        }
        Ok(())
    }

    pub(super) fn log_devices(&mut self) {
        for index in 0..self.place.sides.len() {
            let to_gpu = self.models[index].is_on_gpu();
            if std::mem::replace(&mut self.place.sides[index].on_gpu, to_gpu) != to_gpu {
                let side = self.is_forked().then_some(Side::BOTH[index]);
                self.log_event(self.place.clock, Event::Moved { side, to_gpu });
            }
        }
    }

    /// Whether each side is on a GPU.
    pub(in crate::director) fn devices(&self) -> [bool; 2] {
        Side::BOTH.map(|side| self.side(side).side_state.on_gpu)
    }

    pub(in crate::director) fn opened_on_gpu(&self) -> bool {
        self.opened_on_gpu
    }

    /// The viewer's changes to the physics, with their times. The device is given as it turned out.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (f64, Directive)> {
        self.log.iter().filter_map(|logged| match logged.event {
            Event::Directive(ref own) if !device::is_set_by(own) => Some((logged.time, own.clone())),
            Event::Moved { side, to_gpu } => Some((logged.time, device::directive(side, to_gpu))),
            _ => None,
        })
    }

    /// A change of the viewer's to the physics, which a restart will keep.
    pub(super) fn choose(&mut self, directive: &Directive) -> Result<()> {
        let before = self.asked().clone();
        self.change(directive)?;
        // The count that a throw adds goes when its bodies do, and `keep` has chosen for itself.
        if directive.change().and_then(Throw::of).is_some() || matches!(directive, Directive::Keep(_)) {
            return Ok(());
        }
        let is_on_b = matches!(directive, Directive::One(Side::B, _));
        let is_set = |key: &str| !is_on_b && directive.setting().is_some_and(|(own, _)| own == key);
        for (spec, value) in self.asked().clone().iter() {
            if !is_set(spec.key) && before.value(spec.key) == Some(value) {
                continue;
            }
            if spec.effect == Effect::View {
                self.opening.set(spec.key, value.clone());
            } else {
                self.place.choose(spec.key, value.clone());
            }
        }
        Ok(())
    }

    pub(super) fn change(&mut self, directive: &Directive) -> Result<()> {
        let is_view = self.is_view(directive);
        match directive {
            Directive::Fork => self.fork()?,
            Directive::Keep(side) => self.keep(*side),
            Directive::One(_, change) | Directive::Both(change) if is_view => {
                self.change_side(0, change, false)?
            }
            Directive::One(side, change) => {
                let was_forked = self.is_forked();
                self.fork()?;
                let changed = self.change_side(*side as usize, change, true);
                changed.inspect_err(|_| _ = (!was_forked).then(|| self.keep(Side::A)))?;
            }
            Directive::Both(change) => {
                self.change_side(0, change, true)?;
                // If only B refuses, the sides differ from here on, and their captions say so.
                let _ = self.is_forked() && self.change_side(1, change, true).is_ok();
            }
        }
        self.watch(self.watched);
        self.measure_if_due(!is_view);
        Ok(())
    }

    fn change_side(&mut self, index: usize, change: &Change, is_physics: bool) -> Result<()> {
        let mut settings = self.place.sides[index].settings.clone();
        if let Change::Set(key, value) = change {
            settings.assign(key, &value.to_string())?;
        }
        if is_physics {
            let drifts = self.place.sides[index]
                .drift_tracker
                .map(|drift_tracker| drift_tracker.drifts(&self.models[index].conserved()));
            self.timed(index, |model| model.apply(change, &mut settings))?;
            if let Some((drift_tracker, drifts)) = self.place.sides[index].drift_tracker.as_mut().zip(drifts)
            {
                drift_tracker.go_on_from(drifts, self.models[index].conserved());
            }
        }
        self.place.sides.iter_mut().for_each(|side| side.look_like(&settings));
        self.place.sides[index].settings = settings;
        Ok(())
    }
}
