//! The whole file in a saved run, which then needs no other. These names are part of that format.

use super::DataScene;
use super::model::ModelChoice;
use super::params::choice;
use crate::base::bodies::{Bodies, Details, Extra, Kinds, Numbers, TextColumn, Vectors};
use crate::base::error::Result;
use crate::base::state::{self, State};
use crate::base::units::{Scales, Units};
use crate::io::{About, Stated};
use crate::models::keys::SOLVER;
use crate::models::nbody::FileBodies;
use glam::DVec3;
use std::sync::Arc;

const AS_SAVED: &str = "the run was saved that way";

fn put_lines<'a>(state: &mut State, name: &str, lines: impl Iterator<Item = &'a str>) {
    state.put(name, lines.map(|line| line.replace('\n', " ") + "\n").collect::<String>().as_bytes());
}

/// A column with no rows, or with `len` of them.
fn rows<'a, N: state::Number, T: bytemuck::Pod>(state: &'a State, name: &str, len: usize) -> Result<&'a [T]> {
    let numbers: &[N] = state.get(name)?;
    let rows = if numbers.is_empty() { Some(&[][..]) } else { bytemuck::try_cast_slice(numbers).ok() };
    rows.filter(|rows| rows.is_empty() || rows.len() == len).ok_or_else(|| state::unusable(name))
}

pub(crate) fn save(scene: &DataScene, state: &mut State) {
    let FileBodies { bodies, fills_a_box, .. } = scene.running();
    let Bodies { positions, velocities, masses, details } = &*bodies;
    for (name, vectors) in [("file.position", positions), ("file.velocity", velocities)] {
        let column: &mut [[f64; 3]] = state.column(name, 3 * vectors.len()).as_chunks_mut().0;
        column.iter_mut().enumerate().for_each(|(row, vector)| *vector = vectors.get(row).to_array());
    }
    state.put("file.mass", &Vec::from_iter(masses.iter()));
    state.put("file.color", details.colors.as_flattened());
    state.put("file.id", &Vec::from_iter((0..details.ids.len()).map(|row| details.ids.whole(row))));
    state.put("file.type", &details.kinds.codes);
    put_lines(state, "file.types", details.kinds.names.iter().map(String::as_str));
    put_lines(state, "file.names", details.names.iter());
    put_lines(state, "file.extras", details.extras.iter().map(|extra| &*extra.name));
    for (index, extra) in details.extras.iter().enumerate() {
        if extra.values.is_whole() {
            let values = Vec::from_iter((0..extra.values.len()).map(|row| extra.values.whole(row)));
            state.put(&format!("file.whole_extra.{index}"), &values);
        } else {
            state.put(&format!("file.extra.{index}"), &Vec::from_iter(extra.values.iter()));
        }
    }
    for (index, TextColumn { name, values }) in details.texts.iter().enumerate() {
        put_lines(state, &format!("file.text.{index}"), [&**name].into_iter().chain(values.iter()));
    }
    let Stated { scales, is_object, .. } = scene.about.stated;
    let scales = scene.units.cgs.map_or(scales, Scales::of);
    state.put("file.scales", &[scales.length, scales.mass, scales.speed].map(Option::unwrap_or_default));
    state.put("file.comoving_object", &[fills_a_box, is_object].map(u8::from));
    state.put("file.few", &[u8::from(scene.is_few())]);
    state.put("file.format", scene.about.format.as_bytes());
    state.put("file.units", scene.units.key.as_bytes());
    state.put("file.g", &[scene.units.g]);
    state.put("file.columns", scene.about.columns.as_deref().unwrap_or_default().as_bytes());
    state.put("file.assumed", scene.about.assumed.join("\n").as_bytes());
    state.put("file.solver", scene.solver.as_bytes());
    state.put("file.softening", &[scene.softening]);
    state.put("file.turning_radius", &[scene.original.turning_radius]);
}

/// The file in a saved run, if it has one.
pub(crate) fn restore(state: &State) -> Result<Option<DataScene>> {
    if !state.has("file.position") {
        return Ok(None);
    }
    let (bodies, key) = (restore_bodies(state)?, state.text("file.units")?);
    let scales = Scales::of(state.array("file.scales")?);
    let named = Units::ALL.into_iter().find(|units| units.key == key);
    let units = named
        .or(scales.system(!bodies.masses.is_empty(), !bodies.velocities.is_empty()))
        .or(scales.length_alone());
    let units = units.ok_or_else(|| state::unusable("file.units"))?;
    let solver = state.text("file.solver")?;
    let [fills_a_box, is_object] = state.array::<u8, 2>("file.comoving_object")?.map(|flag| flag != 0);
    Ok(Some(DataScene {
        model: Some(if state.one::<u8>("file.few")? != 0 {
            ModelChoice::few(AS_SAVED)
        } else {
            ModelChoice::cloud(AS_SAVED)
        }),
        solver: choice(&SOLVER.spec, solver).ok_or_else(|| state::unusable("file.solver"))?,
        about: About {
            format: state.text("file.format")?.to_owned(),
            columns: Some(state.text("file.columns")?.to_owned()).filter(|columns| !columns.is_empty()),
            assumed: state.text("file.assumed")?.lines().map(str::to_owned).collect(),
            stated: Stated { scales, is_object, ..Stated::default() },
            ..About::default()
        },
        units: Units { g: state.one("file.g")?, ..units },
        series: None,
        conversion: None,
        periodic: None,
        obstacle: None,
        doubt: None,
        summary: bodies.summary(),
        softening: state.one("file.softening")?,
        original: FileBodies {
            bodies: Arc::new(bodies),
            turning_radius: state.one("file.turning_radius")?,
            fills_a_box,
            stride: 1,
        },
    }))
}

fn restore_bodies(state: &State) -> Result<Bodies> {
    let len = Some(state.get::<f64>("file.position")?.len() / 3)
        .filter(|&len| len > 0)
        .ok_or_else(|| state::unusable("file.position"))?;
    let vectors = |name: &str| {
        rows::<f64, DVec3>(state, name, len).map(|rows| rows.iter().copied().collect::<Vectors>())
    };
    let numbers = |name: &str| rows::<f64, f64>(state, name, len).map(|rows| Numbers::F64(rows.to_vec()));
    let lines = |name: &str| state.text(name).map(str::lines);
    let kinds = Kinds {
        codes: rows::<u8, u8>(state, "file.type", len)?.to_vec(),
        names: lines("file.types")?.map(str::to_owned).collect(),
    };
    if kinds.names.len() > Kinds::MOST
        || kinds.codes.iter().any(|&code| usize::from(code) >= kinds.names.len())
    {
        return Err(state::unusable("file.type"));
    }
    let extra = |(index, name): (usize, &str)| {
        let whole = format!("file.whole_extra.{index}");
        let values = if state.has(&whole) {
            Numbers::U64(state.exactly(&whole, len)?.to_vec())
        } else {
            Numbers::F64(state.exactly(&format!("file.extra.{index}"), len)?.to_vec())
        };
        Ok(Extra { name: name.to_owned(), values })
    };
    // A column of text starts with its name.
    let text = |column: String| {
        let mut lines = state.text(&column)?.lines();
        Ok(TextColumn { name: lines.next().unwrap_or_default().to_owned(), values: lines.collect() })
    };
    let texts = (0..).map(|index: usize| format!("file.text.{index}")).take_while(|column| state.has(column));
    let details = Details {
        texts: texts.map(text).collect::<Result<_>>()?,
        ids: Numbers::U64(rows::<u64, u64>(state, "file.id", len)?.to_vec()),
        colors: rows::<u8, [u8; 3]>(state, "file.color", len)?.to_vec(),
        names: lines("file.names")?.collect(),
        extras: lines("file.extras")?.enumerate().map(extra).collect::<Result<_>>()?,
        kinds,
        ..Details::default()
    };
    Ok(Bodies {
        positions: vectors("file.position")?,
        velocities: vectors("file.velocity")?,
        masses: numbers("file.mass")?,
        details,
    })
}
