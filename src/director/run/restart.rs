//! Starting over with what the viewer has chosen.

use super::Run;
use crate::change::{Change, Directive, Side};
use crate::error::Result;

impl Run {
    /// What makes side B as it is now, where side A has the viewer's settings from the start.
    pub(in crate::director) fn way_to_fork(&self) -> Vec<Directive> {
        let of_b = |(spec, value): (&crate::params::Spec, &crate::params::Value)| {
            Directive::One(Side::B, Change::Set(spec.key, value.clone()))
        };
        let is_scheduled = |own: &Directive| self.schedule.iter().any(|(_, planned)| planned == own);
        let own = self.differences().map(of_b).filter(|own| !is_scheduled(own));
        let forks = self.is_forked() && !self.schedule.iter().any(|(_, planned)| planned.forks());
        forks.then_some(Directive::Fork).into_iter().chain(own).collect()
    }

    /// Starts over from the source with the viewer's settings, at the same pace.
    pub(in crate::director) fn restart(&mut self) -> Result<()> {
        let (mut settings, mut again) = (self.chosen(), Vec::new());
        for (spec, opening) in self.opening.iter() {
            let built_in = !self.source.is_saved_run() && !self.model().transforms(spec.key);
            if let Some(value) = settings.value(spec.key).filter(|&value| value != opening && !built_in) {
                again.push(Directive::Both(Change::Set(spec.key, value.clone())));
                settings.set(spec.key, opening.clone());
            }
        }
        again.extend(self.way_to_fork());
        self.ruin();
        let (budget, watched) = (self.checkpoints.budget, self.watched);
        *self =
            Self { auto_speed: self.auto_speed, ..Self::new(self.source.clone(), settings, self.purpose)? };
        self.checkpoints.budget = budget;
        self.watch(watched);
        again.into_iter().try_for_each(|directive| self.apply(directive))
    }
}
