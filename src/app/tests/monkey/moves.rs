//! What the monkey does: all that the window can ask for, with values from the ends of every range.

use crate::app::worker::{Status, WorkerRequest};
use crate::base::change::{Change, Command, ModelAction, Side};
use crate::base::params::{Effect, Kind, Slider, Spec};
use crate::base::random::Random;
use crate::base::text;
use crate::director::Request;
use crate::scenes;
use egui::{Event, Key, Modifiers, PointerButton, Vec2};

/// A larger count would only make it slow. The largest of all is tried where it must be refused.
const MOST_BODIES: u64 = 300;
const NUMBERS: [f64; 12] = [0.0, 0.0, 1.0, 1.0, 2.0, 3.0, -1.0, 0.3, 1e-300, 1e9, -1e30, 1e300];
const TEXTS: [&str; 18] = [
    "",
    "0,0,0",
    "1e300,0,-1e300",
    "1,2,30",
    "0,0,0;0,0,0;0,0,0;0,0,0",
    "0,0,0;1e12,0,0;-1e12,1,0;0,0,1e-300",
    "0,0,0,0,0,0,0;0,0,0,0,0,0,0",
    "0,0,0,0,0,0,1",
    "hole 1e9 0 0 0 0 0",
    "2050-12-31",
    "G=0 seed=2",
    "rotation",
    "energy",
    "rotation.x rotation.y -rotation.stars energy.y",
    "0 add; 0.01 burn 2 1e9; 0.02 remove 1",
    "0 elements 2 1 0.999999 0 0 0",
    "1;0;0,0,0,0,0,0,1",
    "\"é\n=\\",
];

pub(super) enum Move {
    Request(WorkerRequest),
    Input(Vec<Event>),
    /// Or stop.
    Record,
    Wait,
}

pub(super) fn pick<T: Clone>(random: &mut Random, all: &[T]) -> T {
    all[random.below(all.len())].clone()
}

fn value(random: &mut Random, spec: &Spec) -> String {
    let (low, high) = match spec.kind {
        _ if random.below(8) == 0 => return spec.default.to_owned(),
        Kind::Flag => return pick(random, &["true", "false"]).to_owned(),
        Kind::Choice(names) => return pick(random, names).to_owned(),
        Kind::Color => return pick(random, &["#000000", "#ffffff"]).to_owned(),
        Kind::Points => return pick(random, &["", "2,150,9;8,210,12", "0,0,0;1e30,1e30,1e30"]).to_owned(),
        Kind::Objects => {
            return pick(
                random,
                &[
                    "",
                    "black-hole",
                    "dwarf position=4,0,0; cluster time=1",
                    "elliptical size=9",
                    "spiral gas=0.9 halo=0 phase=90; spiral velocity=50,0,0 time=0.1",
                    "black-hole mass=1e3 time=0.01; cluster position=1e9,0,0 time=0.2",
                ],
            )
            .to_owned();
        }
        Kind::Text => return pick(random, &TEXTS).to_owned(),
        Kind::Whole(low, high) => {
            let small = (low + random.below(MOST_BODIES as usize) as u64).min(high);
            return pick(random, &[low, high, small, (low + 1).min(high)]).to_string();
        }
        Kind::Number(low, high) => (low, high),
    };
    let (left, right) = match spec.slider {
        Slider::Linear(left, right) | Slider::Log(left, right) => (left, right),
        Slider::Around(factor) => (0.1 / factor, factor),
        Slider::None => (-1.0, 1.0),
    };
    let (usual, wild) = (random.between(left, right), random.log_between(1e-12, 1e12));
    text::exact(pick(random, &[low, high, left, right, usual, wild]).clamp(low, high))
}

/// Keeps a count small, unless it is too large for any machine that this would fit in.
pub(super) fn tame(command: WorkerRequest) -> WorkerRequest {
    let small = |count: u64| {
        if count >= 1 << 30 && crate::base::memory::shortage(100 * count).is_some() {
            count
        } else {
            count.min(MOST_BODIES)
        }
    };
    match command {
        WorkerRequest::Command(Command::Change(
            None,
            Change::Set("count", crate::base::params::Value::Whole(count)),
        )) => WorkerRequest::Command(Command::set("count", crate::base::params::Value::Whole(small(count)))),
        WorkerRequest::Open(mut request) => {
            let scene = request.name.to_str().and_then(scenes::find);
            let declared =
                scene.and_then(|scene| crate::director::Source::open(Request::new(scene.name, &[])).ok());
            if declared.is_some_and(|source| source.settings.position("count").is_some()) {
                request.set.push(("count".to_owned(), MOST_BODIES.to_string()));
            }
            WorkerRequest::Open(request)
        }
        command => command,
    }
}

fn input(random: &mut Random, screen: Vec2) -> Vec<Event> {
    let modifiers = pick(random, &[Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND]);
    let [from, to] =
        [(); 2].map(|()| (screen * Vec2::new(random.unit().powi(2) as f32, random.unit() as f32)).to_pos2());
    let (key, to) = (pick(random, Key::ALL), pick(random, &[from, to]));
    let button = pick(random, &[PointerButton::Primary, PointerButton::Primary, PointerButton::Secondary]);
    let click = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
    match random.below(6) {
        0 | 1 => [true, false]
            .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
            .into(),
        5 => vec![pick(random, &[Event::Text as fn(String) -> Event, Event::Paste])(
            pick(random, &TEXTS).to_owned(),
        )],
        2 => vec![Event::PointerMoved(from), Event::Zoom(pick(random, &[1e-30, 0.5, 2.0, 1e30]))],
        _ => vec![Event::PointerMoved(from), click(from, true), Event::PointerMoved(to), click(to, false)],
    }
}

/// `files` are sources besides the scenes.
pub(super) fn next(
    random: &mut Random,
    status: &Status,
    actions: &[ModelAction],
    files: &[&str],
    screen: Vec2,
) -> Move {
    let (command, side) =
        (|command| Move::Request(WorkerRequest::Command(command)), pick(random, &Side::BOTH));
    match random.below(100) {
        0..45 => {
            let specs = Vec::from_iter(status.settings.iter().map(|(spec, _)| *spec));
            // Half of the time, the few that are physics.
            let physics = Vec::from_iter(specs.iter().copied().filter(|spec| spec.effect != Effect::View));
            let is_physics = random.below(2) == 0;
            let spec = pick(random, if is_physics { &physics } else { &specs });
            match spec.parse(&value(random, &spec)) {
                Ok(value) if spec.effect == Effect::Reopen => {
                    Move::Request(WorkerRequest::Open(status.source.request.reading_with(spec.key, &value)))
                }
                value => command(Command::set(spec.key, value.unwrap())),
            }
        }
        45..52 if !actions.is_empty() => {
            let action = pick(random, actions);
            command(Command::Change(
                None,
                Change::Act(action.key, action.takes.iter().map(|_| pick(random, &NUMBERS)).collect()),
            ))
        }
        52..56 => Move::Request(WorkerRequest::Open(Request::new(
            pick(random, &[&scenes::names(), files].concat()),
            &[],
        ))),
        56..61 => command(Command::Rewind(
            status.span.start() + random.between(-0.2, 1.2) * (status.span.end() - status.span.start()),
        )),
        61..64 => command(pick(random, &[Command::Fork, Command::Keep(side)])),
        64..66 => Move::Request(WorkerRequest::Target(pick(random, &[Some(side), None]))),
        66..74 => command(pick(
            random,
            &[
                Command::Pause(false),
                Command::Pause(false),
                Command::Pause(true),
                Command::Step,
                Command::Restart,
            ],
        )),
        74 => Move::Record,
        75..95 => Move::Input(input(random, screen)),
        _ => Move::Wait,
    }
}
