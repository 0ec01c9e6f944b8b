//! The metadata that a file states about its bodies, and the one line of text that holds it in masscloud's own
//! files.

use super::Cosmology;
use crate::base::text;
use crate::base::units::{Quantity, Scales, Units};
use glam::DVec3;

/// The first word of the metadata line.
pub(super) const TAG: &str = "masscloud";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stated {
    pub(crate) time: Option<f64>,
    /// The unit of a trajectory's times in seconds, which need not be that of its velocities.
    pub(crate) time_unit: Option<f64>,
    pub(crate) scales: Scales,
    /// A quantity whose unit the file names, if that unit is not known. A length comes before the others.
    pub(crate) unknown_unit: Option<Quantity>,
    /// The units that files of this format are usually in.
    pub(crate) customary: Option<Units>,
    /// Whether the masses are given as G times the mass.
    pub(crate) has_gm: bool,
    pub(crate) g: Option<f64>,
    /// The softening length, in the coordinates that the file stores.
    pub(crate) softening: Option<f64>,
    /// Whether the bodies were moved by center pull, and not by true gravity.
    pub(crate) is_center_pull: bool,
    /// The sound speed of gas that is isothermal, and the adiabatic index of any gas.
    pub(crate) sound_speed: Option<f64>,
    pub(crate) gamma: Option<f64>,
    /// The sides of a periodic box with a corner at the origin.
    pub(crate) period: Option<DVec3>,
    /// Present if the coordinates are comoving.
    pub(crate) cosmology: Option<Cosmology>,
    pub(crate) missing: Option<Missing>,
    /// Whether the format is one for solid objects, such as scans and molecules.
    pub(crate) is_object: bool,
}

/// Something that a run needs and a file lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Missing {
    /// The stars have been placed on a unit sphere.
    Distances,
    /// The bodies of this type have been given a mass of 0.
    MassesOfType(u8),
}

/// A size as a header gives it, where 0 or nonsense stands for none.
pub(super) fn given(number: f64) -> Option<f64> {
    (1e-100..1e100).contains(&number).then_some(number)
}

/// The sides of a box from one number or three.
pub(super) fn box_sides(sides: &[f64]) -> Option<DVec3> {
    match *sides {
        [x, y, z] => Some(DVec3::new(given(x)?, given(y)?, given(z)?)),
        _ => given(*sides.first()?).map(DVec3::splat),
    }
}

pub(super) fn is_line(text: &str) -> bool {
    text.strip_prefix(TAG).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

impl Stated {
    /// The tag, then `key=value` pairs with spaces between. The line needs no quotes in a CSV header.
    pub(super) fn to_line(self) -> String {
        let cosmology = self.cosmology.unwrap_or_default();
        let numbers = [
            ("G", self.g),
            ("softening", self.softening),
            ("sound_speed", self.sound_speed),
            ("gamma", self.gamma),
            ("time", self.time),
            ("time_s", self.time_unit),
            ("length_cm", self.scales.length),
            ("mass_g", self.scales.mass),
            ("speed_cm_s", self.scales.speed),
            ("box_x", self.period.map(|sides| sides.x)),
            ("box_y", self.period.map(|sides| sides.y)),
            ("box_z", self.period.map(|sides| sides.z)),
            ("scale_factor", given(cosmology.scale_factor)),
            ("h", cosmology.h),
            ("omega_matter", cosmology.omega_matter),
            ("omega_lambda", cosmology.omega_lambda),
            ("hubble_rate", cosmology.hubble_rate),
        ];
        let words = [
            self.is_center_pull.then(|| "solver=center".to_owned()),
            self.cosmology.map(|own| format!("comoving={}", if own.is_swift { "swift" } else { "gadget" })),
            self.missing.map(|missing| match missing {
                Missing::Distances => "distances=none".to_owned(),
                Missing::MassesOfType(kind) => format!("massless_type={kind}"),
            }),
        ];
        let numbers = numbers.map(|(key, number)| Some(format!("{key}={}", text::exact(number?))));
        numbers.into_iter().chain(words).flatten().fold(TAG.to_owned(), |line, pair| line + " " + &pair)
    }

    /// Takes what a line of [`Self::to_line`] states. Units that the columns' headings give come first.
    pub(super) fn read_line(&mut self, line: &str) {
        let word = |key: &str| line.split(' ').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
        let number = |key: &str| word(key)?.parse().ok().filter(|number: &f64| number.abs() < 1e100);
        let size = |key: &str| number(key).and_then(given);
        let scales = Scales::of(["length_cm", "mass_g", "speed_cm_s"].map(|key| size(key).unwrap_or(0.0)));
        if self.scales == Scales::default() {
            (self.scales, self.g) = (scales, number("G").filter(|&g| g >= 0.0));
        }
        self.customary = None;
        self.softening = number("softening").filter(|&softening| softening >= 0.0);
        self.sound_speed = number("sound_speed").filter(|&speed| speed >= 0.0);
        self.gamma = number("gamma").filter(|gamma| (1.001..=3.0).contains(gamma));
        self.time = number("time").or(self.time);
        self.time_unit = size("time_s");
        self.is_center_pull = word("solver") == Some("center");
        self.period = box_sides(&["box_x", "box_y", "box_z"].map(|key| size(key).unwrap_or(0.0)));
        self.cosmology = size("scale_factor").map(|scale_factor| Cosmology {
            scale_factor,
            is_swift: word("comoving") == Some("swift"),
            h: size("h"),
            omega_matter: size("omega_matter"),
            omega_lambda: number("omega_lambda"),
            hubble_rate: size("hubble_rate"),
        });
        let massless = word("massless_type").and_then(|kind| kind.parse().ok()).map(Missing::MassesOfType);
        self.missing = word("distances").map(|_| Missing::Distances).or(massless);
    }
}
