//! Keys, and the pointer over the scene. A drag goes to the tool in hand, or to a handle, or else to the camera.

use super::layout::Layout;
use super::{HINT_USED, Interface, Situation};
use crate::app::actions::Action;
use crate::app::panel::{Hover, Intent};
use crate::app::pointer::{over_scene, side_under, steer};
use crate::app::rig::Rig;
use crate::change::Side;
use crate::lens::Lens;
use crate::look::Look;
use egui::Ui;

impl Interface {
    /// `seconds` are those that the camera moves by.
    pub(super) fn take_input(
        &mut self,
        ui: &Ui,
        &Situation { status, frame, recording, .. }: &Situation<'_>,
        &Layout { viewport, px_per_point, .. }: &Layout,
        (rig, seconds): (&mut Rig, f64),
        intents: &mut Vec<Intent>,
    ) {
        let (context, look) = (ui.ctx(), &Look::of(&status.settings));
        if !self.dialog.is_open() {
            self.hand.fly(context, rig, seconds);
            let is_put_down = |_: &_| context.input(|input| input.key_pressed(egui::Key::Escape));
            intents.extend(self.hand.tool.filter(is_put_down).map(|tool| Intent::Action(Action::Tool(tool))));
            intents.extend(Action::pressed(context).into_iter().map(Intent::Action));
        }
        let (scene, was_holding) = (over_scene(ui), self.grip.is_holding());
        let side = side_under(context, viewport, px_per_point);
        let own = frame.twin.as_deref().filter(|_| side == Side::B).unwrap_or(frame);
        let (view, before) = (rig.camera().view(viewport.of_side(side)), intents.len());
        let lens = Lens::new(own, &view, look);
        self.pointed_at = Some(side);
        if self.hand.tool.is_some() {
            self.hand.work(&scene, (own, &lens), (status, rig), px_per_point, intents);
        } else {
            self.grip.work(&scene, (&own.figure, &lens), status, px_per_point, intents);
        }
        let is_handled = intents[before..].iter().any(|intent| !matches!(intent, Intent::Touch(..)));
        if status.is_forked && is_handled && status.target.is_some_and(|target| target != side) {
            intents.insert(before, Intent::Target(Some(side)));
        }
        if !self.dialog.is_open() && recording.is_none() {
            Hover { status, frame: own, lens, px_per_point }.show(&scene);
        }
        self.has_gripped |=
            self.grip.is_holding() || intents.iter().any(|intent| matches!(intent, Intent::Change(_)));
        if !was_holding
            && !self.grip.is_holding()
            && steer(
                &scene,
                rig,
                viewport.of_side(side),
                px_per_point,
                [frame.lighting.flat, self.hand.tool.is_some()],
            )
        {
            self.preferences.set_flag(HINT_USED, true);
        }
        if self.keyframes.flying && context.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.keyframes.get_off();
        }
        self.panel_shown |= context.input(|input| input.key_pressed(egui::Key::Tab));
    }
}
