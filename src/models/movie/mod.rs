//! A series of snapshots, played back. Nothing is simulated, so it can go to any time at once.

mod leg;

use super::portrait::{Portrait, Sitting};
use super::{Advice, Conserved, Model, Recording, Sampling, Stop};
use crate::bodies::{Bodies, Body, Details, Summary};
use crate::change::{Change, ModelAction};
use crate::error::{Error, Result};
use crate::formats::Stated;
use crate::formats::series::{Series, Snapshot};
use crate::frame::Frame;
use crate::instruments::{Census, Member, Part};
use crate::look::Look;
use crate::params::Settings;
use crate::state::State;
use leg::Leg;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::thread::JoinHandle;

/// Times closer than this share of the gap between two snapshots are the same.
const SAME_TIME: f64 = 1e-9;
/// At the usual speed a movie lasts about this long, within these limits on snapshots per second.
const USUAL_SECONDS: f64 = 12.0;
const RATES: (f64, f64) = (1.5, 30.0);

pub(crate) struct Movie {
    reel: Reel,
    portrait: Portrait,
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
    stated: Stated,
}

impl Reel {
    /// `known` are snapshots that have been read already.
    fn leg(&self, index: usize, known: &[(usize, Arc<Bodies>)]) -> Result<Leg> {
        let snapshots: Vec<Snapshot> = self.series.with(|all| all[index..all.len().min(index + 2)].to_vec());
        let read = |(snapshot, index): (&Snapshot, usize)| match known.iter().find(|known| known.0 == index) {
            Some((_, bodies)) => Ok((snapshot.time, bodies.clone())),
            None => self.series.read(snapshot).map(|loaded| (snapshot.time, Arc::new(loaded.bodies))),
        };
        let ends: Vec<(f64, Arc<Bodies>)> = snapshots.iter().zip(index..).map(read).collect::<Result<_>>()?;
        let has_true_times = self.series.is_timed && !self.stated.is_comoving;
        Ok(Leg::new(index, ends, has_true_times, self.stated.period))
    }
}

impl Movie {
    pub(crate) fn new(series: Arc<Series>, first: &Arc<Bodies>, stated: Stated) -> Self {
        let time = series.with(|all| all[0].time);
        let leg = Leg::new(0, vec![(time, first.clone())], true, None);
        Self {
            portrait: Portrait::new(first, stated.is_comoving),
            reel: Reel { series, stated },
            time,
            leg,
            ahead: None,
        }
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
        if legs > 0.0 {
            (span.end() - span.start()) / legs * (legs / USUAL_SECONDS).clamp(RATES.0, RATES.1)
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
            // Someone who jumps about would only have to wait for it.
            if is_next && !is_last {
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
        let rows = &self.leg.order;
        let sitting =
            Sitting { bodies: self.leg.start(), rows, now: |place: usize| self.body(rows[place] as usize) };
        self.portrait.paint(&sitting, sampling, frame);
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
