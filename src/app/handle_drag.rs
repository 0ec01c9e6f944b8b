//! Clicks on a figure, and taking hold of its handles. The clock waits while one is held.

use super::intent::Intent;
use super::worker::Status;
use crate::base::change::{Change, Command};
use crate::base::params::Value;
use crate::base::text;
use crate::view::figure::{Figure, Handle, Size};
use crate::view::frame::Frame;
use crate::view::look::{HELD, SELECTED};
use crate::view::projection::Projection;
use crate::view::room::Room;
use egui::{CursorIcon, PointerButton, Pos2, Response};
use glam::{DVec2, DVec3};

/// A handle is taken within this many points of its edge, and a press that moves less is a click.
const REACH: f64 = 7.0;
const CLICK: f32 = 3.0;
/// A plane that is seen at less than this sine is no good to drag in.
const GRAZING: f64 = 0.17;

/// The state of dragging a handle, from a press to its release.
#[derive(Default)]
pub(super) struct HandleDrag {
    pressed_at: Option<Pos2>,
    moved: bool,
    held: Option<Held>,
}

struct Held {
    handle: Handle,
    /// The handle's position, and the pixel that the pointer was at when that was set.
    place: DVec3,
    pixel: DVec2,
    was_playing: bool,
}

pub(super) fn under<'a>(
    figure: &'a Figure,
    projection: &Projection<'_>,
    pixel: DVec2,
    reach_px: f64,
) -> Option<&'a Handle> {
    let gap = |handle: &'a Handle| {
        let ((from, _), (to, depth)) =
            (projection.project(handle.ends[0])?, projection.project(handle.ends[1])?);
        let share = ((pixel - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
        Some((
            (pixel.distance(from.lerp(to, share)) - projection.ball_px(handle.radius, depth)).max(0.0),
            handle,
        ))
    };
    let near = figure.handles.iter().filter_map(gap).filter(|&(gap, _)| gap < reach_px);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, handle)| handle)
}

/// The throw that a click makes in a room of spheres.
fn throw(room: &Room, projection: &Projection<'_>, pixel: DVec2) -> Option<Change> {
    let (eye, way) = projection.ray(pixel);
    let throw = room.throw.filter(|_| room.is_along(projection.view.eye.as_vec3(), way.as_vec3()))?;
    let numbers = [eye, way.normalize() * throw.speed].map(|vector| vector.to_array()).concat();
    Some(Change::Act(throw.action, numbers.into_iter().map(|number| text::rounded(number, 6)).collect()))
}

/// The way that a drag between two pixels moves a place: in the plane with this normal, or else in one that faces the
/// camera, or only vertically if `upright`.
pub(super) fn dragged(
    place: DVec3,
    normal: Option<DVec3>,
    pixels: [DVec2; 2],
    projection: &Projection<'_>,
    upright: bool,
) -> Option<DVec3> {
    let sight = projection.sight(place).normalize();
    let normal = match normal.filter(|normal| normal.dot(sight).abs() > GRAZING) {
        _ if upright => sight.with_z(0.0).normalize_or(DVec3::Y),
        normal => normal.unwrap_or(projection.view.forward),
    };
    let [from, to] = pixels.map(|pixel| projection.on_plane(pixel, place, normal));
    let way = to? - from?;
    // Round-off is removed, since it would lift a body out of its plane.
    Some(if upright { DVec3::Z * way.z } else { way.reject_from_normalized(normal) })
}

impl Held {
    fn follow(&mut self, pixel: DVec2, projection: &Projection<'_>, upright: bool) {
        if let Some(way) = dragged(self.place, self.handle.normal, [self.pixel, pixel], projection, upright) {
            (self.place, self.pixel) = (self.place + way, pixel);
        }
    }

    /// The change that the drag makes so far. Its numbers have no more digits than the pointer's precision
    /// warrants.
    fn change(&self, projection: &Projection<'_>) -> Option<Change> {
        let Handle { item, action, meaning, .. } = self.handle;
        let grain = meaning.matrix3.x_axis.length()
            / projection.ball_px(Size::World(2.0), projection.depth(projection.sight(self.place)));
        let place = meaning.transform_point3(self.place).map(|part| text::to_multiple(part, grain));
        Some(Change::Act(action?, item.map(f64::from).into_iter().chain(place.to_array()).collect()))
    }
}

impl HandleDrag {
    /// Whether the pointer is busy with a handle, and must not move the camera.
    pub(super) fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn work(
        &mut self,
        scene: &Response,
        (frame, projection): (&Frame, &Projection<'_>),
        status: &Status,
        px_per_point: f64,
        intents: &mut Vec<Intent>,
    ) {
        let in_px = |at: Pos2| DVec2::new(at.x.into(), at.y.into()) * px_per_point;
        let found = |at: Pos2| under(&frame.figure, projection, in_px(at), REACH * px_per_point);
        let (origin, now, shift) = scene
            .ctx
            .input(|input| (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers.shift));
        let select = |id: u32| Intent::Command(Command::set(SELECTED.spec.key, Value::Whole(id.into())));
        let show_held = |held: bool| Intent::Command(Command::set(HELD.spec.key, Value::Flag(held)));

        // On a slow machine a quick click comes and goes within one frame.
        let is_pressed =
            scene.ctx.input(|input| input.pointer.primary_pressed()) && (scene.dragged() || scene.hovered());
        if let Some(at) = origin.or(now).filter(|_| is_pressed && self.pressed_at.is_none()) {
            let hold = |handle: &Handle| Held {
                handle: handle.clone(),
                place: handle.ends[1],
                pixel: in_px(at),
                was_playing: !status.paused,
            };
            *self = Self { pressed_at: Some(at), moved: false, held: found(at).map(hold) };
            if let Some(held) = &self.held {
                intents.extend(held.handle.item.map(select));
                intents.extend(held.was_playing.then_some(Intent::Command(Command::Pause(true))));
            }
        }
        let (Some(pressed_at), Some(now)) = (self.pressed_at, now.or(self.pressed_at)) else {
            if scene.hover_pos().and_then(found).is_some() {
                scene.ctx.set_cursor_icon(CursorIcon::Grab);
            }
            return;
        };
        let had_moved = self.moved;
        self.moved |= now.distance(pressed_at) > CLICK;
        if let Some(held) = self.held.as_mut().filter(|held| self.moved && held.pixel != in_px(now)) {
            held.follow(in_px(now), projection, shift);
            intents.extend((!had_moved).then(|| show_held(true)));
            intents.extend(held.change(projection).map(Intent::Change));
        }
        if scene.ctx.input(|input| input.pointer.button_down(PointerButton::Primary)) {
            self.held.iter().for_each(|_| scene.ctx.set_cursor_icon(CursorIcon::Grabbing));
            return;
        }
        let Self { moved, held, .. } = std::mem::take(self);
        match held {
            Some(held) => {
                intents.extend(moved.then(|| show_held(false)));
                intents.extend(held.was_playing.then_some(Intent::Command(Command::Pause(false))));
            }
            None if !moved && status.settings.find(&SELECTED).is_some_and(|id| id != 0) => {
                intents.push(select(0))
            }
            None if !moved => intents.extend(throw(&frame.room, projection, in_px(now)).map(Intent::Change)),
            None => {}
        }
    }
}
