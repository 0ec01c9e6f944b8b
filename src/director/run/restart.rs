//! Starting over with what the viewer has chosen.

use super::Run;
use crate::base::change::{Change, Directive, Side};
use crate::base::error::Result;
use crate::base::params::{Effect, Spec, Value};
use crate::models::keys::{COUNT, REFORM};
use crate::view::touch::Throw;

impl Run {
    /// The differences, but for one of count that only throws have made.
    pub(in crate::director) fn set_differently(&self) -> impl Iterator<Item = (&Spec, &Value)> {
        let sets_count = |own: &Directive| own.setting().is_some_and(|(key, _)| key == COUNT.spec.key);
        let is_set = self.changes().any(|(_, own)| sets_count(&own))
            || self.schedule.iter().any(|(_, own)| sets_count(own));
        self.differences().filter(move |(spec, _)| spec.key != COUNT.spec.key || is_set)
    }

    /// The directives that recreate side B, given that side A has the viewer's settings from the start.
    pub(in crate::director) fn way_to_fork(&self) -> Vec<Directive> {
        let of_b =
            |(spec, value): (&Spec, &Value)| Directive::One(Side::B, Change::Set(spec.key, value.clone()));
        let is_scheduled = |own: &Directive| self.schedule.iter().any(|(_, planned)| planned == own);
        let own = self.set_differently().map(of_b).filter(|own| !is_scheduled(own));
        let forks = self.is_forked() && !self.schedule.iter().any(|(_, planned)| planned.forks());
        forks.then_some(Directive::Fork).into_iter().chain(own).collect()
    }

    /// The viewer's throws whose projectiles are still there, with their times.
    pub(in crate::director) fn throws(&self) -> Vec<(f64, Directive)> {
        let reforms = |own: &Directive| match own.change() {
            Some(Change::Set(key, _)) => {
                self.asked().spec(key).is_ok_and(|spec| spec.effect == Effect::Reform)
            }
            other => matches!(other, Some(Change::Act(key, _)) if *key == REFORM.key),
        };
        let mut throws = Vec::new();
        for (time, own) in self.changes().take_while(|(time, _)| *time <= self.time()) {
            match own {
                Directive::Keep(kept) => {
                    throws.retain(|(_, old)| !matches!(old, Directive::One(side, _) if *side != kept));
                    for (_, old) in &mut throws {
                        *old = old.change().cloned().map_or(Directive::Fork, Directive::Both);
                    }
                }
                Directive::One(side, _) if reforms(&own) => {
                    throws.retain(|(_, old)| !matches!(old, Directive::One(own, _) if *own == side));
                }
                _ if reforms(&own) => throws.clear(),
                _ => throws.extend(own.change().and_then(Throw::of).map(|_| (time, own))),
            }
        }
        throws
    }

    /// Starts over from the source with the viewer's settings, at the same pace.
    pub(in crate::director) fn restart(&mut self) -> Result<()> {
        let (mut settings, mut again) = (self.chosen(), Vec::new());
        let transforming_key = self.model().describe().transforming_key;
        for (spec, opening) in self.opening.iter() {
            let built_in = !self.source.is_saved_run() && transforming_key != Some(spec.key);
            if let Some(value) = settings.value(spec.key).filter(|&value| value != opening && !built_in) {
                again.push(Directive::Both(Change::Set(spec.key, value.clone())));
                settings.set(spec.key, opening.clone());
            }
        }
        again.extend(self.way_to_fork());
        if !self.is_forked() && self.changes().any(|(_, own)| matches!(own, Directive::Keep(_))) {
            again.push(Directive::Keep(Side::A));
        }
        self.invalidate();
        let (budget, watched) = (self.checkpoints.budget, self.watched);
        *self =
            Self { auto_speed: self.auto_speed, ..Self::new(self.source.clone(), settings, self.purpose)? };
        self.checkpoints.budget = budget;
        self.watch(watched);
        again.into_iter().try_for_each(|directive| self.apply(directive))
    }
}
