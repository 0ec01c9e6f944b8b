//! What a snapshot's attributes say, under the names that each code has for them.

use crate::formats::Stated;
use crate::formats::reading::given;
use crate::units::{Scales, Units};
use rust_hdf5::{H5File, H5Group};

pub(super) const GADGET_UNITS: [&str; 3] = ["UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s"];
pub(super) const SWIFT_UNITS: [&str; 3] =
    ["Unit length in cgs (U_L)", "Unit mass in cgs (U_M)", "Unit time in cgs (U_t)"];
pub(super) const G: &str = "GravityConstantInternal";
pub(super) const SOFTENING: &str = "SofteningComovingClass0";

/// Those of a group, which may be missing.
pub(super) struct Attributes(Option<H5Group>);

impl Attributes {
    pub(super) fn of(file: &H5File, path: &str) -> Self {
        Self(path.split('/').try_fold(file.root_group(), |group, name| group.group(name).ok()))
    }

    /// Whether it is stored as an array or a scalar, of floats, of integers or as text.
    pub(super) fn numbers(&self, name: &str) -> Vec<f64> {
        let Some(attribute) = self.0.as_ref().and_then(|group| group.attr(name).ok()) else {
            return Vec::new();
        };
        let whole = || {
            attribute
                .read_numeric_as::<i64>()
                .map(|numbers| numbers.into_iter().map(|number| number as f64).collect())
        };
        let typed = || attribute.read_string().ok()?.trim().parse().ok();
        attribute.read_numeric_as::<f64>().or_else(|_| whole()).unwrap_or_else(|_| Vec::from_iter(typed()))
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        self.numbers(name).first().copied()
    }

    fn three(&self, names: [&str; 3]) -> Option<[f64; 3]> {
        let [a, b, c] = names.map(|name| self.number(name).and_then(given));
        Some([a?, b?, c?])
    }
}

/// The family of the program that wrote it.
pub(super) fn code(file: &H5File) -> &'static str {
    if ["Code", "HydroScheme", "Policy"].iter().any(|group| Attributes::of(file, group).0.is_some()) {
        "SWIFT"
    } else if Attributes::of(file, "Parameters").number("SofteningTypeOfPartType0").is_some() {
        "AREPO"
    } else {
        "Gadget"
    }
}

/// The softening is that of the bodies of this `kind`.
pub(super) fn of(file: &H5File, kind: u8) -> Stated {
    let [header, parameters, units, gravity, constants, cosmology] =
        ["Header", "Parameters", "Units", "GravityScheme", "PhysicalConstants/InternalUnits", "Cosmology"]
            .map(|path| Attributes::of(file, path));
    let swift = units.three(SWIFT_UNITS).map(|[length, mass, time]| [length, mass, length / time]);
    let cgs =
        [&parameters, &header, &units].into_iter().find_map(|group| group.three(GADGET_UNITS)).or(swift);
    let by_class = |word: &str| {
        let class = parameters.number(&format!("Softening{word}OfPartType{kind}"))?;
        parameters.number(&format!("SofteningComoving{word}{class}"))
    };
    let softenings = [
        by_class("Class"),
        by_class("Type"),
        parameters.number(SOFTENING),
        gravity.number("Maximal physical DM softening length (Plummer equivalent) [internal units]"),
        parameters.number(if kind == 1 {
            "Gravity:max_physical_DM_softening"
        } else {
            "Gravity:max_physical_baryon_softening"
        }),
    ];
    let (time, redshift) = (header.number("Time"), header.number("Redshift").unwrap_or(0.0));
    let expands = parameters.number("ComovingIntegrationOn").or(cosmology.number("Cosmological run"));
    Stated {
        time,
        scales: cgs.map(Scales::of).unwrap_or_default(),
        customary: Some(Units::GADGET),
        g: [parameters.number(G), constants.number("newton_G")].into_iter().flatten().find_map(given),
        softening: softenings.into_iter().flatten().find(|softening| (0.0..1e100).contains(softening)),
        period: header.number("BoxSize").and_then(given),
        is_comoving: expands.map_or(
            redshift > 0.0 && time.is_some_and(|time| (time * (1.0 + redshift) - 1.0).abs() < 1e-3),
            |flag| flag != 0.0,
        ),
        ..Stated::default()
    }
}
