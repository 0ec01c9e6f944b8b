//! The queue of events, with one for each sphere, at a cost that does not grow with their number.
//!
//! Events wait unsorted in a ring of days, and only today's are put in order (Paul, J. Comput. Phys. 221,
//! 615). They come out by time and then by id, so the length of a day never changes a result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const EVENTS_A_DAY: f64 = 32.0;
/// The ring has a day for every so many ids.
const IDS_A_DAY: usize = 32;

/// The bits of a time, which sort as it does, and an id.
type Event = (u64, u32);

#[derive(Default)]
pub(crate) struct CalendarQueue {
    /// Each id's current event time. A rescheduled event's old entry stays in its bucket, and is known to be
    /// stale because it differs from this.
    times: Vec<f64>,
    days: Vec<Vec<Event>>,
    days_per_time: f64,
    today: u64,
    /// The current bucket's events: those that it held when it was opened, in reverse order, and those added
    /// since.
    agenda: Vec<Event>,
    latecomers: BinaryHeap<Reverse<Event>>,
    /// The time reached; and when the days were last tuned, with the events and days passed since.
    time: f64,
    tuned: f64,
    served: usize,
    turned: usize,
}

impl CalendarQueue {
    /// Empties the queue, and sizes it for `count` ids and about `rate` events per unit of time.
    pub(crate) fn reset(&mut self, count: usize, now: f64, rate: f64) {
        self.times.clear();
        self.times.resize(count, f64::INFINITY);
        self.days.resize_with(count.div_ceil(IDS_A_DAY).next_power_of_two(), Vec::new);
        self.time = now;
        self.tune(rate);
    }

    #[inline(always)]
    fn day(&self, time: f64) -> u64 {
        (time * self.days_per_time) as i64 as u64
    }

    /// Replaces an id's event. The time must not be negative or past, and is infinite for none.
    #[inline(always)]
    pub(crate) fn set(&mut self, id: u32, time: f64) {
        self.times[id as usize] = time;
        let (day, last) = (self.day(time), self.days.len() - 1);
        if day <= self.today {
            self.latecomers.push(Reverse((time.to_bits(), id)));
        } else if time < f64::INFINITY {
            self.days[day as usize & last].push((time.to_bits(), id));
        }
    }

    /// Takes out the first event, unless that is after `until`.
    #[inline(always)]
    pub(crate) fn next(&mut self, until: f64) -> Option<(f64, u32)> {
        loop {
            if self.served + self.turned > 2 * self.times.len() + 256 {
                self.retune();
            }
            let late = self.latecomers.peek().map(|late| late.0);
            let is_late = late.is_some_and(|late| self.agenda.last().is_none_or(|&planned| late < planned));
            let Some((bits, id)) = (if is_late { late } else { self.agenda.last().copied() }) else {
                if self.today >= self.day(until) {
                    return None;
                }
                self.turn_page(until);
                continue;
            };
            let time = f64::from_bits(bits);
            if time > until {
                return None;
            }
            _ = if is_late { self.latecomers.pop().map(|late| late.0) } else { self.agenda.pop() };
            if self.times[id as usize] == time {
                (self.times[id as usize], self.time) = (f64::INFINITY, time);
                self.served += 1;
                return Some((time, id));
            }
        }
    }

    /// The id that is likely to come so many events after the next.
    #[inline(always)]
    pub(crate) fn upcoming(&self, later: usize) -> Option<usize> {
        self.agenda.len().checked_sub(later + 1).map(|place| self.agenda[place].1 as usize)
    }

    fn turn_page(&mut self, until: f64) {
        self.time = (self.today as f64 / self.days_per_time).clamp(self.time, until.max(self.time));
        (self.today, self.turned) = (self.today + 1, self.turned + 1);
        let page = self.today as usize & (self.days.len() - 1);
        let mut events = std::mem::take(&mut self.days[page]);
        // The events that stay belong to later passes over the buckets.
        events.retain(|&(bits, id)| {
            let stands = self.times[id as usize].to_bits() == bits;
            let is_due = self.day(f64::from_bits(bits)) <= self.today;
            if stands && is_due {
                self.agenda.push((bits, id));
            }
            stands && !is_due
        });
        // A burst must not leave its memory in every page.
        events.shrink_to(2 * EVENTS_A_DAY as usize);
        self.days[page] = events;
        self.agenda.sort_unstable_by_key(|&(bits, id)| !(u128::from(bits) << 32 | u128::from(id)));
    }

    #[cold]
    fn retune(&mut self) {
        let (rate, expected) = ((self.served + 1) as f64 / (self.time - self.tuned), self.rate());
        if (0.7..1.4).contains(&(rate / expected)) {
            (self.tuned, self.served, self.turned) = (self.time, 0, 0);
        } else {
            self.tune(rate.min(16.0 * expected));
        }
    }

    /// The events in a unit of time, as last measured.
    pub(crate) fn rate(&self) -> f64 {
        self.days_per_time * EVENTS_A_DAY
    }

    fn tune(&mut self, rate: f64) {
        self.days_per_time = (rate / EVENTS_A_DAY).clamp(1e-300, 1e12 / self.time.max(1e-3));
        (self.today, self.tuned, self.served, self.turned) = (self.day(self.time), self.time, 0, 0);
        self.agenda.clear();
        self.latecomers.clear();
        self.days.iter_mut().for_each(|events| *events = Vec::new());
        (0..self.times.len()).for_each(|id| self.set(id as u32, self.times[id]));
    }
}
