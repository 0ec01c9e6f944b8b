//! A real window under Xvfb, driven by xdotool and judged by its pixels.

use crate::videos::{decode, frame_count, probe, psnr};
use crate::{Process, masscloud, wait_for};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

const SCREEN: [usize; 2] = [1280, 720];
/// Right of the panel, below the hint and above the status line.
const SKY: [std::ops::Range<usize>; 2] = [330..1280, 70..680];

struct Desktop {
    folder: tempfile::TempDir,
    display: String,
    _server: Process,
}

/// The green channel of the part of the screen where only the scene is.
#[derive(PartialEq)]
struct Sky(Vec<u8>);

impl Sky {
    fn lit(&self) -> f64 {
        self.0.iter().filter(|&&level| level > 40).count() as f64 / self.0.len() as f64
    }

    fn difference(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / self.0.len() as f64
    }
}

impl Desktop {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1280x720x24",
                "-fbdir",
            ])
            .arg(folder.path());
        let mut server = Process(server.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { folder, display: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, line: &str) -> String {
        let output = Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().to_owned()
    }

    fn launch(&self, backend: &str) -> (Process, String) {
        self.launch_as(&mut masscloud(self.folder.path()), backend)
    }

    fn launch_as(&self, command: &mut Command, backend: &str) -> (Process, String) {
        command
            .env("DISPLAY", &self.display)
            .env("HOME", self.folder.path())
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env("WGPU_BACKEND", backend);
        let program = Process(command.spawn().unwrap());
        let window = wait_for("a window", || {
            Some(self.xdotool("search --name galaxy.-.masscloud")).filter(|id| !id.is_empty())
        });
        self.xdotool(&format!("windowfocus --sync {window}"));
        (program, window)
    }

    fn drag(&self, [x0, y0]: [u32; 2], [x1, y1]: [u32; 2]) {
        self.xdotool(&format!(
            "mousemove {x0} {y0} sleep 0.6 mousedown 1 sleep 0.6 mousemove {x1} {y1} sleep 0.6 mouseup 1"
        ));
    }

    fn sky(&self) -> Sky {
        // The file is an X window dump, which ends with the pixels.
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &dump[dump.len() - 4 * SCREEN[0] * SCREEN[1]..];
        Sky(SKY[1]
            .clone()
            .flat_map(|y| SKY[0].clone().map(move |x| pixels[4 * (y * SCREEN[0] + x) + 1]))
            .collect())
    }

    /// Waits until the picture passes a test and has stopped changing.
    fn settled(&self, what: &str, test: impl Fn(&Sky) -> bool) -> Sky {
        wait_for(what, || {
            let sky = self.sky();
            std::thread::sleep(Duration::from_millis(700));
            (test(&sky) && sky == self.sky()).then_some(sky)
        })
    }

    /// The newest file with this extension in a folder of the home.
    fn newest(&self, folder: &str, extension: &str) -> Option<PathBuf> {
        let files = std::fs::read_dir(self.folder.path().join(folder)).ok()?.map(|file| file.unwrap().path());
        files.filter(|path| path.extension().is_some_and(|own| own == extension)).max()
    }

    /// Tries until the take that is being recorded holds one more of this text.
    fn until_cued(&self, text: &str, attempt: impl Fn()) {
        let take = || std::fs::read_to_string(self.newest("Videos", "toml")?).ok();
        let count = || take().map_or(0, |take| take.matches(text).count());
        let before = count();
        wait_for(text, || {
            attempt();
            (count() > before).then_some(())
        });
    }

    /// Presses a key once, and waits for its cue.
    fn press_for(&self, key: &str, text: &str) {
        let once = std::sync::Once::new();
        self.until_cued(text, || once.call_once(|| drop(self.xdotool(&format!("key {key}")))));
    }

    fn call(&self, arguments: &[&str]) -> Vec<u8> {
        let output = masscloud(self.folder.path()).args(arguments).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        output.stdout
    }

    fn preferences(&self) -> PathBuf {
        self.folder.path().join("masscloud/preferences.toml")
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool: tests/run"]
fn a_real_window_is_turned_zoomed_tuned_and_remembered() {
    let desktop = Desktop::start();
    let (mut program, window) = desktop.launch("vulkan");
    let first = wait_for("the galaxy", || Some(desktop.sky()).filter(|sky| sky.lit() > 0.2));
    wait_for("it to turn", || (desktop.sky().difference(&first) > 2.0).then_some(()));
    desktop.xdotool("key space");
    let paused = desktop.settled("the pause", |_| true);

    desktop.drag([800, 500], [900, 400]);
    desktop.settled("a flatter view", |sky| sky.lit() < 0.7 * paused.lit());
    desktop.xdotool("key Home");
    desktop.settled("the first view", |sky| sky.difference(&paused) < 0.2);
    desktop.xdotool("mousemove 800 360 sleep 0.6 click --repeat 5 5");
    let far = desktop.settled("zooming out", |sky| sky.lit() < 0.45 * paused.lit());

    // G from 1 to about 2 halves the galaxy's width, and the slider snaps back to 1.
    desktop.drag([162, 248], [200, 248]);
    desktop.settled("a stronger G", |sky| (0.15..0.35).contains(&(sky.lit() / far.lit())));
    desktop.drag([200, 248], [163, 248]);
    desktop.settled("the first G", |sky| sky.difference(&far) < 0.2);
    desktop.drag([202, 170], [20, 170]);
    desktop.settled("a hundred stars", |sky| (1e-4..0.01).contains(&sky.lit()));

    for size in ["1 1", "6000 3000", "1000 700"] {
        desktop.xdotool(&format!("windowsize {window} {size} sleep 1"));
    }
    desktop.xdotool(&format!(
        "windowunmap --sync {window} sleep 0.5 windowmap --sync {window} windowfocus --sync {window}"
    ));
    desktop.settled("the stars again", |sky| sky.lit() > 1e-4);
    desktop.xdotool("key ctrl+q");
    assert!(wait_for("the exit", || program.0.try_wait().unwrap()).success());
    assert!(std::fs::read_to_string(desktop.preferences()).unwrap().contains("hint_used = true"));

    // The size is remembered and the count is not.
    let (_program, window) = desktop.launch("gl");
    assert!(desktop.xdotool(&format!("getwindowgeometry {window}")).contains("1000x700"));
    wait_for("a whole galaxy", || (desktop.sky().lit() > 0.2).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ffmpeg: tests/run"]
fn a_take_performed_in_a_real_window_replays_to_the_same_state_and_pictures() {
    let desktop = Desktop::start();
    std::fs::create_dir(desktop.folder.path().join("masscloud")).unwrap();
    std::fs::write(desktop.preferences(), "'record.quality' = 'High'").unwrap();
    let (mut program, window) = desktop.launch("vulkan");
    wait_for("the galaxy", || (desktop.sky().lit() > 0.2).then_some(()));
    desktop.xdotool("key 1 key o key l sleep 1");
    desktop.press_for("r", "count = 100000");
    desktop.until_cued("set = { G = ", || desktop.drag([162, 248], [180, 248]));
    desktop.until_cued(", elevation = ", || desktop.drag([800, 300], [860, 340]));
    desktop.press_for("space", "pause = true");
    desktop.until_cued("rewind = ", || desktop.drag([1000, 601], [450, 601]));
    desktop.xdotool(&format!("windowsize {window} 1000 640"));
    desktop.press_for("space", "pause = false");
    desktop.press_for("4", "set = { G = ");
    desktop.press_for("space", "pause = true");
    desktop.xdotool("key r");
    let video = wait_for("the video", || desktop.newest("Videos", "mp4"));
    desktop.xdotool("key p");
    let picture = wait_for("the picture", || desktop.newest("Pictures", "png"));
    wait_for("the saved run", || {
        desktop.xdotool("key ctrl+s sleep 2 key Return sleep 2");
        desktop.newest("", "masscloud")
    });

    // Closing the window finishes a recording.
    desktop.xdotool("key r");
    let second = wait_for("a second take", || {
        desktop.newest("Videos", "toml").filter(|take| *take != video.with_extension("toml"))
    });
    desktop.xdotool("sleep 1 key ctrl+q");
    assert!(wait_for("the exit", || program.0.try_wait().unwrap()).success());
    assert!(frame_count(&second.with_extension("mp4")) > 0);

    let take = video.with_extension("toml");
    let [take, video_name, picture] = [&take, &video, &picture].map(|path| path.to_str().unwrap());
    let states = ["galaxy.masscloud", take, video_name, picture].map(|source| {
        desktop.call(&["run", source, "--steps", "0", "--out", "end.csv"]);
        std::fs::read(desktop.folder.path().join("end.csv")).unwrap()
    });
    assert!(states.iter().all(|state| *state == states[0]));

    assert_eq!([&probe(&video)["width"], &probe(&video)["height"]], [1280, 720]);
    desktop.call(&["render", take, "--out", "again.mp4", "--quality", "high", "--quiet"]);
    let [live, again] =
        [video, desktop.folder.path().join("again.mp4")].map(|path| decode(&path, "format=gray"));
    assert_eq!(live.len(), again.len());
    assert!(
        live.chunks(1280 * 720).zip(again.chunks(1280 * 720)).all(|(live, again)| psnr(live, again) > 40.0)
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool: tests/run"]
fn a_window_whose_adapter_is_lost_opens_again_and_the_run_goes_on() {
    let desktop = Desktop::start();
    let mut command = masscloud(desktop.folder.path());
    command.args(["--set", "device=gpu", "--set", "speed=5"]).env("MASSCLOUD_GPU_FAULT", "lost");
    let (mut program, first) = desktop.launch_as(&mut command, "vulkan");
    let second = wait_for("another window", || {
        Some(desktop.xdotool("search --name galaxy.-.masscloud")).filter(|id| !id.is_empty() && *id != first)
    });
    let sky = wait_for("the galaxy", || Some(desktop.sky()).filter(|sky| sky.lit() > 0.2));
    wait_for("it to turn", || (desktop.sky().difference(&sky) > 2.0).then_some(()));
    desktop.xdotool(&format!("windowfocus --sync {second} key ctrl+q"));
    assert!(wait_for("the exit", || program.0.try_wait().unwrap()).success());
}
