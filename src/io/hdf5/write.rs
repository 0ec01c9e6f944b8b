//! Bodies as a Gadget snapshot, which also serves as initial conditions.

use super::attributes::{G, GADGET_UNITS, IS_TRAJECTORY, METADATA, SOFTENING, SWIFT_UNITS};
use crate::base::bodies::{Details, Kinds, Species};
use crate::base::files::AtomicFile;
use crate::base::text;
use crate::io::Missing;
use crate::io::assemble::ROW;
use crate::io::output_table::{Cells, OmittedColumns, Other, OutputTable};
use rust_hdf5::{H5File, H5Group, H5Type, Result};
use std::collections::HashSet;
use std::io;

pub(super) const COLORS: &str = "Colors";
const ROWS_AT_ONCE: usize = 1 << 16;

pub(in crate::io) fn write(
    table: &OutputTable<'_>,
    atomic_file: &mut AtomicFile,
) -> io::Result<OmittedColumns> {
    let written = H5File::options()
        .no_locking()
        .create(atomic_file.path())
        .and_then(|file| write_snapshot(table, &file).and_then(|()| file.close_no_sync()));
    written.map(|()| OmittedColumns::new()).map_err(|cause| {
        if let rust_hdf5::Hdf5Error::Io(cause) = cause { cause } else { io::Error::other(cause.to_string()) }
    })
}

fn write_snapshot(table: &OutputTable<'_>, file: &H5File) -> Result<()> {
    let (details, species) = (&*table.details, table.details.kinds.species());
    let kind_of = |row: usize| match species(row) {
        _ if details.kinds.are_gadget_types() => details.kinds.code(row),
        Species::Gas => Kinds::GAS,
        _ => Kinds::HALO,
    };
    let mut counts = vec![0u64; Kinds::MOST];
    (0..table.count).for_each(|row| counts[usize::from(kind_of(row))] += 1);
    // Most readers expect six types.
    counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1).max(6));
    write_header(table, file, &counts)?;

    let [are_positions_f32, are_velocities_f32, are_masses_f32] = table.is_single;
    let is_in_order = (0..table.count).map(kind_of).is_sorted();
    for (kind, &count) in (0..).zip(&counts).filter(|(_, count)| **count > 0) {
        let group = TypeGroup { group: file.create_group(&format!("PartType{kind}"))?, count };
        let rows = || (0..table.count).filter(|&row| kind_of(row) == kind);
        let bodies =
            || (table.bodies)().enumerate().filter(|&(row, _)| kind_of(row) == kind).map(|(_, body)| body);
        group.reals("Coordinates", are_positions_f32, bodies().map(|body| body.position.to_array()))?;
        group.reals("Velocities", are_velocities_f32, bodies().map(|body| body.velocity.to_array()))?;
        if table.stated.missing != Some(Missing::MassesOfType(kind)) {
            group.reals("Masses", are_masses_f32, bodies().map(|body| [body.mass]))?;
        }
        group.put(
            "ParticleIDs",
            rows().map(|row| [if details.ids.is_empty() { row as u64 + 1 } else { details.ids.whole(row) }]),
        )?;
        if !is_in_order {
            group.put(ROW, rows().map(|row| [row as u32]))?;
        }
        if !details.colors.is_empty() {
            group.put(COLORS, rows().map(|row| details.colors[row]))?;
        }
        let reserved_names =
            ["Coordinates", "Velocities", "Velocity", "Masses", "Mass", "Position", "Positions", COLORS];
        let mut taken: HashSet<String> = reserved_names.map(str::to_owned).into();
        for Other { name, cells } in table.others() {
            let is_already_written =
                matches!(cells, Cells::Bytes(..)) || (name == "id" && !details.ids.is_empty());
            let has_value =
                |row: usize| cells.text(row).map_or(!cells.number(row).is_nan(), |text| !text.is_empty());
            if is_already_written || !rows().any(has_value) {
                continue;
            }
            let name = text::unique(
                &dataset_name(if name == Details::ENERGY && kind == Kinds::GAS {
                    "internal_energy"
                } else {
                    &name
                }),
                |name| taken.contains(name),
            );
            match cells {
                Cells::Numbers(values) if values.is_whole() => {
                    group.put(&name, rows().map(|row| [values.whole(row)]))?
                }
                Cells::Numbers(values) => {
                    group.reals(&name, values.bytes() == 4, rows().map(|row| [values.get(row)]))?
                }
                _ => {
                    drop(group.group.write_vlen_strings(
                        &name,
                        &Vec::from_iter(rows().filter_map(|row| cells.text(row))),
                    )?)
                }
            }
            taken.insert(name);
        }
    }
    Ok(())
}

/// `internal_energy` as `InternalEnergy`, and `metals_1` as `Metals_1`, so that it reads back the same.
fn dataset_name(slug: &str) -> String {
    let (mut name, mut before) = (String::new(), "");
    for word in slug.split('_') {
        let can_drop_underscore = before.len() > 1
            && before.ends_with(char::is_alphabetic)
            && word.starts_with(char::is_alphabetic);
        name.extend([if before.is_empty() || can_drop_underscore { "" } else { "_" }, &text::title(word)]);
        before = word;
    }
    if name.is_empty() { "Column".to_owned() } else { name }
}

fn write_header(table: &OutputTable<'_>, file: &H5File, counts: &[u64]) -> Result<()> {
    let (header, parameters) = (file.create_group("Header")?, file.create_group("Parameters")?);
    let stated = table.metadata();
    let cosmology = stated.cosmology.unwrap_or_default();
    header.set_attr_string(METADATA, &stated.to_line())?;
    header.set_attr_array_numeric("NumPart_ThisFile", counts)?;
    header.set_attr_array_numeric("NumPart_Total", counts)?;
    header.set_attr_array_numeric("NumPart_Total_HighWord", &vec![0u32; counts.len()])?;
    header.set_attr_array_numeric("MassTable", &vec![0.0; counts.len()])?;
    header.set_attr_numeric("NumFilesPerSnapshot", &1i32)?;
    header.set_attr_numeric("Flag_Entropy_ICs", &0i32)?;
    table.is_trajectory.then(|| header.set_attr_numeric(IS_TRAJECTORY, &1i32)).transpose()?;
    let matter = cosmology.omega_matter;
    for (name, number) in [
        ("Time", table.time),
        ("Redshift", stated.cosmology.map_or(0.0, |cosmology| cosmology.redshift())),
        ("Omega0", matter.unwrap_or(0.0)),
        ("OmegaLambda", cosmology.omega_lambda.or(matter.map(|matter| 1.0 - matter)).unwrap_or(0.0)),
        // A reader divides by this, and SWIFT's numbers have no h in them.
        ("HubbleParam", cosmology.h.filter(|_| !cosmology.is_swift).unwrap_or(1.0)),
    ] {
        header.set_attr_numeric(name, &number)?;
    }
    match stated.period.unwrap_or_default() {
        sides if sides.min_element() == sides.max_element() => {
            header.set_attr_numeric("BoxSize", &sides.x)?
        }
        sides => header.set_attr_array_numeric("BoxSize", &sides.to_array())?,
    }
    if cosmology.is_swift {
        let group = file.create_group("Cosmology")?;
        group.set_attr_numeric("Cosmological run", &1i32)?;
        header.set_attr_numeric("Scale-factor", &cosmology.scale_factor)?;
        cosmology.h.iter().try_for_each(|h| group.set_attr_numeric("h", h))?;
    }
    parameters.set_attr_numeric("ComovingIntegrationOn", &i32::from(stated.cosmology.is_some()))?;
    stated.g.iter().try_for_each(|g| parameters.set_attr_numeric(G, g))?;
    stated.softening.iter().try_for_each(|softening| parameters.set_attr_numeric(SOFTENING, softening))?;
    let Some(units) = table.units else { return Ok(()) };
    // With no physical units, each cgs unit is written as 1, and the stored G gives the real scaling.
    let (cgs @ [length, mass, speed], units_group) =
        (units.cgs.unwrap_or([1.0; 3]), file.create_group("Units")?);
    for (name, size) in GADGET_UNITS.into_iter().zip(cgs) {
        [&parameters, &units_group].into_iter().try_for_each(|group| group.set_attr_numeric(name, &size))?;
    }
    units_group.set_attr_numeric("UnitTime_in_s", &(length / speed))?;
    SWIFT_UNITS
        .into_iter()
        .zip([length, mass, length / speed])
        .try_for_each(|(name, size)| units_group.set_attr_numeric(name, &size))
}

struct TypeGroup {
    group: H5Group,
    count: u64,
}

impl TypeGroup {
    fn reals<const N: usize>(
        &self,
        name: &str,
        is_single: bool,
        rows: impl Iterator<Item = [f64; N]>,
    ) -> Result<()> {
        if is_single {
            self.put(name, rows.map(|row| row.map(|number| number as f32)))
        } else {
            self.put(name, rows)
        }
    }

    fn put<T: H5Type, const N: usize>(
        &self,
        name: &str,
        mut rows: impl Iterator<Item = [T; N]>,
    ) -> Result<()> {
        let axes = N.min(2);
        let set = self.group.new_dataset::<T>().shape(&[self.count, N as u64][..axes]).create(name)?;
        (0..self.count).step_by(ROWS_AT_ONCE).try_for_each(|first| {
            let some: Vec<[T; N]> = rows.by_ref().take(ROWS_AT_ONCE).collect();
            set.write_slice(&[first, 0][..axes], &[some.len() as u64, N as u64][..axes], some.as_flattened())
        })
    }
}
