//! A saved run: the model's state and the clock, a scene file with the settings, the camera and the
//! changes still to come, and any data file that it started from.

use super::origin::Origin;
use super::scene_file::{self, Entry, Home, SceneFile};
use super::{Run, SPEED};
use crate::camera::Camera;
use crate::change::Side;
use crate::error::{Error, Result};
use crate::flight::Flight;
use crate::io::saved;
use crate::params::Value;
use crate::scenes::{self, data::DataScene};
use crate::state::State;
use crate::text;
use std::path::Path;

const SCENE: &str = "scene";
/// What the scene file calls its source, if that is the data inside.
const OWN_DATA: &str = "file";

pub(super) struct SavedRun {
    pub(super) file: SceneFile,
    pub(super) state: State,
}

impl SavedRun {
    pub(super) fn read(path: &Path) -> Result<(Origin, Self)> {
        let state = saved::read(path)?;
        let unpack = || {
            let file = SceneFile::parse(state.text(SCENE)?, Path::new(""))?;
            let name = file.source.to_string_lossy();
            let origin = match (DataScene::restore(&state)?, scenes::find(&name)) {
                (Some(data), _) => Origin::Data(Box::new(data)),
                (None, Some(scene)) => Origin::Scene(scene),
                (None, None) => return Err(text::unknown("scene", &name, &scenes::names())),
            };
            Ok((origin, file))
        };
        let (origin, file) = unpack().map_err(|error| error.within(path.display()))?;
        Ok((origin, Self { file, state }))
    }
}

impl Run {
    /// With no `camera`, it keeps the one in its settings.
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
