//! The bodies that the viewer has singled out: painted ones, and the star whose orbit is shown.

use super::{Cloud, Role, Style};
use crate::base::color::Srgb;
use crate::base::params::Settings;
use crate::view::frame::{Frame, Tint, fresh_stamp};
use crate::view::touch::{Cone, PAINT, STAR, paint};
use std::collections::HashMap;
use std::ops::Range;

/// The light of a painted star, and the share that is left to the others.
const PAINTED_LIGHT: (f32, f32) = (2.2, 0.5);

/// The styles with the paint on them.
pub(super) struct Coat {
    text: String,
    /// The stamp of the bare styles.
    over: u64,
    pub(super) stamp: u64,
    pub(super) styles: Vec<Style>,
}

impl Cloud {
    /// Later ones have no glow of their own, and take their color from those of these.
    fn paintable(&self) -> Range<usize> {
        self.shown.start..self.shown.end.min(Frame::MOST_GLOWS)
    }

    /// The ids of the stars in it. The first is the one that a click on its axis would mean.
    pub(super) fn seen_in(&self, cone: &Cone) -> Vec<u32> {
        let shines = |&slot: &usize| self.looks.styles[slot].role != Role::Dark;
        let seen = |slot: usize| Some((slot, cone.off_axis(self.body(slot).position)?));
        let mut found: Vec<(usize, f64)> = self.paintable().filter(shines).filter_map(seen).collect();
        let doubt = |&(slot, off): &(usize, f64)| (off + 0.1) * (slot as f64 + 100.0).sqrt();
        found.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        found.into_iter().map(|(slot, _)| self.guests.id_of(slot)).collect()
    }

    /// Brings the marks up to date for a frame.
    pub(super) fn mark(&mut self, settings: &Settings) {
        let id = settings.find(&STAR).and_then(|number| number.checked_sub(1));
        self.looks.star = id.and_then(|id| {
            self.shown.clone().take(Frame::MOST_GLOWS).find(|&slot| u64::from(self.guests.id_of(slot)) == id)
        });
        let (text, over) = (settings.find(&PAINT).unwrap_or_default(), self.looks.stamp);
        if text.is_empty() {
            self.looks.coat = None;
        } else if self.looks.coat.as_ref().is_none_or(|coat| (&coat.text, coat.over) != (&text, over)) {
            self.looks.coat = Some(Coat { styles: self.painted(&text), text, over, stamp: fresh_stamp() });
        }
    }

    fn painted(&self, text: &str) -> Vec<Style> {
        let colors: HashMap<u32, Srgb> = paint::painted(text).collect();
        let coated = |(slot, &style): (usize, &Style)| match colors
            .get(&self.guests.id_of(slot))
            .filter(|_| slot < Frame::MOST_GLOWS)
        {
            _ if matches!(style.role, Role::Dust | Role::Dark) => style,
            Some(&color) => {
                let tint = Tint { color, sparkle: 2 * Tint::PLAIN };
                Style { tint, weight: PAINTED_LIGHT.0, spread: 14, role: Role::Star, ..style }
            }
            None => Style { weight: PAINTED_LIGHT.1 * style.weight, ..style },
        };
        self.looks.styles.iter().enumerate().map(coated).collect()
    }
}
