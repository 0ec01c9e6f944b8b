//! Changing a cloud's settings while it runs.

use super::field::{Field, Solver};
use super::integrate::Integrator;
use super::params::{DARK_MATTER, INTEGRATOR};
use super::{Cloud, resample};
use crate::base::change::Change;
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Settings};
use crate::models::keys::{COUNT, DEVICE, DT, G, G_CHANGE, SOFTENING, SOLVER};
use crate::view::touch::Throw;

/// Bodies that are in GPU memory stay there when one of these changes.
const KEYS_THAT_TOUCH_NO_BODY: [&str; 4] = [G.spec.key, G_CHANGE.spec.key, DT.spec.key, INTEGRATOR.spec.key];
const KEYS_THAT_CHOOSE_THE_DEVICE: [&str; 3] = [COUNT.spec.key, SOLVER.spec.key, DEVICE.spec.key];

impl Cloud {
    pub(super) fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        let is_among = |keys: &[&str]| matches!(change, Change::Set(key, _) if keys.contains(key));
        if !is_among(&KEYS_THAT_TOUCH_NO_BODY) {
            self.download();
        }
        match *change {
            Change::Set(key, _) if key == COUNT.spec.key => self.recount(settings.get(&COUNT) as usize)?,
            Change::Set(key, _) if key == G.spec.key => self.set_g(settings.get(&G))?,
            Change::Set(key, _) if key == DARK_MATTER.spec.key => {
                self.set_dark_matter(settings.get(&DARK_MATTER));
                let _ = self.solve();
            }
            Change::Set(key, _) if key == SOFTENING.spec.key => {
                self.softening = settings.get(&SOFTENING);
                let _ = self.solve();
                self.measure_pace();
            }
            Change::Set(key, _) if settings.spec(key)?.effect != Effect::Reform => {
                self.set_solver(settings)?;
                self.integrator = Integrator::of(settings);
                self.gentle = settings.get(&G_CHANGE) == "gentle";
                self.fixed_dt = settings.get(&DT);
            }
            Change::Set(..) | Change::Act(..) => match Throw::of(change) {
                Some(throw) => self.throw(throw, settings)?,
                None => self.reform(settings),
            },
        }
        // Only now, since a take repeats this as a change of its own.
        if is_among(&KEYS_THAT_CHOOSE_THE_DEVICE) && self.choose_device(settings) {
            let _ = self.solve();
        }
        Ok(())
    }

    pub(super) fn transforms(&self, key: &str) -> bool {
        // A file restarts exactly as it was read.
        key == G.spec.key && self.gentle && self.g > 0.0 && self.blueprint().is_some()
    }

    fn set_g(&mut self, g: f64) -> Result<()> {
        if self.gentle && g > 0.0 && self.g > 0.0 {
            let k = g / self.g;
            let mut scale = self.scale;
            scale.squeeze(k, &self.totals());
            if !(1e-120..1e120).contains(&scale.time()) {
                return Err(Error::input(
                    "that is too large a change of G to make gently; set g_change to sudden",
                ));
            }
            self.scale = scale;
            self.softening /= k;
            self.balanced_g *= k;
        } else {
            self.disturbed |= g != self.g;
        }
        self.g = g;
        Ok(())
    }

    fn set_solver(&mut self, settings: &Settings) -> Result<()> {
        let (before, solver) = (self.field.solver, Solver::of(settings));
        if solver == before {
            return Ok(());
        }
        solver.check_count(self.shown.len(), self.purpose)?;
        if solver.is_true() == before.is_true() {
            self.field.solver = solver;
            let _ = self.solve();
            return Ok(());
        }
        resample::check_room_to_solve(self.columns.len(), solver)?;
        self.field = Field::new(solver);
        self.trim_reserve();
        let _ = self.solve();
        self.find_unbinding_share();
        self.measure_pace();
        Ok(())
    }
}
