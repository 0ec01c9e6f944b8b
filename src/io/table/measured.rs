//! Reads a measured rotation curve: a table of radius, speed and any error.

use super::fields::{self, Row, Rows};
use super::header;
use super::shape::Shape;
use crate::base::error::{Error, Result};
use crate::base::params::Value;
use crate::base::text;
use crate::base::units::{KILOPARSEC, KM, Quantity};
use crate::io::text::Text;
use crate::io::{foreign, unreadable};
use std::fs::File;
use std::path::Path;

const MOST_POINTS: usize = 10_000;
const NAMES: [&str; 3] = ["radius", "speed", "error"];

/// A field of the rows, and the factor to kpc or km/s.
type Column = (usize, f64);

/// Returns the points in kpc and km/s, as the value of a setting.
pub(crate) fn read(path: &Path) -> Result<Value> {
    points(path).map(|points| Value::of_points(&points)).map_err(|error| error.within(path.display()))
}

fn points(path: &Path) -> Result<Vec<[f64; 3]>> {
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let text = Text::new(file, size)?;
    foreign::check_text(&text.head)?;
    let no_table = |_| {
        Error::input(
            "found no table of numbers; save radius, speed and error as CSV, with a row for each point",
        )
    };
    let shape = Shape::find(&text.head, text.has_more()).map_err(no_table)?;
    let rows =
        Rows::new(&text.head, shape.separator).filter(|row| row.line >= shape.first_line && !row.is_comment);
    if text.has_more() || rows.clone().nth(MOST_POINTS).is_some() {
        return Err(Error::input("it has over 10,000 rows; average them into rings first"));
    }
    let columns = columns(&text.head, &shape)?;
    let point = |row: Row<'_>| {
        let mut point = [0.0; 3];
        for ((number, name), (field, factor)) in point.iter_mut().zip(NAMES).zip(&columns) {
            let typed = row.fields.get(*field).copied().unwrap_or_default();
            if name == "error" && fields::is_missing(typed) {
                continue;
            }
            *number = factor * shape.decimal.parse(typed).filter(|own| (0.0..1e30).contains(own)).ok_or_else(|| {
                let (line, typed) = (row.line, text::quoted(typed));
                Error::input(format!("line {line}: the {name} must be a number of 0 or more, not {typed}; correct or remove that row"))
            })?;
        }
        Ok(point)
    };
    rows.map(point).collect()
}

/// Which of [`NAMES`] a heading means.
fn meaning(heading: &str) -> Option<usize> {
    let name = heading.split(['(', '[']).next().unwrap_or_default().trim().to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let starts = |words: &[&str]| words.iter().any(|word| name.starts_with(word));
    let is_speed = has(&["speed", "veloc", "rotat", "vrot", "vobs"]) || starts(&["v"]);
    let is_radius = has(&["radi"]) || name == "r" || starts(&["rad", "r_", "r ", "rgal"]);
    let is_error = has(&["err", "sigma", "unc", "±", "+/-"]) || starts(&["e_", "dv", "σ"]);
    match (is_error, is_radius) {
        (true, true) => None,
        (true, false) => Some(2),
        (false, true) => Some(0),
        (false, false) => is_speed.then_some(1),
    }
}

/// The columns that a header names. Without one they are the first two or three.
fn columns(text: &str, shape: &Shape<'_>) -> Result<Vec<Column>> {
    let lines =
        Vec::from_iter(shape.above.iter().map(|row| Vec::from_iter(header::splits(text, row, shape))));
    let fields =
        |names: &[String]| [0, 1, 2].map(|own| names.iter().position(|name| meaning(name) == Some(own)));
    let named = lines.iter().enumerate().rev().find_map(|(line, splits)| {
        Some((line, &splits.iter().find(|own| fields(&own.names)[..2].iter().all(Option::is_some))?.names))
    });
    let Some((line, names)) = named else {
        let has_header =
            shape.above.last().is_some_and(|row| !row.is_comment && row.fields.len() == shape.width);
        if has_header || shape.width > NAMES.len() {
            return Err(Error::input(
                "cannot tell its columns apart; name them radius, speed and error in a first line",
            ));
        }
        return Ok((0..shape.width).map(|field| (field, 1.0)).collect());
    };
    let units = lines.get(line + 1).and_then(|splits| splits.first());
    let column = |(own, field): (usize, usize)| {
        let (name, (quantity, usual)) =
            (&names[field], if own == 0 { (Quantity::Length, KILOPARSEC) } else { (Quantity::Speed, KM) });
        let stated = name.find(['(', '[']).map(|at| &name[at..]).or(units.map(|units| units.name(field)));
        let suffixes = name.match_indices(['_', ' ']).map(|(at, _)| &name[at + 1..]);
        let is_angle = |unit: &&str| Quantity::Angle.parse(unit).is_some();
        let suffix = suffixes.into_iter().find(|unit| quantity.parse(unit).is_some() || is_angle(unit));
        match stated.filter(|unit| unit.chars().any(char::is_alphabetic)).or(suffix) {
            None => Ok(None),
            Some(unit) => quantity.parse(unit).map(|size| Some(size / usual)).ok_or_else(|| {
                let (name, unit) = (NAMES[own], text::quoted(unit));
                Error::input(format!("the {name} is in {unit}; convert the table to kpc and km/s"))
            }),
        }
    };
    let mut columns: Vec<Column> = Vec::new();
    for (own, field) in fields(names).into_iter().flatten().enumerate() {
        // An error with no unit has the speed's.
        let usual = columns.get(1).map_or(1.0, |speed| speed.1);
        columns.push((field, column((own, field))?.unwrap_or(usual)));
    }
    Ok(columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> Result<Vec<[f64; 3]>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        points(file.path())
    }

    #[test]
    fn tables_as_people_save_them_give_the_same_points() {
        for text in [
            "1.5,100,5\n3,120.5,4\n",
            "\u{feff}radius,speed,error\r\n1.5,100,5\r\n3,120.5,4\r\n",
            "Radius (kpc);Velocity (km/s);Error (km/s)\n1,5;100;5\n3;120,5;4\n",
            "# Distance = 13.8 Mpc\n# Rad\tVobs\terrV\tVgas\n# kpc\tkm/s\tkm/s\tkm/s\n1.5\t100\t5\t7\n3\t120.5\t4\t9\n",
            "id,v_err,v [m/s],r_pc\n1,5000,100000,1500\n2,4000,120500,3000\n",
        ] {
            let points = of(text).unwrap_or_else(|error| panic!("{text}: {error}"));
            let wanted = [1.5, 100.0, 5.0, 3.0, 120.5, 4.0];
            assert_eq!(
                Vec::from_iter(points.as_flattened().iter().map(|&own| text::rounded(own, 12))),
                wanted,
                "{text}"
            );
        }
        assert_eq!(of("r v\n1 2\n3 4\n").unwrap(), [[1.0, 2.0, 0.0], [3.0, 4.0, 0.0]]);
        assert_eq!(of("r,v,err\n1,2,\n3,4,5\n").unwrap(), [[1.0, 2.0, 0.0], [3.0, 4.0, 5.0]]);
    }

    #[test]
    fn a_table_that_could_be_misread_is_refused_with_its_cause() {
        for (text, cause) in [
            ("", "no table"),
            ("r,v,err\n1,2,3\n2,fast,3\n", "line 3: the speed"),
            ("r,v,err\n1,2,3\n2,-4,3\n", "line 3: the speed"),
            ("r (arcsec),v,err\n1,2,3\n", "convert the table to kpc"),
            ("r_arcsec,v,err\n1,2,3\n", "convert the table to kpc"),
            ("a,b,c\n1,2,3\n", "name them"),
            ("1,2,3,4\n5,6,7,8\n", "name them"),
            (&"1,2,3\n".repeat(10_001), "10,000 rows"),
        ] {
            assert!(of(text).unwrap_err().to_string().contains(cause), "{cause}: {:?}", of(text));
        }
    }
}
