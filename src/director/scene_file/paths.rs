//! How a scene file names other files: from its own folder, and never by an absolute path.

use super::Assignment;
use crate::base::files;
use crate::base::params::{FILE, MEASURED_FILE};
use crate::scenes;
use std::path::{Component, Path, PathBuf};

/// The file that a scene file's text is in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Container<'a> {
    SceneFile(&'a Path),
    /// A picture or a video, which may be posted, and so must not reveal the user's folders.
    SharedMedia(&'a Path),
}

fn is_built_in_scene(name: &Path) -> bool {
    name.to_str().and_then(scenes::find).is_some()
}

/// The path from the working folder to what `file` calls `name`. A bare name that is not beside the
/// file is also looked for in the working folder.
pub(super) fn resolve(name: &str, file: &Path) -> PathBuf {
    let (name, beside) = (Path::new(name), file.with_file_name("").join(name));
    let here_instead = name.components().count() == 1 && !beside.exists() && name.is_file();
    if is_built_in_scene(name) || here_instead { name.to_owned() } else { beside }
}

/// Returns the settings with `convert` applied to those whose values are paths.
pub(super) fn map_file_setting(set: &[Assignment], convert: impl Fn(&str) -> String) -> Vec<Assignment> {
    let converted = |(key, value): &Assignment| {
        (
            key.clone(),
            if [FILE.spec.key, MEASURED_FILE.spec.key].contains(&&**key) && !value.is_empty() {
                convert(value)
            } else {
                value.clone()
            },
        )
    };
    set.iter().map(converted).collect()
}

/// Returns the path of `target` relative to the container. Shared media get only the file's name, if the path would
/// pass through the root or enter the user's home folder.
pub(super) fn relative_name(container: Container<'_>, target: &Path) -> String {
    let bare = target.file_name().unwrap_or_default().to_string_lossy();
    if is_built_in_scene(target) {
        return bare.into_owned();
    }
    let (Container::SceneFile(file) | Container::SharedMedia(file)) = container;
    let real_folder = |path: &Path| {
        let folder = files::folder_of(path);
        folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default()
    };
    let (from, to) = (real_folder(file), real_folder(target));
    let shared: PathBuf =
        from.components().zip(to.components()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
    let depth = shared.components().count();

    let from_the_root = !shared.components().any(|part| matches!(part, Component::Normal(_))) && shared != to;
    let users_folder = std::env::home_dir().and_then(|folder| folder.canonicalize().ok());
    let through_home = users_folder.is_some_and(|home| to.starts_with(&home) && !shared.starts_with(&home));
    let mut parts: Vec<String> = Vec::new();
    // Paths on two Windows drives share nothing, and have no relative path.
    if depth > 0 && !(matches!(container, Container::SharedMedia(_)) && (from_the_root || through_home)) {
        parts.extend(from.components().skip(depth).map(|_| "..".to_owned()));
        parts.extend(to.iter().skip(depth).map(|part| part.to_string_lossy().into_owned()));
    }
    // "./" keeps the name from being read as a built-in scene.
    if parts.is_empty() && is_built_in_scene(Path::new(&*bare)) {
        parts.push(".".to_owned());
    }
    parts.push(bare.into_owned());
    parts.join("/")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_posted_file_never_spells_out_the_way_from_the_root() {
        let name = |container, target: &str| relative_name(container, Path::new(target));
        let (take, video) = (
            Container::SceneFile(Path::new("/no/videos/a.toml")),
            Container::SharedMedia(Path::new("/no/videos/a.mp4")),
        );
        assert_eq!(name(video, "/no/data/stars.csv"), "../data/stars.csv");
        assert_eq!(name(video, "/such/ann/stars.csv"), "stars.csv");
        assert_eq!(name(take, "/such/ann/stars.csv"), "../../such/ann/stars.csv");
        assert_eq!([name(take, "galaxy"), name(take, "/no/videos/galaxy")], ["galaxy", "./galaxy"]);
    }
}
