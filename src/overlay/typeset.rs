//! Mathematics, from the markup of [`Block::Equations`](crate::view::plot_panel::Block).

use super::INK;
use super::text_painter::{BAR, TextPainter};
use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Galley, Painter, Rect, Shape, Stroke, pos2};
use std::sync::Arc;

const LIVE: Color32 = Color32::from_rgb(255, 208, 130);
const SCRIPT: f32 = 0.7;

/// Lays out a line of an equation, smaller if it would be wider than `width`.
pub(super) fn line(painter: &Painter, markup: &str, points: f32, width: f32) -> Arc<Galley> {
    let galley = painter.layout_job(job(markup, points));
    // The font size changes in whole steps, so that the line does not quiver as its digits change.
    let fitting = (points * width / galley.size().x).floor().max(4.0);
    if galley.size().x <= width { galley } else { painter.layout_job(job(markup, fitting)) }
}

/// Matrices side by side, with each column as wide as their widest cell.
pub(super) fn product(factors: &[Vec<Vec<String>>], text_painter: &TextPainter<'_>, area: Rect) {
    let (painter, scale, mut left) = (text_painter.painter, text_painter.scale, area.left());
    for rows in factors {
        let set = |row: &Vec<String>| {
            row.iter().map(|cell| line(painter, cell, 15.0 * scale, area.width())).collect()
        };
        let cells: Vec<Vec<Arc<Galley>>> = rows.iter().map(set).collect();
        let width = cells.iter().flatten().map(|cell| cell.size().x).fold(0.0, f32::max) + 7.0 * scale;
        let (top, right) = (
            area.center().y - BAR * scale * rows.len() as f32 / 2.0,
            left + width * rows[0].len() as f32 + 7.0 * scale,
        );
        for (row, cells) in cells.into_iter().enumerate() {
            for (column, cell) in cells.into_iter().enumerate() {
                let end = pos2(left + width * (column + 1) as f32, top + BAR * scale * (row as f32 + 0.5));
                painter.galley(end - cell.size() * egui::vec2(1.0, 0.5), cell, INK);
            }
        }
        for (side, inward) in [(left, 4.0 * scale), (right, -4.0 * scale)]
            .into_iter()
            .filter(|_| rows.len() * rows[0].len() > 1)
        {
            let bottom = 2.0 * area.center().y - top;
            let corners = vec![
                pos2(side + inward, top),
                pos2(side, top),
                pos2(side, bottom),
                pos2(side + inward, bottom),
            ];
            painter.add(Shape::line(corners, Stroke::new(1.2 * scale, INK)));
        }
        left = right + 7.0 * scale;
    }
}

/// Adds text to a line. In the usual font π looks like n and χ like x, so those come from the monospaced one.
pub(super) fn append(job: &mut LayoutJob, text: &str, format: &TextFormat) {
    const GREEK: [char; 2] = ['π', 'χ'];
    for piece in text.split_inclusive(GREEK) {
        let (usual, greek) = piece.split_at(piece.find(GREEK).unwrap_or(piece.len()));
        job.append(usual, 0.0, format.clone());
        if !greek.is_empty() {
            job.append(
                greek,
                0.0,
                TextFormat { font_id: FontId::monospace(format.font_id.size), ..format.clone() },
            );
        }
    }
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
        append(&mut job, &rest[..at], &plain);
        append(&mut job, marked, format);
        rest = after;
    }
    append(&mut job, rest, &plain);
    job
}
