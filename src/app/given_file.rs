//! A file that is dropped or pasted on the window. Pasting also serves Wayland, where winit reports no drops.

use percent_encoding::percent_decode_str;
use std::path::PathBuf;

pub(super) fn given_file(context: &egui::Context) -> Option<PathBuf> {
    let is_typing = context.text_edit_focused();
    context.input(|input| {
        let pasted = input.events.iter().find_map(|event| match event {
            egui::Event::Paste(text) if !is_typing => path_in(text),
            _ => None,
        });
        input.raw.dropped_files.first().map(|file| file.path().to_owned()).or(pasted)
    })
}

/// File managers copy a file as its path, which Windows puts in quotes, or as a `file:` URI.
fn path_in(text: &str) -> Option<PathBuf> {
    let line = text.lines().next()?.trim().trim_matches('"');
    let decoded = line.strip_prefix("file://").map(|uri| percent_decode_str(uri).decode_utf8_lossy());
    Some(PathBuf::from(decoded.as_deref().unwrap_or(line))).filter(|path| path.is_absolute())
}
