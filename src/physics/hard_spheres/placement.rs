//! Finding places for spheres, where they overlap nothing.

use super::grid::{self, Grid};
use super::sphere::{MotionState, RoomBounds, Sphere};
use crate::base::random::Random;
use glam::{DVec3, IVec3};
use std::f64::consts::{PI, SQRT_2, TAU};

/// Random places are given up after so many tries for one sphere, or beyond this share of the room.
const TRIES: usize = 1000;
const LOOSE: f64 = 0.27;
/// In a room that holds fewer spheres than this, random placement may fit more than a lattice does.
const FEW: f64 = 3000.0;
/// Spheres in a lattice start at least this share of a radius apart, and from the walls.
const PLAY: f64 = 1e-3;

/// Spheres that do not overlap, with a grid to test a newcomer against.
pub(crate) struct OverlapIndex {
    chamber: RoomBounds,
    grid: Grid,
    pub(crate) spheres: Vec<Sphere>,
}

/// Places `count` fixed spheres on the floor, in a ring, each a little smaller than the last.
pub(crate) fn pillars(chamber: &RoomBounds, count: usize) -> impl Iterator<Item = Sphere> {
    let size = chamber.size();
    let ring = if count > 1 { 0.24 + 0.08 * (count as f64 / 12.0).min(1.0) } else { 0.0 };
    let apart = if count > 1 { ring * size.x.min(size.y) * (PI / count as f64).sin() } else { f64::MAX };
    let largest = (0.17 * size.x.min(size.y)).min(0.3 * size.z).min(0.9 * apart);
    (0..count).map(move |index| {
        let share = index as f64 / count as f64;
        let (radius, (sin, cos)) = (largest * (1.0 - 0.5 * share), (TAU * (0.29 + share)).sin_cos());
        let position = DVec3::new(ring * size.x * cos, ring * size.y * sin, radius);
        Sphere { position, velocity: DVec3::ZERO, radius, mass: 0.0, motion_state: MotionState::Fixed }
    })
}

/// A face-centered cubic lattice, stretched to fill the room: the points of a grid whose indices have an even sum.
struct Lattice {
    first: DVec3,
    step: DVec3,
    points: IVec3,
}

impl Lattice {
    /// A lattice with points at least `spacing` apart. Returns `None` if the spheres are wider than the room.
    fn new(chamber: &RoomBounds, spacing: f64) -> Option<Self> {
        let span = Some(chamber.size() - spacing).filter(|span| span.min_element() >= 0.0)?;
        let gaps = (span * SQRT_2 / spacing).floor();
        let first =
            chamber.low + spacing / 2.0 + DVec3::select(gaps.cmpeq(DVec3::ZERO), span / 2.0, DVec3::ZERO);
        Some(Self { first, step: span / gaps.max(DVec3::ONE), points: gaps.as_ivec3() + 1 })
    }

    fn len(&self) -> f64 {
        (self.points.as_dvec3().element_product() / 2.0).ceil()
    }

    fn sites(&self) -> impl Iterator<Item = DVec3> {
        let row =
            move |y: i32, z: i32| ((y + z) % 2..self.points.x).step_by(2).map(move |x| IVec3::new(x, y, z));
        let points = (0..self.points.z).flat_map(move |z| (0..self.points.y).flat_map(move |y| row(y, z)));
        points.map(|point| self.first + point.as_dvec3() * self.step)
    }
}

impl OverlapIndex {
    /// Returns an empty index for at most `count` spheres, with cells sized for `radii`.
    pub(crate) fn new(chamber: &RoomBounds, radii: impl Iterator<Item = f64>, count: usize) -> Self {
        let mut grid = Grid::default();
        grid.reset(chamber, grid::side_for(chamber, &mut radii.collect::<Vec<f64>>(), chamber.high.z), count);
        Self { chamber: *chamber, grid, spheres: Vec::with_capacity(count) }
    }

    /// Returns the first placed sphere that `sphere` would overlap.
    pub(crate) fn obstacle(&mut self, sphere: &Sphere) -> Option<usize> {
        let others = self.grid.around(self.grid.cell_of(sphere.position), sphere.radius).iter();
        others.map(|&other| other as usize).filter(|&other| sphere.overlaps(&self.spheres[other])).min()
    }

    pub(crate) fn is_free(&mut self, sphere: &Sphere) -> bool {
        self.chamber.holds(sphere.position, sphere.radius) && self.obstacle(sphere).is_none()
    }

    pub(crate) fn put(&mut self, sphere: Sphere) {
        self.grid.insert(self.spheres.len() as u32, self.grid.cell_of(sphere.position), sphere.radius);
        self.spheres.push(sphere);
    }

    /// Puts a sphere at a random free place, if it finds one.
    pub(crate) fn scatter(&mut self, sphere: Sphere, random: &mut Random) -> bool {
        let [low, high] = self.chamber.inner(sphere.radius);
        let mut somewhere = || low + (high - low) * DVec3::new(random.unit(), random.unit(), random.unit());
        let found = (0..TRIES)
            .map(|_| Sphere { position: somewhere(), ..sphere })
            .find(|sphere| self.is_free(sphere));
        found.map(|sphere| self.put(sphere)).is_some()
    }

    fn take_back(&mut self, count: usize) {
        for (id, sphere) in (count..self.spheres.len()).zip(&self.spheres[count..]).rev() {
            self.grid.remove(id as u32, self.grid.cell_of(sphere.position), sphere.radius);
        }
        self.spheres.truncate(count);
    }

    /// More than this many of a radius could never fit, however they were packed.
    pub(crate) fn bound(chamber: &RoomBounds, radius: f64) -> f64 {
        chamber.size().element_product() / (4.0 * SQRT_2 * radius.powi(3)) + 1.0
    }

    /// Adds so many spheres, none larger than `radius`, which `draw` gives but for their places. They go to
    /// random places, or else into a lattice. It gives back all its spheres, or how many would have fit.
    pub(crate) fn fill(
        mut self,
        count: usize,
        radius: f64,
        draw: impl Fn(usize) -> Sphere,
        random: &mut Random,
    ) -> Result<Vec<Sphere>, usize> {
        let (before, volume) = (self.spheres.len(), self.chamber.size().element_product());
        let filled =
            (0..count).map(|index| 4.0 / 3.0 * PI * draw(index).radius.powi(3)).sum::<f64>() / volume;
        // Small ones find room between large ones, and not the other way around.
        let mut order: Vec<u32> = (0..count as u32).collect();
        let is_mixed = (0..count).any(|index| draw(index).radius != radius);
        if is_mixed {
            order.sort_by_cached_key(|&index| !draw(index as usize).radius.to_bits());
        }
        let is_loose =
            filled < if is_mixed { 2.0 * LOOSE } else { LOOSE } || Self::bound(&self.chamber, radius) < FEW;
        let may_scatter = is_loose && 2.0 * radius * (1.0 + PLAY) <= self.chamber.size().min_element();
        let mut most = order
            .iter()
            .take_while(|&&index| may_scatter && self.scatter(draw(index as usize), random))
            .count();
        if most == count {
            let places: Vec<DVec3> = self.spheres[before..].iter().map(|sphere| sphere.position).collect();
            for (index, position) in order.into_iter().zip(places) {
                self.spheres[before + index as usize] = Sphere { position, ..draw(index as usize) };
            }
            return Ok(self.spheres);
        }
        self.take_back(before);

        // The widest lattice that has room, which leaves the most play.
        let tightest = 2.0 * radius * (1.0 + PLAY);
        for spacing in (0..=12).rev().map(|step| tightest * 1.03f64.powi(step)) {
            let is_worth_trying = |lattice: &Lattice| spacing == tightest || lattice.len() >= count as f64;
            let Some(lattice) = Lattice::new(&self.chamber, spacing).filter(is_worth_trying) else {
                continue;
            };
            let probe = |position: DVec3| Sphere { position, radius: spacing / 2.0, ..draw(0) };
            let mut sites: Vec<DVec3> =
                lattice.sites().filter(|&site| self.obstacle(&probe(site)).is_none()).collect();
            most = most.max(sites.len());
            if sites.len() >= count {
                for index in 0..count {
                    let chosen = index + random.below(sites.len() - index);
                    sites.swap(index, chosen);
                    let position = sites[index] + random.direction() * 0.9 * (spacing / 2.0 - radius);
                    self.put(Sphere { position, ..draw(index) });
                }
                return Ok(self.spheres);
            }
        }
        Err(most)
    }
}
