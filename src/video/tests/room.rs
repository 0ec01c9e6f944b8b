//! The traced room, against where geometry says that things must appear.

use super::*;
use crate::view::room::{Ball, Paint, Room};
use glam::Vec3;
use std::f64::consts::PI;

const HALF: Vec3 = Vec3::new(1.0, 1.0, 0.5);
const RED: Paint = Paint { color: [255, 0, 0], finish: 0 };
const MIRROR: Paint = Paint { color: [255; 3], finish: Paint::MIRROR };
const TO_LIGHT: DVec3 = DVec3::new(0.2, -0.44, 0.875_442_7);

struct Shot {
    view: camera::View,
    pixels: Vec<[u8; 3]>,
}

impl Shot {
    /// From above the side at −y, unless `set` says otherwise.
    fn of(
        gpu: &Gpu,
        set: &[(&str, &str)],
        [shadows, reflections]: [bool; 2],
        balls: &[([f32; 3], f32, Paint)],
    ) -> Self {
        let settings = Settings::default().declare(&look::PARAMS).declare(&camera::PARAMS).with(set);
        let (view, mut canvas, mut frame) =
            (Camera::of(&settings).view(Viewport::whole([640, 480])), Canvas::new(gpu), Frame::default());
        frame.stage(DVec3::ZERO, 1.0);
        let (balls, paints) = balls
            .iter()
            .map(|&(center, radius, paint)| (Ball { center: center.into(), radius }, paint))
            .unzip();
        frame.room = Room { half: HALF, balls, paints, shadows, reflections, throw: None };
        canvas.prepare(gpu, &frame, &view, &Look::of(&settings));
        canvas.compose(gpu, None);
        Self { view, pixels: read(gpu, canvas.texture()).pixels }
    }

    fn at(&self, place: impl Into<DVec3>) -> DVec3 {
        let pixel = self.view.project(place.into()).unwrap();
        DVec3::from_array(self.pixels[pixel.y as usize * 640 + pixel.x as usize].map(f64::from))
    }

    fn redness(&self, place: impl Into<DVec3>) -> f64 {
        let levels = self.at(place);
        levels.x - levels.y
    }
}

#[test]
fn a_sphere_has_its_exact_size_and_a_smooth_edge() {
    on_each_backend(|gpu| {
        let glowing = Paint { color: [255; 3], finish: Paint::BRIGHTEST };
        for radius in [0.3, 0.02] {
            let [empty, full] =
                [&[][..], &[([0.0; 3], radius, glowing)]].map(|balls| Shot::of(gpu, &[], [false; 2], balls));
            let white = full.at([0.0; 3]).y.powi(2);
            let share = |(empty, full): (&[u8; 3], &[u8; 3])| {
                (f64::from(full[1]).powi(2) - f64::from(empty[1]).powi(2))
                    / (white - f64::from(empty[1]).powi(2))
            };
            let shares: Vec<f64> = empty.pixels.iter().zip(&full.pixels).map(share).collect();
            let radius_px = full.view.focal_px * (f64::from(radius) / full.view.distance).asin().tan();
            assert_near(shares.iter().sum(), PI * radius_px * radius_px, 0.03);
            assert!(
                shares.iter().filter(|share| (0.1..0.85).contains(*share)).count() as f64
                    > 0.6 * 2.0 * PI * radius_px
            );
        }
    });
}

#[test]
fn shadows_fall_along_the_light_on_the_floor_and_on_spheres_and_soften_with_distance() {
    on_each_backend(|gpu| {
        let (caster, catcher) = (DVec3::new(0.5, -0.5, 0.3), DVec3::new(-0.6, 0.0, -0.3));
        let balls = [(caster, 0.1), (catcher, 0.19), (catcher + 0.6 * TO_LIGHT, 0.1)];
        let balls = balls.map(|(center, radius)| {
            (center.as_vec3().to_array(), radius, Paint { color: [200; 3], finish: 0 })
        });
        let [on, off] = [true, false].map(|shadows| Shot::of(gpu, &[], [shadows, false], &balls));
        let left = |place: DVec3| on.at(place).y / off.at(place).y;
        let shadow = caster - TO_LIGHT * 0.8 / TO_LIGHT.z;
        assert!(left(shadow) < 0.65 && left(catcher + 0.19 * TO_LIGHT) < 0.75);
        let [inside, rim, outside] = [0.05, 0.102, 0.16].map(|aside| left(shadow - aside * DVec3::X));
        assert!(inside + 0.1 < rim && rim + 0.1 < outside && outside > 0.97, "{inside} {rim} {outside}");
        // On the lit side, the floor darkens only toward the contact.
        let [near, far] =
            [0.13, 0.75].map(|aside| left(catcher.with_z(-0.5) + aside * DVec3::new(0.4, -0.92, 0.0)));
        assert!(near < far - 0.03, "{near} {far}");
    });
}

#[test]
fn the_floor_metal_and_enamel_mirror_a_sphere_where_the_law_of_reflection_says() {
    on_each_backend(|gpu| {
        let [on, off] = [true, false]
            .map(|reflections| Shot::of(gpu, &[], [false, reflections], &[([0.0, 0.0, -0.2], 0.1, RED)]));
        assert!(
            on.redness([0.0, 0.0, -0.8]) > 15.0 + on.redness([0.13, 0.0, -0.8])
                && off.redness([0.0, 0.0, -0.8]) < 3.0
        );

        // The place on a sphere whose normal halves the ways to the eye and to another.
        let (other, eye) = (DVec3::new(0.6, -0.3, 0.0), on.view.eye);
        let halving =
            |place: DVec3| 0.3 * ((eye - place).normalize() + (other - place).normalize()).normalize();
        let image = (0..30).fold(DVec3::ZERO, |place, _| place.midpoint(halving(place)));
        for (paint, least) in [(MIRROR, 100.0), (Paint { color: [0; 3], finish: 0 }, 25.0)] {
            let balls = [([0.0; 3], 0.3, paint), (other.as_vec3().to_array(), 0.1, RED)];
            let [on, off] = [true, false].map(|reflections| Shot::of(gpu, &[], [false, reflections], &balls));
            assert!(
                on.redness(image) > least
                    && on.redness(image.with_x(-image.x)) < 5.0
                    && off.redness(image) < 5.0
            );
        }
    });
}

#[test]
fn no_wall_hides_a_sphere_from_any_side() {
    on_each_backend(|gpu| {
        for (azimuth, elevation, zoom) in
            [("0", "0", "1"), ("90", "20", "0.2"), ("200", "-60", "1"), ("45", "90", "1"), ("0", "10", "9")]
        {
            let set = [("camera.azimuth", azimuth), ("camera.elevation", elevation), ("camera.zoom", zoom)];
            assert!(
                Shot::of(gpu, &set, [true; 2], &[([0.0; 3], 0.1, RED)]).redness([0.0; 3]) > 40.0,
                "{set:?}"
            );
        }
    });
}

fn room_at(gpu: &Gpu, seconds: f64, set: &[(&str, &str)]) -> Vec<[u8; 3]> {
    let mut director =
        Director::open(Request::new("spheres", &[&[("look.board", "false")], set].concat())).unwrap();
    director.play(seconds, |_| true).unwrap();
    capture_director(gpu, SMALL, director).pixels
}

#[test]
fn spheres_flash_once_they_have_hit_something() {
    on_each_backend(|gpu| {
        let [before, after] = [0.0, 0.1].map(|seconds| {
            let [plain, flashing] =
                ["false", "true"].map(|flash| room_at(gpu, seconds, &[("look.flash", flash)]));
            plain
                .iter()
                .zip(flashing)
                .filter(|(plain, flashing)| flashing[1].saturating_sub(plain[1]) > 30)
                .count()
        });
        assert!(before == 0 && after > 100, "{before} {after}");
    });
}

#[test]
fn a_crowd_of_small_spheres_covers_more_of_the_room() {
    on_each_backend(|gpu| {
        let is_sphere = |pixel: &[u8; 3]| pixel[0].saturating_sub(pixel[1]) > 20;
        let [few, many] = ["400", "60000"]
            .map(|count| room_at(gpu, 0.0, &[("count", count)]).into_iter().filter(is_sphere).count());
        assert!(many > 2 * few, "{few} {many}");
    });
}
