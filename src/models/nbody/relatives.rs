//! New bodies that take the cloud's present shape, each made from a parent.

use super::columns::{Point, Totals};
use super::hosts::Host;
use super::neighborhoods::{Kind, Neighborhoods, kind};
use super::resample::{CENTER_SLOTS, RESERVE};
use super::{Cloud, Role};
use crate::base::random::Random;
use glam::{Quat, Vec3};
use rayon::prelude::*;
use std::ops::Range;

const RELATIVES_STREAM: u64 = 0x7e1a;
const NEIGHBORS_STREAM: u64 = 0x7e1b;
const MOST_SETS: usize = 12;
/// How much of its parent's offset within the neighborhood a new body keeps. The rest is chance.
const LIKENESS: f32 = 0.5;

impl Cloud {
    /// For true gravity, where a copy beside its parent would bind to it and heat the rest.
    ///
    /// A new body lands anywhere in its parent's neighborhood, in a way that keeps that neighborhood's
    /// mean and covariance, so thin disks stay thin. Its velocity is its
    /// parent's, turned as its direction from the galaxy's center is.
    pub(super) fn add_neighbors(&mut self, slots: Range<usize>, seed: u64) {
        let first = self.shown.start + self.guests.holes.len();
        let point = |slot: usize| {
            let point = self.columns.get(slot);
            Point { mass: self.kept_masses.get(slot).copied().unwrap_or(point.mass), ..point }
        };
        let parents: Vec<Point> = (first..slots.start.min(RESERVE)).map(point).collect();
        let (hosts, styles) = (self.hosts(&self.columns, 0.0), &mut self.looks.styles);

        let kinds: Vec<Kind> = styles[first..first + parents.len()].iter().map(kind).collect();
        // One set of neighborhoods would show as a grid among many relatives.
        let sets = (2 * slots.len()).div_ceil(parents.len()).min(MOST_SETS);
        let of_set = |set: usize| {
            let mut random = Random::new(seed, NEIGHBORS_STREAM, (slots.start + set) as u64);
            Neighborhoods::new(&parents, &kinds, &mut random)
        };
        let sets: Vec<Neighborhoods> = (0..sets).into_par_iter().map(of_set).collect();

        // A prime stride goes round all parents evenly, wherever the new slots begin.
        let parent_of = |slot: usize| (slot as u64 * 1_000_003 % parents.len() as u64) as usize;
        styles.reserve_exact(slots.len());
        for slot in slots.clone() {
            styles.push(styles[first + parent_of(slot)]);
        }
        self.columns.update(slots, |slot, _| {
            let (parent, mut random) =
                (parents[parent_of(slot)], Random::new(seed, RELATIVES_STREAM, slot as u64));
            let neighbors = sets[random.below(sets.len())].of(parent_of(slot));
            let places = neighbors.iter().map(|&neighbor| parents[neighbor as usize].position);
            let count = neighbors.len() as f32;
            let mean = places.clone().sum::<Vec3>() / count;
            let chance: Vec3 = places.map(|place| (place - mean) * random.bell() as f32).sum();
            let position = mean
                + LIKENESS * (parent.position - mean)
                + chance * ((1.0 - LIKENESS * LIKENESS) / count).sqrt();

            let Host { center, velocity, .. } = hosts[usize::from(styles[slot].host) % hosts.len()];
            let [from, to] = [parent.position, position].map(|place| (place - center).normalize_or(Vec3::X));
            let velocity = velocity + Quat::from_rotation_arc(from, to) * (parent.velocity - velocity);
            Point { position, velocity, ..parent }
        });
    }

    /// For center pull. It fills new slots from the kept ones, never from other relatives, so blur does not add up.
    pub(super) fn add_relatives(&mut self, slots: Range<usize>, seed: u64, totals: &Totals) {
        let (first, family) = if self.mirrored { (CENTER_SLOTS, 2) } else { (self.guests.holes.len(), 1) };
        let parents: Vec<Point> = (self.kept_masses.iter().enumerate())
            .map(|(slot, &mass)| Point { mass, ..self.columns.get(slot) })
            .collect();
        let parent_of = |slot: usize| first + (slot - first) % (parents.len() - first);
        let styles = &mut self.looks.styles;
        styles.reserve_exact(slots.len());
        for slot in slots.clone() {
            styles.push(styles[parent_of(slot)]);
        }

        let field = Orbits {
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
struct Orbits {
    center: Vec3,
    velocity: Vec3,
    gm: f32,
    softening: f32,
}

impl Orbits {
    fn reach(&self, offset: Vec3) -> f32 {
        (offset.length_squared() + self.softening * self.softening).sqrt().max(1e-6)
    }

    /// A body near `parent`, on an orbit of the same shape. Moving it by symmetries of the force,
    /// not at random, keeps thin disks thin and arms in step.
    fn relative(&self, parent: Point, role: Role, random: &mut Random) -> Point {
        // Gas and young stars travel in small flocks that share one period, so theirs stay close
        // and keep their energy.
        let (slide, turn, tilt, resize) = match role {
            Role::Star | Role::Dark => (0.07, 0.02, 0.008, 0.025),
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
        let rotation = Quat::from_scaled_axis(spin + Vec3::new(bell(tilt), bell(tilt), bell(tilt)));
        let size = 1.0 + bell(resize);
        let moved = rotation * x * size;
        let slower = (self.reach(x) / self.reach(moved)).sqrt();
        Point { position: self.center + moved, velocity: self.velocity + rotation * v * slower, ..parent }
    }
}
