//! A cloud's bodies as files and instruments see them.

use super::population::{FIRST_THROWN_ID, Population};
use crate::analysis::{Census, Law, Member};
use crate::appearance::Style;
use crate::base::bodies::{Bodies, Details, Kinds, Numbers, Species};
use crate::physics::particles::{ID, OBJECT, Particle, Particles};
use crate::physics::system::System;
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

/// The columns of a file that still hold, with rows added for any other bodies. Generated bodies have types only if
/// some are dark matter.
pub(super) fn details(bodies: &Particles, table: Option<&Arc<Bodies>>) -> Details {
    let (ids, style, empty) =
        (bodies.attributes.get(&ID), Style::load(&bodies.attributes), Bodies::default());
    let (mut order, table) = (order(bodies, table).peekable(), table.map_or(&empty, |table| &**table));
    let is_row = |&index: &usize| (ids[index] as usize) < table.len();
    let rows = Vec::from_iter(std::iter::from_fn(|| order.next_if(is_row)).map(|index| ids[index]));
    let (mut details, others) =
        (table.details.lasting(&rows), Vec::from_iter(order.map(|index| index as u32)));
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

/// The sample that the instruments read, from the `first` bodies. Of several objects it measures the first.
pub(super) fn census(first: &[Particle], system: &System, population: &Population) -> Census {
    let (attributes, holes) = (&system.bodies.attributes, &population.thrown.holes);
    let (species, objects) = (attributes.species(), attributes.get(&OBJECT));
    let member = |index: usize| Member { body: system.scale.world(first[index]), species: species(index) };
    let is_measured = |index: usize| {
        objects[index] == 0 && (population.has_dark_matter || species(index) != Species::DarkMatter)
    };
    Census::new(
        (holes.len()..first.len()).map(member).collect(),
        system.mass * system.scale.mass - holes.iter().sum::<f64>(),
        Some(Law { g: system.g, softening: system.softening, is_center_pull: !system.solver().is_newtonian }),
        |number| is_measured(holes.len() + number),
    )
}
