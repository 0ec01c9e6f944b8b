//! A parameter's value, and reading one from text.

use crate::base::objects::{self, Object};
use crate::base::text;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Auto,
    Flag(bool),
    Whole(u64),
    Number(f64),
    Choice(&'static str),
    Text(String),
}

impl Value {
    pub(crate) fn of_points(points: &[[f64; 3]]) -> Self {
        Self::Text(Vec::from_iter(points.iter().map(|point| text::list(point))).join(";"))
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// The text that [`Spec::parse`] reads back.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => out.pad("auto"),
            Self::Flag(flag) => flag.fmt(out),
            Self::Whole(number) => number.fmt(out),
            Self::Number(number) => out.pad(&text::exact(*number)),
            Self::Choice(name) => out.pad(name),
            Self::Text(text) => out.pad(text),
        }
    }
}

/// Reads `250000`, `250,000`, `250_000`, `2.5e5`, `250k` or `0.25m`.
pub(super) fn whole(word: &str) -> Option<u64> {
    let mut groups = word.split([',', '_', ' ']);
    let first = groups.next()?;
    let digits = groups.try_fold(first.to_owned(), |all, next| (next.len() == 3).then(|| all + next))?;
    digits.parse().ok().or_else(|| {
        let number: f64 = digits.replace('k', "e3").replace('m', "e6").parse().ok()?;
        // "200.000" may well mean two hundred thousand.
        let ambiguous = digits.split_once('.').is_some_and(|(_, decimals)| decimals == "000");
        (number >= 0.0 && number.fract() == 0.0 && !ambiguous).then_some(number as u64)
    })
}

/// Reads `x,y,error;…`.
pub(super) fn points(typed: &str) -> Option<Vec<[f64; 3]>> {
    let rows = typed.split(';').filter(|row| !row.trim().is_empty());
    rows.map(|row| text::vector(row, 1e100).ok().filter(|point| point.z >= 0.0).map(Into::into)).collect()
}

/// A type that code can read a parameter as.
pub(crate) trait FromValue: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! reads_from {
    ($($variant:ident => $type:ty),*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(Clone::clone(inner)) } else { None }
            }
        }
    )*};
}
reads_from!(Flag => bool, Whole => u64, Number => f64, Choice => &'static str, Text => String);

impl FromValue for Vec<Object> {
    fn from_value(value: &Value) -> Option<Self> {
        objects::parse(&String::from_value(value)?).ok()
    }
}

impl FromValue for Vec<[f64; 3]> {
    fn from_value(value: &Value) -> Option<Self> {
        points(&String::from_value(value)?)
    }
}

/// `None` stands for `auto`.
impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Auto { Some(None) } else { T::from_value(value).map(Some) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::params::{Kind, Spec};

    const COUNT: Spec = Spec { key: "count", kind: Kind::Whole(1, 1_000_000), ..Spec::BASE };

    #[test]
    fn counts_are_read_as_people_type_them() {
        for typed in ["250000", "250,000", " 250 000 ", "250_000", "2.5e5", "250k", "0.25M"] {
            assert_eq!(COUNT.parse(typed), Ok(Value::Whole(250_000)), "{typed}");
        }
    }

    #[test]
    fn a_bad_value_is_told_its_range() {
        for typed in ["0", "-5", "1,5", "2.5", "200.000", "1e99", "nan", "inf", "", "auto"] {
            let message = COUNT.parse(typed).unwrap_err().to_string();
            assert!(message.contains("from 1 to 1,000,000"), "{message}");
        }
        let number = Spec { kind: Kind::Number(0.0, 1.0), ..Spec::BASE };
        assert!(["nan", "inf", "-1", "0,5"].iter().all(|typed| number.parse(typed).is_err()));
    }
}
