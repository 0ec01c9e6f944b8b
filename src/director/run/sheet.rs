//! The present bodies, for a file.

use super::Run;
use crate::formats::Sheet;
use crate::models::keys::{G, SOFTENING};
use std::borrow::Cow;

impl Run {
    pub(crate) fn sheet(&self) -> Sheet<'_> {
        let settings = self.in_force();
        Sheet {
            count: self.model().count(),
            bodies: Box::new(|| self.model().bodies()),
            details: Cow::Owned(self.model().details()),
            is_single: [false; 3],
            has_velocities: true,
            has_masses: true,
            time: self.time(),
            units: self.source.units(),
            gravity: self.model().gravity().and(settings.find(&G).zip(settings.find(&SOFTENING))),
        }
    }
}
