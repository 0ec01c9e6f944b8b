use super::*;

#[test]
fn euler_s_steps_miss_the_closed_form_by_half_a_step_s_fall_and_the_rest_do_not() {
    let (time, dt, fall) = (3.0, 0.2, DVec3::NEG_Z * 9.81);
    let exact = DVec3::new(0.0, 0.0, 1.5) + DVec3::new(5.0, 0.0, 10.0) * time + fall * time * time / 2.0;
    for (integrator, sign) in [
        ("euler", 1.0),
        ("explicit-euler", -1.0),
        ("constant-acceleration", 0.0),
        ("leapfrog", 0.0),
        ("rk4", 0.0),
        ("auto", 0.0),
    ] {
        let mut run = start("throw", &[("integrator", integrator)], Purpose::NUMBERS);
        run_until(&mut run, time);
        assert!(
            bodies(&run)[0].position.distance(exact + sign * fall * time * dt / 2.0) < 1e-12,
            "{integrator}"
        );
        assert!(DVec3::from_slice(&coordinate(&run, "closed_form")).distance(exact) < 1e-12);
    }
}

#[test]
fn the_picture_repeats_the_flight_and_a_change_throws_again() {
    let mut director = Director::open(Request::new("throw", &[])).unwrap();
    for step in 1..400 {
        director.seek(0.13 * f64::from(step), |_| true).unwrap();
        let ball = frame_of(&director).center_of_mass;
        let time = ball.x / 5.0;
        assert!(ball.z > -1e-9 && (ball.z - (1.5 + 10.0 * time - 4.905 * time * time)).abs() < 1e-9);
    }
    director.execute(Command::Change(None, Change::Act("velocity", vec![1.0, 2.0, 3.0]))).unwrap();
    assert_eq!(bodies(director.run())[0].velocity, DVec3::new(1.0, 2.0, 3.0));
    assert!(refusal("throw", &[("velocity", "1,2")]).contains("velocity: write three numbers"));
}
