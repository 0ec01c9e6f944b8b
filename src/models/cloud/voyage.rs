//! A cloud whose bodies are away on a graphics card.
//!
//! The host's columns are then the last good state, and the steps since are listed. If the card fails,
//! the processor takes those steps again and goes on.

use super::Cloud;
use super::card::{Card, Wardrobe};
use super::columns::Columns;
use super::integrate::Stride;
use super::measure::Sums;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::models::gravity::card::Stopwatch;
use crate::models::{NotFinite, Sampling};
use glam::{DVec3, Vec3};
use std::time::{Duration, Instant};

/// The last good state is renewed after this much stepping, or so many times as long as renewing takes.
const BETWEEN_FETCHES: (Duration, u32) = (Duration::from_secs(1), 50);

pub(super) struct Voyage {
    pub(super) card: Card,
    wardrobe: Option<Wardrobe>,
    /// What the card's bodies are ahead by, and how long those steps took.
    strides: Vec<Stride>,
    stepping: Duration,
    /// How long the bodies last took to travel.
    crossing: Duration,
    in_mid_step: bool,
}

impl Voyage {
    pub(super) fn new(card: Card) -> Self {
        let (stepping, crossing) = Default::default();
        Self { card, wardrobe: None, strides: Vec::new(), stepping, crossing, in_mid_step: false }
    }

    fn is_level(&mut self, since: Instant) {
        (self.strides, self.stepping, self.crossing) = (Vec::new(), Duration::ZERO, since.elapsed());
    }
}

impl Cloud {
    /// Nothing, if there is no card or no longer one. The host's state is then the present one.
    pub(super) fn on_card<T>(&mut self, job: impl FnOnce(&mut Self, &mut Voyage) -> Result<T>) -> Option<T> {
        let mut voyage = self.voyage.take()?;
        match job(self, &mut voyage) {
            Ok(outcome) => {
                self.voyage = Some(voyage);
                Some(outcome)
            }
            Err(cause) => {
                self.take_over(voyage, &cause);
                None
            }
        }
    }

    fn take_over(&mut self, mut voyage: Box<Voyage>, cause: &Error) {
        self.accelerator.report(cause);
        if voyage.strides.is_empty() || (!voyage.in_mid_step && self.fetch_from(&mut voyage).is_ok()) {
            return;
        }
        self.center = self.columns.totals().center;
        // If that fails, so does the next step.
        let _ = self.solve().and_then(|()| voyage.strides.iter().try_for_each(|&stride| self.take(stride)));
    }

    /// Gives the card the host's bodies, and takes its forces for them.
    pub(super) fn solve_on_card(&mut self) -> Option<std::result::Result<(), NotFinite>> {
        self.on_card(|cloud, voyage| {
            let start = Instant::now();
            voyage.strides.clear();
            let is_sound = voyage.card.load(&cloud.columns, &cloud.field, cloud.hidden_masses())?;
            voyage.is_level(start);
            if !is_sound {
                return Ok(Err(NotFinite));
            }
            voyage.card.solve(&cloud.field)?;
            cloud.field.adopt(&voyage.card.forces()?);
            Ok(Ok(()))
        })
    }

    /// Gives the center of mass before the step.
    pub(super) fn take_on_card(&mut self, stride: Stride) -> Option<std::result::Result<DVec3, NotFinite>> {
        let (least, factor) = BETWEEN_FETCHES;
        let kicks = self.voyage.as_ref().and_then(|_| stride.kicks());
        if kicks.is_none()
            || self.voyage.as_ref().is_some_and(|own| own.stepping > least.max(factor * own.crossing))
        {
            self.fetch();
        }
        let (kicks, start) = (kicks?, Instant::now());
        self.on_card(|cloud, voyage| {
            cloud.set_field();
            voyage.in_mid_step = true;
            let center = voyage.card.step(&kicks, &cloud.field)?;
            voyage.in_mid_step = false;
            voyage.strides.push(stride);
            voyage.stepping += start.elapsed();
            Ok(center.map(Vec3::as_dvec3).ok_or(NotFinite))
        })
    }

    /// Brings the host's bodies and forces up to date. The card keeps its own.
    pub(super) fn fetch(&mut self) {
        self.on_card(Self::fetch_from);
    }

    fn fetch_from(&mut self, voyage: &mut Voyage) -> Result<()> {
        if voyage.strides.is_empty() {
            return Ok(());
        }
        self.hear_from(voyage)?;
        let start = Instant::now();
        // All of it must have arrived before any of the last good state is replaced.
        let (cargo, forces) = (voyage.card.unload(self.columns.len())?, voyage.card.forces()?);
        cargo.unpack_into(&mut self.columns);
        self.field.adopt(&forces);
        voyage.is_level(start);
        Ok(())
    }

    /// Waits for the last step, and takes note of the center of mass.
    pub(super) fn hear_from(&mut self, voyage: &mut Voyage) -> Result<()> {
        if !voyage.strides.is_empty() {
            self.center = voyage.card.center()?.as_dvec3();
            self.set_field();
        }
        Ok(())
    }

    pub(super) fn time_stages(&mut self) -> Vec<(&'static str, f64)> {
        let swap = |cloud: &mut Self, since: Option<Instant>| {
            let stopwatch = cloud.voyage.as_mut().map(|voyage| &mut voyage.card.solver.stopwatch);
            stopwatch.map(|own| std::mem::replace(own, Stopwatch { since, laps: Vec::new() }).laps)
        };
        self.on_card(Self::hear_from);
        swap(self, Some(Instant::now()));
        let stepped = self.advance(self.dt());
        swap(self, None).filter(|_| stepped.is_ok()).unwrap_or_default()
    }

    pub(super) fn sums_on_card(&mut self) -> Option<Sums> {
        self.on_card(|cloud, voyage| cloud.hear_from(voyage).and_then(|()| voyage.card.measure(&cloud.field)))
    }

    /// Only the first few thousand bodies come back, to aim the camera by.
    pub(super) fn fill_on_card(&mut self, sampling: &Sampling<'_>, frame: &mut Frame) -> Option<()> {
        if self.blueprint().is_none() || !self.accelerator.draws() {
            return None;
        }
        self.on_card(|cloud, voyage| {
            cloud.hear_from(voyage)?;
            let mut first = Columns::default();
            voyage.card.unload(cloud.slots_to_plan_by())?.unpack_into(&mut first);
            let plan = cloud.plan(&first, sampling, frame);
            frame.resident =
                Some(voyage.card.dress(&plan, &cloud.field, &mut voyage.wardrobe, frame.resident.take())?);
            (frame.stars, frame.tints, frame.dust) = Default::default();
            Ok(())
        })
    }
}
