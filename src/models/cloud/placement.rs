//! Whether a cloud runs on the processor or on a graphics card.

use super::Cloud;
use super::card::Card;
use super::field::Solver;
use super::voyage::Voyage;
use crate::models::gravity::{self, Method};
use crate::models::keys::DEVICE;
use crate::params::Settings;

/// With fewer bodies the processor keeps up with the screen, and no card is tried. For `direct`, and for `tree`.
const WORTH_A_RACE: (usize, usize) = (5_000, 50_000);
/// A card that wins with this many wins with more.
const LARGEST_RACE: (usize, usize) = (1 << 14, 1 << 17);

impl Cloud {
    fn wants_card(&self, settings: &Settings) -> bool {
        let (count, method) = match (settings.get(&DEVICE), self.field.solver) {
            (Some(device), _) => return device == "gpu",
            (None, Solver::Center) => return false,
            (None, Solver::True(method)) => (self.shown.len(), method),
        };
        let (name, least, largest) = match method {
            Method::Direct => ("direct", WORTH_A_RACE.0, LARGEST_RACE.0),
            Method::Tree { .. } => ("tree", WORTH_A_RACE.1, LARGEST_RACE.1),
        };
        let bodies = 1 << count.clamp(1, largest).ilog2();
        count >= least
            && self.accelerator.wins((name, bodies), |device| gravity::card::wins(device, method, bodies))
    }

    /// Takes the device that the settings ask for, or for `auto` the faster one. The host's state must be
    /// the present one. If the answer is that the device has changed, the forces must be found anew.
    pub(super) fn choose_device(&mut self, settings: &Settings) -> bool {
        let had_card = self.voyage.is_some();
        if !self.wants_card(settings) {
            self.voyage = None;
        } else if !had_card {
            let card = self
                .accelerator
                .device()
                .and_then(Card::new)
                .inspect_err(|cause| self.accelerator.report(cause));
            self.voyage = card.ok().map(|card| Box::new(Voyage::new(card)));
        }
        had_card != self.voyage.is_some()
    }
}
