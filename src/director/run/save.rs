//! A run to and from a `.masscloud` file.

use super::Run;
use super::clock::Clock;
use super::sides::{SideState, Sides};
use crate::analysis::TimeSeries;
use crate::base::change::Side;
use crate::base::error::{Error, Result};
use crate::base::params::{Settings, Value};
use crate::base::state::{self, State};
use crate::director::origin::Origin;
use crate::director::saved_run::SCENE;
use crate::director::scene_file::{self, Container, Entry, SceneFile};
use crate::director::{SPEED, Source};
use crate::io::saved;
use crate::models::Purpose;
use crate::physics::retrace::StepStarts;
use crate::view::camera::Camera;
use crate::view::storyboard::Storyboard;
use std::path::Path;

/// The source's name in the embedded scene file, if the source is the data that the saved run holds.
const OWN_DATA: &str = "file";
/// In a comparison, the prefixes of side A's own clock and of all of side B.
const SIDE_A: &str = "a.";
const SIDE_B: &str = "b.";
const SETTINGS: &str = "settings";

pub(super) fn write(run: &Run, path: &Path, camera: Option<&Camera>, storyboard: &Storyboard) -> Result<()> {
    let mut state = State::default();
    let name = match &run.source.origin {
        Origin::Scene(scene) => scene.name,
        Origin::Data(data) if data.series.is_some() => {
            return Err(Error::input(
                "a series of snapshots cannot be saved as a run; save its bodies or its scene instead",
            ));
        }
        Origin::Data(data) => {
            data.obstacle.clone().map_or(Ok(()), Err)?;
            crate::scenes::data::save::save(data, &mut state);
            OWN_DATA
        }
    };
    let mut settings = run.side(Side::A).to_resume_with();
    settings.set(SPEED.spec.key, Value::Number(run.speed()));
    if let Some(camera) = camera {
        camera.write(&mut settings);
    }
    let file = SceneFile {
        source: name.into(),
        set: scene_file::assignments_of(&settings),
        changes: run
            .upcoming()
            .iter()
            .map(|(at, command)| Entry { at: *at, ..Entry::of_command(command) })
            .collect(),
        ..SceneFile::default()
    };
    state.put(SCENE, file.with_storyboard(storyboard).text(Container::SceneFile(Path::new(""))).as_bytes());
    save_sides(run, &mut state)?;
    state.retain(|name| !StepStarts::COLUMNS.iter().any(|column| name.ends_with(column)));
    saved::write(path, &state)
}

pub(in crate::director) fn save_sides(run: &Run, state: &mut State) -> Result<()> {
    if !run.is_intact() {
        return Err(Error::failure("the run has no state to save; restart it"));
    }
    run.model().save(state);
    run.position.clock.save(state);
    run.sides.states[0].time_series.save(state);
    if let Some(side) = run.sides().nth(1) {
        let [mut a, mut b] = [State::default(), State::default()];
        run.sides.states[0].clock.save(&mut a);
        side.state.clock.save(&mut b);
        side.state.time_series.save(&mut b);
        side.model.save(&mut b);
        let typed = Vec::from_iter(
            side.to_resume_with().iter().map(|(spec, own)| [spec.key.to_owned(), own.to_string()]),
        );
        b.put(SETTINGS, serde_json::json!(typed).to_string().as_bytes());
        state.nest(SIDE_A, a);
        state.nest(SIDE_B, b);
    }
    Ok(())
}

/// The sides and the clock before the first step: new ones, or those of a saved run.
pub(super) fn first_sides(source: &Source, opening: &Settings, purpose: Purpose) -> Result<(Sides, Clock)> {
    let (mut sides, mut clock) = (Sides::default(), Clock::default());
    let Some(saved) = &source.saved else {
        let model = source.build(opening, purpose)?;
        clock.set(source.data().map_or(0.0, |data| data.time()));
        let state = SideState::new(clock, opening.clone(), &*model);
        sides.push(model, state);
        return Ok((sides, clock));
    };
    let mut restore_side = |saved: &State, settings: Settings, clock: Clock| -> Result<()> {
        let mut model = source.build(opening, purpose)?;
        model.restore(saved, &settings)?;
        let mut state = SideState::new(clock, settings, &*model);
        state.copy_view_settings(opening);
        state.time_series = TimeSeries::restore(saved)?;
        sides.push(model, state);
        Ok(())
    };
    let mut restore = || {
        let (clock, b) = (Clock::restore(saved)?, saved.nested(SIDE_B));
        if !b.has(SETTINGS) {
            return restore_side(saved, opening.clone(), clock).map(|()| clock);
        }
        let typed: Vec<(String, String)> =
            serde_json::from_str(b.text(SETTINGS)?).map_err(|_| state::unusable(SETTINGS))?;
        let mut settings = opening.clone();
        settings.assign_all(&typed)?;
        restore_side(saved, opening.clone(), Clock::restore(&saved.nested(SIDE_A))?)?;
        restore_side(&b, settings, Clock::restore(&b)?).map(|()| clock)
    };
    let clock = restore().map_err(|error| error.within(source.file.source.display()))?;
    Ok((sides, clock))
}
