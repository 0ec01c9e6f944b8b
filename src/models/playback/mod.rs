//! A series of snapshots, played back. Nothing is simulated, so it can go to any time at once.

mod color_range;
mod interval;
mod planets;
mod trails;

use super::scenery::{self, TRAIL};
use super::{Description, Model, Stars, Timeline, UiHints};
use crate::analysis::{Census, Member};
use crate::appearance::{self, Appearance};
use crate::base::bodies::Species;
use crate::base::bodies::{self, Bodies, Body, Details, Kinds, PeriodicBox, Ranked, Summary};
use crate::base::change::Change;
use crate::base::error::{Error, Result};
use crate::base::params::{Kind, Settings, Spec, Value};
use crate::base::state::State;
use crate::io::series::Series;
use crate::io::{Missing, Snapshot, Stated};
use crate::physics::{Conserved, Scale, StepError};
use crate::view::frame::{Frame, Sampling};
use crate::view::look::{self, Look};
use crate::view::stars::PointKind;
use crate::view::touch::{Trace, TraceKind};
use color_range::ColorRange;
use glam::DVec3;
use interval::Interval;
use planets::Planets;
use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::thread::JoinHandle;
use trails::Trails;

/// Times closer than this share of the gap between two snapshots are the same.
const SAME_TIME: f64 = 1e-9;
/// At the usual speed a movie lasts about this long, within these limits on snapshots per second.
const USUAL_SECONDS: f64 = 12.0;
const RATES: (f64, f64) = (1.5, 30.0);
/// The upper limit for a trajectory, whose snapshots are in memory.
const FASTEST_TRAJECTORY: f64 = 600.0;
/// A trajectory of up to this many bodies is drawn as balls. Of a larger one, the second many have trails.
const MOST_PLANETS: usize = 100;
const TRACED: usize = 40;
/// A usual trail is these shares of the whole trajectory: behind a ball, and among stars.
const TRAIL_SPANS: (f64, f64) = (0.75, 0.3);
/// Among solids, a trace that spans less than this share of the scene's radius would be a speck on its ball.
const SHORTEST_TRACE: f64 = 0.03;
/// The number of bodies that are sampled to choose the picture's origin and scale.
const ORIGIN_SAMPLE: usize = 64;
/// The number of stars that are drawn of a snapshot that only serves to fit the color scale.
const RANGE_SAMPLE: usize = 2048;
const TRACE_COLOR: [u8; 3] = [120, 200, 230];

enum Depiction {
    /// The scale has units that suit the first snapshot.
    Stars(Box<RefCell<Appearance>>, Scale),
    Planets(Planets),
}

fn has_planets(series: &Series, stated: &Stated) -> bool {
    series.trajectory().is_some_and(|own| own.most_bodies() <= MOST_PLANETS) && !stated.is_object
}

/// Adds the parameters of how a series is shown. `first` is its first snapshot.
pub(crate) fn declare(common: Settings, series: &Series, first: &Bodies, stated: &Stated) -> Settings {
    let mut settings = if has_planets(series, stated) {
        scenery::declare(common).unlist(&[look::BOARD.spec.key]).declare(&[Spec {
            kind: Kind::Choice(&["natural", "speed", "mass", "radius", look::LINE_OF_SIGHT]),
            ..look::COLOR_PARAM
        }])
    } else {
        // Gas may turn into stars later.
        let awaited: &[u8] =
            if first.details.kinds.are_gadget_types() && first.details.kinds.has(Species::Gas) {
                &[Kinds::STARS]
            } else {
                &[]
            };
        appearance::declare(common, first, stated.is_object, awaited)
    };
    if let Some(trajectory) = series.trajectory() {
        settings = settings.declare(&[TRAIL.spec]);
        let is_flat = trajectory.rows().positions.0[2].all(|z| z == 0.0);
        settings.set("camera.elevation", Value::Number(if is_flat { 90.0 } else { 30.0 }));
    }
    settings
}

pub(crate) struct Playback {
    reader: SnapshotReader,
    depiction: Depiction,
    trails: Option<Trails>,
    color_range: RefCell<ColorRange>,
    time: f64,
    /// The interval that contains the current time.
    interval: Interval,
    /// The next interval, which another thread is reading.
    ahead: Option<JoinHandle<Result<Interval>>>,
}

/// Reads any interval of a series.
#[derive(Clone)]
struct SnapshotReader {
    series: Arc<Series>,
    time_scale: Option<f64>,
    periodic: Option<PeriodicBox>,
}

impl SnapshotReader {
    /// `known` are snapshots that have been read already.
    fn interval(&self, index: usize, known: &[(usize, Arc<Bodies>)]) -> Result<Interval> {
        let snapshots: Vec<Snapshot> = self.series.with(|all| all[index..all.len().min(index + 2)].to_vec());
        let read = |(snapshot, index): (&Snapshot, usize)| match known.iter().find(|known| known.0 == index) {
            Some((_, bodies)) => Ok((snapshot.time, bodies.clone())),
            None => self.series.read(index).map(|bodies| (snapshot.time, Arc::new(bodies))),
        };
        let ends: Vec<(f64, Arc<Bodies>)> = snapshots.iter().zip(index..).map(read).collect::<Result<_>>()?;
        Ok(Interval::new(index, ends, self.time_scale, self.periodic))
    }
}

impl Playback {
    pub(crate) fn new(
        series: Arc<Series>,
        first: &Arc<Bodies>,
        stated: &Stated,
        periodic: Option<PeriodicBox>,
    ) -> Self {
        let time = series.with(|all| all[0].time);
        let interval = Interval::new(0, vec![(time, first.clone())], None, periodic);
        let has_planets = has_planets(&series, stated);
        let trails = series.trajectory().map(|trajectory| {
            let traced = interval.order.iter().take(TRACED).map(|&row| first.details.ids.whole(row as usize));
            Trails::new(
                trajectory,
                if has_planets { trajectory.first_ids(10 * MOST_PLANETS) } else { traced.collect() },
            )
        });
        let depiction = match trails.as_ref().filter(|_| has_planets) {
            Some(trails) => Depiction::Planets(Planets::new(trails)),
            None => {
                let unwrapped: Option<Bodies> =
                    periodic.filter(PeriodicBox::is_across_an_edge).map(|_| Bodies {
                        details: first.details.clone(),
                        ..(0..first.len()).map(|row| interval.body(row, time)).collect()
                    });
                let fills_a_box =
                    periodic.is_some_and(|own| own.is_full) || stated.missing == Some(Missing::Distances);
                let (table, sample) = (unwrapped.as_ref().unwrap_or(first), first.sample(ORIGIN_SAMPLE));
                let unit =
                    |of: fn(&Body) -> f64| Scale::unit_near(Ranked::new(sample.iter().map(of)).at(0.9));
                let length = Scale::unit_near(bodies::framing_radius(
                    &sample,
                    bodies::median(&sample, |body| body.position),
                ));
                let scale = Scale {
                    length,
                    speed: unit(|body| body.velocity.length()),
                    mass: unit(|body| body.mass),
                    ..Scale::IDENTITY
                };
                Depiction::Stars(Box::new(Appearance::of_table(table, fills_a_box, length).into()), scale)
            }
        };
        // A comoving snapshot's time and velocities are not in one unit.
        let time_scale = series.time_scale().filter(|_| stated.cosmology.is_none());
        Self {
            reader: SnapshotReader { series, time_scale, periodic },
            depiction,
            trails,
            color_range: RefCell::default(),
            time,
            interval,
            ahead: None,
        }
    }

    /// The trail of the body with this id, which is a `share` of the whole trajectory at its usual length.
    fn trail(&self, id: u64, share: f64, settings: &Settings) -> Vec<(DVec3, f32)> {
        let whole = self.span().end() - self.span().start();
        let trail = |trails: &Trails| trails.of(id, self.time, share * whole * settings.get(&TRAIL));
        self.trails.as_ref().map(trail).unwrap_or_default()
    }

    /// The index of the last snapshot that is not after a time, the nearest time that can be shown, and whether that
    /// snapshot is the last of all.
    fn locate(&self, time: f64) -> (usize, f64, bool) {
        self.reader.series.with(|all| {
            let slack = SAME_TIME * (all[all.len() - 1].time - all[0].time) / all.len() as f64;
            let index = all.partition_point(|snapshot| snapshot.time <= time + slack).saturating_sub(1);
            let is_last = index + 1 == all.len();
            (index, if is_last || time <= all[index].time + slack { all[index].time } else { time }, is_last)
        })
    }

    fn go_to(&mut self, time: f64) -> Result<()> {
        let (index, time, is_last) = self.locate(time);
        if index != self.interval.index || !(is_last || self.interval.has_end()) {
            let ahead = self.ahead.take().and_then(|ahead| ahead.join().ok()?.ok());
            let known: Vec<(usize, Arc<Bodies>)> =
                ahead.iter().chain([&self.interval]).flat_map(Interval::snapshots).collect();
            let is_next = (self.interval.index..=self.interval.index + 2).contains(&index);
            self.interval = match ahead.filter(|ahead| ahead.index == index && (is_last || ahead.has_end())) {
                Some(ahead) => ahead,
                None => self.reader.interval(index, &known)?,
            };
            // Someone who jumps about would only have to wait for it, and a few bodies take no time to read.
            if is_next && !is_last && self.interval.start().len() > MOST_PLANETS {
                let (reader, known) =
                    (self.reader.clone(), Vec::from_iter(self.interval.snapshots().skip(1)));
                self.ahead =
                    std::thread::Builder::new().spawn(move || reader.interval(index + 1, &known)).ok();
            }
        }
        self.time = time;
        Ok(())
    }

    fn draw(&self, interval: &Interval, time: f64, sampling: &Sampling<'_>, frame: &mut Frame) {
        let (rows, bodies, settings) = (&interval.order, interval.start(), sampling.settings);
        match &self.depiction {
            Depiction::Planets(planets) => {
                let trail = |id: u64| self.trail(id, TRAIL_SPANS.0, settings);
                planets.draw(
                    (bodies, &Vec::from_iter((0..bodies.len()).map(|row| interval.body(row, time)))),
                    trail,
                    sampling,
                    frame,
                );
            }
            Depiction::Stars(appearance, scale) => {
                // The origin follows the bodies, so that f32 resolves them wherever they go.
                let sample = Vec::from_iter(
                    rows.iter().take(ORIGIN_SAMPLE).map(|&row| interval.body(row as usize, time)),
                );
                let scale = Scale { origin: bodies::median(&sample, |body| body.position), ..*scale };
                let particle = |index: usize| scale.internal(interval.body(rows[index] as usize, time));
                let snapshot = appearance::Snapshot::new(&interval.attributes, Some(bodies), scale, particle);
                appearance.borrow_mut().fill(&snapshot, sampling, frame);
                let trace = |&id: &u64| {
                    let points =
                        self.trail(id, TRAIL_SPANS.1, settings).into_iter().rev().map(|point| point.0);
                    Trace { points: points.collect(), color: TRACE_COLOR, kind: TraceKind::Path }
                };
                let shortest = if frame.stars.substance == PointKind::Solid {
                    SHORTEST_TRACE * frame.radius
                } else {
                    0.0
                };
                let shows =
                    |own: &Trace| own.points.iter().any(|point| point.distance(own.points[0]) > shortest);
                frame.traces.extend(self.trails.iter().flat_map(Trails::ids).map(trace).filter(shows));
            }
        }
    }

    fn body(&self, row: usize) -> Body {
        self.interval.body(row, self.time)
    }
}

impl Timeline for Playback {
    fn span(&self) -> RangeInclusive<f64> {
        self.reader.series.with(|all| all[0].time..=all[all.len() - 1].time)
    }

    fn nearest(&self, time: f64) -> f64 {
        self.locate(time).1
    }

    fn usual_speed(&self) -> f64 {
        let (intervals, span) = (self.reader.series.with(<[Snapshot]>::len) as f64 - 1.0, self.span());
        let fastest = if self.trails.is_some() { FASTEST_TRAJECTORY } else { RATES.1 };
        if intervals > 0.0 {
            (span.end() - span.start()) / intervals * (intervals / USUAL_SECONDS).clamp(RATES.0, fastest)
        } else {
            1.0
        }
    }
}

impl Model for Playback {
    /// The time to the next snapshot.
    fn dt(&self) -> f64 {
        self.reader
            .series
            .with(|all| all.get(self.interval.index + 1).map(|next| next.time - self.time))
            .unwrap_or_else(|| self.usual_speed())
    }

    fn step(&mut self, _: f64, end: f64) -> Result<(), StepError> {
        self.go_to(end).map_err(StepError::Unreadable)
    }

    fn stars(&self) -> Option<&dyn Stars> {
        Some(self)
    }

    fn timeline(&self) -> Option<&dyn Timeline> {
        Some(self)
    }

    fn apply(&mut self, _: &Change, _: &mut Settings) -> Result<()> {
        Err(Error::input(
            "a series of snapshots can only be played; open one of its files to go on from there",
        ))
    }

    fn save(&self, state: &mut State) {
        state.put("time", &[self.time]);
    }

    fn restore(&mut self, state: &State, _: &Settings) -> Result<()> {
        self.go_to(state.one("time")?)
    }

    fn resolve(&self, _: &mut Settings) {}

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let series = &self.reader.series;
        let legend_of = |index: usize, settings: &Settings| {
            let (time, bodies) = (series.with(|all| all[index].time), Arc::new(series.read(index).ok()?));
            let (alone, mut frame) =
                (Interval::new(index, vec![(time, bodies)], None, self.reader.periodic), Frame::default());
            self.draw(
                &alone,
                time,
                &Sampling { time, max_stars: RANGE_SAMPLE, settings, ..*sampling },
                &mut frame,
            );
            frame.legend
        };
        let extent = (series.with(<[Snapshot]>::len), self.trails.is_some());
        let color_range = self.color_range.borrow_mut().get(sampling.settings, extent, legend_of);
        self.draw(&self.interval, self.time, &Sampling { color_range, ..*sampling }, frame);
        frame.center_of_mass = if Look::of(sampling.settings).center_marker {
            Summary::of(self.bodies()).center_of_mass
        } else {
            frame.center
        };
    }

    fn count(&self) -> usize {
        self.interval.start().len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        Box::new((0..self.count()).map(|row| self.body(row)))
    }

    fn details(&self) -> Details {
        self.interval.start().details.clone()
    }

    /// Snapshots do not say what the law was.
    fn conserved(&self) -> Conserved {
        Conserved::energy_alone([f64::NAN; 2])
    }

    fn describe(&self) -> Description {
        let ui_hints = UiHints::default();
        Description::new(USUAL_SECONDS * self.usual_speed(), &[], ui_hints)
    }
}

impl Stars for Playback {
    fn census(&self) -> Census {
        let (bodies, rows) = (self.interval.start(), self.interval.order.iter().map(|&row| row as usize));
        let species = bodies.details.kinds.species();
        let members =
            rows.take(Census::SIZE).map(|row| Member { body: self.body(row), species: species(row) });
        Census::new(members.collect(), bodies.iter().map(|body| body.mass).sum(), None, |_| true)
    }
}
