//! Reading scene files from TOML.

use super::{Assignment, CAMERA, Entry, FORMAT, Made, SceneFile, Video, paths};
use crate::change::Side;
use crate::error::{Error, Result};
use crate::text;
use std::path::Path;
use toml::{Table, Value};

const TOP: [&str; 10] =
    ["format", "source", "checksum", "made", "video", "set", "change", "flight", "keyframe", "cue"];
const CHANGE: [&str; 4] = ["at", "side", "set", "action"];
const CUE: [&str; 11] =
    ["at", "time", "open", "checksum", "side", "set", "action", "rewind", "pause", "camera", "end"];

impl SceneFile {
    /// `file` is where the text comes from.
    pub(in crate::director) fn parse(text: &str, file: &Path) -> Result<Self> {
        let whole = Self::parse_whole(text, file);
        // A recording that was cut off may end in the middle of a cue, even of a number.
        let unfinished = text.contains("\n[made]\n") && !text.contains("\nend = true\n");
        let ends_well = |file: &Self| text.ends_with('\n') || file.cues.last().is_none_or(|cue| cue.end);
        let last_cue = text.rfind("\n[").filter(|_| unfinished && !whole.as_ref().is_ok_and(ends_well));
        let before = last_cue.and_then(|start| Self::parse_whole(&text[..start], file).ok());
        before
            .filter(|before| !before.cues.is_empty())
            .map_or(whole, |before| Ok(Self { torn: true, ..before }))
            .map(Self::migrated)
    }

    fn parse_whole(text: &str, file: &Path) -> Result<Self> {
        // Word processors and web pages bend quotes and harden spaces.
        let straightened =
            || text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ").parse();
        let table = text.parse::<Table>().or_else(|error| straightened().or(Err(error)));
        let table = table.map_err(|error| Error::input(error.to_string().trim_end()))?;
        match table.get("format").map(|format| plain(format).parse()) {
            None | Some(Ok(1..=FORMAT)) => {}
            Some(Ok(newer)) if newer > FORMAT => {
                return Err(Error::input(format!(
                    "it has format {newer}, and this masscloud reads up to {FORMAT}; install a newer one"
                )));
            }
            Some(_) => return Err(Error::input(format!("write format = {FORMAT}"))),
        }
        only_keys(&table, &TOP)?;
        let Some(source) = table.get("source").map(plain).filter(|source| !source.is_empty()) else {
            return Err(Error::input(
                "it names no source; add source = \"galaxy\", or a data file's path, at the top",
            ));
        };
        let keyframe = |table: &Table| {
            only_keys(table, &["at", "camera"])?;
            Ok((seconds(table, "at")?, assignments(table, "camera", CAMERA)?))
        };
        Ok(Self {
            source: paths::resolve(&source, file),
            checksum: table.get("checksum").map(plain),
            made: section(&table, "made", &["build", "processor", "adapter"], |made| {
                let [build, processor] =
                    ["build", "processor"].map(|key| made.get(key).map(plain).unwrap_or_default());
                Ok(Made { build, processor, adapter: made.get("adapter").map(plain) })
            })?,
            video: section(&table, "video", &["size", "fps"], video)?.unwrap_or_default(),
            set: settings(&table, file)?,
            changes: list(&table, "change", |change| entry(change, &CHANGE, file))?,
            ease: section(&table, "flight", &["ease"], |flight| seconds(flight, "ease"))?.flatten(),
            keyframes: list(&table, "keyframe", keyframe)?,
            cues: list(&table, "cue", |cue| entry(cue, &CUE, file))?,
            torn: false,
        })
    }
}

fn section<T>(
    top: &Table,
    name: &str,
    keys: &[&str],
    read: impl Fn(&Table) -> Result<T>,
) -> Result<Option<T>> {
    match top.get(name) {
        None => Ok(None),
        Some(Value::Table(table)) => {
            only_keys(table, keys).and_then(|()| read(table)).map(Some).map_err(|error| error.within(name))
        }
        Some(_) => Err(Error::input(format!("write [{name}] on a line of its own, and its entries below"))),
    }
}

fn list<T>(top: &Table, name: &str, read: impl Fn(&Table) -> Result<T>) -> Result<Vec<T>> {
    let misshapen = || Error::input(format!("start each {name} with [[{name}]], in double brackets"));
    let items = top.get(name).map_or(Some(&[][..]), |items| items.as_array().map(Vec::as_slice));
    let item = |(index, item): (usize, &Value)| {
        read(item.as_table().ok_or_else(misshapen)?)
            .map_err(|error| error.within(format!("{name} {}", index + 1)))
    };
    items.ok_or_else(misshapen)?.iter().enumerate().map(item).collect()
}

fn video(table: &Table) -> Result<Video> {
    let fps = |fps: &Value| {
        let fps = plain(fps).parse().ok().filter(|fps| (1..=1000).contains(fps));
        fps.ok_or_else(|| Error::input("fps must be a whole number from 1 to 1000"))
    };
    Ok(Video {
        size: table
            .get("size")
            .map(|size| text::picture_size(&plain(size)).map_err(Error::input))
            .transpose()?,
        fps: table.get("fps").map(fps).transpose()?,
    })
}

fn entry(table: &Table, keys: &[&str], file: &Path) -> Result<Entry> {
    only_keys(table, keys)?;
    let flag = |key: &str| {
        let flag = table.get(key).map(|flag| plain(flag).to_lowercase().parse()).transpose();
        flag.map_err(|_| Error::input(format!("{key} must be true or false")))
    };
    let side = |typed: &Value| {
        let side =
            Side::BOTH.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(plain(typed).trim()));
        side.ok_or_else(|| Error::input("side must be \"A\" or \"B\"; leave it out for both"))
    };
    Ok(Entry {
        side: table.get("side").map(side).transpose()?,
        at: seconds(table, "at")?.ok_or_else(|| no_time("at"))?,
        time: seconds(table, "time")?,
        open: table.get("open").map(|name| paths::resolve(&plain(name), file)),
        checksum: table.get("checksum").map(plain),
        set: settings(table, file)?,
        action: table.get("action").map(plain),
        rewind: seconds(table, "rewind")?,
        pause: flag("pause")?,
        camera: assignments(table, "camera", CAMERA)?,
        end: flag("end")?.unwrap_or(false),
    })
}

fn no_time(key: &str) -> Error {
    Error::input(format!("it needs a time of 0 or more, such as {key} = 2.0"))
}

fn seconds(table: &Table, key: &str) -> Result<Option<f64>> {
    let number = |value: &Value| plain(value).parse().ok().filter(|time| (0.0..f64::INFINITY).contains(time));
    table.get(key).map(|value| number(value).ok_or_else(|| no_time(key))).transpose()
}

fn only_keys(table: &Table, known: &[&str]) -> Result<()> {
    table.keys().find(|key| !known.contains(&key.as_str())).map_or(Ok(()), |key| {
        Err(match text::nearest(key, known) {
            Some(_) => text::unknown("entry", key, known),
            None => Error::input(format!("unknown entry {}; settings belong in set", text::quoted(key))),
        })
    })
}

/// A value as it would be typed after `--set`.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => text::exact(*number),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<String>>().join(","),
        other => other.to_string(),
    }
}

fn settings(within: &Table, file: &Path) -> Result<Vec<Assignment>> {
    let resolve = |name: &str| paths::resolve(name, file).to_string_lossy().into_owned();
    Ok(paths::with_path(&assignments(within, "set", "")?, resolve))
}

/// Flattens a table, so that `look.dust = 2` and `[set.look]` both give the key `look.dust`.
fn assignments(within: &Table, name: &str, prefix: &str) -> Result<Vec<Assignment>> {
    fn flatten(prefix: &str, table: &Table, into: &mut Vec<Assignment>) {
        for (key, value) in table {
            match value {
                Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, into),
                _ => into.push((format!("{prefix}{key}"), plain(value))),
            }
        }
    }
    let mut found = Vec::new();
    match within.get(name) {
        None => {}
        Some(Value::Table(table)) => flatten(prefix, table, &mut found),
        Some(_) => {
            let example = if prefix == CAMERA { "zoom" } else { "G" };
            return Err(Error::input(format!(
                "{name} must be a table, such as {name} = {{ {example} = 2 }}"
            )));
        }
    }
    Ok(found)
}
