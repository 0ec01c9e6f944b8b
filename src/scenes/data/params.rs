//! The parameters that say how a file is read.

use crate::base::params::{Effect, Group, Kind, Param, Spec, Value};
use crate::base::units::Units;
use crate::models::keys::{COUNT, DEVICE, G, SOFTENING, SOLVER};

const READING: Spec = Spec { default: "auto", group: Group::Data, effect: Effect::Reopen, ..Spec::BASE };

pub(crate) const UNITS: Param<Option<&str>> = Param::new(Spec {
    key: "units",
    label: "Units",
    help: "What the file's numbers mean, which sets G. nbody: G = 1. si: m, kg, s. km: km, kg, s. \
           solar: AU, solar masses, days. gadget: kpc, 1e10 solar masses, km/s. \
           galactic: kpc, 1e10 solar masses, Gyr. cluster: pc, solar masses, km/s. \
           years: AU, solar masses, years. cgs: cm, g, s. au: AU, solar masses, km/s. \
           kpc: kpc, solar masses, km/s. mpc: Mpc, 1e10 solar masses, km/s. file: those that the file states.",
    kind: Kind::Choice(&Units::KEYS),
    ..READING
});
pub(crate) const COLUMNS: Param<Option<String>> = Param::new(Spec {
    key: "columns",
    label: "Columns",
    help: "The columns in order, from x, y, z, vx, vy, vz, mass, GM, time, red, green, blue, ra, dec, glon, glat, \
           parallax, distance, distance_modulus, pmra, pmdec, pml, pmb and radial_velocity; _ skips one.",
    kind: Kind::Text,
    ..READING
});
pub(crate) const STRIDE: Param<u64> = Param::new(Spec {
    key: "stride",
    label: "Read one body in",
    help: "Reads an even subsample of a file that is too large, with the same total mass.",
    kind: Kind::Whole(1, 1_000_000_000),
    default: "1",
    ..READING
});
pub(crate) const RAW: Param<bool> = Param::new(Spec {
    key: "raw",
    label: "Run as stored",
    help: "Runs a snapshot's numbers as they are stored: comoving ones as if they were physical, a periodic box \
           as if it were open, and a type that has no masses as massless.",
    kind: Kind::Flag,
    default: "false",
    ..READING
});
pub(super) const MODEL: Spec = Spec {
    key: "model",
    label: "Model",
    help: "Few: up to 2,000 bodies in f64, with trails, that can be dragged. Cloud: any number, in f32. \
           Auto is few for up to 100 bodies with masses and velocities, unless count or the tree is asked for.",
    kind: Kind::Choice(&["few", "cloud"]),
    ..READING
};

/// The parameters that must be known before the file is read.
pub(crate) const READING_PARAMS: [Spec; 5] = [UNITS.spec, COLUMNS.spec, STRIDE.spec, RAW.spec, MODEL];

/// The user's settings that a file's other defaults depend on.
#[derive(Default)]
pub(crate) struct Asked {
    pub(super) model: Option<&'static str>,
    pub(super) solver: Option<&'static str>,
    /// Whether anything is asked for, now or later, that only a cloud can do.
    pub(super) needs_cloud: bool,
    /// Whether G is given from the start, so that the units need not tell it.
    pub(super) has_g: bool,
    /// Whether anything is asked for that only a simulation has, and a playback does not.
    pub(super) needs_gravity: bool,
}

impl Asked {
    /// Takes note of a setting, which holds from the start or only `later`.
    pub(crate) fn note(&mut self, key: &str, typed: &str, later: bool) {
        let solver = choice(&SOLVER.spec, typed).filter(|_| key == SOLVER.spec.key);
        let is_gpu = key == DEVICE.spec.key && choice(&DEVICE.spec, typed) == Some("gpu");
        self.needs_cloud |= key == COUNT.spec.key || solver == Some("tree") || is_gpu;
        self.needs_gravity |= [G.spec.key, SOLVER.spec.key, SOFTENING.spec.key].contains(&key);
        if !later {
            self.has_g |= key == G.spec.key;
            self.solver = solver.or(self.solver);
            self.model = if key == MODEL.key { choice(&MODEL, typed) } else { self.model };
        }
    }
}

pub(super) fn choice(spec: &Spec, typed: &str) -> Option<&'static str> {
    if let Ok(Value::Choice(name)) = spec.parse(typed) { Some(name) } else { None }
}
