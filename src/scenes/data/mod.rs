//! A data file as a scene: the settings that suit its scale, and what had to be assumed.

mod few;
mod gas;
mod model;
pub(crate) mod open;
mod params;
mod physical;
pub(crate) mod save;
mod softening;
mod units;

pub(crate) use params::{Asked, COLUMNS, MODEL, RAW, READING_PARAMS, STRIDE, UNITS};

use crate::appearance;
use crate::base::bodies::{Bodies, Body, Numbers, PeriodicBox, Summary};
use crate::base::error::{Error, Result};
use crate::base::params::{Kind, Settings, Slider, Spec, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::io::series::Series;
use crate::io::{About, Missing, OutputTable, Snapshot, Stated, Trajectory};
use crate::models::keys::{COUNT, G, G_CHANGE, SOFTENING, SOLVER};
use crate::models::nbody::{Cloud, FileBodies, params as cloud};
use crate::models::playback::{self, Playback};
use crate::models::{Model, Purpose};
use crate::view::look::{FIT, ROLL};
use model::ModelChoice;
use params::TIME_IN_YEARS;
use physical::Conversion;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub(crate) struct DataScene {
    /// The bodies as the file stores them.
    original: FileBodies,
    /// The conversion to physical units, and its result once it has been needed.
    conversion: Option<(Conversion, OnceLock<Arc<Bodies>>)>,
    periodic: Option<PeriodicBox>,
    pub(crate) summary: Summary,
    pub(crate) about: About,
    pub(crate) units: Units,
    /// The series of snapshots, if the file is played back and not simulated.
    pub(crate) series: Option<Arc<Series>>,
    /// The reason why the file can be shown but not run.
    pub(crate) obstacle: Option<Error>,
    /// The reason why the units are only a guess.
    pub(crate) doubt: Option<Error>,
    /// Absent if the bodies are not simulated.
    pub(crate) model: Option<ModelChoice>,
    solver: &'static str,
    softening: f64,
}

impl DataScene {
    /// The least memory that running takes for each body, besides the file's own columns.
    pub(crate) fn least_bytes_each(purpose: Purpose) -> u64 {
        Cloud::least_bytes_each(purpose)
    }

    /// The bodies as the file stores them.
    pub(crate) fn bodies(&self) -> &Bodies {
        &self.original.bodies
    }

    /// The bodies that a run starts from, after any conversion.
    fn running(&self) -> FileBodies {
        let converted = |(conversion, cache): &(Conversion, OnceLock<Arc<Bodies>>)| {
            cache.get_or_init(|| Arc::new(conversion.apply(self.bodies()))).clone()
        };
        let bodies = self.conversion.as_ref().map_or_else(|| self.original.bodies.clone(), converted);
        FileBodies { bodies, ..self.original.clone() }
    }

    pub(crate) fn time(&self) -> f64 {
        self.about.stated.time.filter(|time| time.abs() < 1e100).unwrap_or(0.0)
    }

    /// Whether gravity moves the bodies. It does not in a series, or in a file that cannot be run.
    pub(crate) fn is_simulated(&self) -> bool {
        self.series.is_none() && self.obstacle.is_none()
    }

    /// Whether the clock shows the scale factor, as it does for a comoving snapshot that is not run.
    pub(crate) fn is_timed_by_scale_factor(&self) -> bool {
        let Stated { cosmology, time, .. } = self.about.stated;
        !self.is_simulated() && cosmology.is_some_and(|own| time == Some(own.scale_factor))
    }

    pub(crate) fn is_few(&self) -> bool {
        self.model.is_some_and(|model| model.is_few)
    }

    fn trajectory(&self) -> Option<&Trajectory> {
        self.series.as_ref()?.trajectory()
    }

    /// The same with only about so many bodies, which stand for all.
    pub(crate) fn subsampled(&self, count: usize) -> Self {
        let bodies = Arc::new(self.bodies().subsampled(count, self.summary.total_mass));
        let conversion = self.conversion.as_ref().map(|(conversion, _)| (*conversion, OnceLock::new()));
        Self { original: FileBodies { bodies, ..self.original.clone() }, conversion, ..self.clone() }
    }

    pub(crate) fn declare(&self, common: Settings) -> Settings {
        let (bodies, rows, stated) = (self.bodies(), self.bodies().len() as u64, &self.about.stated);
        let count = Spec {
            help: "The size of a subsample with the same total mass.",
            kind: Kind::Whole(1, rows),
            default: "1",
            slider: Slider::Log(if rows > 1000 { 100.0 } else { 1.0 }, rows as f64),
            ..COUNT.spec
        };
        let mut settings = common.declare(&READING_PARAMS);
        if self.is_few() {
            settings = few::declare(settings, bodies, count);
        } else if let Some(series) = &self.series {
            settings = playback::declare(settings, series, bodies, stated).declare(&[FIT.spec, ROLL.spec]);
        } else {
            settings = appearance::declare(settings, bodies, stated.is_object, &[])
                .declare(&cloud::all())
                .declare(&[Spec {
                    kind: if self.obstacle.is_none() { COUNT.spec.kind } else { count.kind },
                    ..count
                }]);
        }
        if self.units.has_derived_time() {
            settings = settings.declare(&[TIME_IN_YEARS]);
        }
        settings = gas::declare(settings, bodies, stated, self.is_simulated() && !self.is_few());
        if self.obstacle.is_some() {
            settings = settings.unlist(&Vec::from_iter(cloud::all().iter().map(|spec| spec.key)));
        }
        let is_unlisted = [
            (MODEL.key, !self.is_simulated()),
            (COLUMNS.spec.key, true),
            (STRIDE.spec.key, self.original.stride == 1),
            (RAW.spec.key, true),
            (UNITS.spec.key, stated.missing == Some(Missing::Distances)),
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

    /// Lowers a count beyond the file's rows, and returns a sentence that says so. A run reaches such a count only by
    /// what is thrown in.
    pub(crate) fn limit_count(&self, settings: &mut Settings) -> Option<String> {
        let rows = self.bodies().len();
        settings.find(&COUNT).filter(|&count| count > rows as u64)?;
        settings.set(COUNT.spec.key, Value::Whole(rows as u64));
        Some(format!(
            "count must be from 1 to {}, as the file has no more bodies",
            text::grouped(rows as u64)
        ))
    }

    /// Writes what `auto` chose while reading.
    pub(crate) fn resolve(&self, settings: &mut Settings) {
        settings.set(UNITS.spec.key, Value::Choice(self.units.key));
        settings.set(MODEL.key, Value::Choice(if self.is_few() { "few" } else { "cloud" }));
        settings.set(COLUMNS.spec.key, self.about.columns.clone().map_or(Value::Auto, Value::Text));
    }

    pub(crate) fn build(&self, settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let play = |series: Arc<Series>| -> Box<dyn Model> {
            Box::new(Playback::new(series, &self.original.bodies, &self.about.stated, self.periodic))
        };
        Ok(match (&self.series, &self.obstacle) {
            (Some(series), _) => play(series.clone()),
            (None, Some(obstacle)) if settings.get(&COUNT) != self.bodies().len() as u64 => {
                return Err(obstacle.clone());
            }
            (None, Some(_)) => {
                play(Arc::new(Series::Still(Snapshot { path: Default::default(), time: self.time() })))
            }
            (None, None) if self.is_few() => {
                few::build(self.running().bodies, self.units, settings, purpose)?
            }
            (None, None) => Cloud::from_file(&self.running(), super::objects::sampler, settings, purpose)?,
        })
    }

    /// Returns the metadata to write with the bodies at `time`, besides the units and the force law.
    pub(crate) fn stated_at(&self, time: f64) -> Stated {
        let Stated { scales, period, cosmology, missing, .. } = self.about.stated;
        let scales =
            if self.units.length.is_empty() && self.doubt.is_none() { Default::default() } else { scales };
        if self.is_simulated() {
            return Stated { scales, ..Stated::default() };
        }
        let cosmology = cosmology
            .map(|first| self.series.as_ref().and_then(|own| own.cosmology_at(time)).unwrap_or(first));
        Stated { scales, period, cosmology, missing, ..Stated::default() }
    }

    /// Returns the whole file as a table, in its own units and precision.
    pub(crate) fn output_table(&self, settings: &Settings) -> OutputTable<'_> {
        let bodies = self.trajectory().map_or(self.bodies(), Trajectory::rows);
        let is_single = |columns: &[Numbers]| columns.iter().all(|column| matches!(column, Numbers::F32(_)));
        let length_factor =
            self.conversion.as_ref().map_or(1.0, |(conversion, _)| conversion.length_factor());
        let softening =
            settings.find(&SOFTENING).filter(|&own| own != self.softening).map(|own| own / length_factor);
        let softening = softening
            .or(self.about.stated.softening)
            .or(self.is_simulated().then_some(self.softening / length_factor));
        // Equal masses that sum to 1 would otherwise be shared out over the rows of all times.
        let mass = bodies.masses.is_empty().then(|| 1.0 / self.bodies().len() as f64);
        let g = settings.find(&G).unwrap_or(self.units.g);
        OutputTable {
            count: bodies.len(),
            bodies: Box::new(move || {
                Box::new(bodies.iter().map(move |body| Body { mass: mass.unwrap_or(body.mass), ..body }))
            }),
            details: Cow::Borrowed(&bodies.details),
            is_single: [&bodies.positions.0[..], &bodies.velocities.0, std::slice::from_ref(&bodies.masses)]
                .map(is_single),
            has_velocities: !bodies.velocities.is_empty(),
            has_masses: !bodies.masses.is_empty(),
            is_trajectory: self.trajectory().is_some(),
            is_lab: false,
            time: self.time(),
            units: self.doubt.is_none().then_some(Units { g, ..self.units }),
            gravity: None,
            stated: Stated {
                scales: self.stated_at(self.time()).scales,
                softening,
                is_center_pull: settings.find(&SOLVER) == Some("center"),
                time: self.about.stated.time.filter(|&time| time != 0.0 && self.trajectory().is_none()),
                ..self.about.stated
            },
        }
    }
}
