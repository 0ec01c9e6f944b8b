//! Scene files as TOML that people can read and edit.

use super::paths::{self, Home};
use super::{Assignment, CAMERA, Entry, FORMAT, SceneFile, scalars};
use crate::base::text;
use toml::Value;

impl SceneFile {
    pub(crate) fn text(&self, home: Home<'_>) -> String {
        let mut text = format!("format = {FORMAT}\n");
        text += &line("source", Some(string(&paths::name_from(home, &self.source))));
        text += &line("checksum", self.checksum.as_deref().map(string));
        if let Some(made) = &self.made {
            text += &format!(
                "\n[made]\nbuild = {}\nprocessor = {}\n",
                string(&made.build),
                string(&made.processor)
            );
            text += &line("adapter", made.adapter.as_deref().map(string));
        }
        if self.video != Default::default() {
            text += "\n[video]\n";
            text += &line("size", self.video.size.map(|[width, height]| format!("\"{width}x{height}\"")));
            text += &line("fps", self.video.fps);
        }
        text += "\n[set]\n";
        text.extend(settings(&self.set, home).iter().map(|(key, typed)| line(key, Some(value(typed)))));
        text.extend(self.changes.iter().map(|change| change.text("change", home)));
        text.extend(self.ease.map(|ease| format!("\n[flight]\nease = {}\n", float(ease))));
        for (at, camera) in &self.keyframes {
            text += &format!(
                "\n[[keyframe]]\n{}{}",
                line("at", at.map(float)),
                line("camera", table(camera, CAMERA))
            );
        }
        text.extend(self.cues.iter().map(|cue| cue.text("cue", home)));
        text
    }
}

impl Entry {
    pub(in crate::director) fn text(&self, kind: &str, home: Home<'_>) -> String {
        [
            format!("\n[[{kind}]]\n"),
            line("at", Some(float(self.at))),
            line("time", self.time.map(float)),
            line("open", self.open.as_ref().map(|name| string(&paths::name_from(home, name)))),
            line("checksum", self.checksum.as_deref().map(string)),
            line("side", self.side.map(|side| string(&side.to_string()))),
            line("set", table(&settings(&self.set, home), "")),
            line("action", self.action.as_deref().map(string)),
            line("rewind", self.rewind.map(float)),
            line("pause", self.pause),
            line("camera", table(&self.camera, CAMERA)),
            line("end", self.end.then_some(true)),
        ]
        .concat()
    }
}

fn settings(set: &[Assignment], home: Home<'_>) -> Vec<Assignment> {
    paths::with_path(set, |path| paths::name_from(home, path.as_ref()))
}

fn line(key: &str, value: Option<impl std::fmt::Display>) -> String {
    value.map(|value| format!("{key} = {value}\n")).unwrap_or_default()
}

fn string(text: &str) -> String {
    Value::from(text).to_string()
}

fn float(number: f64) -> String {
    let digits = text::exact(number);
    if digits.contains(['.', 'e']) { digits } else { digits + ".0" }
}

/// Bare where that reads back as the same text, and quoted otherwise.
fn value(typed: &str) -> String {
    match typed.parse() {
        Ok(bare @ (Value::Integer(_) | Value::Float(_) | Value::Boolean(_)))
            if scalars::plain(&bare) == typed =>
        {
            typed.to_owned()
        }
        _ => string(typed),
    }
}

fn table(assignments: &[Assignment], prefix: &str) -> Option<String> {
    let pair = |(key, typed): &Assignment| format!("{} = {}", key.trim_start_matches(prefix), value(typed));
    let pairs: Vec<String> = assignments.iter().map(pair).collect();
    (!pairs.is_empty()).then(|| format!("{{ {} }}", pairs.join(", ")))
}
