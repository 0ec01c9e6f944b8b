//! The caption, and the readout of time, count and G.

use super::{INK, MARGIN};
use crate::base::params::{Group, Settings, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::view::look::{CAPTION, READOUT};
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Painter, Rect, vec2};

const CAPTION_POINTS: f32 = 30.0;
const MOST_CAPTION_ROWS: usize = 4;
const READOUT_POINTS: f32 = 18.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Words {
    caption: String,
    pub(crate) caption_opacity: f32,
    readout: Vec<String>,
}

impl Words {
    pub(crate) fn of(settings: &Settings, time: f64, units: Units) -> Self {
        let mut readout = Vec::new();
        if settings.get(&READOUT) {
            readout.push(format!("t = {} {}", text::clock(time, 2), units.time));
            for (spec, value) in settings.iter().filter(|(spec, _)| spec.group == Group::Main) {
                readout.push(match *value {
                    Value::Flag(_) => continue,
                    Value::Whole(count) if spec.key == "count" => text::bodies(count as usize),
                    Value::Number(number) => format!("{} = {}", spec.label, text::brief(number, 3)),
                    _ => format!("{} = {value}", spec.label),
                });
            }
        }
        // The font has only the second of the two signs for the Sun.
        Self { caption: settings.get(&CAPTION).replace('☉', "⊙"), caption_opacity: 1.0, readout }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.caption.is_empty() && self.readout.is_empty()
    }

    pub(super) fn readout_height(&self) -> f32 {
        1.35 * READOUT_POINTS * self.readout.len() as f32
    }

    /// `scale` is 1 in a picture of the usual layout, and less in a smaller preview of one.
    pub(super) fn paint(&self, painter: &Painter, area: Rect, scale: f32) {
        let mut at = area.left_top() + scale * vec2(MARGIN + 4.0, MARGIN);
        for line in &self.readout {
            let font = FontId::proportional(scale * READOUT_POINTS);
            painter.text(
                at + vec2(1.0, 1.0),
                Align2::LEFT_TOP,
                line,
                font.clone(),
                Color32::from_black_alpha(220),
            );
            at.y += 1.15 * painter.text(at, Align2::LEFT_TOP, line, font, INK).height();
        }
        if self.caption.is_empty() {
            return;
        }
        let font = FontId::proportional(scale * CAPTION_POINTS);
        let mut job =
            LayoutJob::simple(self.caption.clone(), font, Color32::PLACEHOLDER, 0.84 * area.width());
        (job.halign, job.wrap.max_rows) = (Align::Center, MOST_CAPTION_ROWS);
        let galley = painter.layout_job(job);
        // Phones put their own text over the foot of an upright video.
        let clearance = if area.aspect_ratio() < 0.7 { 0.2 } else { 0.09 };
        let top = area.center_bottom() - vec2(0.0, clearance * area.height() + galley.size().y);
        let backing = galley.rect.translate(top.to_vec2()).expand2(scale * vec2(16.0, 7.0));
        painter.rect_filled(
            backing,
            10.0 * scale,
            Color32::from_black_alpha(130).gamma_multiply(self.caption_opacity),
        );
        painter.galley(top, galley, Color32::WHITE.gamma_multiply(self.caption_opacity));
    }
}
