use std::fs;
use std::path::{Path, PathBuf};

/// A module may import only those after it, as docs/architecture.md lists them.
const LAYERS: [&str; 11] = [
    "cli",
    "bench",
    "app",
    "record",
    "overlay",
    "director",
    "scenes",
    "models",
    "formats",
    "instruments",
    "render",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_point_down_and_only_the_app_knows_winit() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&root).iter().filter(|path| !path.ends_with("lib.rs")) {
        let module = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let text = fs::read_to_string(path).unwrap();
        let imported: Vec<&str> = (text.split("crate::").skip(1))
            .flat_map(|rest| match rest.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
                None => vec![rest.split(|c: char| !c.is_alphanumeric()).next().unwrap()],
            })
            .collect();
        for above in LAYERS.iter().take_while(|layer| **layer != module) {
            assert!(!imported.contains(above), "{} imports {above}", path.display());
        }
        assert!(module == "app" || !text.contains("winit::"), "{} uses winit", path.display());
    }
}
