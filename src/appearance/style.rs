//! How one generated particle looks. Physics never reads its color, weight or spread.

use crate::base::bodies::Species;
use crate::base::color::{self, Srgb};
use crate::base::random::Random;
use crate::physics::particles::{Attribute, Attributes, OBJECT, SPECIES};
use crate::view::stars::Tint;
use std::ops::Range;

/// Hydrogen's red and blue lines together.
pub(crate) const NEBULA_COLOR: Srgb = [255, 105, 150];

const TINT: Attribute<u32> = Attribute::new("tint");
const WEIGHT: Attribute<f32> = Attribute::new("weight");
const SPREAD: Attribute<u8> = Attribute::new("spread");

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Style {
    pub(crate) tint: Tint,
    /// Light, or for dust opacity, about 1 on average.
    pub(super) weight: f32,
    /// The glow's width in thousandths of the distance from the object's center.
    pub(super) spread: u8,
    pub(crate) species: Species,
    pub(super) object: u8,
}

impl Style {
    pub(crate) fn new(species: Species, color: Srgb, weight: f64) -> Self {
        Self {
            tint: Tint { color, sparkle: Tint::PLAIN },
            weight: weight as f32,
            spread: 60,
            species,
            object: 0,
        }
    }

    pub(crate) fn star(kelvin: f64, weight: f64) -> Self {
        Self::new(Species::Star, color::blackbody(kelvin), weight)
    }

    /// A young star, a nebula or dust at random, for the cold part of a disk. `size` is the distance from the center, where
    /// the disk's scale length is 0.4.
    pub(crate) fn cold(size: f64, random: &mut Random) -> Self {
        match random.unit() {
            share if share < 0.52 => {
                let color = color::blackbody(random.log_between(11_000.0, 40_000.0));
                Self::new(Species::YoungStar, color, 0.3 + 1.9 * size.min(1.5)).spread(0.022).sparkle(1.5)
            }
            share if share < 0.54 => {
                Self::new(Species::Nebula, NEBULA_COLOR, 3.5 * size.min(1.0)).spread(0.003).sparkle(0.6)
            }
            _ => {
                let color = color::blackbody(random.between(3200.0, 5500.0));
                Self::new(Species::Dust, color, 1.3 * size.min(1.0)).spread(0.016)
            }
        }
    }

    /// Gas is styled as it runs, so it stores only what [`Self::cold`] takes.
    pub(crate) fn gas(size: f64) -> Self {
        Self::new(Species::Gas, [0; 3], size)
    }

    /// Sets the glow's width, as a share of the distance from the center.
    pub(crate) fn spread(self, share: f64) -> Self {
        Self { spread: (share * 1000.0).round() as u8, ..self }
    }

    /// Goes halfway to a color. Gas then has that of its young stars, and dark matter and dust keep their own.
    pub(crate) fn tinted(self, color: Srgb) -> Self {
        let own = match self.species {
            Species::DarkMatter | Species::Dust | Species::Nebula => return self,
            Species::Gas => color::blackbody(12_000.0),
            _ => self.tint.color,
        };
        let color = std::array::from_fn(|channel| own[channel].midpoint(color[channel]));
        Self { tint: Tint { color, ..self.tint }, ..self }
    }

    pub(crate) fn in_bulge(self) -> Self {
        Self { species: Species::BulgeStar, ..self }
    }

    pub(crate) fn in_object(self, object: u8) -> Self {
        Self { object, ..self }
    }

    /// Makes the point stand out from the glow more than usual, or less.
    pub(crate) fn sparkle(self, factor: f64) -> Self {
        let sparkle = (factor * f64::from(Tint::PLAIN)).round() as u8;
        Self { tint: Tint { sparkle, ..self.tint }, ..self }
    }

    /// Stores the style of each particle in `range`, which `style` gives by the offset there. Particles that will
    /// never be drawn get only their species and object.
    pub(crate) fn store(
        attributes: &mut Attributes,
        range: Range<usize>,
        may_be_drawn: bool,
        style: impl Fn(usize) -> Self + Sync,
    ) {
        attributes.fill(&SPECIES, range.clone(), |offset| style(offset).species as u8);
        attributes.fill(&OBJECT, range.clone(), |offset| style(offset).object);
        if may_be_drawn {
            attributes.fill(&TINT, range.clone(), |offset| bytemuck::cast(style(offset).tint));
            attributes.fill(&WEIGHT, range.clone(), |offset| style(offset).weight);
            attributes.fill(&SPREAD, range, |offset| style(offset).spread);
        }
    }

    /// Returns a function from a particle's index to its stored style. What is not stored is zero.
    pub(crate) fn load(attributes: &Attributes) -> impl Fn(usize) -> Self + Copy + Sync {
        let (tints, weights, spreads) =
            (attributes.get(&TINT), attributes.get(&WEIGHT), attributes.get(&SPREAD));
        let (species, objects) = (attributes.species(), attributes.get(&OBJECT));
        move |index| Self {
            tint: bytemuck::cast(tints.get(index).copied().unwrap_or(0)),
            weight: weights.get(index).copied().unwrap_or(0.0),
            spread: spreads.get(index).copied().unwrap_or(0),
            species: species(index),
            object: objects[index],
        }
    }
}
