//! The marks and handles of the objects in the scene, and dragging them. They are part of the window, and of no video.

use super::{Composer, marker_color, starting, tidy};
use crate::app::actions::Action;
use crate::app::handle_drag::dragged;
use crate::app::intent::Intent;
use crate::app::object_edit::ObjectEdit;
use crate::app::worker::Status;
use crate::base::objects::Object;
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::projection::Projection;
use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Response, Shape, Stroke, pos2, vec2};
use glam::{DVec2, DVec3};

/// In points: how near a handle is taken, how near an object is selected, and how far a click may move.
const REACH: f32 = 13.0;
const OBJECT_REACH: f32 = 45.0;
const CLICK: f32 = 3.0;
/// An arrow is as long as the way that its object goes in this share of the scene's time scale.
const ARROW_SHARE: f64 = 0.5;
/// The length of a spin's axis and the radius of a disk's ring, in the object's size.
const AXIS: f64 = 4.5;
const RING: f64 = 3.2;
/// The handle of a velocity that is too small for an arrow lies this far from the object.
const RESTING_TIP: egui::Vec2 = vec2(24.0, 0.0);
const SHADE: Color32 = Color32::from_black_alpha(150);

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Position,
    Velocity,
    Spin,
}

struct Drag {
    index: usize,
    /// With `None`, the press only selects.
    part: Option<Part>,
    from: Pos2,
    /// The time that the arrows stand for, which must not change under the pointer.
    arrow_time: f64,
}

#[derive(Default)]
pub(in crate::app) struct Gizmos {
    drag: Option<Drag>,
    /// The objects as a drag has them so far.
    draft: Option<Vec<Object>>,
    /// Where a press began that took hold of nothing.
    missed_at: Option<Pos2>,
}

/// The objects' coordinates as the window shows them.
struct Stage<'a> {
    projection: Projection<'a>,
    px_per_point: f64,
    arrow_time: f64,
}

impl<'a> Stage<'a> {
    /// Gentle changes of G have shrunk the scene about the starting objects' center of mass.
    fn new(
        frame: &Frame,
        view: &'a View,
        status: &Status,
        starting: &[Object],
        [px_per_point, arrow_time]: [f64; 2],
    ) -> Self {
        let k = status
            .design
            .as_ref()
            .filter(|_| !starting.is_empty() && status.time <= 0.0)
            .map_or(1.0, |design| design.contraction);
        let mass = starting.iter().map(|own| own.mass).sum::<f64>().max(f64::MIN_POSITIVE);
        let middle: DVec3 = starting.iter().map(|own| own.position * (own.mass / mass)).sum();
        let projection = Projection::about(
            middle + (frame.center - middle) * k,
            frame.home_radius * k,
            view,
            &Look::of(&status.settings),
        );
        Self { projection, px_per_point, arrow_time }
    }

    fn place(&self, point: DVec3) -> Option<Pos2> {
        let pixel = self.projection.project(point)?.0 / self.px_per_point;
        (pixel.length() < 1e5).then(|| pos2(pixel.x as f32, pixel.y as f32))
    }

    fn pixel(&self, at: Pos2) -> DVec2 {
        DVec2::new(at.x.into(), at.y.into()) * self.px_per_point
    }

    fn point(&self, object: &Object, part: Part) -> DVec3 {
        match part {
            Part::Position => object.position,
            Part::Velocity => object.position + object.velocity * self.arrow_time,
            Part::Spin => object.position + object.spin.normalize_or(DVec3::Z) * AXIS * object.size,
        }
    }

    /// The object after a drag of one of its handles.
    fn moved(&self, object: Object, part: Part, drag: [Pos2; 2], upright: bool) -> Option<Object> {
        let (start, pixels) = (self.point(&object, part), drag.map(|at| self.pixel(at)));
        let way = dragged(
            start,
            (part != Part::Spin).then_some(DVec3::Z),
            pixels,
            &self.projection,
            upright && part != Part::Spin,
        )?;
        Some(match part {
            Part::Position => Object { position: tidy(object.position + way), ..object },
            Part::Velocity => Object { velocity: tidy(object.velocity + way / self.arrow_time), ..object },
            Part::Spin => {
                // The tip stays under the pointer on its sphere, and on the side that it was on.
                let (sight, tip) =
                    (self.projection.view.forward, (start + way - object.position) / (AXIS * object.size));
                let across = tip.reject_from_normalized(sight).clamp_length_max(1.0);
                let depth = (1.0 - across.length_squared()).max(0.0).sqrt().copysign(tip.dot(sight));
                Object { spin: tidy(across + sight * depth), ..object }
            }
        })
    }

    fn line(
        &self,
        painter: &Painter,
        points: impl IntoIterator<Item = DVec3>,
        width: f32,
        color: impl Fn(usize) -> Color32,
    ) {
        let places = Vec::from_iter(points.into_iter().map(|point| self.place(point)));
        for (number, pair) in places.windows(2).enumerate() {
            if let &[Some(from), Some(to)] = pair {
                painter.line_segment([from, to], Stroke::new(width, color(number)));
            }
        }
    }

    fn paint_handles(&self, painter: &Painter, object: &Object, color: Color32, is_selected: bool) {
        let [Some(center), Some(tip), Some(pole)] =
            [Part::Position, Part::Velocity, Part::Spin].map(|part| self.place(self.point(object, part)))
        else {
            return;
        };
        if is_selected && !object.is_hole() {
            let (u, v) = object.spin.normalize_or(DVec3::Z).any_orthonormal_pair();
            let around = |step: u8| {
                DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 48.0) * RING * object.size
            };
            self.line(
                painter,
                (0..=48).map(around).map(|at| object.position + u * at.x + v * at.y),
                1.3,
                |_| color.gamma_multiply(0.8),
            );
            painter.extend(Shape::dashed_line(&[center, pole], Stroke::new(1.5, color), 5.0, 4.0));
            painter.circle(pole, 5.5, SHADE, Stroke::new(2.0, color));
            caption(painter, pole - vec2(0.0, 16.0), "spin", Color32::WHITE);
        }
        let way = (tip - center).normalized();
        if center.distance(tip) > REACH {
            let (neck, wing) = (tip - 9.0 * way, 7.0 * way.rot90());
            painter.line_segment([center, neck], Stroke::new(4.5, SHADE));
            painter.line_segment([center, neck], Stroke::new(2.2, Color32::WHITE));
            painter.add(Shape::convex_polygon(
                vec![tip + 6.0 * way, neck - wing, neck + wing],
                Color32::WHITE,
                Stroke::new(1.0, SHADE),
            ));
        } else if is_selected {
            painter.circle(center + RESTING_TIP, 4.5, Color32::WHITE, Stroke::new(1.0, SHADE));
        }
        if is_selected {
            caption(
                painter,
                if center.distance(tip) > REACH {
                    tip + vec2(0.0, 18.0f32.copysign(way.y + 0.3))
                } else {
                    center + RESTING_TIP + vec2(12.0, 18.0)
                },
                "velocity",
                Color32::WHITE,
            );
        }
    }

    /// Where a handle is shown. A short arrow's would be hidden by the object's own.
    fn handle(&self, object: &Object, part: Part) -> Option<Pos2> {
        let (center, own) = (self.place(object.position)?, self.place(self.point(object, part))?);
        Some(if part == Part::Velocity && center.distance(own) <= REACH { center + RESTING_TIP } else { own })
    }
}

fn caption(painter: &Painter, at: Pos2, text: &str, color: Color32) {
    painter.text(
        at + vec2(1.0, 1.0),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(12.5),
        Color32::BLACK,
    );
    painter.text(at, Align2::CENTER_CENTER, text, FontId::proportional(12.5), color);
}

fn ink(index: usize, object: &Object) -> Color32 {
    let [red, green, blue] = marker_color(index, object);
    Color32::from_rgb(red, green, blue)
}

/// Whether the run is at the moment from which an object starts, or before it.
fn is_editable(object: &Object, status: &Status) -> bool {
    status.paused
        && status.time <= object.time.max(*status.span.start())
        && (object.time > 0.0 || *status.span.start() <= 0.0)
}

/// Where an object is now: at its start if it can be edited, or else where its nucleus has gone.
fn current_position(index: usize, object: &Object, frame: &Frame, status: &Status) -> Option<DVec3> {
    let number = index + status.design.as_ref()?.unlisted;
    if is_editable(object, status) { Some(object.position) } else { frame.nuclei.get(number).copied() }
}

impl Gizmos {
    pub(in crate::app) fn is_holding(&self) -> bool {
        self.drag.as_ref().is_some_and(|drag| drag.part.is_some())
    }

    fn stage<'a>(
        &self,
        composer: &mut Composer,
        all: &[Object],
        (frame, view): (&Frame, &'a View),
        status: &Status,
        px_per_point: f64,
    ) -> Stage<'a> {
        let starting = &all[..starting(status, all)];
        let forecast = composer.forecast(status, self.draft.as_deref().unwrap_or(all));
        let usual = if starting.is_empty() {
            frame.throw_scale.map_or(1.0, |throw_scale| throw_scale.time)
        } else {
            ARROW_SHARE * forecast.orbits.time_scale()
        };
        Stage::new(
            frame,
            view,
            status,
            starting,
            [px_per_point, self.drag.as_ref().map_or(usual, |drag| drag.arrow_time)],
        )
    }

    /// Selects and drags objects. The scene changes only when a drag ends, since its framing would move under the pointer.
    pub(in crate::app) fn work(
        &mut self,
        scene: &Response,
        composer: &mut Composer,
        ((frame, view), status): ((&Frame, &View), &Status),
        px_per_point: f64,
        intents: &mut Vec<Intent>,
    ) {
        let all = status.objects();
        let stage = self.stage(composer, &all, (frame, view), status, px_per_point);
        let under = |at: Pos2| {
            let parts = |index: usize, object: &Object| {
                let has_spin = composer.selected == Some(index) && !object.is_hole();
                [Part::Position, Part::Velocity].into_iter().chain(has_spin.then_some(Part::Spin))
            };
            let editable = all.iter().enumerate().filter(|(_, object)| is_editable(object, status));
            let handles =
                editable.flat_map(|(index, object)| parts(index, object).map(move |part| (index, part)));
            let handles = handles.filter_map(|(index, part)| {
                Some((stage.handle(&all[index], part)?.distance(at) / REACH, index, Some(part)))
            });
            let bodies = (0..all.len()).filter_map(|index| {
                let gap = stage.place(current_position(index, &all[index], frame, status)?)?.distance(at);
                Some((gap / OBJECT_REACH, index, is_editable(&all[index], status).then_some(Part::Position)))
            });
            let nearest = |found: Vec<(f32, usize, Option<Part>)>| {
                found.into_iter().filter(|own| own.0 < 1.0).min_by(|a, b| a.0.total_cmp(&b.0))
            };
            nearest(handles.collect())
                .or_else(|| nearest(bodies.collect()))
                .map(|(_, index, part)| (index, part))
        };
        let (pointer, upright) = scene.ctx.input(|input| (input.pointer.clone(), input.modifiers.shift));
        let select = |index: Option<usize>| Intent::Action(Action::Object(ObjectEdit::Select(index)));
        // On a slow machine a quick click comes and goes within one frame.
        let pressed = pointer
            .press_origin()
            .or(pointer.latest_pos())
            .filter(|_| pointer.primary_pressed() && (scene.dragged() || scene.hovered()));
        if let Some(from) = pressed {
            self.drag =
                under(from).map(|(index, part)| Drag { index, part, from, arrow_time: stage.arrow_time });
            self.missed_at = self.drag.is_none().then_some(from);
            intents.extend(self.drag.as_ref().map(|drag| select(Some(drag.index))));
        }
        if let Some((&Drag { index, part: Some(part), from, .. }, to)) =
            self.drag.as_ref().zip(pointer.latest_pos())
            && (self.draft.is_some() || from.distance(to) > CLICK)
            && let Some(moved) =
                all.get(index).and_then(|&object| stage.moved(object, part, [from, to], upright))
        {
            self.draft.get_or_insert_with(|| all.clone())[index] = moved;
        }
        if self.is_holding() {
            scene.ctx.set_cursor_icon(CursorIcon::Grabbing);
        } else if let Some((_, part)) = scene.hover_pos().and_then(under) {
            scene.ctx.set_cursor_icon(if part.is_some() {
                CursorIcon::Grab
            } else {
                CursorIcon::PointingHand
            });
        }
        if !pointer.primary_down() {
            let Self { draft, missed_at, .. } = std::mem::take(self);
            intents.extend(draft.map(Intent::Arrange));
            intents.extend(
                missed_at
                    .zip(pointer.latest_pos())
                    .filter(|(from, to)| from.distance(*to) <= CLICK)
                    .map(|_| select(None)),
            );
        }
    }

    pub(in crate::app) fn paint(
        &self,
        painter: &Painter,
        composer: &mut Composer,
        ((frame, view), status): ((&Frame, &View), &Status),
        px_per_point: f64,
    ) {
        let listed = status.objects();
        let (stage, all) = (
            self.stage(composer, &listed, (frame, view), status, px_per_point),
            self.draft.as_ref().unwrap_or(&listed),
        );
        for (index, (path, object)) in composer.forecast(status, all).paths.iter().zip(all).enumerate() {
            let fading =
                |step: usize| ink(index, object).gamma_multiply(0.9 - 0.8 * step as f32 / path.len() as f32);
            stage.line(painter, path.iter().copied().filter(|_| is_editable(object, status)), 1.6, fading);
        }
        for (index, object) in all.iter().enumerate() {
            let (color, is_selected) = (ink(index, object), composer.selected == Some(index));
            if is_editable(object, status) {
                stage.paint_handles(painter, object, color, is_selected);
            }
            let Some(at) =
                current_position(index, object, frame, status).and_then(|point| stage.place(point))
            else {
                continue;
            };
            let (fill, text) = if is_selected { (color, Color32::BLACK) } else { (SHADE, Color32::WHITE) };
            // Away from the start a number sits above its object, which is there to be watched.
            let at = if is_editable(object, status) {
                at
            } else {
                painter.line_segment([at - vec2(0.0, 6.0), at - vec2(0.0, 20.0)], Stroke::new(1.5, color));
                at - vec2(0.0, 30.0)
            };
            painter.circle(at, 10.0, fill, Stroke::new(1.5, color));
            painter.text(at, Align2::CENTER_CENTER, index + 1, FontId::proportional(13.0), text);
        }
    }
}
