//! A result as named fields, printed for people or as JSON.

use super::Console;
use crate::analysis::{Event, Story};
use crate::base::bodies::Summary;
use crate::base::error::Result;
use crate::base::params::{Settings, Value};
use crate::base::text;
use crate::gpu::compute::Accelerator;
use crate::models::{Measurement, Model};
use serde_json::{Map, Value as Json, json};

const LONGEST_VALUE: usize = 40;

#[derive(Default)]
pub(super) struct Report(Map<String, Json>);

pub(super) fn value_json(value: &Value) -> Json {
    match value {
        Value::Flag(flag) => json!(flag),
        Value::Whole(number) => json!(number),
        Value::Number(number) => json!(number),
        Value::Auto | Value::Choice(_) | Value::Text(_) => json!(value.to_string()),
    }
}

impl Report {
    pub(super) fn with(mut self, name: &str, value: impl Into<Json>) -> Self {
        self.0.insert(name.to_owned(), value.into());
        self
    }

    pub(super) fn with_bodies(self, summary: &Summary, time: f64) -> Self {
        self.with("count", summary.count)
            .with("time", time)
            .with("total_mass", summary.total_mass)
            .with("center_of_mass", summary.center_of_mass.to_array())
            .with("momentum", summary.momentum.to_array())
            .with("min", summary.min.to_array())
            .with("max", summary.max.to_array())
    }

    /// A model's counts are fields of their own, and its coordinates are those of `state`.
    pub(super) fn with_readings(mut self, readings: &[(&str, Measurement)]) -> Self {
        for &(name, ref reading) in readings {
            match reading {
                Measurement::Count(count) => self = self.with(name, *count),
                Measurement::Coordinate(numbers) => {
                    let value = if let [number] = numbers[..] { json!(number) } else { json!(numbers) };
                    self.0.entry("state").or_insert_with(|| json!({}))[name] = value;
                }
            }
        }
        self
    }

    pub(super) fn with_gas(self, model: &dyn Model) -> Self {
        let report = model.thermodynamics().into_iter().fold(self, |report, room| {
            report.with("pressure", room.pressure(None)).with("temperature", room.temperature)
        });
        model.gas().into_iter().fold(report, |report, gas| {
            report
                .with("thermal_energy", gas.thermal_energy)
                .with("gas_mass", gas.mass)
                .with("formed_mass", gas.formed_mass)
        })
    }

    pub(super) fn with_events(self, story: Option<&Story>) -> Self {
        let field = |event: &Event| {
            (text::slug(event.kind.label()).replace('-', "_"), json!(text::rounded(event.time, 5)))
        };
        story.into_iter().fold(self, |report, story| {
            report.with("events", Map::from_iter(story.events().iter().map(field)))
        })
    }

    /// The graphics adapter, if the model runs on it.
    pub(super) fn with_adapter(self, model: &dyn Model) -> Self {
        let name = Accelerator::shared().name().filter(|_| model.is_on_gpu());
        name.into_iter().fold(self, |report, name| report.with("adapter", name))
    }

    pub(super) fn with_side_b(self, side: Option<Self>) -> Self {
        side.into_iter().fold(self, |report, side| report.with("side_b", side.0))
    }

    pub(super) fn with_settings(self, settings: &Settings) -> Self {
        self.with_settings_unlike(settings, &Settings::default())
    }

    pub(super) fn with_settings_unlike(self, settings: &Settings, others: &Settings) -> Self {
        let own = settings.iter().filter(|&(spec, value)| others.value(spec.key) != Some(value));
        let values = own.map(|(spec, value)| (spec.key.to_owned(), value_json(value)));
        self.with("settings", values.collect::<Map<String, Json>>())
    }

    pub(super) fn print(self, console: &Console) -> Result<()> {
        let width = self.0.keys().map(String::len).max().unwrap_or(0) + 2;
        let mut text = String::new();
        for (name, value) in &self.0 {
            for (index, line) in lines(value).iter().enumerate() {
                let name = if index == 0 { name.replace('_', " ") } else { String::new() };
                text += &format!("{name:width$}{line}\n");
            }
        }
        console.result(&Json::Object(self.0), &text)
    }
}

fn word(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Number(number) if number.is_f64() => text::brief(number.as_f64().unwrap_or_default(), 9),
        Json::Array(items) => items.iter().map(word).collect::<Vec<String>>().join(","),
        Json::Null => "none".to_owned(),
        other => other.to_string(),
    }
}

/// A long list of bodies or points is only whole in JSON.
fn cut_short(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) if text.contains(';') => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

fn lines(value: &Json) -> Vec<String> {
    match value {
        Json::Array(items) if items.iter().all(Json::is_string) => items.iter().map(word).collect(),
        Json::Array(items) => vec![items.iter().map(word).collect::<Vec<String>>().join("  ")],
        // Keys of the look are left out, since they say nothing about a result.
        Json::Object(fields) => {
            let shown = fields.iter().filter(|(key, _)| !key.contains('.'));
            let pairs: Vec<String> =
                shown.map(|(key, value)| format!("{key}={}", cut_short(&word(value)))).collect();
            pairs.chunks(4).map(|line| line.join("  ")).collect()
        }
        other => vec![word(other)],
    }
}
