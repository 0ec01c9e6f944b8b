//! A folder from which GADGET-4 goes on with a run: initial conditions, parameters, build options and a
//! Slurm job.

use super::{Output, OutputTable, Stated};
use crate::base::bodies::{Details, Extra, Kinds, Species};
use crate::base::error::{Error, Result};
use crate::base::units::Units;
use crate::base::{files, text};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(super) const START: &str = "ics.hdf5";
pub(super) const OUTPUT: &str = "output";
const PARAMETERS: &str = "param.txt";
/// GADGET-4 writes only at the ends of its longest steps, which halve the run again and again.
const SNAPSHOTS: f64 = 128.0;
/// A rank with fewer bodies spends its time waiting for the others.
const BODIES_PER_RANK: usize = 100_000;
const BYTES_PER_BODY: usize = 1200;
/// GADGET-4 aborts on a node with over 64 ranks, and most nodes have at least this many cores.
const MOST_RANKS_PER_NODE: usize = 32;
/// The memory that a rank takes besides what GADGET-4 manages itself, for MPI and HDF5.
const OVERHEAD_MEGABYTES: usize = 300;

/// The share of a cluster that a job asks for.
#[derive(Clone, Copy)]
struct Allocation {
    nodes: usize,
    ranks_per_node: usize,
    /// The memory that GADGET-4 manages on each rank.
    megabytes: usize,
}

impl Allocation {
    fn for_bodies(count: usize) -> Self {
        let ranks = (count / BODIES_PER_RANK).clamp(2, 1024);
        let nodes = ranks.div_ceil(MOST_RANKS_PER_NODE);
        let ranks_per_node = ranks.div_ceil(nodes);
        // With several nodes, one rank on each only passes messages, and holds no bodies.
        let working = nodes * (ranks_per_node - usize::from(nodes > 1));
        Self { nodes, ranks_per_node, megabytes: 400 + (count * BYTES_PER_BODY / working).div_ceil(1 << 20) }
    }
}

pub(crate) struct Job {
    pub(crate) g: f64,
    pub(crate) softening: f64,
    /// masscloud's time step. GADGET-4 gives each body its own step, and none much longer than this.
    pub(crate) dt: f64,
    pub(crate) until: f64,
    /// Absent if no gas has pressure.
    pub(crate) gas: Option<JobGas>,
}

#[derive(Clone, Copy)]
pub(crate) struct JobGas {
    pub(crate) is_adiabatic: bool,
    /// That of isothermal gas, and of adiabatic gas that has no internal energies yet.
    pub(crate) sound_speed: f64,
    pub(crate) gamma: f64,
    pub(crate) neighbors: u64,
}

/// The result of an export.
#[derive(Default)]
pub(crate) struct Exported {
    pub(crate) written: Vec<PathBuf>,
    /// Files that had been edited and were left as they are. Each one's new text is beside it, as `….new`.
    pub(crate) kept: Vec<PathBuf>,
}

/// The file that holds a job's bodies.
pub(crate) fn start_of(folder: &Path) -> PathBuf {
    folder.join(START)
}

pub(crate) fn export(folder: &Path, table: OutputTable<'_>, job: &Job) -> Result<Exported> {
    let output = folder.join(OUTPUT);
    if output.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::input(format!(
            "{} holds the results of a job; export to another folder",
            output.display()
        )));
    }
    let allocation = Allocation::for_bodies(table.count);
    let texts = [
        (PARAMETERS, '%', parameters(&table, job, allocation.megabytes)),
        ("Config.sh", '#', config(job.gas)),
        ("job.sh", '#', script(allocation)),
    ];
    // The parameters must match the bodies, so an edited copy can be neither kept nor replaced.
    if is_edited(&folder.join(PARAMETERS), &texts[0].2) {
        let path = folder.join(PARAMETERS);
        return Err(Error::input(format!(
            "{} has been edited; move it away, or export to another folder",
            path.display()
        )));
    }
    std::fs::create_dir_all(&output).map_err(|cause| {
        Error::input(format!("cannot make the folder {}: {cause}; choose another", output.display()))
    })?;
    let (start, details) = (start_of(folder), Cow::Owned(start_details(&table, job.gas)));
    let Stated { sound_speed, gamma, .. } = table.stated;
    let (gravity, stated) =
        (Some((job.g, job.softening)), Stated { sound_speed, gamma, ..Stated::default() });
    Output::of(&start)?.write(&start, &OutputTable { details, gravity, stated, ..table })?;
    let mut exported = Exported { written: vec![start], kept: Vec::new() };
    for (name, comment, text) in texts {
        let mut path = folder.join(name);
        if is_edited(&path, &text) {
            exported.kept.push(path.clone());
            path.add_extension("new");
        }
        files::write(&path, |out| writeln!(out, "{text}{comment} {}", seal(&text)))?;
        exported.written.push(path);
    }
    Ok(exported)
}

/// The last line of an exported text, by which a later export knows that nobody has changed it.
fn seal(text: &str) -> String {
    format!("As exported, the lines above have the checksum {:08x}.", crc32fast::hash(text.as_bytes()))
}

/// Whether a file is there, and is neither as it was exported nor the same as the `new` text.
fn is_edited(path: &Path, new: &str) -> bool {
    let is_untouched = |old: String| {
        let (text, last_line) = old.split_at(old.trim_end().rfind('\n').map_or(0, |end| end + 1));
        old == new || last_line.trim_end().get(2..) == Some(&seal(text))
    };
    path.exists() && !std::fs::read_to_string(path).is_ok_and(is_untouched)
}

/// The columns that GADGET-4 reads. It gives type 0 a pressure, has no type 6, and needs ids that differ.
fn start_details(table: &OutputTable<'_>, gas: Option<JobGas>) -> Details {
    let (details, has_mass) = (&*table.details, Vec::from_iter((table.bodies)().map(|body| body.mass > 0.0)));
    let (kinds, species) = (&details.kinds, details.kinds.species());
    let code = |row: usize| match kinds.code(row) {
        _ if species(row) == Species::Gas => {
            if gas.is_some() && has_mass[row] {
                Kinds::GAS
            } else {
                Kinds::DISK
            }
        }
        code @ ..6 if kinds.are_gadget_types() => code,
        _ => Kinds::HALO,
    };
    let energies = gas.map(|JobGas { is_adiabatic, sound_speed, gamma, .. }| {
        // With ISOTHERM_EQS, the internal energy is read as the squared sound speed.
        let energy = |row: usize| match details.internal_energy() {
            _ if code(row) != Kinds::GAS => f64::NAN,
            Some(energies) if is_adiabatic => energies.get(row),
            _ => sound_speed.powi(2) / if is_adiabatic { gamma - 1.0 } else { 1.0 },
        };
        Extra { name: Details::ENERGY.to_owned(), values: (0..kinds.codes.len()).map(energy).collect() }
    });
    let codes = (0..kinds.codes.len()).map(code).collect();
    let mut ids: Vec<u64> = (0..details.ids.len()).map(|row| details.ids.whole(row)).collect();
    ids.sort_unstable();
    let ids = if ids.is_sorted_by(|a, b| a < b) { details.ids.clone() } else { Default::default() };
    Details { ids, kinds: Kinds::of_gadget(codes), extras: Vec::from_iter(energies), ..Details::default() }
}

const CONFIG: &str = "\
# Build options for GADGET-4: gravity in open space, with a tree and in double precision.
SELFGRAVITY
MULTIPOLE_ORDER=3
NTYPES=6
NSOFTCLASSES=1
DOUBLEPRECISION=1
POSITIONS_IN_64BIT
IDS_64BIT
OUTPUT_IN_DOUBLEPRECISION
";

fn config(gas: Option<JobGas>) -> String {
    let of_gas = gas.map(|gas| {
        let law = if gas.is_adiabatic {
            format!("GAMMA={}", text::exact(gas.gamma))
        } else {
            "ISOTHERM_EQS".to_owned()
        };
        format!("# The gas\nWENDLAND_C2_KERNEL\n{law}\n")
    });
    CONFIG.to_owned() + &of_gas.unwrap_or_default()
}

fn parameters(table: &OutputTable<'_>, job: &Job, megabytes: usize) -> String {
    let (interval, units) = ((job.until - table.time) / SNAPSHOTS, table.units.unwrap_or(Units::NBODY));
    let [length, mass, speed] = units.cgs.unwrap_or([1.0; 3]).map(text::exact);
    let longest_step = interval / (interval / (2.0 * job.dt)).log2().ceil().max(0.0).exp2();
    let [begin, until, interval, g, softening] =
        [table.time, job.until, interval, job.g, job.softening].map(text::exact);
    let longest_step = text::brief(1.001 * longest_step, 6);
    let units = units.summary;
    let neighbors = job.gas.map_or(64, |gas| gas.neighbors);
    let classes: String = (0..6).map(|kind| format!("SofteningClassOfPartType{kind}  0\n")).collect();
    format!(
        "\
% Files
InitCondFile               ics
ICFormat                   3
OutputDir                  {OUTPUT}
SnapshotFileBase           snapshot
SnapFormat                 3
NumFilesPerSnapshot        1
MaxFilesWithConcurrentIO   1
OutputListOn               0
OutputListFilename         none

% Time
TimeBegin                  {begin}
TimeMax                    {until}
TimeOfFirstSnapshot        {begin}
TimeBetSnapshot            {interval}
TimeBetStatistics          {interval}
MaxSizeTimestep            {longest_step}
MinSizeTimestep            0
ErrTolIntAccuracy          0.01

% Units: {units}
UnitLength_in_cm           {length}
UnitMass_in_g              {mass}
UnitVelocity_in_cm_per_s   {speed}
GravityConstantInternal    {g}

% The softening of a Plummer sphere with the same central potential
SofteningComovingClass0    {softening}
SofteningMaxPhysClass0     {softening}
{classes}
% The tree
TypeOfOpeningCriterion     1
ErrTolTheta                0.5
ErrTolThetaMax             0.9
ErrTolForceAcc             0.002
TopNodeFactor              2.5
ActivePartFracForNewDomainDecomp  0.01

% Limits: seconds, which should be those in job.sh, and megabytes for each rank
TimeLimitCPU               86400
CpuTimeBetRestartFile      7200
MaxMemSize                 {megabytes}

% No expansion, but GADGET-4 asks for these
ComovingIntegrationOn      0
Omega0                     0
OmegaLambda                0
OmegaBaryon                0
Hubble                     0
HubbleParam                1
BoxSize                    0

% Any gas
CourantFac                 0.15
DesNumNgb                  {neighbors}
MaxNumNgbDeviation         1
ArtBulkViscConst           1
MinEgySpec                 0
InitGasTemp                0
"
    )
}

fn script(Allocation { nodes, ranks_per_node, megabytes }: Allocation) -> String {
    let (ranks, memory) = (nodes * ranks_per_node, ranks_per_node * (megabytes + OVERHEAD_MEGABYTES));
    format!(
        r#"#!/bin/bash
#SBATCH --job-name=masscloud
#SBATCH --nodes={nodes}
#SBATCH --ntasks={ranks}
#SBATCH --ntasks-per-node={ranks_per_node}
#SBATCH --mem={memory}M
#SBATCH --time=24:00:00
#SBATCH --output=job-%j.log
#
# If you change the nodes, keep from 2 to 64 ranks on each: GADGET-4 aborts otherwise.
#
# 1. Load your cluster's modules for MPI, GSL and HDF5, and build GADGET-4 in its source folder:
#        SYSTYPE=Generic-gcc make -j DIR=/path/to/this/folder PYTHON=python3 \
#            HDF5_INCL="$(pkg-config --cflags hdf5)" HDF5_LIBS="$(pkg-config --libs hdf5)"
# 2. In this folder, run 'sbatch job.sh', or 'bash job.sh' where there is no Slurm.
#    A job that ran out of time goes on when it is submitted again.
# 3. Watch it, while it runs or afterward: masscloud /path/to/this/folder
set -euo pipefail
cd "${{SLURM_SUBMIT_DIR:-$(dirname "$0")}}"

restart=0
if [ -e {OUTPUT}/restartfiles/restart.0 ]; then restart=1; fi
mpirun -np "${{SLURM_NTASKS:-{ranks}}}" "${{GADGET4:-./Gadget4}}" param.txt "$restart"
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_gets_a_number_of_ranks_that_gadget_accepts_and_room_for_its_bodies() {
        for count in (0..1500).map(|step| step * 100_000).chain([2_000_000_000]) {
            let Allocation { nodes, ranks_per_node, megabytes } = Allocation::for_bodies(count);
            let working = if nodes == 1 { ranks_per_node } else { nodes * (ranks_per_node - 1) };
            assert!(
                (2..=64).contains(&ranks_per_node) && (working * megabytes) << 20 > count * BYTES_PER_BODY
            );
        }
    }
}
