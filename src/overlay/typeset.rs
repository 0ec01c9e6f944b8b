//! A line of mathematics, from the markup of [`Block::Equations`](crate::board::Block).

use super::INK;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Galley, Painter};
use std::sync::Arc;

const LIVE: Color32 = Color32::from_rgb(255, 208, 130);
const SCRIPT: f32 = 0.7;

/// It is set smaller if it would be wider than `width`.
pub(super) fn line(painter: &Painter, markup: &str, points: f32, width: f32) -> Arc<Galley> {
    let galley = painter.layout_job(job(markup, points));
    // In whole steps, so that it does not quiver as its digits change.
    let fitting = (points * width / galley.size().x).floor().max(4.0);
    if galley.size().x <= width { galley } else { painter.layout_job(job(markup, fitting)) }
}

fn job(markup: &str, points: f32) -> LayoutJob {
    let (mut job, mut rest) = (LayoutJob::default(), markup);
    let plain = TextFormat { valign: Align::Center, ..TextFormat::simple(FontId::proportional(points), INK) };
    let script = |valign: Align| TextFormat {
        font_id: FontId::proportional(SCRIPT * points),
        valign,
        ..plain.clone()
    };
    let marks = [
        ("_{", '}', script(Align::Max)),
        ("^{", '}', script(Align::Min)),
        ("«", '»', TextFormat { color: LIVE, ..plain.clone() }),
    ];
    while let Some((at, (open, close, format))) =
        marks.iter().filter_map(|mark| Some((rest.find(mark.0)?, mark))).min_by_key(|found| found.0)
    {
        let inside = &rest[at + open.len()..];
        let (marked, after) = inside.split_once(*close).unwrap_or((inside, ""));
        job.append(&rest[..at], 0.0, plain.clone());
        job.append(marked, 0.0, format.clone());
        rest = after;
    }
    job.append(rest, 0.0, plain);
    job
}
