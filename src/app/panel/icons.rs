//! Buttons whose icons are drawn, so that they are sharp at any scale and need no font.

use crate::app::theme;
use egui::{Color32, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Icon {
    Play,
    Pause,
    Step,
    Restart,
    /// Pointing this many radians clockwise from right.
    Chevron(f32),
    Menu,
    Fullscreen,
    Close,
    Camera,
    Timeline,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    Bare,
    Raised,
    Primary,
}

impl Icon {
    /// Paints it within `radius` of `center`.
    pub(super) fn paint(self, painter: &Painter, center: Pos2, radius: f32, color: Color32) {
        let at = |x: f32, y: f32| center + radius * vec2(x, y);
        let line = |points: Vec<Pos2>| _ = painter.line(points, Stroke::new(1.5, color));
        let solid = |points: Vec<Pos2>| _ = painter.add(Shape::convex_polygon(points, color, Stroke::NONE));
        let bar = |left: f32, right: f32| {
            _ = painter.rect_filled(Rect::from_min_max(at(left, -0.9), at(right, 0.9)), 1, color)
        };
        match self {
            Self::Play => solid(vec![at(-0.65, -1.0), at(1.0, 0.0), at(-0.65, 1.0)]),
            Self::Pause => {
                bar(-0.75, -0.2);
                bar(0.2, 0.75);
            }
            Self::Step => {
                solid(vec![at(-0.85, -0.9), at(0.45, 0.0), at(-0.85, 0.9)]);
                bar(0.55, 0.9);
            }
            Self::Restart => {
                line(
                    (0..=20)
                        .map(|i| center + 0.95 * radius * Vec2::angled(-2.5 + 0.265 * i as f32))
                        .collect(),
                );
                solid(vec![at(-1.15, -1.15), at(-0.2, -0.2), at(-1.15, -0.2)]);
            }
            Self::Chevron(angle) => {
                let turn = egui::emath::Rot2::from_angle(angle);
                line(
                    [vec2(-0.35, -0.75), vec2(0.4, 0.0), vec2(-0.35, 0.75)]
                        .map(|p| center + turn * p * radius)
                        .to_vec(),
                );
            }
            Self::Menu => [-0.75, 0.0, 0.75].into_iter().for_each(|y| line(vec![at(-1.0, y), at(1.0, y)])),
            Self::Fullscreen => {
                for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                    line(vec![at(x, 0.35 * y), at(x, y), at(0.35 * x, y)]);
                }
            }
            Self::Camera => {
                let body = [
                    (-1.2, -0.55),
                    (-0.6, -0.55),
                    (-0.35, -0.95),
                    (0.35, -0.95),
                    (0.6, -0.55),
                    (1.2, -0.55),
                    (1.2, 0.95),
                    (-1.2, 0.95),
                ];
                painter
                    .add(Shape::closed_line(body.map(|(x, y)| at(x, y)).to_vec(), Stroke::new(1.4, color)));
                painter.circle_stroke(at(0.0, 0.17), 0.42 * radius, Stroke::new(1.4, color));
            }
            Self::Timeline => {
                solid(vec![at(-0.05, -0.75), at(-0.05, 0.35), at(-1.0, -0.2)]);
                solid(vec![at(0.95, -0.75), at(0.95, 0.35), at(0.0, -0.2)]);
                line(vec![at(-1.25, 0.95), at(1.25, 0.95)]);
                painter.circle_filled(at(-0.45, 0.95), 0.3 * radius, color);
            }
            Self::Close => [-0.8, 0.8].into_iter().for_each(|y| line(vec![at(-0.8, y), at(0.8, -y)])),
        }
    }

    /// `name` is what a screen reader says.
    pub(super) fn button(self, ui: &mut Ui, name: &str, size: Vec2, weight: Weight) -> Response {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        let lit = response.hovered() || response.has_focus();
        let (fill, ink) = match (weight, lit) {
            (Weight::Primary, false) => (theme::ACCENT, theme::SURFACE),
            (Weight::Primary, true) => (theme::TEXT, theme::SURFACE),
            (_, true) => (theme::HOVERED, theme::TEXT),
            (Weight::Raised, false) => (theme::RAISED, theme::TEXT),
            (Weight::Bare, false) => (Color32::TRANSPARENT, theme::FAINT),
        };
        ui.painter().rect_filled(rect, 7, fill);
        self.paint(ui.painter(), rect.center(), (0.22 * size.min_elem()).max(5.0), ink);
        response
    }
}
