//! Named arrays as a table: `pos`, `vel` and `mass` of shape (N, 3) and (N,), or with times, (T, N, 3).

use super::Layout;
use crate::base::bodies::Numbers;
use crate::base::error::{Error, Result};
use crate::base::{memory, text};
use crate::io::columns::guess::{self, Sample};
use crate::io::columns::{Column, Columns, Headings, Schema, name_positions};
use crate::io::values::Values;
use crate::io::{About, Head};
use std::cell::LazyCell;
use std::ops::Range;
use std::rc::Rc;

/// Names of arrays of positions and of velocities, as `text::slug` writes them.
const POSITIONS: &str = "pos position positions coordinates coords xyz points r x xs q";
const VELOCITIES: &str = "vel velocity velocities v vs";

type Loader = Box<dyn FnOnce() -> Result<Values>>;

pub(in crate::io) struct Array {
    name: String,
    shape: Vec<u64>,
    /// The stride of each axis, in elements.
    strides: Vec<u64>,
    /// The elements, which are read when first needed so that inspecting the header is cheap.
    elements: LazyCell<Result<Values>, Loader>,
}

/// A column of the table, as a view of an array.
struct View {
    array: Rc<Array>,
    first: u64,
    /// The strides from one time to the next, and from one body to the next.
    strides: [u64; 2],
}

impl Array {
    pub(in crate::io) fn new(
        name: &str,
        shape: Vec<u64>,
        is_fortran_order: bool,
        load: impl FnOnce() -> Result<Values> + 'static,
    ) -> Self {
        let product = |sizes: &[u64]| sizes.iter().fold(1, |all: u64, &size| all.saturating_mul(size));
        let stride =
            |axis: usize| product(if is_fortran_order { &shape[..axis] } else { &shape[axis + 1..] });
        let (strides, count) = ((0..shape.len()).map(stride).collect(), product(&shape));
        let checked = move || {
            let bytes = count.saturating_mul(16);
            if let Some(free) = memory::shortage(bytes) {
                let (bytes, free) = (memory::gigabytes(bytes), memory::gigabytes(free));
                return Err(Error::input(format!(
                    "an array needs {bytes} of memory, and {free} is free; save a part of it"
                )));
            }
            let is_whole = |values: &Values| values.len() as u64 == count && count <= u32::MAX.into();
            Some(load()?)
                .filter(is_whole)
                .ok_or_else(|| Error::input("an array does not fit its shape; save it again"))
        };
        Self { name: name.to_owned(), shape, strides, elements: LazyCell::new(Box::new(checked)) }
    }

    fn elements(&self) -> Result<&Values> {
        self.elements.as_ref().map_err(Error::clone)
    }

    fn is_named(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == text::slug(&self.name))
    }

    fn swap_axes(&mut self, a: usize, b: usize) {
        self.shape.swap(a, b);
        self.strides.swap(a, b);
    }

    /// Whether the values change much less along the second axis than along the first, as they do along time.
    fn is_smoother_along_second_axis(&self) -> Result<bool> {
        let Some(numbers) = self.elements()?.numbers() else { return Ok(false) };
        let roughness = |axis: usize| {
            let [steps, others] = [self.shape[axis] - 1, self.shape[1 - axis]].map(|size| size.min(30));
            let at = |step: u64, other: u64, part: u64| {
                numbers.get(
                    (step * self.strides[axis] + other * self.strides[1 - axis] + part * self.strides[2])
                        as usize,
                )
            };
            let change = |index: u64| {
                let (step, other) = (index % steps, index / steps);
                (0..self.shape[2])
                    .map(|part| (at(step + 1, other, part) - at(step, other, part)).abs())
                    .sum::<f64>()
            };
            (0..steps * others).map(change).sum::<f64>() / (steps * others) as f64
        };
        Ok(self.shape[0] == 1 || roughness(1) < 0.5 * roughness(0))
    }
}

impl View {
    fn rows(&self, rows: Range<u64>, bodies: u64) -> Result<Values> {
        let index =
            |row: u64| (self.first + row / bodies * self.strides[0] + row % bodies * self.strides[1]) as u32;
        Ok(self.array.elements()?.picked(&Vec::from_iter(rows.map(index))))
    }
}

/// The table that the arrays make. The positions give its shape, and arrays that do not fit that are unread.
pub(in crate::io) fn layout(head: &Head<'_>, mut arrays: Vec<Array>, mut about: About) -> Result<Layout> {
    read_scalars(&mut arrays, &mut about)?;
    name_by_order(&mut arrays, &mut about);
    let main = [POSITIONS, "ra l"].iter().flat_map(|names| names.split(' '));
    let main = main.filter_map(|name| arrays.iter().position(|array| array.is_named(name))).next();
    let main = main.or_else(|| (0..arrays.len()).rev().max_by_key(|&index| arrays[index].shape.len()));
    let main = main.ok_or_else(|| unusable(&arrays))?;
    let has_parts = orient(&mut arrays, main)?;
    let size = &arrays[main].shape[..arrays[main].shape.len() - usize::from(has_parts)];
    let (times, bodies) = match *size {
        [bodies] => (None, bodies),
        [times, bodies] => (Some(times), bodies),
        _ => return Err(unusable(&arrays)),
    };
    let (mut headings, mut views, no_positions) = (Headings::default(), Vec::new(), unusable(&arrays));
    let mut unnamed = 0..0;
    for (index, array) in arrays.into_iter().map(Rc::new).enumerate() {
        let Some((strides, parts)) = fit(&array, times, bodies) else {
            about.unread.push(array.name.clone());
            continue;
        };
        let stem = [(POSITIONS, ""), (VELOCITIES, "v")].into_iter().find(|(names, _)| array.is_named(names));
        if index == main && (stem.is_none() || parts > 3) && has_parts {
            unnamed = views.len()..views.len() + parts as usize;
        }
        for part in 0..parts {
            headings.names.push(match (stem, ["x", "y", "z"].get(part as usize).filter(|_| parts <= 3)) {
                _ if unnamed.contains(&views.len()) => String::new(),
                _ if parts == 1 => array.name.clone(),
                (Some((_, stem)), Some(axis)) => format!("{stem}{axis}"),
                (None, Some(axis)) => format!("{}_{axis}", array.name),
                (_, None) => format!("{}_{}", array.name, part + 1),
            });
            let first = part * array.strides.last().copied().unwrap_or(0);
            views.push(View { array: array.clone(), first, strides });
        }
    }
    let rows = times.unwrap_or(1).saturating_mul(bodies);
    if !unnamed.is_empty() {
        let guessed =
            guess_columns(&views[unnamed.clone()], (rows, bodies), head.reading.columns, &mut about)?;
        unnamed.zip(guessed.0).for_each(|(field, column)| headings.names[field] = column.name().to_owned());
    }
    if let Some(times) = times.filter(|_| !headings.recognized().contains(&Column::Time)) {
        let numbers = move || Ok(Values::Numbers((0..times).map(|time| time as f64).collect()));
        views.push(View {
            array: Rc::new(Array::new("", vec![times], false, numbers)),
            first: 0,
            strides: [1, 0],
        });
        headings.names.push(Column::Time.name().to_owned());
        about.assumed.push("It gives no times, so the frames are numbered from 0.".to_owned());
    }
    if head.reading.columns.is_none() && !name_positions(&headings) {
        return Err(no_positions);
    }
    let mut schema = Schema::named_by(&headings, head.reading.columns, &mut about)?;
    if times.is_some() {
        schema.require_time(headings.names.iter().rposition(|name| name == Column::Time.name()));
    }
    let feed = move |rows: Range<u64>| views.iter().map(|view| view.rows(rows.clone(), bodies)).collect();
    Ok(Layout::decoded((head.path, about, schema), rows, feed))
}

/// `numpy.savez` calls arrays that were given no names `arr_0`, `arr_1` and so on. Arrays of vectors are
/// then taken as positions and velocities, and one array with a number for each body as masses.
fn name_by_order(arrays: &mut [Array], about: &mut About) {
    let is_vectors = |array: &Array| matches!(array.shape[..], [.., _, 2 | 3]);
    let Some(shape) = arrays.iter().find(|array| is_vectors(array)).map(|array| array.shape.clone()) else {
        return;
    };
    if arrays.len() < 2 || !arrays.iter().all(|array| array.name.starts_with("arr_")) {
        return;
    }
    let is_per_body = |array: &Array| array.shape == [shape[shape.len() - 2]];
    let has_masses = arrays.iter().filter(|array| is_per_body(array)).count() == 1;
    let (mut vectors, mut taken) = (["pos", "vel"].into_iter(), Vec::new());
    for array in arrays {
        let name = if array.shape == shape {
            vectors.next()
        } else {
            (has_masses && is_per_body(array)).then_some("mass")
        };
        taken.extend(
            name.map(|name| format!("{} as {name}", std::mem::replace(&mut array.name, name.to_owned()))),
        );
    }
    about.assumed.push(format!("Its arrays have no names, so this takes {}.", taken.join(", ")));
}

/// Takes G and the time from arrays of one number. One mass for all bodies stays among the arrays.
fn read_scalars(arrays: &mut Vec<Array>, about: &mut About) -> Result<()> {
    for array in arrays.extract_if(.., |array| array.shape.is_empty() && !array.is_named("mass m")) {
        let number =
            array.elements()?.numbers().map(|numbers| numbers.get(0)).filter(|own| own.abs() < 1e100);
        match &*array.name {
            "G" => about.stated.g = number.filter(|&g| g >= 0.0),
            "t" | "time" => about.stated.time = number,
            _ => about.unread.push(array.name.clone()),
        }
    }
    arrays.retain(|array| !array.shape.contains(&0));
    Ok(())
}

/// Puts the axes of the main array, and of all with its shape, in the order time, body, part. Returns
/// whether it has the last of those.
fn orient(arrays: &mut [Array], main: usize) -> Result<bool> {
    let shape = arrays[main].shape.clone();
    let is_one_axis = arrays.iter().any(|array| array.is_named("y"));
    let mut swaps = match shape[..] {
        [_] => return Ok(false),
        _ if is_one_axis => return Ok(false),
        [2 | 3, (10..)] => vec![(0, 1)],
        [2 | 3, (4..)] if arrays[main].is_named(POSITIONS) => vec![(0, 1)],
        [_, 2 | 3 | 6, (10..)] => vec![(1, 2)],
        _ => Vec::new(),
    };
    swaps.iter().for_each(|&(a, b)| arrays[main].swap_axes(a, b));
    if shape.len() == 3 && arrays[main].shape[2] <= 16 && arrays[main].is_smoother_along_second_axis()? {
        arrays[main].swap_axes(0, 1);
        swaps.push((0, 1));
    }
    for (_, array) in
        arrays.iter_mut().enumerate().filter(|(index, array)| *index != main && array.shape == shape)
    {
        swaps.iter().for_each(|&(a, b)| array.swap_axes(a, b));
    }
    Ok(true)
}

/// An array with more columns than this, such as a spectrum for each body, is listed as unread.
const WIDEST_ARRAY: u64 = 200;

/// An array's strides along time and along the bodies, and how many columns it makes, if it fits the table.
fn fit(array: &Array, times: Option<u64>, bodies: u64) -> Option<([u64; 2], u64)> {
    let is_time = Headings::of(&[&array.name]).recognized() == [Column::Time];
    let fitted = match (&array.shape[..], &array.strides[..], times) {
        ([], ..) => ([0, 0], 1),
        (&[t], &[step], Some(times)) if t == times && (is_time || t != bodies) => ([step, 0], 1),
        (&[n], &[step], _) if n == bodies => ([0, step], 1),
        (&[t, n], &[a, b], Some(times)) if [t, n] == [times, bodies] => ([a, b], 1),
        (&[n, parts], &[step, _], _) if n == bodies => ([0, step], parts),
        (&[t, n, parts], &[a, b, _], Some(times)) if [t, n] == [times, bodies] => ([a, b], parts),
        _ => return None,
    };
    (fitted.1 <= WIDEST_ARRAY).then_some(fitted)
}

/// Guesses the columns of an array whose name says nothing, unless the user has `named` them.
fn guess_columns(
    views: &[View],
    (rows, bodies): (u64, u64),
    named: Option<&str>,
    about: &mut About,
) -> Result<Columns> {
    let sample = |view: &View| {
        let values = view.rows(0..rows.min(guess::SAMPLE_ROWS as u64), bodies)?;
        Ok(Sample { values: values.numbers().into_iter().flat_map(Numbers::iter).collect() })
    };
    let mut samples: Vec<Sample> = views.iter().map(sample).collect::<Result<_>>()?;
    if samples[0].values.is_empty() {
        return Err(Error::input(
            "its array holds no numbers; save one of shape (N, 3), with a body in each row",
        ));
    }
    guess::for_array(&mut samples, named, about)
}

fn unusable(arrays: &[Array]) -> Error {
    let names =
        Vec::from_iter(arrays.iter().map(|array| format!("{} {:?}", array.name, array.shape))).join(", ");
    Error::input(format!(
        "its arrays {} hold no positions; save those as pos, of shape (N, 3) or (T, N, 3), with any vel and mass",
        text::quoted(names.trim())
    ))
}
