//! A cloud's bodies as files and instruments see them.

use super::initial_conditions::FIRST_THROWN_ID;
use super::population::Population;
use crate::analysis::{Census, ForceLaw, Member, Nucleus, StorySample};
use crate::appearance::Style;
use crate::base::bodies::{Bodies, Details, Extra, Kinds, Numbers, Species};
use crate::physics::particles::{ID, OBJECT, Particle, Particles};
use crate::physics::sph::{BIRTH_TIME, DENSITY, ENERGY};
use crate::physics::system::System;
use crate::physics::system::measure;
use std::sync::Arc;

/// The indices of the bodies in the order of output: the rows of a file in its own order, and then all others.
pub(super) fn order(bodies: &Particles, table: Option<&Arc<Bodies>>) -> impl Iterator<Item = usize> + use<> {
    const ABSENT: u32 = u32::MAX;
    let (mut listed, rows) = (Vec::new(), table.map_or(0, |table| table.len()));
    if table.is_some() {
        listed.resize(rows, ABSENT);
        for (index, &id) in (0..).zip(bodies.attributes.get(&ID)) {
            // A row that is taken already could come only from a damaged saved run.
            match listed[..rows].get_mut(id as usize).filter(|place| **place == ABSENT) {
                Some(place) => *place = index,
                None => listed.push(index),
            }
        }
        listed.retain(|&index| index != ABSENT);
    }
    (0..bodies.len()).map(move |place| listed.get(place).map_or(place, |&index| index as usize))
}

/// The columns besides motion and mass: those of a file, with rows added for any other bodies, and
/// those of the gas. Generated bodies have types only if some are dark matter or gas.
pub(super) fn details(system: &System, table: Option<&Arc<Bodies>>) -> Details {
    let order = Vec::from_iter(order(&system.bodies, table).map(|index| index as u32));
    let mut details = match table {
        Some(table) => of_file(&system.bodies, table, &order),
        None => of_scene(&system.bodies, &order),
    };
    if system.gas.is_present() {
        add_gas(&mut details, system, table.map(|table| &**table), &order);
    }
    details
}

fn of_scene(bodies: &Particles, order: &[u32]) -> Details {
    let (ids, objects, species) =
        (bodies.attributes.get(&ID), bodies.attributes.get(&OBJECT), bodies.attributes.species());
    let column = |value: &dyn Fn(usize) -> u32| {
        Numbers::U32(order.iter().map(|&index| value(index as usize)).collect())
    };
    let mut details = Details {
        ids: column(&|index| ids[index].wrapping_add(1)),
        extras: vec![Extra { name: "object".to_owned(), values: column(&|index| objects[index].into()) }],
        ..Details::default()
    };
    if bodies.attributes.has_any([Species::DarkMatter, Species::Gas]) {
        details.kinds = Kinds { codes: Vec::new(), ..Kinds::of_gadget(vec![Kinds::DISK]) };
        details.kinds.extend(order.iter().map(|&index| species(index as usize)));
    }
    details
}

fn of_file(bodies: &Particles, table: &Bodies, order: &[u32]) -> Details {
    let (ids, style) = (bodies.attributes.get(&ID), Style::load(&bodies.attributes));
    let rows = Vec::from_iter(
        order.iter().map(|&index| ids[index as usize]).take_while(|&id| (id as usize) < table.len()),
    );
    let (mut details, others) = (table.details.identities(&rows), &order[rows.len()..]);
    details.carry(&table.details, (0..order.len()).map(|place| rows.get(place).map(|&row| row as usize)));
    let others = others.iter().map(|&index| (ids[index as usize], style(index as usize)));
    if others.len() == 0 {
        return details;
    }
    if !details.ids.is_empty() {
        let last = (0..table.len()).map(|row| table.details.ids.whole(row)).max().unwrap_or(0);
        let fresh = others
            .clone()
            .map(|(id, _)| last.saturating_add(1 + u64::from(id.wrapping_sub(FIRST_THROWN_ID))));
        details.ids = Numbers::U64((0..rows.len()).map(|row| details.ids.whole(row)).chain(fresh).collect());
    }
    if !details.colors.is_empty() {
        details.colors.extend(others.clone().map(|(_, style)| style.tint.color));
    }
    if !details.names.is_empty() {
        others.clone().for_each(|_| details.names.push(""));
    }
    if details.kinds.codes.is_empty() && others.clone().any(|(_, style)| style.species == Species::DarkMatter)
    {
        details.kinds = Kinds { codes: vec![Kinds::DISK; rows.len()], ..Kinds::of_gadget(vec![Kinds::DISK]) };
    }
    if !details.kinds.names.is_empty() {
        details.kinds.extend(others.map(|(_, style)| style.species));
    }
    details
}

/// Adds the densities and the internal energies of the gas, and the types and the birth times of the stars that formed
/// from it.
fn add_gas(details: &mut Details, system: &System, table: Option<&Bodies>, order: &[u32]) {
    let (attributes, scale) = (&system.bodies.attributes, &system.scale);
    let (species, ids) = (attributes.species(), attributes.get(&ID));
    let (densities, energies, births) =
        (attributes.get(&DENSITY), attributes.get(&ENERGY), attributes.get(&BIRTH_TIME));
    let formed =
        order.iter().enumerate().filter(|&(_, &index)| species(index as usize) == Species::FormedStar);
    details.kinds.turn_into_stars(formed.map(|(row, _)| row));

    let of =
        |wanted: Species, index: usize, value: f64| if species(index) == wanted { value } else { f64::NAN };
    let density_unit = system.gas.source.usual_density / scale.length.powi(3);
    let density = |index: usize| of(Species::Gas, index, f64::from(densities[index]) * density_unit);
    let energy =
        |index: usize| of(Species::Gas, index, f64::from(energies[index]) * scale.speed * scale.speed);
    let stated_births = table.and_then(|table| table.details.extra(Details::BIRTH_TIME));
    let birth = |index: usize| match (births.get(index), stated_births) {
        (Some(&time), _) if species(index) == Species::FormedStar => time,
        (_, Some(stated)) if (ids[index] as usize) < stated.len() => stated.get(ids[index] as usize),
        _ => f64::NAN,
    };
    let forms_stars = system.gas.hydro.is_some_and(|hydro| hydro.efficiency.is_some());
    type Value<'a> = &'a dyn Fn(usize) -> f64;
    let columns: [(&str, bool, Value<'_>); 3] = [
        ("density", system.gas.is_active() && !densities.is_empty(), &density),
        (Details::ENERGY, !energies.is_empty(), &energy),
        (Details::BIRTH_TIME, forms_stars || !births.is_empty() || stated_births.is_some(), &birth),
    ];
    for (name, _, value) in columns.into_iter().filter(|column| column.1) {
        let values = order.iter().map(|&index| value(index as usize)).collect();
        details.extras.retain(|carried| carried.name != name && carried.name != Details::initial(name));
        details.extras.push(Extra { name: name.to_owned(), values });
    }
}

/// The sample that the instruments read, from the `first` bodies. Of several objects it measures the first that has stars.
pub(super) fn census(first: &[Particle], system: &System, population: &Population) -> Census {
    let (attributes, holes) = (&system.bodies.attributes, &population.thrown.holes);
    let (species, objects) = (attributes.species(), attributes.get(&OBJECT));
    let member = |index: usize| Member { body: system.scale.world(first[index]), species: species(index) };
    let measured = objects[holes.len()..first.len()].iter().copied().min().unwrap_or(0);
    let is_measured = |index: usize| {
        objects[index] == measured && (population.has_dark_matter || species(index) != Species::DarkMatter)
    };
    Census::new(
        (holes.len()..first.len()).map(member).collect(),
        system.mass * system.scale.mass - holes.iter().sum::<f64>(),
        Some(ForceLaw {
            g: system.g,
            softening: system.softening,
            is_center_pull: !system.solver().is_newtonian,
        }),
        |number| is_measured(holes.len() + number),
    )
}

/// What the story of a run is told from, as the `first` bodies show it.
pub(super) fn story_sample(first: &[Particle], system: &System, population: &Population) -> StorySample {
    let nuclei = Nucleus::find(population.objects(), &system.bodies.attributes, |index| first[index]);
    let has_disk = population.source.galaxies().is_some() && system.solver().is_newtonian;
    let star_formation =
        measure::gas_totals(system).map_or(0.0, |gas| gas.star_formation_rate * system.scale.time());
    let (species, middle) =
        (system.bodies.attributes.species(), Nucleus::mean(&nuclei, |nucleus| nucleus.center));
    let stars =
        (0..first.len()).filter(|&index| species(index) != Species::DarkMatter).take(StorySample::STARS);
    let disk = has_disk.then(|| census(first, system, population));
    StorySample::new(
        &nuclei,
        disk.as_ref(),
        star_formation,
        stars.map(|index| first[index].position - middle).collect(),
    )
}
