//! Reading scene files from TOML. The types here mirror the file, and an error shows its line and key.

use super::scalars::{Assignments, Flag, Format, Fps, Place, Seconds, SideName, Size, Text};
use super::{Assignment, CAMERA, Clip, Entry, KeyframeEntry, Playlist, Provenance, SceneFile, Video, paths};
use crate::base::error::{Error, Result};
use crate::base::objects::{self, Object, ObjectKind};
use crate::base::text;
use crate::models::keys::OBJECTS;
use crate::view::storyboard::{Title, USUAL_TITLE_SECONDS};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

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
    title: Vec<Spanned<TitleTable>>,
    cue: Vec<CueTable>,
    object: Vec<Spanned<BTreeMap<String, Spanned<Text>>>>,
    playlist: PlaylistTable,
    clip: Vec<Spanned<Document>>,
    /// The length of a clip.
    seconds: Option<Seconds>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[playlist] on a line of its own, and its entries below")]
struct PlaylistTable {
    fade: Option<Seconds>,
    #[serde(rename = "loop")]
    loops: Option<Flag>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TitleTable {
    text: Text,
    start: Option<Seconds>,
    end: Option<Seconds>,
    place: Option<Place>,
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
    time: Option<Seconds>,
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
    let parser = toml::Deserializer::parse(text).map(|parser| (parser, text));
    let parser = parser
        .or_else(|error| Ok((toml::Deserializer::parse(&straightened).or(Err(error))?, &*straightened)));
    let (document, text) =
        parser.and_then(|(parser, text)| Ok((Document::deserialize(parser)?, text))).map_err(with_cure)?;
    if document.seconds.is_some() {
        return Err(Error::input("seconds is the length of a [[clip]]; move it there, or remove it"));
    }
    convert(document, text, file)
}

/// Names the line of `text` on which a value starts.
fn on_line<T>(error: Error, value: &Spanned<T>, text: &str) -> Error {
    error.within(format!("line {}", 1 + text[..value.span().start].matches('\n').count()))
}

fn object_list(tables: &[Spanned<BTreeMap<String, Spanned<Text>>>], text: &str) -> Result<Assignment> {
    let object = |table: &Spanned<BTreeMap<String, Spanned<Text>>>| {
        let no_kind =
            || on_line(Error::input("an object needs a kind, such as kind = \"spiral\""), table, text);
        let kind = table.get_ref().get("kind").ok_or_else(no_kind)?;
        let mut object =
            Object::new(ObjectKind::parse(&kind.get_ref().0).map_err(|error| on_line(error, kind, text))?);
        for (key, value) in table.get_ref().iter().filter(|(key, _)| *key != "kind") {
            object.assign(key, &value.get_ref().0).map_err(|error| on_line(error, value, text))?;
        }
        Ok(object)
    };
    let list: Vec<Object> =
        tables.iter().take(objects::MOST_OBJECTS + 1).map(object).collect::<Result<_>>()?;
    objects::check(&list).map_err(|(index, error)| {
        on_line(error.within(format!("object {}", index + 1)), &tables[index], text)
    })?;
    Ok((OBJECTS.spec.key.to_owned(), objects::text(&list)))
}

fn title(table: &Spanned<TitleTable>, text: &str) -> Result<Title> {
    let TitleTable { text: words, start, end, place } = table.get_ref();
    let start = start.as_ref().map_or(0.0, |own| own.0);
    let end = end.as_ref().map_or(start + USUAL_TITLE_SECONDS, |own| own.0);
    if end <= start {
        return Err(on_line(Error::input("a title must end after it starts"), table, text));
    }
    Ok(Title {
        text: words.0.clone(),
        start,
        end,
        place: place.as_ref().map(|own| own.0).unwrap_or_default(),
    })
}

fn clip(table: Spanned<Document>, text: &str, file: &Path) -> Result<Clip> {
    let (document, seconds) = (table.get_ref(), table.get_ref().seconds.as_ref().map(|own| own.0));
    let fault = match seconds {
        _ if !document.clip.is_empty() => "a clip cannot hold clips; list them all at the top",
        _ if document.source.0.is_empty() => "a clip needs a source, such as source = \"galaxy\"",
        Some(0.0) => "a clip needs more than 0 seconds",
        _ => return Ok(Clip { seconds, scene: convert(table.into_inner(), text, file)? }),
    };
    Err(on_line(Error::input(fault), &table, text))
}

/// `text` is what the document was read from.
fn convert(document: Document, text: &str, file: &Path) -> Result<SceneFile> {
    let has_script = !(document.change.is_empty()
        && document.cue.is_empty()
        && document.keyframe.is_empty()
        && document.title.is_empty());
    if document.clip.is_empty() && document.source.0.is_empty() {
        return Err(Error::input(
            "it names no source; add source = \"galaxy\", or a data file's path, at the top",
        ));
    } else if !document.clip.is_empty()
        && (has_script || !document.source.0.is_empty() || !document.object.is_empty())
    {
        return Err(Error::input(
            "a playlist holds only clips; move its source, objects and script into a [[clip]], as in [[clip.title]]",
        ));
    }
    let mut set = settings(&document.set, file);
    if let Some(first) = document.object.first() {
        if set.iter().any(|(key, _)| key == OBJECTS.spec.key) {
            return Err(on_line(
                Error::input("objects are listed in set too; keep one of the two lists"),
                first,
                text,
            ));
        }
        set.push(object_list(&document.object, text)?);
    }
    let keyframe = |own: KeyframeTable| KeyframeEntry {
        at: own.at.map(|at| at.0),
        time: own.time.map(|time| time.0),
        camera: own.camera.flattened(CAMERA),
    };
    let playlist = Playlist {
        clips: document.clip.into_iter().map(|table| clip(table, text, file)).collect::<Result<_>>()?,
        fade: document.playlist.fade.map_or(Playlist::default().fade, |own| own.0),
        loops: document.playlist.loops.is_some_and(|own| own.0),
    };
    Ok(SceneFile {
        source: paths::resolve(&document.source.0, file),
        checksum: document.checksum.map(|own| own.0),
        made: document.made.map(|MadeTable { build, processor, adapter }| Provenance {
            build: build.0,
            processor: processor.0,
            adapter: adapter.map(|own| own.0),
        }),
        video: Video { size: document.video.size.map(|own| own.0), fps: document.video.fps.map(|own| own.0) },
        set,
        playlist,
        titles: document.title.iter().map(|table| title(table, text)).collect::<Result<_>>()?,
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
