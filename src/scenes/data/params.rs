//! The parameters that say how a file is read.

use crate::base::params::{Effect, Group, Kind, Param, Spec, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::models::keys::OBJECTS;
use crate::models::keys::{COUNT, DEVICE, G, SOFTENING, SOLVER};
use crate::models::point_masses::TEST_MASS;
use crate::physics::integrators::INTEGRATOR;
use crate::physics::sph::params::{EOS, HYDRO, SOUND_SPEED};
use crate::view::look::REAL_UNITS;
use crate::view::touch::Throw;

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
pub(crate) const MODEL: Spec = Spec {
    key: "model",
    label: "Model",
    help: "Few: unsoftened point masses in f64. Cloud: a softened collisionless sample in f32. By-count is few up to 100 bodies.",
    kind: Kind::Choice(&["few", "cloud", "by-count"]),
    unlisted_choices: 1,
    ..READING
};

/// The parameters that must be known before the file is read.
pub(super) const TIME_IN_YEARS: Spec = Spec {
    label: "Time in years",
    help: "Display times in years, Myr or Gyr. Settings and files keep the data's own unit, a length over a speed.",
    default: "true",
    ..REAL_UNITS.spec
};
pub(crate) const READING_PARAMS: [Spec; 5] = [UNITS.spec, COLUMNS.spec, STRIDE.spec, RAW.spec, MODEL];

/// The user's settings that a file's other defaults depend on.
#[derive(Default)]
pub(crate) struct Asked {
    pub(super) model: Option<&'static str>,
    pub(super) solver: Option<&'static str>,
    /// The reason why only a cloud can do what is asked for, now or later.
    pub(super) needs_cloud: Option<&'static str>,
    /// Whether the run starts with a softening above 0, and with an integrator whose step is fixed.
    pub(super) has_softening: bool,
    pub(super) has_fixed_step: bool,
    /// The count that the run starts with.
    pub(super) count: Option<u64>,
    pub(super) test_mass: Option<f64>,
    /// Whether the run starts with `hydro = false`, and with a given `eos`.
    pub(super) lacks_hydro: bool,
    pub(super) has_eos: bool,
    pub(super) sound_speed: Option<f64>,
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
        let needs = [
            (key == COUNT.spec.key && later, "the count changes later"),
            (solver == Some("tree"), "solver=tree is set"),
            (solver == Some("restricted"), "solver=restricted is set"),
            (is_gpu, "device=gpu is set"),
            (key == OBJECTS.spec.key && !typed.trim().is_empty(), "something is thrown in"),
        ];
        self.needs_cloud = self.needs_cloud.or(needs.into_iter().find(|need| need.0).map(|need| need.1));
        self.needs_gravity |= [G.spec.key, SOLVER.spec.key, SOFTENING.spec.key].contains(&key);
        if !later {
            self.has_g |= key == G.spec.key;
            self.has_eos |= key == EOS.spec.key;
            self.solver = solver.or(self.solver);
            self.model = if key == MODEL.key { choice(&MODEL, typed) } else { self.model };
            if key == SOFTENING.spec.key {
                self.has_softening = text::number(typed).is_ok_and(|softening| softening > 0.0);
            } else if key == INTEGRATOR.spec.key {
                self.has_fixed_step = choice(&INTEGRATOR.spec, typed).is_some();
            } else if key == COUNT.spec.key {
                self.count = COUNT
                    .spec
                    .parse(typed)
                    .ok()
                    .and_then(|count| count.as_number())
                    .map(|count| count as u64);
            } else if key == SOUND_SPEED.spec.key {
                self.sound_speed = SOUND_SPEED.spec.parse(typed).ok().and_then(|own| own.as_number());
            } else if key == HYDRO.spec.key {
                self.lacks_hydro = HYDRO.spec.parse(typed).is_ok_and(|own| own == Value::Flag(false));
            } else if key == TEST_MASS.spec.key {
                self.test_mass = text::number(typed).ok();
            }
        }
    }

    /// Takes note of an action that comes later.
    pub(crate) fn note_action(&mut self, typed: &str) {
        self.needs_cloud = self.needs_cloud.or(Throw::parse(typed).map(|_| "something is thrown in"));
    }
}

pub(super) fn choice(spec: &Spec, typed: &str) -> Option<&'static str> {
    if let Ok(Value::Choice(name)) = spec.parse(typed) { Some(name) } else { None }
}
