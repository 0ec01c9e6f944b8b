//! A file that holds its bodies at several times, and is kept in memory whole.

use crate::base::bodies::{Bodies, Body, Ranked};
use crate::base::error::{Error, Result};
use crate::io::subsample::Subsample;
use foldhash::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

/// The name of a trajectory's time column.
pub(in crate::io) const TIME: &str = "time";
/// The number of rows that are sampled to compare the velocities with the times.
const SAMPLE: usize = 4096;

/// One time of a series or a trajectory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot {
    /// Empty in a trajectory.
    pub(crate) path: PathBuf,
    pub(crate) time: f64,
}

#[derive(Debug)]
pub(crate) struct Trajectory {
    /// All rows in order of time, each with its time and the id of its body.
    rows: Bodies,
    snapshots: Vec<Snapshot>,
    /// The first row of each snapshot, and the end of the last.
    starts: Vec<usize>,
    stride: u64,
    time_scale: f64,
}

impl Trajectory {
    pub(in crate::io) fn new(rows: Bodies, stride: u64) -> Result<Self> {
        let times = rows.details.extra(TIME).ok_or_else(|| Error::failure("a trajectory has no times"))?;
        let is_start = |&row: &usize| row == 0 || times.get(row) != times.get(row - 1);
        let mut starts: Vec<usize> = (0..rows.len()).filter(is_start).collect();
        let snapshots =
            starts.iter().map(|&row| Snapshot { path: PathBuf::new(), time: times.get(row) }).collect();
        starts.push(rows.len());
        let mut trajectory = Self { rows, snapshots, starts, stride, time_scale: 0.0 };
        trajectory.time_scale = trajectory.fit_time_scale();
        Ok(trajectory)
    }

    /// Every body at every time.
    pub(crate) fn rows(&self) -> &Bodies {
        &self.rows
    }

    pub(crate) fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    fn rows_of(&self, snapshot: usize) -> Range<usize> {
        self.starts[snapshot]..self.starts[snapshot + 1]
    }

    /// The bodies at one time, with a sentence for the user if they are a subsample.
    pub(in crate::io) fn snapshot(&self, index: usize) -> Result<(Bodies, Option<String>)> {
        let mut bodies = self.rows.picked(&Vec::from_iter(self.rows_of(index).map(|row| row as u32)));
        bodies.details.take_extra(TIME);
        let mut subsample = Subsample::new(self.stride);
        if self.stride > 1 {
            subsample.thin(&mut bodies)?;
        }
        Ok((bodies, subsample.note()))
    }

    /// The most bodies that there are at any time.
    pub(crate) fn most_bodies(&self) -> usize {
        self.starts.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0)
    }

    /// The ids of up to so many bodies, in order of their first appearance.
    pub(crate) fn first_ids(&self, limit: usize) -> Vec<u64> {
        let (ids, mut seen) = (&self.rows.details.ids, HashSet::default());
        (0..ids.len()).map(|row| ids.whole(row)).filter(|&id| seen.insert(id)).take(limit).collect()
    }

    /// For each of these ids, the time and the state of that body in every snapshot that has it.
    pub(crate) fn tracks(&self, ids: &[u64]) -> Vec<Vec<(f64, Body)>> {
        let places: HashMap<u64, usize> = ids.iter().copied().zip(0..).collect();
        let mut tracks = vec![Vec::new(); ids.len()];
        for (index, snapshot) in self.snapshots.iter().enumerate() {
            for row in self.rows_of(index) {
                if let Some(&place) = places.get(&self.rows.details.ids.whole(row)) {
                    tracks[place].push((snapshot.time, self.rows.get(row)));
                }
            }
        }
        tracks
    }

    /// The time column's unit, measured in the unit of time of the velocities, or 0 if there are no velocities.
    pub(crate) fn time_scale(&self) -> f64 {
        self.time_scale
    }

    /// The times may be days or step numbers beside velocities in km/s, so the motion has to tell.
    fn fit_time_scale(&self) -> f64 {
        let (ids, intervals) = (&self.rows.details.ids, self.snapshots.len() - 1);
        let ratios = |interval: usize| {
            let later: HashMap<u64, usize> =
                self.rows_of(interval + 1).take(SAMPLE).map(|row| (ids.whole(row), row)).collect();
            let gap = self.snapshots[interval + 1].time - self.snapshots[interval].time;
            self.rows_of(interval).take(SAMPLE).filter_map(move |row| {
                let (start, end) = (self.rows.get(row), self.rows.get(*later.get(&ids.whole(row))?));
                Some(start.time_along_arc(&end, end.position - start.position) / gap)
            })
        };
        let scale = Ranked::new((0..intervals).step_by(intervals.div_ceil(32).max(1)).flat_map(ratios))
            .at(0.5)
            .max(0.0);
        if (scale - 1.0).abs() < 0.1 { 1.0 } else { scale }
    }
}
