//! Reads a snapshot's HDF5 attributes, under the names that each simulation code uses.

use crate::base::units::{Scales, Units};
use crate::io::metadata::{box_sides, given};
use crate::io::{Cosmology, Stated};
use rust_hdf5::{H5File, H5Group};

/// The attributes of the header that hold our metadata line, and that mark the rows as a trajectory.
pub(super) const METADATA: &str = "masscloud";
pub(super) const IS_TRAJECTORY: &str = "masscloud_trajectory";
pub(super) const GADGET_UNITS: [&str; 3] = ["UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s"];
pub(super) const SWIFT_UNITS: [&str; 3] =
    ["Unit length in cgs (U_L)", "Unit mass in cgs (U_M)", "Unit time in cgs (U_t)"];
pub(super) const G: &str = "GravityConstantInternal";
pub(super) const SOFTENING: &str = "SofteningComovingClass0";

/// The attributes of a group, which may be missing.
pub(super) struct Attributes(Option<H5Group>);

impl Attributes {
    pub(super) fn of(file: &H5File, path: &str) -> Self {
        Self(path.split('/').try_fold(file.root_group(), |group, name| group.group(name).ok()))
    }

    /// Returns an attribute's numbers, whether it is stored as an array or a scalar, of floats, integers or text.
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

    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.0.as_ref()?.attr(name).ok()?.read_string().ok()
    }

    fn has(&self, name: &str) -> bool {
        self.0.as_ref().is_some_and(|group| group.attr(name).is_ok())
    }

    fn three(&self, names: [&str; 3]) -> Option<[f64; 3]> {
        let [a, b, c] = names.map(|name| self.number(name).and_then(given));
        Some([a?, b?, c?])
    }
}

/// The family of the program that wrote it.
pub(super) fn code(file: &H5File) -> &'static str {
    if ["Code", "HydroScheme", "Policy", "InternalCodeUnits"]
        .iter()
        .any(|group| Attributes::of(file, group).0.is_some())
    {
        "SWIFT"
    } else if Attributes::of(file, "Parameters").number("SofteningTypeOfPartType0").is_some() {
        "AREPO"
    } else {
        "Gadget"
    }
}

/// The softening is that of the bodies of this `kind`.
pub(super) fn stated(file: &H5File, kind: u8) -> Stated {
    let [header, parameters, units] =
        ["Header", "Parameters", "Units"].map(|path| Attributes::of(file, path));
    let mut stated =
        Stated { time: header.number("Time"), customary: Some(Units::GADGET), ..Stated::default() };
    if let Some(line) = header.text(METADATA) {
        stated.read_line(&line);
        return stated;
    }
    let swift = units.three(SWIFT_UNITS);
    let cgs = [&parameters, &header, &units].into_iter().find_map(|group| group.three(GADGET_UNITS));
    stated.scales = cgs
        .or(swift.map(|[length, mass, time]| [length, mass, length / time]))
        .map(Scales::of)
        .unwrap_or_default();
    // SWIFT gives its constants and parameters in its internal units, which its snapshots need not be in.
    let internal = Attributes::of(file, "InternalCodeUnits").three(SWIFT_UNITS).zip(swift);
    let [length, mass, time] =
        internal.map_or([1.0; 3], |(internal, own)| [0, 1, 2].map(|unit| internal[unit] / own[unit]));
    let swift_g = Attributes::of(file, "PhysicalConstants/InternalUnits").number("newton_G");
    stated.g = [parameters.number(G), swift_g.map(|g| g * length.powi(3) / (mass * time * time))]
        .into_iter()
        .flatten()
        .find_map(given);
    stated.cosmology = cosmology(file, time);
    stated.softening =
        softening(file, kind, stated.cosmology.map(|own| own.scale_factor)).map(|own| own * length);
    stated.period = box_sides(&header.numbers("BoxSize")).filter(|_| is_periodic(file));
    stated
}

/// A file that does not say is taken to be periodic, if it has a box.
fn is_periodic(file: &H5File) -> bool {
    let [parameters, old_swift, config] =
        ["Parameters", "RuntimePars", "Config"].map(|path| Attributes::of(file, path));
    let flags = [
        parameters.number("InitialConditions:periodic"),
        parameters.number("PeriodicBoundariesOn"),
        old_swift.number("PeriodicBoundariesOn"),
    ];
    let is_open_gadget =
        config.has("SELFGRAVITY") && parameters.has("SofteningClassOfPartType0") && !config.has("PERIODIC");
    !flags.contains(&Some(0.0)) && !is_open_gadget && !config.has("GRAVITY_NOT_PERIODIC")
}

/// Returns a type's softening in the stored coordinates. A comoving softening grows with the scale factor, up to
/// a physical limit.
fn softening(file: &H5File, kind: u8, scale_factor: Option<f64>) -> Option<f64> {
    let [parameters, gravity] = ["Parameters", "GravityScheme"].map(|path| Attributes::of(file, path));
    let by_class = |word: &str| {
        let class = parameters
            .number(&format!("Softening{word}OfPartType{kind}"))
            .or((word == "Class").then_some(0.0))?;
        Some(["Comoving", "MaxPhys"].map(|sort| parameters.number(&format!("Softening{sort}{word}{class}"))))
    };
    let matter = if kind == 1 { "DM" } else { "baryon" };
    let swift = |matter: &str| {
        let name =
            |sort: &str| format!("{sort} {matter} softening length (Plummer equivalent) [internal units]");
        ["Comoving", "Maximal physical"].map(|sort| gravity.number(&name(sort)))
    };
    let of_parameters = ["comoving", "max_physical"]
        .map(|sort| parameters.number(&format!("Gravity:{sort}_{matter}_softening")));
    let is_valid = |length: &f64| (0.0..1e100).contains(length);
    let length = |[comoving, physical]: [Option<f64>; 2], is_swift: bool| {
        let (comoving, physical) = (comoving.filter(is_valid), physical.filter(is_valid));
        match scale_factor {
            Some(a) => [comoving, physical.map(|own| own / a)]
                .into_iter()
                .flatten()
                .filter(|&own| own > 0.0)
                .reduce(f64::min),
            None if is_swift => physical,
            None => comoving,
        }
    };
    let mut of_gadget = ["Class", "Type"].into_iter().filter_map(by_class);
    (of_gadget.find_map(|pair| length(pair, false))).or_else(|| {
        [swift(matter), of_parameters, swift("DM")].into_iter().find_map(|pair| length(pair, true))
    })
}

/// `internal_time` is SWIFT's internal unit of time, in that of its snapshot.
fn cosmology(file: &H5File, internal_time: f64) -> Option<Cosmology> {
    let [header, parameters, swift] =
        ["Header", "Parameters", "Cosmology"].map(|path| Attributes::of(file, path));
    let any = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| [&header, &parameters, &swift].into_iter().find_map(|own| own.number(name)))
    };
    let (time, redshift) = (header.number("Time").unwrap_or(0.0), header.number("Redshift").unwrap_or(0.0));
    let omega_matter = any(&["Omega0", "Omega_Matter", "Omega_m"]).and_then(given);
    let is_implied = Cosmology::is_scale_factor(time, redshift) && (redshift > 0.0 || omega_matter.is_some());
    any(&["ComovingIntegrationOn", "Cosmological run"])
        .map_or(is_implied, |flag| flag != 0.0)
        .then_some(())?;
    let is_swift = swift.has("Cosmological run") || header.has("Scale-factor");
    let scale_factor =
        if is_swift { any(&["Scale-factor"]).unwrap_or((1.0 + redshift).recip()) } else { time };
    let mut cosmology = Cosmology {
        scale_factor: Some(scale_factor).filter(|a| (1e-10..1e10).contains(a))?,
        is_swift,
        h: any(&["HubbleParam", "h"]).filter(|h| (0.01..=100.0).contains(h)),
        omega_matter,
        omega_lambda: any(&["OmegaLambda", "Omega_Lambda", "Omega_lambda"]).filter(|own| own.abs() < 100.0),
        hubble_rate: swift.number("H [internal units]").map(|rate| rate / internal_time).and_then(given),
    };
    // GADGET-4 states the Hubble constant in its own units, with or without a factor of h.
    if let Some(hubble) = parameters.number("Hubble").and_then(given) {
        cosmology.hubble_rate = Some(hubble * cosmology.h.unwrap_or(1.0) * cosmology.expansion_rate());
    }
    Some(cosmology)
}
