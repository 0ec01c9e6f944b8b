//! Recording options, the timeline, undo, saving, and takes in the window.

use super::*;

fn small() -> Window {
    Window::open(Request::new("plummer", &[("count", "500")]))
}

#[test]
fn record_takes_the_chosen_options_and_the_guide_frames_the_scene() {
    let mut window = small();
    assert_eq!(window.view().viewport.fit_px, 768.0);
    for label in ["Recording", "9:16", "10 s", "60 fps", "Record"] {
        window.click(label);
    }
    let Some(WindowRequest::Record(options)) = window.0.state().window_request else {
        panic!("it was not asked to record")
    };
    assert_eq!((options.size, options.seconds, options.fps), (Some([1080, 1920]), Some(10.0), 60));
    assert!((300.0..768.0 * 9.0 / 16.0).contains(&window.view().viewport.fit_px));
    for label in ["GIF", "Show panel and pointer"] {
        window.click(label);
    }
    assert!(!window.shows("60 fps") && !window.shows("Built in") && !window.shows("9:16"));
    assert_eq!(window.view().viewport.fit_px, 768.0);
}

#[test]
fn a_whole_drag_is_undone_and_redone_in_one_step() {
    let mut window = small();
    window.slide("G", 1.0);
    window.enter("Mass count", "700");
    let (undo, redo) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
    for (modifiers, expected) in
        [(undo, [500.0, 10.0]), (undo, [500.0, 1.0]), (undo, [500.0, 1.0]), (redo, [500.0, 10.0])]
    {
        window.chord(modifiers, Key::Z);
        assert_eq!(["count", "G"].map(|key| window.number(key)), expected);
    }
}

#[test]
fn one_drag_on_the_timeline_repairs_a_wreck_and_loses_nothing_until_play() {
    let mut window = small();
    window.play(1.0);
    window.click("Sudden");
    window.slide("G", 0.0);
    window.play(1.0);
    let end = window.time();
    window.click("Timeline");
    window.slide("Rewind", 0.25);
    assert!((window.time() / end - 0.25).abs() < 0.01 && window.number("G") == 1.0 && window.shows("paused"));
    window.slide("Rewind", 1.0);
    assert!(window.time() >= end && window.number("G") == 0.1);
    let two_seconds_ago = window.time() - 2.0 * window.number("speed");
    window.press(Key::OpenBracket);
    assert_eq!(window.time(), two_seconds_ago);
}

#[test]
fn keyframes_are_added_flown_edited_and_saved() {
    let (mut window, mut views) = (small(), Vec::new());
    for key in [Key::S, Key::ArrowLeft, Key::T] {
        window.press(key);
        window.press(Key::K);
        views.push(window.view());
    }
    window.click("Keyframe 2");
    assert!(window.view().eye.distance(views[1].eye) < 1e-3);
    let handle = window.0.get_by_label("Keyframe 2").rect().center();
    window.drag(PointerButton::Primary, handle, handle + vec2(200.0, 0.0));
    assert!((window.0.get_by_label("Keyframe 2").rect().center().x - handle.x - 200.0).abs() < 1.0);
    window.click("Even speed");
    assert!(window.0.get_by_label("Keyframe 2").rect().center().distance(handle) < 1.0);
    window.click("Clear");
    window.chord(Modifiers::COMMAND, Key::Z);
    window.enter("Length", "3");
    window.click("Record flight");
    assert!(
        matches!(window.0.state().window_request, Some(WindowRequest::Record(options)) if options.seconds == Some(3.0))
    );
    assert!(window.shows("Stop preview") && window.view().eye.distance(views[2].eye) > 0.1);
    window.0.run_steps(20);
    assert!(!window.shows("Stop preview") && window.view().eye.distance(views[2].eye) < 1e-3);

    let folder = tempfile::tempdir().unwrap();
    window.enter("G", "2");
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.type_path(&folder.path().join("mine"));
    assert!(window.shows("Saved mine.toml") && window.shows("Show in folder"));
    let mut again = Window::open(Request::new(folder.path().join("mine.toml"), &[]));
    again.press(Key::L);
    assert!(again.number("G") == 2.0 && again.shows("Keyframe 3"));
}

#[test]
fn a_run_is_saved_with_its_camera_and_a_file_is_not_replaced_unasked() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), small());
    let path = folder.path().join("a.masscloud");
    std::fs::write(&path, "old").unwrap();
    window.play(0.5);
    window.press(Key::T);
    window.chord(Modifiers::COMMAND, Key::S);
    window.type_path(&path);
    assert!(window.shows("That file exists") && std::fs::read(&path).unwrap() == b"old");
    window.click("Save");
    let again = Window::open(Request::new(&path, &[]));
    assert!(again.shows("paused") && again.view().eye.distance(window.view().eye) < 1e-3);
    assert_eq!(again.time(), window.0.state().worker_state.director.run().time());
}

#[test]
fn a_take_plays_can_be_held_and_gives_way_to_a_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.toml");
    let text = "source = 'plummer'\nset = { count = 500, speed = 0.1 }\n[[cue]]\nat = 0\ncamera.elevation = 0\n\
                [[cue]]\nat = 1\nset.G = 2\n[[cue]]\nat = 2\nset.G = 3\ncamera.elevation = 90\n";
    std::fs::write(&path, text).unwrap();
    let mut window = Window::open(Request::new(&path, &[]));
    window.play(1.0);
    window.press(Key::Space);
    window.play(5.0);
    assert!(window.number("G") == 2.0 && (window.view().forward.z + 0.5f64.sqrt()).abs() < 1e-9);
    window.press(Key::Space);
    window.play(5.0);
    assert!(
        window.shows("The take has ended") && window.shows("paused") && (window.time() - 0.2).abs() < 0.01
    );

    window.click("Replay");
    window.play(0.5);
    window.enter("G", "1.5");
    window.play(5.0);
    assert!(window.number("G") == 1.5 && !window.shows("Take over"));
}

#[test]
fn a_recording_gets_every_star_and_one_frame_for_each_tick_of_its_clock() {
    let (wake, woken) = std::sync::mpsc::channel();
    let director = Director::open(Request::new("plummer", &[("count", "250000"), ("speed", "0.5")])).unwrap();
    let mut worker = Worker::start(WorkerState::new(director).unwrap(), move || _ = wake.send(()));
    worker.send(WorkerRequest::Record(CaptureRequest {
        clip: 1,
        fps: 50,
        frames: Some(6),
        recipe_each_frame: false,
    }));
    let mut times = Vec::new();
    while times.len() < 7 {
        woken.recv().unwrap();
        assert!(worker.receive().unwrap());
        let Some(footage) = worker.take_footage().0 else { continue };
        assert_eq!((footage.ends, footage.recipe.is_some()), (times.len() == 6, times.is_empty()));
        assert!(footage.ends || worker.latest().1.stars.instances.len() == 250_000);
        times.push(footage.time);
        // A slow window.
        std::thread::sleep(std::time::Duration::from_millis(30 * times.len() as u64));
    }
    assert!(times.windows(2).all(|pair| (pair[1] - pair[0] - 0.01).abs() < 1e-12), "{times:?}");
}

#[test]
fn a_step_or_a_frame_of_video_that_would_take_hours_gives_way_to_the_user() {
    let record =
        WorkerRequest::Record(CaptureRequest { clip: 1, fps: 30, frames: None, recipe_each_frame: false });
    let stuck = [(("dt", "1e5"), WorkerRequest::Command(Command::Step)), (("speed", "1e9"), record)].map(
        |(setting, command)| {
            let (wake, woken) = std::sync::mpsc::channel();
            let director = Director::open(Request::new("spheres", &[setting])).unwrap();
            let mut worker_state = WorkerState::new(director).unwrap();
            worker_state.execute(WorkerRequest::Command(Command::Pause(true)), |_| true).unwrap();
            let mut worker = Worker::start(worker_state, move || _ = wake.send(()));
            let plays = matches!(command, WorkerRequest::Record(_));
            worker.send(command);
            worker.send(WorkerRequest::Command(Command::Pause(!plays)));
            (worker, woken)
        },
    );
    for (mut worker, woken) in stuck {
        for _ in 0..5 {
            std::thread::sleep(std::time::Duration::from_millis(100));
            worker.receive().unwrap();
        }
        worker.send(WorkerRequest::Open(Request::new("throw", &[])));
        while worker.latest().0.opening == 0 {
            woken.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
            worker.receive().unwrap();
        }
    }
}

#[test]
fn record_films_a_flight_that_has_been_watched_until_the_camera_is_taken() {
    let mut window = small();
    for label in ["Recording", "5 s", "Timeline", "Turntable"] {
        window.click(label);
    }
    window.0.run_steps(30);
    let landed = window.view();
    window.press(Key::R);
    assert!(window.shows("Stop preview") && window.view().eye.distance(landed.eye) > 0.1);
    assert_eq!(window.0.state().interface.storyboard().seconds(), 5.0);
    for key in [Key::T, Key::R] {
        window.press(key);
    }
    assert!(window.shows("Preview"));
}

#[test]
fn a_saved_scene_is_in_the_menu() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), small());
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.type_path(&folder.path().join("lesson"));
    window.enter("G", "2");
    window.click("Scene");
    window.click("lesson.toml");
    assert_eq!(
        (window.number("G"), window.0.state().worker_state.status().source.title()),
        (1.0, "lesson.toml".to_owned())
    );
}
