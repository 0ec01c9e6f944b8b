//! docs/parameters.md is made of the declarations. `MASSCLOUD_WRITE_DOCS=1 cargo test --release reference` writes it.

use super::*;
use crate::base::params::{Effect, Kind, Settings, Value};
use crate::base::text;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/parameters.md");
const INTRODUCTION: &str = "\
# Parameters

Each key works with `--set KEY=VALUE`, in [scene files](files.md), and from [Python](python.md) and [Rust](library.md). Values are in
the source's own units. `masscloud scenes NAME` lists one source's keys, with all its defaults. This page is generated.

`speed`, `look.…` and `camera.…` change only the picture. Other keys change the physics from the next step on, but those marked ↻
rebuild the initial conditions, and those marked † apply only as the source opens.
";
/// Each with a key that only its scenes have. A family comes before any that contains it.
const FAMILIES: [(&str, &str); 5] = [
    ("gas scenes", "eos"),
    ("clouds", "look.star"),
    ("orbit labs", "start"),
    ("pendulums", "stiffness"),
    ("rooms", "width"),
];
const TABLE: &str = "files";
const SNAPSHOTS: &str = "series";
const FEW: &str = "files with `model=few`";

fn unit(dimension: Dimension) -> String {
    match dimension {
        Dimension::None => String::new(),
        Dimension::Fixed(unit) => format!(" ({unit})"),
        Dimension::Gravitation => " (length³/mass/time²)".to_owned(),
        Dimension::Pace => " (time/s)".to_owned(),
        other => format!(" ({other:?})").to_lowercase(),
    }
}

/// All of a row but its default. A file's bodies set some limits.
fn row(spec: &Spec, is_file: bool) -> [String; 3] {
    let mark = match spec.effect {
        Effect::View | Effect::Live => "",
        Effect::Reform => "↻",
        Effect::Reopen => "†",
    };
    let bound = |number: f64| {
        if number.abs() < 1e6 { text::exact(number) } else { format!("{number:.2e}").replace(".00", "") }
    };
    let range = match spec.kind {
        _ if is_file && spec.key == "count" => String::new(),
        Kind::Whole(min, max) => format!("{min}…{}", bound(max as f64)),
        Kind::Number(min, max) => format!("{}…{}", bound(min), bound(max)),
        Kind::Choice(names) => names.join(", "),
        Kind::Flag | Kind::Color | Kind::Objects | Kind::Points | Kind::Text => String::new(),
    };
    let values = format!("{range}{}", unit(spec.unit));
    let values = if values.is_empty() { values } else { format!("; {}", values.trim()) };
    [format!("`{}`{mark}", spec.key), values, spec.help.replace('|', "\\|")]
}

fn code(value: &Value) -> String {
    let text = value.to_string();
    if text.is_empty() { "none".to_owned() } else { format!("`{text}`") }
}

fn briefly(mut names: Vec<String>, families: &[(&str, Vec<String>)]) -> String {
    for (title, members) in families.iter().rev() {
        if members.iter().all(|member| names.contains(member)) {
            names.retain(|name| !members.contains(name));
            names.insert(0, title.to_string());
        }
    }
    names.join(", ")
}

fn page(sources: &[(String, Settings)]) -> String {
    let is_file = |name: &str| !name.starts_with('`');
    let owners = |wanted: &[String; 3]| {
        let own = |(name, defaults): &(String, Settings)| {
            let (_, value) = defaults.iter().find(|(spec, _)| row(spec, is_file(name)) == *wanted)?;
            Some((name.clone(), code(value)))
        };
        Vec::from_iter(sources.iter().filter_map(own))
    };
    // A section for each set of sources that share some rows, and for each source the defaults that are its own.
    let (mut sections, mut seen) = (Vec::<(Vec<String>, String)>::new(), Vec::new());
    let mut departures = vec![Vec::new(); sources.len()];
    for (name, spec) in sources.iter().flat_map(|(name, all)| all.iter().map(move |(spec, _)| (name, spec))) {
        let own = row(spec, is_file(name));
        if seen.contains(&own) {
            continue;
        }
        let (names, defaults): (Vec<String>, Vec<String>) = owners(&own).into_iter().unzip();
        let by_file = names.iter().all(|name| is_file(name)) && (spec.accepts_auto() || spec.key == "count");
        let is_look = spec.key.contains('.');
        let usual = defaults
            .iter()
            .rev()
            .max_by_key(|&one| defaults.iter().filter(|&other| other == one).count())
            .unwrap();
        for (name, default) in
            names.iter().zip(&defaults).filter(|(_, default)| *default != usual && !is_look)
        {
            departures[sources.iter().position(|source| source.0 == *name).unwrap()].push(format!(
                "`{}={}`",
                spec.key,
                default.trim_matches('`')
            ));
        }
        let index = sections.iter().position(|section| section.0 == names).unwrap_or_else(|| {
            sections.push((names, String::new()));
            sections.len() - 1
        });
        let ([key, values, help], usual) = (&own, if by_file { "varies" } else { usual });
        sections[index].1 += &format!("| {key} | {usual}{values} | {help} |\n");
        seen.push(own);
    }
    sections.sort_by_key(|(names, _)| std::cmp::Reverse(names.len()));
    let families = FAMILIES.map(|(title, key)| {
        let members = sources.iter().filter(|(name, all)| !is_file(name) && all.position(key).is_some());
        (title, Vec::from_iter(members.map(|(name, _)| name.clone())))
    });
    let mut page = INTRODUCTION.to_owned() + "\n";
    page.extend(
        families
            .iter()
            .map(|(title, members)| format!("- *{}* are {}.\n", text::title(title), members.join(", "))),
    );
    // Sections of a few rows share one table.
    let (small, large): (Vec<_>, Vec<_>) =
        sections.into_iter().partition(|(_, rows)| rows.lines().count() < 5);
    for (names, rows) in large {
        let title =
            if names.len() == sources.len() { "every source".to_owned() } else { briefly(names, &families) };
        page += &format!("\n## For {title}\n\n| key | default; values | meaning |\n|---|---|---|\n{rows}");
    }
    page += "\n## For other sources\n\n| key | default; values | meaning |\n|---|---|---|\n";
    page.extend(
        small.into_iter().map(|(names, rows)| format!("| **{}** |\n{rows}", briefly(names, &families))),
    );
    page += "\n## Other defaults\n\nScenes also have their own camera and look. A file's defaults [depend on its bodies](data.md#other-defaults), and each of its types has [two keys](data.md#appearance).\n\n| scene | defaults |\n|---|---|\n";
    for ((name, _), own) in
        sources.iter().zip(departures).filter(|((name, _), own)| !is_file(name) && !own.is_empty())
    {
        page += &format!("| {name} | {} |\n", own.join(", "));
    }
    page
}

#[test]
fn the_parameter_reference_is_what_the_declarations_say() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("a_1.csv");
    for name in ["a_1.csv", "a_2.csv"] {
        std::fs::write(folder.path().join(name), "x,y,z,vx,vy,vz,m\n0,0,0,0,0,0,1\n1,0,0,0,1,0,0.1\n")
            .unwrap();
    }
    let scenes =
        crate::scenes::names().into_iter().map(|name| (format!("`{name}`"), Request::new(name, &[])));
    let files = [
        (TABLE, Request::new(&table, &[("model", "cloud")])),
        (FEW, Request::new(&table, &[])),
        (SNAPSHOTS, Request::new(folder.path(), &[])),
    ];
    let requests = scenes.into_iter().chain(files.map(|(name, request)| (name.to_owned(), request)));
    let page = page(&Vec::from_iter(
        requests.map(|(name, request)| (name, Source::open(request).unwrap().defaults)),
    ));
    if std::env::var_os("MASSCLOUD_WRITE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace('\r', "");
    assert!(written == page, "docs/parameters.md is out of date; run this test with MASSCLOUD_WRITE_DOCS=1");
}
