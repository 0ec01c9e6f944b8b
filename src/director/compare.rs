//! A comparison as it is asked for, and as it is shown.

use super::script::Planned;
use super::{Director, Run};
use crate::board;
use crate::change::{Change, Directive, Side};
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::models::keys;
use crate::params::{COMPARE, Effect, Settings, Spec, Value};
use crate::text;
use crate::touch::Throw;

/// A value with more letters is too long for a caption.
const LONGEST_VALUE: usize = 16;

/// What [`COMPARE`] asks for, which is due before all else.
pub(super) fn schedule(settings: &Settings) -> Result<Vec<(f64, Planned)>> {
    let change = |pair: &str| {
        let form = || Error::input(format!("write {} as KEY=VALUE, such as G=2", text::quoted(pair)));
        let (key, typed) = pair.split_once('=').ok_or_else(form)?;
        match settings.spec(key)? {
            spec if matches!(spec.effect, Effect::Live | Effect::Reform) => {
                Ok((settings.position(key), Change::Set(spec.key, spec.parse(typed)?)))
            }
            _ => Err(Error::input(format!("both sides share {key}; name a setting of the physics"))),
        }
    };
    let changes: Result<Vec<_>> = settings.get(&COMPARE).split_whitespace().map(change).collect();
    let mut changes = changes.map_err(|error| error.within(COMPARE.spec.key))?;
    changes.sort_by_key(|&(position, _)| position);
    let planned = |(_, change)| (f64::MIN, Planned::Directive(Directive::One(Side::B, change)));
    Ok(changes.into_iter().map(planned).collect())
}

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

impl Director {
    /// Makes a frame of side A one of both. Both get one scale, and each plot both sides' curves.
    pub(super) fn pair(&self, frame: &mut Frame, mut twin: Box<Frame>) {
        let scheduled = &self.run.schedule()[..self.run.schedule().len() - self.run.upcoming().len()];
        let throws = [scheduled, &self.run.throws()].concat();
        for (side, own) in Side::BOTH.into_iter().zip([&mut *frame, &mut twin]) {
            let settings = self.run.side(side).in_force();
            let told = |(spec, _): (&Spec, _)| Some(phrase(spec, settings.value(spec.key)?, &self.run));
            own.differences = self.run.set_differently().filter_map(told).collect();
            let thrown = throws.iter().filter(|(_, own)| matches!(own, Directive::One(on, _) if *on == side));
            let guests = thrown.filter_map(|(_, own)| Throw::of(own.change()?));
            own.differences.extend(guests.map(|throw| format!("+ {}", throw.guest.action().label)));
        }
        let (home_radius, radius) = (frame.home_radius.max(twin.home_radius), frame.radius.max(twin.radius));
        (frame.home_radius, frame.radius, twin.home_radius) = (home_radius, radius, home_radius);
        board::overlay(&mut frame.board, std::mem::take(&mut twin.board));
        frame.twin = Some(twin);
    }
}
