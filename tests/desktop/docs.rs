//! Every command in the README and the manual is run, and every link leads somewhere.

use crate::common::masscloud;
use crate::screen::Desktop;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Commands that start so are the tests themselves, or examples, which `cargo test` runs.
const TESTS: [&str; 4] = ["tests/", ".ci/run", "cargo test", "cargo run --release --example"];
/// Only the size of a job is cut down.
const SMALLER: [(&str, &str); 3] = [("--size", "128x72"), ("--seconds", "0.1"), ("--repeat", "2")];
const FEWER: &str = "count=2000";

fn pages() -> Vec<(PathBuf, String)> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(docs.chain([Path::new(ROOT).join("README.md")]));
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The lines of the shell blocks, and the commands in the text that have no PLACEHOLDER.
fn commands(page: &str) -> Vec<&str> {
    let inline = page.split("```").step_by(2).flat_map(|text| text.split('`').skip(1).step_by(2));
    let is_placeholder =
        |word: &str| !word.is_empty() && word.bytes().all(|letter| letter.is_ascii_uppercase());
    let is_whole =
        |code: &&str| code.starts_with("masscloud ") && !code.split([' ', '=']).any(is_placeholder);
    blocks(page, "sh").flat_map(str::lines).chain(inline.filter(is_whole)).collect()
}

/// As a shell reads them, without any comment.
fn words(line: &str) -> Vec<String> {
    let output = Command::new("sh").args(["-fc", &format!("printf '%s\\n' {line}")]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn shrink(arguments: &mut Vec<String>) {
    for index in 1..arguments.len() {
        if let Some((_, small)) = SMALLER.iter().find(|(flag, _)| *flag == arguments[index - 1]) {
            arguments[index] = small.to_string();
        } else if arguments[index].starts_with("count=") {
            arguments[index] = FEWER.to_owned();
        }
    }
    let has = |word: &str| arguments.iter().any(|own| own == word);
    let is_long = arguments.iter().any(|word| word.ends_with(".mp4") || word.ends_with(".gif"));
    let missing = SMALLER[..1 + usize::from(is_long)].iter().filter(|(flag, _)| has("render") && !has(flag));
    let missing = Vec::from_iter(missing.flat_map(|(flag, small)| [flag.to_string(), small.to_string()]));
    arguments.extend(missing);
}

/// The files that the pages suppose.
fn furnish(desktop: &Desktop) {
    let home = desktop.folder.path();
    let take = "source = 'plummer'\nset.count = 500\n[[cue]]\nat = 0.1\nset.G = 2";
    fs::write(home.join("take.toml"), take).and_then(|()| fs::create_dir(home.join("output"))).unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("assets"), home.join("assets")).unwrap();
    desktop.call(&["convert", "plummer", "stars.csv", "--set", FEWER]);
    desktop.call(&["run", "plummer", "--set", FEWER, "--steps", "1", "--every", "1", "--out", "end.hdf5"]);
    for number in 0..2 {
        fs::copy(
            home.join(format!("end-0000{number}.hdf5")),
            home.join(format!("output/snap_00{number}.hdf5")),
        )
        .unwrap();
    }
}

fn run(desktop: &Desktop, line: &str, names: &str, benchmarks: bool) {
    let mut words = words(
        &line.replace("cargo run --release -- ", "masscloud ").replace("cargo run --release", "masscloud"),
    );
    let mut command = masscloud(desktop.folder.path());
    let start = words.iter().position(|word| !word.contains('=')).unwrap();
    command.envs(
        words
            .drain(..start)
            .map(|word| word.split_once('=').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap()),
    );
    let mut arguments = words.split_off(1);
    if words[0] != "masscloud" || TESTS.iter().any(|start| line.contains(start)) {
        let install = fs::read_to_string(Path::new(ROOT).join("tests/install")).unwrap();
        let start = [&words[..], &arguments[..arguments.len().min(3)]].concat().join(" ");
        return assert!(
            TESTS.iter().any(|start| line.contains(start)) || install.contains(&start),
            "no test runs {line}"
        );
    }
    let name = arguments.first().cloned().unwrap_or_default();
    if (name == "bench") != benchmarks {
        return;
    }
    shrink(&mut arguments);
    if names.contains(&format!("\n  {name} ")) && !name.is_empty() && !name.starts_with('-') {
        let output = command.args(arguments).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    } else {
        desktop.quit(desktop.launch_as(command.args(arguments), "vulkan").0);
    }
}

fn run_all(benchmarks: bool) {
    let (desktop, mut done) = (Desktop::start(), Vec::new());
    furnish(&desktop);
    let help = String::from_utf8(desktop.call(&["--help"])).unwrap();
    let names = help.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap();
    let pages = pages();
    for line in pages.iter().flat_map(|(_, page)| commands(page)) {
        if !done.contains(&words(line)) {
            println!("{line}");
            run(&desktop, line, names, benchmarks);
            done.push(words(line));
        }
    }
    assert!(done.len() > 30);
}

#[test]
fn every_command_in_the_docs_runs() {
    run_all(false);
}

#[test]
#[ignore = "slow"]
fn every_benchmark_in_the_docs_runs() {
    run_all(true);
}

#[test]
fn every_scene_file_in_the_docs_opens() {
    let (folder, pages) = (crate::common::folder::Folder::with(&[]), pages());
    let is_scene = |block: &&str| block.contains("source = ") || block.contains("[[");
    for block in pages.iter().flat_map(|(_, page)| blocks(page, "toml")).filter(is_scene) {
        let start = if block.contains("source = ") { "" } else { "source = 'galaxy'\n" };
        fs::write(folder.path("a.toml"), format!("{start}{block}")).unwrap();
        assert_eq!(folder.json("info a.toml --set count=500")["count"], 500);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let mut headings = text
                .lines()
                .filter(|line| line.starts_with('#'))
                .map(|line| anchor(line.trim_start_matches('#').trim()));
            assert!(
                target.exists() && (wanted.is_empty() || headings.any(|own| own == wanted)),
                "{link} in {}",
                path.display()
            );
        }
    }
}
