use super::*;
use std::f64::consts::{FRAC_PI_2, TAU};

/// x, θ and their rates at t = 5 from the default start, by an independent program.
const AT_5: [f64; 4] = [0.0456789201413, 0.00525198398974, 2.115677651348, -0.764737824714];

fn state(run: &Run) -> [f64; 4] {
    ["x", "theta", "v", "omega"].map(|name| coordinate(run, name)[0])
}

fn state_at(time: f64, set: &[(&str, &str)]) -> [f64; 4] {
    let mut run = start("pendulum", set, Purpose::NUMBERS);
    run_until(&mut run, time);
    state(&run)
}

fn miss(ours: [f64; 4], theirs: [f64; 4]) -> f64 {
    ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max)
}

#[test]
fn it_meets_the_reference_state_and_holds_its_energy() {
    assert!(miss(state_at(5.0, &[]), AT_5) < 1e-8);
    assert!((energy(&start("pendulum", &[], Purpose::NUMBERS)) + 4.400365620566).abs() < 1e-11);
    for preset in ["swing", "chaos"] {
        let mut run = start("pendulum", &[("preset", preset)], Purpose::NUMBERS);
        let first = energy(&run);
        run_until(&mut run, 1000.0);
        assert!((energy(&run) / first - 1.0).abs() < 1e-9, "{preset}");
    }
}

#[test]
fn each_fixed_step_keeps_its_order_though_the_law_feels_velocity() {
    for (integrator, order, dt) in [
        ("explicit-euler", 1.0, 1e-4),
        ("constant-acceleration", 1.0, 1e-4),
        ("euler", 1.0, 1e-4),
        ("leapfrog", 2.0, 4e-3),
        ("rk4", 4.0, 4e-3),
    ] {
        let error =
            |dt: f64| miss(state_at(5.0, &[("integrator", integrator), ("dt", &dt.to_string())]), AT_5);
        let found = (error(dt) / error(dt / 2.0)).log2();
        assert!((found - order).abs() < 0.1, "{integrator}: {found}");
    }
}

#[test]
fn small_swings_have_the_two_analytic_frequencies_and_die_at_half_the_damping() {
    let (cart, bob, length, k, g) = (3.0, 0.7, 1.3, 11.0, 9.81f64);
    let (b, c) = ((k * length + (cart + bob) * g) / (cart * length), k * g / (cart * length));
    for (sign, damping) in [(-1.0, 0.0), (1.0, 0.0), (1.0, 0.3f64)] {
        let squared = (b + sign * (b * b - 4.0 * c).sqrt()) / 2.0;
        let (theta, x) = (1e-6, 1e-6 * (g / squared - length));
        let typed = [cart, bob, length, k, x, theta, damping].map(|number| number.to_string());
        let keys = ["cart_mass", "bob_mass", "length", "stiffness", "x", "theta", "damping"];
        let set: Vec<_> = keys.into_iter().zip(typed.iter().map(String::as_str)).collect();
        let time = 10.0 * TAU / (squared - damping * damping / 4.0).sqrt();
        let left = (-damping * time / 2.0).exp();
        assert!(miss(state_at(time, &set), [x * left, theta * left, 0.0, 0.0]) < 1e-14);
    }
}

#[test]
fn the_presets_do_what_they_are_called() {
    let course = |preset, seconds: i32| {
        let mut run = start("pendulum", &[("preset", preset)], Purpose::NUMBERS);
        let sample = |step: i32| {
            run_until(&mut run, f64::from(step) / 20.0);
            state(&run)
        };
        (0..20 * seconds).map(sample).collect::<Vec<_>>()
    };
    for (preset, sign) in [("slow-mode", 1.0), ("fast-mode", -1.0)] {
        let states = course(preset, 30);
        let sum = |a: usize, b: usize| states.iter().map(|state| state[a] * state[b]).sum::<f64>();
        assert!(sign * sum(0, 1) / (sum(0, 0) * sum(1, 1)).sqrt() > 0.999, "{preset}");
    }
    // Halfway through a beat the cart has handed over nearly all its swing.
    let reach: Vec<f64> = course("beats", 12)
        .windows(20)
        .map(|part| part.iter().map(|state| state[0].abs()).fold(0.0, f64::max))
        .collect();
    assert!(
        reach[60..110].iter().any(|&reach| reach < 0.25 * 0.12)
            && reach[170..].iter().any(|&reach| reach > 0.9 * 0.12)
    );
    let [first, second] = ["0.3", "0.300000001"].map(|x| state_at(25.0, &[("preset", "chaos"), ("x", x)]));
    assert!(miss(first, second) > 0.1);
}

#[test]
fn it_comes_to_rest_for_good_after_going_over_the_top() {
    let [x, theta, v, omega] = state_at(3000.0, &[("omega", "15"), ("damping", "1")]);
    assert!(theta > 6.0 && miss([x, theta - TAU * (theta / TAU).round(), v, omega], [0.0; 4]) < 1e-12);
}

#[test]
fn constants_change_live_and_each_part_can_be_dragged() {
    let mut run = start("pendulum", &[], Purpose::CHANGES);
    run_until(&mut run, 1.0);
    let before = state(&run);
    set(&mut run, "length", "2");
    assert!(
        state(&run) == before
            && (bodies(&run)[1].position.distance(bodies(&run)[0].position) - 2.0).abs() < 1e-12
    );
    for typed in ["cart 0.5 0 0", "bob 3 0 0", "wall 0.2 0 0"] {
        act(&mut run, typed).unwrap();
    }
    assert!(miss(state(&run), [0.3, FRAC_PI_2, 0.0, 0.0]) < 1e-15 && bodies(&run)[0].position.x == 0.5);
    let held = bodies(&run);
    run_until(&mut run, 2.0);
    crate::director::run::restart::restart(&mut run, None).unwrap();
    assert!(bodies(&run) == held);
    set(&mut run, "preset", "swing");
    assert_eq!((state(&run), in_force(&run, "length")), ([0.3, 1.0, 0.0, 0.0], 1.0));
}

#[test]
fn a_mass_or_a_length_that_is_not_positive_is_told_its_range() {
    for (key, range) in [
        ("cart_mass", "from 1e-9 to 1e9"),
        ("bob_mass", "from 1e-9 to 1e9"),
        ("length", "from 1e-6 to 1000000"),
    ] {
        assert!(
            ["0", "-1"].iter().all(|typed| refusal("pendulum", &[(key, typed)]).contains(range)),
            "{key}"
        );
    }
}
