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
    let sampling =
        Sampling { lag: 0.0, max_stars: usize::MAX, is_live: false, settings: &settings(bodies, set) };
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
