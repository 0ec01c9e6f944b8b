//! Layouts and SVG files.

use super::*;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::view::look::{self, Look};
use crate::view::plot_panel::Axis;
use quick_xml::events::Event;

const AREA: Rect = Rect::from_min_max(Pos2::ZERO, pos2(500.0, 300.0));

fn lines(count: u8) -> Plot {
    let line = |index: u8| {
        Curve::new(&format!("c{index}"), [200, 90, 40 * index], [[1.0, 1.0], [100.0, f64::from(index) + 2.0]])
    };
    Plot::new("test", Axis::new("t", "s"), Axis::new("Height", "m"), (0..count).map(line).collect())
}

fn page(plot: Plot, title: &str, theme: &str) -> PlotPage {
    let look = Look::of(&Settings::default().declare(&look::PARAMS).with(&[("look.theme", theme)]));
    PlotPage::new(vec![plot], title, Units::SI, look)
}

fn texts(drawing: &Drawing) -> Vec<&str> {
    drawing
        .iter()
        .filter_map(|mark| if let Mark::Text(own) = mark { Some(own.text.as_str()) } else { None })
        .collect()
}

#[test]
fn a_user_s_text_stays_text_in_a_well_formed_svg() {
    let (mut plot, mut svg) = (lines(2), Vec::new());
    plot.curves[0].name = "</text><script>\u{0}".to_owned();
    page(plot, "a < b & \"c\"\n]]>", "light").write_svg(&mut svg).unwrap();
    let (mut reader, mut found) = (quick_xml::Reader::from_str(str::from_utf8(&svg).unwrap()), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() == b"text" => {
                let raw = reader.read_text(tag.name()).unwrap().decode().unwrap().into_owned();
                found.push(quick_xml::escape::unescape(&raw).unwrap().into_owned());
            }
            Event::Start(tag) => assert_eq!(tag.name().as_ref(), b"svg"),
            Event::Eof => break,
            _ => {}
        }
    }
    for text in ["a < b & \"c\" ]]>", "</text><script> ", "t (s)", "Height (m)", "100"] {
        assert!(found.iter().any(|own| own == text), "{text} is not in {found:?}");
    }
}

#[test]
fn on_paper_no_two_curves_have_the_same_dashes() {
    let (drawing, _) = page(lines(6), "", "light").draw(AREA, 1.0);
    let patterns = drawing.iter().filter_map(|mark| match mark {
        Mark::Line { stroke, dashes, .. } if stroke.color.r() == 200 => Some(format!("{dashes:?}")),
        _ => None,
    });
    assert_eq!(std::collections::BTreeSet::from_iter(patterns).len(), 6);
}

#[test]
fn a_logarithmic_axis_is_even_in_ratios_and_leaves_out_what_is_not_positive() {
    let mut plot = lines(1);
    plot.x.logarithmic = true;
    plot.curves[0].points.splice(..0, [[-5.0, 1.0], [0.0, 1.0]]);
    let (drawing, regions) = page(plot, "", "dark").draw(AREA, 1.0);
    let Axes { rect, x, .. } = regions[0].axes;
    assert!(
        (x.value(0.5) - 10.0).abs() < 1e-9
            && (regions[0].axes.place([10.0, 1.0]).x - rect.center().x).abs() < 1e-3
    );
    assert!(["1", "10", "100"].iter().all(|number| texts(&drawing).contains(number)));
}

#[test]
fn at_any_zoom_all_stays_within_the_plot() {
    for limits in [[40.0, 40.000_000_1], [-1e300, 1e300], [1e-300, 2e-300], [7.0, 3.0], [500.0, 600.0]] {
        for logarithmic in [false, true] {
            let mut plot = lines(3);
            plot.x = Axis { limits: limits.map(Some), logarithmic, ..plot.x };
            plot.curves[2].points.extend([[f64::NAN, 1.0], [50.0, f64::INFINITY]]);
            for mark in page(plot, "", "light").draw(AREA, 1.0).0 {
                let (Mark::Line { points, .. } | Mark::Polygon(points, _)) = mark else { continue };
                assert!(points.iter().all(|&point| AREA.contains(point)), "{limits:?}: {points:?}");
            }
        }
    }
}
