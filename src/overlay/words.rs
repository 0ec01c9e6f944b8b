//! The caption, the clock, the readout of time, count and G, and the titles.

use super::{INK, MARGIN, titles};
use crate::base::params::{Group, Settings, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::view::look::{CAPTION, CLOCK, READOUT};
use crate::view::storyboard::TitleOverlay;
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Painter, Rect, vec2};

const CAPTION_POINTS: f32 = 30.0;
const MOST_CAPTION_ROWS: usize = 4;
const CLOCK_POINTS: f32 = 42.0;
const READOUT_POINTS: f32 = 18.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OverlayText {
    pub(super) caption: String,
    pub(crate) title_overlay: TitleOverlay,
    clock: Option<String>,
    readout: Vec<String>,
}

impl OverlayText {
    pub(crate) fn of(settings: &Settings, time: f64, units: Units) -> Self {
        let mut readout = Vec::new();
        if settings.get(&READOUT) {
            readout.push(format!("t = {}", units.clock(time, 2)));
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
        let caption = settings.get(&CAPTION).replace('☉', "⊙");
        let clock = settings
            .get(&CLOCK)
            .then(|| if units.time.is_empty() { "t = " } else { "" }.to_owned() + &units.clock(time, 1));
        Self { caption, title_overlay: TitleOverlay::default(), clock, readout }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.caption.is_empty()
            && self.readout.is_empty()
            && self.clock.is_none()
            && self.title_overlay.titles.is_empty()
            && self.title_overlay.darkness == 0.0
    }

    pub(super) fn readout_height(&self) -> f32 {
        1.35 * (READOUT_POINTS * self.readout.len() as f32
            + self.clock.as_ref().map_or(0.0, |_| CLOCK_POINTS))
    }

    /// `scale` is 1 in a picture of the usual layout, and less in a smaller preview of one.
    pub(super) fn paint(&self, painter: &Painter, area: Rect, scale: f32) {
        // Phones put their own controls over the top of an upright video.
        let drop =
            if self.clock.is_some() && area.aspect_ratio() < 0.7 { 0.045 * area.height() } else { 0.0 };
        let mut at = area.left_top() + scale * vec2(MARGIN + 4.0, MARGIN) + vec2(0.0, drop);
        let lines = self.readout.iter().map(|line| (line, READOUT_POINTS));
        for (line, points) in self.clock.iter().map(|clock| (clock, CLOCK_POINTS)).chain(lines) {
            let font = FontId::proportional(scale * points);
            painter.text(
                at + vec2(1.0, 1.0),
                Align2::LEFT_TOP,
                line,
                font.clone(),
                Color32::from_black_alpha(220),
            );
            at.y += 1.15 * painter.text(at, Align2::LEFT_TOP, line, font, INK).height();
        }
        titles::paint(&self.title_overlay.titles, painter, area, scale);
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
            Color32::from_black_alpha(130).gamma_multiply(self.title_overlay.caption_opacity),
        );
        painter.galley(top, galley, Color32::WHITE.gamma_multiply(self.title_overlay.caption_opacity));
    }
}
