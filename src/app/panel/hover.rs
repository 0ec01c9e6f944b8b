//! The tooltip that describes the body under the pointer.

use crate::app::worker::Status;
use crate::app::{handle_drag, theme};
use crate::base::text;
use crate::base::units::Dimension;
use crate::view::figure::Size;
use crate::view::frame::{Frame, Subject};
use crate::view::projection::Projection;
use crate::view::stars::PointKind;
use egui::{Align2, Area, Grid, Id, Order, Pos2, Response, RichText, Stroke, vec2};
use glam::{DVec2, DVec3, Vec3};
use rayon::prelude::*;

/// A body is found within this many points, once the pointer has rested so many seconds.
const REACH: f64 = 9.0;
const REST: f32 = 0.25;
/// A pointer that has rested this long on a moving scene was only left there.
const FORGOTTEN: f32 = 3.0;
/// The most stars that are searched. Among so many, one is near enough wherever the pointer is.
const MOST_SEARCHED: usize = 2_000_000;
const MOST_EXTRAS: usize = 10;

pub(in crate::app) struct Hover<'a> {
    pub(in crate::app) status: &'a Status,
    pub(in crate::app) frame: &'a Frame,
    pub(in crate::app) projection: Projection<'a>,
    pub(in crate::app) px_per_point: f64,
}

struct Card {
    pixel: DVec2,
    title: String,
    lines: Vec<(String, String)>,
}

impl Hover<'_> {
    pub(in crate::app) fn show(&self, scene: &Response) {
        let (context, Some(at)) =
            (&scene.ctx, scene.hover_pos().filter(|_| self.status.source.data().is_some()))
        else {
            return;
        };
        let (rested, is_down) =
            context.input(|input| (input.pointer.time_since_last_movement(), input.pointer.any_down()));
        if rested < REST || is_down {
            return context.request_repaint_after_secs(REST);
        }
        if rested > FORGOTTEN && !self.status.paused {
            return;
        }
        let pixel = DVec2::new(at.x.into(), at.y.into()) * self.px_per_point;
        let Some(card) = self
            .frame
            .subject
            .as_ref()
            .map_or_else(|| self.of_item(pixel), |subject| self.of_star(subject, pixel))
        else {
            return;
        };
        let place = (card.pixel / self.px_per_point).as_vec2();
        let place = Pos2::new(place.x, place.y);
        let side = if at.x > context.content_rect().right() - 320.0 { -1.0 } else { 1.0 };
        let area = Area::new(Id::unique("hover")).pivot(if side > 0.0 {
            Align2::LEFT_TOP
        } else {
            Align2::RIGHT_TOP
        });
        area.fixed_pos(at + vec2(18.0 * side, 14.0))
            .order(Order::Tooltip)
            .interactable(false)
            .fade_in(false)
            .show(context, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                context.layer_painter(ui.layer_id()).circle_stroke(place, 6.0, Stroke::new(1.5, theme::TEXT));
                theme::card().inner_margin(vec2(12.0, 9.0)).show(ui, |ui| {
                    ui.label(RichText::new(card.title).size(15.0));
                    Grid::new("values").min_row_height(15.0).spacing(vec2(14.0, 1.0)).show(ui, |ui| {
                        for (name, value) in card.lines {
                            ui.label(theme::faint(name));
                            ui.label(theme::faint(value).color(theme::TEXT));
                            ui.end_row();
                        }
                    });
                });
            });
    }

    fn line(&self, name: &str, values: &[f64], unit: Dimension, digits: usize) -> (String, String) {
        // Beside a much larger component, a tiny one is only rounding.
        let noise =
            values.iter().fold(0.0, |most, value| value.abs().max(most)) / 10f64.powi(digits as i32 + 2);
        let shown = |&value: &f64| text::brief(if value.abs() < noise { 0.0 } else { value }, digits);
        let values: Vec<String> = values.iter().map(shown).collect();
        let symbol = self.status.source.units().symbol(unit);
        let times = if symbol.starts_with(|letter: char| letter.is_ascii_digit()) { "× " } else { "" };
        (name.to_owned(), format!("{} {times}{symbol}", values.join(",  ")))
    }

    fn of_item(&self, pixel: DVec2) -> Option<Card> {
        let handle =
            handle_drag::under(&self.frame.figure, &self.projection, pixel, REACH * self.px_per_point)?;
        let item = self.status.ui_hints.items.iter().find(|item| Some(item.id) == handle.item)?;
        let lines = item
            .fields
            .iter()
            .map(|field| self.line(field.action.label, &field.values, field.unit, 5))
            .collect();
        Some(Card { pixel: self.projection.project(handle.ends[1])?.0, title: item.name.clone(), lines })
    }

    fn of_star(&self, subject: &Subject, pixel: DVec2) -> Option<Card> {
        let (frame, projection, reach) = (self.frame, &self.projection, REACH * self.px_per_point);
        let position = |rank: usize| -> DVec3 {
            frame.center + Vec3::from(frame.stars.instances[rank].position).as_dvec3() * frame.unit
        };
        // In a solid the frontmost point wins, and among stars the brighter.
        let remoteness = |rank: usize| {
            let ((seen, depth), (weight, size)) =
                (projection.project(position(rank))?, frame.stars.instances[rank].unpacked());
            let radius = projection.ball_px(Size::World(f64::from(size) * frame.unit), depth);
            let gap =
                seen.distance(pixel) - if frame.stars.substance == PointKind::Solid { radius } else { 0.0 };
            let by_light = (gap + 2.0) / f64::from(weight).sqrt();
            (gap < reach).then_some((
                if frame.stars.substance == PointKind::Solid { gap.max(0.0) + depth } else { by_light },
                rank,
            ))
        };
        let ranks = (0..frame.stars.instances.len().min(MOST_SEARCHED)).into_par_iter().with_min_len(1 << 16);
        let ranks = ranks.filter(|&rank| (subject.rows[rank] as usize) < subject.bodies.len());
        let (_, rank) = ranks.filter_map(remoteness).min_by(|a, b| a.0.total_cmp(&b.0))?;

        let (bodies, row) = (&subject.bodies, subject.rows[rank] as usize);
        let details = &bodies.details;
        let title = match details.names.get(row) {
            "" if details.ids.is_empty() => format!("Body {}", text::grouped(row as u64 + 1)),
            "" => format!("Id {}", details.ids.whole(row)),
            name => name.chars().take(60).collect(),
        };
        // Far from the origin, as on a map, the first digits are the same for all.
        let digits = 4 + (frame.center.length() / frame.unit).log10().clamp(0.0, 8.0) as usize;
        let mut lines =
            Vec::from_iter(details.kinds.name(row).map(|kind| ("Type".to_owned(), kind.to_owned())));
        lines.push(self.line("Position", &position(rank).to_array(), Dimension::Length, digits));
        lines.extend(
            (subject.speeds[rank] > 0.0)
                .then(|| self.line("Speed", &[subject.speeds[rank].into()], Dimension::Speed, 4)),
        );
        lines.extend(
            (!bodies.masses.is_empty())
                .then(|| self.line("Mass", &[bodies.masses.get(row)], Dimension::Mass, 4)),
        );
        let extras = details.extras.iter().filter(|extra| !extra.values.get(row).is_nan()).take(MOST_EXTRAS);
        lines.extend(
            extras.map(|extra| {
                self.line(&text::title(&extra.name), &[extra.values.get(row)], Dimension::None, 6)
            }),
        );
        Some(Card { pixel: projection.project(position(rank))?.0, title, lines })
    }
}
