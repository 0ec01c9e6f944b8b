//! What is drawn beyond the bodies: decorations, the sky and black holes.

use super::*;
use crate::base::change::{Change, Command};
use crate::view::decoration::{Lens, Pattern};

const NO_SKY: (&str, &str) = ("look.sky", "false");

fn frame_of(director: &Director) -> Frame {
    let mut frame = Frame::default();
    director.fill(usize::MAX, &mut frame);
    frame
}

/// How much the share of light that the dust lets through changes over two pixels.
fn fineness_of_dust(gpu: &Gpu, director: &Director) -> f64 {
    let (frame, settings, mut canvas) = (frame_of(director), director.run().asked(), Canvas::new(gpu));
    let [dusty, clear] = [1.0, 0.0].map(|dust| {
        let view = Camera::of(settings).view(Viewport::whole(SMALL));
        canvas.prepare(gpu, &frame, &view, &Look { dust, ..Look::of(settings) });
        canvas.compose(gpu, None);
        read(gpu, canvas.texture())
    });
    let through = Vec::from_iter(
        dusty.pixels.iter().zip(&clear.pixels).map(|(a, b)| f64::from(a[1]) / f64::from(b[1].max(1))),
    );
    crate::base::bodies::Ranked::new(through.windows(3).map(|own| (own[0] - own[2]).abs())).at(0.9)
}

#[test]
fn detail_adds_structure_and_keeps_the_light_and_the_bodies() {
    with_one_renderer(|gpu| {
        for scene in ["galaxy", "disk"] {
            let open = |detail, zoom| {
                let set = [("count", "40000"), ("look.detail", detail), ("camera.zoom", zoom), NO_SKY];
                Director::open(Request::new(scene, &set)).unwrap()
            };
            let [on, off] = ["true", "false"].map(|detail| frame_of(&open(detail, "1")).stars);
            assert!(off.decorations.is_empty() && on.decorations.len() > 1000);
            assert!(
                on.instances.iter().map(|own| own.position).eq(off.instances.iter().map(|own| own.position))
            );

            let [on, off] =
                ["true", "false"].map(|detail| capture_director(gpu, [1280, 720], open(detail, "1")));
            assert_near(on.brightness(), off.brightness(), 0.12);
            let [on, off] = ["true", "false"].map(|detail| fineness_of_dust(gpu, &open(detail, "4")));
            assert!(on > 2.0 * off, "{scene}: {on} {off}");
        }
    });
}

#[test]
fn decorations_ride_on_their_bodies_without_jumps_and_come_back_after_a_rewind() {
    for scene in ["galaxy", "collision"] {
        let mut director = Director::open(Request::new(scene, &[("count", "20000")])).unwrap();
        director.play(2.0, |_| true).unwrap();
        (0..2).for_each(|_| director.execute(Command::Step).unwrap());
        let (time, before) = (director.run().time(), frame_of(&director).stars.decorations);
        director.execute(Command::Step).unwrap();
        let after = frame_of(&director).stars.decorations;

        assert!(
            before
                .iter()
                .map(|own| (own.pattern, own.variant))
                .eq(after.iter().map(|own| (own.pattern, own.variant)))
        );
        for pattern in [Pattern::Threads, Pattern::Association, Pattern::Nebula, Pattern::Cusp] {
            let pairs = || before.iter().zip(&after).filter(|own| own.0.pattern == pattern);
            let change: f32 = pairs().map(|(a, b)| (a.amount.y - b.amount.y).abs()).sum();
            let total: f32 = pairs().map(|own| own.0.amount.y).sum();
            assert!(change < 0.25 * total, "{scene} {pattern:?}: {}", change / total);
        }
        director.seek(0.0, |_| true).unwrap();
        director.seek(time, |_| true).unwrap();
        assert!(frame_of(&director).stars.decorations == before, "{scene}");
    }
}

#[test]
fn in_slow_motion_the_gas_changes_within_a_step_and_not_at_its_end() {
    let mut director = Director::open(Request::new("disk", &[("count", "20000")])).unwrap();
    director.seek(10.0, |_| true).unwrap();
    let (start, dt) = (director.run().time(), director.run().model().dt());
    let mut weights_at = |steps: f64| {
        director.seek(start + steps * dt, |_| true).unwrap();
        let stars = frame_of(&director).stars;
        let of_bodies = stars.instances.iter().chain(&stars.dust).map(|own| own.unpacked().0);
        [Vec::from_iter(of_bodies), Vec::from_iter(stars.decorations.iter().map(|own| own.amount.y))]
    };
    let [early, late, next] = [0.02, 0.98, 1.02].map(&mut weights_at);
    for part in 0..2 {
        let change = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>();
        let (within, across) = (change(&early[part], &late[part]), change(&late[part], &next[part]));
        assert!(across < 0.4 * within, "{part}: {within} {across}");
    }
}

#[test]
fn no_level_of_detail_pops_in_as_the_camera_closes_in() {
    with_one_renderer(|gpu| {
        let director = Director::open(Request::new("galaxy", &[("count", "50000"), NO_SKY])).unwrap();
        let (frame, settings, mut canvas) = (frame_of(&director), director.run().asked(), Canvas::new(gpu));
        let mut draw = |zoom: f64| {
            let camera = Camera { zoom, ..Camera::of(settings) };
            canvas.prepare(gpu, &frame, &camera.view(Viewport::whole(SMALL)), &Look::of(settings));
            canvas.compose(gpu, None);
            read(gpu, canvas.texture())
        };
        // No point moves by more than a thirtieth of a pixel in a step, and some decorations cross a level in each.
        for zoom in (0..24).map(|step| 1.12f64.powi(step)) {
            let (near, far) = (draw(1.0001 * zoom), draw(zoom));
            let levels = near.pixels.as_flattened().iter().zip(far.pixels.as_flattened());
            let jumps = levels.filter(|(a, b)| a.abs_diff(**b) > 16).count();
            assert!(jumps < 10, "{zoom}: {jumps}");
        }
    });
}

#[test]
fn the_core_rises_to_a_small_white_nucleus_and_keeps_its_color_around_that() {
    with_one_renderer(|gpu| {
        let picture = capture(gpu, [1280, 720], &[("camera.zoom", "8"), ("camera.elevation", "90")]);
        let ring = |radius: f64| {
            let at = |step: u32| {
                let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 64.0).sin_cos();
                picture.at((640.0 + radius * cos) as u32, (360.0 + radius * sin) as u32)
            };
            (0..64).map(at).sum::<DVec3>() / 64.0
        };
        let rings = [2.0, 10.0, 30.0, 90.0].map(ring);
        assert!(rings.windows(2).all(|pair| pair[1].y < 0.92 * pair[0].y), "{rings:?}");
        assert!(rings[0].min_element() > 0.8 && rings[3].x > 1.4 * rings[3].z, "{rings:?}");
    });
}

#[test]
fn the_sky_is_faint_infinitely_far_and_absent_from_labs_and_files() {
    with_one_renderer(|gpu| {
        // The camera looks at empty space.
        let away = |key, value| {
            capture(
                gpu,
                SMALL,
                &[("count", "5000"), ("camera.z", "60"), ("camera.elevation", "0"), (key, value)],
            )
        };
        let sky = away("camera.x", "0");
        assert!(sky.peaks(0.03) > 100 && sky.brightness() < 0.08 * capture(gpu, SMALL, &[]).brightness());
        assert!(away("camera.x", "3").mean_difference(&sky) < 0.05);
        assert!(away("camera.azimuth", "-10").mean_difference(&sky) > 0.5);
        assert_eq!(away(NO_SKY.0, NO_SKY.1).peaks(0.03), 0);
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, String::from_iter((0..300).map(|row| format!("{row},{},{}\n", row % 7, row % 11))))
        .unwrap();
    for request in [Request::new("kepler", &[]), Request::new("spheres", &[]), Request::new(file.path(), &[])]
    {
        assert!(!Look::of(Director::open(request).unwrap().run().asked()).sky);
    }
}

#[test]
fn a_black_hole_makes_an_einstein_ring_of_what_is_behind_it_and_leaves_what_is_in_front() {
    with_each_star_renderer(|gpu| {
        let (mut bench, radius, behind) = (Bench::new(gpu, 2000, 0.002), 0.02, 3.0);
        let place = |bench: &mut Bench, z: f32| {
            for (number, star) in bench.frame.stars.instances.iter_mut().enumerate() {
                *star = Instance::new((0.01 * glam::Vec2::from_angle(number as f32)).extend(z), 1.0, 0.001);
            }
        };
        place(&mut bench, 0.5);
        let alone = bench.capture(gpu);
        bench.frame.stars.lenses.push(Lens { position: Vec3::X * 0.3, radius: radius as f32 });
        assert!(bench.capture(gpu).at(320, 180) == alone.at(320, 180));

        bench.frame.stars.lenses[0].position = Vec3::ZERO;
        place(&mut bench, -behind as f32);
        let (picture, view) = (bench.capture(gpu), bench.camera.view(Viewport::whole(SMALL)));
        let einstein_px =
            view.focal_px * (2.0 * radius * behind / (view.distance * (view.distance + behind))).sqrt();
        let brightest =
            (0..170).max_by(|&a, &b| picture.at(320 + a, 180).y.total_cmp(&picture.at(320 + b, 180).y));
        assert!(
            (f64::from(brightest.unwrap()) + 0.5 - einstein_px).abs() < 1.5,
            "{brightest:?} {einstein_px}"
        );
        assert!(picture.at(320, 180).max_element() < 0.002);
    });
}

#[test]
fn all_renderers_draw_gas_and_a_thrown_black_hole_alike() {
    let mut director =
        Director::open(Request::new("disk", &[("count", "20000"), ("camera.zoom", "2")])).unwrap();
    let hole = Change::parse_action("hole 0 -2.5 0.3 0.3 0.1 0", director.run().model().describe().actions);
    director.execute(Command::Change(None, hole.unwrap())).unwrap();
    director.play(0.3, |_| true).unwrap();
    let (frame, staging) = (frame_of(&director), Staging::of(&director, Camera::of(director.run().asked())));
    assert_eq!(frame.stars.lenses.len(), 1);
    assert_all_alike(|gpu| {
        let mut offscreen = OffscreenRenderer::new(gpu, SMALL).unwrap();
        offscreen.draw(gpu, &frame, &staging);
        read(gpu, offscreen.texture())
    });
}
