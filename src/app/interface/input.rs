//! Keys, and the pointer over the scene. A drag goes to the tool in hand, or to a handle, or else to the camera.

use super::FrameInputs;
use super::layout::Layout;
use crate::app::actions::Action;
use crate::app::active_tool::ActiveTool;
use crate::app::composer::{Composer, Gizmos};
use crate::app::handle_drag::HandleDrag;
use crate::app::intent::Intent;
use crate::app::panel::Hover;
use crate::app::plots::PlotInput;
use crate::app::pointer::{over_scene, side_under, steer};
use crate::app::rig::Rig;
use crate::base::change::Side;
use crate::overlay::plot::PlotRegion;
use crate::view::look::Look;
use crate::view::projection::Projection;
use egui::Ui;

/// What the pointer is doing over the scene.
#[derive(Default)]
pub(super) struct SceneInput {
    handle_drag: HandleDrag,
    pub(super) active_tool: ActiveTool,
    pub(super) gizmos: Gizmos,
    /// Where the plots were drawn in the last frame.
    pub(super) plot_regions: Vec<PlotRegion>,
    /// The side of a comparison that the pointer is on.
    pub(super) pointed_at: Option<Side>,
    /// Whether a handle has been held, or the scene clicked, since the source was opened.
    pub(super) has_gripped: bool,
}

impl SceneInput {
    fn is_holding(&self) -> bool {
        self.handle_drag.is_holding() || self.gizmos.is_holding()
    }

    /// Turns this frame's input into intents and camera moves, which last `seconds`. Returns whether the user
    /// steered the camera. There is a `composer` while objects are being edited.
    pub(super) fn read(
        &mut self,
        ui: &Ui,
        &FrameInputs { status, frame, recording, .. }: &FrameInputs<'_>,
        &Layout { viewport, px_per_point, .. }: &Layout,
        (rig, seconds, is_dialog_open): (&mut Rig, f64, bool),
        composer: Option<&mut Composer>,
        intents: &mut Vec<Intent>,
    ) -> bool {
        let (context, look) = (ui.ctx(), &Look::of(&status.settings));
        if !is_dialog_open {
            self.active_tool.fly(context, rig, seconds);
            let is_put_down = |_: &_| context.input(|input| input.key_pressed(egui::Key::Escape));
            intents.extend(
                self.active_tool.tool.filter(is_put_down).map(|tool| Intent::Action(Action::Tool(tool))),
            );
            intents.extend(Action::pressed(context).into_iter().map(Intent::Action));
        }
        let (scene, was_holding) = (over_scene(ui), self.is_holding());
        PlotInput { settings: &status.settings, intents }.read(ui, &self.plot_regions, &frame.plot_panel);
        if self.plot_regions.iter().any(|region| region.is_large) {
            return false;
        }
        let side = side_under(context, viewport, px_per_point);
        let own = frame.side_b.as_deref().filter(|_| side == Side::B).unwrap_or(frame);
        let (view, before) = (rig.camera().view(viewport.of_side(side)), intents.len());
        let projection = Projection::new(own, &view, look);
        self.pointed_at = Some(side);
        if self.active_tool.tool.is_some() {
            self.active_tool.work(&scene, (own, &projection), (status, rig), px_per_point, intents);
        } else if let Some(composer) = composer {
            self.gizmos.work(&scene, composer, ((own, &view), status), px_per_point, intents);
        } else {
            self.handle_drag.work(&scene, (own, &projection), status, px_per_point, intents);
        }
        let is_handled = intents[before..].iter().any(|intent| !matches!(intent, Intent::Touch(..)));
        if status.is_forked && is_handled && status.target.is_some_and(|target| target != side) {
            intents.insert(before, Intent::Target(Some(side)));
        }
        if !is_dialog_open && recording.is_none() {
            Hover { status, frame: own, projection, px_per_point }.show(&scene);
        }
        self.has_gripped |=
            self.handle_drag.is_holding() || intents.iter().any(|intent| matches!(intent, Intent::Change(_)));
        !was_holding
            && !self.is_holding()
            && steer(
                &scene,
                rig,
                viewport.of_side(side),
                px_per_point,
                [frame.stars.lighting.flat, self.active_tool.tool.is_some()],
            )
    }
}
