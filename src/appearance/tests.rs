use super::*;
use crate::base::bodies::{Details, Extra, Kinds};
use crate::base::color::ColorMap;
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::physics::Scale;
use crate::physics::particles::Attributes;
use glam::DVec3;
use std::sync::Arc;

fn bodies(count: usize, place: impl Fn(&mut Random, usize) -> DVec3) -> Bodies {
    let mut random = Random::new(1, 0, 0);
    Bodies { positions: (0..count).map(|row| place(&mut random, row)).collect(), ..Bodies::default() }
}

fn settings(bodies: &Bodies, set: &[(&str, &str)]) -> Settings {
    declare(Settings::default(), bodies, false, &[]).with(set)
}

fn frame(bodies: &Bodies, set: &[(&str, &str)]) -> Frame {
    let (table, mut attributes, mut frame) =
        (Arc::new(bodies.clone()), Attributes::default(), Frame::default());
    rows_as_attributes(bodies, &Vec::from_iter(0..bodies.len() as u32), &mut attributes);
    let scale = Scale { length: Scale::unit_near(bodies.get(0).position.length()), ..Scale::IDENTITY };
    let snapshot = Snapshot::new(&attributes, Some(&table), scale, |row| scale.internal(bodies.get(row)));
    let sampling = Sampling {
        color_range: None,
        lag: 0.0,
        max_stars: usize::MAX,
        time: 0.0,
        is_live: false,
        settings: &settings(bodies, set),
    };
    Appearance::of_table(bodies, false, scale.length).fill(&snapshot, &sampling, &mut frame);
    frame
}

#[test]
fn glows_are_twice_as_wide_where_bodies_are_eight_times_sparser() {
    let cube = |random: &mut Random| DVec3::new(random.unit(), random.unit(), random.unit());
    let two =
        bodies(40_000, |random, row| if row % 2 == 0 { cube(random) } else { 2.0 * cube(random) + 1.0 });
    let stars = frame(&two, &[]).stars.instances;
    let width = |first: usize| stars[first..].iter().step_by(2).map(|star| star.unpacked().1).sum::<f32>();
    assert!((width(1) / width(0) - 2.0).abs() < 0.1);
}

#[test]
fn a_surface_is_a_solid_and_a_cluster_or_a_disk_is_stars() {
    let style =
        |place: fn(&mut Random, usize) -> DVec3| settings(&bodies(9000, place), &[]).get(&params::STYLE);
    assert_eq!(style(|random, _| random.direction()), "solid");
    assert_eq!(style(|random, _| random.normal_vector()), "stars");
    assert_eq!(style(|random, _| random.direction().with_z(0.0) * random.unit().ln()), "stars");
}

#[test]
fn the_picture_is_the_same_in_any_unit() {
    let [near, far] =
        [1.0, 2f64.powi(70)].map(|unit| frame(&bodies(3000, |random, _| unit * random.normal_vector()), &[]));
    assert!(
        near.stars.instances == far.stars.instances
            && near.stars.tints == far.stars.tints
            && near.stars.lighting == far.stars.lighting
    );
}

#[test]
fn types_are_hidden_and_tinted_and_any_column_drives_color_and_size() {
    let mut all = bodies(3000, |random, _| random.normal_vector());
    let values = (0..3000).map(|row| 10f64.powi(row % 5)).collect();
    all.details = Details {
        kinds: Kinds::of_gadget((0..3000).map(|row| (row % 3) as u8).collect()),
        extras: vec![Extra { name: "density".to_owned(), values }],
        ..Details::default()
    };
    let shown = frame(&all, &[("look.show.halo", "false"), ("look.tint.gas", "#102030")]);
    assert!(
        shown.stars.instances.len() == 2000
            && shown.stars.tints[0].color == [0x10, 0x20, 0x30]
            && shown.subject.unwrap().rows[..2] == [0, 2]
    );

    let mapped = frame(&all, &[("look.color", "density"), ("look.map", "viridis"), ("look.size", "density")]);
    let legend = mapped.legend.unwrap();
    assert!(legend.is_logarithmic && (legend.low - 1.0).abs() < 1e-9 && (legend.high - 1e4).abs() < 1e-6);
    assert_eq!(
        [0, 2, 4].map(|rank| mapped.stars.tints[rank].color),
        [0.0, 0.5, 1.0].map(|share| ColorMap::Viridis.at(share))
    );
    // Bodies 0 and 9 are both gas, and at the two ends of the range.
    assert!(
        (mapped.stars.instances[9].unpacked().0 / mapped.stars.instances[0].unpacked().0 - 100.0).abs() < 2.0
    );
}

#[test]
fn a_molecule_s_bonded_atoms_touch_and_its_hydrogen_is_smaller() {
    let mut acetylene = bodies(4, |_, row| DVec3::X * [-1.66, -0.6, 0.6, 1.66][row]);
    acetylene.details.kinds = Kinds { names: vec!["H".to_owned(), "C".to_owned()], codes: vec![0, 1, 1, 0] };
    let drawn = frame(&acetylene, &[("look.style", "solid")]);
    let [hydrogen, carbon] =
        [0, 1].map(|rank| f64::from(drawn.stars.instances[rank].unpacked().1) * drawn.unit);
    assert!(hydrogen + carbon > 1.06 && 2.0 * carbon > 1.2, "{hydrogen} {carbon}");
    assert!((hydrogen / carbon - 1.2 / 1.7).abs() < 0.02);
}

/// Two disks of stars and gas, the second a unit of length to the right and the first one to the left.
fn two_galaxies() -> Bodies {
    let mut all = bodies(12_000, |random, row| {
        let disk = 0.1 * random.normal_vector() * DVec3::new(1.0, 1.0, 0.1) * random.unit().ln();
        disk + if row % 2 == 0 { DVec3::NEG_X } else { DVec3::X }
    });
    all.details.kinds = Kinds::of_gadget((0..12_000).map(|row| if row % 6 < 2 { 0 } else { 4 }).collect());
    all
}

#[test]
fn a_file_of_stars_and_gas_gets_dust_and_a_nucleus_for_each_galaxy() {
    use crate::view::decoration::Pattern;
    let galaxies = frame(&two_galaxies(), &[]);
    let of = |pattern| galaxies.stars.decorations.iter().filter(move |own| own.pattern == pattern);
    let nuclei = Vec::from_iter(
        of(Pattern::Cusp).map(|own| own.position.as_dvec3() * galaxies.unit + galaxies.center),
    );
    assert!(
        nuclei.len() == 2
            && (nuclei[0] + nuclei[1]).length() < 0.02
            && (nuclei[0].x.abs() - 1.0).abs() < 0.01,
        "{nuclei:?}"
    );
    assert!(galaxies.stars.dust.len() == 4000 && of(Pattern::Threads).count() > 1000);

    let only_stars = Bodies { details: Details::default(), ..two_galaxies() };
    for plain in [
        frame(&two_galaxies(), &[("look.detail", "false")]),
        frame(&two_galaxies(), &[("look.color", "radius")]),
        frame(&only_stars, &[]),
    ] {
        assert!(plain.stars.decorations.is_empty() && plain.stars.dust.is_empty());
    }
}

#[test]
fn a_file_s_galaxies_have_a_color_each_and_only_its_dated_stars_have_an_age() {
    let colors = |frame: &Frame| {
        std::collections::HashSet::<_>::from_iter(frame.stars.tints.iter().map(|own| own.color)).len()
    };
    let mut all = two_galaxies();
    assert_eq!(colors(&frame(&all, &[("look.color", "object")])), 2);
    assert!(frame(&all, &[("look.color", "age")]).legend.is_none());

    let values =
        (0..12_000).map(|row| if row % 60 == 5 { -1.0 - f64::from(row % 7) } else { f64::NAN }).collect();
    all.details.extras = vec![Extra { name: Details::BIRTH_TIME.to_owned(), values }];
    let aged = frame(&all, &[("look.color", "age")]);
    let legend = aged.legend.unwrap();
    assert!(legend.low > 0.5 && legend.high < 8.0 && colors(&aged) == 8, "{} {legend:?}", colors(&aged));
}

#[test]
fn the_color_of_density_has_the_legend_of_a_uniform_cube() {
    let mut cube = bodies(20_000, |random, _| 2.0 * DVec3::new(random.unit(), random.unit(), random.unit()));
    cube.masses = (0..20_000).map(|_| 3.0).collect();
    let legend = frame(&cube, &[("look.color", "density")]).legend.unwrap();
    let (density, middle) = (3.0 * 20_000.0 / 8.0, (legend.low * legend.high).sqrt());
    assert!(
        legend.low < density && density < legend.high && (0.5..2.0).contains(&(middle / density)),
        "{legend:?}"
    );
}
