//! Bodies as a Gadget snapshot, which also serves as initial conditions.

use super::stated::{G, GADGET_UNITS, SOFTENING, SWIFT_UNITS};
use crate::bodies::{Kinds, Numbers};
use crate::files::Draft;
use crate::formats::Sheet;
use crate::formats::assemble::ROW;
use crate::text;
use rust_hdf5::{H5File, H5Group, H5Type, Result};
use std::io;

pub(super) const COLORS: &str = "Colors";
const ROWS_AT_ONCE: usize = 1 << 16;

pub(in crate::formats) fn write(sheet: &Sheet<'_>, draft: &mut Draft) -> io::Result<()> {
    let written = H5File::options()
        .no_locking()
        .create(draft.path())
        .and_then(|file| fill(sheet, &file).and_then(|()| file.close_no_sync()));
    written.map_err(|cause| {
        if let rust_hdf5::Hdf5Error::Io(cause) = cause { cause } else { io::Error::other(cause.to_string()) }
    })
}

fn fill(sheet: &Sheet<'_>, file: &H5File) -> Result<()> {
    let details = &*sheet.details;
    let kind_of =
        |row: usize| if details.kinds.are_gadgets() { details.kinds.code(row) } else { Kinds::HALO };
    let mut counts = vec![0u64; Kinds::GADGET.len()];
    (0..sheet.count).for_each(|row| counts[usize::from(kind_of(row))] += 1);
    // Only SWIFT has a seventh type.
    counts.truncate(if counts[6] == 0 { 6 } else { 7 });
    describe(sheet, file, &counts)?;

    let is_in_order = (0..sheet.count).map(kind_of).is_sorted();
    for (kind, &count) in (0..).zip(&counts).filter(|(_, count)| **count > 0) {
        let group = Group { group: file.create_group(&format!("PartType{kind}"))?, count };
        let rows = || (0..sheet.count).filter(|&row| kind_of(row) == kind);
        let bodies =
            || (sheet.bodies)().enumerate().filter(|&(row, _)| kind_of(row) == kind).map(|(_, body)| body);
        group.reals("Coordinates", sheet.is_single[0], bodies().map(|body| body.position.to_array()))?;
        group.reals("Velocities", sheet.is_single[1], bodies().map(|body| body.velocity.to_array()))?;
        group.reals("Masses", sheet.is_single[2], bodies().map(|body| [body.mass]))?;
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
        let mut names = ["Coordinates", "Velocities", "Velocity", "Masses", "Mass", "Position", COLORS]
            .map(str::to_owned)
            .to_vec();
        for extra in details.extras.iter().filter(|extra| rows().any(|row| !extra.values.get(row).is_nan())) {
            let name: String = extra.name.split('_').map(text::title).collect();
            names.push(text::unique(if name.is_empty() { "Column" } else { &name }, |name| {
                names.iter().any(|taken| taken == name)
            }));
            let is_single = matches!(extra.values, Numbers::F32(_));
            group.reals(&names[names.len() - 1], is_single, rows().map(|row| [extra.values.get(row)]))?;
        }
    }
    Ok(())
}

fn describe(sheet: &Sheet<'_>, file: &H5File, counts: &[u64]) -> Result<()> {
    let header = file.create_group("Header")?;
    header.set_attr_array_numeric("NumPart_ThisFile", counts)?;
    header.set_attr_array_numeric("NumPart_Total", counts)?;
    header.set_attr_array_numeric("NumPart_Total_HighWord", &vec![0u32; counts.len()])?;
    header.set_attr_array_numeric("MassTable", &vec![0.0; counts.len()])?;
    header.set_attr_numeric("NumFilesPerSnapshot", &1i32)?;
    header.set_attr_numeric("Flag_Entropy_ICs", &0i32)?;
    for (name, number) in [
        ("Time", sheet.time),
        ("Redshift", 0.0),
        ("BoxSize", 0.0),
        ("Omega0", 0.0),
        ("OmegaLambda", 0.0),
        ("HubbleParam", 1.0),
    ] {
        header.set_attr_numeric(name, &number)?;
    }
    // Without units of their own the numbers are nominally in cgs, with a G that says otherwise.
    let cgs @ [length, mass, speed] = sheet.units.cgs.unwrap_or([1.0; 3]);
    let (parameters, units) = (file.create_group("Parameters")?, file.create_group("Units")?);
    for (name, size) in GADGET_UNITS.into_iter().zip(cgs) {
        [&parameters, &units].into_iter().try_for_each(|group| group.set_attr_numeric(name, &size))?;
    }
    units.set_attr_numeric("UnitTime_in_s", &(length / speed))?;
    SWIFT_UNITS
        .into_iter()
        .zip([length, mass, length / speed])
        .try_for_each(|(name, size)| units.set_attr_numeric(name, &size))?;
    parameters.set_attr_numeric("ComovingIntegrationOn", &0i32)?;
    parameters.set_attr_numeric(G, &sheet.gravity.map_or(sheet.units.g, |(g, _)| g))?;
    sheet.gravity.iter().try_for_each(|(_, softening)| parameters.set_attr_numeric(SOFTENING, softening))
}

struct Group {
    group: H5Group,
    count: u64,
}

impl Group {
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
