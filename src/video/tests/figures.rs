//! Solids and lines, and the labs that are made of them.

use super::*;
use crate::base::bodies::Ranked;
use crate::view::figure::{Figure, Finish, LineStyle, Pen, Size};
use std::f64::consts::PI;

const SIDE: u32 = 360;

/// Seen along y from afar, with 180 pixels to the unit. Gives each pixel's sRGB levels over the backdrop's.
fn drawn(gpu: &Gpu, draw: impl Fn(&mut Figure)) -> Vec<DVec3> {
    drawn_with(gpu, &[], draw)
}

fn drawn_with(gpu: &Gpu, set: &[(&str, &str)], draw: impl Fn(&mut Figure)) -> Vec<DVec3> {
    let settings = Settings::default().declare(&look::PARAMS).declare(&camera::PARAMS);
    let settings = settings.with(&[("camera.elevation", "0"), ("camera.fov", "1")]).with(set);
    let (view, mut canvas) =
        (Camera::of(&settings).view(Viewport::whole([2 * SIDE, SIDE])), Canvas::new(gpu));
    let [empty, full] = [false, true].map(|wanted| {
        let mut frame = Frame::default();
        frame.stage(DVec3::ZERO, 1.0);
        frame.figure.line(Pen::new(LineStyle::Plain, 1.0, [0; 3]), []);
        if wanted {
            draw(&mut frame.figure);
        }
        canvas.prepare(gpu, &frame, &view, &Look::of(&settings));
        canvas.compose(gpu, None);
        read(gpu, canvas.texture()).pixels
    });
    let levels = |pixel: &[u8; 3]| DVec3::from_array(pixel.map(f64::from));
    full.iter()
        .zip(&empty)
        .map(|(full, empty)| (levels(full) - levels(empty)) / (255.0 - levels(empty)))
        .collect()
}

fn at(picture: &[DVec3], x: f64, z: f64) -> DVec3 {
    picture[((1.0 - z) * 180.0) as usize * 2 * SIDE as usize + ((2.0 + x) * 180.0) as usize]
}

#[test]
fn a_line_has_the_same_weight_at_any_slant_and_place() {
    on_each_backend(|gpu| {
        for (angle, shift) in [(0.0, 0.0), (0.0, 0.0028), (0.05, 0.0), (0.7, 0.001)] {
            let way = glam::DVec2::from_angle(angle);
            let ends = [-0.9, 0.9].map(|along| DVec3::new(along * way.x, 0.0, along * way.y + shift));
            let pen = Pen { radius: Size::World(1.0 / 180.0), ..Pen::new(LineStyle::Plain, 0.0, [255; 3]) };
            let picture = drawn(gpu, |figure| figure.line(pen, ends));
            assert_near(picture.iter().map(|pixel| pixel.y).sum(), 2.0 * 1.8 * 180.0, 0.02);
        }
    });
}

#[test]
fn a_trail_fades_and_is_twice_as_thick_in_a_presentation() {
    on_each_backend(|gpu| {
        let [plain, presented] = ["false", "true"].map(|present| {
            let points = [(DVec3::NEG_X, 0.0), (DVec3::ZERO, 1.0), (DVec3::X, 1.0)];
            drawn_with(gpu, &[("look.present", present)], |figure| {
                figure.fading_line(Pen::new(LineStyle::Trail, 8.0, [255; 3]), points)
            })
        });
        let across = |picture: &[DVec3], x: f64| {
            (-60..60).map(|row| at(picture, x, f64::from(row) / 180.0 + 1e-4).y).sum::<f64>()
        };
        assert_near(across(&presented, 0.5), 2.0 * across(&plain, 0.5), 0.05);
        assert!(
            across(&plain, -0.5) < 0.5 * across(&plain, 0.5)
                && across(&plain, -0.9) < 0.1 * across(&plain, 0.5)
        );
    });
}

#[test]
fn solids_have_their_size_soft_edges_and_a_lit_side() {
    on_each_backend(|gpu| {
        let area = |picture: &[DVec3]| {
            picture.iter().filter(|pixel| pixel.x > 0.02).count() as f64 / (180.0 * 180.0)
        };
        let ball = drawn(gpu, |figure| figure.ball(DVec3::ZERO, Size::World(0.6), [255; 3], Finish::Glossy));
        assert_near(area(&ball), PI * 0.36, 0.015);
        assert!(at(&ball, -0.3, 0.3).x > 1.5 * at(&ball, 0.3, -0.3).x);
        let block = drawn(gpu, |figure| {
            figure.block(DVec3::ZERO, DVec3::new(0.8, 0.1, 0.5), 0.1, [255; 3], Finish::Matte)
        });
        assert_near(area(&block), 1.6 - (4.0 - PI) * 0.01, 0.015);
        // Most of the pixels that the rim crosses are neither in nor out.
        let sun = drawn(gpu, |figure| figure.ball(DVec3::ZERO, Size::World(0.6), [255; 3], Finish::Shining));
        assert_near(
            sun.iter().filter(|pixel| (0.1..0.8).contains(&pixel.x)).count() as f64,
            0.75 * 2.0 * PI * 108.0,
            0.15,
        );
    });
}

#[test]
fn what_is_nearer_hides_what_is_behind_in_any_order() {
    on_each_backend(|gpu| {
        let picture = drawn(gpu, |figure| {
            let across = |y: f64, z: f64| [-1.0, 1.0].map(|x| DVec3::new(x, y, z));
            figure.line(Pen::tube(0.03, [0, 0, 255]), across(-1.0, 0.3));
            figure.ball(DVec3::ZERO, Size::World(0.6), [255, 0, 0], Finish::Matte);
            figure.line(Pen::tube(0.03, [0, 0, 255]), across(1.0, 0.1));
            figure.line(Pen::new(LineStyle::Plain, 20.0, [0, 0, 255]), across(-1.0, -0.1));
            figure.line(Pen::new(LineStyle::Plain, 20.0, [0, 0, 255]), across(1.0, -0.3));
        });
        let is_blue = |x: f64, z: f64| at(&picture, x, z).z > at(&picture, x, z).x;
        assert_eq!([0.3, 0.1, -0.1, -0.3].map(|z| is_blue(0.0, z)), [true, false, true, false]);
        assert!([0.3, 0.1, -0.1, -0.3].iter().all(|&z| at(&picture, 0.9, z).z > 0.5));
    });
}

#[test]
fn every_lab_is_drawn_at_any_zoom_and_presentation_lifts_its_blacks() {
    let labs = [
        "three-body",
        "figure-eight",
        "pythagorean",
        "lagrange",
        "solar-system",
        "throw",
        "bezier",
        "pendulum",
    ];
    on_each_backend(|gpu| {
        for lab in labs {
            let shot = |set: &[(&str, &str)]| {
                let mut director =
                    Director::open(Request::new(lab, &[&[("look.board", "false")], set].concat())).unwrap();
                director.play(2.0, |_| true).unwrap();
                capture_director(gpu, SMALL, director)
            };
            let bright = |picture: &Picture| {
                picture.pixels.iter().filter(|pixel| pixel.iter().any(|&level| level > 110)).count()
            };
            // All but the dark rims of the names.
            let darkest =
                |picture: &Picture| Ranked::new(picture.pixels.iter().map(|pixel| pixel[2].into())).at(0.01);
            let (plain, presented) = (shot(&[]), shot(&[("look.present", "true")]));
            assert!(bright(&plain) > 200 && bright(&presented) > bright(&plain), "{lab}");
            assert!(darkest(&presented) > darkest(&plain) + 15.0, "{lab}");
            assert!(
                ["1e-4", "30", "1e4"]
                    .iter()
                    .all(|zoom| shot(&[("camera.zoom", zoom)]).pixels != plain.pixels)
            );
        }
    });
}
