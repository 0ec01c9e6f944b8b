//! Videos, judged by ffprobe and by decoding them with ffmpeg.

use crate::common::folder::{Folder, assert_refused};
use crate::common::{Process, masscloud, wait_for};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const ENCODERS: [&str; 2] = ["built-in", "ffmpeg"];
const QUICK: &str = "plummer --set count=2000 --size 160x90";

pub(crate) fn probe(path: &Path) -> Value {
    let output = Command::new("ffprobe")
        .args("-v error -count_frames -show_streams -of json".split(' '))
        .arg(path)
        .output()
        .expect("ffprobe is installed");
    assert!(output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["streams"][0].take()
}

pub(crate) fn frame_count(path: &Path) -> usize {
    probe(path)["nb_read_frames"].as_str().unwrap().parse().unwrap()
}

/// All frames, through one of ffmpeg's filters.
pub(crate) fn decode(path: &Path, filter: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-i"]).arg(path).args(["-vf", filter, "-vsync", "0", "-f", "rawvideo", "-"]);
    command.output().expect("ffmpeg is installed").stdout
}

pub(crate) fn psnr(a: &[u8], b: &[u8]) -> f64 {
    assert!(a.len() == b.len() && !a.is_empty());
    let error = a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum::<f64>() / a.len() as f64;
    10.0 * (255.0 * 255.0 / error).log10()
}

#[test]
fn both_encoders_write_every_frame_tagged_and_true_to_the_pngs() {
    let (folder, area) = (Folder::with(&[]), 640 * 360);
    let call = "render --set camera.orbit=30 --size 640x360 --seconds 0.5 --fps 24 --quality high";
    folder.json(&format!("{call} --out f.png"));
    let pngs = folder.path("f-%05d.png");
    let expected =
        decode(&pngs, "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,format=yuv420p");
    for encoder in ["built-in --threads 2", "built-in --threads 8", "ffmpeg"] {
        let output = folder.call(&format!("{call} --out a.mp4 --encoder {encoder} --quiet"));
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let (path, bytes) = (folder.path("a.mp4"), folder.read("a.mp4"));
        let stream = probe(&path);
        let fields = "codec_name width height nb_read_frames avg_frame_rate duration pix_fmt color_range \
                      color_space color_primaries color_transfer";
        let found: Vec<String> =
            fields.split_whitespace().map(|key| stream[key].to_string().replace('"', "")).collect();
        assert_eq!(found.join(" "), "h264 640 360 12 24/1 0.500000 yuv420p tv bt709 bt709 bt709");
        let place = |name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
        assert!(place(b"moov") < place(b"mdat"));

        let decoded = decode(&path, "null");
        assert_eq!(decoded.len(), expected.len());
        for (ours, theirs) in decoded.chunks(area * 3 / 2).zip(expected.chunks(area * 3 / 2)) {
            let (luma, chroma) = (psnr(&ours[..area], &theirs[..area]), psnr(&ours[area..], &theirs[area..]));
            assert!(luma >= 38.0 && chroma >= 38.0, "{encoder}: {luma} and {chroma} dB");
        }
    }
}

#[test]
fn a_gif_loops_keeps_time_and_looks_like_the_pngs() {
    let folder = Folder::with(&[]);
    let call = "render --set count=20000 --size 241x135 --seconds 0.4 --fps 30";
    folder.json(&format!("{call} --out f.png"));
    folder.json(&format!("{call} --out a.gif"));
    let stream = probe(&folder.path("a.gif"));
    assert_eq!([&stream["nb_read_frames"], &stream["duration"]], ["12", "0.400000"]);
    assert!(folder.read("a.gif").windows(16).any(|window| window == b"NETSCAPE2.0\x03\x01\0\0\0"));
    let [ours, theirs] = ["a.gif", "f-%05d.png"].map(|name| decode(&folder.path(name), "format=rgb24"));
    assert!(psnr(&ours, &theirs) > 33.0, "{}", psnr(&ours, &theirs));
}

#[test]
fn odd_sizes_are_made_even_and_odd_names_stay_plain() {
    let folder = Folder::with(&[]);
    fs::create_dir(folder.path("-a: b%d")).unwrap();
    let names = ["-y.mp4", "Zoë's \"best\" $(take).mp4", "-a: b%d/pipe:1.mp4"];
    for (name, encoder) in names.into_iter().flat_map(|name| ENCODERS.map(|encoder| (name, encoder))) {
        let call = format!("render classic --size 101x75 --seconds 0.1 --encoder {encoder} --out");
        let output = masscloud(&folder.path("")).args(call.split(' ')).arg(name).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("even, so it will be 100x74"), "{output:?}");
        assert_eq!(probe(&folder.path(name))["height"], 74);
        fs::remove_file(folder.path(name)).unwrap();
    }
    assert_eq!(folder.names(), ["-a: b%d"]);
}

#[test]
fn ctrl_c_finishes_a_playable_file() {
    use std::os::unix::process::CommandExt;
    for encoder in ENCODERS {
        let folder = Folder::with(&[]);
        let mut command = masscloud(&folder.path(""));
        command.args(format!("render {QUICK} --seconds 9999 --encoder {encoder} --out a.mp4").split(' '));
        let mut program = Process(command.process_group(0).stderr(Stdio::piped()).spawn().unwrap());
        // Either encoder's temporary file is open, and grows once it has frames.
        let has_frames = |link: fs::DirEntry| {
            fs::read_link(link.path()).is_ok_and(|to| to.starts_with(folder.path("")))
                && fs::metadata(link.path()).is_ok_and(|file| file.len() > 0)
        };
        let open_files = || fs::read_dir(format!("/proc/{}/fd", program.0.id())).unwrap().flatten();
        wait_for("some frames", || open_files().any(has_frames).then_some(()));
        // As a terminal does, to the whole group.
        Command::new("sh").args(["-c", &format!("kill -INT -{}", program.0.id())]).status().unwrap();
        assert_eq!(wait_for("the exit", || program.0.try_wait().unwrap()).code(), Some(1));
        let message = std::io::read_to_string(program.0.stderr.take().unwrap()).unwrap();
        assert!(message.contains(&format!("first {} of", frame_count(&folder.path("a.mp4")))), "{message}");
        assert_eq!(folder.names(), ["a.mp4"]);
    }
}

#[test]
fn a_full_disk_leaves_the_older_file() {
    let names = ["a.gif", "a.mp4", "a.png"];
    let folder = Folder::with(&names.map(|name| (name, "old")));
    for ending in
        ["a.mp4 --encoder built-in --seconds 1", "a.mp4 --encoder ffmpeg --seconds 1", "a.gif", "a.png"]
    {
        let line = format!("ulimit -f 4; exec \"$0\" render {QUICK} --out {ending}");
        let mut command = Command::new("sh");
        command.args(["-c", &line, env!("CARGO_BIN_EXE_masscloud")]).current_dir(folder.path(""));
        let output = command.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        assert_refused(&output, 1, &format!("cannot write {}", &ending[..5]));
        assert_refused(&output, 1, "space");
    }
    assert!(folder.names() == names && names.iter().all(|name| folder.read(name) == b"old"));
}

#[test]
fn a_failing_ffmpeg_is_reported_and_a_missing_one_is_not_needed() {
    use std::os::unix::fs::PermissionsExt;
    let script =
        "#!/bin/sh\n[ \"$1\" = -encoders ] && echo ' V libx264 H.264' && exit\necho 'it broke' >&2\nexit 3\n";
    let folder = Folder::with(&[("ffmpeg", script), ("a.mp4", "old")]);
    let call = |options: &str| {
        let line = format!("render classic --seconds 0.2 --out a.mp4 {options}");
        masscloud(&folder.path(""))
            .args(line.split_whitespace())
            .env("PATH", folder.path(""))
            .output()
            .unwrap()
    };
    fs::set_permissions(folder.path("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_refused(&call(""), 1, "ffmpeg failed (it broke)");
    assert!(folder.read("a.mp4") == b"old" && folder.names().len() == 2);

    fs::remove_file(folder.path("ffmpeg")).unwrap();
    assert_refused(&call("--encoder ffmpeg"), 2, "found no ffmpeg");
    assert_refused(&call("--size 4096x2160"), 2, "too large for the built-in encoder");
    assert!(call("").status.success() && &folder.read("a.mp4")[4..8] == b"ftyp");
}

#[test]
#[ignore = "slow"]
fn a_minute_of_video_takes_no_more_memory_than_six_seconds() {
    let folder = Folder::with(&[]);
    let peak_kb = |seconds: u32| {
        let call = format!(
            "render classic --size 320x180 --seconds {seconds} --encoder built-in --out a.mp4 --quiet"
        );
        folder.peak_kb(&call)
    };
    // The first fills the driver's shader cache.
    let [_, short, long] = [1, 6, 60].map(peak_kb);
    assert!(long < 1.1 * short, "{short} and {long} kB");
}

#[test]
fn the_built_in_encoder_states_the_level_that_it_needs_and_the_high_profiles_format() {
    let folder = Folder::with(&[]);
    for (size, fps, level) in [("1920x1080", 120, 51), ("3840x2160", 120, 60)] {
        folder.json(&format!(
            "render throw --size {size} --fps {fps} --seconds 0.01 --encoder built-in --out a.mp4"
        ));
        let (stream, bytes) = (probe(&folder.path("a.mp4")), folder.read("a.mp4"));
        let start = bytes.windows(4).position(|name| name == b"avcC").unwrap() - 4;
        let record = &bytes[start..][..u32::from_be_bytes(bytes[start..][..4].try_into().unwrap()) as usize];
        assert!(stream["level"] == level && record[11] == level, "{stream}");
        assert!(record.ends_with(&[0xfd, 0xf8, 0xf8, 0]), "{record:x?}");
    }
}
