//! A real window under Xvfb, driven by xdotool and judged by its pixels.

use crate::masscloud;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const SCREEN: [usize; 2] = [1280, 720];
/// Right of the panel, below the hint and above the status line.
const SKY: [std::ops::Range<usize>; 2] = [330..1280, 70..680];

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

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

fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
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
        let mut command = masscloud(self.folder.path());
        command
            .env("DISPLAY", &self.display)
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
