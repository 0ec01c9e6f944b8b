//! The events of a run of galaxies: their passes and their merger, a starburst, and a bar forming.

use super::{Census, Nucleus, shape};
use glam::Vec3;

/// Two nuclei have merged once they stay within this many internal lengths for so many samples.
const MERGED: (f64, usize) = (0.3, 5);
/// A turn of the gap between two nuclei counts once the gap has changed by this factor, and by [`MERGED`].
const CLEAR_TURN: f64 = 1.15;
/// A bar has this strength or more (Athanassoula, 2002), for so many samples.
const BARRED: (f64, usize) = (0.2, 6);
/// A companion nearer than this many internal lengths stretches a disk as a bar would.
const TIDAL_GAP: f64 = 3.0;
/// In a starburst, the rate of star formation is this many times its median so far.
const BURST: f64 = 1.8;
/// The rate of star formation is averaged over this many samples.
const SMOOTHING: usize = 5;
const MOST_SAMPLES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EventKind {
    FirstPass,
    WidestSeparation,
    SecondPass,
    Merger,
    Starburst,
    Bar,
}

impl EventKind {
    pub(crate) fn label(self) -> &'static str {
        ["First pass", "Widest separation", "Second pass", "Merger", "Starburst", "Bar forms"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Event {
    pub(crate) kind: EventKind,
    pub(crate) time: f64,
}

/// The measurements at one time, in internal units.
#[derive(Clone, Debug)]
pub(crate) struct StorySample {
    /// The numbers of the two objects with the most stars, and the gap between their nuclei.
    pair: Option<([usize; 2], f64)>,
    bar: f64,
    star_formation_rate: f64,
    /// The places of a few stars, from the middle of the scene.
    stars: Vec<Vec3>,
}

impl StorySample {
    pub(crate) const STARS: usize = 400;

    /// `disk` is the census of a disk that could grow a bar.
    pub(crate) fn new(
        nuclei: &[Nucleus],
        disk: Option<&Census>,
        star_formation_rate: f64,
        stars: Vec<Vec3>,
    ) -> Self {
        let mut ranked = Vec::from_iter((0..nuclei.len()).filter(|&number| nuclei[number].stars() > 0));
        ranked.sort_by_key(|&number| std::cmp::Reverse(nuclei[number].stars()));
        let pair = ranked
            .first_chunk()
            .map(|&[a, b]| ([a.min(b), a.max(b)], nuclei[a].center.distance(nuclei[b].center).into()));
        Self { pair, bar: disk.map_or(0.0, shape::bar), star_formation_rate, stars }
    }
}

#[derive(Default)]
pub(crate) struct Story {
    /// In order of time.
    samples: Vec<(f64, StorySample)>,
    events: Vec<Event>,
}

impl Story {
    /// The events so far, in order of time.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The time of the last sample.
    pub(crate) fn end(&self) -> Option<f64> {
        self.samples.last().map(|&(time, _)| time)
    }

    /// A few stars at the first sample from this time on, or else at the last.
    pub(crate) fn stars_at(&self, time: f64) -> &[Vec3] {
        let later = self.samples.partition_point(|&(own, _)| own < time);
        self.samples.get(later).or(self.samples.last()).map_or(&[], |(_, sample)| &sample.stars)
    }

    pub(crate) fn is_due(&self, time: f64, interval: f64) -> bool {
        self.samples.len() < MOST_SAMPLES && self.end().is_none_or(|end| time >= end + interval)
    }

    pub(crate) fn add(&mut self, time: f64, sample: StorySample) {
        self.samples.push((time, sample));
        self.find_events();
    }

    pub(crate) fn forget_after(&mut self, time: f64) {
        if self.end().is_some_and(|end| end > time) {
            self.samples.retain(|&(own, _)| own <= time);
            self.find_events();
        }
    }

    fn find_events(&mut self) {
        // Objects may be thrown in or be near in size, so the pair is the one that has been followed the longest.
        let numbers = |(_, sample): &(f64, StorySample)| sample.pair.map(|(numbers, _)| numbers);
        let of_pair = self
            .samples
            .chunk_by(|a, b| numbers(a) == numbers(b))
            .max_by_key(|run| (numbers(&run[0]).is_some(), run.len()));
        let gaps = of_pair.into_iter().flatten().filter_map(|(time, sample)| Some((*time, sample.pair?.1)));
        self.events = encounter(&Vec::from_iter(gaps));
        self.events.extend(self.starburst().map(|time| Event { kind: EventKind::Starburst, time }));
        self.events.extend(self.bar().map(|time| Event { kind: EventKind::Bar, time }));
        self.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    }

    /// The time of the highest burst of star formation.
    fn starburst(&self) -> Option<f64> {
        let mean = |some: &[(f64, StorySample)]| {
            (some[SMOOTHING / 2].0, some.iter().map(|own| own.1.star_formation_rate).sum::<f64>())
        };
        let (mut earlier, mut highest) = (Vec::<f64>::new(), None::<(f64, f64)>);
        for (time, rate) in self.samples.windows(SMOOTHING).map(mean).skip(SMOOTHING) {
            let is_burst = earlier.len() >= SMOOTHING && rate > BURST * earlier[earlier.len() / 2];
            if is_burst && highest.is_none_or(|(_, most)| rate > most) {
                highest = Some((time, rate));
            }
            earlier.insert(earlier.partition_point(|&other| other < rate), rate);
        }
        highest.map(|(time, _)| time)
    }

    /// The time from which the disk is barred, unless a companion has come near by then.
    fn bar(&self) -> Option<f64> {
        let alone = self
            .samples
            .iter()
            .take_while(|(_, own)| own.pair.is_none_or(|(_, gap)| gap > TIDAL_GAP))
            .count();
        let is_barred = |some: &&[(f64, StorySample)]| some.iter().all(|(_, own)| own.bar >= BARRED.0);
        self.samples[..alone].windows(BARRED.1).find(is_barred).map(|some| some[0].0)
    }
}

/// The passes and the merger of two nuclei, from the gap between them over time.
fn encounter(gaps: &[(f64, f64)]) -> Vec<Event> {
    let first_apart = gaps.iter().position(|&(_, gap)| gap > 2.0 * MERGED.0).unwrap_or(gaps.len());
    let gaps = &gaps[first_apart..];
    let merged = gaps.windows(MERGED.1).position(|some| some.iter().all(|&(_, gap)| gap < MERGED.0));
    let (mut events, mut extreme, mut is_closing) = (Vec::new(), 0, true);
    let mut kinds = [EventKind::FirstPass, EventKind::WidestSeparation, EventKind::SecondPass].into_iter();
    for (index, &(_, gap)) in gaps.iter().enumerate().take(merged.map_or(gaps.len(), |merged| merged + 1)) {
        let (near, far) = if is_closing { (gaps[extreme].1, gap) } else { (gap, gaps[extreme].1) };
        if far < near {
            extreme = index;
        } else if far > CLEAR_TURN * near + MERGED.0 / 2.0 {
            // A pair that starts by parting has had no pass yet, and so no widest separation.
            if extreme > 0 && (is_closing || !events.is_empty()) {
                events.extend(
                    kinds.next().map(|kind| Event { kind, time: vertex(&gaps[extreme - 1..=extreme + 1]) }),
                );
            }
            (extreme, is_closing) = (index, !is_closing);
        }
    }
    events.extend(merged.map(|index| Event { kind: EventKind::Merger, time: gaps[index].0 }));
    events
}

/// The time at which the parabola through three squared gaps turns. That is exact for a straight pass.
fn vertex(three: &[(f64, f64)]) -> f64 {
    let slope = |from: (f64, f64), to: (f64, f64)| {
        (from.0.midpoint(to.0), (to.1 * to.1 - from.1 * from.1) / (to.0 - from.0))
    };
    let ((early, before), (late, after)) = (slope(three[0], three[1]), slope(three[1], three[2]));
    if before == after { three[1].0 } else { early + (late - early) * before / (before - after) }
}
