//! The values in a scene file. Each is read from the text that `--set` would take, so `2` and `"2"` are alike.

use super::{Assignment, FORMAT};
use crate::base::change::Side;
use crate::base::text;
use crate::view::storyboard::TitlePlace;
use serde::Deserialize;
use toml::{Table, Value};

/// A value as it would be typed after `--set`.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => text::exact(*number),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<String>>().join(","),
        other => other.to_string(),
    }
}

/// Declares a type that serde reads through a function from a value's text to the value or a message.
macro_rules! scalar {
    ($(#[$attribute:meta])* $name:ident($inner:ty), $read:expr) => {
        $(#[$attribute])*
        #[derive(Deserialize)]
        #[serde(try_from = "Value")]
        pub(super) struct $name(pub(super) $inner);

        impl TryFrom<Value> for $name {
            type Error = String;

            fn try_from(value: Value) -> Result<Self, String> {
                let read: fn(&str) -> Result<$inner, String> = $read;
                read(&plain(&value)).map(Self)
            }
        }
    };
}

scalar!(
    #[derive(Default)]
    Text(String),
    |typed| Ok(typed.to_owned())
);
scalar!(Place(TitlePlace), |typed| TitlePlace::parse(typed).map_err(|error| error.to_string()));
scalar!(Size([u32; 2]), text::picture_size);
scalar!(Flag(bool), |typed| typed.to_lowercase().parse().or(Err("it must be true or false".to_owned())));
scalar!(Seconds(f64), |typed| {
    let time = typed.parse().ok().filter(|time| (0.0..f64::INFINITY).contains(time));
    time.ok_or_else(|| "it needs a time of 0 or more, such as 2.0".to_owned())
});
scalar!(Fps(u32), text::frame_rate);
scalar!(SideName(Side), |typed| {
    let side = Side::BOTH.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(typed.trim()));
    side.ok_or_else(|| "side must be \"A\" or \"B\"; leave it out for both".to_owned())
});
scalar!(Format(i64), |typed| match typed.parse() {
    Ok(format @ 1..=FORMAT) => Ok(format),
    Ok(newer) if newer > FORMAT => {
        Err(format!("it has format {newer}, and this masscloud reads up to {FORMAT}; install a newer one"))
    }
    _ => Err(format!("write format = {FORMAT}")),
});

/// A table of settings, whose keys only the source can check.
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Assignments(Table);

impl TryFrom<Value> for Assignments {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Table(table) => Ok(Self(table)),
            _ => Err("it must be a table, such as set = { G = 2 } or camera = { zoom = 2 }"),
        }
    }
}

impl Assignments {
    /// Both `look.dust = 2` and `dust = 2` under `[set.look]` give the key `look.dust`, after the `prefix`.
    pub(super) fn flattened(&self, prefix: &str) -> Vec<Assignment> {
        fn flatten(prefix: &str, table: &Table) -> Vec<Assignment> {
            let entry = |(key, value): (&String, &Value)| match value {
                Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner),
                _ => vec![(format!("{prefix}{key}"), plain(value))],
            };
            table.iter().flat_map(entry).collect()
        }
        flatten(prefix, &self.0)
    }
}
