//! The queue of events, with one for each sphere, at a cost that does not grow with their number.
//!
//! Events hang unsorted in a ring of days, and only today's are in a heap (Paul, J. Comput. Phys. 221,
//! 615). They come out by time and then by id, so the length of a day never changes a result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const EVENTS_A_DAY: f64 = 2.0;

/// An event, or the head of a day's circular list. One that is in no list points to itself.
#[derive(Clone, Copy)]
struct Link {
    time: f64,
    before: u32,
    after: u32,
}

#[derive(Default)]
pub(super) struct Calendar {
    /// The events by id, and then the days.
    links: Vec<Link>,
    count: usize,
    days_per_time: f64,
    today: u64,
    /// The bits of a time, and an id. It may hold events that have since been moved.
    due: BinaryHeap<Reverse<(u64, u32)>>,
    /// The time reached; and when the days were last tuned, with the events and days passed since.
    time: f64,
    tuned: f64,
    served: usize,
    turned: usize,
}

impl Calendar {
    /// Empties it, for so many ids and about so many events in a unit of time.
    pub(super) fn reset(&mut self, count: usize, now: f64, rate: f64) {
        let alone = |index: usize| Link { time: f64::INFINITY, before: index as u32, after: index as u32 };
        self.links.clear();
        self.links.extend((0..count + count.next_power_of_two()).map(alone));
        (self.count, self.time) = (count, now);
        self.tune(rate);
    }

    fn day(&self, time: f64) -> u64 {
        (time * self.days_per_time) as i64 as u64
    }

    fn head(&self, day: u64) -> usize {
        self.count + (day as usize & (self.links.len() - self.count - 1))
    }

    #[inline(always)]
    fn unlink(&mut self, id: u32) {
        let Link { before, after, .. } = self.links[id as usize];
        self.links[before as usize].after = after;
        self.links[after as usize].before = before;
        (self.links[id as usize].before, self.links[id as usize].after) = (id, id);
    }

    /// Replaces an id's event. The time must not be negative or past, and is infinite for none.
    #[inline(always)]
    pub(super) fn set(&mut self, id: u32, time: f64) {
        self.unlink(id);
        self.links[id as usize].time = time;
        let day = self.day(time);
        if day <= self.today {
            self.due.push(Reverse((time.to_bits(), id)));
        } else if time < f64::INFINITY {
            let head = self.head(day);
            let after = std::mem::replace(&mut self.links[head].after, id);
            self.links[after as usize].before = id;
            (self.links[id as usize].before, self.links[id as usize].after) = (head as u32, after);
        }
    }

    /// Takes out the first event, unless that is after `until`.
    #[inline(always)]
    pub(super) fn next(&mut self, until: f64) -> Option<(f64, u32)> {
        loop {
            if self.served + self.turned > 2 * self.links.len() + 256 {
                self.retune();
            }
            let Some(&Reverse((bits, id))) = self.due.peek() else {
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
            self.due.pop();
            if self.links[id as usize].time == time {
                (self.links[id as usize].time, self.time) = (f64::INFINITY, time);
                self.served += 1;
                return Some((time, id));
            }
        }
    }

    fn turn_page(&mut self, until: f64) {
        self.time = (self.today as f64 / self.days_per_time).clamp(self.time, until.max(self.time));
        (self.today, self.turned) = (self.today + 1, self.turned + 1);
        let head = self.head(self.today) as u32;
        let mut id = self.links[head as usize].after;
        while id != head {
            let Link { time, after, .. } = self.links[id as usize];
            // The others belong to later years.
            if self.day(time) <= self.today {
                self.unlink(id);
                self.due.push(Reverse((time.to_bits(), id)));
            }
            id = after;
        }
    }

    #[cold]
    fn retune(&mut self) {
        let (rate, expected) = ((self.served + 1) as f64 / (self.time - self.tuned), self.rate());
        if (0.6..1.6).contains(&(rate / expected)) {
            (self.tuned, self.served, self.turned) = (self.time, 0, 0);
        } else {
            self.tune(rate.min(16.0 * expected));
        }
    }

    /// The events in a unit of time, as last measured.
    pub(super) fn rate(&self) -> f64 {
        self.days_per_time * EVENTS_A_DAY
    }

    fn tune(&mut self, rate: f64) {
        self.days_per_time = (rate / EVENTS_A_DAY).clamp(1e-300, 1e12 / self.time.max(1e-3));
        (self.today, self.tuned, self.served, self.turned) = (self.day(self.time), self.time, 0, 0);
        self.due.clear();
        for id in 0..self.count {
            self.set(id as u32, self.links[id].time);
        }
    }
}
