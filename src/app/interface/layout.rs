//! How the window is shared out among the panel, the plots, the timeline and the scene.

use super::FrameInputs;
use super::framing::Framing;
use crate::app::panel::{self, accuracy};
use crate::overlay;
use crate::view::camera::{Camera, Viewport};
use crate::view::fit;
use crate::view::look::Look;
use egui::{Context, Rect};
use glam::DVec2;

/// The room that the interface needs, in points.
const SMALLEST_LAYOUT: egui::Vec2 = egui::vec2(760.0, 560.0);
/// The extra width that a lab needs, so as not to be squeezed between the panel and its plots.
const ROOM_FOR_A_PLOT_PANEL: f32 = 200.0;

pub(super) struct Layout {
    /// The area left by the panel and the accuracy plots, that area above the timeline, and the picture beside a
    /// lab's plots.
    pub(super) stage: Rect,
    pub(super) free: Rect,
    pub(super) beside_plot_panel: Rect,
    pub(super) framing: Framing,
    pub(super) viewport: Viewport,
    pub(super) px_per_point: f64,
    /// How far the panel and the accuracy plots have slid in, from 0 to 1.
    pub(super) openness: f32,
    pub(super) plotted: f32,
}

/// The parts of the interface that are switched on.
#[derive(Clone, Copy, Default)]
pub(super) struct Shown {
    pub(super) panel: bool,
    pub(super) timeline: bool,
    pub(super) accuracy: bool,
    pub(super) shortcuts: bool,
    pub(super) gallery: bool,
    /// Presentation mode, which lasts from one source to the next.
    pub(super) presentation: bool,
}

impl Layout {
    /// `foot_height` is that of the status line and the timeline, and `video_size` is that of a video to frame.
    pub(super) fn new(
        context: &Context,
        frame_inputs: &FrameInputs<'_>,
        shown: Shown,
        foot_height: f32,
        video_size: Option<[u32; 2]>,
        camera: &Camera,
    ) -> Self {
        let &FrameInputs { status, frame, canvas_size, .. } = frame_inputs;
        let screen = context.content_rect();
        let (look, accuracy_shown) = (&Look::of(&status.settings), shown.accuracy && status.has_gravity);
        let for_plot_panel = if look.plot_panel && !frame.plot_panel.is_empty() && !shown.presentation {
            ROOM_FOR_A_PLOT_PANEL
        } else {
            0.0
        };
        scale_to_fit(
            context,
            if accuracy_shown { accuracy::WIDTH } else { for_plot_panel },
            shown.presentation,
        );
        let openness = context.animate_bool_with_time(egui::Id::unique("panel"), shown.panel, 0.2);
        // In a narrow window the panel covers the scene instead of pushing it aside.
        let stage = screen.with_min_x(if screen.width() > 2.0 * panel::WIDTH {
            panel::WIDTH * openness
        } else {
            0.0
        });
        let plotted = context.animate_bool_with_time(egui::Id::unique("accuracy"), accuracy_shown, 0.2);
        let has_room = stage.width() > 1.5 * accuracy::WIDTH;
        let stage = stage.with_max_x(stage.right() - if has_room { accuracy::WIDTH * plotted } else { 0.0 });
        let free = stage.with_max_y(stage.bottom() - foot_height * openness);
        let framing = Framing::new(context, stage, free, video_size);
        let px_per_point = f64::from(canvas_size[0]) / f64::from(screen.width().max(1.0));
        let beside_plot_panel =
            overlay::beside_plot_panel(frame, look, framing.picture, framing.preview(look));
        // A side that is below the other has no room to spare for the timeline.
        let beside_plot_panel =
            if frame.side_b.is_some() { beside_plot_panel.intersect(free) } else { beside_plot_panel };
        let viewport =
            overlay::viewport(frame, canvas_size, [beside_plot_panel, framing.picture], px_per_point);
        let room_px =
            DVec2::new(beside_plot_panel.width().into(), beside_plot_panel.height().into()) * px_per_point;
        let viewport = fit::framed(viewport, room_px, video_size.is_some(), frame, camera, look);
        Self { stage, free, beside_plot_panel, framing, viewport, px_per_point, openness, plotted }
    }
}

/// Scales the interface down in a window that is too small for it and `more_width`. In a
/// presentation, scales it up as far as it fits.
fn scale_to_fit(context: &Context, more_width: f32, presenting: bool) {
    let room = context.content_rect().size() * context.zoom_factor()
        / (SMALLEST_LAYOUT + egui::vec2(more_width, 0.0));
    let zoom = room.min_elem().clamp(0.6, if presenting { 8.0 } else { 1.0 });
    if (zoom - context.zoom_factor()).abs() > 0.01 {
        context.set_zoom_factor(zoom);
    }
}
