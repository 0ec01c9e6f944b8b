//! Recognizes the snapshots of one run in a folder by their names.

use crate::base::files;
use crate::io::gadget4;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Numbered files that hold no bodies.
const OTHER_EXTENSIONS: [&str; 10] =
    ["png", "jpg", "gif", "mp4", "toml", "masscloud", "log", "out", "err", "xmf"];

/// A file's name without its numbers, and those numbers.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(super) struct Name {
    pub(super) family: String,
    pub(super) numbers: Vec<f64>,
}

impl Name {
    pub(super) fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // The 5 of .hdf5 is no number.
        let is_extension =
            |&at: &usize| name[at + 1..].starts_with(char::is_alphabetic) && name.len() - at <= 10;
        let (stem, extension) = name.split_at(name.rfind('.').filter(is_extension).unwrap_or(name.len()));
        let (mut family, mut numbers, mut rest) = (String::new(), Vec::new(), stem);
        // In snap_007.2 and snap_007.2.hdf5 the 2 is a part of a set, and in t_0.25.csv a fraction.
        let has_fractions = !["", ".hdf5", ".h5"].contains(&extension);
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
            let whole = start + digits(&rest[start..]);
            let fraction =
                rest[whole..].strip_prefix('.').map(digits).filter(|&count| count > 0 && has_fractions);
            let end = whole + fraction.map_or(0, |count| count + 1);
            family.extend([&rest[..start], "*"]);
            numbers.extend(rest[start..end].parse::<f64>());
            rest = &rest[end..];
        }
        family += rest;
        Self { family: family + extension, numbers }
    }
}

/// A folder to search, and the names to match.
#[derive(Clone, Debug)]
pub(super) struct Search {
    folder: PathBuf,
    /// The names to match, in which `*` stands for any text.
    patterns: Vec<String>,
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inside
        .and_then(|inside| middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1)))
        .is_some()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path())
}

impl Search {
    /// Returns the search for a folder, a pattern, or the name that numbered files were written under.
    pub(super) fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return Some(Self { folder: path.to_owned(), patterns: vec!["*".to_owned()] });
        }
        let name = path.file_name().filter(|_| !path.exists())?.to_string_lossy();
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let patterns = match name.contains('*') {
            true => vec![name.to_string()],
            false => ["-", "_", "."].map(|mark| format!("{stem}{mark}0*{extension}")).into_iter().collect(),
        };
        let mut search = Self { folder: files::folder_of(path).to_owned(), patterns };
        let is_there = name.contains('*') || !search.families().is_empty();
        search
            .patterns
            .iter_mut()
            .filter(|_| !name.contains('*'))
            .for_each(|pattern| *pattern = pattern.replace("0*", "*"));
        is_there.then_some(search)
    }

    /// The numbered files, in order, under the name that they share. The likeliest come first.
    pub(super) fn families(&self) -> Vec<(String, Vec<PathBuf>)> {
        let is_wanted = |path: &PathBuf| {
            self.patterns
                .iter()
                .any(|pattern| matches(pattern, &path.file_name().unwrap_or_default().to_string_lossy()))
        };
        let below = |path: PathBuf, is_entered: fn(&str) -> bool| -> Vec<PathBuf> {
            if is_entered(&path.file_name().unwrap_or_default().to_string_lossy()) {
                entries(&path).collect()
            } else {
                vec![path]
            }
        };
        let paths = entries(&self.folder)
            .filter(is_wanted)
            .flat_map(|path| below(path, |name| name == gadget4::OUTPUT));
        let paths = paths.flat_map(|path| match lone_snapshot(&path) {
            Some(_) => below(path, |_| true),
            None => below(path, |name| name.starts_with("snapdir")),
        });
        let mut named: Vec<(Name, PathBuf)> = paths.map(|path| (Name::of(&path), path)).collect();
        named.retain(|(name, path)| {
            !name.numbers.is_empty()
                && path.is_file()
                && !OTHER_EXTENSIONS.contains(&&*files::extension(path))
        });
        named.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        let mut families: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        named.into_iter().for_each(|(name, path)| families.entry(name.family).or_default().push(path));
        let mut families = Vec::from_iter(families);
        families.sort_by_key(|(family, paths)| (!family.contains("snap"), usize::MAX - paths.len()));
        families
    }

    /// The path of an exported job's initial conditions, if there are any.
    pub(super) fn start(&self) -> Option<PathBuf> {
        Some(self.folder.join(gadget4::START)).filter(|path| self.patterns == ["*"] && path.is_file())
    }
}

/// The first file of SWIFT's distributed snapshot, which is a folder of files that are named as it is.
pub(crate) fn lone_snapshot(folder: &Path) -> Option<PathBuf> {
    let name = folder.file_name()?.to_str().filter(|name| name.ends_with(|c: char| c.is_ascii_digit()))?;
    Some(folder.join(format!("{name}.0.hdf5"))).filter(|first| first.is_file())
}

/// The pattern for a file's fellows, if it has any beyond the `parts` of its own set.
pub(crate) fn pattern_around(path: &Path, parts: usize) -> Option<PathBuf> {
    let (Name { family, numbers }, folder) = (Name::of(path), files::folder_of(path));
    let fellows = || entries(folder).filter(|other| Name::of(other).family == family).count();
    (!numbers.is_empty() && fellows() > parts).then(|| path.with_file_name(&family))
}
