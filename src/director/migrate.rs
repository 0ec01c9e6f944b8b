//! Migrations of the scene files, takes and saved runs of earlier releases.

use super::scene_file::{Assignment, Entry, FORK, KEEP, RESTART, STEP, SceneFile};
use crate::base::bodies::Species;
use crate::base::error::Result;
use crate::base::files;
use crate::base::params::Value;
use crate::base::state::{self, Number, State};
use crate::io::{recipe, saved};
use crate::models::keys::{EXACT_OBJECTS, GAS_FRACTION, KEEP_SOLVER};
use crate::physics::sph::params::HYDRO;
use crate::scenes;
use crate::scenes::data::{MODEL, RAW, READING_PARAMS};
use crate::view::fit;
use crate::view::look::FIT;
use crate::view::touch::{STAR, Throw};
use glam::UVec2;
use std::path::Path;

/// Converts a scene file or a take of an earlier format.
pub(super) fn scene_file(mut file: SceneFile) -> SceneFile {
    let format = file.read_format.take();
    if format.is_none_or(|format| format == 1) {
        run_as_stored(&mut file);
    }
    if format == Some(1) {
        keep_framing(&mut file);
        restart_from_edits(&mut file);
        keep_physics(&file.source, &mut file.set);
        let mut set = &mut file.set;
        for entry in file.changes.iter_mut().chain(&mut file.cues) {
            if let Some(source) = &entry.open {
                set = &mut entry.set;
                keep_physics(source, set);
            }
            // In format 1 a throw leaves the solver as it is.
            let keep_solver = (KEEP_SOLVER.spec.key.to_owned(), true.to_string());
            if entry.action.as_deref().and_then(Throw::parse).is_some() && !set.contains(&keep_solver) {
                set.push(keep_solver);
            }
        }
    }
    file
}

/// In format 1 a restart of point masses goes back to their last edit, which must now be made the start.
fn restart_from_edits(file: &mut SceneFile) {
    let last_restart = file.cues.iter().rposition(|cue| cue.action.as_deref() == Some(RESTART)).unwrap_or(0);
    let (mut cues, mut has_start) = (Vec::new(), file.set.iter().any(|(key, _)| key == "look.velocities"));
    for (index, cue) in std::mem::take(&mut file.cues).into_iter().enumerate() {
        let is_edit =
            cue.action.as_deref().is_some_and(|action| ![FORK, KEEP, RESTART, STEP].contains(&action));
        let marker =
            Entry { at: cue.at, side: cue.side, action: Some("start-here".to_owned()), ..Entry::default() };
        has_start &= cue.open.is_none();
        cues.push(cue);
        cues.extend((is_edit && has_start && index < last_restart).then_some(marker));
    }
    file.cues = cues;
}

/// In format 1 no scene is fitted to its video, so a camera that was aimed for a narrow one keeps its view.
fn keep_framing(file: &mut SceneFile) {
    let is_cloud = file.set.iter().any(|(key, _)| key == STAR.spec.key);
    if is_cloud && file.video.size.is_some_and(|size| fit::is_narrow(UVec2::from(size).as_dvec2())) {
        file.set.push((FIT.spec.key.to_owned(), "never".to_owned()));
    }
}

/// In format 1 nothing has gas with pressure, and `model = auto` chooses by the number of a data file's bodies.
fn keep_physics(source: &Path, set: &mut Vec<Assignment>) {
    if let Some(scene) = source.to_str().and_then(scenes::find) {
        let has_gas =
            ["disk", "collision", "andromeda", "compare-solvers", "compare-halo"].contains(&scene.name);
        set.splice(..0, has_gas.then(|| (GAS_FRACTION.spec.key.to_owned(), 0.to_string())));
        // Nor is the sampling noise taken out of a collision's two galaxies.
        let is_collision = ["collision", "compare-solvers"].contains(&scene.name);
        set.splice(..0, is_collision.then(|| (EXACT_OBJECTS.spec.key.to_owned(), false.to_string())));
        return;
    } else if [saved::EXTENSION, "toml"].contains(&&*files::extension(source)) || recipe::has_one(source) {
        return;
    }
    set.insert(0, (HYDRO.spec.key.to_owned(), false.to_string()));
    let stated = set.iter().rfind(|(key, _)| key == MODEL.key).and_then(|(_, typed)| MODEL.parse(typed).ok());
    if stated.is_none_or(|model| model == Value::Auto) {
        set.insert(
            set.iter().rposition(|(key, _)| key == MODEL.key).map_or(0, |at| at + 1),
            (MODEL.key.to_owned(), "by-count".to_owned()),
        );
    }
}

/// A scene file that the program wrote of a data file has every key for reading one. If it lacks only `raw`, it is
/// from before that key, when every snapshot was run as it is stored.
fn run_as_stored(file: &mut SceneFile) {
    let has = |key: &str| file.set.iter().any(|(own, _)| own == key);
    if READING_PARAMS.iter().all(|spec| has(spec.key) != (spec.key == RAW.spec.key)) {
        file.set.push((RAW.spec.key.to_owned(), true.to_string()));
        // With `model = few` every body takes part, so the saved count is dropped and the file's own is used.
        let is_few = file.set.iter().any(|(key, value)| key == "model" && value == "few");
        file.set.retain(|(key, _)| !is_few || key != "count");
    }
}

/// Converts a saved run of an earlier format. Format 2 changed the columns of a cloud, and added gas, the roles and
/// edits of point masses, the room's walls and colors, and the plot of star formation.
pub(super) fn saved_run(state: &mut State, format: u32) -> Result<()> {
    for side in ["", "b."].into_iter().filter(|_| format < 2) {
        add_star_formation_plot(state, side)?;
        if state.has(&format!("{side}shown")) {
            let cloud = cloud_from_format_1(&state.nested(side), &file_species(state)?)?;
            state.nest(side, cloud);
        } else if state.has(&format!("{side}few.id")) {
            // In format 1 every point mass pulls, and has a trail.
            let count = state.get::<u32>(&format!("{side}few.id"))?.len();
            state.put(&format!("{side}few.sources"), &Vec::from_iter(0..count as u32));
            state.put(&format!("{side}few.prominent"), &vec![1u8; count]);
            // Its edits are part of `start`.
            state.put(&format!("{side}few.edits_made"), &[0u64]);
            let [since, ..] = state.array::<f64, 3>(&format!("{side}race.start"))?;
            state.put(&format!("{side}few.law_since"), &[since]);
        } else if state.has(&format!("{side}spheres.clock")) {
            add_walls_and_colors(state, side)?;
        }
    }
    Ok(())
}

/// The pressure of a room of format 1 is measured from the moment that it was saved.
fn add_walls_and_colors(state: &mut State, side: &str) -> Result<()> {
    let name = |name: &str| format!("{side}spheres.{name}");
    let [time, ..] = state.array::<f64, 6>(&name("clock"))?;
    state.put(&name("pressure"), &[0.0]);
    state.put(&name("last_change"), &[time, 0.0, time, 0.0, 0.0]);
    state.put::<f64>(&name("barriers"), &[]);
    state.put::<u8>(&name("colors"), &[]);
    Ok(())
}

fn add_star_formation_plot(state: &mut State, side: &str) -> Result<()> {
    let [rows, curves] = ["logbook.rows", "logbook.curves"].map(|name| format!("{side}{name}"));
    if state.has(&rows) {
        let widened =
            state.get::<f64>(&rows)?.chunks(10).flat_map(|row| row.iter().copied().chain([f64::NAN]));
        state.put(&rows, &Vec::from_iter(widened));
        // The text starts with the list of the plots that are open.
        state.put(&curves, state.text(&curves)?.replacen(']', ",false]", 1).as_bytes());
    }
    Ok(())
}

/// The species of each row of the run's data file, or none if that has no types.
fn file_species(state: &State) -> Result<Vec<u8>> {
    if !state.has("file.type") {
        return Ok(Vec::new());
    }
    let by_code = Vec::from_iter(state.text("file.types")?.lines().map(|name| Species::of_type(name) as u8));
    Ok(state
        .get::<u8>("file.type")?
        .iter()
        .map(|&code| by_code.get(usize::from(code)).copied().unwrap_or(0))
        .collect())
}

/// Format 1 has one set of columns, of which the slots in `shown` are the bodies and the later ones the reserve. A
/// mirrored cloud's first two slots sit at its center, and an odd count shows the second.
fn cloud_from_format_1(old: &State, file_species: &[u8]) -> Result<State> {
    let len = old.get::<f32>("x")?.len();
    let [start, end] = old.array::<u64, 2>("shown")?.map(|slot| slot as usize);
    if start >= end || end > len {
        return Err(state::unusable("shown"));
    }
    let bodies: Vec<usize> = if start == 1 { (2..end).chain([1]).collect() } else { (start..end).collect() };
    let (holes, [thrown_mass, objects, _]) =
        (old.get::<f64>("holes")?, old.array::<f64, 3>("guest_mass_hosts_light")?);

    // Until the first throw an id was the slot. After one, only the first slots had theirs listed.
    let listed = old.get::<u32>("ids")?;
    let unlisted = if listed.is_empty() { 0 } else { 1 << 30 };
    let mut ids =
        Vec::from_iter((0..len).map(|slot| listed.get(slot).copied().unwrap_or(unlisted + slot as u32)));
    let (roles, bulges) = (old.exactly::<u8>("role", len)?, old.exactly::<u8>("bulge", len)?);
    let mut species = Vec::from_iter((0..len).map(|slot| match slot {
        _ if slot < holes.len() => Species::BlackHole as u8,
        _ if bulges[slot] == 1 => Species::BulgeStar as u8,
        _ => roles[slot],
    }));
    if old.has("slot_of_row") {
        for (row, &slot) in old.exactly::<u32>("slot_of_row", len)?.iter().enumerate() {
            *ids.get_mut(slot as usize).ok_or_else(|| state::unusable("slot_of_row"))? = row as u32;
            species[slot as usize] = file_species.get(row).copied().unwrap_or(0);
        }
    }

    // The reserve's masses were kept apart, and dark matter that was switched off had 2⁻⁶⁰ of its own.
    let (kept, shown) = (old.get::<f32>("kept_mass")?, old.exactly::<f32>("mass", len)?);
    let masses = Vec::from_iter((0..len).map(|slot| match *kept.get(slot).unwrap_or(&shown[slot]) {
        mass if roles[slot] == Species::DarkMatter as u8 && mass < 1e-12 => mass * 2f32.powi(60),
        mass => mass,
    }));

    fn put<T: Number>(new: &mut State, sets: &[(&str, Vec<usize>)], name: &str, values: &[T]) {
        for (set, slots) in sets {
            new.put(&format!("{set}.{name}"), &Vec::from_iter(slots.iter().map(|&slot| values[slot])));
        }
    }
    let (mut new, sets) = (State::default(), [("bodies", bodies), ("reserve", (end..len).collect())]);
    for name in ["x", "y", "z", "vx", "vy", "vz"] {
        put::<f32>(&mut new, &sets, name, old.exactly(name, len)?);
    }
    put(&mut new, &sets, "mass", &masses);
    put(&mut new, &sets, "attribute.id", &ids);
    put(&mut new, &sets, "attribute.species", &species);
    put::<u8>(&mut new, &sets, "attribute.object", old.exactly("host", len)?);
    put::<u32>(&mut new, &sets, "attribute.tint", old.exactly("tint", len)?);
    put::<f32>(&mut new, &sets, "attribute.weight", old.exactly("weight", len)?);
    put::<u8>(&mut new, &sets, "attribute.spread", old.exactly("spread", len)?);
    let [mirrored, formed_newtonian] = old.array::<u8, 2>("mirrored_formed_true")?;
    new.put("mirrored", &[mirrored]);
    new.put("formed_newtonian", &[formed_newtonian]);
    new.put("thrown.mass", &[thrown_mass]);
    new.put("thrown.holes", holes);
    new.put::<f64>("centers", &[]);
    new.put("centers.pinned", &[0u32]);
    new.put("thrown.objects", &[objects as u8]);
    new.put::<u32>("gas.particles", &[]);
    new.put("age_and_step", &[0.0; 2]);
    new.put("had_levels", &[0u8]);
    new.put("gas.seed", &[0u64]);
    new.put("gas.clock_radiated", &[0.0; 2]);
    new.put("gas.sound_speed_usual_density", &[f64::NAN; 2]);
    Ok(new)
}
