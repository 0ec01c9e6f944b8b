//! Star catalogs, against spherical trigonometry.

use super::*;
use crate::base::random::Random;
use glam::DVec3;

/// In km/s, of 1 mas/yr at 1 kpc.
const TANGENTIAL: f64 = 4.740_470_463_5;

fn first_position(text: &str) -> DVec3 {
    load(text).unwrap().bodies.get(0).position
}

/// A cluster 200 pc away, as ra, dec, parallax and the angle from its center.
fn cluster(center: [f64; 2]) -> Vec<[f64; 4]> {
    let mut random = Random::new(2, 0, 0);
    let star = |_| {
        let (east, north) = (random.normal(), random.normal());
        let ra = (center[0] + east / center[1].to_radians().cos()).rem_euclid(360.0);
        let [dec, middle] = [center[1] + north, center[1]].map(f64::to_radians);
        let cosine =
            dec.sin() * middle.sin() + dec.cos() * middle.cos() * (ra - center[0]).to_radians().cos();
        [ra, center[1] + north, 5.0 + 0.05 * random.normal(), cosine.acos().to_degrees()]
    };
    (0..60).map(star).collect()
}

fn table(header: &str, stars: &[[f64; 4]], row: impl Fn(&[f64; 4]) -> Vec<f64>) -> String {
    let lines = stars.iter().map(|star| crate::base::text::list(&row(star)) + "\n");
    format!("{header}\n{}", String::from_iter(lines))
}

#[test]
fn one_star_is_placed_alike_however_it_is_written() {
    // At 6 hours, -30 degrees and 100 parsecs.
    let expected = [0.0, 50.0 * 3f64.sqrt(), -50.0];
    for text in [
        "ra,dec,parallax\n90,-30,10",
        "RA_ICRS;DE_ICRS;Plx;_RA.icrs;_DE.icrs\n90;-30;10;91;-31",
        "#\n#Table\n\nHIP;RAhms;DEdms;RAICRS;DEICRS;Plx\n ; ; ;deg;deg;mas\n---;--;--;--;--;--\n  1;01 00 00;+01 00 00;90;-30;  10",
        "ra,dec,parallax_error,parallax_pmra_corr,distance_gspphot\n90,-30,0.1,0.2,100",
        "ra,dec,parallax,dist\n90,-30,-0.1,100",
        "ra,dec,parallax,distance\n90,-30,10,",
        "ra,dec,distance_modulus\n90,-30,5",
        "ra,dec,(m-M)0\n90,-30,5",
        "ra,dec,dist (arcsec),plx\n90,-30,12,10",
        "ra_hours,dec,dist\n6,-30,100",
        "name,ra,dec,dist\na,06:00:00.0,-30:00:00,100",
        "RAJ2000\tDEJ2000\tDist\n05 59 60\t-29 59 60.0\t100",
        "ra,dec,dist\n6h00m00s,-30d00m00s,100",
    ] {
        assert!(is_near(first_position(text), expected, 1e-12), "{text}");
    }
    assert!(first_position("ra,dec,dist\n00:00:00,-00:30:00,1").z < 0.0);
    assert!(is_near(first_position("l,b,dist_kpc\n90,30,2"), [0.0, 3f64.sqrt(), 1.0], 1e-12));
    assert!(refusal("ra,dec,dist\n10,130,1").contains("±90"));
}

#[test]
fn right_ascensions_in_hours_are_told_from_small_ones_in_degrees() {
    for center in [[10.0, 41.0], [130.0, 20.0], [0.0, -60.0]] {
        let stars = cluster(center);
        let [degrees, hours] = [1.0, 15.0].map(|unit| {
            first_position(&table("ra,dec,dist", &stars, |star| vec![star[0] / unit, star[1], 200.0]))
        });
        assert!(is_near(hours, degrees, 1e-9), "{center:?}");
        assert!((degrees.y.atan2(degrees.x).to_degrees().rem_euclid(360.0) - stars[0][0]).abs() < 1e-9);
    }
}

#[test]
fn a_cone_search_s_dist_is_an_angle_and_stars_with_no_distance_are_on_a_sphere() {
    let stars = cluster([130.0, 20.0]);
    for per_degree in [1.0, 60.0, 3600.0] {
        let with_parallax = table("ra,dec,parallax,dist", &stars, |star| {
            vec![star[0], star[1], star[2], per_degree * star[3]]
        });
        let loaded = load(with_parallax).unwrap();
        assert!((loaded.bodies.get(0).position.length() - 1000.0 / stars[0][2]).abs() < 1e-9);
        assert_eq!(loaded.about.columns.unwrap(), "ra,dec,parallax");
        let loaded =
            load(table("dist,ra,dec", &stars, |star| vec![per_degree * star[3], star[0], star[1]])).unwrap();
        assert_eq!(loaded.about.stated.missing, Some(Missing::Distances));
        assert!(loaded.bodies.iter().all(|star| (star.position.length() - 1.0).abs() < 1e-12));
    }
    let true_distances = table("ra,dec,dist", &stars, |star| vec![star[0], star[1], 50.0 * star[3] + 1.0]);
    assert!((first_position(&true_distances).length() - 50.0 * stars[0][3] - 1.0).abs() < 1e-9);
}

#[test]
fn proper_motions_become_velocities_and_what_is_missing_is_filled_in_and_told() {
    let text = "source_id,ra,dec,parallax,pmra,pmdec,radial_velocity,mass\n\
                6612932958705713971,0,0,1,1,2,10,3\n2,90,0,2,4,0,,\n3,0,0,1,0,0,30,\n4,0,0,-1,0,0,900,\n";
    let Loaded { bodies, about, .. } = load(text).unwrap();
    assert!(is_near(bodies.get(0).velocity, [10.0, TANGENTIAL, 2.0 * TANGENTIAL], 1e-7));
    assert!(is_near(bodies.get(1).velocity, [-2.0 * TANGENTIAL, 20.0, 0.0], 1e-7));
    assert_eq!(
        (Vec::from_iter(bodies.masses.iter()), bodies.details.ids.whole(0)),
        (vec![3.0, 1.0, 1.0], 6612932958705713971)
    );
    assert_eq!(about.stated.scales.system(true, true).unwrap().key, "cluster");
    let told = about.assumed.join(" ");
    assert!(
        told.contains("1 star has no radial velocity, and the median of 20")
            && told.contains("2 stars have no mass")
    );

    // At the Galactic center, celestial north is 58.6 degrees from Galactic north, toward greater longitudes.
    let velocity = load("l,b,dist,pmra,pmdec\n0,0,1000,0,1").unwrap().bodies.get(0).velocity;
    assert!((velocity.y.atan2(velocity.z).to_degrees() - 58.6).abs() < 0.01 && velocity.x.abs() < 1e-9);
}
