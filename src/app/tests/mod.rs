//! The interface through egui_kittest, with a real director behind it.

mod access;
mod bookmarks;
mod composing;
mod files;
mod laboratory;
mod labs;
#[cfg(target_os = "linux")]
mod monkey;
mod plots;
mod recording;

use super::intent::WindowRequest;
use super::interface::{FrameInputs, Interface};
use super::notice::Notice;
use super::preferences::Preferences;
use super::worker::{CaptureRequest, Worker, WorkerRequest, WorkerState};
use crate::base::change::Command;
use crate::base::params::Value;
use crate::director::{Director, Request};
use crate::view::camera::View;
use crate::view::frame::Frame;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

struct TestApp {
    interface: Interface,
    worker_state: WorkerState,
    window_request: Option<WindowRequest>,
    frame: Frame,
    view: Option<View>,
    film: Option<crate::director::SceneFile>,
    offer: Option<Vec<String>>,
}

struct Window(Harness<'static, TestApp>);

const SKY: Pos2 = pos2(900.0, 400.0);

impl Window {
    fn open(request: Request) -> Self {
        let worker_state = WorkerState::new(Director::open(request).unwrap()).unwrap();
        let interface = Interface::new(Preferences::default());
        let show = |ui: &mut egui::Ui, stage: &mut TestApp| {
            stage.worker_state.measure();
            stage.worker_state.director.fill(10, &mut stage.frame);
            let frame_inputs = FrameInputs {
                status: &stage.worker_state.status(),
                frame: &stage.frame,
                canvas_size: [1366, 768],
                recording: None,
                captured: false,
                monitor: None,
                film: None,
                finishing: false,
                offer: stage.offer.as_deref(),
            };
            let reply = stage.interface.show(ui, &frame_inputs);
            (stage.view, stage.window_request) =
                (Some(reply.view), reply.window_request.or(stage.window_request));
            stage.film = reply.film.or(stage.film.take());
            for command in reply.requests {
                let request =
                    if let WorkerRequest::Open(request) = &command { Some(request.clone()) } else { None };
                match stage.worker_state.execute(command, |_| true) {
                    Ok(notice) => notice.into_iter().for_each(|notice| stage.interface.notify(notice)),
                    Err(error) => stage.interface.notify(Notice::refusal(error, request)),
                }
            }
        };
        let stage = TestApp {
            interface,
            worker_state,
            window_request: None,
            frame: Frame::default(),
            view: None,
            film: None,
            offer: None,
        };
        let mut window = Self(Harness::builder().with_size(vec2(1366.0, 768.0)).build_ui_state(show, stage));
        window.settle();
        window
    }

    fn galaxy() -> Self {
        Self::open(Request::new("galaxy", &[]))
    }

    fn settle(&mut self) {
        self.0.run_steps(6);
    }

    fn shows(&self, label: &str) -> bool {
        self.0.query_all_by_label_contains(label).next().is_some()
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    /// Presses a control that may have to be scrolled to.
    fn activate(&mut self, label: &str) {
        self.0.get_by_label(label).click_accesskit();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        for event in [Event::PointerMoved(from), press(from, true), Event::PointerMoved(to), press(to, false)]
        {
            self.0.event(event);
            self.0.step();
        }
        self.settle();
    }

    fn slide(&mut self, label: &str, place: f32) {
        let track = self.0.get_by_role_and_label(Role::Slider, label).rect().shrink2(vec2(8.0, 0.0));
        self.drag(PointerButton::Primary, track.center(), track.lerp_inside(vec2(place, 0.5)));
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).click();
        self.settle();
        self.0.event(Event::Text(text.to_owned()));
        self.press(Key::Enter);
    }

    fn scroll(&mut self, at: Pos2) {
        self.0.hover_at(at);
        self.settle();
        self.0.event(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: vec2(0.0, 3.0),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        });
        self.settle();
    }

    fn play(&mut self, seconds: f64) {
        self.0.state_mut().worker_state.play(seconds, |_| true).unwrap();
        self.settle();
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Answers the file dialog.
    fn type_path(&mut self, path: &std::path::Path) {
        self.chord(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(path.to_str().unwrap().to_owned()));
        self.press(Key::Enter);
    }

    fn time(&self) -> f64 {
        self.0.state().worker_state.director.shown_time()
    }

    fn number(&self, key: &str) -> f64 {
        self.0.state().worker_state.director.run().in_force().value(key).unwrap().as_number().unwrap()
    }

    fn view(&self) -> View {
        self.0.state().view.unwrap()
    }
}

#[test]
fn the_first_screen_has_three_sliders_and_each_section_fits_when_opened() {
    let mut window = Window::galaxy();
    assert_eq!(window.0.query_all_by_role(Role::Slider).count(), 3);
    assert!(window.shows("Record") && !window.shows("Rewind") && !window.shows("1080p"));
    assert!(!window.shows("Re-form") && !window.shows("Units"));
    for (section, control) in
        [("Shape", "Twist"), ("Look", "Exposure"), ("Camera", "Auto-orbit"), ("Physics", "Softening")]
    {
        assert!(!window.shows(control));
        window.click(section);
        assert!(window.0.get_by_role_and_label(Role::Slider, control).rect().bottom() < 768.0, "{section}");
        window.click(section);
    }
}

#[test]
fn the_large_sliders_are_logarithmic_and_take_typed_values() {
    let mut window = Window::galaxy();
    window.slide("Mass count", 0.2);
    window.slide("G", 1.0);
    assert_eq!((window.number("count"), window.number("G")), (1000.0, 10.0));
    window.slide("G", 0.505);
    assert_eq!(window.number("G"), 1.0);

    window.enter("Mass count", "12,345");
    window.enter("G", "2.5");
    assert_eq!((window.number("count"), window.number("G")), (12_345.0, 2.5));
    window.enter("G", "-1");
    assert!(window.shows("G must be a number from 0") && window.number("G") == 2.5);
    window.click("Reset G");
    assert_eq!(window.number("G"), 1.0);
    window.click("Reset all");
    assert_eq!(window.number("count"), 200_000.0);
}

#[test]
fn sudden_offers_re_form_and_the_transport_works() {
    let mut window = Window::galaxy();
    window.click("Step");
    let time = window.0.state().worker_state.director.shown_time();
    assert!(time == window.number("dt") && window.shows("paused"));
    window.click("Sudden");
    window.click("Re-form");
    assert_eq!(window.0.state().worker_state.director.shown_time(), time);
    window.click("Restart");
    window.press(Key::Space);
    assert!(window.0.state().worker_state.director.shown_time() == 0.0 && window.shows("Pause"));
}

#[test]
fn the_pointer_moves_the_camera_but_not_through_the_panel() {
    let mut window = Window::galaxy();
    let start = window.view();
    window.scroll(pos2(150.0, 300.0));
    window.drag(PointerButton::Primary, pos2(18.0, 290.0), SKY);
    assert!(window.view() == start && window.shows("Drag to turn"));

    window.scroll(SKY);
    assert!(window.view().zoom > 1.5 && !window.shows("Drag to turn"));
    window.drag(PointerButton::Primary, SKY, SKY + vec2(100.0, 0.0));
    assert!((window.view().right.angle_between(start.right).to_degrees() - 30.0).abs() < 0.1);
    let center = |window: &Window| {
        window.view().project(window.view().eye + window.view().forward * window.view().distance)
    };
    let (pivot, before) =
        (window.view().eye + window.view().forward * window.view().distance, center(&window).unwrap());
    window.drag(PointerButton::Secondary, SKY, SKY + vec2(40.0, -70.0));
    assert!(window.view().project(pivot).unwrap().distance(before + glam::DVec2::new(40.0, -70.0)) < 0.5);
    window.press(Key::Home);
    assert!(window.view().eye.distance(start.eye) < 1e-3);
}

#[test]
fn keys_do_what_the_sheet_says() {
    let mut window = Window::galaxy();
    window.press(Key::T);
    assert!(window.view().forward.z < -0.9999);
    window.press(Key::S);
    assert!(window.view().forward.z.abs() < 1e-3);
    window.press(Key::Num1);
    window.press(Key::Num4);
    window.press(Key::O);
    assert_eq!(["count", "G", "camera.orbit"].map(|key| window.number(key)), [100_000.0, 1.25, 4.0]);
    window.press(Key::H);
    assert!(!window.shows("Mass count"));
    window.press(Key::F1);
    assert!(window.shows("Hide or show the panel"));
}

#[test]
fn a_file_opens_paused_and_its_units_change_in_one_click() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stars.csv");
    std::fs::write(&path, "1,2,3\n4,5,6\n-1,0,2\n").unwrap();
    let mut window = Window::galaxy();
    for (typed, expected) in
        [("nowhere.csv", "There is no file nowhere.csv"), (path.to_str().unwrap(), "start at rest")]
    {
        window.chord(Modifiers::COMMAND, Key::O);
        window.type_path(typed.as_ref());
        assert!(window.shows(expected), "{expected}");
    }
    assert!(window.shows("3 bodies") && window.shows("paused") && !window.shows("Shape"));
    window.0.get_by_role_and_label(Role::ComboBox, "Units").click();
    window.settle();
    window.click("km");
    assert_eq!(window.number("G"), 6.6743e-20);
    window.slide("G", 0.0);
    assert_eq!(window.number("G"), 6.67e-21);
    window.click("Scene");
    window.activate("Cold collapse");
    assert!(window.shows("200,000 bodies"));
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_leaves_the_scene_running() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::galaxy());
    for (text, expected) in
        [("1 2 3\n4 x 6\n7 8 9", ["line 2", "200,000 bodies"]), ("1 2 3\n4 5 6", ["paused", "2 bodies"])]
    {
        let path = folder.path().join("dropped.txt");
        std::fs::write(&path, text).unwrap();
        window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
        window.settle();
        assert!(expected.iter().all(|text| window.shows(text)), "{expected:?}");
    }
}

#[test]
fn a_pasted_file_opens_and_other_text_does_nothing() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::galaxy());
    std::fs::write(folder.path().join("a b.txt"), "1 2 3\n4 5 6").unwrap();
    let uri = format!("file://{}/a%20b.txt\r\n", folder.path().display());
    for (text, expected) in [("kepler".to_owned(), "200,000 bodies"), (uri, "2 bodies")] {
        window.0.input_mut().events.push(egui::Event::Paste(text));
        window.settle();
        assert!(window.shows(expected), "{expected}");
    }
}

#[test]
fn the_worker_shows_a_drag_at_once_and_then_does_it() {
    let (wake, woken) = std::sync::mpsc::channel();
    let mut worker = Worker::start(
        WorkerState::new(Director::open(Request::new("galaxy", &[])).unwrap()).unwrap(),
        move || _ = wake.send(()),
    );
    for count in [300_000, 100, 5000] {
        worker.send(WorkerRequest::Command(Command::set("count", Value::Whole(count))));
        assert_eq!(worker.latest().0.settings.value("count"), Some(&Value::Whole(count)));
    }
    while worker.latest().0.count != 5000 {
        woken.recv().unwrap();
        assert!(worker.receive().unwrap());
        assert_eq!(worker.latest().0.settings.value("count"), Some(&Value::Whole(5000)));
    }
    assert_eq!(worker.latest().1.stars.instances.len(), 5000);
}

#[test]
fn true_gravity_is_switched_on_in_the_panel_and_the_plots_follow() {
    let mut window = Window::open(Request::new("galaxy", &[("count", "3000")]));
    window.click("Physics");
    assert!(!window.shows("Tolerance") && !window.shows("Re-form") && !window.shows("Force error"));
    window.click("Accuracy plots");
    window.play(0.2);
    let measured = |window: &Window| window.0.state().worker_state.status().measured.unwrap().remove(0);
    assert!(window.shows("Virial ratio") && measured(&window).force_error.unwrap() > 0.3);
    window.press(Key::Space);
    window.click("Tree");
    assert!(window.shows("Tolerance") && window.shows("out of equilibrium"));
    assert!(measured(&window).force_error.unwrap() < 1e-3);
    window.click("Re-form");
    let last = *measured(&window).readings.last().unwrap();
    assert!(
        last.since == 0.0 && last.energy_drift.abs() < 1e-3 && (last.virial_ratio - 1.0).abs() < 0.05,
        "{last:?}"
    );
    window.click("Start the plots afresh");
    assert!(
        measured(&window).readings.iter().all(|reading| reading.since > 0.0 && reading.energy_drift == 0.0)
    );
    window.press(Key::A);
    assert!(!window.shows("Virial ratio") && !window.shows("Re-form"));
}

#[test]
fn a_preset_takes_back_the_sliders_that_follow_it() {
    let mut window = Window::open(Request::new("collision", &[("count", "500"), ("pericenter", "6.5")]));
    window.click("Shape");
    window.click("Cartwheel");
    let pericenter = window.0.state().worker_state.status().settings.value("pericenter").unwrap().as_number();
    assert!(pericenter.unwrap() < 0.1);
}
