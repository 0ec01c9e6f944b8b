mod clocks;
mod scene_files;
mod scenes;
mod sliders;

use super::*;
use crate::bodies::{Body, Ranked, Summary};
use glam::{DVec2, DVec3};

fn start(name: &str, set: &[(&str, &str)], purpose: Purpose) -> Run {
    Run::start(Source::open(Request::new(name, set)).unwrap(), purpose).unwrap()
}

fn change(run: &Run, key: &str, typed: &str) -> Change {
    let spec = run.asked().spec(key).unwrap();
    Change::Set(spec.key, spec.parse(typed).unwrap())
}

fn set(run: &mut Run, key: &str, typed: &str) {
    run.apply(change(run, key, typed)).unwrap();
}

fn in_force(run: &Run, key: &str) -> f64 {
    run.in_force().value(key).unwrap().as_number().unwrap()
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
    crate::bodies::distances(&bodies(run), summary(run).center_of_mass)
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
