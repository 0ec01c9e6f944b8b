//! Where in the window the scene goes: beside the panel, or inside the frame of the video.

use crate::overlay;
use crate::view::camera::Viewport;
use crate::view::look::Look;
use egui::{Color32, Context, Id, Painter, Pos2, Rect, Stroke, StrokeKind, TextureId, Vec2, vec2};
use glam::DVec2;

const MARGIN: f32 = 10.0;
const SECONDS_TO_SETTLE: f32 = 0.25;

pub(super) struct Framing {
    screen: Rect,
    /// The part that the scene is fitted into.
    pub(super) picture: Rect,
    /// The video's shape, and how far the guide has come in.
    guide: Option<(Vec2, f32)>,
}

fn fitted(shape: Vec2, room: Rect) -> Rect {
    Rect::from_center_size(room.center(), shape * (room.size().max(Vec2::splat(8.0)) / shape).min_elem())
}

impl Framing {
    /// `stage` is what the panel leaves of the screen, and `free` what nothing covers.
    pub(super) fn new(context: &Context, stage: Rect, free: Rect, video_size: Option<[u32; 2]>) -> Self {
        let id = Id::unique("guide");
        let presence = context.animate_bool_with_time(id, video_size.is_some(), SECONDS_TO_SETTLE);
        // The last aspect ratio is kept while the guide fades out.
        let shape = context.data_mut(|data| {
            let shape = data.get_temp_mut_or(id, Vec2::ONE);
            *shape = video_size.map_or(*shape, |[width, height]| vec2(width as f32, height as f32));
            *shape
        });
        let screen = context.content_rect();
        let room = if free == screen { free } else { free.shrink(MARGIN) };
        let picture = stage.lerp_towards(&fitted(shape, room), presence);
        Self { screen, picture, guide: (presence > 0.0).then_some((shape, presence)) }
    }

    pub(super) fn has_guide(&self) -> bool {
        self.guide.is_some()
    }

    /// How much smaller the picture is than the video that it stands for, in points.
    pub(super) fn preview(&self, look: &Look) -> f32 {
        let fit =
            Viewport::fit_in(DVec2::new(self.picture.width().into(), self.picture.height().into())) as f32;
        egui::lerp(1.0..=fit / overlay::layout_points(look), self.guide.map_or(0.0, |(_, presence)| presence))
    }

    /// Dims what the video leaves out. `monitor` is the video's own picture, shown in place of the scene.
    pub(super) fn paint(&self, painter: &Painter, monitor: Option<TextureId>, outline: Color32) {
        let Some((shape, presence)) = self.guide else { return };
        let mut frame = self.picture;
        if let Some(texture) = monitor {
            frame =
                Rect::from_center_size(frame.center(), shape * frame.size().min_elem() / shape.min_elem());
            painter.image(texture, frame, Rect::from_min_size(Pos2::ZERO, Vec2::ONE), Color32::WHITE);
        }
        let shade = Color32::from_rgba_unmultiplied(10, 11, 16, 205).gamma_multiply(presence);
        let band = self.screen.with_min_y(frame.top()).with_max_y(frame.bottom());
        let (above, below) = (self.screen.with_max_y(frame.top()), self.screen.with_min_y(frame.bottom()));
        for part in [above, below, band.with_max_x(frame.left()), band.with_min_x(frame.right())] {
            painter.rect_filled(part, 0, shade);
        }
        painter.rect_stroke(
            frame,
            0,
            Stroke::new(1.5, outline.gamma_multiply(presence)),
            StrokeKind::Outside,
        );
    }
}
