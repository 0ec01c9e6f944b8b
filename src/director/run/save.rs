//! Writing a run to a `.masscloud` file.

use super::Run;
use crate::base::change::Side;
use crate::base::error::{Error, Result};
use crate::base::params::Value;
use crate::base::state::State;
use crate::director::SPEED;
use crate::director::origin::Origin;
use crate::director::saved_run::SCENE;
use crate::director::scene_file::{self, Entry, Home, SceneFile};
use crate::io::saved;
use crate::view::camera::Camera;
use crate::view::flight::Flight;
use std::path::Path;

/// The source's name in the embedded scene file, if the source is the data that the saved run holds.
const OWN_DATA: &str = "file";

impl Run {
    /// Writes a saved run. With no `camera`, it keeps the one in the settings.
    pub(crate) fn save(&self, path: &Path, camera: Option<&Camera>, flight: Option<&Flight>) -> Result<()> {
        let mut state = State::default();
        let name = match &self.source().origin {
            Origin::Scene(scene) => scene.name,
            Origin::Data(data) if data.series.is_some() => {
                return Err(Error::input(
                    "a series of snapshots is no run to go on with; save its bodies or its scene instead",
                ));
            }
            Origin::Data(data) => {
                data.obstacle.clone().map_or(Ok(()), Err)?;
                data.save(&mut state);
                OWN_DATA
            }
        };
        let mut settings = self.side(Side::A).to_resume_with();
        settings.set(SPEED.spec.key, Value::Number(self.speed()));
        camera.inspect(|camera| camera.write(&mut settings));
        let file = SceneFile {
            source: name.into(),
            set: scene_file::assignments_of(&settings),
            changes: self
                .upcoming()
                .iter()
                .map(|(at, change)| Entry { at: *at, ..Entry::of_directive(change) })
                .collect(),
            ..SceneFile::default()
        };
        state.put(SCENE, file.with_flight(flight).text(Home::Own(Path::new(""))).as_bytes());
        self.save_state(&mut state)?;
        saved::write(path, &state)
    }
}
