//! Changing the count while the cloud runs.
//!
//! Going down hides bodies. Going up shows hidden ones, which have kept moving, and past those adds
//! relatives of them on neighboring orbits.

use super::columns::{Point, Totals};
use super::{Cloud, Role, Style, Supply};
use crate::error::Result;
use crate::frame::Frame;
use crate::memory;
use crate::models::Purpose;
use crate::random::Random;
use glam::Vec3;
use std::ops::Range;

/// A generated cloud always moves this many slots. Fewer parents would show as clumps among their
/// relatives.
pub(super) const RESERVE: usize = 200_002;
/// The first pair of a mirrored cloud sits at the center, and an odd count shows one of the two.
const CENTER_SLOTS: usize = 2;
const RELATIVES_STREAM: u64 = 0x7e1a;

pub(super) fn check_room(present: usize, count: usize, purpose: Purpose) -> Result<()> {
    let drawn = if purpose == Purpose::Pictures { Frame::BYTES_PER_STAR } else { 0 };
    memory::room_for_bodies(present, count, size_of::<Point>() + size_of::<Style>() + 1 + drawn)
}

impl Cloud {
    fn mirrored(&self) -> bool {
        self.blueprint().is_some_and(|blueprint| blueprint.mirrored)
    }

    pub(super) fn slots_for(&self, count: usize) -> Range<usize> {
        let first = if self.mirrored() { CENTER_SLOTS - count % 2 } else { 0 };
        first..first + count
    }

    pub(super) fn recount(&mut self, count: usize) -> Result<()> {
        let shown = self.slots_for(count);
        let Supply::Generated { seed, .. } = self.supply else {
            // A file's bodies stay exactly where they are.
            self.shown = shown;
            self.weigh();
            return Ok(());
        };
        let (old_len, len) = (self.columns.len(), shown.end.max(self.kept_masses.len()));
        check_room(old_len, count, self.purpose)?;
        let before = self.columns.totals();
        let center = self.scale.center(&before);
        self.columns.resize(len);
        self.looks.styles.truncate(len);
        if len > old_len {
            self.add_relatives(old_len..len, seed, &before);
        }
        self.looks.restyled(old_len.min(len));
        self.shown = shown;
        let totals = self.weigh();
        self.scale.place(&totals, center);
        Ok(())
    }

    /// Gives mass to the shown bodies only, and scales it to the same total as ever.
    pub(super) fn weigh(&mut self) -> Totals {
        let (shown, kept) = (&self.shown, &self.kept_masses);
        self.columns.update(0..kept.len(), |slot, point| Point {
            mass: if shown.contains(&slot) { kept[slot] } else { 0.0 },
            ..point
        });
        let totals = self.columns.totals();
        (self.mass_sum, self.center) = (totals.mass, totals.center);
        if totals.mass > 0.0 {
            self.scale.mass = self.total_mass() / totals.mass;
        }
        totals
    }

    /// Fills new slots from the kept ones, never from other relatives, so blur does not add up.
    fn add_relatives(&mut self, slots: Range<usize>, seed: u64, totals: &Totals) {
        let (first, family) = if self.mirrored() { (CENTER_SLOTS, 2) } else { (0, 1) };
        let parents: Vec<Point> = (self.kept_masses.iter().enumerate())
            .map(|(slot, &mass)| Point { mass, ..self.columns.get(slot) })
            .collect();
        let parent_of = |slot: usize| first + (slot - first) % (parents.len() - first);
        let styles = &mut self.looks.styles;
        styles.reserve_exact(slots.len());
        for slot in slots.clone() {
            styles.push(styles[parent_of(slot)]);
        }

        let field = Field {
            center: totals.center.as_vec3(),
            velocity: totals.velocity.as_vec3(),
            gm: (self.scale.internal_g(self.g) * self.mass_sum) as f32,
            softening: (self.softening / self.scale.length) as f32,
        };
        self.columns.update(slots, |slot, _| {
            let twin = slot % family;
            let parent = parent_of(slot - twin);
            let mut random = Random::new(seed, RELATIVES_STREAM, (slot / family) as u64);
            let relative = field.relative(parents[parent], styles[parent].role, &mut random);
            if twin == 0 { relative } else { relative.mirrored() }
        });
    }
}

/// The pull that the bodies orbit in.
struct Field {
    center: Vec3,
    velocity: Vec3,
    gm: f32,
    softening: f32,
}

impl Field {
    fn reach(&self, offset: Vec3) -> f32 {
        (offset.length_squared() + self.softening * self.softening).sqrt().max(1e-6)
    }

    /// A body near `parent`, on an orbit of the same shape. Moving it by symmetries of the force,
    /// not at random, keeps thin disks thin and arms in step.
    fn relative(&self, parent: Point, role: Role, random: &mut Random) -> Point {
        // Gas and young stars travel in small flocks that share one period, so theirs stay close
        // and keep their energy.
        let (slide, turn, tilt, resize) = match role {
            Role::Star => (0.07, 0.02, 0.008, 0.025),
            Role::Young | Role::Dust => (0.007, 0.006, 0.003, 0.0),
            Role::Nebula => (0.002, 0.002, 0.001, 0.0),
        };
        let mut bell = |width: f32| width * random.bell() as f32;
        let (mut x, mut v) = (parent.position - self.center, parent.velocity - self.velocity);

        // Along its own orbit, by one leapfrog step.
        let pace = v.length().max((self.gm / self.reach(x)).sqrt());
        let dt = if pace > 0.0 { bell(slide) * self.reach(x) / pace } else { 0.0 };
        x += v * dt / 2.0;
        v -= x * self.gm * dt / self.reach(x).powi(3);
        x += v * dt / 2.0;

        let spin = x.cross(v).normalize_or(Vec3::Z) * bell(turn);
        let rotation = glam::Quat::from_scaled_axis(spin + Vec3::new(bell(tilt), bell(tilt), bell(tilt)));
        let size = 1.0 + bell(resize);
        let moved = rotation * x * size;
        let slower = (self.reach(x) / self.reach(moved)).sqrt();
        Point { position: self.center + moved, velocity: self.velocity + rotation * v * slower, ..parent }
    }
}
