//! The subsample that `stride` reads: which bodies are in it, and how much heavier they become.

use crate::base::bodies::{Bodies, Numbers, Ranked};
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::base::{memory, text};
use std::collections::BTreeMap;
use std::ops::Range;

/// A body is dominant if it has this many times the median mass of its batch, and this share of the sum.
const DOMINANT: (f64, f64) = (1000.0, 0.01);

/// Keeps one body in `stride`, batch by batch. A dominant body, such as a sun among asteroids, is always
/// kept and keeps its mass. The others of each type are weighted to have the mass of all of that type.
pub(super) struct Subsample {
    stride: u64,
    rows_seen: u64,
    rows_kept: usize,
    strata: BTreeMap<Option<u8>, Stratum>,
    /// The places of the dominant bodies in the subsample, in order.
    dominant: Vec<usize>,
}

/// The bodies of one type, without the dominant ones.
#[derive(Default)]
struct Stratum {
    total_mass: f64,
    places: Vec<Range<usize>>,
}

/// Picks one key at random from each run of `stride`, so that a lattice shows no pattern.
fn is_kept(key: u64, stride: u64) -> bool {
    key % stride == Random::new(0, 0, key / stride).bits() % stride
}

/// Whether the first ids tell bodies apart. Some files give all the same id, or number groups.
fn are_distinct(ids: &Numbers) -> bool {
    let mut first: Vec<u64> = (0..ids.len().min(4096)).map(|row| ids.whole(row)).collect();
    first.sort_unstable();
    !first.is_empty() && first.is_sorted_by(|a, b| a < b)
}

impl Subsample {
    pub(super) fn new(stride: u64) -> Self {
        Self { stride, rows_seen: 0, rows_kept: 0, strata: BTreeMap::new(), dominant: Vec::new() }
    }

    pub(super) fn stride(&self) -> u64 {
        self.stride
    }

    /// Refuses a file of so many rows if its subsample would not fit in memory.
    pub(super) fn check_memory(&self, rows: u64, bytes_each: u64, asked_stride: u64) -> Result<()> {
        let room = memory::room_for_file(rows.div_ceil(self.stride), bytes_each, self.stride);
        if self.stride == asked_stride {
            return room;
        }
        room.map_err(|error| {
            let cause = error.to_string().split("; ").next().unwrap_or_default().to_owned();
            Error::input(format!(
                "{cause}; a table with times is read whole, so split it into a file for each time"
            ))
        })
    }

    /// The rows to keep of the next batch. Picking by id gives the same bodies from every snapshot.
    /// `ids` and `masses` may be empty.
    pub(super) fn select(
        &mut self,
        rows: usize,
        ids: &Numbers,
        masses: &Numbers,
        kind: Option<u8>,
    ) -> Vec<u32> {
        let sum: f64 = masses.iter().filter(|mass| mass.is_finite()).sum();
        let median = Ranked::new((0..masses.len()).step_by(rows / 64 + 1).map(|row| masses.get(row))).at(0.5);
        let limit = (DOMINANT.0 * median).max(DOMINANT.1 * sum);
        let (has_ids, stratum, mut kept) =
            (are_distinct(ids), self.strata.entry(kind).or_default(), Vec::new());
        for row in 0..rows {
            let mass = if masses.is_empty() { 0.0 } else { masses.get(row) };
            if mass > limit {
                self.dominant.push(self.rows_kept + kept.len());
            } else if mass.is_finite() {
                stratum.total_mass += mass;
            }
            let key = if has_ids { ids.whole(row) } else { self.rows_seen + row as u64 };
            kept.extend((mass > limit || is_kept(key, self.stride)).then_some(row as u32));
        }
        stratum.places.push(self.rows_kept..self.rows_kept + kept.len());
        (self.rows_seen, self.rows_kept) = (self.rows_seen + rows as u64, self.rows_kept + kept.len());
        kept
    }

    /// Leaves the subsample of bodies that have been read whole.
    pub(super) fn thin(&mut self, bodies: &mut Bodies) -> Result<()> {
        let (rows, all) =
            (self.select(bodies.len(), &bodies.details.ids, &bodies.masses, None), bodies.len());
        if rows.is_empty() {
            return Err(Error::input(format!(
                "that stride leaves none of its {}; set a smaller one",
                text::bodies(all)
            )));
        }
        bodies.pick(&rows);
        self.reweight(&mut bodies.masses);
        Ok(())
    }

    /// The mean number of the file's bodies that each kept body stands for.
    pub(super) fn weight(&self) -> f64 {
        if self.rows_kept == 0 { 1.0 } else { self.rows_seen as f64 / self.rows_kept as f64 }
    }

    /// Scales the masses of the subsample so that they sum to those of the file.
    pub(super) fn reweight(&self, masses: &mut Numbers) {
        if self.stride == 1 || masses.is_empty() {
            return;
        }
        let rows = |stratum: &Stratum| -> Vec<usize> {
            let all = stratum.places.iter().cloned().flatten();
            all.filter(|row| self.dominant.binary_search(row).is_err() && masses.get(*row) > 0.0).collect()
        };
        let strata: Vec<(f64, Vec<usize>)> =
            self.strata.values().map(|stratum| (stratum.total_mass, rows(stratum))).collect();
        // The mass of a type that has no body left goes to the others.
        let total: f64 = strata.iter().map(|stratum| stratum.0).sum();
        let present: f64 =
            strata.iter().filter(|stratum| !stratum.1.is_empty()).map(|stratum| stratum.0).sum();
        let mut scaled: Vec<f64> = masses.iter().collect();
        for (mass, rows) in strata {
            let factor = mass / rows.iter().map(|&row| scaled[row]).sum::<f64>() * (total / present);
            rows.into_iter().for_each(|row| scaled[row] *= factor);
        }
        *masses = Numbers::F64(scaled);
    }

    /// A sentence for the user, if any body was left out.
    pub(super) fn note(&self) -> Option<String> {
        let (kept, all) = (text::grouped(self.rows_kept as u64), text::bodies(self.rows_seen as usize));
        (self.weight() > 1.0).then(|| {
            format!(
                "An even subsample of {kept} represents all {all}, with its masses scaled to the same total."
            )
        })
    }
}
