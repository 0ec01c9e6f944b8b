//! The light theme.

use super::*;
use crate::base::color;

#[test]
fn a_galaxy_is_the_negative_of_the_dark_one_in_the_colors_of_its_legend() {
    on_each_backend(|gpu| {
        let [dark, light] = ["dark", "light"]
            .map(|theme| capture(gpu, [160, 90], &[("count", "20000"), ("look.theme", theme)]));
        let is_alike = |(dark, light): (&[u8; 3], &[u8; 3])| {
            color::on_paper(*dark).iter().zip(light).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        assert!(dark.pixels.iter().zip(&light.pixels).all(is_alike));
        assert!(
            light.pixels[0].iter().all(|&level| level > 245)
                && light.pixels[45 * 160 + 80].iter().all(|&level| level < 110)
        );
    });
}

#[test]
fn labs_and_their_plots_are_dark_on_white() {
    with_one_renderer(|gpu| {
        for name in ["kepler", "pendulum", "spheres"] {
            let picture = capture_director(
                gpu,
                [640, 360],
                Director::open(Request::new(name, &[("look.theme", "light")])).unwrap(),
            );
            let share = |columns: std::ops::Range<usize>, test: fn(u8) -> bool| {
                let pixels = Vec::from_iter(picture.pixels.chunks(640).flat_map(|row| &row[columns.clone()]));
                pixels.iter().filter(|pixel| test(pixel[1])).count() as f64 / pixels.len() as f64
            };
            for columns in [0..400, 430..640] {
                assert!(
                    share(columns.clone(), |green| green > 170) > 0.75
                        && share(columns, |green| green < 150) > 0.001,
                    "{name}"
                );
            }
        }
    });
}
