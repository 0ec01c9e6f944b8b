//! The present bodies, for a file.

use super::Run;
use crate::io::{OutputTable, Stated};
use crate::models::keys::{G, SOFTENING, SOLVER};
use crate::physics::sph::params::{Hydro, SOUND_SPEED};
use std::borrow::Cow;

pub(super) fn of(run: &Run) -> OutputTable<'_> {
    let settings = run.in_force();
    let stated = run.source.data().map(|data| data.stated_at(run.time()));
    let hydro = Hydro::of(&settings).filter(|_| run.model().gas().is_some());
    OutputTable {
        count: run.model().count(),
        bodies: Box::new(|| run.model().bodies()),
        details: Cow::Owned(run.model().details()),
        is_single: [false; 3],
        has_velocities: true,
        has_masses: true,
        is_trajectory: false,
        is_lab: stated.is_none() && run.model().gravity().is_none(),
        time: run.time(),
        units: run.source.data().is_none_or(|data| data.doubt.is_none()).then(|| run.source.units()),
        stated: Stated {
            sound_speed: hydro.filter(|hydro| !hydro.is_adiabatic).and_then(|_| settings.get(&SOUND_SPEED)),
            gamma: hydro.map(|hydro| hydro.gamma),
            is_center_pull: settings.find(&SOLVER) == Some("center"),
            ..stated.unwrap_or_default()
        },
        gravity: run.model().gravity().and(settings.find(&G).zip(settings.find(&SOFTENING))),
    }
}
