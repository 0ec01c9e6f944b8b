//! Reading what people type, and quoting it back.

use super::numbers::exact;
use crate::base::error::{Error, Result};
use std::ops::RangeInclusive;

/// The pixels along a side of a picture, and the frames in a second of video.
pub(crate) const PICTURE_SIDES: RangeInclusive<u32> = 16..=65_536;
pub(crate) const FRAME_RATES: RangeInclusive<u32> = 1..=1000;

/// Reads `1920x1080`.
pub(crate) fn picture_size(typed: &str) -> std::result::Result<[u32; 2], String> {
    let side = |typed: &str| typed.trim().parse().ok().filter(|side| PICTURE_SIDES.contains(side));
    let sides =
        typed.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "write width and height, each from 16 to 65536, such as 1920x1080".to_owned())
}

pub(crate) fn frame_rate(typed: &str) -> std::result::Result<u32, String> {
    let fps = typed.parse().ok().filter(|fps| FRAME_RATES.contains(fps));
    fps.ok_or_else(|| "fps must be a whole number from 1 to 1000".to_owned())
}

/// A finite number as people type it.
pub(crate) fn number(typed: &str) -> Result<f64> {
    let number = typed.trim().replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        Error::input(format!("{} is not a number; write one such as -1.5", quoted(typed.trim())))
    })
}

/// Reads `x,y,z`, with or without brackets.
pub(crate) fn vector(typed: &str, largest: f64) -> Result<glam::DVec3> {
    let bare = typed.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let parts: Vec<&str> =
        if bare.contains(',') { bare.split(',').collect() } else { bare.split_whitespace().collect() };
    let [x, y, z] = parts[..] else {
        return Err(Error::input(format!("write three numbers as x,y,z, not {}", quoted(typed.trim()))));
    };
    let vector = glam::DVec3::new(number(x)?, number(y)?, number(z)?);
    if vector.abs().max_element() > largest {
        return Err(Error::input(format!("each number must be from -{0} to {0}", exact(largest))));
    }
    Ok(vector)
}

/// A user's text in quotes, cut short and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("\"{}{rest}\"", start.escape_debug())
}

/// A call of this program, ready to paste into a shell.
pub(crate) fn command(arguments: &[impl AsRef<str>]) -> String {
    let word = |word: &str| {
        let plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=.,/:".contains(c));
        if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let program = word(&std::env::args_os().next().unwrap_or_default().to_string_lossy());
    arguments.iter().fold(program, |line, argument| line + " " + &word(argument.as_ref()))
}
