use super::*;
use crate::base::random::Random;

fn picture(gpu: &Gpu, header: &str, rows: impl Iterator<Item = String>, set: &[(&str, &str)]) -> Picture {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{header}\n{}", rows.collect::<String>())).unwrap();
    capture_director(gpu, SMALL, Director::open(Request::new(file.path(), set)).unwrap())
}

#[test]
fn a_scan_has_no_holes_hides_its_far_side_and_darkens_toward_its_outline() {
    with_each_star_renderer(|gpu| {
        for (count, least_red) in [(30_000, 39_600), (150_000, 39_950)] {
            let rows = (0..count).map(|row| {
                let DVec3 { x, y, z } = Random::new(1, 0, row).direction();
                format!("{x},{y},{z},{}\n", if y < 0.0 { "230,30,30" } else { "30,30,230" })
            });
            let ball = picture(gpu, "x,y,z,red,green,blue", rows, &[("camera.elevation", "0")]);
            let inside =
                (-100..100).flat_map(|y| (-100..100).map(move |x| ((320 + x) as u32, (180 + y) as u32)));
            let red = inside.filter(|&(x, y)| ball.at(x, y).x > 5.0 * ball.at(x, y).z).count();
            assert!(red > least_red, "{red}");
            let column = |x: u32| (170..190).map(|y| ball.at(x, y).x).sum::<f64>();
            assert!(column(320 + 155) < 0.8 * column(320));
        }
    });
}

#[test]
fn a_cluster_is_exposed_alike_at_any_count_and_a_halo_does_not_drown_it() {
    with_each_star_renderer(|gpu| {
        let cluster = |count: u64, halo: u64| {
            let rows = (0..count + halo).map(|row| {
                let mut random = Random::new(2, 0, row);
                let DVec3 { x, y, z } =
                    random.direction() * random.unit().ln() * if row < count { 1.0 } else { 5.0 };
                format!("{x},{y},{z},{}\n", if row < count { "stars" } else { "halo" })
            });
            picture(gpu, "x,y,z,type", rows, &[])
        };
        let usual = cluster(20_000, 0);
        assert!(
            usual.at(320, 180).min_element() > 0.5
                && usual.share(|pixel| pixel.iter().all(|&level| level > 250)) < 0.01
        );
        let stops = (cluster(200_000, 0).brightness() / usual.brightness()).log2();
        assert!(stops.abs() < 0.5, "{stops}");
        assert!((1.0..2.0).contains(&(cluster(20_000, 100_000).brightness() / usual.brightness())));
    });
}

#[test]
fn all_renderers_draw_a_solid_alike() {
    for count in [500, 40_000] {
        let row = |row| {
            let DVec3 { x, y, z } = Random::new(1, 0, row).direction();
            format!("{x},{y},{z},{},200,30\n", row % 256)
        };
        assert_all_alike(|gpu| {
            picture(gpu, "x,y,z,red,green,blue", (0..count).map(row), &[("look.style", "solid")])
        });
    }
}
