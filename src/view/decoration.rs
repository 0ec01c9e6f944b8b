//! Detail that is finer than the simulation. It is only drawn, and enters no measurement.

use glam::{Mat3, Vec3};

/// A cloud of points about a unit wide, which the renderer makes once and draws many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// Branching threads of dust. They trail, if x is the way of the rotation and y points outward.
    Threads,
    /// Young stars in clusters of every size.
    Association,
    /// A newborn cluster in its shell of ionized gas.
    Nebula,
    /// Faint stars, of which more are drawn the nearer they are.
    Field,
    /// The middle of a bulge, up to its nucleus.
    Cusp,
    /// The gas around a black hole, in the xy plane.
    Accretion,
    /// A piece of the sky, with stars and distant galaxies.
    Sky,
    /// A bright star of the sky, with the spikes that a telescope gives it.
    Spikes,
}

impl Pattern {
    pub(crate) const ALL: [Self; 8] = [
        Self::Threads,
        Self::Association,
        Self::Nebula,
        Self::Field,
        Self::Cusp,
        Self::Accretion,
        Self::Sky,
        Self::Spikes,
    ];
}

/// A pattern that rides on a body. Lengths are those of the instances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decoration {
    pub(crate) pattern: Pattern,
    /// Any number, which picks one of the pattern's variants.
    pub(crate) variant: u16,
    pub(crate) position: Vec3,
    /// Takes the pattern's x, y and z to offsets from the position. The first column is the longest.
    pub(crate) axes: Mat3,
    /// The linear color of its light, as a share of the layer's total. Of dust, each part is its share of the opacity.
    pub(crate) amount: Vec3,
}

/// A black hole, which bends the light of what is behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    pub(crate) position: Vec3,
    /// The Schwarzschild radius as it is drawn, which is far larger than the true one.
    pub(crate) radius: f32,
}

impl Lens {
    pub(crate) const MOST: usize = 16;
}
