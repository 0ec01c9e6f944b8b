//! The orbits of objects about each other, each taken as a rigid, round mass. That forecasts their paths, and sets up an
//! encounter. It has dynamical friction but no tides, so it is rough after the second pass.

use crate::base::objects::Object;
use crate::base::piecewise_linear::Graph;
use crate::scenes::spheroid;
use crate::scenes::spiral::USUAL_SCALE_LENGTH;
use glam::DVec3;

const MOST_STEPS: usize = 600;
/// A step moves no object by more than about this share of its distance from another.
const STEP: f64 = 0.03;
/// The forecast lasts this many times as long as the scene's widest pair would take per radian of a circle.
const DURATION: f64 = 3.2;
/// The Coulomb logarithm in Chandrasekhar's dynamical friction is ln(1 + this × the ratio of the masses). It is fitted to
/// runs of two spirals with mass ratios from 1 to 10.
const COULOMB: f64 = 2.2;

/// How an object's mass is spread.
struct Profile {
    mass: f64,
    /// The share of the mass within each radius, in the world.
    within: Graph,
    /// The pull is softened over this length, since another object is no point either.
    core: f64,
}

impl Profile {
    fn of(object: &Object, softening: f64) -> Self {
        if object.is_hole() {
            return Self { mass: object.mass, within: Graph::new([(0.0, 1.0)]), core: softening };
        }
        let (plan, unit) = (super::shape(object), object.size / USUAL_SCALE_LENGTH);
        let [bulge, halo] =
            [plan.bulge, plan.halo].map(|ball| spheroid::shares_within(|radius| ball.density(radius)));
        let point = |step: i32| {
            let radius = 0.02 * 1.1f64.powi(step);
            let round = plan.bulge.mass * bulge.at(radius) + plan.halo.mass * halo.at(radius);
            (radius * unit, round + plan.disk.mass * plan.disk.share_within(radius))
        };
        let within = Graph::new([(0.0, 0.0)].into_iter().chain((0..80).map(point)));
        Self { mass: object.mass, within, core: softening.max(0.3 * object.size) }
    }

    fn mass_within(&self, radius: f64) -> f64 {
        self.mass * self.within.at(radius)
    }

    fn density(&self, radius: f64) -> f64 {
        let (inner, outer) = (radius / 1.15, radius * 1.15);
        (self.mass_within(outer) - self.mass_within(inner)) / (4.19 * (outer.powi(3) - inner.powi(3)))
    }
}

/// Two objects under a G.
struct Pair<'a> {
    profiles: [&'a Profile; 2],
    g: f64,
}

impl Pair<'_> {
    fn softened(&self, gap: f64) -> f64 {
        gap.hypot(self.profiles[0].core.min(self.profiles[1].core)).max(1e-100)
    }

    /// The acceleration of one center toward the other, at a gap.
    fn pull(&self, gap: f64) -> f64 {
        let softened = self.softened(gap);
        self.g * self.profiles.iter().map(|own| own.mass_within(softened)).sum::<f64>() * gap
            / softened.powi(3)
    }

    /// The work that parts the two for good, for each unit of their reduced mass.
    fn depth(&self, gap: f64) -> f64 {
        const GROWTH: f64 = 1.02;
        let gaps = std::iter::successors(Some(gap.max(1e-3 * self.softened(0.0)) * GROWTH.sqrt()), |gap| {
            Some(gap * GROWTH)
        });
        gaps.take(1000).map(|gap| self.pull(gap) * gap * GROWTH.ln()).sum()
    }

    /// The least gap of an orbit with no friction, from its energy and its angular momentum.
    fn turning_point(&self, offset: DVec3, velocity: DVec3) -> f64 {
        let energy = velocity.length_squared() / 2.0 - self.depth(offset.length());
        let (spin, mut near, mut far) = (offset.cross(velocity).length(), 0.0, offset.length());
        for _ in 0..24 {
            let middle = f64::midpoint(near, far);
            let is_reached = spin * spin <= 2.0 * (energy + self.depth(middle)) * middle * middle;
            *(if is_reached { &mut far } else { &mut near }) = middle;
        }
        far
    }

    /// The least gap with friction. The orbit is followed while the two close, and goes on without friction from there.
    fn pericenter(&self, mut offset: DVec3, mut velocity: DVec3) -> f64 {
        let (start, frictionless) = (offset.length(), self.turning_point(offset, velocity));
        if self.drag(frictionless, velocity.length()) == 0.0 || frictionless > 0.99 * start {
            return frictionless;
        }
        for _ in 0..4 * MOST_STEPS {
            let dt = self.step(offset.length(), velocity.length()) / 2.0;
            offset += velocity * dt / 2.0;
            velocity += self.kick(offset, velocity, dt);
            offset += velocity * dt / 2.0;
            if offset.dot(velocity) > 0.0 && offset.length() < 0.99 * start {
                return self.turning_point(offset, velocity);
            }
        }
        frictionless
    }

    fn step(&self, gap: f64, speed: f64) -> f64 {
        let length = gap.max(3.0 * self.profiles[0].core.max(self.profiles[1].core));
        STEP * length / speed.max((length * self.pull(gap)).sqrt())
    }

    /// The change of the relative velocity in a step.
    fn kick(&self, offset: DVec3, velocity: DVec3, dt: f64) -> DVec3 {
        let slowing = (self.drag(offset.length(), velocity.length()) * dt).min(0.5);
        -offset.normalize_or_zero() * self.pull(offset.length()) * dt - velocity * slowing
    }

    /// The rate at which dynamical friction slows the two, by Chandrasekhar's formula for each within the other.
    fn drag(&self, gap: f64, speed: f64) -> f64 {
        let (gap, [first, second]) = (self.softened(gap), self.profiles);
        let within = |satellite: &Profile, host: &Profile| {
            let (own, hosts) = (satellite.mass_within(gap), host.mass_within(gap));
            let dispersion = (self.g * hosts / gap).sqrt();
            let logarithm = (COULOMB * hosts / own).ln_1p();
            12.57 * self.g * self.g * own * host.density(gap) * logarithm
                / (speed.powi(3) + 1.33 * dispersion.powi(3))
        };
        Some(within(first, second) + within(second, first)).filter(|rate| rate.is_finite()).unwrap_or(0.0)
    }
}

/// An orbit that an object can be put on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Orbit {
    Circular,
    /// Falling in with just the speed to get away again, on the same pericenter as before if that is close.
    Parabolic,
    /// Falling in with this least distance, and with the energy that it has unless that is too little.
    Pericenter(f64),
}

pub(crate) struct Orbits {
    objects: Vec<Object>,
    profiles: Vec<Profile>,
    g: f64,
}

impl Orbits {
    pub(crate) fn new(objects: &[Object], g: f64, softening: f64) -> Self {
        Self {
            objects: objects.to_vec(),
            profiles: objects.iter().map(|own| Profile::of(own, softening)).collect(),
            g,
        }
    }

    fn pair(&self, first: usize, second: usize) -> Pair<'_> {
        Pair { profiles: [&self.profiles[first], &self.profiles[second]], g: self.g }
    }

    /// The object that one orbits: the heaviest other that is somewhere else.
    pub(crate) fn partner(&self, index: usize) -> Option<usize> {
        let is_apart = |&other: &usize| self.objects[other].position != self.objects[index].position;
        (0..self.objects.len())
            .filter(is_apart)
            .rev()
            .max_by(|&a, &b| self.objects[a].mass.total_cmp(&self.objects[b].mass))
    }

    fn relative(&self, index: usize, partner: usize) -> (DVec3, DVec3) {
        let [own, other] = [index, partner].map(|index| &self.objects[index]);
        (own.position - other.position, own.velocity - other.velocity)
    }

    /// The least distance from its partner in an object's next pass.
    pub(crate) fn pericenter(&self, index: usize) -> Option<f64> {
        let partner = self.partner(index)?;
        let (offset, velocity) = self.relative(index, partner);
        Some(self.pair(index, partner).pericenter(offset, velocity))
    }

    /// The velocity that puts an object on an orbit about its partner. The orbit keeps its plane, or else is level and
    /// turns the way that the partner does.
    pub(crate) fn velocity(&self, index: usize, orbit: Orbit) -> Option<DVec3> {
        let partner = self.partner(index)?;
        let (pair, (offset, velocity)) = (self.pair(index, partner), self.relative(index, partner));
        let (gap, outward) = (offset.length(), offset.normalize());
        let sideways =
            Some(velocity.reject_from(outward)).filter(|part| part.length() > 1e-6 * velocity.length());
        let onward = sideways
            .unwrap_or((DVec3::Z * 1f64.copysign(self.objects[partner].spin.z)).cross(outward))
            .normalize_or(outward.any_orthonormal_vector());
        let (depth, base) = (pair.depth(gap), self.objects[partner].velocity);
        let (least_energy, wanted) = match orbit {
            Orbit::Circular => return Some(base + onward * (gap * pair.pull(gap)).sqrt()),
            Orbit::Parabolic => (
                0.0,
                Some(self.pericenter(index)?)
                    .filter(|own| (0.02 * gap..0.6 * gap).contains(own))
                    .unwrap_or(0.22 * gap),
            ),
            Orbit::Pericenter(pericenter) => (velocity.length_squared() / 2.0 - depth, pericenter),
        };
        let without_friction = |pericenter: f64| {
            let pericenter = pericenter.clamp(0.0, 0.999 * gap);
            let deepest = pair.depth(pericenter);
            // With too little energy to keep that far, the present place becomes the apocenter.
            let energy = least_energy
                .max((deepest * pericenter.powi(2) - depth * gap * gap) / (gap * gap - pericenter.powi(2)));
            let across = pericenter * (2.0 * (energy + deepest)).max(0.0).sqrt() / gap;
            onward * across - outward * (2.0 * (energy + depth) - across * across).max(0.0).sqrt()
        };
        // Friction brings the two nearer, so the aim is widened until they pass as wanted.
        let aim = (0..5).fold(wanted, |aim, _| aim + wanted - pair.pericenter(offset, without_friction(aim)));
        Some(base + without_friction(aim))
    }

    /// The time in which the scene does something, per radian. A velocity's arrow is drawn for a part of it.
    pub(crate) fn time_scale(&self) -> f64 {
        let mass: f64 = self.objects.iter().map(|own| own.mass).sum();
        let reach = |own: &Object| own.position.distance(self.objects[0].position).max(6.0 * own.size);
        let gap = self.objects.iter().map(reach).fold(0.0, f64::max);
        Some((gap.powi(3) / (self.g * mass)).sqrt()).filter(|time| time.is_normal()).unwrap_or(gap)
    }

    /// Each object's path.
    pub(crate) fn paths(&self) -> Vec<Vec<DVec3>> {
        let masses = Vec::from_iter(self.objects.iter().map(|own| own.mass));

        let mut states = Vec::from_iter(self.objects.iter().map(|own| (own.position, own.velocity)));
        let (mut paths, mut left) =
            (Vec::from_iter(states.iter().map(|state| vec![state.0])), DURATION * self.time_scale());
        let pairs = Vec::from_iter((0..states.len()).flat_map(|a| (0..a).map(move |b| (a, b))));
        let longest = left / 100.0;
        for _ in 0..MOST_STEPS {
            let limit = |&(a, b): &(usize, usize)| {
                self.pair(a, b).step(states[a].0.distance(states[b].0), states[a].1.distance(states[b].1))
            };
            let dt = pairs.iter().map(limit).fold(longest, f64::min);
            // Drift, kick, drift.
            states.iter_mut().for_each(|(position, velocity)| *position += *velocity * dt / 2.0);
            for &(a, b) in &pairs {
                let change = self.pair(a, b).kick(states[a].0 - states[b].0, states[a].1 - states[b].1, dt);
                let share = masses[b] / (masses[a] + masses[b]);
                states[a].1 += change * share;
                states[b].1 -= change * (1.0 - share);
            }
            for ((position, velocity), path) in states.iter_mut().zip(&mut paths) {
                *position += *velocity * dt / 2.0;
                path.push(*position);
            }
            left -= dt;
            if left <= 0.0 {
                break;
            }
        }
        paths
    }
}
