//! Where recordings go, and what they are called.

use crate::base::error::{Error, Result};
use crate::base::files;
use directories::UserDirs;
use std::path::{Path, PathBuf};

/// The endings that one recording may use.
const EXTENSIONS: [&str; 5] = ["mp4", "gif", "png", "toml", ""];

#[derive(Clone, Copy)]
pub(super) enum Folder {
    Videos,
    Pictures,
}

impl Folder {
    fn find(self) -> PathBuf {
        let Some(user) = UserDirs::new() else { return PathBuf::from(".") };
        let (own, usual) = match self {
            Self::Videos => (user.video_dir(), "Videos"),
            Self::Pictures => (user.picture_dir(), "Pictures"),
        };
        own.map_or_else(|| user.home_dir().join(usual), Path::to_owned)
    }

    /// The folder to write in. With a read-only home, that is the working folder.
    fn writable(self) -> Result<PathBuf> {
        let (usual, here) = (self.find(), std::env::current_dir().ok());
        let takes_files = |folder: &PathBuf| {
            std::fs::create_dir_all(folder).is_ok()
                && files::check_writable(&folder.join("masscloud.mp4")).is_ok()
        };
        [usual.clone()].into_iter().chain(here).find(takes_files).ok_or_else(|| {
            Error::failure(format!(
                "cannot write in {} or in the working folder; start masscloud in a folder that you may write in",
                usual.display()
            ))
        })
    }

    /// A path without an extension, such as `galaxy-2026-03-14-092653`, that no file has with any of
    /// ours, and that is not about to be `taken`.
    pub(super) fn new_name(self, source: &Path, taken: impl Fn(&Path) -> bool) -> Result<PathBuf> {
        let folder = self.writable()?;
        let stem =
            format!("{}-{}", plain_name(source), jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S"));
        let mut names =
            (1u64..).map(|n| folder.join(if n == 1 { stem.clone() } else { format!("{stem}-{n}") }));
        let is_free =
            |name: &PathBuf| !taken(name) && EXTENSIONS.iter().all(|end| !name.with_extension(end).exists());
        Ok(names.find(is_free).unwrap_or_default())
    }
}

/// The letters and digits of a source's name, without the date that an earlier recording has.
pub(in crate::app) fn plain_name(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let words = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_year = |word: &str| word.len() == 4 && word.starts_with("20") && word.parse::<u16>().is_ok();
    let name: String =
        words.take_while(|word| !is_year(word)).collect::<Vec<&str>>().join("-").chars().take(40).collect();
    if name.is_empty() { "masscloud".to_owned() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_only_letters_and_digits() {
        let names = ["a/-Zoë's $HOME v1.2.csv", "galaxy-2026-03-14-092653.toml", "--.txt"];
        assert_eq!(names.map(|name| plain_name(Path::new(name))), ["Zoë-s-HOME-v1-2", "galaxy", "masscloud"]);
    }
}
