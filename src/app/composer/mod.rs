//! The editor of a scene's objects: which one is selected, and the edits that buttons and keys make.

mod gizmos;
mod last_design;

pub(super) use gizmos::Gizmos;
pub(super) use last_design::{LastDesign, is_the_composer};

use super::object_edit::ObjectEdit;
use super::worker::Status;
use crate::base::color::Srgb;
use crate::base::objects::{self, Object, ObjectKind};
use crate::base::text;
use crate::scenes::objects::orbits::{Orbit, Orbits};
use glam::{DVec2, DVec3};
use std::cell::OnceCell;

/// The colors that mark objects which have none of their own.
const MARKERS: [Srgb; 6] =
    [[134, 178, 255], [255, 190, 115], [130, 225, 170], [240, 140, 200], [200, 170, 255], [240, 230, 130]];
/// A new object starts this many of the largest sizes from the heaviest: a galaxy, and anything lighter.
const DISTANCES: (f64, f64) = (14.0, 8.0);

#[derive(Default)]
pub(super) struct Composer {
    pub(super) selected: Option<usize>,
    /// The objects that the scene starts with, as they are shown, and the forecast that was made for them.
    forecast: Option<Forecast>,
}

struct Forecast {
    objects: Vec<Object>,
    law: [f64; 2],
    orbits: Orbits,
    paths: Vec<Vec<DVec3>>,
    /// The pericenter of each object, once it has been asked for.
    pericenters: Vec<OnceCell<Option<f64>>>,
}

pub(super) fn marker_color(index: usize, object: &Object) -> Srgb {
    object.color.unwrap_or(MARKERS[index % MARKERS.len()])
}

fn is_composed(status: &Status) -> bool {
    status.design.as_ref().is_some_and(|design| design.own.is_some())
}

/// How many of the objects a composed scene starts with.
pub(super) fn starting(status: &Status, objects: &[Object]) -> usize {
    if is_composed(status) { objects.partition_point(|object| object.time <= 0.0) } else { 0 }
}

fn tidy(vector: DVec3) -> DVec3 {
    vector.map(|part| text::to_multiple(part, 1e-3 * vector.length()))
}

/// The place at this distance from a center, in its xy plane, that is farthest from all objects.
fn free_place(objects: &[Object], center: DVec3, distance: f64) -> DVec3 {
    let place = |step: u8| center + DVec2::from_angle(0.35 * f64::from(step)).extend(0.0) * distance;
    let others = objects.iter().filter(|object| object.position != center);
    let middle = objects.iter().map(|object| object.position).sum::<DVec3>() / objects.len() as f64;
    // Of places that are equally clear, those near the middle keep the scene compact.
    let room = |place: &DVec3| {
        others.clone().map(|object| object.position.distance(*place)).fold(1.6 * distance, f64::min)
            - 0.05 * place.distance(middle)
    };
    tidy((0..18).rev().map(place).max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(center))
}

impl Composer {
    fn law(status: &Status) -> [f64; 2] {
        status.design.as_ref().map_or([1.0, 0.0], |design| [design.g, design.softening])
    }

    /// Brings the forecast up to date with these objects.
    fn forecast(&mut self, status: &Status, objects: &[Object]) -> &Forecast {
        let (objects, law) = (&objects[..starting(status, objects)], Self::law(status));
        self.forecast.take_if(|forecast| forecast.objects != objects || forecast.law != law);
        self.forecast.get_or_insert_with(|| {
            let orbits = Orbits::new(objects, law[0], law[1]);
            Forecast {
                objects: objects.to_vec(),
                law,
                paths: orbits.paths(),
                pericenters: vec![OnceCell::new(); objects.len()],
                orbits,
            }
        })
    }

    /// The partner of a starting object, and the pericenter of their orbit.
    pub(super) fn orbit_of(&self, index: usize) -> Option<(usize, f64)> {
        let forecast = self.forecast.as_ref().filter(|forecast| index < forecast.objects.len())?;
        forecast
            .orbits
            .partner(index)
            .zip(*forecast.pericenters[index].get_or_init(|| forecast.orbits.pericenter(index)))
    }

    /// Makes an edit, and returns the objects if it has changed them.
    pub(super) fn edit(&mut self, edit: ObjectEdit, status: &Status) -> Option<Vec<Object>> {
        let mut all = status.objects();
        let (count, size) = (starting(status, &all), objects::largest_size(&all));
        let selected = self.selected.filter(|&index| index < all.len());
        let mut put_on = |all: &mut Vec<Object>, index: usize, orbit: Orbit| {
            let velocity = self.forecast(status, all).orbits.velocity(index, orbit);
            all[index].velocity = velocity.map_or(all[index].velocity, tidy);
        };
        self.selected = match edit {
            ObjectEdit::Select(index) => {
                self.selected = index;
                return None;
            }
            ObjectEdit::Add(kind) => {
                let heaviest = *all[..count].iter().rev().max_by(|a, b| a.mass.total_cmp(&b.mass))?;
                let (usual, is_galaxy) =
                    (Object::new(kind), matches!(kind, ObjectKind::Spiral | ObjectKind::Elliptical));
                let (distance, orbit) =
                    if is_galaxy { (DISTANCES.0, Orbit::Parabolic) } else { (DISTANCES.1, Orbit::Circular) };
                let new = Object {
                    mass: text::rounded(usual.mass * heaviest.mass / Object::new(heaviest.kind).mass, 3),
                    size: text::rounded(usual.size * heaviest.size / Object::new(heaviest.kind).size, 3),
                    position: free_place(&all[..count], heaviest.position, distance * size),
                    velocity: heaviest.velocity,
                    ..usual
                };
                all.insert(count, new);
                put_on(&mut all, count, orbit);
                Some(count)
            }
            ObjectEdit::Duplicate => {
                let (index, original) = selected.map(|index| (index, all[index]))?;
                let gap = if original.is_hole() { 3.0 * size } else { 7.0 * original.size };
                let place = count.max(index + 1);
                all.insert(place, Object { position: free_place(&all, original.position, gap), ..original });
                Some(place)
            }
            ObjectEdit::Delete => {
                all.remove(selected.filter(|&index| count != 1 || index > 0)?);
                None
            }
            ObjectEdit::Orbit(orbit) => {
                put_on(&mut all, selected.filter(|&index| index < count)?, orbit);
                selected
            }
        };
        Some(all)
    }
}
