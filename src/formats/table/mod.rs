//! Text tables of any size. The shape is found in the first piece, and then all pieces are read in parallel.

mod digits;
mod extras;
mod fields;
mod header;
mod piece;
mod plan;
mod preamble;
mod quick;
mod shape;
#[cfg(test)]
mod tests;

pub(super) use fields::Decimal;

use super::assemble::{assemble, left_out};
use super::roles::Role;
use super::stream::Text;
use super::{About, Loaded, Reading};
use crate::bodies::{Details, Kinds, Numbers};
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::{memory, text};
use piece::Piece;
use plan::Plan;
use preamble::Preamble;
use rayon::prelude::*;
use shape::Shape;

const PIECES_PER_THREAD: usize = 16;

pub(super) fn read(Text { mut head, mut rest, .. }: Text, reading: &Reading<'_>) -> Result<Loaded> {
    let preamble = Preamble::of(&head);
    let mut about =
        preamble.as_ref().map_or_else(|| About::of("text table"), |preamble| preamble.about.clone());
    let plain = preamble.as_ref().map_or(&head, |preamble| &preamble.plain);
    let shape = Shape::find(plain)?;
    let guess = preamble.as_ref().and_then(|preamble| preamble.columns);
    let plan = Plan::new(plain, &shape, guess, reading, &mut about)?;

    let mut all = Piece { lines_read: shape.first_line - 1, ..Piece::default() };
    let mut columns = vec![Vec::new(); plan.roles.len()];
    head.drain(..head.split_inclusive('\n').take(all.lines_read).map(str::len).sum::<usize>());
    let (mut first, stride) = (Some((vec![head.into_bytes()], rest.share())), reading.stride);
    let next = || {
        if first.is_some() {
            return Ok(first.take());
        }
        let pieces = std::iter::from_fn(|| rest.next().transpose());
        let pieces: Vec<Vec<u8>> =
            pieces.take(PIECES_PER_THREAD * rayon::current_num_threads()).collect::<Result<_>>()?;
        Ok((!pieces.is_empty()).then(|| (pieces, rest.share())))
    };
    let reserve = reading.reserve;
    reading.in_batches(next, |texts, share| {
        let is_first = all.rows == 0;
        let pieces = texts.into_par_iter().map(|text| Piece::read(&Encoding::Bytes.decode(text), &plan));
        all.append(pieces.collect(), &mut columns, stride);
        if is_first && share > 0.0 {
            let expected = (all.rows as f64 / share) as u64;
            memory::room_for_file(expected.div_ceil(stride), all.bytes_each(&columns) + reserve, stride)?;
        }
        Ok(all.flaw.is_none())
    })?;

    let listed = all.rows + all.incomplete.count as u64;
    match (all.flaw.take(), &preamble) {
        (Some((line, _)), Some(preamble)) if listed == preamble.count => {
            about.warnings.push(format!(
                "The {} end before line {line}, and the rest is not read.",
                text::bodies(listed as usize)
            ));
        }
        (Some((line, error)), _) => return Err(error.within(format!("line {line}"))),
        (None, Some(preamble)) => about.warnings.extend(preamble.check(listed)?),
        (None, None) => {}
    }
    finish(all, columns, plan, about)
}

fn finish(all: Piece, columns: Vec<Vec<f64>>, plan: Plan, mut about: About) -> Result<Loaded> {
    if all.rows == 0 {
        return Err(Error::input(format!(
            "no row has all of {}; check them, or use --set columns=",
            plan.columns
        )));
    }
    for (lines, reason) in [(all.incomplete, "a value is missing"), (all.totals, "a total is not a body")] {
        about.warnings.extend(lines.first.map(|first| left_out(lines.count, "line", first, reason)));
    }
    about.warnings.extend(all.short.first.map(|line| {
        format!("Line {line} has fewer fields than the others; check that none is missing in the middle.")
    }));
    let kinds = Kinds::of_labels(all.labels.iter(), |&label| {
        if label.is_empty() { "other" } else { label }.to_owned()
    });
    let names = if kinds.is_none() && all.names.is_empty() { all.labels } else { all.names };
    let details = Details { kinds: kinds.unwrap_or_default(), names, lines: all.lines, ..Details::default() };
    let mut columns: Vec<(Role, Numbers)> =
        plan.roles.into_iter().zip(columns.into_iter().map(Numbers::F64)).collect();
    if !all.ids.is_empty() && !all.ids.contains(&Piece::NO_ID) {
        columns.push((Role::Id, Numbers::U64(all.ids)));
    }
    assemble(columns, details, (all.rows, true), about)
}
