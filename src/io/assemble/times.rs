//! Tables with a time column: telling a trajectory from a crowd of bodies that each have a time.

use super::real_numbers;
use crate::base::bodies::{Bodies, Extra, Names, Numbers, Ranked};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::units::DAY;
use crate::io::columns::{Column, Role, Schema};
use crate::io::subsample::Subsample;
use crate::io::trajectory::TIME;
use crate::io::values::Values;
use crate::io::{About, Loaded, Trajectory};
use foldhash::HashMap;
use rayon::prelude::*;
use std::hash::Hash;

/// Columns that may number the bodies of a trajectory that has no ids.
const BODY_NUMBERS: &str =
    "body body_id particle planet object obj object_id pid track track_id star index i n";

/// Turns a row of several bodies into a row for each. Columns of no body in particular are repeated.
pub(super) fn to_long_form(columns: Vec<(Role, Values)>, members: &[String]) -> Result<Vec<(Role, Values)>> {
    let (times, count) = (columns.first().map_or(0, |column| column.1.len()), members.len());
    let repeated: Vec<u32> = (0..times * count).map(|row| (row / count) as u32).collect();
    let (mut long, mut own) = (Vec::new(), HashMap::<Column, Vec<f64>>::default());
    for (role, values) in columns {
        match role {
            Role::Member(body, column) => {
                let all = own.entry(column).or_insert_with(|| vec![0.0; times * count]);
                let numbers = real_numbers(values, column)?;
                all[body..].iter_mut().step_by(count).zip(numbers.iter()).for_each(|(cell, own)| *cell = own);
            }
            Role::Id => {}
            role => long.push((role, values.picked(&repeated))),
        }
    }
    long.extend(
        own.into_iter().map(|(column, all)| (Role::Core(column), Values::Numbers(Numbers::F64(all)))),
    );
    long.push(match members.iter().map(|member| member.parse().ok()).collect::<Option<Vec<u64>>>() {
        Some(ids) => (Role::Id, Values::Numbers(Numbers::U64(ids.repeat(times)))),
        None => (Role::extra("name"), Values::Text(members.iter().cycle().take(times * count).collect())),
    });
    Ok(long)
}

/// Makes a trajectory of the rows if they are one. `stride` is the subsampling that is still to be done.
pub(super) fn split(
    mut bodies: Bodies,
    schema: &mut Schema,
    stride: u64,
    mut about: About,
) -> Result<Loaded> {
    let Some((times, ids, is_dated)) = as_trajectory(&bodies, schema) else {
        check_unread_times(&bodies, schema)?;
        schema.columns.replace(Column::Time, Column::Skipped);
        about.stated.time_unit = None;
        if stride > 1 {
            let mut subsample = Subsample::new(stride);
            subsample.thin(&mut bodies)?;
            about.assumed.extend(subsample.note());
        }
        return Ok(Loaded { bodies, about, trajectory: None });
    };
    if is_dated {
        about.stated.time_unit = Some(DAY);
        about.assumed.push("Times are days since the first date.".to_owned());
    }
    let mut rows: Vec<u32> =
        (0..bodies.len() as u32).filter(|&row| times[row as usize].is_finite()).collect();
    if rows.len() < bodies.len() {
        let first = times.iter().position(|time| !time.is_finite()).unwrap_or(0) + 1;
        about.warnings.push(super::left_out(bodies.len() - rows.len(), "row", first, "the time is missing"));
    }
    rows.par_sort_by(|&a, &b| times[a as usize].total_cmp(&times[b as usize]));
    let details = &mut bodies.details;
    details.take_extra(&schema.time_name);
    details.extras.insert(0, Extra { name: TIME.to_owned(), values: Numbers::F64(times) });
    details.texts.iter_mut().filter(|text| text.name == TIME).for_each(|text| text.name = "date".to_owned());
    details.ids = Numbers::U64(ids);
    if rows.len() < bodies.len() || !rows.is_sorted() {
        bodies.pick(&rows);
    }
    let trajectory = Trajectory::new(bodies, stride)?;
    let (bodies, note) = trajectory.snapshot(0)?;
    about.assumed.extend(note);
    about.stated.time = Some(trajectory.snapshots()[0].time);
    Ok(Loaded { bodies, about, trajectory: Some(trajectory) })
}

/// Returns each row's time and body id, and whether the times were dates, or `None` if the rows are not a
/// trajectory.
fn as_trajectory(bodies: &Bodies, schema: &Schema) -> Option<(Vec<f64>, Vec<u64>, bool)> {
    let (details, name) = (&bodies.details, Some(&schema.time_name).filter(|name| !name.is_empty())?);
    let dates = || days_since_first(&details.texts.iter().find(|text| text.name == *name)?.values);
    let times: Vec<f64> = details.extra(name).map(|times| times.iter().collect()).or_else(dates)?;
    let first = times.iter().find(|time| time.is_finite())?;
    times.iter().find(|&time| time.is_finite() && time != first)?;

    let (moments, moment_count) = numbered(times.iter().map(|time| time.to_bits()));
    let body_number = || {
        BODY_NUMBERS
            .split(' ')
            .filter_map(|name| details.extra(name))
            .find(|own| own.all(|n| n.fract() == 0.0))
    };
    let keys: Option<(Vec<u64>, usize)> =
        match Some(&details.ids).filter(|ids| !ids.is_empty()).or_else(body_number) {
            Some(ids) => {
                let keys = Vec::from_iter((0..ids.len()).map(|row| ids.whole(row)));
                let distinct = count_distinct(keys.clone());
                Some((keys, distinct))
            }
            None => (!details.names.is_empty()).then(|| numbered(details.names.iter())),
        };
    let distinct_keys = keys.as_ref().map(|&(_, distinct)| distinct);
    // Most bodies are there more than once, and seldom twice at one time.
    let keys =
        keys.filter(|(keys, distinct)| 3 * distinct <= 2 * keys.len()).map(|(keys, _)| keys).filter(|keys| {
            10 * count_distinct(moments.iter().copied().zip(keys.iter().copied()).collect()) >= 9 * keys.len()
        });
    let mut sizes = vec![0u64; moment_count];
    let mut place = |&moment: &u64| {
        sizes[moment as usize] += 1;
        sizes[moment as usize] - 1
    };
    let places: Vec<u64> = moments.iter().map(&mut place).collect();
    let is_trajectory = schema.is_certain
        || keys.is_some()
        || match sizes.iter().max()? {
            1 => is_one_path(bodies, &times, distinct_keys.is_some()),
            // The last time may have been cut short.
            most => {
                distinct_keys != Some(bodies.len())
                    && sizes[..moment_count - 1].iter().all(|size| 2 * size > *most)
            }
        };
    is_trajectory.then(|| (times, keys.unwrap_or(places), details.extra(name).is_none()))
}

/// Refuses bodies that are listed again and again, at times that cannot be read.
fn check_unread_times(bodies: &Bodies, schema: &Schema) -> Result<()> {
    let details = &bodies.details;
    let Some(times) = details.texts.iter().find(|text| text.name == schema.time_name) else { return Ok(()) };
    let ids = (0..details.ids.len()).map(|row| details.ids.whole(row));
    let distinct = if details.ids.is_empty() { numbered(details.names.iter()).1 } else { numbered(ids).1 };
    if numbered(times.values.iter()).1 == 1 || distinct == 0 || 3 * distinct > 2 * bodies.len() {
        return Ok(());
    }
    Err(Error::input(format!(
        "its {} column, which starts with {}, holds neither numbers nor dates such as 2024-01-05 12:00; correct it, \
         or skip it with --set columns=",
        times.name,
        text::quoted(times.values.get(0))
    )))
}

/// Numbers the different values in order of first appearance, and counts them.
fn numbered<T: Copy + Hash + Ord>(values: impl Iterator<Item = T> + Clone) -> (Vec<u64>, usize) {
    // Values in order need no table, as each is either the last one or a new one.
    let is_sorted = values.clone().is_sorted();
    let (mut seen, mut last, mut count) = (HashMap::<T, u64>::default(), None, 0);
    let mut number = |value: T| {
        let number = match last {
            Some((own, number)) if own == value => number,
            _ if is_sorted => count,
            _ => *seen.entry(value).or_insert(count),
        };
        (last, count) = (Some((value, number)), count.max(number + 1));
        number
    };
    (values.map(&mut number).collect(), count as usize)
}

fn count_distinct<T: Ord + Send>(mut values: Vec<T>) -> usize {
    values.par_sort_unstable();
    values.chunk_by(|a, b| a == b).count()
}

/// Whether rows that each have a time of their own are one body's path. The times must be in order, and
/// either each row is near the last, or the times are evenly spaced and the rows have no ids.
fn is_one_path(bodies: &Bodies, times: &[f64], has_ids: bool) -> bool {
    let len = bodies.len();
    let usual_gap = |rows: usize| {
        let gap = |row: usize| bodies.positions.get(row).distance(bodies.positions.get((row + rows) % len));
        Ranked::new((0..len).step_by(len.div_ceil(1000)).map(gap)).at(0.5)
    };
    let step = (times[len - 1] - times[0]) / (len - 1) as f64;
    let is_even = times.is_sorted_by(|a, b| (b - a - step).abs() <= 0.1 * step.abs());
    let is_smooth = usual_gap(1) <= 0.5 * usual_gap(len / 2).max(usual_gap(len / 3));
    (times.is_sorted() || times.iter().rev().is_sorted()) && (is_smooth || (!has_ids && (is_even || len < 8)))
}

/// Reads ISO dates, with or without a time of day.
fn days_since_first(dates: &Names) -> Option<Vec<f64>> {
    let parse = |date: &str| date.trim_end_matches('Z').parse::<jiff::civil::DateTime>().ok();
    let first = parse(dates.get(0))?;
    dates.iter().map(|date| Some(parse(date)?.duration_since(first).as_secs_f64() / DAY)).collect()
}
