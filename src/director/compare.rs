//! Combines the two sides of a comparison into one frame.

use super::Run;
use crate::base::change::{Command, Side};
use crate::base::params::{Spec, Value};
use crate::base::text;
use crate::models::keys;
use crate::view::frame::Frame;
use crate::view::plot_panel;
use crate::view::touch::Throw;

/// A value with more letters is too long for a caption.
const LONGEST_VALUE: usize = 16;

fn phrase(spec: &Spec, value: &Value, run: &Run) -> String {
    if let Some(own) = keys::phrase(spec, value) {
        return own;
    }
    let (label, unit) = (spec.label, run.source().units().symbol(spec.unit));
    let phrase = match *value {
        Value::Flag(on) => format!("{label} {}", if on { "on" } else { "off" }),
        Value::Number(number) => format!("{label} = {} {unit}", text::brief(number, 3)),
        Value::Choice(key) => format!("{label}: {}", text::choice(key)),
        Value::Text(ref text) if text.is_empty() => format!("{label}: the scene's own"),
        Value::Text(ref text) if text.len() > LONGEST_VALUE => format!("{label}: set by hand"),
        _ => format!("{label} = {value}"),
    };
    phrase.trim_end().to_owned()
}

/// Makes a frame of side A one of both. Both get one scale, and each plot both sides' curves.
pub(super) fn pair(run: &Run, frame: &mut Frame, mut side_b: Box<Frame>) {
    let scheduled = &run.history().schedule[..run.history().schedule.len() - run.upcoming().len()];
    let throws = [scheduled, &run.history().throws(run.time())].concat();
    for (side, own) in Side::BOTH.into_iter().zip([&mut *frame, &mut side_b]) {
        let settings = run.side(side).in_force();
        let told = |(spec, _): (&Spec, _)| Some(phrase(spec, settings.value(spec.key)?, run));
        own.differences = super::run::restart::set_differently(run)
            .filter_map(told)
            .filter(|own| !own.is_empty())
            .collect();
        let thrown =
            throws.iter().filter(|(_, own)| matches!(own, Command::Change(Some(on), _) if *on == side));
        let projectiles = thrown.filter_map(|(_, own)| Throw::of(own.change()?));
        own.differences.extend(projectiles.map(|throw| format!("+ {}", throw.projectile.action().label)));
    }
    let (home_radius, radius) = (frame.home_radius.max(side_b.home_radius), frame.radius.max(side_b.radius));
    (frame.home_radius, frame.radius, side_b.home_radius) = (home_radius, radius, home_radius);
    plot_panel::overlay(&mut frame.plot_panel, std::mem::take(&mut side_b.plot_panel));
    frame.side_b = Some(side_b);
}
