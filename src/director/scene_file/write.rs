//! Scene files as TOML that people can read and edit.

use super::paths::{self, Container};
use super::{Assignment, CAMERA, Clip, Entry, FORMAT, KeyframeEntry, Playlist, SceneFile, scalars};
use crate::base::{objects, text};
use crate::models::keys::OBJECTS;
use toml::Value;

pub(super) fn text(file: &SceneFile, container: Container<'_>) -> String {
    format!("format = {FORMAT}\n") + &body(file, "", container)
}

/// All but the format. `parent` comes before the name of each table, as it must in a clip.
fn body(file: &SceneFile, parent: &str, container: Container<'_>) -> String {
    let Playlist { clips, fade, loops } = &file.playlist;
    let mut text =
        line("source", clips.is_empty().then(|| string(&paths::relative_name(container, &file.source))));
    text += &line("checksum", file.checksum.as_deref().map(string));
    if let Some(made) = &file.made {
        text += &format!(
            "\n[{parent}made]\nbuild = {}\nprocessor = {}\n",
            string(&made.build),
            string(&made.processor)
        );
        text += &line("adapter", made.adapter.as_deref().map(string));
    }
    if file.video != Default::default() {
        text += &format!("\n[{parent}video]\n");
        text += &line("size", file.video.size.map(|[width, height]| format!("\"{width}x{height}\"")));
        text += &line("fps", file.video.fps);
    }
    text += &format!("\n[{parent}set]\n");
    let (lists, set): (Vec<Assignment>, Vec<Assignment>) =
        settings(&file.set, container).into_iter().partition(|(key, _)| key == OBJECTS.spec.key);
    text.extend(set.iter().map(|(key, typed)| line(key, Some(value(typed)))));
    for object in lists.last().and_then(|(_, list)| objects::parse(list).ok()).unwrap_or_default() {
        text += &format!("\n[[{parent}object]]\nkind = {}\n", string(object.kind.key()));
        let written = |typed: &str| {
            if typed.contains(',') { format!("[{}]", typed.replace(',', ", ")) } else { value(typed) }
        };
        text.extend(object.assignments().iter().map(|(key, typed)| line(key, Some(written(typed)))));
    }
    text.extend(file.changes.iter().map(|change| entry_text(change, &format!("{parent}change"), container)));
    text.extend(file.ease.map(|ease| format!("\n[{parent}flight]\nease = {}\n", float(ease))));
    for KeyframeEntry { at, time, camera } in &file.keyframes {
        text += &format!("\n[[{parent}keyframe]]\n");
        text.extend([
            line("at", at.map(float)),
            line("time", time.map(float)),
            line("camera", table(camera, CAMERA)),
        ]);
    }
    for title in &file.titles {
        text += &format!("\n[[{parent}title]]\n");
        let entries = [
            ("text", string(&title.text)),
            ("start", float(title.start)),
            ("end", float(title.end)),
            ("place", string(title.place.key())),
        ];
        text.extend(entries.map(|(key, value)| line(key, Some(value))));
    }
    text.extend(file.cues.iter().map(|cue| entry_text(cue, &format!("{parent}cue"), container)));
    text.extend(
        (!clips.is_empty()).then(|| format!("\n[playlist]\nfade = {}\nloop = {loops}\n", float(*fade))),
    );
    for Clip { scene, seconds } in clips {
        text += &format!(
            "\n[[clip]]\n{}{}",
            line("seconds", seconds.map(float)),
            body(scene, "clip.", container)
        );
    }
    text
}

pub(in crate::director) fn entry_text(entry: &Entry, kind: &str, container: Container<'_>) -> String {
    [
        format!("\n[[{kind}]]\n"),
        line("at", Some(float(entry.at))),
        line("time", entry.time.map(float)),
        line("open", entry.open.as_ref().map(|name| string(&paths::relative_name(container, name)))),
        line("checksum", entry.checksum.as_deref().map(string)),
        line("side", entry.side.map(|side| string(&side.to_string()))),
        line("set", table(&settings(&entry.set, container), "")),
        line("action", entry.action.as_deref().map(string)),
        line("rewind", entry.rewind.map(float)),
        line("pause", entry.pause),
        line("camera", table(&entry.camera, CAMERA)),
        line("end", entry.end.then_some(true)),
    ]
    .concat()
}

fn settings(set: &[Assignment], container: Container<'_>) -> Vec<Assignment> {
    paths::map_file_setting(set, |path| paths::relative_name(container, path.as_ref()))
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
