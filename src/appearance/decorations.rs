//! Choosing the bodies that carry decorations, and placing those in each frame.
//!
//! A decoration's pattern, size and share depend only on its body's place in the order, so none changes with the count or
//! in a replay. Its strength follows the body's own light or dust, and it lies along the body's orbit.

use super::entry::Entry;
use crate::analysis::Nucleus;
use crate::base::bodies::Species;
use crate::base::random::Random;
use crate::physics::particles::Particle;
use crate::view::decoration::{Decoration, Pattern};
use glam::{Mat3, Vec3};

const STREAM: u64 = 0xdec1;
/// Only so many first bodies carry any, since no more are read back from a GPU.
pub(super) const CARRYING: usize = 24_576;
/// Added to a body's distance from its nucleus, which decorations grow with up to the second number. Both are internal
/// lengths.
const REACH: (f32, f32) = (0.18, 2.0);
/// The share of the bodies of its species that a family picks from.
const PICKED_SHARE: f64 = 0.6;
/// The standard deviation of the logarithm of a decoration's strength.
const SCATTER: f32 = 0.45;
/// The limit on the optical depth times the area of a web of threads, over its size squared.
const MOST_DEPTH: f32 = 0.11;

/// How strong the decorations on a body are, where 1 is usual.
#[derive(Clone, Copy, Default)]
pub(super) struct Activity {
    pub(super) dust: f32,
    pub(super) young: f32,
    pub(super) nebula: f32,
    /// The linear factor on the color of young stars.
    pub(super) color: Vec3,
}

/// The objects that have dust or gas, a bit for each. Only they are decorated, since a cluster's stars are its detail.
#[derive(Clone, Copy)]
pub(super) struct Decorated(u64);

impl Decorated {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn among(stars: &[Entry]) -> Self {
        let cold =
            stars.iter().take(CARRYING).filter(|star| matches!(star.species(), Species::Dust | Species::Gas));
        Self(cold.fold(0, |bits, star| bits | 1 << (star.object % 64)))
    }

    pub(super) fn holds(self, object: u8) -> bool {
        self.0 >> (object % 64) & 1 == 1
    }
}

/// How the decorations of one pattern are dealt out. Number n is (1 + n/`ranks`)^−½ as large as the first.
struct Family {
    pattern: Pattern,
    count: usize,
    ranks: f32,
    /// The first one's size, over its distance from the nucleus, and its height over its length.
    size: f32,
    height: f32,
    /// The share of the light or of the dust that all hold at the usual activity, and the power of its size that each holds.
    share: f32,
    power: f32,
}

const FAMILIES: [Family; 4] = [
    Family {
        pattern: Pattern::Threads,
        count: 1800,
        ranks: 60.0,
        size: 0.38,
        height: 0.25,
        share: 1.3,
        power: 1.7,
    },
    Family {
        pattern: Pattern::Association,
        count: 800,
        ranks: 120.0,
        size: 0.16,
        height: 1.0,
        share: 0.17,
        power: 2.0,
    },
    Family {
        pattern: Pattern::Nebula,
        count: 700,
        ranks: 16.0,
        size: 0.055,
        height: 0.9,
        share: 0.06,
        power: 2.3,
    },
    Family {
        pattern: Pattern::Field,
        count: 700,
        ranks: f32::INFINITY,
        size: 0.25,
        height: 0.25,
        share: 0.008,
        power: 0.0,
    },
];

#[derive(Clone, Copy)]
pub(super) struct Carrier {
    /// The body's entry before any gas has styled it, and its place among the stars.
    pub(super) entry: Entry,
    pub(super) rank: usize,
    pattern: Pattern,
    variant: u16,
    size: f32,
    height: f32,
    share: f32,
}

impl Family {
    fn is_carried_by(&self, species: Species) -> bool {
        match self.pattern {
            Pattern::Threads => matches!(species, Species::Dust | Species::Gas),
            Pattern::Association => matches!(species, Species::YoungStar | Species::Gas),
            Pattern::Nebula => matches!(species, Species::Nebula | Species::Gas),
            _ => species == Species::Star,
        }
    }

    fn carriers<'a>(
        &'a self,
        stars: &'a [Entry],
        ids: &'a [u32],
        decorated: Decorated,
    ) -> impl Iterator<Item = Carrier> + 'a {
        let size_of = |number: usize| (1.0 + number as f32 / self.ranks).powf(-0.5);
        let total: f32 = (0..self.count).map(|number| size_of(number).powf(self.power)).sum();
        let first = stars.iter().enumerate().take_while(|(_, star)| (star.index as usize) < CARRYING);
        // Mirrored twins would show the symmetry, and gas would have all three kinds in one place.
        let chosen = first
            .filter(move |(_, star)| decorated.holds(star.object) && self.is_carried_by(star.species()))
            .filter_map(|(rank, &entry)| {
                let mut random = Random::new(self.pattern as u64, STREAM, ids[entry.index as usize].into());
                (entry.species() == Species::Nebula || random.unit() < PICKED_SHARE)
                    .then_some((rank, entry, random))
            });
        chosen.take(self.count).enumerate().map(move |(number, (rank, entry, mut random))| {
            let (size, share) =
                (self.size * size_of(number), self.share * size_of(number).powf(self.power) / total);

            let (variant, share) =
                (random.bits() as u16, share * (SCATTER * (random.normal() as f32 - SCATTER / 2.0)).exp());
            Carrier { entry, rank, pattern: self.pattern, variant, size, height: self.height, share }
        })
    }
}

pub(super) fn carriers(stars: &[Entry], ids: &[u32], decorated: Decorated) -> Vec<Carrier> {
    FAMILIES.iter().flat_map(|family| family.carriers(stars, ids, decorated)).collect()
}

/// Takes from a body's own style what its kind's decorations show. Old stars become a smooth glow.
pub(super) fn make_room(star: &mut Entry, species: Species) {
    let [weight, spread, sparkle] = match species {
        Species::Star | Species::BulgeStar => [1.0, 1.15, 0.0],
        Species::YoungStar => [0.85, 1.5, 0.75],
        Species::FormedStar => [0.45, 1.0, 1.0],
        Species::Nebula => [0.02, 1.0, 1.0],
        Species::Dust => [0.6, 1.1, 0.0],
        // A file shows its dark matter, but only as a hint beside its galaxies.
        Species::DarkMatter => [0.12, 1.0, 0.0],
        _ => return,
    };
    star.weight *= weight;
    star.spread = (f32::from(star.spread) * spread) as u8;
    star.tint.sparkle = (f32::from(star.tint.sparkle) * sparkle) as u8;
}

impl Carrier {
    /// The body's position is relative to the frame's center, like the nucleus's. `length` is the unit that the
    /// galaxy's size is usual in, and `zoom` the instances' units in an internal length.
    pub(super) fn place(
        &self,
        body: Particle,
        nucleus: &Nucleus,
        activity: Activity,
        [length, zoom]: [f32; 2],
    ) -> Decoration {
        let (offset, velocity) = (body.position - nucleus.center, body.velocity - nucleus.velocity);
        // The disk's own axis steadies the pattern where the orbit has no clear plane.
        let (spin, axis) = (offset.cross(velocity), nucleus.disk_from_world.inverse() * Vec3::Z);
        let normal = (spin / (offset.length() * velocity.length() + 1e-9) + 1.2 * axis * nucleus.sense)
            .normalize_or(axis);
        let along = normal.cross(offset).try_normalize().unwrap_or(normal.any_orthonormal_vector());
        let distance = offset.length() / length;
        let reach = if self.pattern == Pattern::Field { 1.0 } else { (distance + REACH.0).min(REACH.1) };
        let size = self.size * reach * length * zoom;
        let amount = match self.pattern {
            // No thread is opaque, however small it is or however dense its body's surroundings.
            Pattern::Threads => {
                let (wanted, most) =
                    (self.share * activity.dust * reach.sqrt(), MOST_DEPTH * (self.size * reach).powi(2));
                Vec3::splat(wanted * most / (wanted + most) * (length * zoom).powi(2))
            }
            Pattern::Association => activity.color * activity.young * self.share,
            Pattern::Nebula => Vec3::splat(activity.nebula * self.share),
            // A lone star far out would show its field as a clump.
            _ => Vec3::splat(self.share / (1.0 + (distance / 1.3).powi(6))),
        };
        let axes = Mat3::from_cols(along, along.cross(normal), normal * self.height) * size;
        Decoration {
            pattern: self.pattern,
            variant: self.variant,
            position: body.position * zoom,
            axes,
            amount,
        }
    }
}
