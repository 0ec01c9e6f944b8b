//! Seeded mutations of our own files, as in `io/tests/fuzz.rs`.

use super::*;
use crate::base::random::Random;
use crate::io::tests::fuzz::{mutate, seeds};

const SCENE_FILES: [&str; 4] = [
    "source = 'custom'\n[[object]]\nkind = 'spiral'\nmass = 0.6\nposition = [-8, 0, 0]\nspin = [0, 0.5, 1]\n\
     color = '#ffd9a0'\n[[object]]\nkind = 'black-hole'\ntime = 2.0\n[[change]]\nat = 1.0\nside = 'B'\nset.G = 2",
    "format = 1\nsource = 'kepler'\n[set]\nstart = '0,0,0,0,0,0,1;1,0,0,0,1,0,0,B'\nedits = '0 add; 2.5 burn 2 0.1'\n\
     look.curves = 'energy.k -energy.u'\n[[cue]]\nat = 1.0\ntime = 2.0\ncamera = { zoom = 2 }\n[[cue]]\nat = 2.0\nrewind = 1.0",
    "source = 'disk'\nset.objects = 'dwarf position=6,0,0; cluster time=1'\nset.look.measured = '2,150,9;8,210,12'\n\
     [[keyframe]]\ncamera = { azimuth = 0 }\n[[keyframe]]\nat = 12.0\ntime = 6.0\n[[title]]\ntext = 'A'\nstart = 2.0",
    "[playlist]\nfade = 1.0\n[[clip]]\nsource = 'bezier'\nseconds = 8.0\nset.points = '0,0,0;1,2,0;3,2,1;4,0,1'\n\
     [[clip]]\nsource = 'throw'\n[[clip.title]]\ntext = 'B'",
];

fn fuzz(name: &str, samples: &[Vec<u8>]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let open = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Source::open(Request::new(&path, &[])).map(drop)
    };
    samples.iter().for_each(|sample| open(sample).unwrap());
    for seed in seeds() {
        let bytes = mutate(&samples[seed as usize % samples.len()], &mut Random::new(seed, 0, 0));
        let outcome = std::panic::catch_unwind(|| open(&bytes)).unwrap_or_else(|_| panic!("seed {seed}"));
        assert!(outcome.as_ref().err().is_none_or(|error| error.is_input()), "seed {seed}: {outcome:?}");
    }
}

#[test]
fn scene_files() {
    fuzz("a.toml", &SCENE_FILES.map(Vec::from));
}

#[test]
fn saved_runs() {
    fuzz("a.masscloud", &[include_bytes!("../../../tests/stored/few/run.masscloud").to_vec()]);
}
