mod bezier;
mod block_steps;
mod clocks;
mod colors;
mod compare;
mod data;
mod edits;
mod few;
mod fuzz;
mod gas;
mod gas_lessons;
mod gpu;
mod gravity;
mod history;
mod lessons;
#[cfg(target_os = "linux")]
mod memory;
mod objects;
mod pendulum;
mod point_masses;
mod reference;
mod restricted;
mod scene_files;
mod scenes;
mod series;
mod sliders;
mod spheres;
mod star_formation;
mod story;
mod takes;
mod throw;
mod touch;
mod twins;

use super::*;
use crate::base::bodies::{Body, Ranked, Summary};
use crate::base::change::Change;
use crate::view::plot_panel::{self, Curve, Plot};
use glam::{DVec2, DVec3};

fn start(name: &str, set: &[(&str, &str)], purpose: Purpose) -> Run {
    Run::start(Source::open(Request::new(name, set)).unwrap(), purpose).unwrap()
}

fn has_count(name: &str) -> bool {
    crate::scenes::find(name)
        .is_none_or(|scene| (scene.declare)(source::common()).position("count").is_some())
}

const ROOMS: [&str; 4] = ["spheres", "piston", "mixing", "brownian"];

fn clouds() -> impl Iterator<Item = &'static str> {
    crate::scenes::names().into_iter().filter(|&name| {
        has_count(name) && !ROOMS.contains(&name) && name != "asteroids" && !name.starts_with("compare")
    })
}

/// A cloud's count. A lab has none, and gets every ghost that it has instead.
fn sized(name: &str, count: &'static str) -> Vec<(&'static str, &'static str)> {
    let declared = crate::scenes::find(name).map(|scene| (scene.declare)(source::common()));
    let all = [("count", count), ("ghosts", "true"), ("butterfly", "true")];
    all.into_iter()
        .filter(|(key, _)| declared.as_ref().map_or(*key == "count", |own| own.position(key).is_some()))
        .collect()
}

/// Writes bodies as a table in a new folder, and returns the folder with the table's path.
fn table_of(bodies: &[Body]) -> (tempfile::TempDir, String) {
    let row = |Body { position: x, velocity: v, mass }: &Body| {
        crate::base::text::list(&[x.x, x.y, x.z, v.x, v.y, v.z, *mass]) + "\n"
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bodies.csv");
    std::fs::write(&path, "x,y,z,vx,vy,vz,mass\n".to_owned() + &bodies.iter().map(row).collect::<String>())
        .unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

fn text_in_force(run: &Run, key: &str) -> String {
    run.in_force().value(key).unwrap().to_string()
}

/// Runs on until a time, and returns the largest drift of the energy after any step.
fn worst_drift(run: &mut Run, time: f64) -> f64 {
    run.watch(true);
    let mut worst = 0.0f64;
    while run.time() < time {
        run.step_toward(time).unwrap();
        worst = worst.max(run.reading().unwrap().energy_drift.abs());
    }
    worst
}

/// The message of a source that cannot be opened.
fn refusal(name: &str, set: &[(&str, &str)]) -> String {
    let error = Source::open(Request::new(name, set))
        .and_then(|source| Run::start(source, Purpose::NUMBERS))
        .err()
        .unwrap();
    assert_eq!(error.exit_status(), 2, "{error}");
    error.to_string()
}

fn act(run: &mut Run, typed: &str) -> Result<()> {
    run.apply(Change::parse_action(typed, run.model().describe().actions)?)
}

fn frame_of(director: &Director) -> Frame {
    let mut frame = Frame::default();
    director.fill(usize::MAX, &mut frame);
    frame
}

fn open_at(name: &str, set: &[(&str, &str)], time: f64) -> Director {
    let mut run = start(name, set, Purpose::WINDOW);
    run_until(&mut run, time);
    Director::of(run)
}

fn plot_of(director: &Director, key: &str) -> Plot {
    plot_panel::plots(&director.plot_panel())
        .find(|plot| plot.key == key)
        .unwrap_or_else(|| panic!("no plot {key}"))
        .clone()
}

fn curve_of(director: &Director, key: &str, name: &str) -> Curve {
    plot_of(director, key)
        .curves
        .into_iter()
        .find(|curve| curve.name == name)
        .unwrap_or_else(|| panic!("no curve {name}"))
}

#[track_caller]
fn assert_within(found: f64, expected: f64, share: f64) {
    assert!((found / expected - 1.0).abs() <= share, "{found} is not within {share} of {expected}");
}

/// Drags one of the handles by a share of the home radius.
fn drag(director: &mut Director, which: usize, by: DVec3) {
    let frame = frame_of(director);
    let handles: Vec<_> = frame.figure.handles.iter().filter(|handle| handle.action.is_some()).collect();
    let handle = handles[which % handles.len()];
    let place = handle.meaning.transform_point3(handle.ends[1] + by * frame.home_radius);
    let numbers = handle.item.map(f64::from).into_iter().chain(place.to_array()).collect();
    director.execute(Command::Change(None, Change::Act(handle.action.unwrap(), numbers))).unwrap();
}

fn coordinate(run: &Run, name: &str) -> Vec<f64> {
    let reading = run.model().describe().readings.into_iter().find(|(own, _)| *own == name);
    let Some((_, crate::models::Measurement::Coordinate(values))) = reading else { panic!("no {name}") };
    values
}

fn energy(run: &Run) -> f64 {
    run.model().conserved().energy
}

fn change(run: &Run, key: &str, typed: &str) -> Change {
    let spec = run.asked().spec(key).unwrap();
    Change::Set(spec.key, spec.parse(typed).unwrap())
}

fn set(run: &mut Run, key: &str, typed: &str) {
    run.apply(change(run, key, typed)).unwrap();
}

fn cue(director: &mut Director, key: &str, typed: &str) {
    director.execute(Command::Change(None, change(director.run(), key, typed))).unwrap();
}

/// All that can be seen of a run.
#[derive(PartialEq)]
struct Moment {
    time: f64,
    steps: u64,
    physics: Vec<String>,
    caption: String,
    bodies: Vec<Body>,
    picture: (Vec<crate::view::stars::Instance>, Vec<crate::view::stars::Tint>, f64),
    /// As text, in which a gap in a plot equals itself.
    lab: String,
}

fn moment(director: &Director) -> Moment {
    let (run, frame) = (director.run(), frame_of(director));
    let settings = run.in_force();
    let physics = settings.iter().filter(|(spec, _)| spec.effect != crate::base::params::Effect::View);
    Moment {
        time: director.shown_time(),
        steps: run.steps(),
        physics: physics.map(|(_, value)| value.to_string()).collect(),
        caption: settings.get(&crate::view::look::CAPTION),
        bodies: bodies(run),
        lab: format!("{:?}", (&frame.figure, &frame.plot_panel, frame.center, frame.home_radius)),
        picture: (
            [frame.stars.instances, frame.stars.dust].concat(),
            frame.stars.tints,
            frame.apparent_scale,
        ),
    }
}

fn in_force(run: &Run, key: &str) -> f64 {
    run.in_force().value(key).unwrap().as_number().unwrap()
}

fn has_true_gravity(run: &Run) -> bool {
    run.asked().position("solver").is_some() && crate::physics::forces::Solver::of(run.asked()).is_newtonian
}

fn run_until(run: &mut Run, time: f64) {
    while run.time() < time {
        run.step_toward(time).unwrap();
    }
}

fn bodies(run: &Run) -> Vec<Body> {
    run.model().bodies().collect()
}

fn summary(run: &Run) -> Summary {
    Summary::of(run.model().bodies())
}

fn radii(run: &Run) -> Ranked {
    crate::base::bodies::distances(&bodies(run), summary(run).center_of_mass)
}

/// ⟨exp(2iφ)⟩ in ten rings from r = 0.5 to 1.5.
fn arms(run: &Run) -> [DVec2; 10] {
    let mut rings = [(DVec2::ZERO, 0.0); 10];
    for Body { position, .. } in run.model().bodies() {
        let place = (position.truncate().length() - 0.5) * 10.0;
        if (0.0..10.0).contains(&place) {
            let (sum, count) = &mut rings[place as usize];
            *sum += DVec2::from_angle(2.0 * position.y.atan2(position.x));
            *count += 1.0;
        }
    }
    rings.map(|(sum, count)| sum / count)
}

fn arm_strength(run: &Run) -> f64 {
    arms(run).iter().map(|ring| ring.length()).sum::<f64>() / 10.0
}

fn unbound_share(run: &Run) -> f64 {
    let (all, g, softening) = (summary(run), in_force(run, "G"), in_force(run, "softening"));
    let escapes = |body: &Body| {
        let reach = body.position.distance(all.center_of_mass).hypot(softening);
        body.velocity.length_squared() / 2.0 > g * (all.total_mass - body.mass) / reach
    };
    run.model().bodies().filter(escapes).count() as f64 / all.count as f64
}
