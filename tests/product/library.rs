//! The public API.

use crate::common::folder::Folder;
use masscloud::{Column, Forces, Progress, Source};

#[test]
fn the_library_gives_the_bits_of_the_command_and_its_saved_run_goes_on() {
    let scene = "source = 'plummer'\nset = { count = 500, dt = 0.125 }\n[[change]]\nat = 0.25\nset.G = 2";
    let folder = Folder::with(&[("a.toml", scene)]);
    let report = folder.json("run a.toml --until 1 --out command.csv");
    let mut first = Source::new("plummer").set("count", 500).set("dt", 0.125).start().unwrap();
    (0..2).for_each(|_| first.step().unwrap());
    first.set("G", 2).and_then(|()| first.save(folder.path("a.masscloud"))).unwrap();
    let mut second = Source::new(folder.path("a.masscloud")).start().unwrap();
    second.run_until(1.0).and_then(|()| second.save(folder.path("library.csv"))).unwrap();
    assert!(folder.read("library.csv") == folder.read("command.csv") && report["energy"] == second.energy());
    assert_eq!((second.time(), second.setting("G").as_deref()), (1.0, Some("2")));
}

#[test]
fn after_an_error_it_is_at_its_last_good_state() {
    let error = Source::new("galxy").start().unwrap_err();
    assert!(error.is_input() && error.to_string().contains("did you mean \"galaxy\""));
    let mut simulation = Source::new("figure-eight").start().unwrap();
    simulation.act("mass 2 3").unwrap();
    assert_eq!(Vec::from_iter(simulation.bodies().map(|body| body.mass)), [1.0, 3.0, 1.0]);
    assert!(simulation.act("explode").is_err() && simulation.set("compare", "G=2").is_err());
    assert!([f64::NAN, f64::INFINITY].iter().all(|&time| simulation.run_until(time).is_err()));

    let mut simulation = Source::new("galaxy").set("count", 100).start().unwrap();
    simulation.step().and_then(|()| simulation.set("dt", 1e60)).unwrap();
    let before = Vec::from_iter(simulation.bodies());
    assert!(!simulation.step().unwrap_err().is_input());
    assert_eq!(Vec::from_iter(simulation.bodies()), before);
}

#[test]
fn arrays_give_newtons_forces_and_run_and_a_canceled_call_takes_no_step() {
    let (positions, masses) = ([[0.0; 3], [2.0, 0.0, 0.0]], [1.0, 4.0]);
    let field = Forces::default().set("G", 3).evaluate(&positions, &masses).unwrap();
    assert_eq!((field.acceleration[1], &field.potential[..]), ([-0.75, 0.0, 0.0], &[-6.0, -1.5][..]));
    assert!(Forces::default().evaluate(&positions, &[1.0, f64::NAN]).unwrap_err().is_input());

    let ids = ("id".to_owned(), Column::Integers(vec![7, 9]));
    let source = Source::from_arrays(&positions, Some(&[[0.0; 3], [0.0, 1.0, 0.0]]), Some(&masses)).unwrap();
    let mut simulation = source.with_column(&ids.0, ids.1.clone()).unwrap().start().unwrap();
    assert!(simulation.columns().contains(&ids) && simulation.energy() == 0.0);
    let progress = Progress::default();
    progress.watch(|| simulation.run_until(1.0)).unwrap();
    progress.cancel();
    assert!(progress.watch(|| simulation.run_until(2.0)).is_err());
    assert_eq!((progress.share(), simulation.time()), (1.0, 1.0));
}

#[test]
fn an_object_that_cannot_enter_stops_the_run_but_no_other_change() {
    let source = Source::new("galaxy").set("count", 100).set("objects", "spiral position=1e9,0,0 time=0.01");
    let mut simulation = source.start().unwrap();
    assert!(simulation.run_until(1.0).unwrap_err().to_string().contains("too far"));
    simulation.set("G", 2).and_then(|()| simulation.set("objects", "")).unwrap();
    simulation.run_until(1.0).unwrap();
}
