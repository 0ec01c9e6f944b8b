//! Numbers and names as people read and type them.

use crate::base::error::{Error, Result};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Words that other programs use, and our names for the same things. Likeness alone would suggest wrong ones.
const SYNONYMS: [(&str, &str); 6] = [
    ("eps", "softening"),
    ("epsilon", "softening"),
    ("n", "count"),
    ("theta", "tolerance"),
    ("pc", "cluster"),
    ("velocity", "speed"),
];

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count with its noun: `1 body`, `2,000 bodies`.
pub(crate) fn bodies(count: usize) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { "body" } else { "bodies" })
}

/// A size on disk: `850 kB`, `14 MB`.
pub(crate) fn file_size(bytes: u64) -> String {
    match rounded(bytes as f64, 2) {
        bytes @ ..1e6 => format!("{} kB", brief(bytes / 1e3, 2)),
        bytes @ ..1e9 => format!("{} MB", brief(bytes / 1e6, 2)),
        bytes => format!("{} GB", brief(bytes / 1e9, 2)),
    }
}

/// A simulation time, with so many decimals where it is of everyday size or could be a Julian date.
pub(crate) fn clock(time: f64, decimals: usize) -> String {
    if time == 0.0 || (0.1..1e5).contains(&time) || (2.3e6..2.6e6).contains(&time) {
        format!("{time:.decimals$}")
    } else {
        brief(time, decimals + 1)
    }
}

/// Reads `1920x1080`.
pub(crate) fn picture_size(typed: &str) -> std::result::Result<[u32; 2], String> {
    let side = |typed: &str| typed.trim().parse().ok().filter(|side| (16..=65_536).contains(side));
    let sides =
        typed.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "write width and height, each from 16 to 65536, such as 1920x1080".to_owned())
}

/// A number rounded to so many significant digits.
pub(crate) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
pub(crate) fn round_below(limit: f64) -> f64 {
    let decade = 10f64.powf(limit.log10().floor());
    rounded(
        [5.0, 2.0].into_iter().map(|digit| digit * decade).find(|&round| round <= limit).unwrap_or(decade),
        1,
    )
}

/// Rounded to the decimal place of `grain`, so that it is short to write.
pub(crate) fn to_multiple(number: f64, grain: f64) -> f64 {
    let place = grain.log10().floor();
    let tidy = format!("{}e{place}", (number / 10f64.powf(place)).round()).parse().ok();
    tidy.filter(|tidy: &f64| tidy.is_finite()).unwrap_or(number)
}

/// A live value, with a sign of full width and a steady number of digits.
pub(crate) fn reading(number: f64, digits: usize) -> String {
    let written = match number.abs() {
        size if size == 0.0 || (0.01..1e4).contains(&size) => {
            format!(
                "{number:.*}",
                (digits + usize::from(size < 0.1 && size > 0.0))
                    .saturating_sub(size.max(1.0).log10() as usize + 1)
            )
        }
        _ => format!("{number:.*e}", digits.saturating_sub(2)),
    };
    written.replace('-', "−")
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

/// Numbers with commas between them, which read back exactly.
pub(crate) fn list(numbers: &[f64]) -> String {
    numbers.iter().map(|&number| exact(number)).collect::<Vec<String>>().join(",")
}

/// The shortest text that reads back exactly, with an exponent only where it helps.
pub(crate) fn exact(number: f64) -> String {
    if number == 0.0 || (1e-4..1e7).contains(&number.abs()) {
        format!("{}", number + 0.0)
    } else {
        format!("{number:e}")
    }
}

pub(crate) fn brief(number: f64, digits: usize) -> String {
    exact(rounded(number, digits))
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

/// The name that `typed` was most likely meant to be.
pub(crate) fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let synonym = SYNONYMS.iter().find(|(word, _)| *word == typed);
    if let Some(name) = synonym.and_then(|(_, meant)| names.iter().find(|name| *name == meant)) {
        return Some(name);
    }
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let last_part = name.rsplit('.').next().unwrap_or(&name);
        let score = |name: &str| strsim::normalized_damerau_levenshtein(&typed, name);
        score(&name).max(score(last_part))
    };
    let scored = names.iter().map(|&name| (likeness(name), name));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The error for a name that is not among `names`.
pub(crate) fn unknown(what: &str, typed: &str, names: &[&str]) -> Error {
    let cure = match nearest(typed, names) {
        Some(name) => format!("did you mean \"{name}\"?"),
        None => format!("choose from {}", names.join(", ")),
    };
    Error::input(format!("unknown {what} {}; {cure}", quoted(typed)))
}

/// `InternalEnergy` or `[Fe/H]` as a word that is safe anywhere: `internal_energy`, `fe_h`.
pub(crate) fn slug(name: &str) -> String {
    let (mut slug, mut before) = (String::new(), ' ');
    for letter in name.chars().take(60) {
        let starts_word = !before.is_ascii_alphanumeric() || (before.is_lowercase() && letter.is_uppercase());
        if letter.is_ascii_alphanumeric() {
            slug.extend((starts_word && !slug.is_empty()).then_some('_'));
            slug.push(letter.to_ascii_lowercase());
        }
        before = letter;
    }
    slug
}

/// `internal_energy` as `Internal energy`.
pub(crate) fn title(slug: &str) -> String {
    let mut letters = slug.chars().map(|letter| if matches!(letter, '_' | '-') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The value of a choice, as people write it.
pub(crate) fn choice(key: &str) -> String {
    match key {
        "si" | "cgs" | "cpu" | "gpu" | "rk4" => key.to_uppercase(),
        "km" => key.to_owned(),
        "au" => "AU and km/s".to_owned(),
        "kpc" => "kpc and Msun".to_owned(),
        "mpc" => "Gadget in Mpc".to_owned(),
        "nbody" => "N-body".to_owned(),
        "explicit-euler" => "Explicit Euler".to_owned(),
        "file" => "As in the file".to_owned(),
        key => title(key),
    }
}

/// The name, with a number after it if it is taken.
pub(crate) fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2u32..).map(|number| format!("{name}_{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// A name from a file, for a declaration. Each different one is kept until the program ends.
pub(crate) fn lasting(name: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = kept.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    kept.insert(lasting);
    lasting
}

pub(crate) fn lasting_list(names: &[&'static str]) -> &'static [&'static str] {
    static KEPT: Mutex<BTreeSet<&[&str]>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = kept.get(names).copied().unwrap_or_else(|| names.to_vec().leak());
    kept.insert(lasting);
    lasting
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(grouped(10_000_000), "10,000,000");
        assert_eq!(grouped(999), "999");
        assert_eq!(brief(6.6743e-20, 4), "6.674e-20");
        assert_eq!(brief(0.25, 3), "0.25");
        assert_eq!(exact(-0.0), "0");
        assert_eq!(
            [to_multiple(3.519_700_1, 0.004), to_multiple(12_345.0, 200.0), to_multiple(0.1, 0.0)],
            [3.52, 12_300.0, 0.1]
        );
        assert_eq!(
            [1.0, -12.345, 0.012_345, 3e-8].map(|number| reading(number, 4)),
            ["1.000", "−12.35", "0.0123", "3.00e−8"]
        );
    }

    #[test]
    fn the_nearest_name_is_suggested_only_when_near() {
        let names = ["count", "G", "look.exposure"];
        assert_eq!(nearest("cuont", &names), Some("count"));
        assert_eq!(nearest("g", &names), Some("G"));
        assert_eq!(nearest("exposure", &names), Some("look.exposure"));
        assert_eq!(nearest("xyzzy", &names), None);
    }
}
