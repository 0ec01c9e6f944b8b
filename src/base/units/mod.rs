//! Systems of units. A system only sets G and names the numbers; data is never converted.

mod parse;
mod stated;

use crate::base::text;
pub(crate) use parse::Quantity;
use stated::STATED;
pub(crate) use stated::Scales;

// Constants in cgs units.
const G: f64 = 6.6743e-8;
pub(crate) const KM: f64 = 1e5;
pub(crate) const AU: f64 = 1.495_978_707e13;
pub(crate) const PARSEC: f64 = 3.085_677_581e18;
pub(crate) const KILOPARSEC: f64 = 1e3 * PARSEC;
pub(crate) const MEGAPARSEC: f64 = 1e6 * PARSEC;
pub(crate) const SUN: f64 = 1.988_409_87e33;
pub(crate) const DAY: f64 = 86_400.0;
pub(crate) const YEAR: f64 = 365.25 * DAY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Units {
    pub(crate) key: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) g: f64,
    pub(crate) length: &'static str,
    pub(crate) mass: &'static str,
    pub(crate) time: &'static str,
    pub(crate) speed: &'static str,
    /// The units of length, mass and speed, in centimeters, grams and seconds.
    pub(crate) cgs: Option<[f64; 3]>,
    /// The kiloparsecs and the solar masses in a unit of length and of mass, if a scene can be taken for a real galaxy.
    pub(crate) real: Option<[f64; 2]>,
    /// The factors from a scene's lengths, masses, times and speeds to the numbers that are shown in these units.
    pub(crate) factors: [f64; 4],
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
    /// A unit that is the same in every system, such as degrees.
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
        real: None,
        factors: [1.0; 4],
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
        ..Self::NBODY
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
        ..Self::NBODY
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
        ..Self::NBODY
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
        ..Self::NBODY
    };
    pub(crate) const CLUSTER: Self = Self {
        key: "cluster",
        summary: "parsecs, solar masses and km/s",
        g: 4.300_917_270_7e-3,
        length: "pc",
        mass: "Msun",
        time: "pc/(km/s)",
        speed: "km/s",
        cgs: Some([PARSEC, SUN, KM]),
        ..Self::NBODY
    };
    pub(crate) const YEARS: Self = Self {
        key: "years",
        summary: "astronomical units, solar masses and years",
        g: std::f64::consts::TAU * std::f64::consts::TAU,
        time: "yr",
        speed: "AU/yr",
        cgs: Some([AU, SUN, AU / YEAR]),
        ..Self::SOLAR
    };
    pub(crate) const ALL: [Self; 12] = [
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
        Self::CLUSTER,
        Self::YEARS,
        Self {
            key: "cgs",
            summary: "centimeters, grams and seconds",
            g: G,
            length: "cm",
            mass: "g",
            speed: "cm/s",
            cgs: Some([1.0; 3]),
            ..Self::SI
        },
        Self {
            key: "au",
            summary: "astronomical units, solar masses and km/s",
            g: Self::CLUSTER.g * PARSEC / AU,
            length: "AU",
            time: "AU/(km/s)",
            cgs: Some([AU, SUN, KM]),
            ..Self::CLUSTER
        },
        Self {
            key: "kpc",
            summary: "kiloparsecs, solar masses and km/s",
            g: 4.300_917_270_7e-6,
            mass: "Msun",
            cgs: Some([1e3 * PARSEC, SUN, KM]),
            ..Self::GADGET
        },
        Self {
            key: "mpc",
            summary: "megaparsecs, 1e10 solar masses and km/s",
            g: 43.0071,
            length: "Mpc",
            time: "Mpc/(km/s)",
            cgs: Some([3.085678e24, 1.989e43, KM]),
            ..Self::GADGET
        },
    ];
    pub(crate) const KEYS: [&str; Self::ALL.len() + 1] = {
        let (mut keys, mut index) = ([STATED; Self::ALL.len() + 1], 0);
        while index < Self::ALL.len() {
            (keys[index], index) = (Self::ALL[index].key, index + 1);
        }
        keys
    };

    pub(crate) const fn like_the_milky_way(self, kiloparsecs: f64, solar_masses: f64) -> Self {
        Self { real: Some([kiloparsecs, solar_masses]), ..self }
    }

    /// Whether the unit of time is only a length over a speed, such as `pc/(km/s)`.
    pub(crate) fn has_derived_time(&self) -> bool {
        self.time.contains("/(")
    }

    /// Returns these units with a derived unit of time shown in the nearest of years, Myr and Gyr.
    fn in_years(self) -> Self {
        let Some([length, _, speed]) = self.cgs.filter(|_| self.has_derived_time()) else { return self };
        let years = length / speed / YEAR;
        let (time, unit) =
            [("Gyr", 1e9), ("Myr", 1e6)].into_iter().find(|own| years > 0.1 * own.1).unwrap_or(("yr", 1.0));
        Self { time, factors: [1.0, 1.0, years / unit, 1.0], ..self }
    }

    /// The units to display: kiloparsecs, solar masses, Myr and km/s for a scene that stands for a real galaxy, and years for
    /// a derived unit of time.
    pub(crate) fn real(self) -> Self {
        let Some([length, mass]) = self.real else { return self.in_years() };
        let speed = (G * mass * SUN / (length * KILOPARSEC) / self.g).sqrt();
        Self {
            length: "kpc",
            mass: "Msun",
            time: "Myr",
            speed: "km/s",
            cgs: Some([length * KILOPARSEC, mass * SUN, speed]),
            factors: [length, mass, length * KILOPARSEC / speed / (1e6 * YEAR), speed / KM],
            ..self
        }
    }

    /// The factor from a scene's number to the one that is shown.
    pub(crate) fn factor(&self, dimension: Dimension) -> f64 {
        let [length, mass, time, speed] = self.factors;
        match dimension {
            Dimension::Length => length,
            Dimension::Mass => mass,
            Dimension::Time => time,
            Dimension::Speed => speed,
            _ => 1.0,
        }
    }

    /// The symbols of an energy, and of an energy for each unit of mass. They are empty in N-body units.
    pub(crate) fn energy_symbols(&self) -> [String; 2] {
        let specific =
            self.speed.split_once('/').map_or(String::new(), |(length, time)| format!("{length}²/{time}²"));
        [format!("{} {specific}", self.mass).trim().to_owned(), specific]
    }

    /// The symbol of an acceleration, such as `AU/day²`. It is empty in N-body units.
    pub(crate) fn acceleration_symbol(&self) -> String {
        match self.speed {
            "" => String::new(),
            speed if self.has_derived_time() => format!("({speed})²/{}", self.length),
            speed if speed.starts_with(self.length) => format!("{speed}²"),
            speed => format!("{speed} per {}", self.time),
        }
    }

    /// A time with its unit, such as `12.5 s` or `1,240 Myr`.
    pub(crate) fn clock(&self, time: f64, decimals: usize) -> String {
        let shown = time * self.factor(Dimension::Time);
        let number = if self.real.is_none() || self.factors == [1.0; 4] {
            text::clock(shown, decimals)
        } else {
            text::grouped(shown as u64)
        };
        format!("{number} {}", self.time).trim_end().to_owned()
    }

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

    /// Returns these units with a time unit of `seconds`, or with an unnamed one for `None`.
    pub(crate) fn with_time_unit(self, seconds: Option<f64>) -> Self {
        Self {
            time: seconds.and_then(|seconds| stated::symbol_of(seconds, &parse::TIMES)).unwrap_or(""),
            ..self
        }
    }
}
