//! Bodies that a program gives as arrays in memory. They are read as a table is.

use super::assemble::flaw;
use super::binary::{self, Layout};
use super::columns::{Headings, Schema};
use super::{About, Loaded, Reading, Values};
use crate::base::bodies::{Bodies, Numbers};
use crate::base::error::{Error, Result};
use crate::base::{memory, text};
use rayon::prelude::*;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Arrays {
    rows: usize,
    columns: Vec<(String, Arc<Values>)>,
}

fn check_length(name: &str, len: usize, rows: usize) -> Result<()> {
    let mismatch = || format!("position has {rows} rows and {name} has {len}; give one for each body");
    if len == rows { Ok(()) } else { Err(Error::input(mismatch())) }
}

/// Refuses arrays of unequal lengths and impossible numbers. Leaving a row out, as for a file, would shift the rest.
pub(crate) fn check(
    positions: &[[f64; 3]],
    velocities: Option<&[[f64; 3]]>,
    masses: Option<&[f64]>,
) -> Result<()> {
    let rows = positions.len();
    if rows as u64 > Bodies::MOST {
        let (count, most) = (text::bodies(rows), text::grouped(Bodies::MOST));
        return Err(Error::input(format!("there are {count}, and the limit is {most}; take a subsample")));
    }
    check_length("velocity", velocities.map_or(rows, <[_]>::len), rows)?;
    check_length("mass", masses.map_or(rows, <[_]>::len), rows)?;
    let flaw_of = |row: usize| {
        let ([x, y, z], [vx, vy, vz]) = (positions[row], velocities.map_or([0.0; 3], |all| all[row]));
        let numbers = [x, y, z, vx, vy, vz, masses.map_or(0.0, |all| all[row])];
        flaw(numbers, row, true).map(|error| Error::input(format!("{error} (its index is {row})")))
    };
    (0..rows).into_par_iter().with_min_len(4096).find_map_first(flaw_of).map_or(Ok(()), Err)
}

impl Arrays {
    pub(crate) fn new(
        positions: &[[f64; 3]],
        velocities: Option<&[[f64; 3]]>,
        masses: Option<&[f64]>,
    ) -> Result<Self> {
        memory::room_for_bodies(0, positions.len(), 7 * size_of::<f64>())?;
        check(positions, velocities, masses)?;
        let mut arrays = Self { rows: positions.len(), columns: Vec::new() };
        let floats = |floats: Vec<f64>| Values::Numbers(Numbers::F64(floats));
        for (stem, vectors) in [("", Some(positions)), ("v", velocities)] {
            for (vectors, (axis, name)) in vectors.into_iter().cycle().zip(["x", "y", "z"].iter().enumerate())
            {
                arrays.push(
                    &format!("{stem}{name}"),
                    floats(vectors.par_iter().map(|own| own[axis]).collect()),
                )?;
            }
        }
        masses.map(|masses| arrays.push("mass", floats(masses.to_vec()))).transpose()?;
        Ok(arrays)
    }

    pub(crate) fn push(&mut self, name: &str, values: Values) -> Result<()> {
        check_length(&text::quoted(name), values.len(), self.rows)?;
        self.columns.push((name.to_owned(), Arc::new(values)));
        Ok(())
    }

    pub(crate) fn read(&self, reading: &Reading<'_>) -> Result<Loaded> {
        if self.rows == 0 {
            return Err(Error::input("the arrays hold no bodies; give at least one"));
        }
        let (names, columns): (Vec<&str>, Vec<Arc<Values>>) =
            self.columns.iter().map(|(name, values)| (name.as_str(), values.clone())).unzip();
        let mut about = About::of("arrays");
        let schema = Schema::named_by(&Headings::of(&names), reading.columns, &mut about)?;
        let feed = move |rows: Range<u64>| {
            let rows = Vec::from_iter(rows.map(|row| row as u32));
            Ok(columns.iter().map(|values| values.picked(&rows)).collect())
        };
        let layout = Layout::decoded((Path::new(""), about, schema), self.rows as u64, feed);
        binary::gather(Layout { files: Vec::new(), ..layout }, reading)
    }
}

impl fmt::Debug for Arrays {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Arrays").field("rows", &self.rows).finish_non_exhaustive()
    }
}
