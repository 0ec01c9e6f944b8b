//! Two sides of one run, and the instruments.

use super::takes::{new_path, player, tick};
use super::*;
use crate::director::recipe;
use crate::scenes;
use crate::view::camera::Camera;
use crate::view::plot_panel::Block;

fn on(director: &mut Director, side: Side, key: &str, typed: &str) {
    director.execute(Command::Change(Some(side), change(director.run(), key, typed))).unwrap();
}

fn steps(director: &mut Director, count: usize) {
    (0..count).for_each(|_| director.execute(Command::Step).unwrap());
}

fn both(director: &Director) -> Vec<(f64, Vec<Body>)> {
    director.run().sides().map(|side| (side.time(), side.model.bodies().collect())).collect()
}

fn small(name: &str) -> Director {
    Director::open(Request::new(name, &sized(name, "400"))).unwrap()
}

fn curve(director: &Director, plot: &str, name: &str, side: Side) -> Vec<[f64; 2]> {
    let plots = director
        .plot_panel()
        .into_iter()
        .filter_map(|block| if let Block::Plot(own) = block { Some(own) } else { None });
    let mut curves = plots.filter(|own| own.y.label.starts_with(plot)).flat_map(|own| own.curves);
    curves.find(|curve| curve.name == name && curve.is_side_b == (side == Side::B)).unwrap().points
}

#[test]
fn in_every_scene_each_side_is_the_run_that_it_would_be_alone() {
    for name in scenes::all().map(|scene| scene.name).filter(|name| !name.starts_with("compare")) {
        let [mut pair, mut a, mut b] = [0; 3].map(|_| small(name));
        [&mut pair, &mut a, &mut b].into_iter().for_each(|director| steps(director, 3));
        pair.execute(Command::Fork).unwrap();
        assert!(both(&pair)[0] == both(&pair)[1], "{name}");
        let shorter = (0.37 * in_force(pair.run(), "dt")).to_string();
        on(&mut pair, Side::B, "dt", &shorter);
        cue(&mut b, "dt", &shorter);
        steps(&mut pair, 12);
        for (own, alone) in both(&pair).into_iter().zip([&mut a, &mut b]) {
            alone.seek(own.0, |_| true).unwrap();
            assert!(own == both(alone)[0] && own.0 >= pair.shown_time(), "{name}");
        }
        let frame = frame_of(&pair);
        assert!(
            frame.differences.len() == 1 && frame.differences != frame.side_b.unwrap().differences,
            "{name}"
        );
    }
}

#[test]
fn the_sides_of_each_comparison_start_alike_and_part() {
    for name in scenes::all().map(|scene| scene.name).filter(|name| name.starts_with("compare")) {
        let mut director = small(name);
        let alike = |director: &Director| {
            let sides = both(director);
            sides[0]
                .1
                .iter()
                .zip(&sides[1].1)
                .all(|(a, b)| (a.position, a.velocity) == (b.position, b.velocity))
        };
        assert!(
            alike(&director) && crate::director::run::restart::set_differently(director.run()).count() == 1,
            "{name}"
        );
        steps(&mut director, 30);
        assert!(!alike(&director), "{name}");
        director.execute(Command::Restart).unwrap();
        assert!(
            alike(&director) && crate::director::run::restart::set_differently(director.run()).count() == 1,
            "{name}"
        );
    }
    let mut director = small("compare-g");
    [Command::Keep(Side::B), Command::Restart].into_iter().for_each(|cue| director.execute(cue).unwrap());
    assert!(!director.run().is_forked() && in_force(director.run(), "G") == 2.0);
    for (typed, cause) in
        [("G", "KEY=VALUE"), ("look.glow=2", "both sides share"), ("G=-1", "compare: G must")]
    {
        assert!(refusal("galaxy", &[("compare", typed)]).contains(cause), "{typed}");
    }
}

/// Forks, changes each side, keeps B, and forks again.
fn perform(director: &mut Director, mut after_each: impl FnMut(&mut Director)) {
    let ops: [fn(&mut Director); 7] = [
        |_| {},
        |director| on(director, Side::B, "G", "1.7"),
        |director| on(director, Side::A, "solver", "center"),
        |director| cue(director, "count", "250"),
        |director| director.execute(Command::Keep(Side::B)).unwrap(),
        |director| on(director, Side::A, "integrator", "rk4"),
        |_| {},
    ];
    for op in ops {
        (0..3).for_each(|_| tick(director));
        op(director);
        after_each(director);
    }
}

#[test]
fn a_comparison_is_rewound_and_saved_exactly() {
    for count in [0, 32] {
        let (folder, mut director, mut moments) =
            (tempfile::tempdir().unwrap(), small("plummer"), Vec::new());
        director.run.checkpoints.budget = Budget { bytes: count << 25, count };
        perform(&mut director, |director| {
            steps(director, 1);
            director.execute(Command::Pause(false)).unwrap();
            director.run.keep_checkpoint();
            moments.push((director.shown_time(), both(director)));
        });
        for (time, sides) in [2, 0, 5, 4, 1, 3, 6].map(|index| &moments[index]) {
            director.execute(Command::Rewind(*time)).unwrap();
            assert!(both(&director) == *sides, "{time}");
        }
        let path = folder.path().join("a.masscloud");
        director.run().save(&path, None, &Default::default()).unwrap();
        let mut resumed = Director::open(Request::new(&path, &[])).unwrap();
        [&mut director, &mut resumed].into_iter().for_each(|director| steps(director, 9));
        assert!(both(&resumed) == both(&director) && resumed.run().is_forked());
    }
}

#[test]
fn a_comparison_goes_into_takes_recipes_and_scene_files() {
    let ((_folder, path), mut director, mut at) = (new_path(), small("plummer"), 0.0);
    let camera = Camera::of(director.run().asked());
    director.journal(true);
    let mut take =
        TakeWriter::create(&path, recipe::to_present(&director), Video::default(), &camera).unwrap();
    perform(&mut director, |director| {
        at += 0.1;
        take.frame(at, director.shown_time(), &camera, director.journal(true)).unwrap();
    });
    take.finish(at, director.shown_time()).unwrap();
    for text in [
        std::fs::read_to_string(&path).unwrap(),
        recipe::to_present(&director).text(Container::SceneFile(&path)),
    ] {
        std::fs::write(&path, &text).unwrap();
        let (mut player, mut again) = player(&path, &[]);
        player.advance(&mut again, player.source().script.seconds(), |_| true).unwrap();
        assert!(both(&again) == both(&director), "{text}");
    }
    std::fs::write(
        &path,
        recipe::from_start(&director, &camera, &Default::default()).text(Container::SceneFile(&path)),
    )
    .unwrap();
    let afresh = Director::open(Request::new(&path, &[])).unwrap();
    let integrators =
        afresh.run().sides().map(|side| side.in_force().value("integrator").unwrap().to_string());
    assert_eq!(integrators.collect::<Vec<_>>(), ["rk4", "leapfrog"]);
}

#[test]
fn a_change_that_is_refused_leaves_no_second_side() {
    let mut director = small("galaxy");
    let huge = Command::Change(Some(Side::B), change(director.run(), "count", "2000000000"));
    assert!(director.execute(huge).is_err() && !director.run().is_forked());
    steps(&mut director, 1);
    director.execute(Command::Change(Some(Side::B), Change::Act("hole", vec![0.0; 6]))).unwrap();
    cue(&mut director, "count", "1");
    steps(&mut director, 1);
    assert_eq!(frame_of(&director).differences, ["Mass count: 1", "Center pull"]);
}

#[test]
fn without_its_halo_a_disk_turns_too_fast_for_its_pull_and_flies_apart() {
    let mut director = Director::open(Request::new("compare-halo", &[("count", "12000")])).unwrap();
    let end = |director: &Director, name, side| curve(director, "Rotation", name, side).last().unwrap()[1];
    assert!((end(&director, "stars", Side::A) / end(&director, "all", Side::A) - 1.0).abs() < 0.1);
    assert!((end(&director, "all", Side::B) / end(&director, "Kepler", Side::B) - 1.0).abs() < 0.1);
    assert!(end(&director, "stars", Side::B) > 2f64.sqrt() * end(&director, "all", Side::B));
    director.play(4.0, |_| true).unwrap();
    let growth = Side::BOTH.map(|side| {
        let radii = curve(&director, "Lagrangian", "90%", side);
        radii.last().unwrap()[1] / radii[0][1]
    });
    assert!((growth[0] - 1.0).abs() < 0.1 && growth[1] > 1.5, "{growth:?}");
}

#[test]
fn dark_matter_comes_back_with_its_masses_and_instruments_change_no_bit() {
    let [mut plain, mut pestered] = [0; 2].map(|_| small("disk"));
    ["look.rotation", "look.density", "look.radii", "look.arms", "look.drift"]
        .into_iter()
        .for_each(|key| cue(&mut pestered, key, "true"));
    cue(&mut pestered, "dark_matter", "false");
    assert!(
        (summary(pestered.run()).total_mass * (1.12 + in_force(pestered.run(), "halo_mass")) / 1.12 - 1.0)
            .abs()
            < 0.02
    );
    cue(&mut pestered, "dark_matter", "true");
    [&mut plain, &mut pestered].into_iter().for_each(|director| steps(director, 20));
    assert!(
        both(&plain) == both(&pestered) && plain.plot_panel().is_empty() && pestered.plot_panel().len() == 6
    );
}

#[test]
fn a_restart_clears_a_guest_of_the_side_that_was_kept() {
    let mut director = Director::open(Request::new("plummer", &[("count", "500")])).unwrap();
    let throw =
        Change::parse_action("cluster 5 0 0 0 0 0", director.run().model().describe().actions).unwrap();
    for command in [Command::Change(Some(Side::B), throw), Command::Keep(Side::B)] {
        director.execute(command).unwrap();
    }
    assert!(director.run().model().count() > 500);
    director.execute(Command::Restart).unwrap();
    assert_eq!(director.run().model().count(), 500);
}
