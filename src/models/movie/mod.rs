//! A series of snapshots, played back. Nothing is simulated, so it can go to any time at once.

mod leg;
mod planets;
mod trails;

use super::portrait::{self, Portrait, Sitting};
use super::scenery::{self, TRAIL};
use super::{Advice, Conserved, Model, Recording, Sampling, Stop};
use crate::bodies::{Bodies, Body, Details, Kinds, PeriodicBox, Summary};
use crate::change::{Change, ModelAction};
use crate::error::{Error, Result};
use crate::frame::{Frame, Substance};
use crate::instruments::{Census, Member, Part};
use crate::io::series::{Series, Snapshot};
use crate::io::{Missing, Stated};
use crate::look::{self, Look};
use crate::params::{Settings, Value};
use crate::state::State;
use crate::touch::{Trace, TraceKind};
use glam::DVec3;
use leg::Leg;
use planets::Planets;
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
const TRACE_COLOR: [u8; 3] = [120, 200, 230];

enum Appearance {
    Stars(Box<Portrait>),
    Planets(Planets),
}

fn has_planets(series: &Series, stated: &Stated) -> bool {
    series.trajectory().is_some_and(|own| own.most_bodies() <= MOST_PLANETS) && !stated.is_object
}

/// Adds the parameters of how a series is shown. `first` is its first snapshot.
pub(crate) fn declare(common: Settings, series: &Series, first: &Bodies, stated: &Stated) -> Settings {
    let mut settings = if has_planets(series, stated) {
        scenery::declare(common).unlist(&[look::BOARD.spec.key]).declare(&[look::COLOR_PARAM])
    } else {
        // Gas may turn into stars later.
        let awaited: &[u8] = if first.details.kinds.has_gas() { &[Kinds::STARS] } else { &[] };
        portrait::declare(common, first, stated.is_object, awaited)
    };
    if let Some(trajectory) = series.trajectory() {
        settings = settings.declare(&[TRAIL.spec]);
        let is_flat = trajectory.rows().positions.0[2].all(|z| z == 0.0);
        settings.set("camera.elevation", Value::Number(if is_flat { 90.0 } else { 30.0 }));
    }
    settings
}

pub(crate) struct Movie {
    reel: Reel,
    appearance: Appearance,
    trails: Option<Trails>,
    time: f64,
    /// From the last snapshot that is not after that time.
    leg: Leg,
    /// The one after it, which another thread is reading.
    ahead: Option<JoinHandle<Result<Leg>>>,
}

/// All that is needed to read any leg.
#[derive(Clone)]
struct Reel {
    series: Arc<Series>,
    time_scale: Option<f64>,
    periodic: Option<PeriodicBox>,
}

impl Reel {
    /// `known` are snapshots that have been read already.
    fn leg(&self, index: usize, known: &[(usize, Arc<Bodies>)]) -> Result<Leg> {
        let snapshots: Vec<Snapshot> = self.series.with(|all| all[index..all.len().min(index + 2)].to_vec());
        let read = |(snapshot, index): (&Snapshot, usize)| match known.iter().find(|known| known.0 == index) {
            Some((_, bodies)) => Ok((snapshot.time, bodies.clone())),
            None => self.series.read(index).map(|bodies| (snapshot.time, Arc::new(bodies))),
        };
        let ends: Vec<(f64, Arc<Bodies>)> = snapshots.iter().zip(index..).map(read).collect::<Result<_>>()?;
        Ok(Leg::new(index, ends, self.time_scale, self.periodic))
    }
}

impl Movie {
    pub(crate) fn new(
        series: Arc<Series>,
        first: &Arc<Bodies>,
        stated: &Stated,
        periodic: Option<PeriodicBox>,
    ) -> Self {
        let time = series.with(|all| all[0].time);
        let leg = Leg::new(0, vec![(time, first.clone())], None, periodic);
        let has_planets = has_planets(&series, stated);
        let trails = series.trajectory().map(|trajectory| {
            let traced = leg.order.iter().take(TRACED).map(|&row| first.details.ids.whole(row as usize));
            Trails::new(
                trajectory,
                if has_planets { trajectory.first_ids(10 * MOST_PLANETS) } else { traced.collect() },
            )
        });
        let appearance = match trails.as_ref().filter(|_| has_planets) {
            Some(trails) => Appearance::Planets(Planets::new(trails)),
            None => {
                let unwrapped: Option<Bodies> =
                    periodic.filter(PeriodicBox::is_across_an_edge).map(|_| Bodies {
                        details: first.details.clone(),
                        ..(0..first.len()).map(|row| leg.body(row, time)).collect()
                    });
                let fills_a_box =
                    periodic.is_some_and(|own| own.is_full) || stated.missing == Some(Missing::Distances);
                Appearance::Stars(Box::new(Portrait::new(unwrapped.as_ref().unwrap_or(first), fills_a_box)))
            }
        };
        // A comoving snapshot's time and velocities are not in one unit.
        let time_scale = series.time_scale().filter(|_| stated.cosmology.is_none());
        Self { reel: Reel { series, time_scale, periodic }, appearance, trails, time, leg, ahead: None }
    }

    /// The trail of the body with this id, which is a `share` of the whole trajectory at its usual length.
    fn trail(&self, id: u64, share: f64, settings: &Settings) -> Vec<(DVec3, f32)> {
        let whole = self.span().end() - self.span().start();
        let trail = |trails: &Trails| trails.of(id, self.time, share * whole * settings.get(&TRAIL));
        self.trails.as_ref().map(trail).unwrap_or_default()
    }

    fn body(&self, row: usize) -> Body {
        self.leg.body(row, self.time)
    }
}

impl Recording for Movie {
    fn span(&self) -> RangeInclusive<f64> {
        self.reel.series.with(|all| all[0].time..=all[all.len() - 1].time)
    }

    fn usual_speed(&self) -> f64 {
        let (legs, span) = (self.reel.series.with(<[Snapshot]>::len) as f64 - 1.0, self.span());
        let fastest = if self.trails.is_some() { FASTEST_TRAJECTORY } else { RATES.1 };
        if legs > 0.0 {
            (span.end() - span.start()) / legs * (legs / USUAL_SECONDS).clamp(RATES.0, fastest)
        } else {
            1.0
        }
    }
}

impl Model for Movie {
    /// To the next snapshot.
    fn dt(&self) -> f64 {
        self.reel
            .series
            .with(|all| all.get(self.leg.index + 1).map(|next| next.time - self.time))
            .unwrap_or_else(|| self.usual_speed())
    }

    fn step(&mut self, _: f64) -> std::result::Result<(), Stop> {
        Ok(())
    }

    fn recording(&self) -> Option<&dyn Recording> {
        Some(self)
    }

    fn go_to(&mut self, time: f64) -> Result<f64> {
        let (index, time, is_last) = self.reel.series.with(|all| {
            let slack = SAME_TIME * (all[all.len() - 1].time - all[0].time) / all.len() as f64;
            let index = all.partition_point(|snapshot| snapshot.time <= time + slack).saturating_sub(1);
            let is_last = index + 1 == all.len();
            (index, if is_last || time <= all[index].time + slack { all[index].time } else { time }, is_last)
        });
        if index != self.leg.index || !(is_last || self.leg.has_end()) {
            let ahead = self.ahead.take().and_then(|ahead| ahead.join().ok()?.ok());
            let known: Vec<(usize, Arc<Bodies>)> =
                ahead.iter().chain([&self.leg]).flat_map(Leg::snapshots).collect();
            let is_next = (self.leg.index..=self.leg.index + 2).contains(&index);
            self.leg = match ahead.filter(|ahead| ahead.index == index && (is_last || ahead.has_end())) {
                Some(ahead) => ahead,
                None => self.reel.leg(index, &known)?,
            };
            // Someone who jumps about would only have to wait for it, and a few bodies take no time to read.
            if is_next && !is_last && self.leg.start().len() > MOST_PLANETS {
                let (reel, known) = (self.reel.clone(), Vec::from_iter(self.leg.snapshots().skip(1)));
                self.ahead = std::thread::Builder::new().spawn(move || reel.leg(index + 1, &known)).ok();
            }
        }
        self.time = time;
        Ok(time)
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
        self.go_to(state.one("time")?).map(drop)
    }

    fn resolve(&self, _: &mut Settings) {}

    fn period(&self) -> f64 {
        USUAL_SECONDS * self.usual_speed()
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let (rows, bodies, settings) = (&self.leg.order, self.leg.start(), sampling.settings);
        match &self.appearance {
            Appearance::Planets(planets) => {
                let trail = |id: u64| self.trail(id, TRAIL_SPANS.0, settings);
                planets.draw((bodies, &Vec::from_iter(self.bodies())), trail, settings, frame);
            }
            Appearance::Stars(portrait) => {
                let sitting = Sitting { bodies, rows, now: |place: usize| self.body(rows[place] as usize) };
                portrait.paint(&sitting, sampling, frame);
                let trace = |&id: &u64| {
                    let points =
                        self.trail(id, TRAIL_SPANS.1, settings).into_iter().rev().map(|point| point.0);
                    Trace { points: points.collect(), color: TRACE_COLOR, kind: TraceKind::Path }
                };
                let shortest =
                    if frame.substance == Substance::Solid { SHORTEST_TRACE * frame.radius } else { 0.0 };
                let shows =
                    |own: &Trace| own.points.iter().any(|point| point.distance(own.points[0]) > shortest);
                frame.traces.extend(self.trails.iter().flat_map(Trails::ids).map(trace).filter(shows));
            }
        }
        frame.center_of_mass = if Look::of(sampling.settings).center_marker {
            Summary::of(self.bodies()).center_of_mass
        } else {
            frame.center
        };
    }

    fn count(&self) -> usize {
        self.leg.start().len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        Box::new((0..self.count()).map(|row| self.body(row)))
    }

    fn details(&self) -> Details {
        self.leg.start().details.clone()
    }

    fn census(&self) -> Option<Census> {
        let (bodies, rows) = (self.leg.start(), self.leg.order.iter().map(|&row| row as usize));
        let members = rows
            .take(Census::SIZE)
            .map(|row| Member { body: self.body(row), part: Part::of_row(bodies, row) });
        let total_mass = (0..bodies.len()).map(|row| bodies.get(row).mass).sum();
        Some(Census::new(members.collect(), total_mass, None))
    }

    /// Snapshots do not say what the law was.
    fn conserved(&self) -> Conserved {
        Conserved::energy_alone([f64::NAN; 2])
    }

    fn actions(&self) -> &'static [ModelAction] {
        &[]
    }

    fn advice(&self) -> Advice {
        Advice::default()
    }
}
