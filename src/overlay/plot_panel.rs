//! The column of equations and plots beside a lab.

use super::plot::{self, PlotRegion, PlotStyle};
use super::text_painter::{BAR, TextPainter};
use super::{INK, rgb, theme, typeset};
use crate::base::text;
use crate::view::look::Look;
use crate::view::plot_panel::{Bars, Block, PlotPanel};
use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, pos2, vec2};

/// The plot panel's width with its margin, in points.
const WIDTH: f32 = 330.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 13.0;
const GAP: f32 = 10.0;
const LINE: f32 = 21.0;
/// The least and the most height of a plot's curves.
const PLOT: (f32, f32) = (68.0, 190.0);
const LONE_PLOT: f32 = 260.0;
const SMALLEST_PLOTS: f32 = 0.7;
/// The plot panel shrinks so as to take no more than this share of the width, and to have this many points of height.
const ROOM: (f32, f32) = (0.42, 480.0);

/// The part of a picture that the plot panel takes: its right side, or the foot of an upright one. Also its
/// scale, which is at most `largest`.
pub(super) fn place(area: Rect, largest: f32) -> (Rect, f32) {
    if area.height() > 1.4 * area.width() {
        let foot = area.with_min_y(area.bottom() - ROOM.0 * area.height());
        let scale = (foot.height() / ROOM.1).min(area.width() / WIDTH);
        return (foot.shrink2(vec2((area.width() - 1.4 * WIDTH * scale).max(0.0) / 2.0, 0.0)), scale);
    }
    let scale = (ROOM.0 * area.width() / WIDTH).min(area.height() / ROOM.1).min(largest).max(0.1);
    (area.with_min_x(area.right() - WIDTH * scale), scale)
}

/// A block's height, not counting a plot's curves.
fn height(block: &Block) -> f32 {
    GAP + match block {
        Block::Equations(lines) => LINE * lines.len() as f32,
        Block::Product(factors) => BAR * factors.iter().map(Vec::len).max().unwrap_or(0) as f32,
        Block::Bars(bars) => BAR * bars.parts.len() as f32,
        Block::Plot(plot) => plot::trim(plot, WIDTH - 2.0 * (MARGIN + PADDING)),
    }
}

pub(super) fn paint(
    plot_panel: &PlotPanel,
    painter: &Painter,
    (column, scale): (Rect, f32),
    look: &Look,
) -> Vec<PlotRegion> {
    let (bold, mut drawing, mut regions) = (look.present, Vec::new(), Vec::new());
    let card = column.shrink(MARGIN * scale);
    let plots =
        |blocks: &[Block]| blocks.iter().filter(|block| matches!(block, Block::Plot(_))).count() as f32;
    let needs = |blocks: &[Block], plot: f32| blocks.iter().map(height).sum::<f32>() + plots(blocks) * plot;
    // Plots alone are there because someone has asked for each, so they shrink before any is left out.
    let to_fit = card.height() / (needs(plot_panel, PLOT.0) + 2.0 * PADDING);
    let scale = if plots(plot_panel) == plot_panel.len() as f32 {
        to_fit.clamp(SMALLEST_PLOTS * scale, scale)
    } else {
        scale
    };
    let (text_painter, room) =
        (TextPainter { painter, scale, bold }, card.height() / scale - 2.0 * PADDING + GAP);
    let fitting = (1..=plot_panel.len()).rev().find(|&count| needs(&plot_panel[..count], PLOT.0) <= room);
    let blocks = &plot_panel[..fitting.unwrap_or(0)];
    let plot_height = ((room - needs(blocks, 0.0)) / plots(blocks).max(1.0)).min(if plots(blocks) > 1.0 {
        PLOT.1
    } else {
        LONE_PLOT
    });

    let card = card.with_max_y(card.top() + scale * (needs(blocks, plot_height) - GAP + 2.0 * PADDING));
    let fill = if bold { Color32::from_rgb(32, 37, 53) } else { theme::CARD };
    let edge = Stroke::new(scale, Color32::from_white_alpha(22));
    painter.rect(card, 12.0 * scale, fill.gamma_multiply(0.93), edge, StrokeKind::Inside);
    let mut rest = card.shrink(PADDING * scale);
    let style = PlotStyle { scale, is_large: false, is_bold: bold, is_on_paper: look.is_light };
    for block in blocks {
        let own = needs(std::slice::from_ref(block), plot_height);
        let area = rest.with_max_y(rest.top() + scale * (own - GAP));
        match block {
            Block::Equations(lines) => equations(lines, &text_painter, area),
            Block::Product(factors) => typeset::product(factors, &text_painter, area),
            Block::Bars(parts) => bars(parts, &text_painter, area),
            Block::Plot(curves) => regions.push(style.draw(curves, area, &mut drawing)),
        }
        rest.min.y += scale * own;
    }
    plot::paint(drawing, painter);
    regions
}

fn equations(lines: &[String], text_painter: &TextPainter<'_>, area: Rect) {
    for (row, markup) in lines.iter().enumerate() {
        let galley = typeset::line(text_painter.painter, markup, 15.0 * text_painter.scale, area.width());
        let middle = area.top() + (row as f32 + 0.5) * LINE * text_painter.scale;
        text_painter.painter.galley(pos2(area.left(), middle - galley.size().y / 2.0), galley, INK);
    }
}

fn bars(bars: &Bars, text_painter: &TextPainter<'_>, area: Rect) {
    let scale = text_painter.scale;
    for (row, &(name, color, value)) in bars.parts.iter().enumerate() {
        let y = area.top() + (row as f32 + 0.5) * BAR * scale;
        let track = Rect::from_x_y_ranges(
            area.left() + 58.0 * scale..=area.right() - 62.0 * scale,
            y - 5.5 * scale..=y + 5.5 * scale,
        );
        let share = if bars.whole > 0.0 { (value / bars.whole).clamp(0.0, 1.0) as f32 } else { 0.0 };
        text_painter.painter.rect_filled(track, 3.0 * scale, Color32::from_black_alpha(110));
        text_painter.painter.rect_filled(
            track.with_max_x(track.left() + share * track.width()),
            3.0 * scale,
            rgb(color),
        );
        text_painter.write(pos2(area.left(), y), Align2::LEFT_CENTER, name, 13.0, INK);
        // Parts are rounded like the whole, so that a part near zero does not flicker into exponents.
        let decimals = (3.0 - bars.whole.log10().floor()).clamp(0.0, 6.0) as usize;
        let number = if bars.whole < 1e6 { format!("{value:.decimals$}") } else { text::reading(value, 4) };
        text_painter.write(
            pos2(area.right(), y),
            Align2::RIGHT_CENTER,
            &format!("{number} {}", bars.unit),
            13.0,
            rgb(color),
        );
    }
}
