use super::*;

fn director(set: &[(&str, &str)]) -> Director {
    Director::open(Request::new("galaxy", set)).unwrap()
}

#[test]
fn speed_and_frame_rate_never_change_the_steps_taken() {
    let results = [("0.1", 60, 60), ("0.1", 7, 7), ("0.5", 25, 5)].map(|(speed, fps, frames)| {
        let (mut director, mut frame) = (director(&[("count", "500"), ("speed", speed)]), Frame::default());
        for _ in 0..frames {
            director.play(1.0 / f64::from(fps), |_| true).unwrap();
            director.fill(usize::MAX, &mut frame);
        }
        assert!((director.shown_time() - 0.1).abs() < 1e-12);
        (director.run().steps(), bodies(director.run()))
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

#[test]
fn a_slow_machine_falls_behind_and_does_not_catch_up_later() {
    let mut director = director(&[("count", "500")]);
    director.play(10.0, |run| run.steps() < 5).unwrap();
    assert_eq!((director.run().steps(), director.shown_time()), (5, director.run().time()));
    director.play(0.0, |_| true).unwrap();
    assert_eq!(director.run().steps(), 5);
}

#[test]
fn a_frame_between_two_steps_lies_between_them() {
    let (mut director, mut frame) = (director(&[("count", "100"), ("dt", "0.01")]), Frame::default());
    let before = bodies(director.run());
    director.seek(0.0025, |_| true).unwrap();
    director.fill(usize::MAX, &mut frame);
    for ((star, before), after) in frame.stars.instances.iter().zip(before).zip(bodies(director.run())) {
        let drawn = glam::Vec3::from(star.position).as_dvec3();
        assert!(drawn.distance(before.position.lerp(after.position, 0.25)) < 1e-6);
    }
}

#[test]
fn a_time_is_reached_exactly_by_shortening_the_last_step() {
    for (time, steps) in [(0.3, 3), (0.25, 3), (0.7, 7), (1e-9, 1)] {
        let mut run = start("plummer", &[("count", "10"), ("dt", "0.1")], Purpose::NUMBERS);
        run_until(&mut run, time);
        assert_eq!((run.time(), run.steps()), (time, steps));
    }
}

#[test]
fn a_invalid_state_is_replayed_to_the_last_good_one_and_pauses() {
    let mut director = director(&[("count", "1000"), ("g_change", "sudden")]);
    for (time, (key, value)) in
        [(0.02, ("G", "2")), (0.04, ("count", "333")), (0.06, ("twist", "2")), (0.08, ("dt", "1e60"))]
    {
        director.seek(time, |_| true).unwrap();
        director.execute(Command::Change(None, change(director.run(), key, value))).unwrap();
    }
    let good = (director.run().time(), bodies(director.run()));
    let error = director.play(1.0, |_| true).unwrap_err();
    assert!(error.to_string().contains("stopped being finite") && error.exit_status() == 1, "{error}");
    assert_eq!(director.run().model().count(), 0);
    director.recover().unwrap();
    assert!(director.paused() && good == (director.run().time(), bodies(director.run())));

    director.execute(Command::Change(None, change(director.run(), "dt", "auto"))).unwrap();
    director.execute(Command::Step).unwrap();
    assert!(director.run().time() > good.0);
}

#[test]
fn restart_keeps_the_sliders_and_zeroes_the_clock() {
    let mut director = director(&[("count", "500")]);
    director.execute(Command::Change(None, change(director.run(), "count", "700"))).unwrap();
    director.play(0.1, |_| true).unwrap();
    director.execute(Command::Restart).unwrap();
    assert_eq!(director.shown_time(), 0.0);
    assert!(bodies(director.run()) == bodies(&start("galaxy", &[("count", "700")], Purpose::NUMBERS)));
}

#[test]
fn a_gentle_change_can_still_be_undone_after_a_restart() {
    let mut director = director(&[("count", "500")]);
    let at_first = bodies(director.run());
    for cue in [
        Command::Change(None, change(director.run(), "G", "4")),
        Command::Restart,
        Command::Change(None, change(director.run(), "G", "1")),
    ] {
        director.execute(cue).unwrap();
    }
    assert!(bodies(director.run()) == at_first);
}

#[test]
fn steps_go_on_at_once_after_dt_shrinks() {
    let mut director = director(&[("count", "500")]);
    for g in ["0.01", "1"] {
        director.execute(Command::Change(None, change(director.run(), "G", g))).unwrap();
        director.play(0.1, |_| true).unwrap();
    }
    assert!(director.run().steps() > 10);
}

#[test]
fn no_step_or_frame_allocates_in_proportion_to_the_count() {
    // The counter sees one thread, so all of the work is put on one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [few, many] = ["200000", "1000000"].map(|count| {
        pool.install(|| {
            let (mut director, mut frame) = (director(&[("count", count)]), Frame::default());
            let mut advance = || {
                director.play(0.01, |_| true).unwrap();
                director.fill(usize::MAX, &mut frame);
            };
            advance();
            allocation_counter::measure(advance).bytes_total
        })
    });
    assert!(many < few + 4096, "{few} {many}");
}
