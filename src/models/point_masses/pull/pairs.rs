//! Properties of pairs of bodies: their orbital time scales, and whether they are about to collide.

use super::Pull;
use crate::base::bodies::Summary;
use crate::physics::ode::{Phase, vector};
use glam::DVec3;

/// For a fixed step, an approach is head-on if it would pass within this share of the scene's size, while
/// the tide of all other bodies is under the second share of the pair's own.
const HEAD_ON: f64 = 1e-8;
const ALONE: f64 = 0.1;
/// Under center pull, the time scale is at most this many times that of the soft core.
const CORE_TIMES: f64 = 7.5;

/// Returns the pairs that have a source: their indices, G times their total mass, and their relative position and
/// velocity.
fn pairs(pull: &Pull, phase: &Phase) -> impl Iterator<Item = ([usize; 2], f64, DVec3, DVec3)> {
    let sources = &pull.roles.sources;
    let indices = (0..pull.masses.len()).flat_map(move |other| {
        let count = sources.binary_search(&(other as u32)).unwrap_or(sources.len());
        sources[..count].iter().map(move |&source| [other.min(source as usize), other.max(source as usize)])
    });
    indices.map(move |pair @ [first, second]| {
        let [gap, speed] =
            [&phase.x, &phase.v].map(|numbers| vector(numbers, second) - vector(numbers, first));
        (pair, pull.g * (pull.masses[first] + pull.masses[second]), gap, speed)
    })
}

/// The time in which the fastest orbit turns a radian. It goes by the size of each pair's orbit, so
/// that it is the same in the middle of a close pass.
pub(in crate::models::point_masses) fn timescale(pull: &Pull, phase: &Phase) -> f64 {
    let (size, mass) = (size(pull, phase), pull.masses.iter().sum::<f64>());
    let falling = |length: f64, strength: f64| length * (length / strength).sqrt();
    let of_pair = |(_, strength, gap, speed): ([usize; 2], f64, DVec3, DVec3)| {
        let binding = 2.0 * strength * pull.nearness(gap) - speed.length_squared();
        match binding > 0.0 {
            true => falling((strength / binding).min(size).hypot(pull.softening), strength),
            false => falling(size.hypot(pull.softening), strength).min(size / speed.length()),
        }
    };
    let core = pull.to_center.then(|| CORE_TIMES * falling(pull.softening, pull.g * mass));
    let times = pairs(pull, phase).map(of_pair).chain(core).filter(|time| time.is_normal());
    times.reduce(f64::min).unwrap_or(1.0).clamp(1e-90, 1e90)
}

/// The two that would meet soonest.
pub(in crate::models::point_masses) fn tightest_pair(pull: &Pull, phase: &Phase) -> Option<[usize; 2]> {
    let pulling = pairs(pull, phase).filter(|&(_, strength, gap, _)| strength > 0.0 && gap != DVec3::ZERO);
    let soonest = pulling.map(|(pair, strength, gap, speed)| {
        let length = gap.length();
        (pair, (length * (length / strength).sqrt()).min(length / speed.length()))
    });
    let met = || pairs(pull, phase).find(|pair| pair.2 == DVec3::ZERO && pair.3 != DVec3::ZERO);
    met().map(|pair| pair.0).or_else(|| soonest.min_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0))
}

/// The pair that a step of `dt` would carry head-on through each other, and how soon they meet.
pub(in crate::models::point_masses) fn collision_within(
    pull: &Pull,
    phase: &Phase,
    dt: f64,
) -> Option<([usize; 2], f64)> {
    if pull.softening > 0.0 || pull.to_center {
        return None;
    }
    let nearest = HEAD_ON * size(pull, phase);
    pairs(pull, phase).find_map(|(pair, strength, gap, speed)| {
        // The two-body pericenter is under both h²/GM and h/v.
        let turning = gap.cross(speed).length_squared();
        if turning > nearest * strength.max(nearest * speed.length_squared())
            || strength == 0.0
            || gap == DVec3::ZERO
        {
            return None;
        }
        let (length, closing) = (gap.length(), -gap.dot(speed) / gap.length());
        let soon = 2.0 * length / (closing + (closing * closing + 4.0 * strength / length).sqrt());
        let tide = |other: usize| {
            let [first, second] = pair.map(|own| vector(&phase.x, other).distance(vector(&phase.x, own)));
            let distance = first.min(second);
            if distance == 0.0 { 0.0 } else { pull.g * pull.masses[other] / distance.powi(3) }
        };
        let is_alone = || (0..pull.masses.len()).map(tide).sum::<f64>() < ALONE * strength / length.powi(3);
        (soon <= dt && is_alone()).then_some((pair, soon))
    })
}

/// The radius of the bodies' box.
fn size(pull: &Pull, phase: &Phase) -> f64 {
    let all = Summary::of(pull.bodies(&phase.x, &phase.v));
    all.max.distance(all.min) / 2.0
}
