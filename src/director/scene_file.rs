//! Scene files: a source, settings and timed changes, in TOML.

use crate::error::{Error, Result};
use crate::text;
use toml::{Table, Value};

/// The newest format that this build reads.
const FORMAT: i64 = 1;

/// A key and a value, as text that has not been checked yet.
pub(crate) type Assignment = (String, String);

#[derive(Debug, Default, PartialEq)]
pub(super) struct SceneFile {
    pub(super) source: String,
    pub(super) set: Vec<Assignment>,
    pub(super) changes: Vec<TimedEntry>,
}

#[derive(Debug, PartialEq)]
pub(super) struct TimedEntry {
    pub(super) at: f64,
    pub(super) set: Vec<Assignment>,
    pub(super) action: Option<String>,
}

impl SceneFile {
    pub(super) fn parse(text: &str) -> Result<Self> {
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
        only_keys(&table, &["format", "source", "set", "change"])?;
        let Some(source) = table.get("source").map(plain).filter(|source| !source.is_empty()) else {
            return Err(Error::input(
                "it names no source; add source = \"galaxy\", or a data file's path, at the top",
            ));
        };
        let changes = match table.get("change") {
            None => &[][..],
            Some(Value::Array(changes)) => changes,
            Some(_) => return Err(Error::input("start each change with [[change]], in double brackets")),
        };
        let entry = |(index, change): (usize, &Value)| {
            TimedEntry::parse(change).map_err(|error| error.within(format!("change {}", index + 1)))
        };
        Ok(Self {
            source,
            set: assignments(table.get("set"))?,
            changes: changes.iter().enumerate().map(entry).collect::<Result<_>>()?,
        })
    }
}

impl TimedEntry {
    fn parse(change: &Value) -> Result<Self> {
        let Value::Table(table) = change else { return Err(Error::input("start it with [[change]]")) };
        only_keys(table, &["at", "set", "action"])?;
        let at = table.get("at").and_then(|at| plain(at).parse().ok());
        let at = at.filter(|at| (0.0..f64::INFINITY).contains(at));
        let at = at.ok_or_else(|| Error::input("it needs a time of 0 or more, such as at = 2.0"))?;
        let action = table.get("action").map(plain);
        Ok(Self { at, set: assignments(table.get("set"))?, action })
    }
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
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => text::exact(*number),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<String>>().join(","),
        other => other.to_string(),
    }
}

/// Flattens a table, so that `look.dust = 2` and `[set.look]` both give the key `look.dust`.
fn assignments(set: Option<&Value>) -> Result<Vec<Assignment>> {
    fn flatten(prefix: &str, table: &Table, into: &mut Vec<Assignment>) {
        for (key, value) in table {
            match value {
                Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, into),
                _ => into.push((format!("{prefix}{key}"), plain(value))),
            }
        }
    }
    let mut found = Vec::new();
    match set {
        None => {}
        Some(Value::Table(table)) => flatten("", table, &mut found),
        Some(_) => return Err(Error::input("set must be a table, such as set = { G = 2 }")),
    }
    Ok(found)
}
