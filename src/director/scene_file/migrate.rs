//! Bringing the scene files of earlier releases up to date.

use super::SceneFile;
use crate::scenes::data::{RAW, READING_PARAMS};

impl SceneFile {
    /// A scene file that the program wrote of a data file has every key for reading one. If it lacks only
    /// `raw`, it is from before that key, when every snapshot was run as it is stored.
    pub(super) fn migrated(mut self) -> Self {
        let has = |key: &str| self.set.iter().any(|(own, _)| own == key);
        if READING_PARAMS.iter().all(|spec| has(spec.key) != (spec.key == RAW.spec.key)) {
            self.set.push((RAW.spec.key.to_owned(), true.to_string()));
            // With `few`, every body takes part, and the file may now give more of them than it did.
            let is_few = self.set.iter().any(|(key, value)| key == "model" && value == "few");
            self.set.retain(|(key, _)| !is_few || key != "count");
        }
        self
    }
}
