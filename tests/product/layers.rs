//! The shape of the source: imports point down the layers, and no modules import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module may import only those after it, as docs/architecture.md lists them.
const LAYERS: [&str; 17] = [
    "cli",
    "bench",
    "api",
    "app",
    "video",
    "director",
    "scenes",
    "models",
    "appearance",
    "analysis",
    "overlay",
    "render",
    "physics",
    "io",
    "view",
    "gpu",
    "base",
];
const MODELS: [&str; 7] = ["bezier", "nbody", "pendulum", "playback", "point_masses", "spheres", "throw"];

/// A module's or an item's path from the crate's root.
type Name = Vec<String>;

/// Each module's code, without its comments and tests.
fn modules(folder: &Path, own: &[String], found: &mut BTreeMap<Name, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = if stem == "mod" { own.to_vec() } else { [own, &[stem.to_owned()]].concat() };
        if stem == "tests" || (own.is_empty() && ["lib", "main"].contains(&stem)) {
            continue;
        } else if path.is_dir() {
            modules(&path, &name, found);
        } else {
            assert!(!own.is_empty(), "{} is in no folder", path.display());
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            found
                .insert(name, Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n"));
        }
    }
}

/// The paths with two or more segments in some code, where `a::{b, c}` gives `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Name> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let listed = code.match_indices("::{").flat_map(|(at, _)| {
        let prefix = code[..at].rsplit(|letter| !is_in_path(letter)).next().unwrap();
        let items = code[at + 3..].split('}').next().unwrap().split(',');
        items.filter_map(move |item| Some(format!("{prefix}::{}", item.split_whitespace().next()?)))
    });
    let plain =
        code.split(|letter| !is_in_path(letter)).filter(|word| word.contains("::") && !word.ends_with(':'));
    listed.chain(plain.map(str::to_owned)).map(|path| path.split("::").map(str::to_owned).collect()).collect()
}

/// Each module with each item of the crate that it names, as the path where that is defined.
fn imports() -> Vec<(Name, Name)> {
    let mut all = BTreeMap::new();
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut all);
    let mut reexports = BTreeMap::new();
    for (module, code) in &all {
        for path in paths(code).into_iter().filter(|path| all.contains_key(&[module, &path[..1]].concat())) {
            reexports.insert([module, &path[path.len() - 1..]].concat(), [module, &path[..]].concat());
        }
    }
    reexports.retain(|name, _| !all.contains_key(name));
    let mut imports = Vec::new();
    for (module, code) in &all {
        assert!(module[0] == "app" || !code.contains("winit::"), "{module:?} uses winit");
        for path in paths(code) {
            let ups = path.iter().take_while(|segment| *segment == "super").count();
            let name = match &*path[0] {
                "crate" => path[1..].to_vec(),
                "super" => [&module[..module.len() - ups], &path[ups..]].concat(),
                _ => continue,
            };
            imports.push((module.clone(), reexports.get(&name).cloned().unwrap_or(name)));
        }
    }
    imports
}

#[test]
fn imports_point_down_the_layers() {
    let rank = |name: &Name| {
        LAYERS.iter().position(|layer| *layer == name[0]).unwrap_or_else(|| panic!("{name:?} is in no layer"))
    };
    for (module, import) in imports() {
        assert!(rank(&module) <= rank(&import), "{module:?} imports {import:?}");
        assert!(
            module[0] != "physics" || !["io", "view"].contains(&&*import[0]),
            "{module:?} imports {import:?}"
        );
    }
}

/// A module and its own children may use each other. Of two that lie side by side, only one may lead to the other.
#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut edges = BTreeSet::new();
    for (module, import) in imports() {
        let shared = module.iter().zip(&import).take_while(|(a, b)| a == b).count();
        if shared < module.len().min(import.len()) {
            edges.insert((module[..=shared].join("::"), import[..=shared].join("::")));
        }
    }
    assert!(
        edges.contains(&("physics::gravity".to_owned(), "physics::step_error".to_owned())),
        "re-exports are followed"
    );
    // An edge whose end leads nowhere, or whose start nothing leads to, is in no circle.
    let mut left = usize::MAX;
    while edges.len() < std::mem::replace(&mut left, edges.len()) {
        let (starts, ends): (BTreeSet<String>, BTreeSet<String>) = edges.iter().cloned().unzip();
        edges.retain(|(from, to)| starts.contains(to) && ends.contains(from));
    }
    assert!(edges.is_empty(), "{edges:#?}");
}

#[test]
fn only_scenes_and_benchmarks_know_a_model_by_name() {
    for (module, import) in imports() {
        let is_a_model = import[0] == "models" && import.get(1).is_some_and(|name| MODELS.contains(&&**name));
        assert!(
            !is_a_model || ["models", "scenes", "bench"].contains(&&*module[0]),
            "{module:?} knows {import:?}"
        );
    }
}

#[test]
fn a_type_has_its_own_methods_in_the_file_that_defines_it() {
    let mut found = BTreeMap::new();
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut found);
    for (module, code) in &found {
        let words = Vec::from_iter(code.split(|letter: char| !letter.is_alphanumeric()));
        for header in code.lines().filter(|line| line.starts_with("impl") && !line.contains(" for ")) {
            let after_generics =
                header.strip_prefix("impl ").or(header.split_once("> ").map(|(_, rest)| rest));
            let name = after_generics.unwrap().trim_start_matches("dyn ").split(['<', ' ']).next().unwrap();
            let defines = |pair: &[&str]| ["struct", "enum", "trait"].contains(&pair[0]) && pair[1] == name;
            assert!(words.windows(2).any(defines), "{} has `{header}`", module.join("::"));
        }
    }
}
