//! Tipsy, as Gasoline, ChaNGa, PKDGRAV and Bonsai write it: a short header, then records of gas, dark
//! matter and stars. Only the file's size tells the header's length and the precision.

use super::binary::{self, BodyGroup, Layout, Records, Scalar, cut_off, damaged, read_at};
use super::columns::{Column, POSITION, Role, VELOCITY};
use super::metadata::given;
use super::{About, BinaryFormat, Head, Stated};
use crate::base::bodies::{Kinds, Ranked};
use crate::base::error::Result;
use std::fs::File;

pub(super) const FORMAT: BinaryFormat = BinaryFormat { recognizes: |bytes| header(bytes).is_some(), layout };

/// Each type's code, and what comes between its velocity and its potential.
const TYPES: [(u8, &[&str]); 3] = [
    (Kinds::GAS, &["density", "temperature", SOFTENING, "metallicity"]),
    (Kinds::HALO, &[SOFTENING]),
    (Kinds::STARS, &["metallicity", "formation_time", SOFTENING]),
];
const SOFTENING: &str = "softening";
/// The bytes of a position's, a velocity's and any other number.
const PRECISIONS: [[usize; 3]; 4] = [[4, 4, 4], [8, 4, 4], [8, 8, 4], [8, 8, 8]];
const SAMPLE: u64 = 64;
/// Read as a float, an id below 400 million is smaller than this, and no true potential is.
const LARGEST_ID: f64 = 1e-24;

/// Parses a header. Returns whether the file is big-endian, and the count of each type.
fn header(bytes: &[u8]) -> Option<(bool, [u64; 3])> {
    let numbers = bytes.get(8..28)?;
    [true, false].into_iter().find_map(|big_endian| {
        let [all, axes, gas, dark, stars] =
            [0, 4, 8, 12, 16].map(|at| Scalar::unsigned(4, big_endian).whole(&numbers[at..]));
        (axes == 3 && all == gas + dark + stars).then_some((big_endian, [gas, dark, stars]))
    })
}

fn record_bytes(others: &[&str], [position, velocity, other]: [usize; 3]) -> u64 {
    (3 * position + 3 * velocity + (others.len() + 2) * other) as u64
}

fn layout(head: &Head<'_>) -> Result<Layout> {
    let (big_endian, counts) = header(head.bytes).unwrap_or_default();
    let body = |precision: [usize; 3]| {
        TYPES.iter().zip(counts).map(|(kind, rows)| rows * record_bytes(kind.1, precision)).sum::<u64>()
    };
    let mut forms = PRECISIONS.into_iter().flat_map(|precision| [(32, precision), (28, precision)]);
    let (mut start, precision) =
        forms.find(|&(header, precision)| header + body(precision) == head.size).ok_or_else(|| {
            let (count, end) = (counts.iter().sum::<u64>(), 32 + body(PRECISIONS[0]));
            if head.size < end {
                cut_off(&format!("the {count} bodies of its Tipsy header"), end, head.size)
            } else {
                damaged(head.size, &format!("it ends here, which fits {count} Tipsy bodies in no precision"))
            }
        })?;

    let [position, velocity, other] = precision.map(|bytes| Scalar::float(bytes, big_endian));
    let mut file = File::open(head.path).map_err(super::unreadable)?;
    let (mut groups, mut softenings) = (Vec::new(), Vec::new());
    let spacing = counts.iter().sum::<u64>().div_ceil(SAMPLE).max(1) as usize;
    for ((kind, others), rows) in TYPES.into_iter().zip(counts) {
        let bytes = record_bytes(others, precision);
        let sample =
            (0..rows).step_by(spacing).map(|row| read_at(&mut file, start + row * bytes, bytes as usize));
        let sample: Vec<Vec<u8>> = sample.collect::<Result<_>>()?;
        let from_end = |place: usize| {
            sample.iter().map(move |record| other.value(&record[record.len() - place * other.bytes..]))
        };
        let has_ids = other.bytes == 4
            && from_end(1).all(|slot| (0.0..LARGEST_ID).contains(&slot))
            && from_end(1).any(|slot| slot > 0.0);
        if kind != Kinds::GAS {
            softenings.extend(from_end(2).filter(|&softening| softening > LARGEST_ID));
        }

        let mut parts = vec![(Role::Core(Column::Mass), other)];
        parts.extend(POSITION.map(|axis| (Role::Core(axis), position)));
        parts.extend(VELOCITY.map(|axis| (Role::Core(axis), velocity)));
        parts.extend(others.iter().map(|name| (Role::extra(name), other)));
        parts.push(if has_ids {
            (Role::Id, Scalar::unsigned(4, big_endian))
        } else {
            (Role::extra("potential"), other)
        });
        let parts = parts.into_iter().map(|(role, scalar)| (Some(role), scalar));
        let records = Records::packed(parts, |bytes| binary::stored(head.path, start, bytes));
        groups.push(BodyGroup { kind: Some(kind), ..BodyGroup::new(rows, vec![records]) });
        start += rows * bytes;
    }
    let stated = Stated {
        time: Some(Scalar::float(8, big_endian).value(head.bytes)),
        g: Some(1.0),
        softening: given(Ranked::new(softenings.into_iter()).at(0.5)),
        ..Stated::default()
    };
    Ok(Layout::new(
        head.path,
        About { stated, ..About::of(format!("Tipsy, {}", position.describe())) },
        groups,
    ))
}
