//! Opening a source: reading what a scene file names, and layering the settings of a saved run, the file and the request.

use super::Source;
use super::script::Script;
use super::{changed, common, is_scene_file, playlist, script};
use crate::analysis::MEASURED;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::params::{COMPARE, Effect, MEASURED_FILE, Settings, Value};
use crate::director::origin::Origin;
use crate::director::saved_run::SavedRun;
use crate::director::scene_file::{Entry, Provenance, SceneFile};
use crate::director::{Request, SPEED, SourceOptions, device, schedule};
use crate::io::saved;
use crate::io::table::measured;
use crate::models::keys::COUNT;
use std::path::{Path, PathBuf};

pub(super) fn open(request: Request, mut file: SceneFile, options: SourceOptions<'_>) -> Result<Source> {
    let (SourceOptions { needs_checksum, is_scripted, .. }, name) = (options, &request.name.clone());
    let in_file = |error: Error| if is_scene_file(name) { error.within(name.display()) } else { error };
    if !file.playlist.clips.is_empty() {
        return playlist::open(request, file, options).map_err(in_file);
    } else if is_scene_file(&file.source) {
        let cure = "its source must be a scene, a data file or a saved run, not a scene file";
        return Err(in_file(Error::input(cure)));
    }
    let other_device = device::suit_devices(&mut file, &request.set);

    let (origin, saved) = Origin::open(&file, &request.set, &options).map_err(in_file)?;
    let defaults = match &origin {
        Origin::Scene(scene) => (scene.declare)(common()),
        Origin::Data(data) => data.declare(common()),
    };
    let mut settings = defaults.clone();
    let mut schedule = Vec::new();
    if let Some(SavedRun { file: inner, .. }) = &saved {
        let in_run = |error: Error| error.within(file.source.display());
        settings.assign_all(&inner.set).map_err(in_run)?;
        schedule = schedule::of_changes(&inner.changes, &settings).map_err(in_run)?;
        if !is_scene_file(name) {
            (file.keyframes, file.ease, file.titles) =
                (inner.keyframes.clone(), inner.ease, inner.titles.clone());
        }
    }
    let as_saved = settings.clone();
    settings.assign_all(&file.set).map_err(in_file)?;
    settings.assign_all(&request.set)?;
    let measured = read_measured(&mut settings)?;
    if saved.is_some() {
        file.changes.splice(..0, changes_instead(&as_saved, &mut settings)?);
    }
    let mut lowered_count = None;
    if let Origin::Data(data) = &origin {
        data.resolve(&mut settings);
        lowered_count = saved.is_none().then(|| data.limit_count(&mut settings)).flatten();
    }
    if let Some(why) = lowered_count.take_if(|_| request.set.iter().any(|(key, _)| key == COUNT.spec.key)) {
        return Err(Error::input(why));
    }
    schedule.extend(schedule::of_changes(&file.changes, &settings).map_err(in_file)?);
    // A saved run has its own second side in its state.
    if saved.is_none() || settings.get(&COMPARE) != as_saved.get(&COMPARE) {
        schedule.extend(schedule::of_comparison(&settings)?);
    }
    schedule.sort_by(|a, b| a.0.total_cmp(&b.0));

    let start = if saved.is_none() { origin.read_start(&settings).map_err(in_file)? } else { None };
    let mut warnings = start.as_ref().map(|(_, loaded)| loaded.about.warnings.clone()).unwrap_or_default();
    if let Origin::Data(data) = &origin {
        warnings.clone_from(&data.about.warnings);
    }
    let checksum = match origin {
        _ if saved.is_some() => saved::checksum(&file.source),
        _ if !needs_checksum && file.checksum.is_none() => None,
        Origin::Data(_) => files::checksum(&file.source),
        Origin::Scene(_) => start.as_ref().and_then(|(path, _)| files::checksum(path)),
    };
    let data = start.as_ref().map_or(&file.source, |(path, _)| path);
    warnings.extend(
        replay_warnings(&file, (data, checksum.as_ref()), &request)
            .chain(other_device)
            .chain(lowered_count)
            .map(|doubt| format!("{}: {doubt}", name.display())),
    );
    file.checksum = checksum;
    if !is_scripted {
        (file.cues, file.keyframes, file.titles) = Default::default();
    }
    script::pin(&mut file, &request.set, &settings);
    let script = Script::new(&file, &settings).map_err(in_file)?;
    warnings.extend(script.warnings.iter().map(|doubt| format!("{}: {doubt}", name.display())));
    let saved = saved.map(|saved| saved.state);
    Ok(Source {
        request,
        origin,
        defaults,
        settings,
        start,
        measured,
        saved,
        schedule,
        script,
        playlist: None,
        file,
        warnings,
    })
}

/// Replaces the path of a table of measurements with its points, so that what is saved later needs no such file.
fn read_measured(settings: &mut Settings) -> Result<Option<PathBuf>> {
    let path = settings.find(&MEASURED_FILE).filter(|path| !path.is_empty()).map(PathBuf::from);
    if let Some(path) = &path {
        settings.set(MEASURED.spec.key, measured::read(path)?);
        settings.set(MEASURED_FILE.spec.key, Value::Text(String::new()));
    }
    Ok(path)
}

/// A saved run starts as it was saved. Physics that has been set otherwise is put back, and becomes
/// changes that are due at once.
fn changes_instead(as_saved: &Settings, settings: &mut Settings) -> Result<Vec<Entry>> {
    let mut changes = Vec::new();
    for (spec, saved) in
        as_saved.iter().filter(|(spec, _)| spec.effect != Effect::View && **spec != COMPARE.spec)
    {
        let Some(wanted) = settings.value(spec.key).filter(|&wanted| wanted != saved) else { continue };
        if spec.effect == Effect::Reopen {
            return Err(Error::input(format!(
                "a saved run keeps its {}; open the data file to change that",
                spec.key
            )));
        }
        changes.push(Entry { set: vec![(spec.key.to_owned(), wanted.to_string())], ..Entry::default() });
        settings.set(spec.key, saved.clone());
    }
    Ok(changes)
}

/// Why a scene file may not play as its maker saw it, or as the user expects.
fn replay_warnings(
    file: &SceneFile,
    (data, checksum): (&Path, Option<&String>),
    request: &Request,
) -> impl Iterator<Item = String> {
    let here = Provenance::here();
    let made_elsewhere = file.made.as_ref().filter(|made| (&made.build, &made.processor) != (&here.build, &here.processor)).map(|made| {
        format!(
            "it was made by build {} on {}, and this is build {} on {}, so the replay may differ in detail",
            made.build.escape_debug(),
            made.processor.escape_debug(),
            here.build,
            here.processor
        )
    });
    let timed = file.cues.iter().any(|cue| cue.at > 0.0 && cue.time.is_some());
    let speed_set = request.set.iter().any(|(key, _)| key == SPEED.spec.key);
    [
        made_elsewhere,
        changed(data, file.checksum.as_ref(), checksum),
        file.torn.then(|| "its last cue was cut off, and is left out".to_owned()),
        (timed && speed_set)
            .then(|| "its cues give the times, so speed only counts after their end".to_owned()),
    ]
    .into_iter()
    .flatten()
}
