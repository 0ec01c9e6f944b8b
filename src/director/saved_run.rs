//! A saved run: the model's state and the clock, a scene file with the settings, the camera and the
//! changes still to come, and any data file that it started from.

use super::scene_file::SceneFile;
use crate::base::error::Result;
use crate::base::state::State;
use crate::director::scene_file::read;
use crate::io::saved;
use std::path::Path;

/// The column that holds the scene file.
pub(super) const SCENE: &str = "scene";

pub(super) struct SavedRun {
    pub(super) file: SceneFile,
    pub(super) state: State,
}

impl SavedRun {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let (mut state, format) = saved::read(path)?;
        super::migrate::saved_run(&mut state, format).map_err(|error| error.within(path.display()))?;
        let file = state
            .text(SCENE)
            .and_then(|text| read::parse(text, Path::new("")))
            .map(super::migrate::scene_file);
        Ok(Self { file: file.map_err(|error| error.within(path.display()))?, state })
    }
}
