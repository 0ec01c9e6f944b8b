use super::*;
use std::collections::HashMap;

#[test]
fn changing_the_count_keeps_the_clock_mass_center_and_momentum() {
    for name in clouds() {
        let mut run = start(name, &[], Purpose::CHANGES);
        (0..if has_true_gravity(&run) { 5 } else { 200 }).for_each(|_| run.step().unwrap());
        let (before, time, size) = (summary(&run), run.time(), radii(&run).at(0.5));
        let pace = before.total_mass * size / run.model().describe().period;
        for count in [100, 1, 101, 300_001, 5000] {
            set(&mut run, "count", &count.to_string());
            let after = summary(&run);
            assert_eq!((after.count, run.time()), (count, time));
            assert!((after.total_mass / before.total_mass - 1.0).abs() < 1e-12, "{name}");
            assert!(after.center_of_mass.distance(before.center_of_mass) < 1e-9 * size, "{name}");
            assert!(after.momentum.distance(before.momentum) < 1e-9 * pace, "{name}");
        }
    }
}

/// The variance of the counts in small cells about those of another run, over what chance gives.
fn clumpiness(run: &Run, reference: &Run) -> f64 {
    let mut cells: HashMap<[i32; 2], [f64; 2]> = HashMap::new();
    for (side, run) in [run, reference].into_iter().enumerate() {
        for body in run.model().bodies() {
            cells.entry((body.position.truncate() / 0.01).floor().as_ivec2().to_array()).or_default()
                [side] += 1.0;
        }
    }
    cells.values().map(|[a, b]| (a - b).powi(2) / (a + b)).sum::<f64>() / cells.len() as f64
}

#[test]
fn down_to_100_and_up_to_a_million_is_like_a_million_all_along() {
    let [mut steady, mut dragged] =
        [(); 2].map(|()| start("galaxy", &[("count", "1000000")], Purpose::CHANGES));
    run_until(&mut dragged, 0.5);
    set(&mut dragged, "count", "100");
    run_until(&mut dragged, 2.5);
    set(&mut dragged, "count", "1000000");
    for time in [2.5, 3.5] {
        run_until(&mut steady, time);
        run_until(&mut dragged, time);
        for (ours, theirs) in arms(&dragged).iter().zip(arms(&steady)) {
            // The outer ring has about 2,500 pairs of the reserve, so chance alone gives 0.02.
            assert!(ours.distance(theirs) < 0.05, "{ours} {theirs}");
        }
        // Plain copies of the 200,000 that were kept would give about 3.
        assert!(clumpiness(&dragged, &steady) < 1.3, "{}", clumpiness(&dragged, &steady));
    }
    assert_eq!(summary(&dragged).center_of_mass, DVec3::ZERO);
}

#[test]
fn added_bodies_take_the_present_shape_however_far_from_the_start() {
    for g in ["0.3", "4"] {
        let mut run = start("galaxy", &[("count", "100000"), ("g_change", "sudden")], Purpose::CHANGES);
        set(&mut run, "G", g);
        run_until(&mut run, if g == "4" { 0.3 } else { 5.0 });
        let (before, unbound) = (radii(&run), unbound_share(&run));
        set(&mut run, "count", "100");
        set(&mut run, "count", "700000");
        let after = radii(&run);
        assert!([0.1, 0.5, 0.9].iter().all(|&share| (after.at(share) / before.at(share) - 1.0).abs() < 0.03));
        assert!((unbound_share(&run) - unbound).abs() < 0.01);
    }
}

#[test]
fn a_gentle_change_of_g_scales_the_galaxy_and_can_be_undone() {
    let [mut run, mut untouched] = [(); 2].map(|()| start("galaxy", &[("count", "2001")], Purpose::NUMBERS));
    let (softening, dt) = (in_force(&run, "softening"), in_force(&run, "dt"));
    for (typed, k) in [("4", 4.0), ("0.25", 0.25), ("1", 1.0)] {
        set(&mut run, "G", typed);
        for _ in 0..100 {
            run.step().unwrap();
            untouched.step().unwrap();
        }
        for (body, same) in run.model().bodies().zip(untouched.model().bodies()) {
            assert_eq!((body.position, body.velocity), (same.position / k, same.velocity * k));
        }
        assert_eq!((in_force(&run, "softening"), in_force(&run, "dt")), (softening / k, dt / (k * k)));
    }
}

#[test]
fn a_sudden_jump_to_8_changes_only_the_force_and_unbinds_under_1_percent() {
    let mut run = start("galaxy", &[("count", "10000"), ("g_change", "sudden")], Purpose::NUMBERS);
    let before = bodies(&run);
    set(&mut run, "G", "8");
    assert!(bodies(&run) == before);
    run_until(&mut run, 20.0);
    assert!(unbound_share(&run) < 0.01, "{}", unbound_share(&run));
}

#[test]
fn the_mark_on_g_is_where_half_of_the_bodies_escape() {
    let mut run = start("galaxy", &[("count", "10000"), ("g_change", "sudden")], Purpose::NUMBERS);
    let mark = run.model().describe().ui_hints.marks[0];
    set(&mut run, mark.key, &mark.value.to_string());
    assert!((unbound_share(&run) - 0.5).abs() < 0.04);
}

#[test]
fn re_form_restores_the_balance_and_keeps_the_clock() {
    let mut run = start("galaxy", &[("count", "20000"), ("g_change", "sudden")], Purpose::NUMBERS);
    let size = radii(&run).at(0.5);
    set(&mut run, "G", "0.3");
    run_until(&mut run, 5.0);
    assert!(unbound_share(&run) > 0.5);
    run.apply(Change::Act(run.model().describe().ui_hints.actions[0].key, Vec::new())).unwrap();
    assert_eq!((run.time(), in_force(&run, "G")), (5.0, 0.3));
    run_until(&mut run, 15.0);
    assert!((radii(&run).at(0.5) / size - 1.0).abs() < 0.03 && arm_strength(&run) > 0.2);
}

#[test]
fn a_count_beyond_memory_is_refused_and_the_run_goes_on() {
    let too_many = crate::base::memory::available() / 40;
    let mut run = start("galaxy", &[("count", "1000")], Purpose::WINDOW);
    if too_many < 2_000_000_000 {
        let error = run.apply(change(&run, "count", &too_many.to_string())).unwrap_err();
        assert!(error.to_string().contains("of memory"), "{error}");
    }
    run.step().unwrap();
    assert_eq!((run.model().count(), in_force(&run, "count")), (1000, 1000.0));
}

#[test]
#[ignore = "slow"]
fn the_arms_last_ten_minutes_after_the_sliders_were_used() {
    let mut run = start("galaxy", &[], Purpose::CHANGES);
    let drags =
        [("count", "100"), ("G", "2.3"), ("count", "777"), ("G", "0.4"), ("count", "400001"), ("G", "1")];
    for (time, (key, value)) in (1..).zip(drags) {
        run_until(&mut run, f64::from(time));
        set(&mut run, key, value);
    }
    run_until(&mut run, 380.0);
    assert!(arm_strength(&run) > 0.18, "{}", arm_strength(&run));
    assert_eq!(summary(&run).center_of_mass, DVec3::ZERO);
}
