//! Whether a file's bodies are point masses, or a sample of a smooth system.

use super::Asked;
use crate::base::bodies::{Bodies, Species};
use crate::io::Stated;
use crate::models::point_masses::{self, FEW, MOST_SOURCES};

/// More bodies than this, with no dominant mass, are taken as a sample.
const MOST_STARS: usize = 5000;
/// A body with more than this share of the mass is dominant. One star of an equal binary has enough.
const DOMINANT_SHARE: f64 = 0.4;

#[derive(Clone, Copy)]
pub(crate) struct ModelChoice {
    pub(super) is_few: bool,
    /// Whether the bodies would be point masses, but only a cloud can do what is asked. They must not be softened.
    pub(super) is_unsoftened: bool,
    reason: &'static str,
}

impl ModelChoice {
    pub(super) const fn few(reason: &'static str) -> Self {
        Self { is_few: true, is_unsoftened: false, reason }
    }

    pub(super) const fn cloud(reason: &'static str) -> Self {
        Self { is_few: false, is_unsoftened: false, reason }
    }

    /// The file was read at this `stride`.
    pub(super) fn of(bodies: &Bodies, stated: &Stated, stride: u64, asked: &Asked) -> Self {
        let is_by_count = asked.model == Some("by-count") || bodies.len() <= FEW;
        let takes_fewer = asked.count.is_some_and(|count| is_by_count || count != bodies.len() as u64);
        let needs_cloud = asked.needs_cloud.or(takes_fewer.then_some("a count is set"));
        match asked.model {
            Some("few") => return Self::few("model=few is set"),
            Some("cloud") => return Self::cloud("model=cloud is set"),
            _ if bodies.masses.is_empty() || bodies.velocities.is_empty() => {
                return Self::cloud("they lack masses or velocities");
            }
            _ if !asked.lacks_hydro && bodies.details.kinds.has(Species::Gas) => {
                return Self::cloud("they include gas");
            }
            _ if is_by_count && let Some(reason) = needs_cloud => return Self::cloud(reason),
            _ if bodies.len() <= FEW => return Self::few("they are too few to sample a smooth system"),
            Some(_) => return Self::cloud("model=by-count is set, and they are over 100"),
            None => {}
        }
        let masses = (0..bodies.len()).map(|row| bodies.masses.get(row));
        let total: f64 = masses.clone().sum();
        let is_dominated = masses.clone().any(|mass| mass > DOMINANT_SHARE * total);
        if let Some(reason) = sign_of_a_sample(bodies, stated, asked, is_dominated) {
            return Self::cloud(reason);
        }
        let limit = asked.test_mass.unwrap_or_else(|| point_masses::test_mass(masses.clone()));
        let sources = masses.filter(|&mass| mass > limit).count();
        let too_many = (sources > MOST_SOURCES)
            .then_some("over 30,000 of them are massive, which is too many for point masses");
        match (is_dominated, needs_cloud) {
            (true, _) if let Some(reason) = needs_cloud.or(too_many) => {
                Self { is_unsoftened: true, ..Self::cloud(reason) }
            }
            (true, _) => Self::few("one of them has over 40% of the mass"),
            (false, Some(reason)) => Self::cloud(reason),
            _ if sources > MOST_STARS => {
                Self::cloud("over 5,000 similar masses are taken to sample a smooth system")
            }
            _ if stride > 1 => Self::cloud("each stands for several rows of the file"),
            _ if asked.has_fixed_step => Self::cloud("the integrator that is set cannot follow close passes"),
            _ => Self::few("up to 5,000 masses with no stated softening are taken as single stars"),
        }
    }

    /// A sentence that says which model runs, and why.
    pub(crate) fn sentence(&self) -> String {
        let model = match self {
            Self { is_few: true, .. } => "point masses in f64",
            Self { is_unsoftened: true, .. } => "a cloud in f32 with no softening",
            _ => "a cloud",
        };
        format!("The bodies run as {model}, since {}.", self.reason)
    }
}

fn sign_of_a_sample(
    bodies: &Bodies,
    stated: &Stated,
    asked: &Asked,
    is_dominated: bool,
) -> Option<&'static str> {
    let kinds = bodies.details.kinds.census();
    let has = |species: Species| bodies.details.kinds.has(species);
    // Gadget's formats have no type for planets or single stars, and their writers use that of dark matter.
    let is_mistyped = kinds.len() == 1 && (is_dominated || stated.softening == Some(0.0));
    let signs = [
        (asked.solver == Some("tree"), "solver=tree is set"),
        (asked.solver == Some("restricted"), "solver=restricted is set"),
        (asked.has_softening, "a softening is set"),
        (
            asked.solver.map_or(stated.is_center_pull, |solver| solver == "center"),
            "they are under center pull",
        ),
        (has(Species::Gas), "they include gas"),
        (has(Species::DarkMatter) && !is_mistyped, "they include dark matter"),
        (stated.softening.is_some_and(|softening| softening > 0.0), "the file states a softening"),
        (stated.cosmology.is_some() || stated.period.is_some(), "they are from a comoving or periodic box"),
        (stated.is_object, "the format is one for scans and molecules"),
    ];
    signs.into_iter().find(|sign| sign.0).map(|sign| sign.1)
}
