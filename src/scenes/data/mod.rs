//! A data file as a scene: the settings that suit its scale, and what had to be assumed.

mod few;
mod guess;
mod params;
mod save;

pub(crate) use params::{Asked, COLUMNS, READING_PARAMS, STRIDE, UNITS};

use crate::bodies::{self, Bodies, Kinds, Numbers, Summary};
use crate::error::Result;
use crate::formats::series::Series;
use crate::formats::{About, Loaded, Sheet};
use crate::models::cloud::params as cloud;
use crate::models::cloud::{Cloud, Original};
use crate::models::keys::{COUNT, G, G_CHANGE, SOFTENING, SOLVER};
use crate::models::movie::Movie;
use crate::models::{self, Model, Purpose, portrait};
use crate::params::{Kind, Settings, Slider, Spec, Value};
use crate::text;
use crate::units::Units;
use params::MODEL;
use std::borrow::Cow;
use std::sync::Arc;

const SAMPLE: usize = 4096;
/// The tree is the faster beyond about this many bodies.
const MOST_FOR_DIRECT: usize = 4000;
/// Up to this many bodies are taken to be planets or stars, not samples.
const FEW: usize = 100;

#[derive(Clone)]
pub(crate) struct DataScene {
    original: Original,
    pub(crate) summary: Summary,
    pub(crate) about: About,
    pub(crate) units: Units,
    /// The snapshots that follow it, if it is played back and not simulated.
    pub(crate) series: Option<Arc<Series>>,
    is_few: bool,
    solver: &'static str,
    softening: f64,
}

impl DataScene {
    /// The least memory that running takes for each body, besides the file's own columns.
    pub(crate) fn least_bytes_each(purpose: Purpose) -> u64 {
        Cloud::least_bytes_each(purpose)
    }

    /// `reading` are the settings that it was read with.
    pub(crate) fn new(
        Loaded { bodies, mut about }: Loaded,
        series: Option<Series>,
        reading: &Settings,
        asked: &Asked,
    ) -> Result<Self> {
        let is_whole = !bodies.masses.is_empty() && !bodies.velocities.is_empty();
        let is_few = series.is_none()
            && asked
                .model
                .map_or(is_whole && bodies.len() <= FEW && !asked.needs_cloud, |model| model == "few");
        if is_few {
            about.warnings.extend(few::check(&bodies)?);
        }
        let (sample, all) = (bodies.sample(SAMPLE), bodies.summary());
        let distances = bodies::distances(&sample, bodies::bulk_center(&sample));
        let size = |share: f64| [share, 0.5, 1.0].map(|at| distances.at(at)).into_iter().find(|r| *r > 0.0);
        let size = |share: f64| size(share).unwrap_or(1.0);

        let moving = sample.iter().any(|body| body.velocity != sample[0].velocity);
        let solver = asked.solver.unwrap_or(match bodies.len() {
            _ if !is_whole && !is_few => "center",
            ..=MOST_FOR_DIRECT => "direct",
            _ => "tree",
        });
        let softening = about.stated.softening.unwrap_or_else(|| {
            text::rounded(
                match solver {
                    "center" => guess::center_softening(&bodies, &all, moving, [0.1, 0.5].map(size)),
                    _ if is_few => 0.0,
                    _ => guess::true_softening(&bodies, &all, moving, [0.1, 0.5].map(size)),
                },
                2,
            )
        });

        let sentences = [
            (bodies.velocities.is_empty(), "There are no velocities, so the bodies start at rest."),
            (bodies.masses.is_empty(), "There are no masses, so they are equal and sum to 1."),
            (
                about.stated.is_comoving,
                "Its coordinates are comoving and its time is the scale factor. A run from here knows no expansion and no periodic box.",
            ),
            (
                bodies.details.kinds.are_gadgets() && bodies.details.kinds.codes.contains(&Kinds::GAS),
                "Its gas feels gravity alone, with no pressure.",
            ),
        ];
        about.assumed.extend(
            sentences
                .into_iter()
                .filter(|sentence| sentence.0 && series.is_none())
                .map(|sentence| sentence.1.to_owned()),
        );
        let units = guess::units(&bodies, (&all, &sample), reading.get(&UNITS), &mut about);
        let original = Original {
            bodies: Arc::new(bodies),
            turning_radius: size(if moving { 0.25 } else { 0.5 }),
            fills_a_box: about.stated.is_comoving,
            stride: reading.get(&STRIDE),
        };
        Ok(Self {
            original,
            summary: all,
            about,
            units,
            series: series.map(Arc::new),
            is_few,
            solver,
            softening,
        })
    }

    pub(crate) fn bodies(&self) -> &Bodies {
        &self.original.bodies
    }

    pub(crate) fn time(&self) -> f64 {
        self.about.stated.time.filter(|time| time.abs() < 1e100).unwrap_or(0.0)
    }

    /// The same with only about so many bodies, which stand for all.
    pub(crate) fn miniature(&self, count: usize) -> Self {
        let bodies = Arc::new(self.bodies().miniature(count, self.summary.total_mass));
        Self { original: Original { bodies, ..self.original.clone() }, ..self.clone() }
    }

    pub(crate) fn declare(&self, common: Settings) -> Settings {
        let (bodies, rows) = (self.bodies(), self.bodies().len() as u64);
        let count = Spec {
            help: "How many of the file's bodies take part, with the same total mass. The rest come back when it goes up.",
            kind: Kind::Whole(1, rows),
            default: "1",
            slider: Slider::Log(if rows > 1000 { 100.0 } else { 1.0 }, rows as f64),
            ..COUNT.spec
        };
        let mut settings = common.declare(&READING_PARAMS);
        if self.is_few {
            settings = few::declare(settings, bodies, count);
        } else {
            // Gas may turn into stars later.
            let has_gas =
                bodies.details.kinds.are_gadgets() && bodies.details.kinds.codes.contains(&Kinds::GAS);
            let awaited: &[u8] = if has_gas && self.series.is_some() { &[Kinds::STARS] } else { &[] };
            settings = portrait::declare(settings, bodies, self.about.stated.is_object, awaited);
            if self.series.is_none() {
                settings = settings.declare(&cloud::PARAMS).declare(&[count]);
            }
        }
        let is_unlisted = [
            (MODEL.key, bodies.len() > models::few::MOST_BODIES || self.series.is_some()),
            (COLUMNS.spec.key, true),
            (STRIDE.spec.key, self.original.stride == 1),
        ];
        settings =
            settings.unlist(&Vec::from_iter(is_unlisted.into_iter().filter(|key| key.1).map(|key| key.0)));
        settings.set(COUNT.spec.key, Value::Whole(rows));
        settings.set(G.spec.key, Value::Number(self.units.g));
        settings.set(G_CHANGE.spec.key, Value::Choice("sudden"));
        settings.set(SOLVER.spec.key, Value::Choice(self.solver));
        settings.set(SOFTENING.spec.key, Value::Number(self.softening));
        self.resolve(&mut settings);
        settings
    }

    /// Writes what `auto` chose while reading.
    pub(crate) fn resolve(&self, settings: &mut Settings) {
        settings.set(UNITS.spec.key, Value::Choice(self.units.key));
        settings.set(MODEL.key, Value::Choice(if self.is_few { "few" } else { "cloud" }));
        settings.set(COLUMNS.spec.key, self.about.columns.clone().map_or(Value::Auto, Value::Text));
    }

    pub(crate) fn build(&self, settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        Ok(match &self.series {
            Some(series) => Box::new(Movie::new(series.clone(), &self.original.bodies, self.about.stated)),
            None if self.is_few => few::build(self.bodies(), self.units, settings, purpose)?,
            None => Cloud::from_file(&self.original, settings, purpose)?.into_model(),
        })
    }

    /// All that the file holds, in its own precision.
    pub(crate) fn sheet(&self, settings: &Settings) -> Sheet<'_> {
        let bodies = self.bodies();
        let is_single = |columns: &[Numbers]| columns.iter().all(|column| matches!(column, Numbers::F32(_)));
        Sheet {
            count: bodies.len(),
            bodies: Box::new(|| Box::new(bodies.iter())),
            details: Cow::Borrowed(&bodies.details),
            is_single: [&bodies.positions.0[..], &bodies.velocities.0, std::slice::from_ref(&bodies.masses)]
                .map(is_single),
            has_velocities: !bodies.velocities.is_empty(),
            has_masses: !bodies.masses.is_empty(),
            time: self.time(),
            units: self.units,
            gravity: settings.find(&G).zip(settings.find(&SOFTENING)),
        }
    }
}
