//! Runs on a GPU: history, takes, and what follows when it fails.

use super::takes::{new_path, player, tick};
use super::*;
use crate::base::error::Error;
use crate::base::state::State;
use crate::director::recipe;
use crate::gpu::compute::FaultInjection;
use crate::gpu::compute::testing::{self, Loan, on_each_backend};
use crate::view::camera::Camera;

fn device_of(run: &Run) -> String {
    text_in_force(run, "device")
}

fn steps(run: &mut Run, count: usize) {
    (0..count).for_each(|_| run.step().unwrap());
}

const CHANGES: [(&str, &str); 7] = [
    ("G", "1.5"),
    ("count", "900"),
    ("integrator", "euler"),
    ("device", "cpu"),
    ("device", "gpu"),
    ("count", "1500"),
    ("softening", "0.05"),
];

fn check_pestering(solver: &str, purpose: Purpose, changes: &[(&str, &str)]) {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        let opening = [("solver", solver), ("count", "1200"), ("device", "gpu")];
        let [mut plain, mut pestered] = [0, 1].map(|_| start("plummer", &opening, purpose));
        pestered.checkpoints.budget = Budget { bytes: 1 << 30, count: 9 };
        for &(key, typed) in changes {
            steps(&mut plain, 2);
            steps(&mut pestered, 1);
            pestered.watch(true);
            pestered.keep_checkpoint();
            steps(&mut pestered, 1);
            [&mut plain, &mut pestered].into_iter().for_each(|run| set(run, key, typed));
        }
        [&mut plain, &mut pestered].into_iter().for_each(|run| steps(run, 1));
        let end = plain.time();
        for time in [end / 2.0, end] {
            run::replay::go_to(&mut pestered, time, |_| true).unwrap();
        }
        assert!(bodies(&plain) == bodies(&pestered) && device_of(&pestered) == "gpu", "{solver}");
    });
}

#[test]
fn a_run_has_the_same_bits_whether_or_not_it_is_watched_saved_or_rewound() {
    check_pestering("center", Purpose::CHANGES, &CHANGES);
    check_pestering("direct", Purpose::NUMBERS, &CHANGES);
    check_pestering("tree", Purpose::NUMBERS, &CHANGES);
}

#[test]
#[ignore = "slow"]
fn so_has_one_with_a_reserve_under_true_gravity() {
    check_pestering("direct", Purpose::CHANGES, &CHANGES[..1]);
    check_pestering("tree", Purpose::CHANGES, &CHANGES);
}

#[test]
fn keeping_a_reserve_changes_no_bit_and_hidden_bodies_keep_moving() {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        let opening = |device| [("count", "500"), ("device", device), ("dt", "0.01")];
        let mut runs = [("gpu", Purpose::NUMBERS), ("gpu", Purpose::CHANGES), ("cpu", Purpose::CHANGES)]
            .map(|(device, purpose)| start("plummer", &opening(device), purpose));
        runs.iter_mut().for_each(|run| steps(run, 4));
        assert!(bodies(&runs[0]) == bodies(&runs[1]));
        runs[1..].iter_mut().for_each(|run| set(run, "count", "3000"));
        let apart =
            bodies(&runs[1]).into_iter().zip(bodies(&runs[2])).map(|(a, b)| a.velocity.distance(b.velocity));
        // Four steps change a velocity by about 0.02.
        assert!(Ranked::new(apart).at(0.99) < 1e-3);
    });
}

#[test]
fn a_step_that_overflows_fails_itself_and_the_run_recovers() {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        for solver in ["center", "tree"] {
            let opening = [("solver", solver), ("count", "300"), ("device", "gpu"), ("g_change", "sudden")];
            let mut run = start("plummer", &opening, Purpose::NUMBERS);
            steps(&mut run, 2);
            let before = bodies(&run);
            [("G", "1e60"), ("dt", "1")].into_iter().for_each(|(key, typed)| set(&mut run, key, typed));
            assert!(run.step().is_err() && run.recover().is_ok());
            assert!(bodies(&run) == before && device_of(&run) == "gpu", "{solver}");
        }
    });
}

#[test]
fn auto_takes_a_gpu_only_for_much_true_gravity_and_never_a_software_driver() {
    let chosen = |solver, count| {
        device_of(&start("plummer", &[("solver", solver), ("count", count)], Purpose::NUMBERS))
    };
    on_each_backend(|device| {
        let _winner = Loan::new(Ok(device.clone()), true);
        let cases = [
            ("center", "300000"),
            ("tree", "20000"),
            ("tree", "50000"),
            ("direct", "4000"),
            ("direct", "5000"),
        ];
        assert_eq!(cases.map(|(solver, count)| chosen(solver, count)), ["cpu", "cpu", "gpu", "cpu", "gpu"]);
        let _as_it_is = Loan::new(Ok(device.clone()), false);
        assert!(!device.gpu.is_software() || chosen("direct", "5000") == "cpu");
    });
}

#[test]
fn a_take_records_what_auto_took_and_replays_on_the_processor_where_there_is_no_gpu() {
    let (device, (_folder, path)) = (testing::device(testing::adapters().remove(0), |_| {}), new_path());
    let loan = Loan::new(device.clone(), true);
    let mut director =
        Director::open(Request::new("plummer", &[("count", "4000"), ("solver", "direct")])).unwrap();
    let camera = Camera::of(director.run().asked());
    cue(&mut director, "count", "5000");
    director.journal(true);
    let mut take =
        TakeWriter::create(&path, recipe::to_present(&director), Video::default(), &camera).unwrap();
    for (number, (key, typed)) in
        (1..).zip([("count", "900"), ("device", "gpu"), ("device", "auto"), ("count", "5001")])
    {
        tick(&mut director);
        cue(&mut director, key, typed);
        take.frame(f64::from(number) / 30.0, director.shown_time(), &camera, director.journal(true)).unwrap();
    }
    tick(&mut director);
    take.finish(5.0 / 30.0, director.shown_time()).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    let named = text.split("device = \"").skip(1).map(|rest| &rest[..3]);
    assert_eq!(named.collect::<Vec<_>>(), ["cpu", "gpu", "cpu", "gpu", "cpu", "gpu"], "{text}");
    drop(loan);

    let replayed = |device| {
        let _loan = Loan::new(device, false);
        let (mut player, mut director) = player(&path, &[]);
        player.advance(&mut director, 5.0 / 30.0, |_| true).unwrap();
        (device_of(director.run()), director.run().source().warnings().to_vec(), bodies(director.run()))
    };
    assert!(replayed(device) == ("gpu".to_owned(), Vec::new(), bodies(director.run())));
    let (device, warnings, _) = replayed(Err(Error::failure("none")));
    assert!(
        device == "cpu" && warnings[0].ends_with("replays on the CPU, so chaotic detail will differ"),
        "{warnings:?}"
    );
}

#[test]
fn a_take_from_when_auto_meant_the_processor_stays_there() {
    let (_loan, (_folder, path)) =
        (Loan::new(testing::device(testing::adapters().remove(0), |_| {}), true), new_path());
    let set = "{ solver = \"direct\", count = 5000, device = \"auto\" }";
    let cues = format!("[[cue]]\nat = 0\nopen = \"plummer\"\nset = {set}\nend = true\n");
    std::fs::write(&path, format!("source = \"plummer\"\nset = {set}\n[made]\nbuild = \"\"\n{cues}"))
        .unwrap();
    let (mut player, mut director) = player(&path, &[]);
    assert_eq!(device_of(director.run()), "cpu");
    player.advance(&mut director, 0.0, |_| true).unwrap();
    assert_eq!(device_of(director.run()), "cpu");
}

/// Breaks the GPU after three steps and a change, and compares with a run that never had one.
fn survives(adapter: &wgpu::Adapter, inject_fault: FaultInjection, is_looked_at: bool, cause: &str) {
    let device = testing::device(adapter.clone(), |_| {}).unwrap();
    let loan = Loan::new(Ok(device.clone()), false);
    loan.0.for_drawing(None).unwrap();
    let [broken, sound] = ["gpu", "cpu"].map(|name| {
        let opening = [("count", "700"), ("solver", "center"), ("integrator", "leapfrog"), ("device", name)];
        let mut director = Director::open(Request::new("collapse", &opening)).unwrap();
        for step in 0..12 {
            director.execute(Command::Step).unwrap();
            if step == 1 {
                cue(&mut director, "G", "2");
            } else if step == 2 && name == "gpu" {
                assert_eq!(device_of(director.run()), "gpu");
                device.inject_fault(inject_fault);
            }
            assert!(!is_looked_at || frame_of(&director).stars.star_count() == 700);
        }
        director.into_run()
    });
    assert!(
        device_of(&broken) == "cpu" && run::save::save_sides(&broken, &mut State::default()).is_ok(),
        "{inject_fault:?}"
    );
    for (a, b) in bodies(&broken).iter().zip(bodies(&sound)) {
        assert!(
            a.position.distance(b.position) < 1e-5 && a.velocity.distance(b.velocity) < 1e-4,
            "{inject_fault:?}"
        );
    }
    let notices = loan.notices();
    assert!(
        notices.len() == 1 && notices[0].contains("with the CPU") && notices[0].contains(cause),
        "{notices:?}"
    );
}

#[test]
fn the_processor_goes_on_from_the_last_good_state_when_the_gpu_is_lost_or_full() {
    for adapter in testing::adapters() {
        for (slices, is_looked_at) in [(0, false), (3, false), (0, true), (2, true), (4, true), (5, true)] {
            survives(&adapter, FaultInjection::Loss(slices), is_looked_at, "lost");
        }
        survives(&adapter, FaultInjection::Memory(0), false, "out of memory");
        survives(&adapter, FaultInjection::Memory(10_000), true, "out of memory");
    }
}

#[test]
fn a_gpu_that_lacks_a_feature_or_the_memory_leaves_the_run_to_the_processor() {
    let opening = |device| [("count", "3000"), ("device", device)];
    let mut expected = start("plummer", &opening("cpu"), Purpose::NUMBERS);
    steps(&mut expected, 2);
    for adapter in testing::adapters() {
        let lacking =
            testing::device(adapter.clone(), |limits| limits.max_storage_buffers_per_shader_stage = 4);
        let full = testing::device(adapter, |_| {})
            .inspect(|device| device.inject_fault(FaultInjection::Memory(100_000)));
        for (device, cause) in [(lacking, "allows 4 storage buffers"), (full, "out of memory")] {
            let loan = Loan::new(device, false);
            let mut run = start("plummer", &opening("gpu"), Purpose::NUMBERS);
            steps(&mut run, 2);
            assert!(bodies(&run) == bodies(&expected) && device_of(&run) == "cpu");
            assert!(loan.notices()[0].contains(cause), "{:?}", loan.notices());
        }
    }
}
