//! An X server to open the window on, with xdotool for hands.

use crate::common::{Process, masscloud, wait_for};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

const SCREEN: [usize; 2] = [1280, 720];
/// Right of the panel, below the hint and above the status line.
const SKY: [std::ops::Range<usize>; 2] = [330..1280, 70..680];

pub(crate) struct Desktop {
    pub(crate) folder: tempfile::TempDir,
    display: String,
    _server: Process,
}

/// The green channel of the part of the screen where only the scene is.
#[derive(PartialEq)]
pub(crate) struct Sky(Vec<u8>);

impl Sky {
    pub(crate) fn lit(&self) -> f64 {
        self.0.iter().filter(|&&level| level > 40).count() as f64 / self.0.len() as f64
    }

    pub(crate) fn difference(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / self.0.len() as f64
    }
}

impl Desktop {
    pub(crate) fn start() -> Self {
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

    pub(crate) fn xdotool(&self, line: &str) -> String {
        let output = Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().to_owned()
    }

    pub(crate) fn launch(&self, backend: &str) -> (Process, String) {
        self.launch_as(&mut masscloud(self.folder.path()), backend)
    }

    pub(crate) fn show_here<'a>(&self, command: &'a mut Command, backend: &str) -> &'a mut Command {
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env("WGPU_BACKEND", backend)
    }

    pub(crate) fn launch_as(&self, command: &mut Command, backend: &str) -> (Process, String) {
        self.show_here(command, backend);
        let program = Process(command.spawn().unwrap());
        let window = wait_for("a window", || {
            Some(self.xdotool("search --onlyvisible --name .-.masscloud")).filter(|id| !id.is_empty())
        });
        self.xdotool(&format!("windowfocus --sync {window}"));
        (program, window)
    }

    pub(crate) fn quit(&self, mut program: Process) {
        let status = wait_for("the exit", || {
            self.xdotool("key ctrl+q sleep 0.2");
            program.0.try_wait().unwrap()
        });
        assert!(status.success());
    }

    pub(crate) fn drag(&self, [x0, y0]: [u32; 2], [x1, y1]: [u32; 2]) {
        self.xdotool(&format!(
            "mousemove {x0} {y0} sleep 0.6 mousedown 1 sleep 0.6 mousemove {x1} {y1} sleep 0.6 mouseup 1"
        ));
    }

    pub(crate) fn sky(&self) -> Sky {
        // The file is an X window dump, which ends with the pixels.
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &dump[dump.len() - 4 * SCREEN[0] * SCREEN[1]..];
        Sky(SKY[1]
            .clone()
            .flat_map(|y| SKY[0].clone().map(move |x| pixels[4 * (y * SCREEN[0] + x) + 1]))
            .collect())
    }

    /// Waits until the picture passes a test and has stopped changing.
    pub(crate) fn settled(&self, what: &str, test: impl Fn(&Sky) -> bool) -> Sky {
        wait_for(what, || {
            let sky = self.sky();
            std::thread::sleep(Duration::from_millis(700));
            (test(&sky) && sky == self.sky()).then_some(sky)
        })
    }

    /// The newest file with this extension in a folder of the home.
    pub(crate) fn newest(&self, folder: &str, extension: &str) -> Option<PathBuf> {
        let files = std::fs::read_dir(self.folder.path().join(folder)).ok()?.map(|file| file.unwrap().path());
        files.filter(|path| path.extension().is_some_and(|own| own == extension)).max()
    }

    /// Tries until the take that is being recorded holds one more of this text.
    pub(crate) fn until_cued(&self, text: &str, attempt: impl Fn()) {
        let take = || std::fs::read_to_string(self.newest("Videos", "toml")?).ok();
        let count = || take().map_or(0, |take| take.matches(text).count());
        let before = count();
        wait_for(text, || {
            attempt();
            (count() > before).then_some(())
        });
    }

    /// Presses a key once, and waits for its cue.
    pub(crate) fn press_for(&self, key: &str, text: &str) {
        let once = std::sync::Once::new();
        self.until_cued(text, || once.call_once(|| drop(self.xdotool(&format!("key {key}")))));
    }

    pub(crate) fn call(&self, arguments: &[&str]) -> Vec<u8> {
        let output = masscloud(self.folder.path()).args(arguments).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        output.stdout
    }

    pub(crate) fn preferences(&self) -> PathBuf {
        self.folder.path().join("masscloud/preferences.toml")
    }
}
