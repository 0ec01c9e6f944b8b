//! Systems of units. A system only sets G and names the numbers; data is never converted.

mod stated;

pub(crate) use stated::Scales;
use stated::{AU, DAY, PARSEC, STATED, SUN, YEAR};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Units {
    pub(crate) key: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) g: f64,
    pub(crate) length: &'static str,
    pub(crate) mass: &'static str,
    pub(crate) time: &'static str,
    pub(crate) speed: &'static str,
    /// Those of length, mass and speed, in centimeters, grams and seconds.
    pub(crate) cgs: Option<[f64; 3]>,
}

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dimension {
    None,
    Length,
    Mass,
    Time,
    Speed,
    Gravitation,
    /// Simulation time per second on screen.
    Pace,
    /// The same in every system, such as degrees.
    Fixed(&'static str),
}

impl Units {
    pub(crate) const NBODY: Self = Self {
        key: "nbody",
        summary: "N-body units (G = 1)",
        g: 1.0,
        length: "",
        mass: "",
        time: "",
        speed: "",
        cgs: None,
    };
    pub(crate) const SI: Self = Self {
        key: "si",
        summary: "meters, kilograms and seconds",
        g: 6.6743e-11,
        length: "m",
        mass: "kg",
        time: "s",
        speed: "m/s",
        cgs: Some([100.0, 1000.0, 100.0]),
    };
    pub(crate) const SOLAR: Self = Self {
        key: "solar",
        summary: "astronomical units, solar masses and days",
        g: 0.01720209895 * 0.01720209895, // The square of Gauss's constant.
        length: "AU",
        mass: "Msun",
        time: "days",
        speed: "AU/day",
        cgs: Some([AU, SUN, AU / DAY]),
    };
    pub(crate) const GALACTIC: Self = Self {
        key: "galactic",
        summary: "kiloparsecs, 1e10 solar masses and gigayears",
        g: 44985.0,
        length: "kpc",
        mass: "1e10 Msun",
        time: "Gyr",
        speed: "kpc/Gyr",
        cgs: Some([1e3 * PARSEC, 1e10 * SUN, 1e-6 * PARSEC / YEAR]),
    };
    pub(crate) const GADGET: Self = Self {
        key: "gadget",
        summary: "kiloparsecs, 1e10 solar masses and km/s",
        g: 43007.1,
        length: "kpc",
        mass: "1e10 Msun",
        time: "kpc/(km/s)",
        speed: "km/s",
        cgs: Some([3.085678e21, 1.989e43, 1e5]),
    };
    pub(crate) const ALL: [Self; 6] = [
        Self::NBODY,
        Self::SI,
        Self {
            key: "km",
            summary: "kilometers, kilograms and seconds",
            g: 6.6743e-20,
            length: "km",
            speed: "km/s",
            cgs: Some([1e5, 1000.0, 1e5]),
            ..Self::SI
        },
        Self::SOLAR,
        Self::GADGET,
        Self::GALACTIC,
    ];
    pub(crate) const KEYS: [&str; 7] = {
        let [a, b, c, d, e, f] = Self::ALL;
        [a.key, b.key, c.key, d.key, e.key, f.key, STATED]
    };

    /// The symbol to print after a number; empty in N-body units.
    pub(crate) fn symbol(&self, dimension: Dimension) -> &'static str {
        match dimension {
            Dimension::Length => self.length,
            Dimension::Mass => self.mass,
            Dimension::Time => self.time,
            Dimension::Speed => self.speed,
            Dimension::Fixed(symbol) => symbol,
            Dimension::None | Dimension::Gravitation | Dimension::Pace => "",
        }
    }

    /// The unit spelled out for help texts; empty for a pure number.
    pub(crate) fn describe(&self, dimension: Dimension) -> String {
        let or = |symbol: &'static str, word: &'static str| match symbol {
            "" => word,
            symbol => symbol,
        };
        let (length, mass) = (or(self.length, "length units"), or(self.mass, "mass units"));
        let time = or(self.time, "time units");
        match dimension {
            Dimension::Length => length.to_owned(),
            Dimension::Mass => mass.to_owned(),
            Dimension::Time => time.to_owned(),
            Dimension::Pace => format!("{time} per second"),
            Dimension::Gravitation if self.mass.is_empty() => "length³ / (mass time²)".to_owned(),
            Dimension::Gravitation => format!("{length} ({})² / {mass}", self.speed),
            other => self.symbol(other).to_owned(),
        }
    }
}
