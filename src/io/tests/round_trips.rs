use super::*;
use crate::base::bodies::{Bodies, Details, Extra, Numbers, TextColumn};
use crate::base::random::Random;
use crate::base::units::Units;
use std::borrow::Cow;

fn random_bodies(seed: u64) -> Bodies {
    let mut random = Random::new(seed, 0, 0);
    let count = random.log_between(1.0, 3000.0) as usize;
    let mut vector = || random.normal_vector() * random.log_between(1e-30, 1e30);
    let bodies: Bodies = (0..count)
        .map(|_| Body { position: vector(), velocity: vector(), mass: vector().length() })
        .collect();
    let names = ["", "=1+1", "a, \"b\"", "#3", "Café", "-x"];
    let details = Details {
        ids: Numbers::U64((0..count).map(|_| random.bits() >> 32).collect()),
        kinds: Kinds::of_gadget((0..count).map(|_| random.below(9) as u8).collect()),
        colors: (0..count).map(|_| [255, random.bits() as u8, 0]).collect(),
        names: (0..count).map(|row| names[(row + 1) % names.len()]).collect(),
        extras: vec![Extra {
            name: "star_age".to_owned(),
            values: (0..count).map(|_| random.normal()).collect(),
        }],
        texts: vec![TextColumn {
            name: "spectral".to_owned(),
            values: (0..count).map(|row| ["G2V", "+M4"][row % 2]).collect(),
        }],
        lines: Vec::new(),
    };
    Bodies { details, ..bodies }
}

#[test]
fn what_is_written_reads_back_exactly_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let cosmology =
        Cosmology { scale_factor: 0.5, h: Some(0.7), omega_matter: Some(0.3), ..Cosmology::default() };
    let period = Some(glam::DVec3::new(1.0, 2.0, 3.0));
    let stated = Stated {
        time: Some(2.5),
        period,
        cosmology: Some(cosmology),
        is_center_pull: true,
        ..Stated::default()
    };
    for (seed, extension) in
        (0..30).flat_map(|seed| ["csv", "hdf5", "ply", "npy"].map(|extension| (seed, extension)))
    {
        let (bodies, path) = (random_bodies(seed), folder.path().join(format!("a.{extension}")));
        let table = OutputTable {
            count: bodies.len(),
            bodies: Box::new(|| Box::new(bodies.iter())),
            details: Cow::Borrowed(&bodies.details),
            is_single: [false; 3],
            has_velocities: true,
            has_masses: true,
            time: 2.5,
            is_trajectory: false,
            is_lab: false,
            units: Some(Units::SOLAR),
            stated,
            gravity: Some((3e-4, 0.125)),
        };
        let left_out = Output::of(&path).unwrap().write(&path, &table).unwrap();
        let Loaded { bodies: back, about, .. } = read(&path, &Reading::default()).unwrap();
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
        match extension {
            "ply" => assert_eq!(left_out, ["name", "spectral"]),
            "npy" => assert_eq!(
                left_out,
                ["id", "part_type", "red", "green", "blue", "star_age", "name", "spectral"]
            ),
            _ => assert!(
                left_out.is_empty() && own.names == theirs.names && own.texts == theirs.texts,
                "{seed} {extension}"
            ),
        }
        assert!(extension != "csv" || !std::fs::read_to_string(&path).unwrap().contains(",=1"));
        let Stated { g, softening, scales, .. } = about.stated;
        assert_eq!(
            (g, softening, scales.system(true, true).unwrap().key),
            (Some(3e-4), Some(0.125), "solar")
        );
        assert_eq!(about.stated, Stated { g, softening, scales, is_object: extension == "ply", ..stated });
    }
}
