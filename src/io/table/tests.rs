use crate::base::bodies::{Bodies, Body};
use crate::base::error::{Remedy, Result};
use crate::base::random::Random;
use crate::io::tests::{load, load_with};
use crate::io::{Loaded, Reading};
use glam::DVec3;
use std::io::Write;

fn read(text: &str, columns: Option<&str>) -> Result<Loaded> {
    load_with(text, &Reading { columns, ..Reading::default() })
}

fn positions(bodies: &Bodies) -> Vec<DVec3> {
    bodies.iter().map(|body| body.position).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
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
            "2024\nname x y z\nA 1.5 -2 3000\nB 4 5.25 -6\n",
            "2\n# name mass x y z\nSun 1 1.5 -2 3000\nIo 1 4 5.25 -6\n",
            "2\n0.0\n1.5 -2 3000 1 2 3\n4 5.25 -6 1 2 3\n",
            "rho,Points:0,Points:1,Points:2\n1,1.5,-2,3000\n1,4,5.25,-6\n1,inf,0,0\n",
            "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id type x y z\n1 1 1.5 -2 3000\n2 1 4 5.25 -6\n",
            "2\nwater\nO 1.5 -2 3000\nH 4 5.25 -6\n",
        ]
        .map(Vec::from),
    );
    let expected = vec![DVec3::new(1.5, -2.0, 3000.0), DVec3::new(4.0, 5.25, -6.0)];
    for form in forms {
        let shown = String::from_utf8_lossy(&form).into_owned();
        let found = load(form).map(|loaded| positions(&loaded.bodies));
        assert_eq!(found, Ok(expected.clone()), "{shown}");
    }
}

#[test]
fn names_stay_with_their_rows() {
    let table = "x,y,z,Name\nm,m,m,\n1,2,3,\"Big, red\"\n,5,6,left out\n7,8,9,\n1,1,1,Café\n";
    assert_eq!(
        load(table).unwrap().bodies.details.names.iter().collect::<Vec<_>>(),
        ["Big, red", "", "Café"]
    );
}

#[test]
fn columns_without_a_header_are_guessed_and_the_guess_is_told() {
    let cases = [
        ("1 2 3 0.5\n-1 2 3 0.25", "x,y,z,mass"),
        ("0.5 2 3 -1\n0.25 2 3 1", "mass,x,y,z"),
        ("1 2 3 .1 .2 .3\n4 5 6 -.1 .2 .3", "x,y,z,vx,vy,vz"),
        ("1 2 3 117 73 49\n4 5 6 0 255 9", "x,y,z,red,green,blue"),
        ("1 2 3 0.458824 0.286275 1\n4 5 6 0 0.6 0.2", "x,y,z,red,green,blue"),
        ("1 2 3 .1 .2 .3 7\n-4 5 6 -.1 .2 .3 8", "x,y,z,vx,vy,vz,mass"),
        ("2 0.0\n7 1 2 3 .1 .2 0\n7 -4 5 6 -.1 .2 0", "mass,x,y,z,vx,vy,vz"),
        ("-1 .5 1 2 3 .1 .2 .3\n-1 .5 -4 5 6 .1 .2 -.3", "_,mass,x,y,z,vx,vy,vz"),
        ("2\n1e6\n1 2 3 4 5e20 255 255 0\n-1 2 3 4 5e20 0 0 255", "x,y,vx,vy,mass,red,green,blue"),
    ];
    for (text, columns) in cases {
        let loaded = load(text).unwrap();
        assert_eq!((loaded.about.columns.as_deref().unwrap(), loaded.bodies.len()), (columns, 2));
        assert!(loaded.about.assumed.last().unwrap().contains(columns));
    }
}

#[test]
fn bad_tables_are_refused_with_the_line_and_the_cause() {
    let cases = [
        ("", "no row of numbers"),
        ("x,y,z\n", "no row of numbers"),
        ("\0\0\x02\0binary", "binary"),
        ("x,y,z\n1,2,3\n\n4,five,6\n7,8,9", "line 4: y is \"five\""),
        ("x,y,z\n1,oops,3\n4,5,6", "line 2: y is \"oops\""),
        ("1 oops 3\n4 5 6\n7 8 9", "line 1: y is \"oops\""),
        ("1.5 2..5 3..5\n4 5 6\n7 8 9", "line 1: y is \"2..5\""),
        ("x,y,z\n1.5,2,3,4,5\n1.5,2,3,4,6", "the header has 3 names, and the rows 5 fields"),
        ("1 2 3\n4 5 6\n7 8", "line 3"),
        ("x,y,z\n1,2,3\n4,5,6\n7,8,9,5", "line 4"),
        ("x,y,z\n1,2,3\n4,1e999,6", "line 3"),
        ("x,y,z,m\n1,2,3,1\n4,5,6,-1", "line 3: mass is \"-1\", which is negative"),
        ("x,y,z,vx\n1,2,3,1", "vy is missing"),
        ("x,y,z,x\n1,2,3,1", "x is named twice"),
        ("lon,lat,redshift\n1,2,3", "does not name x, y and z"),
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
    assert_eq!(positions(&loaded.bodies), [DVec3::new(1.0, 2.0, 3.0), DVec3::new(7.0, 8.0, 9.0)]);
    assert!(loaded.about.warnings[0].contains("2 rows") && loaded.about.warnings[0].contains("line 3"));
    assert!(loaded.about.warnings[1].contains("line 6"));
}

#[test]
fn a_spreadsheet_s_failed_formulas_and_total_cost_only_their_own_rows() {
    let loaded = load("x,y,z\n1,2,3\n#DIV/0!,5,6\n7,8,9\n1,#REF!,1\n").unwrap();
    assert_eq!(positions(&loaded.bodies), [DVec3::new(1.0, 2.0, 3.0), DVec3::new(7.0, 8.0, 9.0)]);
    assert!(loaded.about.warnings[0].contains("2 rows") && loaded.about.warnings[0].contains("line 3"));

    let loaded = load("id,x,y,z\n66526127137440129,1,2,3\n66526127137440131.0,4,5,6\nTotal,5,7,9\n").unwrap();
    assert_eq!(
        [0, 1].map(|row| loaded.bodies.details.ids.whole(row)),
        [66526127137440129, 66526127137440131]
    );
}

#[test]
fn three_decimals_are_not_thousands_and_a_short_row_is_pointed_out() {
    assert_eq!(load("1.500, 2.250, 3.125\n4.100, 5.200, 6.300").unwrap().bodies.get(0).position.z, 3.125);
    assert!(load("x,y,z,id\n1,2,3,100\n4,6,101\n7,8,9,102").unwrap().about.warnings[0].contains("Line 3"));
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
fn a_long_table_is_the_same_in_every_form_and_its_lines_are_counted_through_all_pieces() {
    let mut random = Random::new(5, 0, 0);
    let expected: Vec<DVec3> = (0..120_000).map(|_| random.normal_vector()).collect();
    let table = |row: fn(usize, &DVec3) -> String, header: &str| {
        header.to_owned() + &expected.iter().enumerate().map(|(i, p)| row(i, p)).collect::<String>()
    };
    let plain = table(|_, p| format!("{},{},{}\n", p.x, p.y, p.z), "x,y,z\n");
    let forms = [
        gzip(&plain),
        format!("\u{feff}{plain}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.replace(',', ";").replace('.', ",").into_bytes(),
        table(|i, p| format!("\"a,\n{i}\",\"{}\", {} ,{:e}\n", p.x, p.y, p.z), "name,x,y,z\n").into_bytes(),
        table(|_, p| format!("  {:E}\t{}   {}\r", p.x, p.y, p.z).replace('E', "D"), "").into_bytes(),
    ];
    for form in forms {
        assert!(positions(&load(form).unwrap().bodies) == expected);
    }
    assert!(load(format!("{plain}1,,3\n")).unwrap().about.warnings[0].contains("line 120002"));
    assert!(
        load(format!("{plain}1,2,x\n1,2,3\n")).unwrap_err().to_string().contains("line 120002: z is \"x\"")
    );
    let packed = gzip(&plain);
    assert!(load(&packed[..packed.len() - 100]).unwrap_err().to_string().contains("cut off"));
}

#[test]
fn ids_types_and_other_numbers_are_kept() {
    let table = "id,type,x,y,z,Temperature (K)\n9007199254740993,gas,1,2,3,1e4\n7,star,4,5,6,\n";
    let details = load(table).unwrap().bodies.details;
    assert_eq!((details.ids.whole(0), details.kinds.name(1)), (9007199254740993, Some("star")));
    let kelvins = details.extra("temperature_k").unwrap();
    assert!(kelvins.get(0) == 1e4 && kelvins.get(1).is_nan());
}

#[test]
fn a_table_that_announces_its_count_is_held_to_it() {
    let water = "3\n\nO 0 0 0.1\nH 0 0.8 -0.5\nH 0 -0.8 -0.5\n";
    let loaded = load(format!("{water}Optimized in only 12 steps.\n")).unwrap();
    assert_eq!((loaded.bodies.len(), loaded.bodies.details.kinds.name(2)), (3, Some("H")));
    assert!(loaded.about.warnings[0].contains("line 6"));
    assert!(load(water.replacen('3', "4000000000", 1)).unwrap_err().to_string().contains("ends after 3"));
    let extended = "2\nLattice=\"1 0 0 0 1 0 0 0 1\" Properties=species:S:1:pos:R:3:forces:R:3\nSi 1 2 3 9 9 9\nSi 4 5 6 9 9 9\n";
    let bodies = load(extended).unwrap().bodies;
    assert!(bodies.velocities.is_empty() && bodies.get(1).position == DVec3::new(4.0, 5.0, 6.0));
    assert_eq!(load("2\n1 2 3\n8 0 0 1\n1 0 1 0\n").unwrap().bodies.get(1).position, DVec3::Y);
    let course = "2\n2.5e11\n1.5e11 0 0 3e4 6e24 earth.gif\n0 0 0 0 2e30 sun.gif\n\nIt has the 2 bodies of 1 system in 2 dimensions.\n";
    assert_eq!(
        load(course).unwrap().bodies.get(0),
        Body { position: DVec3::X * 1.5e11, velocity: DVec3::Y * 3e4, mass: 6e24 }
    );
    let nemo = load("2\n3\n0.5\n1\n2\n1 2 3\n4 5 6\n7 8 9\n-1 -2 -3\n").unwrap();
    assert_eq!(
        nemo.bodies.get(1),
        Body { position: DVec3::new(4.0, 5.0, 6.0), velocity: DVec3::new(-1.0, -2.0, -3.0), mass: 2.0 }
    );
}

#[test]
fn a_catalog_is_placed_in_parsecs_with_colors_and_absolute_magnitudes() {
    let gaia = "# %ECSV 1.0\n# ---\nsource_id ra dec parallax phot_g_mean_mag bp_rp\n1 90 0 100 5 -0.1\n2 0 90 10 5 3\n3 1 1 -2 5 1\n4 1 1 \"\" 5 1\n";
    let Loaded { bodies, about, .. } = load(gaia).unwrap();
    assert!(bodies.len() == 2 && about.warnings[0].starts_with("2 rows were left out"));
    assert!(
        bodies.get(0).position.distance(DVec3::Y * 10.0) < 1e-12
            && bodies.get(1).position.distance(DVec3::Z * 100.0) < 1e-12
    );
    let (magnitudes, colors) = (bodies.details.extra("absolute_magnitude").unwrap(), &bodies.details.colors);
    assert!((magnitudes.get(0) - 5.0).abs() < 1e-12 && magnitudes.get(1).abs() < 1e-12);
    assert!(colors[0][2] > colors[0][0] && colors[1][0] > colors[1][2]);

    let hyg = "id,proper,ra,dec,dist,mag,absmag,ci,x,y,z,bf\n0,Sol,0,0,0,-26.7,4.85,0.656,0,0,0,\n1,,6,0,2,9,9,,0,2,0,Alp\n2,,0,0,100000,9,-11,1,100000,0,0,\n";
    let bodies = load(hyg).unwrap().bodies;
    assert_eq!(bodies.details.names.iter().collect::<Vec<_>>(), ["Sol", "Alp"]);
}

#[test]
fn units_are_read_from_ecsv_from_a_row_of_their_own_and_from_sky_columns() {
    let ecsv = "# %ECSV 1.0\n# - {name: x, unit: pc, datatype: float64}\n# - name: mass\n#   unit: solMass\nx y z mass\n1 2 3 4\n";
    for table in [ecsv, "x,y,z,mass\npc,pc,pc,Msun\n1,2,3,4\n"] {
        let units = load(table).unwrap().about.stated.scales.system(true, false).unwrap();
        assert_eq!((units.length, units.mass), ("pc", "Msun"));
    }
    let star = load("ra (h),dec_rad,parallax_arcsec,mass_msun\n6,0,0.25,2\n").unwrap().bodies.get(0);
    assert!(star.position.distance(DVec3::Y * 4.0) < 1e-12 && star.mass == 2.0);
    assert_eq!(
        load("x_kpc,y_kpc,z_pc\n1,2,3\n").unwrap().bodies.get(0).position,
        DVec3::new(1.0, 2.0, 0.003)
    );
    assert_eq!(load("# id x y z\n7.0e+00 1 2 3\n").unwrap().bodies.details.ids.whole(0), 7);
}

#[test]
fn a_toss_up_offers_its_first_rows() {
    let error = load("1 2 3 4\n5 6 7 8").unwrap_err();
    assert!(matches!(error.remedy(), Some(Remedy::Columns(rows)) if rows[1] == ["5", "6", "7", "8"]));
}
