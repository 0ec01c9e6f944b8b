//! Reading the numbers that a layout points to, straight into columns of their own width.

use super::assemble::assemble;
use super::columns::Column;
use super::layout::{Field, Group, Layout, into_bytes};
use super::reading::{are_distinct, is_kept};
use super::roles::{MOST_EXTRAS, Role};
use super::scalar::Class;
use super::{Loaded, Reading};
use crate::bodies::{Details, Kinds, Numbers};
use crate::error::{Error, Result};
use crate::memory;
use bytemuck::BoxBytes;
use rayon::prelude::*;

/// A batch this large is still in the cache when it is taken apart.
const BATCH_BYTES: u64 = 4 << 20;
const MASS: Role = Role::Core(Column::Mass);

/// Some rows of one group.
struct Batch {
    rows: usize,
    kind: Option<u8>,
    mass: Option<f64>,
    /// For each of the group's records: their size, their fields and their bytes.
    records: Vec<(usize, Vec<Field>, BoxBytes)>,
}

pub(super) fn gather(Layout { about, mut groups, .. }: Layout, reading: &Reading<'_>) -> Result<Loaded> {
    if reading.columns.is_some() && about.columns.is_none() {
        return Err(Error::input(format!("{} names its own columns; do not set them", about.format)));
    }
    groups.retain(|group| group.rows > 0);
    let rows = groups.iter().fold(0u64, |rows, group| rows.saturating_add(group.rows));
    let (mut columns, mut codes, stride) = (empty_columns(&groups), Vec::new(), reading.stride);
    let kept = rows.div_ceil(stride);
    let bytes_each = 1 + columns.iter().map(|(_, values)| values.bytes() as u64).sum::<u64>();
    memory::room_for_file(kept, bytes_each + reading.reserve, stride)?;
    columns.iter_mut().for_each(|(_, values)| values.reserve(kept as usize));

    let (mut groups, mut in_group, mut read) = (std::collections::VecDeque::from(groups), 0, 0);
    let next = || {
        let Some(group) = groups.front_mut() else { return Ok(None) };
        let batch = Batch::read(group, in_group)?;
        (in_group, read) = (in_group + batch.rows as u64, read + batch.rows as u64);
        if in_group == group.rows {
            in_group = 0;
            groups.pop_front();
        }
        Ok(Some((batch, read as f64 / rows as f64)))
    };
    let mut taken = 0;
    reading.in_batches(next, |mut batch: Batch, _| {
        let first = taken;
        taken += batch.rows as u64;
        if stride > 1 {
            batch.thin(first, stride);
        }
        if let Some(kind) = batch.kind {
            codes.resize(codes.len() + batch.rows, kind);
        }
        columns.par_iter_mut().for_each(|(role, values)| batch.append(role, values));
        Ok(true)
    })?;
    assemble(columns, Details { kinds: Kinds::of_gadget(codes), ..Details::default() }, (rows, false), about)
}

/// One for each role, wide enough for every group's numbers.
fn empty_columns(groups: &[Group]) -> Vec<(Role, Numbers)> {
    let mut wide: Vec<(Role, bool)> = Vec::new();
    let mut note = |role: &Role, is_wide: bool| match wide.iter().position(|(own, _)| own == role) {
        Some(index) => wide[index].1 |= is_wide,
        None if matches!(role, Role::Extra(_)) && wide.len() > MOST_EXTRAS => {}
        None => wide.push((role.clone(), is_wide)),
    };
    for group in groups {
        for Field { role, scalar, .. } in group.records.iter().flat_map(|records| &records.fields) {
            let is_narrow = if *role == Role::Id {
                scalar.bytes <= 4 && scalar.class != Class::Float
            } else {
                scalar.fits_single()
            };
            note(role, !is_narrow);
        }
        group.mass.inspect(|&mass| note(&MASS, f64::from(mass as f32) != mass));
    }
    let column = |role: &Role, is_wide: bool| match (role, is_wide) {
        (Role::Id, false) => Numbers::U32(Vec::new()),
        (Role::Id, true) => Numbers::U64(Vec::new()),
        (_, false) => Numbers::F32(Vec::new()),
        (_, true) => Numbers::F64(Vec::new()),
    };
    wide.into_iter().map(|(role, is_wide)| (role.clone(), column(&role, is_wide))).collect()
}

impl Batch {
    fn read(group: &mut Group, first: u64) -> Result<Self> {
        let row_bytes: usize = group.records.iter().map(|records| records.bytes).sum();
        let rows = (BATCH_BYTES / row_bytes.max(1) as u64)
            .max(1)
            .next_multiple_of(group.grain)
            .min(group.rows - first);
        let mut batch = Self { rows: rows as usize, kind: group.kind, mass: group.mass, records: Vec::new() };
        for records in &mut group.records {
            batch.records.push((records.bytes, records.fields.clone(), (records.feed)(first..first + rows)?));
        }
        Ok(batch)
    }

    fn find(&self, role: &Role) -> Option<(&Field, std::slice::ChunksExact<'_, u8>)> {
        self.records.iter().find_map(|(size, fields, bytes)| {
            Some((fields.iter().find(|field| field.role == *role)?, bytes.chunks_exact(*size)))
        })
    }

    /// Leaves the subsample's rows. `first` is the number of the first in the whole file.
    fn thin(&mut self, first: u64, stride: u64) {
        let mut keys: Vec<u64> = (first..first + self.rows as u64).collect();
        if let Some((id, records)) = self.find(&Role::Id) {
            let ids: Vec<u64> = records.map(|record| id.scalar.whole(&record[id.at..])).collect();
            keys = if are_distinct(&ids) { ids } else { keys };
        }
        let kept: Vec<usize> = (0..self.rows).filter(|&row| is_kept(keys[row], stride)).collect();
        for (size, _, bytes) in &mut self.records {
            *bytes =
                into_bytes(kept.iter().flat_map(|row| &bytes[row * *size..][..*size]).copied().collect());
        }
        self.rows = kept.len();
    }

    fn append(&self, role: &Role, values: &mut Numbers) {
        match (self.find(role), role) {
            (Some((field, records)), _) => field.scalar.append(records, field.at, values),
            (None, Role::Extra(_)) => values.resize(values.len() + self.rows, f64::NAN),
            (None, _) => {
                values.resize(values.len() + self.rows, self.mass.filter(|_| *role == MASS).unwrap_or(0.0))
            }
        }
    }
}
