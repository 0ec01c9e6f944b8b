//! The units of a file: those asked for, those that it states, or those in which its bodies are in balance.

use crate::base::bodies::{self, Bodies, Body, Ranked, Summary};
use crate::base::error::{Error, Remedy};
use crate::base::text;
use crate::base::units::{KM, SUN, Scales, Units};
use crate::io::Stated;
use crate::models::point_masses::FEW;
use glam::DVec3;

/// The potential energy is estimated from this many bodies, plus any that has this share of the mass.
const SAMPLE: (usize, f64) = (512, 0.01);
/// A system fits if the virial ratio that it gives is within this factor of 1. Numbers near 1 are N-body
/// units unless another system fits them well, and Hénon's total mass of 1 unless it fits them closely.
const FITS: f64 = 20.0;
const FITS_WELL: f64 = 4.0;
const FITS_CLOSELY: f64 = 1.5;
/// The choice is ambiguous if two systems' distances from equilibrium are within this factor of each other.
const AMBIGUOUS: f64 = 1.5;
/// The usual units of a column of G times the mass: km³/s² and m³/s².
const GM_UNITS: [f64; 2] = [KM * KM * KM, 1e6];

pub(super) struct Choice {
    pub(super) units: Units,
    /// The evidence for the units, if they are a guess.
    pub(super) reason: Option<&'static str>,
    /// The refusal to run, if the guess is no better than others.
    pub(super) doubt: Option<Error>,
}

/// A system, and the virial ratio 2K/|W| that the bodies have in it.
#[derive(Clone, Copy)]
struct Candidate {
    units: Units,
    virial_ratio: f64,
}

impl Candidate {
    /// The factor, at least 1, by which the bodies are out of virial equilibrium in these units.
    fn misfit(&self) -> f64 {
        self.virial_ratio.max(self.virial_ratio.recip())
    }
}

/// The system that was `asked` for, or that the file states.
pub(super) fn known(stated: &Stated, bodies: &Bodies, asked: Option<&str>) -> Option<Units> {
    let own = match (stated.scales.system(!bodies.masses.is_empty(), !bodies.velocities.is_empty()), stated.g)
    {
        // Grams and centimeters with another G are only a way of naming no units.
        (Some(units), Some(g)) if units.cgs != Some([1.0; 3]) || (g / units.g - 1.0).abs() < 0.01 => {
            Some(Units { g, ..units })
        }
        (Some(_), Some(g)) => Some(Units { g, ..Units::NBODY }),
        (None, Some(g)) => Some(Units { g, ..stated.scales.length_alone().unwrap_or(Units::NBODY) }),
        (units, None) => units,
    };
    let is_asked = |units: &Units| Some(units.key) == asked && own.is_none_or(|own| own.key != units.key);
    Units::ALL.into_iter().find(is_asked).or(own)
}

/// Judges by the `bodies`, if they have masses and velocities. `all` is their summary.
pub(super) fn guess(stated: &Stated, bodies: Option<&Bodies>, all: &Summary) -> Choice {
    let sure = |units: Units, reason: &'static str| Choice { units, reason: Some(reason), doubt: None };
    let plain = stated.scales.length_alone().unwrap_or(Units::NBODY);
    let sums_to_one = (all.total_mass - 1.0).abs() < 1e-4 && (all.max - all.min).max_element() < 100.0;
    let by_custom = match stated.customary {
        _ if stated.has_gm => Some(sure(plain, "the masses are given as G times the mass")),
        Some(_) if sums_to_one => Some(sure(Units::NBODY, "the masses sum to 1")),
        customary => customary.map(|units| sure(units, "that is this format's convention")),
    };
    let by_default = match stated.scales.length {
        Some(_) => sure(plain, "the file names only the unit of length"),
        None => sure(plain, "nothing tells otherwise"),
    };
    let Some(system) = bodies.and_then(|bodies| System::of(bodies, all)) else {
        return by_custom.unwrap_or(by_default);
    };

    let candidates = system.candidates(stated, plain);
    let is_near_one = system.is_near_one() && stated.scales.mass.is_none() && stated.scales.speed.is_none();
    let tolerance = match is_near_one {
        true if sums_to_one && !system.is_planetary => FITS_CLOSELY,
        true => FITS_WELL,
        false => FITS,
    };
    // Many unequal masses with a large sum are more likely a star cluster in solar masses than N-body units.
    let plain_tolerance = if system.has_mass_spectrum { FITS_WELL } else { FITS };
    let fits =
        |own: &&Candidate| own.misfit() <= if own.units == plain { plain_tolerance } else { tolerance };
    let customary = if stated.has_gm { Some(plain) } else { stated.customary };
    let suits = "the bodies are nearest to virial equilibrium in those";
    if let Some(own) = candidates.iter().filter(fits).find(|own| Some(own.units) == customary) {
        return sure(own.units, suits);
    }
    match (candidates.iter().find(fits), by_custom) {
        (Some(best), _) => {
            let is_rival = |own: &&Candidate| own.misfit() < AMBIGUOUS * best.misfit();
            match Vec::from_iter(candidates.iter().filter(is_rival).copied()) {
                rivals if rivals.len() > 1 && best.units != plain => {
                    in_doubt("are about equally near virial equilibrium in each of these", &rivals)
                }
                _ => sure(best.units, suits),
            }
        }
        (None, Some(choice)) => choice,
        (None, None) if (is_near_one && !system.has_mass_spectrum) || candidates.is_empty() => by_default,
        (None, None) if candidates.len() == 1 && stated.unknown_unit.is_none() => {
            sure(candidates[0].units, "the file names most of them")
        }
        (None, None) => {
            let is_offered =
                |(rank, own): &(usize, &Candidate)| *rank < 3 || (is_near_one && own.units == plain);
            let offered =
                Vec::from_iter(candidates.iter().enumerate().filter(is_offered).map(|(_, own)| *own));
            in_doubt("are far from virial equilibrium in every known system", &offered)
        }
    }
}

/// The first of the `candidates` stands in until the user has chosen.
fn in_doubt(finding: &str, candidates: &[Candidate]) -> Choice {
    // Of several systems that have no key of their own, only one can be chosen.
    let is_first_of_its_key = |own: &&Candidate| {
        candidates
            .iter()
            .find(|other| other.units.key == own.units.key)
            .is_some_and(|first| first.units == own.units)
    };
    let candidates = Vec::from_iter(candidates.iter().filter(is_first_of_its_key));
    let describe = |own: &Candidate| {
        format!("{}, with 2K/|W| = {}", own.units.summary, text::brief(own.virial_ratio, 2))
    };
    let list =
        Vec::from_iter(candidates.iter().map(|own| format!("\n    {:8}{}", own.units.key, describe(own))));
    let message = format!(
        "it does not state all of its units in a known form, and its bodies {finding}; choose with --set units=…, or give --set G=…{}",
        list.concat()
    );
    let remedy = Remedy::Units(candidates.iter().map(|own| (own.units.key, describe(own))).collect());
    let reason = Some("they fit best among several candidates");
    Choice { units: candidates[0].units, reason, doubt: Some(Error::input(message).with(remedy)) }
}

/// The properties of a set of bodies from which their units are guessed.
struct System {
    mass: f64,
    radius: f64,
    speed: f64,
    /// The G at which 2K = |W|.
    balancing_g: f64,
    /// Whether the bodies are few or one has most of the mass, as planets and multiple stars do.
    is_planetary: bool,
    /// Whether over 100 bodies have unequal masses that sum to over 100.
    has_mass_spectrum: bool,
}

impl System {
    /// Returns `None` for bodies that have no mass, or that all move alike.
    fn of(bodies: &Bodies, all: &Summary) -> Option<Self> {
        let sample = weighted_sample(bodies, all.total_mass);
        sample.iter().find(|body| body.velocity != sample[0].velocity)?;
        let mass: f64 = sample.iter().map(|body| body.mass).sum();
        let drift = sample.iter().map(|body| body.mass * body.velocity).sum::<DVec3>() / mass;
        let radius = bodies::distances(&sample, all.center_of_mass).at(0.75);
        let twice_kinetic: f64 =
            sample.iter().map(|body| body.mass * body.velocity.distance_squared(drift)).sum();
        // Two rows at one place are a duplicate, and not an infinite energy.
        let depth = |a: &Body, b: &Body| {
            Some(a.position.distance(b.position))
                .filter(|gap| *gap > 1e-6 * radius)
                .map(|gap| a.mass * b.mass / gap)
        };
        let pairs = |index: usize| {
            sample[..index].iter().filter_map(|other| depth(&sample[index], other)).sum::<f64>()
        };
        let potential: f64 = (0..sample.len()).map(pairs).sum();
        let system = Self {
            mass,
            radius,
            speed: Ranked::new(sample.iter().map(|body| body.velocity.distance(drift))).at(0.75),
            balancing_g: twice_kinetic / potential,
            has_mass_spectrum: all.count > FEW
                && mass > 100.0
                && !bodies.masses.all(|own| own == bodies.masses.get(0)),
            is_planetary: all.count <= FEW / 5 || sample.iter().any(|body| body.mass > mass / 3.0),
        };
        system.balancing_g.is_normal().then_some(system)
    }

    fn is_near_one(&self) -> bool {
        (1e-6..1e6).contains(&self.mass) && (1e-4..1e4).contains(&self.radius) && self.speed < 30.0
    }

    /// Whether anyone would measure such a system in these units. This keeps systems whose G are alike
    /// by chance from being taken for each other.
    fn is_plausible_in(&self, units: &Units, stated: &Stated) -> bool {
        let is_gadgets = stated.customary == Some(Units::GADGET);
        let suns = units.cgs.map_or(1.0, |[_, mass, _]| self.mass * mass / SUN);
        match units.key {
            "galactic" => false,
            "si" | "km" | "cgs" => self.mass > 1e9,
            "au" => self.is_planetary && suns < 1e7,
            "kpc" => (1e4..1e18).contains(&suns),
            "mpc" => (is_gadgets && !self.is_planetary) || stated.scales.length.is_some(),
            "years" => (!is_gadgets || self.is_planetary) && suns < 1e18,
            _ => suns < 1e18,
        }
    }

    /// The systems that agree with what the file states, the nearest to balance first.
    fn candidates(&self, stated: &Stated, plain: Units) -> Vec<Candidate> {
        let Stated { scales, has_gm, .. } = *stated;
        let completed = |scales: Scales| {
            Units::ALL
                .into_iter()
                .filter(|own| own.key != "galactic")
                .filter_map(move |own| scales.completed_by(&own))
        };
        let agrees = |units: &Units| {
            units.cgs.is_some() && scales.agree_with(units) && self.is_plausible_in(units, stated)
        };
        let mut systems = Vec::from_iter(Units::ALL.into_iter().filter(agrees));
        if has_gm && scales.mass.is_none() {
            let of_gm = |size: f64| completed(Scales { mass: Some(Scales::mass_of_gm(size)), ..scales });
            systems = GM_UNITS.into_iter().flat_map(of_gm).filter(|own| (own.g - 1.0).abs() > 1e-3).collect();
        } else if systems.is_empty() && scales.count() > 0 {
            systems = completed(scales).filter(|units| self.is_plausible_in(units, stated)).collect();
        }
        systems.extend((has_gm || (scales.mass.is_none() && scales.speed.is_none())).then_some(plain));
        systems.sort_by(|a, b| a.g.total_cmp(&b.g));
        systems.dedup_by(|a, b| (a.g / b.g - 1.0).abs() < 0.01);
        let candidate = |units: Units| Candidate { units, virial_ratio: self.balancing_g / units.g };
        let mut candidates = Vec::from_iter(systems.into_iter().map(candidate));
        candidates.sort_by(|a, b| a.misfit().total_cmp(&b.misfit()));
        candidates
    }
}

/// The heavy bodies, and an even sample of the rest with the mass of all of those. Test particles get a
/// trace of mass, so that their orbits count.
fn weighted_sample(bodies: &Bodies, total_mass: f64) -> Vec<Body> {
    let is_heavy = |mass: f64| mass > SAMPLE.1 * total_mass;
    let has_heavy = !bodies.masses.all(|mass| !is_heavy(mass));
    let rows = if has_heavy { 0..bodies.len() } else { 0..0 };
    let heavy =
        Vec::from_iter(rows.filter(|&row| is_heavy(bodies.masses.get(row))).map(|row| bodies.get(row)));
    let mut light = bodies.sample(SAMPLE.0);
    light.retain(|body| !is_heavy(body.mass));
    let sum = |bodies: &[Body]| bodies.iter().map(|body| body.mass).sum::<f64>();
    let factor = ((total_mass - sum(&heavy)) / sum(&light)).clamp(0.0, f64::MAX);
    light.iter_mut().for_each(|body| body.mass = (factor * body.mass).max(1e-12 * total_mass));
    [heavy, light].concat()
}
