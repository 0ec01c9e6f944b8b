use super::*;
use crate::base::random::Random;
use std::f64::consts::TAU;

fn start(bodies: &[Body], sources: usize) -> Hermite {
    let (masses, sources) =
        (Vec::from_iter(bodies.iter().map(|body| body.mass)), Vec::from_iter(0..sources as u32));
    let law = Newtonian { masses: &masses, sources: &sources, g: 1.0, softening: 0.0 };
    Hermite::new(law, |index| [bodies[index].position, bodies[index].velocity])
}

/// Takes so many longest blocks, and returns the number of block times.
fn run(hermite: &mut Hermite, dt: f64, steps: usize) -> usize {
    let mut blocks = 0;
    (0..steps).for_each(|_| hermite.advance(dt, |_, _| blocks += 1).unwrap());
    blocks
}

fn positions(hermite: &Hermite) -> Vec<DVec3> {
    hermite.states().map(|(_, state)| state[0]).collect()
}

const SUN: Body = Body { position: DVec3::ZERO, velocity: DVec3::ZERO, mass: 1.0 };

/// A massless body at the far end of an ellipse about [`SUN`].
fn comet(axis: f64, eccentricity: f64) -> Body {
    let speed = ((1.0 - eccentricity) / (1.0 + eccentricity) / axis).sqrt();
    Body {
        position: DVec3::X * axis * (1.0 + eccentricity),
        velocity: DVec3::new(0.0, 0.6, 0.8) * speed,
        mass: 0.0,
    }
}

#[test]
fn ellipses_close_after_whole_periods_as_sources_and_as_test_particles() {
    // The periods are 2π and a whole part of it.
    let orbits = [(1.0, 0.0), (1.0, 0.6), (1.0, 0.99), (0.25, 0.3), (0.0625, 0.9)];
    let bodies = Vec::from_iter([SUN].into_iter().chain(orbits.map(|(axis, e)| comet(axis, e))));
    for sources in [1, bodies.len()] {
        let mut hermite = start(&bodies, sources);
        run(&mut hermite, TAU / 7.0, 7);
        for (body, position) in bodies.iter().zip(positions(&hermite)) {
            assert!(position.distance(body.position) < 1e-6, "{sources} sources: {position} for {body:?}");
        }
    }
}

#[test]
fn the_error_falls_as_the_sixth_power_of_a_step_that_all_share() {
    let error = |steps: usize| {
        let mut hermite = start(&[SUN, comet(1.0, 0.0)], 2);
        run(&mut hermite, 10.0 * TAU / steps as f64, steps);
        positions(&hermite)[1].distance(DVec3::X)
    };
    let order = (error(700) / error(1400)).log2();
    assert!((5.5..7.5).contains(&order), "{order}");
}

#[test]
fn a_fast_body_does_not_change_the_steps_of_a_slow_one() {
    let end = |others: &[Body]| {
        let mut hermite = start(&[&[SUN, comet(1.0, 0.5)], others].concat(), 2 + others.len());
        (run(&mut hermite, 0.5, 10), positions(&hermite)[1])
    };
    let (alone, beside) = (end(&[]), end(&[comet(0.01, 0.0)]));
    assert!(beside.0 > 100 * alone.0);
    assert_eq!(alone.1, beside.1);
}

#[test]
fn a_body_whose_pulls_cancel_does_not_stall_the_run() {
    let corner = |number: i32| {
        let way = glam::DVec2::from_angle(TAU * f64::from(number) / 3.0);
        // Three unit masses about a fourth turn rigidly at this speed.
        Body {
            position: way.extend(0.0),
            velocity: way.perp().extend(0.0) * (1.0 + 3f64.sqrt().recip()).sqrt(),
            mass: 1.0,
        }
    };
    let mut hermite = start(&[SUN, corner(0), corner(1), corner(2)], 4);
    assert!(run(&mut hermite, 0.1, 20) < 200);
    assert!((positions(&hermite)[1].length() - 1.0).abs() < 1e-7);
}

#[test]
fn collisions_and_pairs_that_are_too_tight_stop_it() {
    let failure = |other: Body| start(&[SUN, other], 1).advance(2.0, |_, _| {}).unwrap_err();
    // A fall from rest at distance 1 takes π/√8.
    let Stall::Singular(time) = failure(Body { position: DVec3::X, ..SUN }) else { panic!("no collision") };
    assert!((time - TAU / 32f64.sqrt()).abs() < 1e-6, "{time}");
    assert_eq!(failure(Body { velocity: DVec3::X, ..SUN }), Stall::Singular(0.0));
    assert_eq!(failure(comet(1e-5, 0.0)), Stall::TooManySubsteps);
}

#[test]
fn the_bits_do_not_depend_on_the_threads_or_on_a_save() {
    let body = |number: u64| {
        let mut random = Random::new(5, 0, number);
        Body { position: random.normal_vector(), velocity: 0.3 * random.normal_vector(), mass: 1.0 / 300.0 }
    };
    let bodies = Vec::from_iter((0..3001).map(body));
    let end = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let (mut first, mut second) = (start(&bodies, 300), start(&vec![SUN; bodies.len()], 300));
            run(&mut first, 0.02, threads);
            second.set_numbers(&first.numbers()).unwrap();
            run(&mut second, 0.02, 4 - threads);
            positions(&second)
        })
    };
    assert_eq!(end(1), end(3));
}
