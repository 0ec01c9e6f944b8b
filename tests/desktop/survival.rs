//! The window when things go wrong around it.

use crate::common::folder::assert_refused;
use crate::common::{Process, masscloud, wait_for};
use crate::screen::Desktop;
use crate::videos::frame_count;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

fn wait_for_stars(desktop: &Desktop) {
    wait_for("the galaxy", || (desktop.sky().lit() > 0.2).then_some(()));
}

fn bookmarks(desktop: &Desktop) -> Vec<PathBuf> {
    let folders =
        desktop.folder.path().join(".local/state/masscloud/windows").read_dir().into_iter().flatten();
    folders.map(|folder| folder.unwrap().path().join("bookmark.toml")).filter(|path| path.exists()).collect()
}

#[test]
fn a_kill_while_it_saves_and_records_spares_the_older_files_and_the_next_launch_goes_back() {
    let desktop = Desktop::start();
    let home = desktop.folder.path();
    let (mut program, _) = desktop.launch("vulkan");
    wait_for_stars(&desktop);
    desktop.press_for("r", "count = 200000");
    desktop.xdotool("key r");
    let video = wait_for("the video", || desktop.newest("Videos", "mp4"));
    desktop.call(&["run", "throw", "--steps", "1", "--out", "old.masscloud"]);
    let older = [video.clone(), home.join("old.masscloud")].map(|path| (fs::read(&path).unwrap(), path));

    // Enough bodies that saving takes a while.
    desktop.xdotool("key space key 4 sleep 0.5 key --delay 500 2 2 2 key r");
    wait_for("a bookmark", || {
        let text = fs::read_to_string(bookmarks(&desktop).pop()?).ok()?;
        (text.contains("count = 1600000") && text.contains("cut off")).then_some(())
    });
    desktop.xdotool("key ctrl+s sleep 3 key ctrl+a type old.masscloud");
    let is_saving = || {
        let mut files = home.read_dir().unwrap().flatten();
        files.any(|file| {
            file.file_name().to_string_lossy().starts_with(".masscloud-")
                && file.metadata().is_ok_and(|file| file.len() > 0)
        })
    };
    std::thread::scope(|scope| {
        let killer = scope.spawn(|| {
            assert!((0..90_000).any(|_| (std::thread::sleep(Duration::from_millis(1)), is_saving()).1));
            program.0.kill().and_then(|()| program.0.wait()).unwrap();
        });
        // The second Return agrees to replace the file.
        while !killer.is_finished() {
            desktop.xdotool("key Return sleep 1");
        }
    });
    assert!(older.iter().all(|(bytes, path)| fs::read(path).unwrap() == *bytes) && frame_count(&video) > 0);
    let report = |source: &PathBuf| -> serde_json::Value {
        serde_json::from_slice(&desktop.call(&["run", source.to_str().unwrap(), "--steps", "0", "--json"]))
            .unwrap()
    };
    let cut_off = report(&desktop.newest("Videos", "toml").unwrap());
    assert!(cut_off["count"] == 1_600_000 && cut_off["settings"]["G"] == 1.25);

    let (program, _) = desktop.launch("vulkan");
    wait_for_stars(&desktop);
    let left = bookmarks(&desktop);
    // Restore is the last control but one.
    desktop.xdotool("key shift+Tab sleep 1 key shift+Tab sleep 1 key Return");
    wait_for("Restore", || (!left[0].exists()).then_some(()));
    desktop.settled("the restored galaxy, at rest", |sky| sky.lit() > 0.1);
    desktop.xdotool("key p");
    let restored = report(&wait_for("a picture", || desktop.newest("Pictures", "png")));
    assert!(["count", "time", "energy"].iter().all(|key| restored[key] == cut_off[key]), "{restored}");
    desktop.quit(program);
    assert!(bookmarks(&desktop).is_empty());
}

#[test]
fn corrupt_preferences_a_home_that_cannot_be_written_and_closed_pipes_do_no_harm() {
    let desktop = Desktop::start();
    fs::create_dir(desktop.folder.path().join("masscloud")).unwrap();
    fs::write(desktop.preferences(), b"width = \xff\x00[[").unwrap();
    // Not even root can write below a file.
    let mut command = masscloud(desktop.folder.path());
    command.env("HOME", desktop.preferences()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut program, _) = desktop.launch_as(&mut command, "vulkan");
    drop((program.0.stdout.take(), program.0.stderr.take()));
    wait_for_stars(&desktop);
    desktop.xdotool("key p");
    wait_for("a picture in the working folder", || desktop.newest("", "png"));
    desktop.quit(program);
}

#[test]
fn a_window_with_no_adapter_names_a_package() {
    let desktop = Desktop::start();
    let output = desktop.show_here(&mut masscloud(desktop.folder.path()), "metal").output().unwrap();
    assert_refused(&output, 1, "mesa-vulkan-drivers");
    assert!(bookmarks(&desktop).is_empty());
}

/// In hundredths of a second, over all its threads.
fn processor_time(program: &Process) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", program.0.id())).unwrap();
    stat.rsplit_once(") ")
        .unwrap()
        .1
        .split(' ')
        .skip(11)
        .take(2)
        .map(|ticks| ticks.parse::<u64>().unwrap())
        .sum()
}

#[test]
fn a_paused_window_that_is_left_alone_uses_under_a_hundredth_of_a_core() {
    let desktop = Desktop::start();
    let (program, _) = desktop.launch("vulkan");
    wait_for_stars(&desktop);
    desktop.xdotool("key space");
    desktop.settled("the pause", |_| true);
    std::thread::sleep(Duration::from_secs(4));
    let before = processor_time(&program);
    std::thread::sleep(Duration::from_secs(5));
    assert!(processor_time(&program) - before < 5);
}

#[test]
fn a_window_whose_first_adapter_refuses_a_shader_opens_on_the_next() {
    let (desktop, backends) = (Desktop::start(), "vulkan,gl");
    let mut command = masscloud(desktop.folder.path());
    let mut program =
        Process(desktop.show_here(command.env("MASSCLOUD_GPU_FAULT", "shader"), backends).spawn().unwrap());
    wait_for_stars(&desktop);
    assert!(program.0.try_wait().unwrap().is_none());
}

#[test]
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
