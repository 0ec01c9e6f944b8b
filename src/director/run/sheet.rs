//! The present bodies, for a file.

use super::Run;
use crate::io::{Sheet, Stated};
use crate::models::keys::{G, SOFTENING, SOLVER};
use crate::physics::sph::params::{Hydro, SOUND_SPEED};
use std::borrow::Cow;

pub(super) fn of(run: &Run) -> Sheet<'_> {
    let settings = run.in_force();
    let stated = run.source.data().map(|data| data.stated_at(run.time()));
    let hydro = Hydro::of(&settings).filter(|_| run.model().gas().is_some());
    Sheet {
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

/// A sentence that names the columns of the source's file that the run's output lacks, if there are any.
pub(crate) fn dropped_columns(run: &Run) -> Option<String> {
    let given = &run.source.data()?.bodies().details;
    let names =
        given.extras.iter().map(|extra| &*extra.name).chain(given.texts.iter().map(|text| &*text.name));
    let kept = names.clone().next().map(|_| run.model().details())?;
    let is_kept = |name: &str| kept.extra(name).is_some() || kept.texts.iter().any(|text| text.name == name);
    let dropped = Vec::from_iter(names.filter(|name| !is_kept(name))).join(", ");
    (!dropped.is_empty()).then(|| {
        format!(
            "A run's output leaves out these columns, which may not hold once the bodies move: {dropped}."
        )
    })
}
