//! Seeded mutations of a sample of each format. `MASSCLOUD_FUZZ_SECONDS` makes each test go on that long,
//! with other seeds each time.

use super::*;
use crate::base::random::Random;
use std::io::Write;
use std::time::Instant;

const QUICK_ROUNDS: u64 = 1000;
const WORDS: [&str; 32] = [
    "\"",
    ",",
    ";",
    " ",
    "\t",
    "\n",
    "\r",
    "#",
    "é",
    "-",
    "e",
    "1e999",
    ".",
    "x",
    "|",
    "(",
    ")",
    "0",
    "1",
    "7",
    "nan",
    "'",
    "[",
    "]",
    "18446744073709551615",
    "4294967295",
    "99999999",
    "list ",
    "double",
    "element vertex 3\n",
    "ra,dec,dist",
    "\u{feff}",
];

pub(crate) fn mutate(sample: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..=random.below(4) {
        // Headers are where the trouble is.
        let at = (random.unit().powi(1 + random.below(2) as i32) * bytes.len() as f64) as usize;
        let end = bytes.len().min(at + 1 + random.below(8));
        let edge =
            [0, 1, 3, 8, 256, 0x7fff_ffff, 0x8000_0000, u32::MAX, 0x7f80_0000, 0x7ff8_0000][random.below(10)];
        let word = at / 4 * 4..bytes.len().min(at / 4 * 4 + 4);
        let (range, new) = match random.below(9) {
            0 | 1 => (at..bytes.len().min(at + 1), vec![random.bits() as u8]),
            2 => (word, edge.to_le_bytes().to_vec()),
            3 => (word, edge.to_be_bytes().to_vec()),
            4 => (at..end, Vec::new()),
            5 => (at..at, bytes[random.below(at + 1)..at].to_vec()),
            6 if random.unit() < 0.3 => (at..bytes.len(), Vec::new()),
            _ => (at..if random.unit() < 0.5 { at } else { end }, WORDS[random.below(WORDS.len())].into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

pub(crate) fn seeds() -> impl Iterator<Item = u64> {
    let seconds: f64 =
        std::env::var("MASSCLOUD_FUZZ_SECONDS").map_or(0.0, |seconds| seconds.parse().unwrap());
    let (start, first) =
        (Instant::now(), if seconds > 0.0 { u64::from(std::process::id()) << 32 } else { 0 });
    (first..).take_while(move |&seed| seed < first + QUICK_ROUNDS || start.elapsed().as_secs_f64() < seconds)
}

/// Any file gives usable bodies or an error of input, and takes little memory for either.
fn fuzz(samples: &[Vec<u8>]) {
    let (file, mut accepted) = (tempfile::NamedTempFile::new().unwrap(), 0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let rounds = seeds().inspect(|&seed| {
        let mut random = Random::new(seed, 0, 0);
        std::fs::write(&file, mutate(&samples[seed as usize % samples.len()], &mut random)).unwrap();
        let (mut outcome, stride) = (None, [1, 1, 1, 3][random.below(4)]);
        let attempt = || {
            allocation_counter::measure(|| {
                outcome = Some(read(file.path(), &Reading { stride, ..Reading::default() }))
            })
        };
        let used = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| pool.install(attempt)))
            .unwrap_or_else(|_| panic!("seed {seed}"));
        assert!(used.bytes_max < 64 << 20, "seed {seed} took {} bytes", used.bytes_max);
        match outcome.unwrap() {
            Ok(Loaded { bodies, .. }) => {
                let is_usable = |body: Body| {
                    body.position.is_finite()
                        && body.velocity.is_finite()
                        && (0.0..f64::INFINITY).contains(&body.mass)
                };
                let details = &bodies.details;
                let lens = [details.ids.len(), details.colors.len(), details.kinds.codes.len()]
                    .into_iter()
                    .chain(details.texts.iter().map(|text| text.values.len()))
                    .chain(details.extras.iter().map(|extra| extra.values.len()));
                assert!(
                    bodies.len() > 0
                        && bodies.iter().all(is_usable)
                        && lens.filter(|&len| len > 0).all(|len| len == bodies.len()),
                    "seed {seed}"
                );
                accepted += 1;
            }
            Err(error) => assert_eq!(error.exit_status(), 2, "seed {seed}: {error}"),
        }
    });
    let rounds = rounds.count();
    println!("{rounds} files, of which {accepted} were read");
    assert!(accepted > 0 && accepted < rounds);
}

#[test]
fn table() {
    let texts = [
        "id,name,type,x (kpc),y,z,m,age\n1,\"a\",gas,1.5,2,3,1,\n2,b,star,4,5,6,2,7\n",
        "2 0.5\n1 2 3 4 5 6 7\n1 -2 3 4 5 6 7\n",
        "\"X\";\"Y\";\"Z\";r;g;b\r\n1,5;-2;3.000,5;1;2;3\r\n4;5,25;-6;4;5;255\r\nTotal;1;2\r\n",
        "2\nProperties=species:S:1:pos:R:3\nO 1.5 -2 3\nH 4 5.25 -6\n",
        "2\n1e6\n1 2 3 4 5e20 255 255 0\n-1 2 3 4 5e20 0 0 255\nprose\n",
        "# a\nsource_id ra dec parallax phot_g_mean_mag bp_rp\n1 90 0 100 5 -0.1\n2 0 90 10 5 3\n",
        "t,body,x,y\n0,a,1,2\n0,b,3,4\n1,a,2,2\n1,b,3,5\n",
        "t,x1,y1,m1,x2,y2,m2\n0,1,2,1,3,4,1\n1,2,2,1,3,5,1\n",
        "ra;dec;dist;pmra;pmdec;rv\n08:40:06.5;+19 23 58;5;1;2;\n1h2m3s;-1d2m;6;1;;3\n",
        "1\nt=0\nO 1 2 3\n1\nt=1\nO 2 2 3\n",
        super::trajectories::LAMMPS,
        super::trajectories::HORIZONS,
        "2\n3\n0.5\n1\n2\n1 2 3\n4 5 6\n7 8 9\n-1 -2 -3\n",
    ];
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(texts[0].as_bytes()).unwrap();
    let wide = format!("\u{feff}{}", texts[2]).encode_utf16().flat_map(u16::to_be_bytes).collect();
    fuzz(&[&texts.map(Vec::from)[..], &[packer.finish().unwrap(), wide]].concat());
}

#[test]
fn gadget() {
    fuzz(
        &[Gadget::PLAIN, Gadget { named: true, big: true, wide: true, id_bytes: 6 }]
            .map(|form| form.file(None)),
    );
}

#[test]
fn tipsy() {
    fuzz(&[fixtures::tipsy(true, true, false), fixtures::tipsy(false, false, true)]);
}

#[test]
fn ply() {
    fuzz(&fixtures::plys());
}

#[test]
fn npy() {
    fuzz(&fixtures::npys());
}

#[test]
fn npz() {
    fuzz(&[containers::npz(false), containers::npz(true), trajectories::frames_npy()]);
}

#[test]
fn fits() {
    fuzz(&[containers::fits(), containers::ascii_fits()]);
}

#[test]
fn votable() {
    fuzz(&Vec::from_iter(
        containers::votables().into_iter().chain(containers::vector_votables()).map(String::into_bytes),
    ));
}

#[test]
fn parquet() {
    let samples = containers::codecs().map(containers::parquet);
    fuzz(&samples);
    // This mutation makes the crate's bit reader panic.
    let seed = 42_541_651_067_037;
    let bytes = mutate(&samples[seed as usize % samples.len()], &mut Random::new(seed, 0, 0));
    assert!(refusal(bytes).contains("damaged"));
}

#[test]
fn hdf5() {
    fuzz(&[false, true].map(fixtures::hdf5_bytes));
}

#[test]
fn measured_points() {
    let sample = b"# Rad Vobs errV\n# kpc km/s km/s\n0.5 40 3\n2.5 110.5 4\n8 150 9\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    for seed in seeds() {
        std::fs::write(&file, mutate(sample, &mut Random::new(seed, 0, 0))).unwrap();
        let outcome = crate::io::table::measured::read(file.path());
        assert!(outcome.as_ref().err().is_none_or(|error| error.is_input()), "seed {seed}: {outcome:?}");
    }
}
