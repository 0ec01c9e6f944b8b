//! Names: suggesting the one that was meant, and converting between keys and labels.

use super::typed::quoted;
use crate::base::error::Error;

/// Words that other programs use, and our names for the same things. Likeness alone would suggest wrong ones.
const SYNONYMS: [(&str, &str); 6] = [
    ("eps", "softening"),
    ("epsilon", "softening"),
    ("n", "count"),
    ("theta", "tolerance"),
    ("pc", "cluster"),
    ("velocity", "speed"),
];

/// The slugs of astronomers' symbols, which do not read as words.
const SYMBOLS: [(&str, &str); 5] =
    [("fe_h", "[Fe/H]"), ("feh", "[Fe/H]"), ("alpha_fe", "[α/Fe]"), ("bp_rp", "BP−RP"), ("b_v", "B−V")];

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
    if let Some((_, symbol)) = SYMBOLS.iter().find(|(own, _)| *own == slug) {
        return (*symbol).to_owned();
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_suggested_only_when_near() {
        let names = ["count", "G", "look.exposure"];
        assert_eq!(nearest("cuont", &names), Some("count"));
        assert_eq!(nearest("g", &names), Some("G"));
        assert_eq!(nearest("exposure", &names), Some("look.exposure"));
        assert_eq!(nearest("xyzzy", &names), None);
    }
}
