//! A monkey at the controls of one running program: the interface, the director, the renderer and the recorder.
//! It counts steps instead of seconds, so a seed always plays the same way.
//!
//! `MASSCLOUD_MONKEY="SEED MOVES" cargo test --release monkey` plays another game.

mod moves;

use crate::app::intent::WindowRequest;
use crate::app::interface::{FrameInputs, Interface};
use crate::app::notice::Notice;
use crate::app::preferences::Preferences;
use crate::app::recorder::{Options, Recorder, WindowCapture};
use crate::app::worker::capture::Capture;
use crate::app::worker::{WorkerRequest, WorkerState};
use crate::base::cancellation;
use crate::base::change::Command;
use crate::base::params::Value;
use crate::base::random::Random;
use crate::director::{Director, Request, Source};
use crate::gpu::Gpu;
use crate::video::{OffscreenRenderer, Staging};
use crate::view::camera::Camera;
use crate::view::frame::Frame;
use egui::{Event, Vec2, vec2};
use moves::Move;
use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const GAME: &str = "MASSCLOUD_MONKEY";
const USUAL_GAME: &str = "1 3000";
/// Set for the process that plays. It has one to itself, so that its memory can be weighed and a hang ended.
const IS_PLAYER: &str = "MASSCLOUD_MONKEY_PLAYS";
const HANG: Duration = Duration::from_secs(120);
const PICTURE: [u32; 2] = [96, 64];
const SCREENS: [Vec2; 4] = [vec2(1280.0, 720.0), vec2(800.0, 600.0), vec2(300.0, 900.0), vec2(8.0, 8.0)];
const FILES: [&str; 5] = ["few.csv", "scan.csv", "series", "saved.masscloud", "saved.toml"];
/// A step is canceled after this many polls of the cancellation test.
const TIMEOUT: u32 = 300;

struct Program {
    gpu: Gpu,
    context: egui::Context,
    interface: Interface,
    worker_state: WorkerState,
    frame: Frame,
    camera: Camera,
    offscreen: OffscreenRenderer,
    recorder: Recorder,
    capture: Option<Capture>,
    screen: Vec2,
    seconds: f64,
    videos: usize,
}

fn impatiently<T>(work: impl FnOnce() -> T) -> T {
    let looks = Cell::new(0);
    cancellation::unless(move || looks.replace(looks.get() + 1) > TIMEOUT, work)
}

impl Program {
    fn start() -> Self {
        std::fs::write("few.csv", "m,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n0,1,0,0,0,1,0\n2,0,3,0,1,0,0\n").unwrap();
        std::fs::create_dir("series").unwrap();
        let table = |scale: usize| {
            String::from_iter((0..150).map(|n| format!("{},{},{}\n", n % 7 * scale, n % 11, n / 9)))
        };
        for (name, scale) in
            [("scan.csv", 1), ("series/a_1.csv", 1), ("series/a_2.csv", 0), ("series/a_3.csv", 9)]
        {
            std::fs::write(name, table(scale)).unwrap();
        }
        let (gpu, context) = (Gpu::headless(None).unwrap(), egui::Context::default());
        let director = Director::open(Request::new("pendulum", &[])).unwrap();
        crate::overlay::install_fonts(&context);
        Self {
            offscreen: OffscreenRenderer::new(&gpu, PICTURE).unwrap(),
            camera: Camera::of(director.run().asked()),
            gpu,
            context,
            interface: Interface::new(Preferences::default()),
            worker_state: WorkerState::new(director).unwrap(),
            frame: Frame::default(),
            recorder: Recorder::default(),
            capture: None,
            screen: SCREENS[0],
            seconds: 0.0,
            videos: 0,
        }
    }

    fn execute(&mut self, command: WorkerRequest) {
        let command = moves::tame(command);
        println!("  {command:?}");
        let outcome = match command {
            WorkerRequest::Command(Command::Step) => {
                impatiently(|| self.worker_state.execute(command, |_| true))
            }
            WorkerRequest::StopRecording => Ok(self.capture.as_mut().and_then(|capture| {
                capture.stopped = true;
                None
            })),
            _ => self.worker_state.execute(command, |_| true),
        };
        if let Err(error) = outcome {
            println!("    {error}");
            self.interface.notify(error.into());
        }
    }

    fn record_or_stop(&mut self) {
        if self.recorder.recording_status().is_some() {
            return self.execute(WorkerRequest::StopRecording);
        }
        let (options, source) = (Options::of(&Preferences::default()), self.worker_state.status().source);
        let started = self.recorder.start(&self.gpu, (options, PICTURE), &source.request.name, Vec::new());
        let Ok(WorkerRequest::Record(order)) = started else { panic!("{started:?}") };
        self.capture = Some(Capture::new(order));
    }

    fn show(&mut self, events: Vec<Event>) {
        let (status, mut reply) = (self.worker_state.status(), None);
        let frame_inputs = FrameInputs {
            status: &status,
            frame: &self.frame,
            canvas_size: [self.screen.x as u32, self.screen.y as u32],
            recording: self.recorder.recording_status(),
            captured: self.capture.is_some(),
            monitor: None,
            film: None,
            finishing: false,
            offer: None,
        };
        self.seconds += 0.1;
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.screen / self.context.zoom_factor()));
        let input = egui::RawInput { events, screen_rect, time: Some(self.seconds), ..Default::default() };
        let mut output =
            self.context.run_ui(input, |ui| reply = Some(self.interface.show(ui, &frame_inputs)));
        output.textures_delta.clear();
        let reply = reply.unwrap();
        self.camera = reply.camera;
        assert!(reply.camera.numbers().iter().all(|(_, number)| number.is_finite()), "{:?}", reply.camera);
        reply.requests.into_iter().for_each(|command| self.execute(command));
        if matches!(reply.window_request, Some(WindowRequest::Record(_))) {
            self.record_or_stop();
        }
    }

    /// What the worker does between two frames.
    fn tick(&mut self, draws: bool) {
        let mut steps = 0..2;
        let played = impatiently(|| self.worker_state.play(1.0 / 30.0, |_| steps.next().is_some()));
        played.unwrap_or_else(|error| println!("    {error}"));
        self.worker_state.director.recover().unwrap();
        self.worker_state.measure();
        let director = &mut self.worker_state.director;
        director.fill(usize::MAX, &mut self.frame);
        for side in director.run().sides() {
            let is_finite = |body: crate::base::bodies::Body| {
                body.position.is_finite() && body.velocity.is_finite() && body.mass.is_finite()
            };
            assert!(side.time().is_finite() && side.model.bodies().all(is_finite), "the state is not finite");
        }
        if let Some(footage) = self.capture.as_mut().map(|capture| capture.footage(director)) {
            self.capture.take_if(|_| footage.ends);
            self.recorder.draw(&self.gpu, &footage, &self.frame, self.camera);
            let window = WindowCapture { picture: self.offscreen.texture(), pointer: None };
            assert!(self.recorder.keep(&self.gpu, footage, &self.camera, &window));
        } else if draws {
            self.offscreen.draw(&self.gpu, &self.frame, &Staging::of(director, self.camera));
        }
        self.gpu.finish().unwrap();
        for notice in self.recorder.notices(true) {
            let Notice::Saved(saved) = notice else { panic!("{notice:?}") };
            Source::open(Request::new(saved.path, &[])).map(drop).unwrap();
            self.videos += 1;
        }
    }

    fn make_a_move(&mut self, random: &mut Random) {
        let actions = self.worker_state.director.run().model().describe().actions;
        let is_long = self.recorder.recording_status().is_some_and(|rolling| rolling.frames > 12);
        // A software driver takes seconds over a step of true gravity, so the monkey does not stay there.
        let run = self.worker_state.director.run();
        let is_slow =
            run.model().is_on_gpu() && run.in_force().value("solver") != Some(&Value::Choice("center"));
        match moves::next(random, &self.worker_state.status(), actions, &FILES, self.screen) {
            _ if is_long => self.record_or_stop(),
            _ if is_slow && random.below(2) == 0 => {
                self.execute(WorkerRequest::Command(Command::set("device", Value::Choice("cpu"))))
            }
            Move::Request(command) => self.execute(command),
            Move::Input(events) => events.into_iter().for_each(|event| self.show(vec![event])),
            Move::Record => self.record_or_stop(),
            Move::Wait if random.below(4) == 0 => {
                self.execute(WorkerRequest::Save(
                    moves::pick(random, &FILES[3..]).into(),
                    self.camera,
                    Default::default(),
                ));
            }
            Move::Wait => self.screen = moves::pick(random, &SCREENS),
        }
        self.tick(random.below(8) == 0);
        self.show(Vec::new());
    }

    /// The megabytes that it holds with the same small scene open.
    fn weigh(&mut self) -> f64 {
        self.execute(WorkerRequest::StopRecording);
        self.execute(WorkerRequest::Open(Request::new("pendulum", &[])));
        self.tick(true);
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse::<f64>().unwrap()
            / 1e3
    }
}

fn play(seed: u64, moves: u64) {
    let (mut program, mut random, mut weights) = (Program::start(), Random::new(seed, 0, 0), Vec::new());
    // The driver keeps the shaders that it has compiled, which is no leak, so each kind is used before any weighing.
    for (name, set) in
        [("galaxy", &[][..]), ("spheres", &[]), ("scan.csv", &[]), ("disk", &[("device", "gpu")])]
    {
        program.execute(WorkerRequest::Open(Request::new(name, set)));
        program.execute(WorkerRequest::Command(Command::Step));
        program.tick(true);
    }
    for number in 1..=moves {
        println!("move {number}");
        let start = std::time::Instant::now();
        program.make_a_move(&mut random);
        if start.elapsed() > HANG / 30 {
            eprintln!(
                "move {number} took {:.0?}, in {}",
                start.elapsed(),
                program.worker_state.status().source.title()
            );
        }
        if number % (moves / 10) == 0 {
            weights.push(program.weigh());
        }
    }
    println!("{moves} moves, {} videos, megabytes {weights:.0?}", program.videos);
    // It levels off slowly, as the driver compiles more shaders, and then wanders by about 25 MB.
    let least = |weights: &[f64]| weights.iter().copied().fold(f64::INFINITY, f64::min);
    assert!(least(&weights[8..]) < least(&weights[4..6]) + 50.0, "its memory grows");
    assert!(program.videos > 0 || moves < 1000);
}

#[test]
fn a_monkey_finds_no_panic_no_hang_no_state_that_is_not_finite_and_no_leak() {
    let game = std::env::var(GAME).unwrap_or(USUAL_GAME.to_owned());
    if std::env::var_os(IS_PLAYER).is_some() {
        let (seed, moves) = game.split_once(' ').unwrap();
        return play(seed.parse().unwrap(), moves.parse().unwrap());
    }
    let home = tempfile::tempdir().unwrap();
    let mut player = std::process::Command::new(std::env::current_exe().unwrap());
    player.args(["a_monkey_finds", "--nocapture"]).current_dir(&home).stdout(Stdio::piped());
    // With no PATH it can start no other program, whatever it clicks on. The allocator keeps no large blocks.
    player.env(IS_PLAYER, "1").env("PATH", "").env("MALLOC_MMAP_THRESHOLD_", "262144");
    let mut player = player.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path()).spawn().unwrap();
    let ((sender, lines), out) = (mpsc::channel(), BufReader::new(player.stdout.take().unwrap()));
    std::thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let mut told = Vec::new();
    let hung = loop {
        match lines.recv_timeout(HANG) {
            Ok(line) => told.push(line),
            Err(end) => break end == RecvTimeoutError::Timeout && player.kill().is_ok(),
        }
    };
    let since_opening = told.iter().rposition(|line| line.starts_with("  Open(")).unwrap_or(0);
    println!("{}", told[since_opening.saturating_sub(4)..].join("\n"));
    assert!(player.wait().unwrap().success(), "game {game} {}", if hung { "hung" } else { "failed" });
}
