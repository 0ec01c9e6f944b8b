//! How a file's bodies are shown, whether gravity moves them or a series of snapshots does.
//!
//! Nothing is known of them beforehand, so the framing and the exposure are metered from the first
//! sight of them, and each body's width from the gaps to its neighbors in every frame.

mod auto_exposure;
mod natural;
mod params;
mod quantity;
mod smoothing_length;
mod styling;
#[cfg(test)]
mod tests;

pub(crate) use params::{declare, idle_keys};

use crate::base::bodies::{self, Bodies, Body};
use crate::view::frame::{Frame, Instance, Lighting, Sampling, Subject, Substance};
use auto_exposure::AutoExposure;
use glam::Vec3;
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};
use styling::Styling;

const SAMPLE: usize = 2048;
/// A glow's width, in gaps.
const GLOW_GAPS: f32 = 0.5;
/// A solid point's, up to `SPARSE` points and from five times as many. Narrow ones keep the shape of a sparse
/// scan, and wide ones close the pinholes that chance leaves in a dense one.
const SOLID_GAPS: (f32, f32) = (0.5, 0.75);
const SPARSE: f32 = 25_000.0;
/// No glow is wider than this share of the scene's radius, and no solid point than so many usual ones.
const WIDEST_GLOW: f32 = 0.08;
const WIDEST_SOLID: f32 = 1.6;

pub(crate) struct Appearance {
    auto_exposure: AutoExposure,
    /// The last one, since it seldom changes.
    styling: Mutex<Option<Styling>>,
}

/// The bodies at one moment.
pub(crate) struct ShownBodies<'a, F> {
    pub(crate) bodies: &'a Arc<Bodies>,
    /// Those that are there, in an order where any first part is a fair sample.
    pub(crate) rows: &'a [u32],
    /// The body at a place in that order, as it is now.
    pub(crate) now: F,
}

impl Appearance {
    /// `fills_a_box` says that there is no middle to single out.
    pub(crate) fn new(bodies: &Bodies, fills_a_box: bool) -> Self {
        Self { auto_exposure: AutoExposure::read(bodies, fills_a_box), styling: Mutex::default() }
    }

    pub(crate) fn paint<F: Fn(usize) -> Body + Sync>(
        &self,
        shown_bodies: &ShownBodies<'_, F>,
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) {
        self.aim(shown_bodies, frame);
        let mut kept = self.styling.lock().unwrap_or_else(PoisonError::into_inner);
        let styling = kept.take().filter(|styling| styling.suits(shown_bodies, sampling.settings));
        let styling = kept.insert(
            styling
                .unwrap_or_else(|| Styling::new(shown_bodies, sampling, &self.auto_exposure, frame.center)),
        );

        let count = styling.places.len().min(sampling.max_stars);
        let seen = |&place: &u32| {
            let body = (shown_bodies.now)(place as usize);
            (((body.position - frame.center) / frame.unit).as_vec3(), body.velocity.length() as f32)
        };
        let (positions, speeds): (Vec<Vec3>, Vec<f32>) =
            styling.places[..count].par_iter().with_min_len(4096).map(seen).unzip();
        let widths = self.widths(&positions, styling);
        let instance = |rank: usize| {
            let width = widths.get(rank).map_or(0.0, |width| width * styling.sizes.get(rank).unwrap_or(&1.0));
            Instance::new(positions[rank], styling.weights[rank], width)
        };
        (0..count).into_par_iter().with_min_len(4096).map(instance).collect_into_vec(&mut frame.stars);
        frame.tints.clear();
        frame.tints.extend_from_slice(&styling.tints[..count]);
        frame.dust.clear();
        frame.resident = None;
        frame.labels.clear();
        (frame.tint_stamp, frame.legend, frame.substance) =
            (styling.stamp, styling.legend, styling.substance);
        frame.lighting = Lighting { total: styling.light, ranked: false, flat: false };
        frame.subject =
            Some(Subject { bodies: shown_bodies.bodies.clone(), rows: styling.rows.clone(), speeds });
    }

    fn aim<F: Fn(usize) -> Body>(&self, shown_bodies: &ShownBodies<'_, F>, frame: &mut Frame) {
        let places = || 0..shown_bodies.rows.len().min(20 * SAMPLE);
        let is_framed = |&place: &usize| {
            self.auto_exposure.frames(shown_bodies.bodies, shown_bodies.rows[place] as usize)
        };
        let mut sample: Vec<Body> = places().filter(is_framed).take(SAMPLE).map(&shown_bodies.now).collect();
        if sample.is_empty() {
            sample = places().take(SAMPLE).map(&shown_bodies.now).collect();
        }
        frame.center = self.auto_exposure.fixed_center.unwrap_or_else(|| auto_exposure::middle(&sample));
        frame.radius = bodies::framing_radius(&sample, frame.center);
        (frame.unit, frame.home_radius, frame.swell) =
            (self.auto_exposure.radius, 1.1 * self.auto_exposure.radius, 1.0);
    }

    /// Of as many bodies as need one.
    fn widths(&self, positions: &[Vec3], styling: &Styling) -> Vec<f32> {
        if styling.substance != Substance::Solid {
            let glowing = &positions[..positions.len().min(Frame::MOST_GLOWS)];
            let mut widths = smoothing_length::among_kin(glowing, &styling.kin);
            widths.iter_mut().for_each(|gap| *gap = (GLOW_GAPS * *gap).min(WIDEST_GLOW));
            return widths;
        }
        if let Some(nearest) = smoothing_length::usual_nearest(positions) {
            return vec![0.62 * nearest; positions.len()];
        }
        let mut widths = smoothing_length::among_kin(positions, &[]);
        let sample = widths.iter().take(SAMPLE).map(|&gap| f64::from(gap));
        let widest = WIDEST_SOLID * bodies::Ranked::new(sample).at(0.6) as f32;
        let share = (positions.len() as f32 / SPARSE).log(5.0).clamp(0.0, 1.0);
        let gaps = SOLID_GAPS.0 + share * (SOLID_GAPS.1 - SOLID_GAPS.0);
        widths.iter_mut().for_each(|gap| *gap = gaps * gap.min(widest));
        widths
    }
}
