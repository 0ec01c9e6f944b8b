//! The tools that a plain drag in the scene can use.

use crate::view::touch::Projectile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Throw(Projectile),
    Paint,
    Star,
    Fly,
}

impl Tool {
    /// The tool's name, and a hint on how to use it.
    pub(super) fn words(self) -> [&'static str; 2] {
        match self {
            Self::Throw(projectile) => {
                [projectile.action().label, "Press where it starts, and drag out its velocity"]
            }
            Self::Paint => ["Paint", "Drag a circle around stars, then play or rewind"],
            Self::Star => ["Orbit", "Click a star"],
            Self::Fly => ["Free flight", "Drag to look   ·   W A S D to fly   ·   E and Q up and down"],
        }
    }
}
