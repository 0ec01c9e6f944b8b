//! One drawn particle with its style, as the CPU and the GPU both read it.

use super::{Style, auto_exposure};
use crate::base::bodies::{Kinds, Species};
use crate::view::stars::Tint;
use bytemuck::{Pod, Zeroable};

/// A solid point's weight is its size to this power.
pub(super) const SOLID_POWER: i32 = 4;

/// `Entry` in instances.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Entry {
    /// The particle's index. Those of the reserve follow those of the bodies.
    pub(super) index: u32,
    pub(super) weight: f32,
    pub(super) tint: Tint,
    pub(super) spread: u8,
    pub(super) species: u8,
    pub(super) object: u8,
    /// A particle's neighbors are those of its group: a type of a file, or else a class.
    pub(super) group: u8,
}

impl Entry {
    pub(super) fn new(index: usize, Style { tint, weight, spread, species, object }: Style) -> Self {
        let group = Kinds::MOST as u8 + auto_exposure::class(species) as u8;
        Self { index: index as u32, weight, tint, spread, species: species as u8, object, group }
    }

    #[inline]
    pub(super) fn species(&self) -> Species {
        Species::from_code(self.species)
    }
}
