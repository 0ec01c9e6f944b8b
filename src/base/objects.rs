//! The galaxies, clusters and black holes that a scene is composed of, and the text that lists them.

use crate::base::color::{self, Srgb};
use crate::base::error::{Error, Result};
use crate::base::text;
use glam::DVec3;

/// The most objects in a scene, its own included. The kernels have room for this many.
pub(crate) const MOST_OBJECTS: usize = 40;
/// An object is no farther out than this many times the largest size, and no smaller than the inverse.
const WIDEST_RANGE: f64 = 1e4;
/// The limit on any of an object's numbers, and the inverse of that on its mass and size.
const LARGEST: f64 = 1e30;
const KEYS: [&str; 10] =
    ["mass", "size", "position", "velocity", "spin", "phase", "color", "halo", "gas", "time"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Spiral,
    Elliptical,
    Dwarf,
    Cluster,
    BlackHole,
}

impl ObjectKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Spiral, Self::Elliptical, Self::Dwarf, Self::Cluster, Self::BlackHole];

    pub(crate) fn key(self) -> &'static str {
        ["spiral", "elliptical", "dwarf", "cluster", "black-hole"][self as usize]
    }

    pub(crate) fn label(self) -> &'static str {
        ["Spiral", "Elliptical", "Dwarf", "Cluster", "Black hole"][self as usize]
    }

    pub(crate) fn parse(typed: &str) -> Result<Self> {
        let key = typed.trim().to_lowercase().replace([' ', '_'], "-");
        let kind = Self::ALL.into_iter().find(|kind| kind.key() == key);
        kind.ok_or_else(|| text::unknown("kind", typed, &Self::ALL.map(Self::key)))
    }

    pub(crate) fn has_disk(self) -> bool {
        matches!(self, Self::Spiral | Self::Dwarf)
    }
}

/// An object as it starts. All numbers are in the world's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Object {
    pub(crate) kind: ObjectKind,
    /// The whole mass, with the halo's.
    pub(crate) mass: f64,
    /// The scale length of the stars.
    pub(crate) size: f64,
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    /// The direction of the angular momentum. An elliptical or a cluster with a spin of zero does not rotate.
    pub(crate) spin: DVec3,
    /// The angle by which the object is turned about its spin, in degrees.
    pub(crate) phase: f64,
    pub(crate) color: Option<Srgb>,
    /// The share of the mass that is dark, if not the kind's own.
    pub(crate) halo: Option<f64>,
    /// The share of a disk's mass that is gas, if not the scene's.
    pub(crate) gas: Option<f64>,
    /// The simulation time at which the object enters the scene.
    pub(crate) time: f64,
}

impl Object {
    /// An object of the kind's usual mass and size, at rest at the origin.
    pub(crate) fn new(kind: ObjectKind) -> Self {
        let (mass, size) = [(0.5, 1.0), (0.5, 0.8), (0.08, 0.55), (0.008, 0.3), (0.02, 1.0)][kind as usize];
        let (position, velocity, spin) = (DVec3::ZERO, DVec3::ZERO, DVec3::Z);
        Self {
            kind,
            mass,
            size,
            position,
            velocity,
            spin,
            phase: 0.0,
            color: None,
            halo: None,
            gas: None,
            time: 0.0,
        }
    }

    pub(crate) fn is_hole(&self) -> bool {
        self.kind == ObjectKind::BlackHole
    }

    /// Checks and stores one of the values that a user typed.
    pub(crate) fn assign(&mut self, key: &str, typed: &str) -> Result<()> {
        let refusal = |cure: &str| Error::input(format!("{key} must be {cure}, not {}", text::quoted(typed)));
        let within = |low: f64, high: f64, cure: &str| {
            text::number(typed)
                .ok()
                .filter(|number| (low..=high).contains(number))
                .ok_or_else(|| refusal(cure))
        };
        let positive = || within(LARGEST.recip(), LARGEST, "a number above 0, from 1e-30 to 1e30");
        let vector = || text::vector(typed, LARGEST).map_err(|error| error.within(key));
        let is_auto = ["", "auto"].contains(&typed.trim());
        match key {
            "mass" => self.mass = positive()?,
            "size" => self.size = positive()?,
            "position" => self.position = vector()?,
            "velocity" => self.velocity = vector()?,
            "spin" if self.kind.has_disk() && vector()?.try_normalize().is_none() => {
                return Err(refusal("a direction for the disk's axis, such as 0,0,1"));
            }
            "spin" => self.spin = vector()?,
            "phase" => self.phase = within(-720.0, 720.0, "an angle from -720 to 720 degrees")?,
            "color" => {
                self.color =
                    Some(color::parse(typed.trim()).ok_or_else(|| refusal("a color such as #ffd9a0"))?)
            }
            "halo" if is_auto => self.halo = None,
            "gas" if is_auto => self.gas = None,
            "halo" => self.halo = Some(within(0.0, 0.99, "a share from 0 to 0.99")?),
            "gas" => self.gas = Some(within(0.0, 0.9, "a share from 0 to 0.9")?),
            "time" => self.time = within(-LARGEST, LARGEST, "a simulation time, such as 20")?,
            _ => return Err(text::unknown("key", key, &KEYS)),
        }
        Ok(())
    }

    /// The keys and values that [`Self::assign`] reads back. Those that mean nothing for the object are left out.
    pub(crate) fn assignments(&self) -> Vec<(&'static str, String)> {
        let (vector, has_extent) = (|vector: DVec3| text::list(&vector.to_array()), !self.is_hole());
        let values = [
            Some(text::exact(self.mass)),
            has_extent.then(|| text::exact(self.size)),
            Some(vector(self.position)),
            Some(vector(self.velocity)),
            has_extent.then(|| vector(self.spin)),
            (self.phase != 0.0).then(|| text::exact(self.phase)),
            self.color.map(color::hex),
            self.halo.map(text::exact),
            self.gas.map(text::exact),
            (self.time != 0.0).then(|| text::exact(self.time)),
        ];
        KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
    }

    fn parse(typed: &str) -> Result<Self> {
        let mut words = typed.split_whitespace();
        let mut object = Self::new(ObjectKind::parse(words.next().unwrap_or_default())?);
        for word in words {
            let form =
                || Error::input(format!("write {} as KEY=VALUE, such as position=4,0,0", text::quoted(word)));
            word.split_once('=').ok_or_else(form).and_then(|(key, value)| object.assign(key, value))?;
        }
        Ok(object)
    }
}

/// The largest size among objects that have one, or else 1.
pub(crate) fn largest_size(objects: &[Object]) -> f64 {
    objects
        .iter()
        .filter(|object| !object.is_hole())
        .map(|object| object.size)
        .reduce(f64::max)
        .unwrap_or(1.0)
}

/// Checks that objects can be in one scene. An error comes with the index of the first that cannot.
pub(crate) fn check(objects: &[Object]) -> Result<(), (usize, Error)> {
    let largest = largest_size(objects);
    let fault = |(index, object): (usize, &Object)| {
        let message = if index >= MOST_OBJECTS {
            format!("a scene holds {MOST_OBJECTS} objects; remove some")
        } else if !object.is_hole() && object.size * WIDEST_RANGE < largest {
            "it is over 10,000 times smaller than the largest object; make it larger, or a black hole"
                .to_owned()
        } else if object.time <= 0.0 && object.position.distance(objects[0].position) > WIDEST_RANGE * largest
        {
            "it is over 10,000 times the largest size away from the first object; move it nearer".to_owned()
        } else {
            return None;
        };
        Some((index, Error::input(message)))
    };
    objects.iter().enumerate().find_map(fault).map_or(Ok(()), Err)
}

/// Reads a list such as `spiral position=-8,0,0; dwarf mass=0.1`, and puts it in order of time.
pub(crate) fn parse(typed: &str) -> Result<Vec<Object>> {
    let named = |index: usize, error: Error| error.within(format!("object {}", index + 1));
    let entries =
        typed.split(';').filter(|entry| !entry.trim().is_empty()).take(MOST_OBJECTS + 1).enumerate();
    let objects = entries.map(|(index, entry)| Object::parse(entry).map_err(|error| named(index, error)));
    let mut objects: Vec<Object> = objects.collect::<Result<_>>()?;
    check(&objects).map_err(|(index, error)| named(index, error))?;
    objects.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(objects)
}

/// The text that [`parse`] reads back.
pub(crate) fn text(objects: &[Object]) -> String {
    let entry = |object: &Object| {
        let pairs = object.assignments().into_iter().map(|(key, value)| format!(" {key}={value}"));
        object.kind.key().to_owned() + &String::from_iter(pairs)
    };
    Vec::from_iter(objects.iter().map(entry)).join("; ")
}

/// The earliest time at which two lists differ, and whether the `old` one has an object there.
pub(crate) fn first_difference(old: &[Object], new: &[Object]) -> Option<(f64, bool)> {
    let index = (0..old.len().max(new.len())).find(|&index| old.get(index) != new.get(index))?;
    let [before, after] = [old, new].map(|list| list.get(index).map_or(f64::INFINITY, |object| object.time));
    Some((before.min(after), before <= after))
}
