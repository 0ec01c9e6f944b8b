//! The tools that act on a cloud, as plain data. A throw changes the physics. Paint and the chosen star are only
//! part of the view, and name bodies by id, so they outlast a rewind.

pub(crate) mod paint;

use crate::base::change::{Change, ModelAction};
use crate::base::color::Srgb;
use crate::base::objects::{Object, ObjectKind};
use crate::base::params::{Group, Kind, Param, Spec};
use glam::DVec3;

pub(crate) const STAR: Param<u64> = Param::new(Spec {
    key: "look.star",
    label: "Star",
    help: "The number of the star whose orbit is shown, or 0 for none. In a data file it is the row, from 1.",
    kind: Kind::Whole(0, u32::MAX as u64),
    default: "0",
    ..Spec::BASE
});
pub(crate) const RIDE: Param<bool> = Param::new(Spec {
    key: "camera.ride",
    label: "Ride along",
    help: "The camera goes with the star whose orbit is shown.",
    group: Group::Touch,
    ..Spec::BASE
});
const TEXT: Spec = Spec { kind: Kind::Text, default: "", ..Spec::BASE };
pub(crate) const PAINT: Param<String> = Param::new(Spec {
    key: "look.paint",
    label: "Paint",
    help: "The stars that have been painted, as the window writes them: a word for each stroke.",
    ..TEXT
});
pub(crate) const AIM: Param<String> = Param::new(Spec {
    key: "look.aim",
    label: "Aim",
    help: "A throw, written as its action, whose path is shown.",
    ..TEXT
});
pub(crate) const PARAMS: [Spec; 4] = [STAR.spec, RIDE.spec, PAINT.spec, AIM.spec];

/// An object that can be thrown into a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Projectile {
    Hole,
    Cluster,
    Galaxy,
}

impl Projectile {
    pub(crate) const ALL: [Self; 3] = [Self::Hole, Self::Cluster, Self::Galaxy];

    pub(crate) const fn action(self) -> ModelAction {
        let (key, label, help) = match self {
            Self::Hole => ("hole", "Black hole", "One body with 15% of the scene's mass."),
            Self::Cluster => ("cluster", "Cluster", "A ball of stars with 4% of the scene's mass."),
            Self::Galaxy => {
                ("galaxy", "Galaxy", "A disk with its bulge and halo, and 35% of the scene's mass.")
            }
        };
        ModelAction { key, label, help, takes: &["x", "y", "z", "vx", "vy", "vz"] }
    }

    /// The object's mass, as a share of the scene's own.
    pub(crate) fn mass_share(self) -> f64 {
        [0.15, 0.04, 0.35][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Throw {
    pub(crate) projectile: Projectile,
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
}

impl Throw {
    pub(crate) fn of(change: &Change) -> Option<Self> {
        let Change::Act(key, numbers) = change else { return None };
        let (projectile, &[position, velocity]) = (
            Projectile::ALL.into_iter().find(|projectile| projectile.action().key == *key)?,
            numbers.as_chunks().0,
        ) else {
            return None;
        };
        Some(Self { projectile, position: position.into(), velocity: velocity.into() })
    }

    pub(crate) fn parse(typed: &str) -> Option<Self> {
        Self::of(&Change::parse_action(typed, &Projectile::ALL.map(Projectile::action)).ok()?)
    }

    /// The object that is thrown into a scene with this sling.
    pub(crate) fn object(&self, ThrowScale { mass, radius, .. }: &ThrowScale) -> Object {
        let (kind, size) = match self.projectile {
            Projectile::Hole => (ObjectKind::BlackHole, 1.0),
            Projectile::Cluster => (ObjectKind::Cluster, 0.0353 * radius),
            Projectile::Galaxy => (ObjectKind::Spiral, 0.12 * radius),
        };
        let Self { projectile, position, velocity } = *self;
        Object { mass: projectile.mass_share() * mass, size, position, velocity, ..Object::new(kind) }
    }

    pub(crate) fn numbers(&self) -> Vec<f64> {
        [self.position, self.velocity].map(|vector| vector.to_array()).concat()
    }
}

/// The scales at which a drag becomes a thrown object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ThrowScale {
    /// The velocity of the scene, as the camera follows it.
    pub(crate) rest: DVec3,
    /// A drag is as long as the way that the thrown thing goes in this time.
    pub(crate) time: f64,
    /// The scene's own mass and radius, which those of a thrown object are shares of.
    pub(crate) mass: f64,
    pub(crate) radius: f64,
}

/// The part of space that a circle on the screen covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub(crate) eye: DVec3,
    pub(crate) axis: DVec3,
    /// The half angle, in radians.
    pub(crate) angle: f64,
}

impl Cone {
    /// How far a point is from the cone's axis, from 0 on it to 1 at the rim.
    pub(crate) fn off_axis(&self, place: DVec3) -> Option<f64> {
        Some((place - self.eye).normalize().distance(self.axis.normalize()) / self.angle)
            .filter(|share| *share < 1.0)
    }
}

/// A line or a mark to draw over the stars.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trace {
    /// The points, in world coordinates.
    pub(crate) points: Vec<DVec3>,
    pub(crate) color: Srgb,
    pub(crate) kind: TraceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TraceKind {
    /// A path that fades toward its end.
    Path,
    Arrow,
    Ring,
}
