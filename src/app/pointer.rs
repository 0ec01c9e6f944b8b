//! Mouse, trackpad and touch over the scene.

use super::rig::Rig;
use crate::base::change::Side;
use crate::view::camera::Viewport;
use egui::{Event, MouseWheelUnit, PointerButton, Response, Sense, Ui};
use glam::DVec2;

const DEGREES_PER_POINT: f64 = 0.3;
/// The natural logarithm of the zoom factor: per wheel notch or key press, and next per point of trackpad
/// scrolling.
pub(super) const ZOOM_PER_NOTCH: f64 = 0.14;
const ZOOM_PER_POINT: f64 = 0.004;

fn to_glam(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// The pointer's interaction with the scene, where no panel is in the way.
pub(super) fn over_scene(ui: &Ui) -> Response {
    ui.interact(ui.ctx().content_rect(), egui::Id::unique("scene"), Sense::DRAG)
}

/// The side of a comparison that the pointer is over, or went down on.
pub(super) fn side_under(context: &egui::Context, viewport: Viewport, px_per_point: f64) -> Side {
    let at = context.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos()));
    at.map_or(Side::A, |at| viewport.side_at(to_glam(at.to_vec2()) * px_per_point))
}

/// Moves the camera by the pointer. True if it did. With a tool in hand, the first button is the tool's.
pub(super) fn steer(
    scene: &Response,
    rig: &mut Rig,
    viewport: Viewport,
    px_per_point: f64,
    [flat, has_tool]: [bool; 2],
) -> bool {
    let is_the_tools = has_tool && scene.dragged_by(PointerButton::Primary);
    let drag = if is_the_tools { DVec2::ZERO } else { to_glam(scene.drag_delta()) };
    let (shift, touch) = scene.ctx.input(|input| (input.modifiers.shift, input.multi_touch()));
    if scene.dragged_by(PointerButton::Primary) && !shift && touch.is_none() {
        rig.turn(DVec2::from_angle(viewport.roll_deg.to_radians()).rotate(drag) * DEGREES_PER_POINT);
    } else {
        rig.pan(drag * px_per_point, viewport);
    }

    let Some(cursor) = scene.hover_pos() else { return scene.dragged() };
    for event in scene.ctx.input(|input| input.events.clone()) {
        if let Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } = event
            && modifiers.shift
        {
            rig.pan(to_glam(delta) * px_per_point, viewport);
        }
    }
    let zoom = wheel_zoom(&scene.ctx);
    if zoom.is_normal() {
        rig.zoom(zoom.exp(), to_glam(cursor.to_vec2()) * px_per_point, viewport, flat);
    }
    drag != DVec2::ZERO || zoom != 0.0
}

/// The natural logarithm of the zoom that the wheel, the trackpad or a pinch asks for in this frame.
pub(super) fn wheel_zoom(context: &egui::Context) -> f64 {
    let zoom = |event: &Event| match *event {
        Event::Zoom(factor) => f64::from(factor).ln(),
        Event::MouseWheel { unit: MouseWheelUnit::Point, modifiers, .. } if modifiers.shift => 0.0,
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => f64::from(delta.y) * ZOOM_PER_POINT,
        Event::MouseWheel { delta, .. } => f64::from(delta.y) * ZOOM_PER_NOTCH,
        _ => 0.0,
    };
    context.input(|input| {
        let pinch = input.multi_touch().map_or(0.0, |touch| f64::from(touch.zoom_delta).ln());
        pinch + input.events.iter().map(zoom).sum::<f64>()
    })
}

/// The pointer's place as a share of the window, and whether a button is down.
pub(super) fn as_shown(context: &egui::Context) -> Option<(egui::Vec2, bool)> {
    let size = context.viewport_rect().size();
    context.input(|input| input.pointer.hover_pos().map(|at| (at.to_vec2() / size, input.pointer.any_down())))
}
