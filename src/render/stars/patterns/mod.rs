//! The points of every [`Pattern`], at each level of detail. They are made once, from fixed seeds.
//!
//! Level n shows a pattern whose unit is about 2ⁿ pixels long. Each level is complete, so a decoration draws one, or
//! fades between two.

mod accretion;
mod curve;
mod cusp;
mod levels;
mod sky;
mod threads;
mod young;

use crate::base::random::Random;
use crate::view::decoration::Pattern;
use crate::view::stars::{Instance, Tint};
use glam::Vec3;
use levels::{Dot, Levels};
use rayon::prelude::*;
use std::sync::LazyLock;

const STREAM: u64 = 0xdec0;
/// The most points in a piece. Each piece starts at a multiple of the second number.
const PIECE: (usize, usize) = (256, 16);

/// Points of one level that lie near each other, and the sphere that holds them with their widths.
pub(super) struct Piece {
    pub(super) first: u32,
    pub(super) count: u32,
    pub(super) center: Vec3,
    pub(super) radius: f32,
}

pub(super) struct Variant {
    pub(super) levels: Vec<Vec<Piece>>,
    /// The logarithm to base 2 of each level's number of points.
    log_counts: Vec<f32>,
    /// The radius about the origin that holds all levels.
    pub(super) radius: f32,
}

impl Variant {
    /// The level, with its fraction, that has this many points.
    pub(super) fn level_with(&self, count: f32) -> f32 {
        let wanted = count.log2();
        match self.log_counts.iter().position(|&own| own > wanted) {
            None => f32::INFINITY,
            Some(0) => 0.0,
            Some(next) => {
                next as f32
                    - (self.log_counts[next] - wanted) / (self.log_counts[next] - self.log_counts[next - 1])
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Patterns {
    /// Weights are shares of a pattern's whole, and sizes are standard deviations.
    pub(super) points: Vec<Instance>,
    pub(super) tints: Vec<Tint>,
    variants: [Vec<Variant>; Pattern::ALL.len()],
}

/// The number of a pattern's variants, and the function that makes the levels of one.
fn recipe(pattern: Pattern) -> (u64, fn(&mut Random) -> Levels) {
    match pattern {
        Pattern::Threads => (16, threads::web),
        Pattern::Association => (12, young::association),
        Pattern::Nebula => (8, young::nebula),
        Pattern::Field => (3, sky::field),
        Pattern::Cusp => (2, cusp::cusp),
        Pattern::Accretion => (1, accretion::disk),
        Pattern::Spikes => (1, sky::spiked_star),
        Pattern::Sky => (12, sky::tile),
    }
}

impl Patterns {
    pub(super) fn shared() -> &'static Self {
        static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);
        &PATTERNS
    }

    fn new() -> Self {
        let seeds = Pattern::ALL
            .into_iter()
            .flat_map(|pattern| (0..recipe(pattern).0).map(move |seed| (pattern, seed)));
        let make = |(pattern, seed): (Pattern, u64)| {
            (pattern, recipe(pattern).1(&mut Random::new(seed, STREAM, pattern as u64)))
        };
        let (made, mut patterns): (Vec<_>, _) =
            (Vec::from_iter(seeds).into_par_iter().map(make).collect(), Self::default());
        for (pattern, levels) in made {
            let log_counts = levels.iter().map(|dots| (dots.len() as f32).log2()).collect();
            let levels: Vec<Vec<Piece>> =
                levels.into_iter().map(|mut dots| patterns.add(&mut dots)).collect();
            let radius =
                levels.iter().flatten().map(|piece| piece.center.length() + piece.radius).fold(0.0, f32::max);
            patterns.variants[pattern as usize].push(Variant { levels, log_counts, radius });
        }
        patterns
    }

    /// Appends the dots, in pieces that come from halving them along their longest side.
    fn add(&mut self, dots: &mut [Dot]) -> Vec<Piece> {
        let (low, high) = dots
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), dot| (low.min(dot.place), high.max(dot.place)));
        if dots.len() > PIECE.0 {
            let (axis, half) = ((high - low).max_position(), (dots.len() / 2).next_multiple_of(PIECE.1));
            dots.select_nth_unstable_by(half, |a, b| a.place[axis].total_cmp(&b.place[axis]));
            let halves: [&mut [Dot]; 2] = dots.split_at_mut(half).into();
            return halves.into_iter().flat_map(|dots| self.add(dots)).collect();
        }
        // Dots that are alike in width take the same path through the renderer.
        dots.sort_by(|a, b| a.width.total_cmp(&b.width));
        let (first, center) = (self.points.len(), low.midpoint(high));
        self.points.extend(dots.iter().map(|dot| Instance::new(dot.place, dot.weight, dot.width)));
        self.tints.extend(dots.iter().map(Dot::tint));
        self.points.resize(self.points.len().next_multiple_of(PIECE.1), Instance::default());
        self.tints.resize(self.points.len(), Tint::default());
        let radius = dots.iter().map(|dot| dot.place.distance(center) + 2.5 * dot.width).fold(0.0, f32::max);
        Vec::from_iter((!dots.is_empty()).then_some(Piece {
            first: first as u32,
            count: dots.len() as u32,
            center,
            radius,
        }))
    }

    pub(super) fn variant(&self, pattern: Pattern, number: u16) -> &Variant {
        let all = &self.variants[pattern as usize];
        &all[usize::from(number) % all.len()]
    }
}
