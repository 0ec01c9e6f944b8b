//! The paths that some bodies of a trajectory have taken.

use super::interval::interpolate;
use crate::base::bodies::Body;
use crate::io::Trajectory;
use glam::DVec3;

/// The limits on the points of all trails together, and of one trail.
const MOST_POINTS: (usize, usize) = (60_000, 4000);
/// A trail of few snapshots is cut finer, up to about this many points.
const SMOOTH_POINTS: usize = 300;

pub(super) struct Trails {
    ids: Vec<u64>,
    tracks: Vec<Vec<(f64, Body)>>,
    time_scale: f64,
}

impl Trails {
    pub(super) fn new(trajectory: &Trajectory, ids: Vec<u64>) -> Self {
        Self { tracks: trajectory.tracks(&ids), ids, time_scale: trajectory.time_scale() }
    }

    pub(super) fn ids(&self) -> &[u64] {
        &self.ids
    }

    /// A sample of the positions on the trails.
    pub(super) fn places(&self) -> impl Iterator<Item = DVec3> {
        self.tracks
            .iter()
            .flat_map(|track| track.iter().step_by(track.len() / 200 + 1).map(|(_, body)| body.position))
    }

    /// The trail of a body over the last `span` before `now`, from its oldest point on. Each point comes with
    /// how strongly it shows. It is empty for a body that is not followed.
    pub(super) fn of(&self, id: u64, now: f64, span: f64) -> Vec<(DVec3, f32)> {
        let track = self.ids.iter().position(|&own| own == id).map_or(&[][..], |index| &self.tracks[index]);
        let end = (track.partition_point(|(time, _)| *time < now) + 1).min(track.len());
        let earliest = end.saturating_sub((MOST_POINTS.0 / self.ids.len().max(1)).min(MOST_POINTS.1));
        let start = track.partition_point(|(time, _)| *time <= now - span).saturating_sub(1).max(earliest);
        let track = &track[start.min(end)..end];
        let Some(&(first, _)) = track.first().filter(|_| span > 0.0) else { return Vec::new() };
        let span = if start == earliest && start > 0 { span.min(now - first) } else { span };
        let parts = if self.time_scale > 0.0 { SMOOTH_POINTS.div_ceil(track.len()).min(16) } else { 1 };
        let mut points = Vec::new();
        for &[(from, start), (to, end)] in track.array_windows() {
            let (first, last) = (from.max(now - span), to.min(now));
            for part in usize::from(!points.is_empty())..=parts {
                let time = first + (last - first) * part as f64 / parts as f64;
                let (chord, duration) = (end.position - start.position, self.time_scale * (to - from));
                let body = interpolate(&start, &end, chord, duration, (time - from) / (to - from));
                points.push((body.position, (1.0 - (now - time) / span) as f32));
            }
        }
        points
    }
}
