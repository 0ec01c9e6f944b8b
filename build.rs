//! Resolves the shaders' imports. Also names this build by its sources and its compiler, so that a take can tell
//! whether it will replay exactly.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn hash_all(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries: Vec<PathBuf> =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_all(entry, hasher))
}

/// Returns a shader with each `#import NAME` line replaced by NAME.wgsl from the same folder. No file comes twice.
fn with_imports(path: &Path, seen: &mut HashSet<PathBuf>) -> io::Result<String> {
    if !seen.insert(path.to_owned()) {
        return Ok(String::new());
    }
    let text =
        fs::read_to_string(path).map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))?;
    let expand = |line: &str| match line.strip_prefix("#import ") {
        Some(name) => with_imports(&path.with_file_name(format!("{name}.wgsl")), seen),
        None => Ok(format!("{line}\n")),
    };
    text.lines().map(expand).collect()
}

/// Writes each shader in a folder to the same path under `out`, with its imports resolved.
fn compose_shaders(folder: &Path, out: &Path) -> io::Result<()> {
    fs::create_dir_all(out.join(folder))?;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            compose_shaders(&path, out)?;
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            fs::write(out.join(&path), with_imports(&path, &mut HashSet::new())?)?;
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    compose_shaders(Path::new("shaders"), Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")))?;
    let mut hasher = DefaultHasher::new();
    for input in ["src", "shaders", "Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash_all(input, &mut hasher)?;
    }
    let compiler = env::var_os("RUSTC").unwrap_or("rustc".into());
    Command::new(compiler).arg("--version").output()?.stdout.hash(&mut hasher);
    println!("cargo::rustc-env=MASSCLOUD_BUILD={}+{:08x}", env!("CARGO_PKG_VERSION"), hasher.finish() >> 32);
    Ok(())
}
