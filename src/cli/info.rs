//! `masscloud info`.

use super::Console;
use super::report::Report;
use crate::base::bodies::Summary;
use crate::base::error::Result;
use crate::base::params::Value;
use crate::director::Request;
use crate::models::keys::COUNT;
use crate::scenes::data::DataScene;
use serde_json::{Map, Value as Json};

/// With more bodies than this, the model is built from a subsample.
const MOST_BUILT_WHOLE: usize = 250_000;
const SUBSAMPLE: usize = 8192;

pub(super) fn run(request: Request, console: &Console) -> Result<()> {
    let mut source = super::open(request, None, console)?;
    console.warn_about(&source);
    let data = source.data().filter(|_| !source.is_saved_run());
    let format = if source.is_saved_run() {
        "saved run"
    } else {
        data.map_or("generated scene", |data| &data.about.format)
    };
    let (report, contents) =
        (Report::default().with("format", format), data.map(contents).unwrap_or_default());
    // A whole file is described in its own precision, not the model's.
    let (whole, mut assumed) = (source.plain_data().map(|data| data.summary), source.assumed().to_vec());
    // A sample of point masses would leave out their sun.
    let is_cloud = source.series().is_none() && !data.is_some_and(DataScene::is_few);
    if is_cloud && whole.is_some_and(|whole| whole.count > MOST_BUILT_WHOLE) {
        source.shrink(SUBSAMPLE);
        assumed.push("Where dt and speed are auto, they are estimated here from a sample.".to_owned());
    }
    let run = super::run::at_its_start(source, console)?;
    let mut settings = run.in_force();
    whole.inspect(|whole| settings.set(COUNT.spec.key, Value::Whole(whole.count as u64)));
    let report = report.with_bodies(&whole.unwrap_or_else(|| Summary::of(run.model().bodies())), run.time());
    let report = contents.into_iter().fold(report, |report, (name, value)| report.with(name, value));
    report.with("assumed", assumed).with_settings(&settings).print(console)
}

/// The report's fields for whatever else a file holds.
fn contents(data: &DataScene) -> Vec<(&'static str, Json)> {
    let details = &data.bodies().details;
    let types: Map<String, Json> =
        details.kinds.census().into_iter().map(|(_, name, count)| (name.to_owned(), count.into())).collect();
    let names: Vec<&str> = details.extras.iter().map(|extra| &*extra.name).collect();
    let texts: Vec<&str> = details.texts.iter().map(|text| &*text.name).collect();
    let stated = &data.about.stated;
    let series = data.series.as_ref().map(|series| series.with(|all| (all.len(), all[all.len() - 1].time)));
    let fields = [
        data.model.map(|model| ("physics", model.sentence().into())),
        (!types.is_empty()).then(|| ("types", types.into())),
        (!names.is_empty()).then(|| ("other_columns", names.join(", ").into())),
        (!texts.is_empty()).then(|| ("text_columns", texts.join(", ").into())),
        stated.period.map(|sides| ("box", sides.to_array().into())),
        stated.cosmology.map(|own| ("redshift", own.redshift().into())),
        series.map(|(count, _)| ("snapshots", count.into())),
        series.map(|(_, time)| ("last_time", time.into())),
    ];
    fields.into_iter().flatten().collect()
}
