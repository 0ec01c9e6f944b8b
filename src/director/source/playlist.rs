//! A playlist with its clips opened.

use super::script::MOST_SECONDS;
use super::{Source, is_scene_file, read_scene_file};
use crate::base::error::{Error, Result};
use crate::director::scene_file::{Clip, SceneFile};
use crate::director::{Request, SourceOptions};
use std::sync::Arc;

const MOST_CLIPS: usize = 200;
/// The length of a clip that neither states one nor has a script.
const USUAL_SECONDS: f64 = 10.0;

pub(crate) struct OpenPlaylist {
    pub(crate) file: SceneFile,
    /// The clips after the first, which is the source that holds the playlist.
    later: Vec<Arc<Source>>,
    /// The video second at which each clip starts, and last the end.
    starts: Vec<f64>,
}

/// The scene file that a clip stands for. If its source is a scene file, the clip's own entries come after that one's.
fn scene_of(Clip { scene, .. }: &Clip) -> Result<SceneFile> {
    if !is_scene_file(&scene.source) {
        return Ok(scene.clone());
    }
    let mut file = read_scene_file(&scene.source)?;
    if !file.playlist.clips.is_empty() {
        return Err(Error::input("a clip cannot be a playlist; list its clips here"));
    }
    file.set.extend_from_slice(&scene.set);
    file.changes.extend_from_slice(&scene.changes);
    file.cues.extend_from_slice(&scene.cues);
    file.titles.extend_from_slice(&scene.titles);
    if !scene.keyframes.is_empty() {
        (file.keyframes, file.ease) = (scene.keyframes.clone(), scene.ease);
    }
    Ok(file)
}

/// Opens a playlist as its first clip. Its own settings, and those of the request, go to each clip that has their keys.
pub(super) fn open(request: Request, mut file: SceneFile, options: SourceOptions<'_>) -> Result<Source> {
    if file.playlist.clips.len() > MOST_CLIPS {
        return Err(Error::input(format!("it has too many clips; keep to {MOST_CLIPS}")));
    }
    file.set.extend_from_slice(&request.set);
    let (mut sources, mut starts) = (Vec::new(), vec![0.0]);
    for (number, clip) in
        (1..).zip(&file.playlist.clips).take(if options.is_scripted { usize::MAX } else { 1 })
    {
        let open = |scene: SceneFile| {
            let named = |set| Request { name: scene.source.clone(), set };
            let plain = Source::of_file(named(Vec::new()), scene.clone(), options)?;
            let set = Vec::from_iter(
                file.set.iter().filter(|(key, _)| plain.settings.position(key).is_some()).cloned(),
            );
            if set.is_empty() { Ok(plain) } else { Source::of_file(named(set), scene.clone(), options) }
        };
        let source = scene_of(clip).and_then(open).map_err(|error| error.within(format!("clip {number}")))?;
        let scripted = Some(source.script.seconds()).filter(|&seconds| seconds > 0.0);
        starts.push(starts[starts.len() - 1] + clip.seconds.or(scripted).unwrap_or(USUAL_SECONDS));
        sources.push(source);
    }
    let is_unknown = |key: &str| sources.iter().all(|source| source.settings.position(key).is_none());
    if let Some((key, _)) = file.set.iter().find(|(key, _)| options.is_scripted && is_unknown(key)) {
        sources[0].settings.spec(key)?;
    } else if starts[starts.len() - 1] > MOST_SECONDS {
        return Err(Error::input(format!("it is too long; keep it within {MOST_SECONDS} seconds")));
    }
    let mut first = sources.remove(0);
    first.warnings.extend(sources.iter().flat_map(|source| source.warnings.clone()));
    (first.request, first.file.video) = (request, file.video);
    first.playlist = options.is_scripted.then(|| OpenPlaylist {
        file,
        later: sources.into_iter().map(Arc::new).collect(),
        starts,
    });
    Ok(first)
}

impl OpenPlaylist {
    pub(crate) fn seconds(&self) -> f64 {
        self.starts[self.starts.len() - 1]
    }

    pub(super) fn later(&self) -> &[Arc<Source>] {
        &self.later
    }

    /// The clip that plays at a video second, unless that is the first, with the second at which it starts.
    pub(in crate::director) fn later_clip_at(&self, seconds: f64) -> Option<(&Arc<Source>, f64)> {
        let index =
            self.starts[1..=self.later.len()].partition_point(|&start| start <= seconds).checked_sub(1)?;
        Some((&self.later[index], self.starts[index + 1]))
    }

    /// How far the picture has faded to black. The two ends fade only if they meet in a loop.
    pub(in crate::director) fn darkness(&self, seconds: f64) -> f32 {
        let cuts =
            if self.file.playlist.loops { &self.starts[..] } else { &self.starts[1..=self.later.len()] };
        let nearest = cuts.iter().map(|cut| (cut - seconds).abs()).fold(f64::INFINITY, f64::min);
        let light = (2.0 * nearest / self.file.playlist.fade).min(1.0) as f32;
        1.0 - light * light * (3.0 - 2.0 * light)
    }
}
