use std::fs;
use std::path::{Path, PathBuf};

/// A module may import only those after it, as docs/architecture.md lists them.
const LAYERS: [&str; 12] = [
    "cli",
    "simulation",
    "bench",
    "app",
    "record",
    "overlay",
    "director",
    "scenes",
    "models",
    "io",
    "instruments",
    "render",
];

const MODELS: [&str; 7] = ["bezier", "cloud", "few", "movie", "pendulum", "spheres", "throw"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each file's path, its top module and its text.
fn modules() -> impl Iterator<Item = (PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    sources(&root).into_iter().filter(|path| !path.ends_with("lib.rs")).map(move |path| {
        let top = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        (path.clone(), top.trim_end_matches(".rs").to_owned(), fs::read_to_string(&path).unwrap())
    })
}

/// The names that come right after a path such as `crate::`.
fn named_in<'a>(text: &'a str, path: &'a str) -> impl Iterator<Item = &'a str> {
    let first_word =
        |text: &'a str| text.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    text.split(path).skip(1).flat_map(move |rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    })
}

#[test]
fn imports_point_down_and_only_the_app_knows_winit() {
    for (path, module, text) in modules() {
        for above in LAYERS.iter().take_while(|layer| **layer != module) {
            assert!(
                named_in(&text, "crate::").all(|name| name != *above),
                "{} imports {above}",
                path.display()
            );
        }
        assert!(module == "app" || !text.contains("winit::"), "{} uses winit", path.display());
    }
}

#[test]
fn only_scenes_and_benchmarks_know_a_model_by_name() {
    let is_test = |path: &Path| path.iter().any(|part| part == "tests");
    for (path, module, text) in
        modules().filter(|(path, ..)| !is_test(path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap()))
    {
        let named = named_in(&text, "models::").find(|name| MODELS.contains(name));
        assert!(
            ["models", "scenes", "bench"].contains(&&*module) || named.is_none(),
            "{} knows {named:?}",
            path.display()
        );
    }
}
