//! Reading the numbers that a layout points to, straight into columns of their own width.

use super::layout::{BodyGroup, Field, Layout, into_bytes};
use super::scalar::Class;
use crate::base::bodies::{Details, Kinds, Numbers};
use crate::base::error::{Error, Result};
use crate::io::assemble::{RawColumns, assemble, subsample_for};
use crate::io::columns::{Column, Role};
use crate::io::reading::in_batches;
use crate::io::subsample::Subsample;
use crate::io::values::Values;
use crate::io::{Loaded, Missing, Reading};
use bytemuck::BoxBytes;
use rayon::prelude::*;
use std::collections::{HashMap, VecDeque};
use std::slice::ChunksExact;

/// A batch this large is still in the cache when it is taken apart.
const BATCH_BYTES: u64 = 4 << 20;
/// About what a row of a decoded column takes.
const DECODED_BYTES: usize = 8;
const MASS: Role = Role::Core(Column::Mass);

/// A batch of rows of one group.
struct Batch {
    rows: usize,
    kind: Option<u8>,
    mass: Option<f64>,
    /// For each of the group's records: their size, their fields and their bytes.
    records: Vec<(usize, Vec<Field>, BoxBytes)>,
    decoded: HashMap<Role, Values>,
}

pub(in crate::io) fn gather(layout: Layout, reading: &Reading<'_>) -> Result<Loaded> {
    let Layout { mut about, schema, mut groups, files } = layout;
    if reading.columns.is_some() && about.columns.is_none() {
        return Err(Error::input(format!("{} names its own columns; do not set them", about.format)));
    }
    groups.retain(|group| group.rows > 0);
    about.files = files;
    about.stated.missing = about.stated.missing.or(type_without_mass(&groups).map(Missing::MassesOfType));
    let rows = groups.iter().fold(0u64, |rows, group| rows.saturating_add(group.rows));
    let (mut columns, mut codes, mut subsample) =
        (empty_columns(&groups), Vec::new(), subsample_for(&schema, reading));
    let width = |values: &Values| values.numbers().map_or(DECODED_BYTES, Numbers::bytes) as u64;
    let bytes_each = 1 + columns.iter().map(|(_, values)| width(values)).sum::<u64>();
    subsample.check_memory(rows, bytes_each + reading.reserve, reading.stride)?;
    for (_, values) in &mut columns {
        if let Values::Numbers(numbers) = values {
            numbers.reserve(rows.div_ceil(subsample.stride()) as usize);
        }
    }

    let (mut groups, mut in_group, mut read) = (VecDeque::from(groups), 0, 0);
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
    in_batches(next, |mut batch: Batch, _| {
        if subsample.stride() > 1 {
            batch.thin(&mut subsample);
        }
        if let Some(kind) = batch.kind {
            codes.resize(codes.len() + batch.rows, kind);
        }
        let decoded: Vec<Option<Values>> =
            columns.iter().map(|(role, _)| batch.decoded.remove(role)).collect();
        columns.par_iter_mut().zip(decoded).for_each(|((role, values), decoded)| match decoded {
            Some(more) => values.append(more),
            None => batch.append(role, values),
        });
        Ok(())
    })?;
    let details = Details { kinds: Kinds::of_gadget(codes), ..Details::default() };
    assemble(RawColumns { columns, schema, details, subsample, is_checked: false }, reading, about)
}

/// The first type that has no masses, if another has.
fn type_without_mass(groups: &[BodyGroup]) -> Option<u8> {
    let has_masses = |group: &&BodyGroup| {
        group.mass.is_some()
            || group.records.iter().flat_map(|records| &records.fields).any(|field| field.role == MASS)
    };
    groups.iter().find(has_masses)?;
    groups.iter().find(|group| !has_masses(group))?.kind
}

/// Returns an empty column for each role, of a type that is wide enough for every group's numbers.
fn empty_columns(groups: &[BodyGroup]) -> Vec<(Role, Values)> {
    let (mut order, mut wide) = (Vec::new(), HashMap::new());
    let mut note = |role: &Role, is_wide: bool| {
        *wide.entry(role.clone()).or_insert_with(|| {
            order.push(role.clone());
            false
        }) |= is_wide;
    };
    for group in groups {
        for Field { role, scalar, .. } in group.records.iter().flat_map(|records| &records.fields) {
            let is_narrow = match role {
                Role::Id => scalar.bytes <= 4 && scalar.class != Class::Float,
                _ => scalar.fits_single(),
            };
            note(role, !is_narrow);
        }
        group.decoded.iter().flat_map(|decoded| &decoded.roles).flatten().for_each(|role| note(role, true));
        group.mass.inspect(|&mass| note(&MASS, f64::from(mass as f32) != mass));
    }
    let column = |role: &Role| match (role, wide[role]) {
        (Role::Id, false) => Numbers::U32(Vec::new()),
        (Role::Id, true) => Numbers::U64(Vec::new()),
        (_, false) => Numbers::F32(Vec::new()),
        (_, true) => Numbers::F64(Vec::new()),
    };
    order.into_iter().map(|role| (role.clone(), Values::Numbers(column(&role)))).collect()
}

impl Batch {
    fn read(group: &mut BodyGroup, first: u64) -> Result<Self> {
        let decoded_bytes = group.decoded.iter().map(|decoded| DECODED_BYTES * decoded.roles.len());
        let row_bytes: usize = group.records.iter().map(|records| records.bytes).chain(decoded_bytes).sum();
        let rows = (BATCH_BYTES / row_bytes.max(1) as u64)
            .max(1)
            .next_multiple_of(group.grain)
            .min(group.rows - first);
        let (records, decoded) = Default::default();
        let mut batch = Self { rows: rows as usize, kind: group.kind, mass: group.mass, records, decoded };
        for records in &mut group.records {
            batch.records.push((records.bytes, records.fields.clone(), (records.feed)(first..first + rows)?));
        }
        for decoded in &mut group.decoded {
            let columns = (decoded.feed)(first..first + rows)?;
            if columns.len() != decoded.roles.len() || columns.iter().any(|values| values.len() != batch.rows)
            {
                return Err(Error::input(
                    "a column is shorter than its header says; download or copy the file again",
                ));
            }
            batch.decoded.extend(
                decoded.roles.iter().zip(columns).filter_map(|(role, own)| Some((role.clone()?, own))),
            );
        }
        Ok(batch)
    }

    fn find(&self, role: &Role) -> Option<(&Field, ChunksExact<'_, u8>)> {
        self.records.iter().find_map(|(size, fields, bytes)| {
            Some((fields.iter().find(|field| field.role == *role)?, bytes.chunks_exact(*size)))
        })
    }

    /// A copy of a column of numbers, which is empty if there is none.
    fn column(&self, role: &Role, mut empty: Numbers) -> Numbers {
        self.find(role)
            .into_iter()
            .for_each(|(field, records)| field.scalar.append(records, field.at, &mut empty));
        self.decoded.get(role).and_then(Values::numbers).cloned().unwrap_or(empty)
    }

    /// Leaves the subsample's rows.
    fn thin(&mut self, subsample: &mut Subsample) {
        let ids = self.column(&Role::Id, Numbers::U64(Vec::new()));
        let mut masses = self.column(&MASS, self.column(&Role::Core(Column::Gm), Numbers::default()));
        self.mass.into_iter().for_each(|mass| masses.resize(self.rows, mass));
        let kept = subsample.select(self.rows, &ids, &masses, self.kind);
        for (size, _, bytes) in &mut self.records {
            let record = |&row: &u32| &bytes[row as usize * *size..][..*size];
            *bytes = into_bytes(kept.iter().flat_map(record).copied().collect());
        }
        self.decoded.values_mut().for_each(|values| *values = values.picked(&kept));
        self.rows = kept.len();
    }

    fn append(&self, role: &Role, values: &mut Values) {
        match (self.find(role), role, values) {
            (Some((&Field { at, scalar, .. }, records)), Role::Extra(_), values) if scalar.is_long() => {
                values.append(scalar.decode(records, at))
            }
            (Some((field, records)), _, Values::Numbers(numbers))
                if *role == Role::Id || !numbers.is_whole() =>
            {
                field.scalar.append(records, field.at, numbers)
            }
            (Some(_), _, values) => values.append(Values::Numbers(self.column(role, Numbers::default()))),
            (None, Role::Core(_) | Role::Id, Values::Numbers(numbers)) => {
                numbers.resize(numbers.len() + self.rows, self.mass.filter(|_| *role == MASS).unwrap_or(0.0))
            }
            (None, _, values) => values.append_missing(self.rows),
        }
    }
}
