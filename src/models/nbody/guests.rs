//! Throwing things in. Their bodies are dealt evenly among the cloud's, so that any first part is still a
//! fair sample. Black holes take the very first slots, and keep their masses at any count.

use super::columns::{Columns, Point};
use super::{Cloud, Role, Seed, Style, resample};
use crate::base::bodies::Body;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::params::{Settings, Value};
use crate::base::state::{self, State};
use crate::models::keys::COUNT;
use crate::view::frame::Frame;
use crate::view::touch::{Guest, Throw};
use glam::DVec3;
use rayon::prelude::*;

pub(super) const MOST_HOSTS: usize = 8;
const MOST_HOLES: usize = 16;
/// In the cloud's own lengths and speeds.
const FARTHEST: f64 = 1e4;
/// Where the ids of thrown bodies begin, and those of relatives that came after a throw.
const FIRST_IDS: (u32, u32) = (1 << 31, 1 << 30);

#[derive(Clone, Debug, Default)]
pub(super) struct Guests {
    /// In the world, of all of them, and of each black hole.
    pub(super) mass: f64,
    pub(super) holes: Vec<f64>,
    /// How many clusters and galaxies there are, and the light that they add, over the scene's own.
    pub(super) hosts: u8,
    pub(super) light: f64,
    /// Of the first slots. Until the first throw, a body's id is its slot.
    pub(super) ids: Vec<u32>,
}

impl Guests {
    pub(super) fn id_of(&self, slot: usize) -> u32 {
        let plain = (slot as u32).wrapping_add(if self.ids.is_empty() { 0 } else { FIRST_IDS.1 });
        self.ids.get(slot).copied().unwrap_or(plain)
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("guest_mass_hosts_light", &[self.mass, self.hosts.into(), self.light]);
        state.put("holes", &self.holes);
        state.put("ids", &self.ids);
    }

    /// `count` bodies are shown.
    pub(super) fn restore(state: &State, count: usize) -> Result<Self> {
        let ([mass, hosts, light], holes) =
            (state.array("guest_mass_hosts_light")?, state.get::<f64>("holes")?);
        if holes.len() > MOST_HOLES.min(count - 1) || hosts >= MOST_HOSTS as f64 {
            return Err(state::unusable("holes"));
        }
        Ok(Self { mass, holes: holes.to_vec(), hosts: hosts as u8, light, ids: state.get("ids")?.to_vec() })
    }
}

/// Where a slot's body comes from.
enum Origin {
    Own(usize),
    Guest(usize),
}

impl Cloud {
    /// How many galaxies the scene has of its own.
    pub(super) fn own_hosts(&self) -> u8 {
        self.galaxies().map_or(1, |galaxies| galaxies.count)
    }

    pub(super) fn guest_mass(&self, guest: Guest) -> f64 {
        guest.mass_share() * (self.total_mass() - self.guests.mass)
    }

    pub(super) fn throw(&mut self, throw: Throw, settings: &mut Settings) -> Result<()> {
        let count = self.check_throw(throw)?;
        let has_dark_matter = self.has_dark_matter;
        self.set_dark_matter(true);
        let (mass, seeds) = (self.guest_mass(throw.guest), self.seeds_of(throw, count));
        let lit = |style: &Style| style.role != Role::Dark && style.weight > 0.0;
        let own_lit = self.looks.styles[self.shown.clone()].iter().filter(|style| lit(style)).count().max(1);
        let added = seeds.iter().filter(|(_, style)| lit(style)).count() as f64 / own_lit as f64;
        self.deal(&seeds, throw.guest == Guest::Hole);
        if throw.guest == Guest::Hole {
            self.guests.holes.push(mass);
        } else {
            self.guests.hosts += 1;
        }
        self.guests.mass += mass;
        self.guests.light += added * (1.0 + self.guests.light);
        self.weigh();
        self.set_dark_matter(has_dark_matter);
        self.disturbed = true;
        let _ = self.solve();
        self.measure_pace();
        settings.set(COUNT.spec.key, Value::Whole(self.shown.len() as u64));
        Ok(())
    }

    /// Gives the number of bodies that it brings.
    fn check_throw(&self, Throw { guest, position, velocity }: Throw) -> Result<usize> {
        let point = self.scale.internal(Body { position, velocity, mass: 0.0 });
        if f64::from(point.position.length().max(point.velocity.length())) >= FARTHEST {
            return Err(Error::input(
                "that is too far or too fast; keep within 10,000 times the scene's size and speed",
            ));
        }
        let (count, is_full) = match guest {
            Guest::Hole => (1, self.guests.holes.len() == MOST_HOLES),
            _ => {
                let share =
                    if guest == Guest::Galaxy { guest.mass_share() } else { 2.0 * guest.mass_share() };
                let own = self.shown.len() as f64 / (1.0 + self.guests.light);
                (
                    ((share * own) as usize).max(30),
                    usize::from(self.own_hosts() + self.guests.hosts) >= MOST_HOSTS,
                )
            }
        };
        if is_full {
            return Err(Error::input(format!(
                "a scene holds {MOST_HOSTS} galaxies and clusters, and {MOST_HOLES} black holes; rewind, or re-form it"
            )));
        }
        let (total, solver) = (self.shown.len() + count, self.field.solver);
        solver.check_count(total, self.purpose)?;
        let bytes = count * (resample::bytes_each(solver, self.purpose) + size_of::<Seed>())
            + State::usual_bytes(total);
        memory::shortage(bytes as u64).map_or(Ok(count), |free| {
            let [needed, free] = [bytes as u64, free].map(memory::gigabytes);
            Err(Error::input(format!(
                "that needs {needed} of memory, and {free} is free; lower the count first"
            )))
        })
    }

    fn seeds_of(&self, Throw { guest, position, velocity }: Throw, count: usize) -> Vec<(Point, Style)> {
        let (mass, host) = (self.guest_mass(guest), self.own_hosts() + self.guests.hosts);
        let Some(blueprint) = self.blueprint().filter(|_| guest != Guest::Hole) else {
            return vec![(self.scale.internal(Body { position, velocity, mass }), Style::default())];
        };
        let length = blueprint.radius * self.scale.length * if guest == Guest::Galaxy { 0.3 } else { 0.06 };
        let recipe = (blueprint.guests)(guest, host.into(), self.softening / length);
        let seeds: Vec<Seed> = (0..count as u64).into_par_iter().map(&recipe).collect();
        let total: f64 = seeds.iter().map(|seed| seed.mass).sum();
        let drift = seeds.iter().map(|seed| seed.velocity * seed.mass).sum::<DVec3>() / total;
        let speed = (self.g * mass / length).sqrt();
        let placed = |seed: &Seed| {
            let (position, velocity) =
                (position + seed.position * length, velocity + (seed.velocity - drift) * speed);
            (
                self.scale.internal(Body { position, velocity, mass: mass * seed.mass / total }),
                seed.styles[0].in_host(host),
            )
        };
        seeds.par_iter().map(placed).collect()
    }

    /// The hidden bodies go, since they would not have the guest among them.
    fn deal(&mut self, seeds: &[(Point, Style)], in_front: bool) {
        let (holes, start, len) = (self.guests.holes.len(), self.shown.start, self.shown.len() + seeds.len());
        let guests_before = |slot: usize| match slot.checked_sub(holes) {
            None | Some(0) => 0,
            Some(_) if in_front => 1,
            Some(dealt) => (dealt as u64 * seeds.len() as u64 / (len - holes) as u64) as usize,
        };
        let from = |slot: usize| match guests_before(slot) {
            before if guests_before(slot + 1) > before => Origin::Guest(before),
            before => Origin::Own(start + slot - before),
        };
        let body = |slot: usize| match from(slot) {
            Origin::Own(own) => (self.columns.get(own), self.looks.styles[own]),
            Origin::Guest(number) => seeds[number],
        };
        let throws = (usize::from(self.guests.hosts) + holes) as u32;
        let id = |slot: usize| match from(slot) {
            Origin::Own(own) => self.guests.id_of(own),
            Origin::Guest(number) => FIRST_IDS.0 + (throws << 24) + number as u32,
        };
        let mut columns = Columns::default();
        columns.resize(len);
        columns.update(0..len, |slot, _| body(slot).0);
        let styles = (0..len).into_par_iter().map(|slot| body(slot).1).collect();
        self.guests.ids = (0..len.min(Frame::MOST_GLOWS)).map(id).collect();
        self.kept_masses = (0..len.min(self.reserve())).map(|slot| columns.get(slot).mass).collect();
        (self.columns, self.looks.styles, self.shown, self.mirrored) = (columns, styles, 0..len, false);
        self.looks.restyled(0);
    }

    /// Gives the black holes their own masses, whatever the others now add up to.
    pub(super) fn weigh_holes(&mut self) {
        let holes = &self.guests.holes;
        if holes.is_empty() {
            return;
        }
        let [others] =
            self.columns.sum(|slot, point| [if slot < holes.len() { 0.0 } else { point.mass.into() }]);
        let unit = (self.total_mass() - holes.iter().sum::<f64>()) / others;
        for (slot, (mass, kept)) in holes.iter().zip(&mut self.kept_masses).enumerate() {
            *kept = (mass / unit) as f32;
            self.columns.set(slot, Point { mass: *kept, ..self.columns.get(slot) });
        }
    }
}
