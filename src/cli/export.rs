//! `masscloud export`.

use super::report::Report;
use super::{Console, SourceArguments, not_negative};
use crate::base::error::{Error, Result};
use crate::base::{bodies, interrupt, text};
use crate::director::Assignment;
use crate::io::gadget4::{self, Exported, Job, JobGas};
use crate::physics::sph::params::{Hydro, SOUND_SPEED};
use clap::Args;
use std::path::PathBuf;

/// How many times the scene turns in a job, unless `--until` says.
const USUAL_TURNS: f64 = 4.0;
/// GADGET-4 sets its steps by the softening, and gets this share of the scene's size for one of 0.
const LEAST_SOFTENING: f64 = 1e-4;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// The code that will run the job
    #[arg(long = "for", value_name = "CODE", value_parser = ["gadget4"])]
    code: String,
    /// The folder for the job
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    out: PathBuf,
    /// The simulation time at which the job ends [default: four turns of the scene from now]
    #[arg(long, value_name = "T", value_parser = not_negative, allow_negative_numbers = true)]
    until: Option<f64>,
}

pub(super) fn run(arguments: Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    let source = super::open(arguments.source.request(earlier), None, console)?;
    source.check_runnable()?;
    source.check_output(&gadget4::start_of(&arguments.out))?;
    console.introduce(&source);
    let run = super::run::at_its_start(source, console)?;
    let (model, table) = (run.model(), run.output_table());
    let Some((g, mut softening)) = table.gravity.filter(|&(g, _)| g > 0.0 && table.count > 1) else {
        return Err(Error::input(
            "this source has no self-gravitating bodies; export a scene or a single snapshot that does, with G above 0",
        ));
    };
    let until = arguments
        .until
        .unwrap_or_else(|| run.time() + text::rounded(USUAL_TURNS * model.describe().period, 2));
    if until <= run.time() {
        return Err(Error::input(format!(
            "the run is already at t = {}; give --until a later time",
            text::exact(run.time())
        )));
    }
    if model.describe().ui_hints.approximate {
        console.warn("This runs under center pull, and GADGET-4 under true gravity. For a scene in equilibrium under that, add --set solver=tree.");
    }
    if softening == 0.0 {
        let all = bodies::Summary::of(model.bodies());
        softening = text::rounded(LEAST_SOFTENING * all.max.distance(all.min), 1);
        console.warn(&format!(
            "GADGET-4 needs a softening, and gets {}. To choose it, use --set softening=…",
            text::exact(softening)
        ));
    }
    let settings = run.in_force();
    let hydro = Hydro::of(&settings).filter(|_| model.gas().is_some_and(|gas| gas.mass > 0.0));
    if hydro.is_some_and(|hydro| hydro.has_floor || hydro.efficiency.is_some()) {
        console.note("GADGET-4 runs the gas with no pressure floor and no star formation, so it clumps more than here.");
    }
    let gas = hydro.map(|Hydro { is_adiabatic, gamma, neighbors, .. }| JobGas {
        is_adiabatic,
        gamma,
        neighbors,
        sound_speed: settings.get(&SOUND_SPEED).unwrap_or_default(),
    });
    let (count, folder) = (table.count, &arguments.out);
    interrupt::defer(true);
    let Exported { written: files, kept } =
        gadget4::export(folder, table, &Job { g, softening, dt: model.dt(), until, gas })?;
    for path in kept {
        console.warn(&format!(
            "{0} has been edited, and is kept as it is. The new text is in {0}.new.",
            path.display()
        ));
    }
    console.note(&format!(
        "{} says how to build GADGET-4, start the job and watch it.",
        folder.join("job.sh").display()
    ));
    Report::default()
        .with("for", arguments.code)
        .with("files", Vec::from_iter(files.iter().map(|path| path.to_string_lossy())))
        .with("count", count)
        .with("time", run.time())
        .with("until", until)
        .with("G", g)
        .with("softening", softening)
        .print(console)
}
