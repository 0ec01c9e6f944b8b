use super::*;
use crate::bodies::{Bodies, Details, Extra, Numbers};
use crate::random::Random;
use crate::units::Units;
use std::borrow::Cow;

fn random_bodies(seed: u64) -> Bodies {
    let mut random = Random::new(seed, 0, 0);
    let count = random.log_between(1.0, 3000.0) as usize;
    let mut vector = || random.bell_vector() * random.log_between(1e-30, 1e30);
    let bodies: Bodies = (0..count)
        .map(|_| Body { position: vector(), velocity: vector(), mass: vector().length() })
        .collect();
    let names = ["", "=1+1", "a, \"b\"", "#3", "Café", "-x"];
    let details = Details {
        ids: Numbers::U64((0..count).map(|_| random.bits() >> 32).collect()),
        kinds: Kinds::of_gadget((0..count).map(|_| random.below(7) as u8).collect()),
        colors: (0..count).map(|_| [255, random.bits() as u8, 0]).collect(),
        names: (0..count).map(|row| names[(row + 1) % names.len()]).collect(),
        extras: vec![Extra {
            name: "star_age".to_owned(),
            values: (0..count).map(|_| random.bell()).collect(),
        }],
        lines: Vec::new(),
    };
    Bodies { details, ..bodies }
}

#[test]
fn what_is_written_reads_back_exactly_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, extension) in
        (0..30).flat_map(|seed| ["csv", "hdf5", "ply", "npy"].map(|extension| (seed, extension)))
    {
        let (bodies, path) = (random_bodies(seed), folder.path().join(format!("a.{extension}")));
        let sheet = Sheet {
            count: bodies.len(),
            bodies: Box::new(|| Box::new(bodies.iter())),
            details: Cow::Borrowed(&bodies.details),
            is_single: [false; 3],
            has_velocities: true,
            has_masses: true,
            time: 2.5,
            units: Units::SOLAR,
            gravity: Some((3e-4, 0.125)),
        };
        Output::of(&path).unwrap().write(&path, &sheet).unwrap();
        let Loaded { bodies: back, about } = read(&path, &Reading::default()).unwrap();
        assert!(
            back.iter().eq(bodies.iter()) && about.warnings.is_empty() && !about.is_guessed,
            "{seed} {extension}"
        );
        let (own, theirs) = (&bodies.details, &back.details);
        if extension != "npy" {
            assert!(own.ids.iter().eq(theirs.ids.iter()), "{seed} {extension}");
            assert_eq!(
                (&own.kinds, &own.colors, &own.extras),
                (&theirs.kinds, &theirs.colors, &theirs.extras)
            );
        }
        if extension == "csv" {
            assert_eq!(own.names, theirs.names);
            assert!(!std::fs::read_to_string(&path).unwrap().contains(",=1"));
        } else if extension == "hdf5" {
            let Stated { time, g, softening, scales, .. } = about.stated;
            assert_eq!(
                (time, g, softening, scales.system(true, true).unwrap().key),
                (Some(2.5), Some(3e-4), Some(0.125), "solar")
            );
        }
    }
}
