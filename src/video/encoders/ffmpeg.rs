//! MP4 through an installed ffmpeg, fed by a pipe.

use super::yuv::Yuv;
use super::{EncodeSettings, Encoder, Picture, Quality};
use crate::base::files::AtomicFile;
use crate::io::recipe;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::thread::JoinHandle;

const BT_709: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";

/// Out of reach of the terminal's Ctrl-C, so that it can finish the file.
fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // CREATE_NEW_PROCESS_GROUP and CREATE_NO_WINDOW.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0200);
    command
}

/// The version of the ffmpeg on the path, if there is one that has x264.
pub(super) fn version() -> Option<&'static str> {
    static VERSION: OnceLock<Option<String>> = OnceLock::new();
    let ask = || {
        let answer = command().arg("-encoders").output().ok()?;
        let banner = String::from_utf8_lossy(&answer.stderr);
        let version = banner.strip_prefix("ffmpeg version ").and_then(|rest| rest.split_whitespace().next());
        String::from_utf8_lossy(&answer.stdout)
            .contains("libx264 ")
            .then(|| version.unwrap_or_default().to_owned())
    };
    VERSION.get_or_init(ask).as_deref()
}

/// An ffmpeg process, which is ended when this is dropped.
struct Process {
    child: Child,
    complaints: Option<JoinHandle<String>>,
}

impl Process {
    /// Closes ffmpeg's input and waits for it. Some versions report a failed write and then exit with 0.
    fn finish(&mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        let error = complaints.lines().find(|line| line.contains("Error "));
        match error.or(complaints.lines().last()) {
            _ if status.success() && error.is_none() => Ok(()),
            _ if complaints.contains("No space left") => {
                Err(io::Error::new(io::ErrorKind::StorageFull, "the disk is full"))
            }
            complaint => Err(io::Error::other(format!(
                "ffmpeg failed ({}); check the disk's free space, or choose the built-in encoder",
                complaint.map_or(status.to_string(), str::to_owned)
            ))),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) struct Ffmpeg {
    process: Process,
    atomic_file: AtomicFile,
    yuv: Yuv,
}

impl Ffmpeg {
    pub(super) fn new(settings: &EncodeSettings) -> io::Result<Self> {
        let atomic_file = AtomicFile::new(&settings.path)?;
        let ([width, height], fps, rate) = (settings.size, settings.fps, settings.most_bit_rate());
        let (preset, crf) = match settings.quality {
            Quality::Standard => ("veryfast", 19),
            Quality::High => ("faster", 14),
        };
        let arguments = format!(
            "-loglevel error -nostdin -y \
             -f rawvideo -pixel_format yuv420p -video_size {width}x{height} -framerate {fps} {BT_709} -i pipe:0 \
             -c:v libx264 -preset {preset} -crf {crf} -maxrate {rate} -bufsize {rate} {BT_709} \
             -movflags +faststart -f mp4"
        );
        // With its protocol in front, no name can be taken for an option or an address.
        let mut name = OsString::from("file:");
        name.push(atomic_file.path());
        let mut command = command();
        command.args(arguments.split_whitespace()).arg(name);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let complaints = child.stderr.take().map(|mut pipe| {
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = io::copy(&mut pipe, &mut bytes);
                String::from_utf8_lossy(&bytes).trim().to_owned()
            })
        });
        Ok(Self { process: Process { child, complaints }, atomic_file, yuv: Yuv::default() })
    }
}

impl Encoder for Ffmpeg {
    fn add(&mut self, picture: &Picture, _: &str) -> io::Result<()> {
        self.yuv.convert(picture);
        let sent = self.process.child.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(&self.yuv.0));
        sent.or_else(|_| {
            self.process
                .finish()
                .and(Err(io::Error::other("ffmpeg stopped early; choose the built-in encoder")))
        })
    }

    fn finish(mut self: Box<Self>, recipe: &str) -> io::Result<()> {
        self.process.finish()?;
        if self.atomic_file.skip_to_end()? == 0 {
            return Err(io::Error::other("ffmpeg wrote nothing; choose the built-in encoder"));
        }
        recipe::append_to_mp4(&mut self.atomic_file, recipe)?;
        self.atomic_file.finish()
    }
}
