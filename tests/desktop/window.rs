//! A real window under Xvfb, driven by xdotool and judged by its pixels.

use crate::common::wait_for;
use crate::screen::Desktop;
use crate::videos::{decode, frame_count, probe, psnr};

/// A slider's tooltip would cover a part of the sky.
const OFF_THE_SLIDERS: &str = "mousemove 160 700";

#[test]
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

    // G from 1 to about 2 makes the galaxy look a sixth narrower, and the slider snaps back to 1.
    desktop.drag([162, 248], [200, 248]);
    desktop.xdotool(OFF_THE_SLIDERS);
    desktop.settled("a stronger G", |sky| (0.55..0.85).contains(&(sky.lit() / far.lit())));
    desktop.drag([200, 248], [163, 248]);
    desktop.xdotool(OFF_THE_SLIDERS);
    desktop.settled("the first G", |sky| sky.difference(&far) < 0.2);
    desktop.drag([202, 170], [20, 170]);
    desktop.xdotool(OFF_THE_SLIDERS);
    // From afar the stars overlap, by an amount that depends on the moment of the pause.
    desktop.xdotool("key Home");
    desktop.settled("a hundred stars", |sky| (0.02..0.1).contains(&(sky.lit() / paused.lit())));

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
fn a_recording_from_the_start_has_the_frames_of_render_and_can_be_canceled() {
    let desktop = Desktop::start();
    std::fs::create_dir(desktop.folder.path().join("masscloud")).unwrap();
    std::fs::write(desktop.preferences(), "'record.size' = 'Other'\n'record.other_size' = '180x320'")
        .unwrap();
    let scene = |seconds: u32| {
        let text = format!(
            "source = 'custom'\nset = {{ count = 3000, look.clock = true }}\n[[keyframe]]\ntime = 0\n\
             [[keyframe]]\nat = {seconds}\ntime = 4\n[[title]]\ntext = 'Hello'\nend = 0.5"
        );
        std::fs::write(desktop.folder.path().join("scene.toml"), text).unwrap();
        let launched =
            desktop.launch_as(crate::common::masscloud(desktop.folder.path()).arg("scene.toml"), "vulkan");
        wait_for("the galaxies", || (desktop.sky().lit() > 0.02).then_some(()));
        desktop.xdotool("key shift+r");
        launched.0
    };

    let program = scene(3000);
    wait_for("the scene file", || desktop.newest("Videos", "toml"));
    wait_for("Cancel to leave no file", || {
        desktop.xdotool("mousemove 1222 48 sleep 0.5 click 1 sleep 1");
        desktop.folder.path().join("Videos").read_dir().unwrap().next().is_none().then_some(())
    });
    desktop.quit(program);

    let program = scene(1);
    let is_finished = |path: &std::path::PathBuf| path.with_extension("toml").exists();
    let video = wait_for("the video", || desktop.newest("Videos", "mp4").filter(is_finished));
    desktop.quit(program);
    desktop.call(&[
        "render",
        video.with_extension("toml").to_str().unwrap(),
        "--out",
        "again.mp4",
        "--quiet",
    ]);
    let [own, again] =
        [video, desktop.folder.path().join("again.mp4")].map(|path| decode(&path, "format=gray"));
    assert!(own.len() == 30 * 180 * 320 && own == again);
}
