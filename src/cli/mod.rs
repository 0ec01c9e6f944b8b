//! The command line, one file per command.

mod bench;
mod completions;
mod console;
mod convert;
mod doctor;
mod export;
mod forces;
mod info;
mod install;
mod log;
mod output_writer;
mod plot;
mod render;
mod report;
mod run;
mod scenes;
mod window;

use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::progress;
use crate::director::{Assignment, Request, Source, SourceOptions};
use crate::gpu::compute::Accelerator;
use crate::models::Purpose;
use clap::error::{ContextKind, ContextValue};
use clap::{Args, Parser, Subcommand};
use console::Console;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  masscloud                         the window; ? lists its keys
  masscloud scenes                  what else there is to open
  masscloud output/                 play a folder of snapshots
  masscloud render --out clip.mp4   a video, with no window

The exit status is 0, or 2 for a bad call or bad input, or 1 for any other failure.";

/// A real-time 3D gravity visualizer. With no command, it opens the window.
///
/// There you turn and zoom a galaxy, drag the mass count and G while it runs, and record it. The commands run,
/// draw, measure and convert the same scenes and your own data with no window.
#[derive(Parser)]
#[command(
    name = "masscloud",
    version,
    after_help = EXAMPLES,
    override_usage = "masscloud [SOURCE] [OPTIONS]\n       masscloud <COMMAND> [OPTIONS]"
)]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
    /// A scene's name, a scene file or take (.toml), a saved run, a data file, a folder of snapshots, or a PNG or MP4 that masscloud wrote [default: galaxy]
    source: Option<PathBuf>,
    /// Set a parameter; `masscloud scenes NAME` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<Assignment>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Integrate a source with no window, and write its bodies
    Run(run::Arguments),
    /// Draw a source to MP4, GIF or PNG with no window
    Render(render::Arguments),
    /// Draw a source's plots to SVG or PNG
    Plot(plot::Arguments),
    /// Say what is in a source, and what was assumed
    Info(SourceArguments),
    /// Write a source's bodies as .csv, .hdf5, .ply or .npy
    Convert(convert::Arguments),
    /// Write a source as a job for GADGET-4 on a cluster
    Export(export::Arguments),
    /// Compute each body's acceleration and potential, and report the time and the error
    Forces(forces::Arguments),
    /// List the scenes, or the parameters of a scene or a file
    Scenes {
        /// A scene, or any other source [default: list all]
        name: Option<String>,
    },
    /// Show the adapters, display, vector instructions and encoders
    Doctor,
    /// Measure this machine's speed
    Bench {
        #[arg(help = bench::help())]
        name: Option<String>,
    },
    /// Add the desktop entry, the icon, the man pages and the shells' completions
    Install(install::Arguments),
    /// Print a shell's script for completing commands
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct Options {
    /// Threads for the physics [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Part of the name of a graphics adapter that `doctor` lists
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress and no notes
    #[arg(long, global = true)]
    quiet: bool,
}

#[derive(Args)]
struct SourceArguments {
    /// A scene's name, a scene file or take (.toml), a saved run, a data file, a folder of snapshots, or a PNG or MP4 that masscloud wrote
    #[arg(default_value = "galaxy")]
    source: PathBuf,
    /// Set a parameter; `masscloud scenes NAME` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<Assignment>,
}

impl SourceArguments {
    /// `earlier` are the settings from before the command's name.
    fn request(&self, mut earlier: Vec<Assignment>) -> Request {
        earlier.extend_from_slice(&self.set);
        Request { name: self.source.clone(), set: earlier }
    }
}

fn assignment(text: &str) -> std::result::Result<Assignment, String> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as count=50000")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

/// Opens a source that no scene file will be written of.
fn open(request: Request, purpose: Option<Purpose>, console: &Console) -> Result<Source> {
    open_with(request, SourceOptions { purpose, needs_checksum: false, ..SourceOptions::default() }, console)
}

/// Opens a source, and shows how far that has come.
fn open_with(request: Request, options: SourceOptions<'_>, console: &Console) -> Result<Source> {
    let bar = console.progress("reading");
    progress::watch(move |share| _ = bar.show(share), || Source::open_with(request, options))
}

/// A time or a duration.
fn not_negative(text: &str) -> std::result::Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or_else(|| "give a number of 0 or more".to_owned())
}

/// A second file is most likely from a pattern that the shell has expanded.
fn with_tip(mut error: clap::Error) -> clap::Error {
    let is_file =
        |kind| matches!(error.get(kind), Some(ContextValue::String(word)) if Path::new(word).is_file());
    if is_file(ContextKind::InvalidArg) || is_file(ContextKind::InvalidSubcommand) {
        let tip = "to play several files as a series, name their folder, or put the pattern in quotes";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Returns the exit status. `program` is the file that starts this command again.
pub(crate) fn main(arguments: Vec<OsString>, program: Option<PathBuf>) -> u8 {
    let call = Call::try_parse_from(arguments).unwrap_or_else(|error| with_tip(error).exit());
    interrupt::survive_size_limit();
    let console = Console::new(call.options.json, call.options.quiet);
    match dispatch(call, program, &console) {
        Ok(()) => 0,
        Err(error) => {
            console.error(&error);
            error.exit_status()
        }
    }
}

fn dispatch(
    Call { command, source, set, options }: Call,
    program: Option<PathBuf>,
    console: &Console,
) -> Result<()> {
    if let Some(threads) = options.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|cause| {
            Error::failure(format!("cannot start {threads} threads: {cause}; ask for fewer"))
        })?;
    }
    let adapter = options.adapter.as_deref();
    if command.is_some() {
        let console = console.clone();
        Accelerator::configure(adapter, None).listen(move |notice| console.warn(notice));
    }
    match (command, source) {
        (None, source) => {
            window::run(Request { name: source.unwrap_or("galaxy".into()), set }, adapter, console)
        }
        (Some(_), Some(source)) => Err(Error::input(format!("put the command before {}", source.display()))),
        (Some(Command::Run(arguments)), None) => run::run(arguments, set, console),
        (Some(Command::Render(arguments)), None) => render::run(arguments, set, console),
        (Some(Command::Plot(arguments)), None) => plot::run(arguments, set, console),
        (Some(Command::Info(arguments)), None) => info::run(arguments.request(set), console),
        (Some(Command::Convert(arguments)), None) => convert::run(arguments, set, console),
        (Some(Command::Export(arguments)), None) => export::run(arguments, set, console),
        (Some(Command::Forces(arguments)), None) => forces::run(arguments, set, console),
        (Some(Command::Scenes { name }), None) => scenes::run(name.as_deref(), console),
        (Some(Command::Doctor), None) => doctor::run(console),
        (Some(Command::Bench { name }), None) => bench::run(name.as_deref(), adapter, console),
        (Some(Command::Install(arguments)), None) => install::run(arguments, program, console),
        (Some(Command::Completions { shell }), None) => completions::run(shell, console),
    }
}
