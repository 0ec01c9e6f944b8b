//! The tool in the user's hand. While there is one, a plain drag uses it and does not turn the camera.

use super::intent::Intent;
use super::rig::Rig;
use super::tool::Tool;
use super::worker::{Status, Touch};
use crate::base::change::{Change, Command};
use crate::base::params::Value;
use crate::base::text;
use crate::view::frame::Frame;
use crate::view::projection::Projection;
use crate::view::touch::{AIM, Cone, PAINT, Throw, paint};
use egui::{Color32, Context, CursorIcon, Event, Key, Pos2, Response, Stroke};
use glam::{DVec2, DVec3};

/// The radius of a dab of paint, and that in which a star is picked, in points.
const LEAST_BRUSH: f32 = 22.0;
const PICK_REACH: f32 = 9.0;
/// The xy plane is no good to throw in when it is seen at less than this sine.
const GRAZING: f64 = 0.3;
/// The start and end of the drag that Enter stands for, from the middle of the view, in view heights.
const USUAL_THROW: [DVec2; 2] = [DVec2::new(0.45, 0.0), DVec2::new(0.35, -0.06)];
const DEGREES_PER_POINT: f64 = 0.12;
/// The speed of free flight, in distances to the pivot per second.
const FLYING_SPEED: f64 = 0.3;
/// The keys for flying, each with its direction as right, down and forward.
const FLYING_KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::Z),
    (Key::S, DVec3::NEG_Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::Y),
    (Key::E, DVec3::NEG_Y),
];

#[derive(Default)]
pub(super) struct ActiveTool {
    pub(super) tool: Option<Tool>,
    pressed_at: Option<Pos2>,
    /// Where in the world a throw starts.
    start: Option<DVec3>,
}

fn aim(text: String) -> Intent {
    Intent::Command(Command::set(AIM.spec.key, Value::Text(text)))
}

fn is_entered(context: &Context) -> bool {
    context.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && context.input(|input| input.key_pressed(Key::Enter))
}

/// The drag that Enter stands for: a click in the middle of the view, or a throw from its right edge past the
/// middle.
fn usual_drag(tool: Tool, projection: &Projection<'_>, px_per_point: f64) -> [Pos2; 2] {
    let viewport = projection.view.viewport;
    let offsets = if matches!(tool, Tool::Throw(_)) { USUAL_THROW } else { [DVec2::ZERO; 2] };
    offsets.map(|offset| {
        ((viewport.center_px + offset * viewport.fit_px) / px_per_point).as_vec2().to_array().into()
    })
}

impl ActiveTool {
    pub(super) fn take(&mut self, tool: Option<Tool>) -> Option<Intent> {
        std::mem::replace(self, Self { tool, ..Self::default() }).start.map(|_| aim(String::new()))
    }

    /// Moves the camera by the flying keys. Call this before the shortcuts are read, since they share some keys.
    pub(super) fn fly(&self, context: &Context, rig: &mut Rig, seconds: f64) {
        if self.tool != Some(Tool::Fly)
            || context.text_edit_focused()
            || context.input(|input| input.modifiers.command)
        {
            return;
        }
        let is_own = |event: &Event| matches!(event, Event::Key { key, .. } if FLYING_KEYS.iter().any(|own| own.0 == *key));
        let way = context.input_mut(|input| {
            let held =
                FLYING_KEYS.into_iter().filter(|&(key, _)| input.key_down(key) || input.key_pressed(key));
            let way = held.map(|(_, way)| way).sum::<DVec3>() * if input.modifiers.shift { 3.0 } else { 1.0 };
            input.events.retain(|event| !is_own(event));
            way
        });
        rig.fly(way * FLYING_SPEED * seconds);
    }

    pub(super) fn work(
        &mut self,
        scene: &Response,
        (frame, projection): (&Frame, &Projection<'_>),
        (status, rig): (&Status, &mut Rig),
        px_per_point: f64,
        intents: &mut Vec<Intent>,
    ) {
        let (Some(tool), context) = (self.tool, &scene.ctx) else { return };
        let pointer = context.input(|input| input.pointer.clone());
        if scene.hovered() || scene.dragged() {
            context.set_cursor_icon(if tool == Tool::Fly { CursorIcon::Move } else { CursorIcon::Crosshair });
            if pointer.primary_pressed() && self.pressed_at.is_none() {
                self.pressed_at = pointer.press_origin().or(pointer.latest_pos());
            }
        }
        let by_pointer =
            self.pressed_at.map(|from| (from, pointer.latest_pos().unwrap_or(from), !pointer.primary_down()));
        let by_key = || {
            is_entered(context)
                .then(|| usual_drag(tool, projection, px_per_point))
                .map(|[from, to]| (from, to, true))
        };
        let Some((from, to, is_done)) = by_pointer.or_else(by_key) else { return };
        let in_px = |at: Pos2| DVec2::new(at.x.into(), at.y.into()) * px_per_point;
        let cone = |points: f32| {
            let (eye, axis) = projection.ray(in_px(from));
            Cone { eye, axis, angle: f64::from(points) * px_per_point / projection.view.focal_px }
        };
        match tool {
            Tool::Fly => rig.look_around(
                DVec2::new(scene.drag_delta().x.into(), scene.drag_delta().y.into()) * DEGREES_PER_POINT,
            ),
            Tool::Star => intents.extend(is_done.then(|| Intent::Touch(Touch::Pick, cone(PICK_REACH)))),
            Tool::Paint => {
                let radius = from.distance(to).max(LEAST_BRUSH);
                let [red, green, blue] = paint::next_color(&status.settings.find(&PAINT).unwrap_or_default());
                let (color, layer) = (Color32::from_rgb(red, green, blue), scene.layer_id);
                context.layer_painter(layer).circle(
                    from,
                    radius,
                    color.gamma_multiply(0.12),
                    Stroke::new(1.5, color),
                );
                intents.extend(is_done.then(|| Intent::Touch(Touch::Paint, cone(radius))));
            }
            Tool::Throw(projectile) => {
                let normal = if projection.view.forward.z.abs() > GRAZING {
                    DVec3::Z
                } else {
                    projection.view.forward
                };
                let [start, end] = [from, to].map(|at| projection.on_plane(in_px(at), frame.center, normal));
                self.start = self.start.or(start);
                if let (Some(position), Some(drag), Some(throw_scale)) =
                    (self.start, end.zip(start).map(|(end, start)| end - start), frame.throw_scale)
                {
                    let numbers =
                        Throw { projectile, position, velocity: throw_scale.rest + drag / throw_scale.time }
                            .numbers();
                    let numbers: Vec<f64> =
                        numbers.into_iter().map(|number| text::rounded(number, 5)).collect();
                    let typed = Change::action_text(projectile.action().key, &numbers);
                    if is_done {
                        let [position, velocity] = [0, 3].map(|first| DVec3::from_slice(&numbers[first..]));
                        intents.push(Intent::Throw(Throw { projectile, position, velocity }, throw_scale));
                    } else if status.settings.find(&AIM).is_some_and(|shown| shown != typed) {
                        intents.push(aim(typed));
                    }
                }
            }
        }
        if is_done {
            intents.extend(self.take(Some(tool)));
        }
    }
}
