//! The kinds of matter that a body can be.

/// The discriminants are stored in saved runs, and instances.wgsl repeats some of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Species {
    #[default]
    Star,
    /// A star that shines where the dust is dense.
    YoungStar,
    /// Ionized gas, which shines only where the dust is densest.
    Nebula,
    /// A faint star that carries a puff of dust.
    Dust,
    DarkMatter,
    BulgeStar,
    Gas,
    BlackHole,
    /// A star that formed from gas during the run.
    FormedStar,
}

impl Species {
    pub(crate) const ALL: [Self; 9] = [
        Self::Star,
        Self::YoungStar,
        Self::Nebula,
        Self::Dust,
        Self::DarkMatter,
        Self::BulgeStar,
        Self::Gas,
        Self::BlackHole,
        Self::FormedStar,
    ];

    #[inline]
    pub(crate) fn from_code(code: u8) -> Self {
        Self::ALL[usize::from(code).min(Self::ALL.len() - 1)]
    }

    /// The species of a type that a file names. An unknown type is taken for stars.
    pub(crate) fn of_type(name: &str) -> Self {
        match &*name.to_lowercase() {
            "gas" => Self::Gas,
            "halo" | "dark" | "dm" | "dark matter" | "neutrinos" => Self::DarkMatter,
            "bulge" => Self::BulgeStar,
            "black holes" => Self::BlackHole,
            _ => Self::Star,
        }
    }

    /// Whether the species is gas, or was. A body changes between these two as a run goes on.
    pub(crate) fn is_of_gas(self) -> bool {
        matches!(self, Self::Gas | Self::FormedStar)
    }

    /// Whether the species belongs to the thin, cold part of a generated disk.
    pub(crate) fn is_cold(self) -> bool {
        matches!(self, Self::YoungStar | Self::Nebula | Self::Dust)
    }
}
