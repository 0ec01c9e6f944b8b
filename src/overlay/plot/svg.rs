//! A drawing as an SVG file, in which text stays text.

use super::drawing::{Drawing, Mark, Text};
use crate::base::color;
use egui::{Align, Color32, Pos2, Vec2};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::io::{self, Write};

type Attributes = Vec<(&'static str, String)>;

/// `tint` gives the color to write for each of the drawing's.
pub(super) fn write(
    drawing: &Drawing,
    size: Vec2,
    tint: &dyn Fn(Color32) -> Color32,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(out, b' ', 1);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let (width, height) = (number(size.x), number(size.y));
    let root = writer.create_element("svg").with_attributes([
        ("xmlns", "http://www.w3.org/2000/svg"),
        ("width", &format!("{width}pt")),
        ("height", &format!("{height}pt")),
        ("viewBox", &format!("0 0 {width} {height}")),
        ("font-family", "Helvetica, Arial, sans-serif"),
        ("stroke-linejoin", "round"),
    ]);
    root.write_inner_content(|writer| {
        for mark in drawing {
            let (name, attributes) = element(mark, tint);
            let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
            let element = writer.create_element(name).with_attributes(attributes);
            match mark {
                Mark::Text(Text { text, .. }) => {
                    // XML has no way to write these.
                    let is_barred =
                        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
                    element.write_text_content(BytesText::new(&text.replace(is_barred, " ")))?
                }
                _ => element.write_empty()?,
            };
        }
        Ok(())
    })?;
    writeln!(writer.get_mut())
}

fn number(length: f32) -> String {
    ((length * 100.0).round() / 100.0).to_string()
}

fn list(points: &[Pos2]) -> String {
    Vec::from_iter(points.iter().map(|point| format!("{},{}", number(point.x), number(point.y)))).join(" ")
}

fn element(mark: &Mark, tint: &dyn Fn(Color32) -> Color32) -> (&'static str, Attributes) {
    let lengths =
        |named: &[(&'static str, f32)]| Vec::from_iter(named.iter().map(|&(name, own)| (name, number(own))));
    let (name, mut attributes, color) = match *mark {
        Mark::Line { ref points, stroke, ref dashes } => {
            let mut attributes = vec![
                ("points", list(points)),
                ("fill", "none".to_owned()),
                ("stroke-width", number(stroke.width)),
            ];
            let pattern = Vec::from_iter(dashes.iter().copied().map(number)).join(" ");
            attributes.extend((!dashes.is_empty()).then_some(("stroke-dasharray", pattern)));
            ("polyline", attributes, stroke.color)
        }
        Mark::Polygon(ref corners, color) => ("polygon", vec![("points", list(corners))], color),
        Mark::Rect(rect, color) => {
            let sides =
                [("x", rect.left()), ("y", rect.top()), ("width", rect.width()), ("height", rect.height())];
            ("rect", lengths(&sides), color)
        }
        Mark::Circle(at, radius, color) => {
            ("circle", lengths(&[("cx", at.x), ("cy", at.y), ("r", radius)]), color)
        }
        Mark::Text(Text { at, anchor, points, color, is_upright, .. }) => {
            // Many programs ignore `dominant-baseline`, so the baseline is placed here.
            let baseline = at.y + points * (0.92 - 1.15 * anchor.y().to_factor());
            let mut attributes = lengths(&[("x", at.x), ("y", baseline), ("font-size", points)]);
            let side = match anchor.x() {
                Align::Min => "start",
                Align::Center => "middle",
                Align::Max => "end",
            };
            attributes.push(("text-anchor", side.to_owned()));
            attributes.extend(
                is_upright.then(|| ("transform", format!("rotate(-90 {} {})", number(at.x), number(at.y)))),
            );
            ("text", attributes, color)
        }
    };
    let [paint, opacity] =
        if name == "polyline" { ["stroke", "stroke-opacity"] } else { ["fill", "fill-opacity"] };
    let [red, green, blue, alpha] = tint(color).to_srgba_unmultiplied();
    attributes.push((paint, color::hex([red, green, blue])));
    attributes.extend((alpha < u8::MAX).then(|| (opacity, number(f32::from(alpha) / 255.0))));
    (name, attributes)
}
