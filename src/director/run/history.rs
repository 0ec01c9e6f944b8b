//! A run's initial settings and every change since, which is all that a replay needs.

use super::clock::Clock;
use crate::base::change::{Change, Command, Side};
use crate::base::params::{Effect, Settings, Value};
use crate::director::device;
use crate::models::keys::REFORM;
use crate::view::touch::Throw;

/// Anything that makes a step differ from the one that the source would take by itself.
#[derive(Clone, Debug)]
pub(super) enum Event {
    Command(Command),
    ShortStepTo(f64),
    /// The model went to a GPU, or left it. A replay here does that by itself, but a take must say so.
    Moved {
        side: Option<Side>,
        to_gpu: bool,
    },
}

/// A run's position in its history.
#[derive(Clone, Default)]
pub(super) struct Position {
    /// The run's clock. In a comparison, it has the time of the side that is behind.
    pub(super) clock: Clock,
    /// The physics that the viewer's changes have set on side A, themselves or through the model.
    pub(super) chosen: Vec<(&'static str, Value)>,
    /// The number of scheduled commands, and of logged events, that have happened.
    pub(super) scheduled: usize,
    pub(super) logged: usize,
    /// The wall-clock seconds that stepping to here took, if checkpoints are kept.
    pub(super) work: f64,
}

impl Position {
    pub(super) fn choose(&mut self, key: &'static str, value: Value) {
        self.chosen.retain(|(own, _)| *own != key);
        self.chosen.push((key, value));
    }

    pub(super) fn is_before(&self, other: &Self) -> bool {
        (self.clock.steps, self.logged) < (other.clock.steps, other.logged)
    }
}

pub(crate) struct History {
    /// The physics that the run started with, and the view as the viewer last set it.
    pub(in crate::director) opening: Settings,
    pub(in crate::director) opened_on_gpu: bool,
    pub(super) start_time: f64,
    /// The scene file's changes, with their times.
    pub(in crate::director) schedule: Vec<(f64, Command)>,
    /// Each event, with the clock just before it.
    pub(super) log: Vec<(Clock, Event)>,
    /// The clock at the latest point that the run reached before a rewind.
    pub(super) end: Option<Clock>,
}

impl History {
    pub(super) fn record(&mut self, position: &mut Position, clock: Clock, event: Event) {
        self.log.push((clock, event));
        position.logged += 1;
    }

    /// The next event, if it happened at the step that `position` is at.
    pub(super) fn event_at(&self, position: &Position) -> Option<Event> {
        self.log
            .get(position.logged)
            .filter(|(clock, _)| clock.steps == position.clock.steps)
            .map(|own| own.1.clone())
    }

    /// Takes the next scheduled change, if it is due.
    pub(super) fn next_due(&self, position: &mut Position) -> Option<Command> {
        let now = position.clock.time() + Clock::SAME_TIME * position.clock.dt;
        let (_, command) = self.schedule.get(position.scheduled).filter(|(at, _)| *at <= now)?;
        position.scheduled += 1;
        Some(command.clone())
    }

    /// The value that the first `count` scheduled changes leave a key of the view with.
    pub(super) fn scheduled_value(&self, key: &str, count: usize) -> Option<&Value> {
        let last =
            self.schedule[..count].iter().filter_map(|(_, own)| own.setting()).rfind(|own| own.0 == key);
        last.map(|own| own.1).or(self.opening.value(key))
    }

    /// The viewer's changes to the physics, with their times. The device is given as it turned out.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (f64, Command)> {
        self.log.iter().filter_map(|(clock, event)| match *event {
            Event::Command(ref own) if !own.sets(device::KEY) => Some((clock.time(), own.clone())),
            Event::Moved { side, to_gpu } => Some((clock.time(), device::command(side, to_gpu))),
            _ => None,
        })
    }

    pub(in crate::director) fn schedules(&self, key: &str) -> bool {
        self.schedule.iter().any(|(_, own)| own.sets(key))
    }

    /// Whether the viewer or the schedule ever sets a key.
    pub(super) fn sets(&self, key: &str) -> bool {
        self.schedules(key) || self.changes().any(|(_, own)| own.sets(key))
    }

    /// The viewer's throws whose objects are still there at a time, with the times that they were thrown at.
    pub(in crate::director) fn throws(&self, now: f64) -> Vec<(f64, Command)> {
        let reforms = |change: &Change| match change {
            Change::Set(key, _) => self.opening.spec(key).is_ok_and(|spec| spec.effect == Effect::Reform),
            Change::Act(key, _) => *key == REFORM.key,
        };
        let mut throws: Vec<(f64, Option<Side>, Change)> = Vec::new();
        for (time, command) in self.changes().take_while(|(time, _)| *time <= now) {
            match command {
                Command::Keep(kept) => {
                    throws.retain_mut(|(_, side, _)| side.take().is_none_or(|side| side == kept))
                }
                Command::Change(side, change) if reforms(&change) => {
                    throws.retain(|old| side.is_some() && old.1 != side)
                }
                Command::Change(side, change) if Throw::of(&change).is_some() => {
                    throws.push((time, side, change))
                }
                _ => {}
            }
        }
        throws.into_iter().map(|(time, side, change)| (time, Command::Change(side, change))).collect()
    }
}
