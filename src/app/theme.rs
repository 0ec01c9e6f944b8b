//! The panel's colors and type: quiet, so that the scene is the brightest thing in the window.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, RichText, Shadow, Stroke, TextStyle, vec2};

pub(super) const TEXT: Color32 = Color32::from_rgb(232, 235, 243);
pub(in crate::app) const FAINT: Color32 = Color32::from_rgb(156, 164, 183);
pub(super) const ACCENT: Color32 = Color32::from_rgb(134, 178, 255);
pub(in crate::app) const WARM: Color32 = Color32::from_rgb(255, 190, 115);
pub(in crate::app) const RED: Color32 = Color32::from_rgb(255, 88, 88);
pub(super) const DEEP_RED: Color32 = Color32::from_rgb(196, 44, 52);
pub(super) const SURFACE: Color32 = Color32::from_rgb(17, 19, 27);
pub(super) const RAISED: Color32 = Color32::from_rgb(34, 38, 52);
pub(super) const HOVERED: Color32 = Color32::from_rgb(50, 56, 76);
pub(super) const LINE: Color32 = Color32::from_rgb(40, 44, 59);
pub(super) const SELECTED: Color32 = Color32::from_rgb(52, 77, 128);

pub(in crate::app) fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        for (kind, size) in [
            (TextStyle::Small, 12.5),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 19.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            bar_width: 5.0,
            floating_width: 4.0,
            floating_allocated_width: 0.0,
            dormant_handle_opacity: 0.6,
            ..egui::style::ScrollStyle::floating()
        };
        style.spacing.tooltip_width = 300.0;
        style.spacing.menu_margin = Margin::same(8);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.45;

        let visuals = &mut style.visuals;
        visuals.window_fill = Color32::from_rgb(26, 29, 40);
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.menu_corner_radius = CornerRadius::same(9);
        visuals.extreme_bg_color = Color32::from_rgb(9, 10, 15);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.noninteractive, SURFACE),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, SELECTED),
            (&mut widgets.open, HOVERED),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.4, TEXT));
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(6), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}

pub(super) fn card() -> Frame {
    Frame::new()
        .fill(SURFACE.gamma_multiply(0.94))
        .stroke(Stroke::new(1.0, LINE))
        .corner_radius(12)
        .inner_margin(14)
}

pub(in crate::app) fn sheet() -> Frame {
    let shadow = Shadow { offset: [0, 8], blur: 30, spread: 0, color: Color32::from_black_alpha(160) };
    card().fill(SURFACE).inner_margin(22).shadow(shadow)
}

pub(in crate::app) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(FAINT)
}
