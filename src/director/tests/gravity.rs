//! Scenes and live changes under true gravity.

use super::*;
use std::f64::consts::{PI, TAU};

const PLUMMER_SCALE: f64 = 3.0 * PI / 16.0;

fn watched(name: &str, set: &[(&str, &str)], purpose: Purpose) -> Run {
    let mut run = start(name, set, purpose);
    run.watch(true);
    run
}

#[test]
fn the_plummer_sphere_has_the_speeds_of_its_distribution_function() {
    // With f ∝ (−E)^3.5, the square of the speed over the escape speed is Beta(3/2, 9/2) at every radius.
    let run = start("plummer", &[("count", "100000"), ("softening", "0")], Purpose::NUMBERS);
    for shell in [0.0..0.5, 0.5..1.5, 1.5..30.0] {
        let inside = bodies(&run).into_iter().filter(|body| shell.contains(&body.position.length()));
        let squares: Vec<f64> = inside
            .map(|body| body.velocity.length_squared() * body.position.length().hypot(PLUMMER_SCALE) / 2.0)
            .collect();
        for (power, expected) in [(1, 0.25), (2, 5.0 / 56.0), (3, 5.0 / 128.0)] {
            let moment = squares.iter().map(|square| square.powi(power)).sum::<f64>() / squares.len() as f64;
            assert!((moment / expected - 1.0).abs() < 0.012 * f64::from(power), "{shell:?} {power} {moment}");
        }
    }
}

#[test]
fn the_plummer_sphere_keeps_its_radius_and_its_energy() {
    let mut run = watched("plummer", &[("count", "20000")], Purpose::NUMBERS);
    let at_first = radii(&run).at(0.5);
    let mut later = Vec::new();
    for time in 1..=40 {
        run_until(&mut run, f64::from(time) / 2.0);
        assert!(run.reading().unwrap().energy_drift.abs() < 1e-3);
        later.extend((time >= 30).then(|| radii(&run).at(0.5)));
    }
    let ratio = later.iter().sum::<f64>() / later.len() as f64 / at_first;
    println!("radius {ratio}, {:?}", run.reading());
    assert!((ratio - 1.0).abs() < 0.03);
}

/// The half-mass radius, median height and bar strength of the disk's stars, which are the lightest bodies.
fn disk_shape(run: &Run) -> [f64; 3] {
    let all = bodies(run);
    let lightest = all.iter().map(|body| body.mass).fold(f64::MAX, f64::min);
    let stars: Vec<Body> = all.into_iter().filter(|body| body.mass < 1.01 * lightest).collect();
    let center = crate::base::bodies::median(&stars, |body| body.position);
    let places = || stars.iter().map(|body| body.position - center);
    let inner: Vec<DVec2> = places().map(DVec3::truncate).filter(|place| place.length() < 2.0).collect();
    let bar = inner.iter().map(|place| DVec2::from_angle(2.0 * place.to_angle())).sum::<DVec2>()
        / inner.len() as f64;
    let median = |of: fn(DVec3) -> f64| Ranked::new(places().map(of)).at(0.5);
    [median(|place| place.truncate().length()), median(|place| place.z.abs()), bar.length()]
}

fn check_the_disk(set: &[(&str, &str)]) {
    let mut run = start("disk", &[set, &[("gas_fraction", "0")]].concat(), Purpose::NUMBERS);
    let [radius, height, bar] = disk_shape(&run);
    assert!((radius / 1.678 - 1.0).abs() < 0.02 && bar < 0.03, "{radius} {bar}");
    let pulls = run.model().bodies().zip(run.model().gravity().unwrap().forces()).filter_map(
        |(Body { position, .. }, force)| {
            let near = (position.truncate().length() - radius).abs() < 0.1 && position.z.abs() < 0.1;
            near.then(|| -force.acceleration.dot(position) / position.length_squared())
        },
    );
    let turn = TAU / Ranked::new(pulls).at(0.5).sqrt();
    run_until(&mut run, turn);
    let after = disk_shape(&run);
    println!("a turn takes {turn}; {:?} became {after:?}", [radius, height, bar]);
    assert!((after[0] / radius - 1.0).abs() < 0.05 && (after[1] / height - 1.0).abs() < 0.2);
    while disk_shape(&run)[2] <= 0.2 {
        (0..20).for_each(|_| run.step().unwrap());
        assert!(run.time() < 6.0 * turn);
    }
    println!("the bar took {} turns", run.time() / turn);
}

#[test]
fn the_disk_starts_in_balance_and_grows_a_bar() {
    check_the_disk(&[("count", "30000")]);
}

#[test]
#[ignore = "slow"]
fn the_disk_does_so_at_its_full_count() {
    check_the_disk(&[]);
}

#[test]
fn scenes_start_in_balance_with_any_g_and_solver() {
    for name in ["galaxy", "plummer", "disk", "classic"] {
        for (solver, g) in [("center", "1"), ("direct", "3"), ("tree", "0.2")] {
            let run = watched(name, &[("count", "8000"), ("solver", solver), ("G", g)], Purpose::NUMBERS);
            let ratio = run.reading().unwrap().virial_ratio;
            assert!((ratio - 1.0).abs() < 0.06, "{name} {solver} {ratio}");
        }
    }
}

#[test]
fn switching_the_galaxy_to_true_gravity_moves_nothing_and_offers_re_form() {
    let mut run = watched("galaxy", &[("count", "5000")], Purpose::CHANGES);
    let before = bodies(&run);
    assert!(
        run.model().describe().ui_hints.actions.is_empty()
            && run.model().gravity().unwrap().force_errors(100).median > 0.3
    );
    set(&mut run, "solver", "tree");
    assert!(bodies(&run) == before && run.model().gravity().unwrap().force_errors(100).median < 1e-3);
    assert_eq!(run.in_force().value("integrator").unwrap().to_string(), "leapfrog");
    assert!(run.reading().unwrap().virial_ratio > 1.5);
    run.apply(Change::Act(run.model().describe().ui_hints.actions[0].key, Vec::new())).unwrap();
    assert!(run.model().describe().ui_hints.actions.is_empty());
    let size = radii(&run).at(0.5);
    // The size holds until spiral arms begin to carry angular momentum outward, and the virial ratio after that too.
    run_until(&mut run, 2.0);
    assert!((radii(&run).at(0.5) / size - 1.0).abs() < 0.08, "{} {size}", radii(&run).at(0.5));
    run_until(&mut run, 6.0);
    assert!((run.reading().unwrap().virial_ratio - 1.0).abs() < 0.1);
}

#[test]
fn deliberate_changes_are_not_drift_and_a_poor_integrator_is() {
    let mut run = watched(
        "plummer",
        &[("count", "2000"), ("g_change", "sudden"), ("softening", "0.03")],
        Purpose::CHANGES,
    );
    let energy = run.reading().unwrap().energy;
    for (key, value) in
        [("G", "2"), ("count", "5000"), ("softening", "0.05"), ("g_change", "gentle"), ("G", "3")]
    {
        (0..20).for_each(|_| run.step().unwrap());
        let before = run.reading().unwrap();
        set(&mut run, key, value);
        let after = run.reading().unwrap();
        assert_eq!((after.energy_drift, after.momentum_drift), (before.energy_drift, before.momentum_drift));
    }
    let reading = run.reading().unwrap();
    assert!(reading.energy < 4.0 * energy && reading.energy_drift.abs() < 5e-3, "{reading:?}");
    set(&mut run, "integrator", "explicit-euler");
    (0..200).for_each(|_| run.step().unwrap());
    assert!(run.reading().unwrap().energy_drift > 0.05);
}

fn nearest_gaps(run: &Run) -> Ranked {
    let all = bodies(run);
    let nearest = |body: &Body| {
        let gaps = all.iter().filter(|other| !std::ptr::eq(*other, body));
        gaps.map(|other| other.position.distance_squared(body.position)).fold(f64::MAX, f64::min).sqrt()
    };
    Ranked::new(all.iter().step_by(all.len() / 2000).map(nearest))
}

#[test]
fn added_bodies_make_no_close_pairs_and_no_heat() {
    for (name, time, shape) in [("plummer", 0.5, ("seed", "1")), ("disk", 8.0, ("gas_fraction", "0"))] {
        let mut run = watched(name, &[("count", "3000"), shape], Purpose::CHANGES);
        let fresh = watched(name, &[("count", "100000"), shape], Purpose::NUMBERS);
        (0..5).for_each(|_| run.step().unwrap());
        for count in ["100", "30000", "50000", "100000"] {
            set(&mut run, "count", count);
        }
        let (ours, theirs) = (nearest_gaps(&run), nearest_gaps(&fresh));
        for share in [0.05, 0.5] {
            assert!(
                ours.at(share) > 0.8 * theirs.at(share),
                "{name} {} {}",
                ours.at(share),
                theirs.at(share)
            );
        }
        let (ours, theirs) = (run.reading().unwrap(), fresh.reading().unwrap());
        assert!(
            (ours.energy / theirs.energy - 1.0).abs() < 0.03 && (ours.virial_ratio - 1.0).abs() < 0.03,
            "{ours:?} {theirs:?}"
        );
        run_until(&mut run, time);
        assert!(run.reading().unwrap().energy_drift.abs() < 1e-3, "{:?}", run.reading());
        if name == "disk" {
            assert!((disk_shape(&run)[1] / disk_shape(&fresh)[1] - 1.0).abs() < 0.15);
        }
    }
}

#[test]
fn a_while_at_100_bodies_leaves_the_rest_as_they_were() {
    let mut run = watched("plummer", &[("count", "20000")], Purpose::CHANGES);
    let (before, dt) = (run.reading().unwrap(), run.model().dt());
    set(&mut run, "count", "100");
    run_until(&mut run, 2.0);
    set(&mut run, "count", "20000");
    let after = run.reading().unwrap();
    assert!(
        (after.energy / before.energy - 1.0).abs() < 0.02 && (after.virial_ratio - 1.0).abs() < 0.03,
        "{after:?}"
    );
    assert!((run.model().dt() / dt - 1.0).abs() < 0.1);
}

#[test]
fn after_ten_seconds_at_100_bodies_the_disk_comes_back_as_it_would_have_been() {
    let [mut steady, mut dragged] = [(); 2].map(|()| start("disk", &[("count", "20000")], Purpose::CHANGES));
    let time = 10.0 * steady.speed();
    set(&mut dragged, "count", "100");
    [&mut steady, &mut dragged].into_iter().for_each(|run| run_until(run, time));
    set(&mut dragged, "count", "20000");
    let (ours, theirs) = (disk_shape(&dragged), disk_shape(&steady));
    println!("radius and thickness {ours:?}, and all along {theirs:?}");
    assert!((0..2).all(|figure| (ours[figure] / theirs[figure] - 1.0).abs() < 0.1));
}

#[test]
fn a_script_keeps_a_reserve_only_if_it_can_raise_the_count() {
    let folder = tempfile::tempdir().unwrap();
    let reserve = |entries: &[(&str, u32)], purpose| {
        let entry = |(at, (table, count)): (usize, &(&str, u32))| {
            format!("[[{table}]]\nat = {at}\nset = {{ count = {count} }}\n")
        };
        let (entries, path) =
            (entries.iter().enumerate().map(entry).collect::<String>(), folder.path().join("a.toml"));
        std::fs::write(&path, format!("source = \"disk\"\nset = {{ count = 100 }}\n{entries}")).unwrap();
        let (run, mut state) =
            (start(path.to_str().unwrap(), &[], purpose), crate::base::state::State::default());
        run.model().save(&mut state);
        state.get::<f32>("reserve.x").unwrap().len() + run.model().count()
    };
    for purpose in [Purpose::NUMBERS, Purpose::VIDEO] {
        assert_eq!(reserve(&[("cue", 100), ("cue", 50)], purpose), 100);
        assert_eq!(reserve(&[("change", 100), ("change", 50)], purpose), 100);
        for raising in
            [[("cue", 50), ("cue", 80)], [("change", 100), ("change", 500)], [("change", 50), ("cue", 80)]]
        {
            assert_eq!(reserve(&raising, purpose), 20_000);
        }
    }
    assert_eq!(reserve(&[], Purpose::WINDOW), 20_000);
}

#[test]
fn dark_matter_that_is_off_moves_pulls_nothing_and_gets_its_mass_back() {
    let mut run = start("disk", &[("count", "3000"), ("solver", "direct")], Purpose::CHANGES);
    let before = bodies(&run);
    set(&mut run, "dark_matter", "false");
    let (off, g, softening) = (bodies(&run), in_force(&run, "G"), in_force(&run, "softening"));
    assert!(off.iter().filter(|body| body.mass == 0.0).count() > 900);
    for (on, field) in run.model().gravity().unwrap().forces().enumerate().step_by(29) {
        let exact = crate::physics::law::true_pull(&off, on, g, softening).0;
        assert!(field.acceleration.distance(exact) < 1e-4 * exact.length());
    }
    for (key, value) in [("count", "500"), ("count", "3000"), ("dark_matter", "true")] {
        set(&mut run, key, value);
    }
    assert!(bodies(&run).iter().zip(before).all(|(now, then)| now.mass == then.mass));
}

#[test]
fn too_many_bodies_for_the_direct_solver_are_refused_and_the_run_goes_on() {
    let mut run = start("galaxy", &[("count", "400000")], Purpose::WINDOW);
    let error = run.apply(change(&run, "solver", "direct")).unwrap_err();
    assert!(error.to_string().contains("use the tree"), "{error}");
    run.step().unwrap();
    assert_eq!(run.in_force().value("solver").unwrap().to_string(), "center");
}

/// For each of two galaxies, the bodies that start near its deepest point.
struct Nuclei([Vec<usize>; 2]);

impl Nuclei {
    fn of(run: &Run, reach: f64) -> Self {
        let (all, forces): (Vec<Body>, Vec<_>) =
            (bodies(run), run.model().gravity().unwrap().forces().collect());
        let deepest = |wanted: &dyn Fn(DVec3) -> bool| {
            let candidates = (0..all.len()).filter(|&index| wanted(all[index].position));
            all[candidates.min_by(|&a, &b| forces[a].potential.total_cmp(&forces[b].potential)).unwrap()]
                .position
        };
        let first = deepest(&|_| true);
        let second = deepest(&|place| place.distance(first) > 8.0 * reach);
        Self(
            [first, second]
                .map(|at| (0..all.len()).filter(|&index| all[index].position.distance(at) < reach).collect()),
        )
    }

    fn apart(&self, run: &Run, of: fn(&Body) -> DVec3) -> DVec3 {
        let all = bodies(run);
        let [first, second] = self
            .0
            .each_ref()
            .map(|own| own.iter().map(|&index| of(&all[index])).sum::<DVec3>() / own.len() as f64);
        second - first
    }

    /// The time and the distance of the first nearest approach.
    fn first_pass(&self, run: &mut Run) -> (f64, f64) {
        let mut nearest = (0.0, f64::MAX);
        loop {
            run.step().unwrap();
            match self.apart(run, |body| body.position).length() {
                gap if gap < nearest.1 => nearest = (run.time(), gap),
                gap if gap > 1.2 * nearest.1 => return nearest,
                _ => {}
            }
        }
    }
}

#[test]
fn colliding_galaxies_pass_near_their_pericenter_within_twenty_seconds() {
    for (preset, pericenter) in [("antennae", 3.0), ("mice", 5.0), ("cartwheel", 0.0)] {
        let set = [("count", "6000"), ("preset", preset), ("pericenter", &pericenter.to_string())];
        let mut run = start("collision", &set, Purpose::NUMBERS);
        let (time, gap) = Nuclei::of(&run, 1.0).first_pass(&mut run);
        assert!(time < 8.0 * run.speed() && (gap - pericenter).abs() < 1.0, "{preset} {time} {gap}");
    }
}

#[test]
fn andromeda_starts_as_measured_and_arrives_as_published() {
    let mut run = start("andromeda", &[("count", "12000")], Purpose::NUMBERS);
    let nuclei = Nuclei::of(&run, 8.0);
    let (apart, closing) =
        (nuclei.apart(&run, |body| body.position), nuclei.apart(&run, |body| body.velocity));
    let km_per_s = 0.9778 * closing.dot(apart.normalize());
    assert!((apart.length() - 774.0).abs() < 3.0 && (km_per_s + 109.3).abs() < 10.0, "{apart} {km_per_s}");
    // The paper's first pass is at 3.87 (+0.42, −0.32) Gyr.
    let (time, gap) = nuclei.first_pass(&mut run);
    println!("first pass at {time} Gyr and {gap} kpc");
    assert!((3.55..4.29).contains(&time) && gap < 80.0 && time < 20.0 * run.speed());
}

#[test]
fn the_halo_is_drawn_only_on_request() {
    let mut director = Director::open(Request::new("disk", &[("count", "3000")])).unwrap();
    let lit = moment(&director);
    cue(&mut director, "look.halo", "true");
    let all = moment(&director);
    let heaviest = all.bodies.iter().map(|body| body.mass).fold(0.0, f64::max);
    let dark = all.bodies.iter().filter(|body| body.mass == heaviest).count();
    assert_eq!((lit.picture.1.len(), all.picture.1.len()), (3000 - dark, 3000));
    assert!(dark > 900 && lit.bodies == all.bodies);
}
