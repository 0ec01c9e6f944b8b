use super::*;
use crate::base::objects::{Object, ObjectKind};
use crate::director::{Container, Player, Source};
use crate::models::Purpose;
use glam::DVec3;

fn small(name: &str) -> Window {
    Window::open(Request::new(name, &[("count", "1500")]))
}

fn objects(window: &Window) -> Vec<Object> {
    window.0.state().worker_state.status().objects()
}

fn on_screen(window: &Window, point: DVec3) -> Pos2 {
    let frame = &window.0.state().frame;
    let pixel = window.view().project((point - frame.center) / frame.home_radius).unwrap();
    pos2(pixel.x as f32, pixel.y as f32)
}

#[test]
fn objects_are_added_dragged_typed_duplicated_deleted_and_undone() {
    let mut window = small("custom");
    let first = objects(&window);
    assert!(window.shows("paused"));
    window.click("Add…");
    window.click("Dwarf");
    assert_eq!(objects(&window)[2].kind, ObjectKind::Dwarf);

    let (view, goal) = (window.view(), first[0].position + DVec3::new(-2.0, 3.0, 0.0));
    window.drag(PointerButton::Primary, on_screen(&window, first[0].position), on_screen(&window, goal));
    assert!(objects(&window)[0].position.distance(goal) < 0.02 && window.view().forward == view.forward);
    window.enter("Mass", "0.75");
    window.click("Real units");
    window.enter("Size", "6");
    window.click("Circular");
    window.enter("Pericenter", "900");
    assert!(window.shows("The pericenter must be from 0"));
    window.enter("Mass", "-1");
    assert!(window.shows("mass must be a number above 0"));
    let edited = objects(&window)[0];
    assert!((edited.mass, edited.size) == (0.75, 2.0) && edited.velocity != first[0].velocity);

    window.click("Duplicate");
    assert_eq!(objects(&window)[3].size, 2.0);
    window.press(Key::Delete);
    assert_eq!(objects(&window).len(), 3);
    (0..8).for_each(|_| window.chord(Modifiers::COMMAND, Key::Z));
    assert_eq!(objects(&window), first);

    // The design is there again after another scene.
    window.chord(Modifiers::COMMAND, Key::Y);
    for scene in ["Classic 1995", "Compose your own"] {
        window.press(Key::G);
        window.activate(scene);
    }
    assert_eq!(objects(&window).len(), 3);
}

#[test]
fn a_collision_becomes_a_list_at_its_first_edit_and_a_throw_is_undone_and_restarted() {
    let mut window = small("collision");
    window.click("Objects");
    window.click("2 Spiral");
    window.enter("Mass", "0.2");
    assert!(window.shows("1 Spiral") && objects(&window)[1].mass == 0.2 && window.number("count") == 1500.0);

    let mut window = small("galaxy");
    assert!(!window.shows("Objects"));
    window.play(0.5);
    window.press(Key::Num8);
    window.press(Key::Enter);
    window.press(Key::Escape);
    let count = window.number("count");
    assert!(count > 1500.0 && window.shows("Objects"));
    window.press(Key::Backspace);
    assert_eq!(window.number("count"), 1500.0);
    window.play(0.6);
    assert_eq!(window.number("count"), count);
    window.chord(Modifiers::COMMAND, Key::Z);
    window.play(0.6);
    assert!(window.number("count") == 1500.0 && objects(&window).is_empty());
}

#[test]
fn a_recording_from_the_start_has_the_moments_titles_and_changes() {
    let mut window = small("galaxy");
    window.press(Key::J);
    window.play(1.0);
    window.enter("G", "2");
    window.play(1.0);
    window.press(Key::Space);
    window.press(Key::J);
    window.enter("Second of the keyframe", "5");
    assert_eq!(window.0.state().interface.storyboard().seconds(), 5.0);
    window.click("Add title");
    window.0.event(Event::Text("Stronger".to_owned()));
    window.press(Key::Enter);
    assert_eq!(window.0.state().interface.storyboard().titles[0].text, "Stronger");
    window.click("Record from the start");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.toml");
    std::fs::write(&path, window.0.state().film.as_ref().unwrap().text(Container::SceneFile(&path))).unwrap();
    let mut director = Director::new(Source::open(Request::new(path, &[])).unwrap(), Purpose::VIDEO).unwrap();
    let mut player = Player::new(&mut director).unwrap();
    player.advance(&mut director, 4.0, |_| true).unwrap();
    assert_eq!(player.title_overlay().titles[0].0.text, "Stronger");
    player.advance(&mut director, 5.0, |_| true).unwrap();
    assert!(player.has_ended() && director.shown_time() == window.time());
    assert!(
        director.run().model().bodies().eq(window.0.state().worker_state.director.run().model().bodies())
    );
}

#[test]
fn story_goes_through_the_marked_events_and_its_preview_moves_the_clock() {
    let mut window = small("collision");
    window.press(Key::L);
    window.click("Story");
    assert!(window.shows("Nothing has happened yet"));
    window.play(9.0);
    let end = window.time();
    window.click("First pass");
    let pass = window.time();
    assert!((30.0..45.0).contains(&pass));
    window.click("Story");
    let storyboard = window.0.state().interface.storyboard().clone();
    let times =
        Vec::from_iter(storyboard.flight.as_ref().unwrap().keyframes().iter().map(|key| key.time.unwrap()));
    assert!(times[0] == 0.0 && (times[1] - pass).abs() < 0.01 && storyboard.seconds() == 15.0);
    assert!(storyboard.titles.iter().any(|title| title.text == "First pass") && window.shows("Myr"));
    assert!(window.time() < pass);
    window.0.run_steps(150);
    assert!(window.time() > end && window.shows("Preview"));

    // An event that is put much earlier takes the keyframes before it along, and its title too.
    window.click("Keyframe 3");
    window.enter("Second of the keyframe", "2");
    window.click("Circle from here");
    let edited = window.0.state().interface.storyboard().clone();
    let (flight, title) =
        (edited.flight.unwrap(), edited.titles.iter().find(|title| title.text == "First pass").unwrap());
    let seconds = flight.keyframe_seconds();
    assert!(
        seconds[1] < 1.5 && seconds[2..] == [2.0, 15.0] && (title.start..title.end).contains(&seconds[1]),
        "{seconds:?}"
    );
    assert!(flight.camera_at(15.0).azimuth_deg - flight.camera_at(2.0).azimuth_deg > 120.0);
    (0..3).for_each(|_| window.chord(Modifiers::COMMAND, Key::Z));
    assert_eq!(*window.0.state().interface.storyboard(), Default::default());
}

#[test]
fn a_playlist_is_put_together_played_in_a_loop_and_saved() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(Request::new("kepler", &[])));
    window.click("Playlist");
    window.click("Add this scene");
    window
        .0
        .state_mut()
        .worker_state
        .execute(WorkerRequest::Open(Request::new("pendulum", &[])), |_| true)
        .unwrap();
    window.settle();
    window.click("Add this scene");
    window.enter("Length of clip 1", "2");
    window.click("Move up clip 2");
    window.click("Loop");
    window.activate("Save…");
    window.type_path(&folder.path().join("reel"));
    assert_eq!(Source::open(Request::new(folder.path().join("reel.toml"), &[])).unwrap().seconds(), 12.0);
    window.activate("Play all");
    let scenes = [9.0, 2.0, 2.0].map(|seconds| {
        window.play(seconds);
        window.0.state().worker_state.status().source.title()
    });
    assert!(scenes[0] != scenes[1] && scenes[0] == scenes[2], "{scenes:?}");
}

#[test]
fn the_shape_of_a_video_turns_the_picture_and_4k_and_any_size_are_offered() {
    let mut window = small("galaxy");
    let size =
        |window: &Window| crate::app::recorder::Options::of(&window.0.state().interface.preferences).size;
    window.click("Recording");
    window.click("9:16");
    window.click("4K");
    assert!(size(&window) == Some([2160, 3840]) && window.number("camera.roll").abs() >= 60.0);
    window.click("Other");
    window.enter("Pixels", "2560x1440");
    assert!(size(&window) == Some([2560, 1440]) && window.number("camera.roll") == 0.0);
}

#[test]
fn the_gallery_has_headings_and_space_works_as_soon_as_it_closes() {
    let mut window = small("galaxy");
    window.press(Key::G);
    assert!(
        ["Galaxies", "Labs", "Comparisons"].iter().all(|heading| window.0.query_by_label(heading).is_some())
    );
    window.press(Key::ArrowRight);
    for key in [Key::Enter, Key::Space] {
        window.0.key_press(key);
        window.0.step();
    }
    window.settle();
    assert!(window.shows("paused"));

    // A scene may take a while to open.
    let (wake, woken) = std::sync::mpsc::channel();
    let state = WorkerState::new(Director::open(Request::new("kepler", &[])).unwrap()).unwrap();
    let mut worker = Worker::start(state, move || _ = wake.send(()));
    worker.send(WorkerRequest::Open(Request::new("galaxy", &[])));
    worker.send(WorkerRequest::Command(Command::Pause(true)));
    while worker.latest().0.is_awaited {
        woken.recv().unwrap();
        worker.receive().unwrap();
    }
    assert!(worker.latest().0.paused && worker.latest().0.count == 200_000);
}
