//! The window under Weston, judged by the Wayland requests that it makes.

use crate::common::{Process, masscloud, wait_for};
use std::fs::{self, File};
use std::process::{Command, Stdio};

#[test]
fn on_a_small_screen_it_opens_maximized_and_a_lost_device_leaves_one_window() {
    let folder = tempfile::tempdir().unwrap();
    let (home, mut server) = (folder.path(), Command::new("weston"));
    server.args(
        "--backend=headless-backend.so --use-pixman --no-config --socket=test --width=1280 --height=720"
            .split(' '),
    );
    let _server = Process(
        server.env("XDG_RUNTIME_DIR", home).stderr(Stdio::null()).spawn().expect("Weston is installed"),
    );
    wait_for("Weston", || home.join("test").exists().then_some(()));

    let mut command = masscloud(home);
    command
        .args(["--set", "device=gpu", "--set", "speed=5", "--set", "count=5000"])
        .stderr(File::create(home.join("log")).unwrap());
    command.env("XDG_RUNTIME_DIR", home).env("WAYLAND_DISPLAY", "test").env("WAYLAND_DEBUG", "1");
    let mut program =
        Process(command.env("WGPU_BACKEND", "vulkan").env("MASSCLOUD_GPU_FAULT", "lost").spawn().unwrap());
    let log = wait_for("frames in a second window", || {
        let log = fs::read_to_string(home.join("log")).unwrap();
        let messages = Vec::from_iter(log.lines().filter(|line| !line.starts_with('[')));
        assert!(program.0.try_wait().unwrap().is_none(), "it has ended: {messages:#?}");
        assert!(log.matches(".get_toplevel(").count() <= 2, "it opened a third window: {messages:#?}");
        let has_frames = log.split(".get_toplevel(").nth(2)?.matches(".attach(").count() > 20;
        has_frames.then_some(log)
    });
    let count = |request: &str| {
        log.lines().filter(|line| line.contains("-> xdg_toplevel") && line.contains(request)).count()
    };
    assert!(count(".set_maximized(") > 0);
    assert_eq!(log.matches(".get_toplevel(").count() - count(".destroy("), 1);
}
