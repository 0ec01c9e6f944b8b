//! The present bodies, for a file.

use super::Run;
use crate::io::{Sheet, Stated};
use crate::models::keys::{G, SOFTENING};
use std::borrow::Cow;

impl Run {
    pub(crate) fn sheet(&self) -> Sheet<'_> {
        let settings = self.in_force();
        let stated = self.source.data().map(|data| data.stated_at(self.time()));
        Sheet {
            count: self.model().count(),
            bodies: Box::new(|| self.model().bodies()),
            details: Cow::Owned(self.model().details()),
            is_single: [false; 3],
            has_velocities: true,
            has_masses: true,
            is_trajectory: false,
            is_lab: stated.is_none() && self.model().gravity().is_none(),
            time: self.time(),
            units: self.source.data().is_none_or(|data| data.doubt.is_none()).then(|| self.source.units()),
            stated: Stated {
                is_center_pull: self.model().describe().ui_hints.approximate,
                ..stated.unwrap_or_default()
            },
            gravity: self.model().gravity().and(settings.find(&G).zip(settings.find(&SOFTENING))),
        }
    }
}
