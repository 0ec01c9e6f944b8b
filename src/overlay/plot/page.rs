//! Large plots under a title: the enlarged plot in the window, and the content of a PNG or SVG file.

use super::drawing::{Drawing, Mark, text_width};
use super::{FAINT, INK, PlotRegion, PlotStyle, svg};
use crate::base::units::Units;
use crate::overlay::theme;
use crate::view::look::Look;
use crate::view::plot_panel::Plot;
use egui::{Align2, Color32, Pos2, Rect, Vec2, pos2, vec2};

/// The size of each plot in a file, in points.
const CELL: Vec2 = vec2(520.0, 330.0);
const MARGIN: f32 = 14.0;
const TITLE_POINTS: f32 = 16.0;
const MOST_TITLE_ROWS: usize = 4;
const NOTE_POINTS: f32 = 10.0;

pub(crate) struct PlotPage {
    plots: Vec<Plot>,
    title: String,
    /// The system of units, if those have no symbols for the axes to show.
    note: Option<String>,
    look: Look,
}

impl PlotPage {
    pub(crate) fn new(plots: Vec<Plot>, title: &str, units: Units, look: Look) -> Self {
        let note = units.length.is_empty().then(|| format!("In {}", units.summary));
        Self { plots, title: title.replace(char::is_control, " "), note, look }
    }

    fn columns(&self) -> usize {
        self.plots.len().min(2)
    }

    /// The title, broken into rows for a page of this many points' width.
    fn title_rows(&self, width: f32) -> Vec<String> {
        let mut rows: Vec<String> = Vec::new();
        for word in self.title.split_whitespace() {
            match rows.last_mut() {
                Some(row) if text_width(&format!("{row} {word}"), TITLE_POINTS) < width => {
                    row.extend([" ", word])
                }
                _ => rows.push(word.to_owned()),
            }
        }
        if rows.len() > MOST_TITLE_ROWS {
            rows.truncate(MOST_TITLE_ROWS);
            rows[MOST_TITLE_ROWS - 1].push('…');
        }
        rows
    }

    /// The page's own size, in points.
    pub(crate) fn size(&self) -> Vec2 {
        let grid = CELL * vec2(self.columns() as f32, self.plots.len().div_ceil(self.columns()) as f32);
        grid + vec2(MARGIN, MARGIN + 1.3 * TITLE_POINTS * self.title_rows(grid.x - MARGIN).len() as f32)
    }

    /// Black is what the light theme turns into white.
    pub(in crate::overlay) fn background(&self) -> Color32 {
        if self.look.is_light { Color32::BLACK } else { theme::CARD }
    }

    /// Lays the page out over `area`, in the colors of the dark theme.
    pub(crate) fn draw(&self, area: Rect, scale: f32) -> (Drawing, Vec<PlotRegion>) {
        let style =
            PlotStyle { scale, is_large: true, is_bold: self.look.present, is_on_paper: self.look.is_light };

        let (mut drawing, mut rest) =
            (vec![Mark::Rect(area, self.background())], area.shrink(scale * MARGIN / 2.0));
        for row in self.title_rows(area.width() / scale - 2.0 * MARGIN) {
            let place = (pos2(rest.center().x, rest.top() + scale * MARGIN / 2.0), Align2::CENTER_TOP);
            drawing.push(Mark::Text(style.text(&row, place, TITLE_POINTS, INK)));
            rest.min.y += scale * 1.3 * TITLE_POINTS;
        }
        let corner = (area.right_bottom() - Vec2::splat(scale * MARGIN), Align2::RIGHT_BOTTOM);
        let faint = FAINT.gamma_multiply(0.9);
        drawing.extend(self.note.iter().map(|note| Mark::Text(style.text(note, corner, NOTE_POINTS, faint))));
        let columns = self.columns();
        let cell = rest.size() / vec2(columns as f32, self.plots.len().div_ceil(columns) as f32);
        let region = |(index, plot): (usize, &Plot)| {
            let corner = rest.min + cell * vec2((index % columns) as f32, (index / columns) as f32);
            let area = Rect::from_min_size(corner, cell).shrink(scale * MARGIN / 2.0);
            style.draw(plot, area.with_max_x(area.right() - 6.0 * scale), &mut drawing)
        };
        let regions = self.plots.iter().enumerate().map(region).collect();
        (drawing, regions)
    }

    pub(crate) fn write_svg(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let (drawing, _) = self.draw(Rect::from_min_size(Pos2::ZERO, self.size()), 1.0);
        let tint = |color: Color32| if self.look.is_light { theme::on_paper(color) } else { color };
        svg::write(&drawing, self.size(), &tint, out)
    }
}
