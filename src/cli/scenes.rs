//! `masscloud scenes`.

use super::Console;
use super::report::value_json;
use crate::base::error::Result;
use crate::base::params::Effect;
use crate::director::Request;
use crate::scenes::{self};
use serde_json::json;

pub(super) fn run(name: Option<&str>, console: &Console) -> Result<()> {
    let Some(name) = name else {
        let list = Vec::from_iter(
            scenes::all().map(|scene| json!({ "name": scene.name, "summary": scene.summary })),
        );
        let text =
            String::from_iter(scenes::all().map(|scene| format!("{:21}{}\n", scene.name, scene.summary)));
        return console.result(&json!({ "scenes": list }), &text);
    };
    let source = super::open(Request::new(name, &[]), None, console)?;
    let summary = scenes::find(name).map_or("your own source", |scene| scene.summary);
    let mut text = format!("{name}: {summary}\n");
    let mut parameters = Vec::new();
    let mut declared: Vec<_> = source.defaults.iter().collect();
    declared.sort_by_key(|(spec, _)| spec.effect == Effect::View);
    for (spec, default) in declared {
        let (range, unit) = (spec.range(), source.units().describe(spec.unit));
        let in_unit = if unit.is_empty() { String::new() } else { format!(", in {unit}") };
        text += &format!("\n{} = {default}    ({range}{in_unit})\n    {}\n", spec.key, spec.help);
        parameters.push(json!({ "key": spec.key, "default": value_json(default), "range": range, "unit": unit, "help": spec.help }));
    }
    console.result(&json!({ "name": name, "summary": summary, "parameters": parameters }), &text)
}
