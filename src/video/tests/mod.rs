//! Rendered pictures, by their measured properties, on each backend that has an adapter.

mod figures;
mod files;
mod fills;
mod filming;
mod photograph;
mod room;
mod sliders;
mod theme;
mod traffic;

use super::*;
use crate::base::params::Settings;
use crate::director::{Director, Request};
use crate::gpu::{self, Gpu};
use crate::view::camera::{self, Camera, Viewport};
use crate::view::frame::Frame;
use crate::view::look::{self, Look};
use crate::view::stars::{Instance, Lighting, Tint};
use glam::{DVec3, Vec3};
use std::sync::{LazyLock, Mutex, PoisonError};

const SMALL: [u32; 2] = [640, 360];

/// Runs a test with shaders on each backend, and then, if `also_on_cpu`, with the stars drawn by native code.
fn on_gpus(also_on_cpu: bool, test: impl Fn(&Gpu)) {
    static GPUS: LazyLock<Mutex<Vec<Gpu>>> = LazyLock::new(|| {
        let open = |adapter: wgpu::Adapter| Gpu::within(adapter.limits(), adapter).unwrap();
        Mutex::new(crate::gpu::compute::testing::adapters().into_iter().map(open).collect())
    });
    let mut gpus = GPUS.lock().unwrap_or_else(PoisonError::into_inner);
    for (index, on_cpu) in (0..gpus.len()).map(|index| (index, false)).chain(also_on_cpu.then_some((0, true)))
    {
        println!("on {}, stars on the CPU: {on_cpu}", gpu::describe(&gpus[index].adapter));
        gpus[index].draws_stars_on_cpu = on_cpu;
        test(&gpus[index]);
    }
}

fn on_each_backend(test: impl Fn(&Gpu)) {
    on_gpus(false, test);
}

fn with_each_star_renderer(test: impl Fn(&Gpu)) {
    on_gpus(true, test);
}

fn with_one_renderer(test: impl Fn(&Gpu)) {
    on_gpus(true, |gpu| {
        if gpu.draws_stars_on_cpu {
            test(gpu)
        }
    });
}

fn capture(gpu: &Gpu, size: [u32; 2], set: &[(&str, &str)]) -> Picture {
    capture_director(gpu, size, Director::open(Request::new("galaxy", set)).unwrap())
}

fn capture_director(gpu: &Gpu, size: [u32; 2], director: Director) -> Picture {
    let (mut offscreen, mut frame) = (OffscreenRenderer::new(gpu, size).unwrap(), Frame::default());
    let staging = FrameSource::new(director).unwrap().capture(&mut frame);
    offscreen.draw(gpu, &frame, &staging);
    read(gpu, offscreen.texture())
}

fn read(gpu: &Gpu, picture: &wgpu::TextureView) -> Picture {
    let (mut read_back, mut pixels) =
        (ReadBack::new([picture.texture().width(), picture.texture().height()]), Picture::default());
    read_back.request(gpu, picture);
    read_back.collect(gpu, &mut pixels).unwrap();
    pixels
}

fn linear(pixel: &[u8; 3]) -> DVec3 {
    DVec3::from_array(pixel.map(|level| match f64::from(level) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    }))
}

impl Picture {
    fn light(&self) -> DVec3 {
        self.pixels.iter().map(linear).sum::<DVec3>() / self.pixels.len() as f64
    }

    fn brightness(&self) -> f64 {
        self.light().element_sum()
    }

    /// In levels.
    fn mean_difference(&self, other: &Self) -> f64 {
        let levels = self.pixels.as_flattened().iter().zip(other.pixels.as_flattened());
        levels.map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / (3 * self.pixels.len()) as f64
    }

    fn at(&self, x: u32, y: u32) -> DVec3 {
        linear(&self.pixels[(y * self.size[0] + x) as usize])
    }

    fn share(&self, test: impl Fn([i32; 3]) -> bool) -> f64 {
        self.pixels.iter().filter(|pixel| test(pixel.map(i32::from))).count() as f64
            / self.pixels.len() as f64
    }

    /// The pixels that are brighter than this and than all around them.
    fn peaks(&self, least: f64) -> usize {
        let level = |x: u32, y: u32| (self.at(x, y).element_sum(), x, y);
        let inner = (1..self.size[1] - 1).flat_map(|y| (1..self.size[0] - 1).map(move |x| (x, y)));
        inner
            .filter(|&(x, y)| {
                level(x, y).0 > least && (0..9).all(|i| level(x + i % 3 - 1, y + i / 3 - 1) <= level(x, y))
            })
            .count()
    }
}

fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value / expected - 1.0).abs() < tolerance, "{value} is not within {tolerance} of {expected}");
}

#[test]
fn the_galaxy_has_a_warm_core_blue_arms_pink_knots_and_a_black_sky() {
    with_each_star_renderer(|gpu| {
        let picture = capture(gpu, [1280, 720], &[("look.sky", "false")]);
        let core = picture.at(640, 360);
        assert!(core.x > 0.8 && core.x > core.z, "{core}");
        assert!(picture.share(|[r, g, b]| b > 90 && b > r + 25 && b > g + 15) > 0.02);
        assert!(picture.share(|[r, g, b]| r > 140 && r > g + 45 && b > g) > 2e-4);
        assert!(picture.share(|pixel| pixel == [255; 3]) < 1e-3);
        assert!(picture.pixels[..50].as_flattened().iter().all(|&level| level <= 1));
        assert!(picture == capture(gpu, [1280, 720], &[("look.sky", "false")]));
    });
}

/// Fails unless each renderer's picture is within 3 levels of the first one's, but for a few pixels.
fn assert_all_alike(draw: impl Fn(&Gpu) -> Picture) {
    let first = std::cell::OnceCell::new();
    with_each_star_renderer(|gpu| {
        let picture = draw(gpu);
        let first = first.get_or_init(|| picture.clone());
        let levels = first.pixels.as_flattened().iter().zip(picture.pixels.as_flattened());
        let (far, mean) =
            (levels.filter(|(a, b)| a.abs_diff(**b) > 3).count(), first.mean_difference(&picture));
        assert!(far < 100 && mean < 0.3 && picture.brightness() > 1e-3, "{far} {mean}");
    });
}

#[test]
fn all_backends_and_the_native_code_draw_the_same_picture() {
    let cases: [(_, &[_]); 8] = [
        (SMALL, &[]),
        ([1283, 721], &[("count", "300001")]),
        (SMALL, &[("camera.elevation", "0")]),
        (SMALL, &[("camera.zoom", "12"), ("camera.elevation", "3")]),
        (
            [301, 517],
            &[("count", "700"), ("look.bloom", "3"), ("look.present", "true"), ("camera.fit", "never")],
        ),
        ([360, 640], &[("camera.roll", "75")]),
        (SMALL, &[("count", "20000"), ("look.color", look::LINE_OF_SIGHT)]),
        (SMALL, &[("count", "20000"), ("compare", "G=2"), ("look.dust", "0")]),
    ];
    for (size, set) in cases {
        println!("{set:?}");
        assert_all_alike(|gpu| capture(gpu, size, set));
    }
}

#[test]
fn a_scene_at_a_lower_resolution_fills_the_canvas_and_looks_the_same_but_softer() {
    on_each_backend(|gpu| {
        let (director, mut frame) = (Director::open(Request::new("spheres", &[])).unwrap(), Frame::default());
        director.fill(usize::MAX, &mut frame);
        let settings = director.run().asked();
        let (view, mut canvas) = (Camera::of(settings).view(Viewport::whole(SMALL)), Canvas::new(gpu));
        let [whole, reduced] = [1.0, 0.6].map(|resolution| {
            canvas.prepare_at(gpu, &frame, &view, &Look::of(settings), resolution);
            canvas.compose(gpu, None);
            read(gpu, canvas.texture())
        });
        let mean = whole.mean_difference(&reduced);
        assert!(reduced.size == SMALL && (0.1..3.0).contains(&mean), "{mean}");
    });
}

#[test]
fn brightness_is_the_same_at_any_count_and_size() {
    with_each_star_renderer(|gpu| {
        let usual = capture(gpu, [1280, 720], &[]).brightness();
        for count in ["1000", "20000", "2000000"] {
            assert_near(capture(gpu, [1280, 720], &[("count", count)]).brightness(), usual, 0.12);
        }
        for size in [SMALL, [3840, 2160]] {
            assert_near(capture(gpu, size, &[]).brightness(), usual, 0.03);
        }
    });
}

#[test]
#[ignore = "slow"]
fn ten_million_stars_are_as_bright_as_the_default() {
    with_each_star_renderer(|gpu| {
        let [usual, most] =
            ["200000", "10000000"].map(|count| capture(gpu, [1280, 720], &[("count", count)]).brightness());
        assert_near(most, usual, 0.12);
    });
}

#[test]
fn a_hundred_bodies_are_crisp_stars_and_more_add_detail() {
    with_each_star_renderer(|gpu| {
        let view = |count| {
            capture(
                gpu,
                [1280, 720],
                &[
                    ("count", count),
                    ("camera.elevation", "90"),
                    ("camera.zoom", "0.6"),
                    ("look.sky", "false"),
                ],
            )
        };
        let few = view("100");
        assert!((94..=100).contains(&few.peaks(0.5)), "{}", few.peaks(0.5));
        // A star is at half of white within 3 pixels of its center, and the sky between the stars is black.
        assert!(few.share(|pixel| pixel.iter().all(|&level| level < 20)) > 0.95);
        assert!(few.share(|pixel| pixel.iter().any(|&level| level > 188)) < 100.0 * 25.0 / (1280.0 * 720.0));
        let detail = ["1000", "30000", "1000000"].map(|count| view(count).peaks(0.15));
        assert!(detail[0] < detail[1] && detail[1] < detail[2], "{detail:?}");
    });
}

/// Draws a made-up frame from the top: x to the right, z toward the camera, 180 pixels to the unit.
struct Bench {
    canvas: Canvas,
    frame: Frame,
    look: Look,
    camera: Camera,
}

impl Bench {
    fn new(gpu: &Gpu, count: usize, total: f32) -> Self {
        let settings =
            Settings::default().declare(&look::PARAMS).declare(&[look::DUST_PARAM]).declare(&camera::PARAMS);
        let settings = settings.with(&[("camera.elevation", "90")]);
        let frame = Frame {
            stars: crate::view::stars::StarLayer {
                instances: vec![Instance::new(Vec3::ZERO, 1.0, 0.03); count],
                tints: vec![Tint { color: [255; 3], sparkle: Tint::PLAIN }; count],
                tint_stamp: 1,
                lighting: Lighting { total, ranked: true, flat: false },
                ..Default::default()
            },
            unit: 1.0,
            home_radius: 1.0,
            apparent_scale: 1.0,
            ..Frame::default()
        };
        Self { canvas: Canvas::new(gpu), frame, look: Look::of(&settings), camera: Camera::of(&settings) }
    }

    fn capture(&mut self, gpu: &Gpu) -> Picture {
        self.canvas.prepare(gpu, &self.frame, &self.camera.view(Viewport::whole(SMALL)), &self.look);
        self.canvas.compose(gpu, None);
        read(gpu, self.canvas.texture())
    }
}

#[test]
fn a_star_does_not_flicker_as_it_crosses_a_pixel() {
    with_each_star_renderer(|gpu| {
        for total in [0.05, 0.5, 5.0] {
            let mut bench = Bench::new(gpu, 1, total);
            let light = crate::base::bodies::Ranked::new((0..8).map(|eighth| {
                bench.frame.stars.instances[0].position =
                    [eighth as f32 / 8.0 / 180.0, eighth as f32 / 8.0 / 180.0, 0.0];
                bench.capture(gpu).brightness()
            }));
            assert_near(light.at(0.0), light.at(1.0), 0.05);
        }
    });
}

#[test]
fn dust_darkens_and_reddens_only_what_is_behind_it() {
    with_each_star_renderer(|gpu| {
        let mut bench = Bench::new(gpu, 2000, 0.01);
        let clear = bench.capture(gpu).light();
        let [in_front, behind] = [0.5, -0.5].map(|z| {
            bench.frame.stars.dust = vec![Instance::new(Vec3::Z * z, 1.2, 0.03); 100];
            bench.capture(gpu).light() / clear
        });
        assert!(in_front.y < 0.6 && in_front.x > 1.3 * in_front.z, "{in_front}");
        assert!(behind.min_element() > 0.97, "{behind}");
    });
}

#[test]
fn all_light_in_one_place_does_not_wrap_around() {
    with_each_star_renderer(|gpu| {
        // With the most light, a sum wraps around within any four additions, as it may among the thousands that a GPU
        // has in flight.
        for total in [3.0, 50.0, 3000.0, 1e6] {
            let mut bench = Bench::new(gpu, 300_000, total);
            bench.frame.stars.instances.fill(Instance::new(Vec3::ZERO, 1.0, 0.0));
            bench.look.exposure_stops = -7.0;
            let picture = bench.capture(gpu);
            assert!(
                [(319, 179), (320, 180)].iter().all(|&(x, y)| picture.at(x, y).min_element() > 0.95),
                "{total}"
            );
        }
    });
}

#[test]
fn a_faint_glow_has_no_bands() {
    with_each_star_renderer(|gpu| {
        let mut bench = Bench::new(gpu, 200_000, 0.004);
        bench.frame.stars.instances.fill(Instance::new(Vec3::ZERO, 1.0, 0.2));
        let picture = bench.capture(gpu);
        // Without dither a slope this gentle has long runs of one level.
        let row: Vec<u8> =
            (330..440).map(|x| picture.pixels[180 * 640 + x][1]).filter(|&level| level > 1).collect();
        assert!(row.len() > 50 && row.windows(2).any(|pair| pair[1] > pair[0]), "{row:?}");
        assert!(row.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 2), "{row:?}");
    });
}

#[test]
fn it_holds_up_edge_on_from_far_away_and_from_inside() {
    with_each_star_renderer(|gpu| {
        let edge_on = capture(gpu, [1280, 720], &[("camera.elevation", "0")]);
        let stripe = |y: u32| (700..800).map(|x| edge_on.at(x, y).y).sum::<f64>();
        assert!(stripe(360) < 0.6 * stripe(352).min(stripe(368)), "no dust lane");
        assert!(capture(gpu, SMALL, &[("camera.zoom", "0.03")]).at(320, 180).x > 0.2);
        let inside = capture(gpu, SMALL, &[("camera.zoom", "12"), ("camera.elevation", "3")]);
        assert!(
            inside.peaks(0.5) > 200 && inside.share(|pixel| pixel.iter().all(|&level| level > 245)) < 0.1
        );
    });
}

#[test]
fn the_overlay_and_color_maps_show_when_asked_for() {
    with_each_star_renderer(|gpu| {
        let few =
            |key, value| capture(gpu, SMALL, &[("count", "5000"), ("camera.zoom", "0.6"), (key, value)]);
        let plain = few("look.axes", "false");
        assert!(["look.axes", "look.scale_bar", "look.center"].iter().all(|key| few(key, "true") != plain));
        for quantity in ["speed", "mass", "radius"] {
            let picture = few("look.color", quantity);
            let (low_end, high_end) = (picture.at(466, 326), picture.at(620, 326));
            assert!(low_end.z > 3.0 * low_end.x && high_end.x > 2.0 * high_end.z, "{low_end} {high_end}");
        }
    });
}

#[test]
fn any_size_is_drawn_or_refused() {
    with_each_star_renderer(|gpu| {
        for size in [[1, 1], [17, 301], [2001, 3]] {
            assert_eq!(capture(gpu, size, &[("count", "3000")]).pixels.len() as u32, size[0] * size[1]);
        }
        assert!(
            OffscreenRenderer::new(gpu, [60_000, 60_000]).err().unwrap().to_string().contains("too large")
        );
    });
}

#[test]
fn drawing_allocates_nothing_in_proportion_to_the_count() {
    with_each_star_renderer(|gpu| {
        let [few, many] = [10_000, 1_000_000].map(|count| {
            let mut bench = Bench::new(gpu, count, 1.0);
            (0..2).for_each(|_| drop(bench.capture(gpu)));
            allocation_counter::measure(|| drop(bench.capture(gpu))).bytes_total
        });
        assert!(many < few + 100_000, "{few} {many}");
    });
}

#[test]
fn frames_that_overlap_on_the_adapter_are_those_drawn_one_by_one() {
    with_each_star_renderer(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let open = || {
            FrameSource::new(Director::open(Request::new("galaxy", &[("count", "30000")])).unwrap()).unwrap()
        };
        let plan = EncodeSettings::new(
            folder.path().join("a.png"),
            Format::Series { first: 0 },
            SMALL,
            5,
            Quality::High,
        )
        .unwrap();
        let (film, mut offscreen) = (
            Film { plan, sampling: Supersampling::PLAIN, start: 0.0, frames: 0..4 },
            OffscreenRenderer::new(gpu, SMALL).unwrap(),
        );
        assert_eq!(
            film.render(gpu, &mut offscreen, &mut open(), StopTests::at_once(|| false), |_| ()),
            Ok(4)
        );

        let (mut driver, mut frame) = (open(), Frame::default());
        for number in 0..4 {
            driver.advance(f64::from(number) / 5.0, || false).unwrap();
            let staging = driver.capture(&mut frame);
            offscreen.draw(gpu, &frame, &staging);
            let file = std::fs::read(folder.path().join(format!("a-0000{number}.png"))).unwrap();
            let mut written = vec![0; 3 * 640 * 360];
            png::Decoder::new(std::io::Cursor::new(file))
                .read_info()
                .unwrap()
                .next_frame(&mut written)
                .unwrap();
            assert!(written == read(gpu, offscreen.texture()).pixels.as_flattened(), "frame {number}");
        }
    });
}

#[test]
fn a_caption_is_written_at_the_foot_and_the_readout_at_the_top() {
    with_each_star_renderer(|gpu| {
        let plain = capture(gpu, SMALL, &[("count", "100")]);
        for (set, rows) in [(("look.caption", "A galaxy"), 270..360), (("look.readout", "true"), 0..90)] {
            let worded = capture(gpu, SMALL, &[("count", "100"), set]);
            let changed: Vec<usize> =
                (0..640 * 360).filter(|&i| worded.pixels[i] != plain.pixels[i]).collect();
            assert!(changed.len() > 200 && changed.iter().all(|i| rows.contains(&(i / 640))), "{set:?}");
        }
    });
}

#[test]
#[cfg(feature = "h264")]
fn both_quality_levels_of_the_built_in_encoder_survive_pure_noise() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), crate::base::random::Random::new(1, 0, 0));
    for quality in [Quality::Standard, Quality::High] {
        let plan = EncodeSettings::new(
            folder.path().join("a.mp4"),
            Format::Mp4(Choice::BuiltIn),
            [1280, 720],
            30,
            quality,
        );
        let mut encoder = plan.unwrap().start().unwrap();
        for _ in 0..4 {
            let pixels = (0..1280 * 720).map(|_| [255 * (random.bits() >> 63) as u8; 3]).collect();
            encoder.add(&Picture { size: [1280, 720], pixels }, "").unwrap();
        }
        encoder.finish("recipe").unwrap();
        assert_eq!(crate::io::recipe::read(&folder.path().join("a.mp4")).unwrap(), "recipe");
    }
}

#[test]
fn a_figure_is_drawn_over_stars_in_one_picture() {
    use crate::view::figure::{LineStyle, Pen};
    with_each_star_renderer(|gpu| {
        let mut bench = Bench::new(gpu, 1, 0.5);
        let stars = bench.capture(gpu);
        let ends = [DVec3::new(-0.5, 0.5, 0.0), DVec3::splat(0.5).with_z(0.0)];
        bench.frame.figure.line(Pen::new(LineStyle::Plain, 8.0, [255, 0, 0]), ends);
        let both = bench.capture(gpu);
        let changed: Vec<&[u8; 3]> =
            both.pixels.iter().zip(&stars.pixels).filter(|(a, b)| a != b).map(|(a, _)| a).collect();
        assert!(changed.len() > 100 && changed.len() < both.pixels.len() / 20, "{}", changed.len());
        assert!(changed.contains(&&[255, 0, 0]));
        let middle = (SMALL[1] / 2 * SMALL[0] + SMALL[0] / 2) as usize;
        assert!(both.pixels[middle] == stars.pixels[middle] && both.pixels[middle][1] > 100);
    });
}
