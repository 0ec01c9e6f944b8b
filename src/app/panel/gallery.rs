//! All scenes as pictures, each with a thing to try.

use super::focus;
use super::icons::{Icon, Weight};
use crate::app::intent::Intent;
use crate::app::theme;
use crate::base::assets;
use crate::director::Request;
use crate::scenes::{GROUPS, Scene};
use egui::{ColorImage, Context, FontId, Id, Key, Rect, Sense, TextureHandle, Ui, WidgetInfo, vec2};

const CARD: egui::Vec2 = vec2(236.0, 238.0);
const PICTURE_HEIGHT: f32 = 133.0;
const GAP: f32 = 12.0;

fn decoded(png: &[u8]) -> Option<ColorImage> {
    let (size, rgba) = assets::decode(png)?;
    Some(ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &rgba))
}

fn picture(context: &Context, scene: &Scene) -> Option<TextureHandle> {
    let id = Id::unique(("thumbnail", scene.name));
    context.data(|data| data.get_temp(id)).or_else(|| {
        let texture = context.load_texture(scene.name, decoded(scene.thumbnail)?, Default::default());
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}

fn card(ui: &mut Ui, scene: &Scene) -> bool {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, scene.title));
    let is_arrow = |key: &Key| ui.input(|input| input.key_pressed(*key));
    if [Key::ArrowDown, Key::ArrowRight].iter().any(is_arrow)
        && ui.memory(|memory| memory.focused().is_none())
    {
        response.request_focus();
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    if !ui.is_rect_visible(rect) {
        return response.clicked();
    }
    let is_lit = response.hovered() || response.has_focus();
    ui.painter().rect_filled(rect, 9, if is_lit { theme::HOVERED } else { theme::RAISED });
    let top: Rect = rect.with_max_y(rect.top() + PICTURE_HEIGHT);
    if let Some(texture) = picture(ui.ctx(), scene) {
        egui::Image::new(&texture)
            .corner_radius(egui::CornerRadius { nw: 9, ne: 9, sw: 0, se: 0 })
            .paint_at(ui, top);
    }
    let mut at = top.left_bottom() + vec2(10.0, 7.0);
    let to_try = format!("Try: {}", scene.to_try);
    for (text, points, color) in [
        (scene.title, 15.0, theme::TEXT),
        (scene.summary, 12.5, theme::FAINT),
        (&to_try, 12.5, theme::ACCENT),
    ] {
        let galley = ui.painter().layout(text.to_owned(), FontId::proportional(points), color, CARD.x - 20.0);
        let height = galley.size().y;
        ui.painter().galley(at, galley, color);
        at.y += height + 4.0;
    }
    response.clicked()
}

pub(in crate::app) fn gallery(context: &Context, shown: &mut bool, intents: &mut Vec<Intent>) {
    if !*shown {
        return;
    }
    let room = context.content_rect().size() - vec2(90.0, 110.0);
    let columns = ((room.x + GAP) / (CARD.x + GAP)).clamp(1.0, 5.0) as usize;
    let sheet = egui::Modal::new(Id::unique("gallery")).frame(theme::sheet()).show(context, |ui| {
        ui.set_width(columns as f32 * (CARD.x + GAP) + 4.0);
        egui::Sides::new().show(
            ui,
            |ui| ui.heading("Gallery"),
            |ui| *shown &= !Icon::Close.button(ui, "Close", vec2(24.0, 24.0), Weight::Bare).clicked(),
        );
        let height = room.y.max(60.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                for (heading, scenes) in GROUPS {
                    ui.label(egui::RichText::new(heading).size(17.0).color(theme::FAINT));
                    for row in scenes.chunks(columns) {
                        ui.horizontal(|ui| {
                            for scene in row.iter().filter(|scene| card(ui, scene)) {
                                intents.push(Intent::Open(Request::new(scene.name, &[])));
                                *shown = false;
                            }
                        });
                    }
                }
                focus::scroll_into_view(ui);
            },
        );
    });
    *shown &= !sheet.should_close();
    if !*shown {
        // A card that kept the focus would take the next key.
        context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scene_has_a_picture_of_its_own_with_something_in_it() {
        for (index, scene) in crate::scenes::all().enumerate() {
            let picture = decoded(scene.thumbnail).unwrap();
            assert!(picture.pixels().iter().filter(|pixel| pixel.g() > 90).count() > 50, "{}", scene.name);
            assert!(
                crate::scenes::all()
                    .take(index)
                    .all(|other| other.thumbnail != scene.thumbnail && other.to_try != scene.to_try)
            );
        }
    }
}
