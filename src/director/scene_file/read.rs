//! Reading scene files from TOML. The types here mirror the file, and an error shows its line and key.

use super::scalars::{Assignments, Flag, Format, Fps, Seconds, SideName, Size, Text};
use super::{Assignment, CAMERA, Entry, Provenance, SceneFile, Video, paths};
use crate::base::error::{Error, Result};
use crate::base::text;
use serde::Deserialize;
use std::path::Path;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    format: Option<Format>,
    source: Text,
    checksum: Option<Text>,
    made: Option<MadeTable>,
    video: VideoTable,
    set: Assignments,
    change: Vec<ChangeTable>,
    flight: FlightTable,
    keyframe: Vec<KeyframeTable>,
    cue: Vec<CueTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "[made] on a line of its own, and its entries below")]
struct MadeTable {
    build: Text,
    processor: Text,
    adapter: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[video] on a line of its own, and its entries below")]
struct VideoTable {
    size: Option<Size>,
    fps: Option<Fps>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[flight] on a line of its own, and its entries below")]
struct FlightTable {
    ease: Option<Seconds>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyframeTable {
    at: Option<Seconds>,
    #[serde(default)]
    camera: Assignments,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChangeTable {
    at: Seconds,
    side: Option<SideName>,
    #[serde(default)]
    set: Assignments,
    action: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CueTable {
    at: Seconds,
    time: Option<Seconds>,
    open: Option<Text>,
    checksum: Option<Text>,
    side: Option<SideName>,
    #[serde(default)]
    set: Assignments,
    action: Option<Text>,
    rewind: Option<Seconds>,
    pause: Option<Flag>,
    #[serde(default)]
    camera: Assignments,
    end: Option<Flag>,
}

/// `file` is where the text comes from.
pub(in crate::director) fn parse(text: &str, file: &Path) -> Result<SceneFile> {
    let whole = parse_whole(text, file);
    // A recording that was cut off may end in the middle of a cue, even of a number.
    let unfinished = text.contains("\n[made]\n") && !text.contains("\nend = true\n");
    let ends_well = |file: &SceneFile| text.ends_with('\n') || file.cues.last().is_none_or(|cue| cue.end);
    let last_cue = text.rfind("\n[").filter(|_| unfinished && !whole.as_ref().is_ok_and(ends_well));
    let before = last_cue.and_then(|start| parse_whole(&text[..start], file).ok());
    before
        .filter(|before| !before.cues.is_empty())
        .map_or(whole, |before| Ok(SceneFile { torn: true, ..before }))
}

fn parse_whole(text: &str, file: &Path) -> Result<SceneFile> {
    // Word processors and web pages put in curly quotes and no-break spaces.
    let straightened = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
    let parser = toml::Deserializer::parse(text)
        .or_else(|error| toml::Deserializer::parse(&straightened).or(Err(error)));
    let document = parser.and_then(Document::deserialize).map_err(with_cure)?;
    if document.source.0.is_empty() {
        return Err(Error::input(
            "it names no source; add source = \"galaxy\", or a data file's path, at the top",
        ));
    }
    let keyframe = |own: KeyframeTable| (own.at.map(|at| at.0), own.camera.flattened(CAMERA));
    Ok(SceneFile {
        source: paths::resolve(&document.source.0, file),
        checksum: document.checksum.map(|own| own.0),
        made: document.made.map(|MadeTable { build, processor, adapter }| Provenance {
            build: build.0,
            processor: processor.0,
            adapter: adapter.map(|own| own.0),
        }),
        video: Video { size: document.video.size.map(|own| own.0), fps: document.video.fps.map(|own| own.0) },
        set: settings(&document.set, file),
        changes: document.change.into_iter().map(|change| change.into_entry(file)).collect(),
        ease: document.flight.ease.map(|own| own.0),
        keyframes: document.keyframe.into_iter().map(keyframe).collect(),
        cues: document.cue.into_iter().map(|cue| cue.into_entry(file)).collect(),
        torn: false,
        read_format: document.format.map(|own| own.0),
    })
}

impl ChangeTable {
    fn into_entry(self, file: &Path) -> Entry {
        Entry {
            at: self.at.0,
            side: self.side.map(|own| own.0),
            set: settings(&self.set, file),
            action: self.action.map(|own| own.0),
            ..Entry::default()
        }
    }
}

impl CueTable {
    fn into_entry(self, file: &Path) -> Entry {
        Entry {
            time: self.time.map(|own| own.0),
            open: self.open.map(|name| paths::resolve(&name.0, file)),
            checksum: self.checksum.map(|own| own.0),
            rewind: self.rewind.map(|own| own.0),
            pause: self.pause.map(|own| own.0),
            camera: self.camera.flattened(CAMERA),
            end: self.end.is_some_and(|own| own.0),
            ..ChangeTable { at: self.at, side: self.side, set: self.set, action: self.action }
                .into_entry(file)
        }
    }
}

/// A path among the settings leads from the scene file's own folder.
fn settings(set: &Assignments, file: &Path) -> Vec<Assignment> {
    paths::map_file_setting(&set.flattened(""), |name| {
        paths::resolve(name, file).to_string_lossy().into_owned()
    })
}

/// Adds a cure to those of serde's messages that name only a cause.
fn with_cure(error: toml::de::Error) -> Error {
    let names: Vec<&str> = error.message().split('`').skip(1).step_by(2).collect();
    let cure = match (error.message(), &names[..]) {
        (message, [key, known @ ..]) if message.starts_with("unknown field") => {
            match text::nearest(key, known) {
                Some(nearest) => format!("; did you mean \"{nearest}\"?"),
                None => "; settings belong in set".to_owned(),
            }
        }
        ("missing field `at`", _) => "; it needs a time, such as at = 2.0".to_owned(),
        (message, _) if message.ends_with("expected a sequence") => {
            "; start each one in double brackets, as in [[change]]".to_owned()
        }
        _ => String::new(),
    };
    Error::input(error.to_string().trim_end().to_owned() + &cure)
}
