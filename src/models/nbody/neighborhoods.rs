//! Dividing bodies into small groups that are near each other and move alike.

use super::columns::Point;
use super::{Role, Style};
use crate::base::random::Random;
use glam::{Quat, Vec3};

/// The most bodies in a neighborhood.
const NEIGHBORS: usize = 24;

/// A galaxy, and a part of it.
pub(super) type Kind = (u8, u8);

pub(super) fn kind(style: &Style) -> Kind {
    let is_cold = matches!(style.role, Role::Young | Role::Nebula | Role::Dust);
    (style.host, if is_cold { Role::Dust } else { style.role } as u8)
}

pub(super) struct Neighborhoods {
    /// All the bodies, with neighbors side by side.
    order: Vec<u32>,
    /// For each body, where its neighborhood starts and ends in that order.
    spans: Vec<(u32, u32)>,
}

impl Neighborhoods {
    /// Each call cuts along other planes.
    pub(super) fn new(points: &[Point], kinds: &[Kind], random: &mut Random) -> Self {
        let turn = Quat::from_rotation_z(random.angle() as f32);
        let mut places: Vec<(Vec3, u32)> =
            points.iter().map(|point| turn * point.position).zip(0..).collect();
        places.sort_by_key(|&(_, body)| kinds[body as usize]);
        let (mut spans, mut start) = (vec![(0, 0); points.len()], 0);
        for kin in places.chunk_by_mut(|a, b| kinds[a.1 as usize] == kinds[b.1 as usize]) {
            divide(kin, start, &mut spans, random);
            start += kin.len();
        }
        Self { order: places.into_iter().map(|(_, body)| body).collect(), spans }
    }

    /// The body itself is among them.
    pub(super) fn of(&self, body: usize) -> &[u32] {
        let (start, end) = self.spans[body];
        &self.order[start as usize..end as usize]
    }
}

/// Cuts bodies in two across their longest extent, until each part is a neighborhood.
fn divide(places: &mut [(Vec3, u32)], start: usize, spans: &mut [(u32, u32)], random: &mut Random) {
    if places.len() <= NEIGHBORS {
        let span = (start as u32, (start + places.len()) as u32);
        return places.iter().for_each(|&(_, body)| spans[body as usize] = span);
    }
    let extend = |(low, high): (Vec3, Vec3), &(place, _): &(Vec3, u32)| (low.min(place), high.max(place));
    let (low, high) = places.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), extend);
    let (axis, cut) =
        ((high - low).max_position(), (random.between(0.35, 0.65) * places.len() as f64) as usize);
    places.select_nth_unstable_by(cut, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    divide(&mut places[..cut], start, spans, random);
    divide(&mut places[cut..], start + cut, spans, random);
}
