use super::*;
use crate::bodies::Body;
use crate::random::Random;

fn load(bytes: impl Into<Vec<u8>>) -> Result<Loaded> {
    read(&text::decode(bytes.into())?, None)
}

#[test]
fn tables_as_people_save_them_read_alike() {
    let clean = "x,y,z\n1.5,-2,3000\n4,5.25,-6\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect();
    let mut forms: Vec<Vec<u8>> = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    forms.push(b"name,x,y,z\nCaf\xe9,1.5,-2,3000\nb,4,5.25,-6".to_vec());
    forms.extend(
        [
            clean,
            "1.5 -2 3000\n4 5.25 -6",
            "  1.5\t-2   3.0D+03  # a remark\n\n+4 5.25 −6\n",
            "\u{feff}X;Y;Z\r\n1,5;-2;3000\r\n;;\r\n4;5,25;-6\r\n",
            "x y z\r1,5 -2 3000\r4 5,25 -6\r",
            "1.5, -2, 3000,\n4, 5.25, -6,\n",
            "sep=,\nMy stars, 2 of them\n\nZ (kpc),Y (kpc),X (kpc)\n\"3,000\",-2,1.5\n-6,5.25,4\n",
            "# made by hand\n# x y z\n1.5,-2,3000\n4,5.25,-6\n",
            "name,pos_x,x_err,pos_y,PosZ\n\"A, \"\"the\"\"\nfirst\",1.5,9,-2,3000\n,4,9,5.25,-6\n",
            "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 3000\n\"2\" 4 5.25 -6\n",
            ",x,y,z\n0,1.5,-2,3000\n,x,y,z\n1,4,5.25,-6\n",
            "| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3000 |\n| 4 | 5.25 | -6 |\n",
            "x\ty\tz\tnote\n1.5\t-2\t3000\ta b\n4\t5.25\t-6\n",
            "x,y,z\nm,m,m\n1.5,-2,3000\n4,5.25,-6\n",
            "[Fe/H],x,y,z,px,M_V\n-0.5,1.5,-2,3000,1,4.8\n0.1,4,5.25,-6,1,9\n",
            "\"x\",\"y\",\"z\"\n\"2\",1.5,-2,3000\n\"5\",4,5.25,-6\n",
            "0,1,2\n1.5,-2,3000\n4,5.25,-6\n",
            "1.500, -2.000, 3000.000\n4.000, 5.250, -6.000\n",
            "x,y,z,note\n1.5,-2,3000,\"\n4,5.25,-6,\"\n",
            "# columns: x [m] y [m] z [m]\n1.5 -2 3000\n4 5.25 -6\n",
            "2\nwater\nO 1.5 -2 3000\nH 4 5.25 -6\n",
        ]
        .map(Vec::from),
    );
    let expected = Bodies {
        positions: vec![DVec3::new(1.5, -2.0, 3000.0), DVec3::new(4.0, 5.25, -6.0)],
        ..Default::default()
    };
    for form in forms {
        let shown = String::from_utf8_lossy(&form).into_owned();
        let unnamed = load(form).map(|loaded| Bodies { names: Vec::new(), ..loaded.bodies });
        assert_eq!(unnamed, Ok(expected.clone()), "{shown}");
    }
}

#[test]
fn names_stay_with_their_rows() {
    let table = "x,y,z,Name\nm,m,m,\n1,2,3,\"Big, red\"\n,5,6,left out\n7,8,9,\n1,1,1,Café\n";
    assert_eq!(load(table).unwrap().bodies.names, ["Big, red", "", "Café"]);
}

#[test]
fn columns_without_a_header_are_guessed_and_the_guess_is_told() {
    let cases = [
        ("1 2 3 0.5\n-1 2 3 0.25", "x,y,z,mass"),
        ("0.5 2 3 -1\n0.25 2 3 1", "mass,x,y,z"),
        ("1 2 3 .1 .2 .3\n4 5 6 -.1 .2 .3", "x,y,z,vx,vy,vz"),
        ("1 2 3 117 73 49\n4 5 6 0 255 9", "x,y,z,red,green,blue"),
        ("1 2 3 .1 .2 .3 7\n-4 5 6 -.1 .2 .3 8", "x,y,z,vx,vy,vz,mass"),
        ("2 0.0\n7 1 2 3 .1 .2 0\n7 -4 5 6 -.1 .2 0", "mass,x,y,z,vx,vy,vz"),
        ("-1 .5 1 2 3 .1 .2 .3\n-1 .5 -4 5 6 .1 .2 -.3", "_,mass,x,y,z,vx,vy,vz"),
        ("2\n1e6\n1 2 3 4 5e20 255 255 0\n-1 2 3 4 5e20 0 0 255", "x,y,vx,vy,mass,red,green,blue"),
    ];
    for (text, columns) in cases {
        let loaded = load(text).unwrap();
        assert_eq!((loaded.columns.as_str(), loaded.bodies.len()), (columns, 2));
        assert!(loaded.assumed.last().unwrap().contains(columns));
    }
}

#[test]
fn bad_tables_are_refused_with_the_line_and_the_cause() {
    let cases = [
        ("", "no row with three numbers"),
        ("x,y,z\n", "no row with three numbers"),
        ("\0\0\x01\0binary", "binary"),
        ("x,y,z\n1,2,3\n\n4,five,6\n7,8,9", "line 4: y is \"five\""),
        ("x,y,z\n1,oops,3\n4,5,6", "line 2: y is \"oops\""),
        ("1 oops 3\n4 5 6\n7 8 9", "line 1: y is \"oops\""),
        ("1.5 2..5 3..5\n4 5 6\n7 8 9", "line 1: y is \"2..5\""),
        ("x,y,z\n1.5,2,3,4,5\n1.5,2,3,4,6", "the header has 3 names, and the rows 5 fields"),
        ("1 2 3\n4 5 6\n7 8", "line 3"),
        ("x,y,z\n1,2,3\n4,5,6\n7,8,9,5", "line 4"),
        ("x,y,z\n1,2,3\n4,inf,6", "line 3"),
        ("x,y,z,m\n1,2,3,1\n4,5,6,-1", "line 3: mass is \"-1\", which is negative"),
        ("x,y,z,vx\n1,2,3,1", "vy is missing"),
        ("x,y,z,x\n1,2,3,1", "x is named twice"),
        ("ra,dec,parallax\n1,2,3", "does not name x, y and z"),
        ("1 2 3 4\n5 6 7 8", "--set columns=x,y,z,mass or mass,x,y,z"),
    ];
    for (text, expected) in cases {
        let error = load(text).unwrap_err();
        assert!(error.to_string().contains(expected) && error.exit_status() == 2, "{text:?}: {error}");
    }
}

#[test]
fn totals_and_rows_with_a_missing_value_are_left_out_and_named() {
    let loaded = load("x,y,z\n1,2,3\n4,,6\n7,8,9\nNaN,1,1\nTotal,11,19\n").unwrap();
    assert_eq!(loaded.bodies.positions, [DVec3::new(1.0, 2.0, 3.0), DVec3::new(7.0, 8.0, 9.0)]);
    assert!(loaded.warnings[0].contains("2 rows") && loaded.warnings[0].contains("line 3"));
    assert!(loaded.warnings[1].contains("Line 6"));
}

#[test]
fn three_decimals_are_not_thousands_and_a_short_row_is_pointed_out() {
    assert_eq!(load("1.500, 2.250, 3.125\n4.100, 5.200, 6.300").unwrap().bodies.positions[0].z, 3.125);
    assert!(load("x,y,z,id\n1,2,3,100\n4,6,101\n7,8,9,102").unwrap().warnings[0].contains("Line 3"));
}

#[test]
fn named_columns_override_the_header() {
    let loaded = read("x,y,z,w\n1,2,3,4\n", Some("mass,_,y,x")).unwrap();
    assert_eq!(
        loaded.bodies.get(0),
        Body { position: DVec3::new(4.0, 3.0, 0.0), velocity: DVec3::ZERO, mass: 1.0 }
    );
    assert!(read("1,2,3", Some("x,y,z,mas")).unwrap_err().to_string().contains("did you mean \"mass\""));
    assert!(read("1,2,3", Some("x,y,z,mass")).unwrap_err().to_string().contains("3 fields, not 4"));
}

#[test]
fn written_bodies_read_back_exactly() {
    let mut random = Random::new(3, 0, 0);
    let mut vector = || random.bell_vector() * random.log_between(1e-30, 1e30);
    let bodies: Vec<Body> =
        (0..3000).map(|_| Body { position: vector(), velocity: vector(), mass: vector().length() }).collect();
    let mut written = Vec::new();
    crate::formats::csv::write(&mut bodies.iter().copied(), &[], &mut written).unwrap();
    assert_eq!(load(written).unwrap().bodies.iter().collect::<Vec<Body>>(), bodies);
}

#[test]
fn damaged_tables_give_finite_bodies_or_an_error() {
    let pieces =
        ["\"", ",", ";", " ", "\t", "\n", "#", "é", "-", "e", "1e999", ".", "x", "|", "\r", "(", "0"];
    for seed in 0..4000 {
        let mut random = Random::new(seed, 0, 0);
        let sample = ["name,x,y,z,m\n\"a\",1.5,2,3,1\nb,4,5,6,2\n", "2\n1 2 3 4 5 6 7\n-1 2 3 4 5 6 7\n"]
            [seed as usize % 2];
        let mut parts: Vec<&str> = sample.split_inclusive(|_| true).collect();
        for _ in 0..=random.below(6) {
            let at = random.below(parts.len());
            parts[at] = if random.unit() < 0.3 { "" } else { pieces[random.below(pieces.len())] };
        }
        if let Ok(Loaded { bodies, .. }) = load(parts.concat()) {
            assert!(
                bodies.len() > 0 && bodies.iter().all(|body| body.position.is_finite() && body.mass >= 0.0)
            );
        }
    }
}
