//! Headers, guesses and units of text tables, and the formats that are refused by name.

use super::*;
use crate::base::units::{AU, KM, SUN};

fn columns_of(text: &str) -> String {
    load(text).unwrap().about.columns.unwrap()
}

/// Rows of scattered numbers, with something before and after each.
fn rows(count: usize, width: usize, around: impl Fn(usize) -> [String; 2]) -> String {
    let mut random = crate::base::random::Random::new(3, 0, 0);
    let mut row = |row: usize| {
        let ([before, after], middle) =
            (around(row), Vec::from_iter((0..width).map(|_| random.normal().to_string())));
        format!("{before} {} {after}\n", middle.join(" "))
    };
    (0..count).map(&mut row).collect()
}

#[test]
fn headings_are_matched_in_their_usual_forms() {
    for (header, expected) in [
        ("X,Y,Z,U,V,W,mass", "x,y,z,vx,vy,vz,mass"),
        ("x,y,z,U_LSR,V (km/s),w_kms,Msun", "x,y,z,vx,vy,vz,mass"),
        ("x,y,z,U,B,V,mass_loss", "x,y,z"),
        ("x,y,u,v,m,radius,T (K)", "x,y,vx,vy,mass"),
        ("GM,x,y,z,vx,vy,vz", "GM,x,y,z,vx,vy,vz"),
        ("GM,x,y,z,r,mass,b", "_,x,y,z,_,mass"),
        ("x,y,ra,dec,ra_error,parallax_error,parallax", "_,_,ra,dec,_,_,parallax"),
    ] {
        assert_eq!(columns_of(&format!("{header}\n1,2,3,4,5,6,7\n")), expected);
    }
}

#[test]
fn a_comment_that_names_the_columns_is_the_header_and_is_never_overruled() {
    let data = "1 2 3 4 5 0.1\n2 -2 -3 4 5 0.2\n";
    assert_eq!(columns_of(&format!("# x y vx vy mass radius\n{data}")), "x,y,vx,vy,mass");
    assert_eq!(columns_of(&("# x y vx vy mass radius\n".replace(' ', "\u{a0}") + data)), "x,y,vx,vy,mass");
    let listed = format!("# 1 MASS\n# 2 X [pc]\n# column 3: y\n# 4 z\n# 5 age\n# 6 metals\n{data}");
    assert_eq!(columns_of(&listed), "mass,x,y,z");
    assert_eq!(columns_of(&format!("# These are x y z and more\n{data}")), "x,y,z,vx,vy,vz");
    assert!(refusal(format!("# a e i node peri anomaly\n{data}")).contains("orbital elements"));
    assert!(refusal(format!("# r theta phi vr vtheta density\n{data}")).contains("does not name x, y and z"));
    assert!(refusal(format!("# mass x y z\n{data}")).contains("4 names, and the rows 6"));
}

#[test]
fn a_counting_column_is_not_a_mass_and_two_columns_are_a_plane() {
    let none = String::new;
    assert_eq!(columns_of(&rows(30, 3, |row| [none(), row.to_string()])), "x,y,z");
    assert_eq!(columns_of(&rows(4, 3, |row| [(row + 1).to_string(), none()])), "_,x,y,z");
    assert_eq!(
        columns_of(&rows(30, 6, |row| ["2".to_owned(), (row * 7 % 30).to_string()])),
        "mass,x,y,z,vx,vy,vz"
    );
    assert_eq!(columns_of(&rows(3, 6, |row| [(row + 3).to_string(), none()])), "mass,x,y,z,vx,vy,vz");
    assert_eq!(columns_of(&rows(30, 2, |_| [none(), none()])), "x,y");
    assert_eq!(load("x;y\n1,5;2\n3;4,5\n").unwrap().bodies.get(1).position.to_array(), [3.0, 4.5, 0.0]);
}

#[test]
fn princeton_s_files_may_have_blank_and_spare_lines() {
    let loaded = load(
        "\n2\n\n3e11\n\n0 0 0 0 2e30 sun.gif\n\n1e11 0 0 3e4 6e24 a.gif\n2e11 0 0 2e4 6e24 b.gif\nThe end.\n",
    )
    .unwrap();
    assert_eq!(Vec::from_iter(loaded.bodies.masses.iter()), [2e30, 6e24]);
    assert!(loaded.about.warnings[0].contains("line 9"));
    assert!(
        refusal("1\n3e11\n0 0 0 0 -2e30 sun.gif\n").contains("line 3: mass is \"-2e30\", which is negative")
    );
}

#[test]
fn each_column_keeps_its_own_unit() {
    let loaded =
        load("x (AU),y (10^6 km),z,vx (km/s),vy [m s-1],vz,M (10^24 kg)\n1,149.5978707,3,4,5000,6,7\n")
            .unwrap();
    let (body, scales) = (loaded.bodies.get(0), loaded.about.stated.scales);
    assert!(is_near(body.position, [1.0, 1.0, 3.0], 1e-14) && is_near(body.velocity, [4.0, 5.0, 6.0], 1e-14));
    assert_eq!([scales.length, scales.speed, scales.mass], [Some(AU), Some(KM), Some(1e27)]);
    let mass =
        load("x,y,z,GM (km^3/s^2)\n0,0,0,1.32712440018e11\n").unwrap().about.stated.scales.mass.unwrap();
    assert!((mass * 1.32712440018e11 / SUN - 1.0).abs() < 1e-6);
    assert!(
        load("x (furlongs),y,z\n1,2,3\n").unwrap().about.warnings[0]
            .contains("\"furlongs\" of x is not known")
    );
}

#[test]
fn text_long_integers_and_many_columns_are_all_kept() {
    let late = "7,1,2,3,12,,007,1.5\n".repeat(500);
    let text = format!("id,x,y,z,gaia_dr3,flag,zip,age\n{late},1,2,3,5853498713190525697,odd,010,old\n");
    let Loaded { bodies, about, .. } = load(text).unwrap();
    let text = |name: &str| bodies.details.texts.iter().find(|own| own.name == name).unwrap().values.get(500);
    assert_eq!(
        (bodies.details.extra("gaia_dr3").unwrap().whole(500), text("flag"), text("zip")),
        (5853498713190525697, "odd", "010")
    );
    assert!(about.warnings[0].contains("line 502"));

    let names = Vec::from_iter((0..1200).map(|column| format!("c{column}"))).join(",");
    let bodies = load(format!("{names},x,y,z\n{}1,2,3\n", "5,".repeat(1200))).unwrap().bodies;
    assert!(bodies.details.extras.len() == 1200 && bodies.get(0).position.z == 3.0);
}

#[test]
fn a_stride_keeps_the_total_mass_and_any_dominant_body() {
    let mass = |row: usize| if row == 1234 { 1e9 } else { (1 + row % 17 * row % 5) as f64 };
    let text = rows(5000, 3, |row| [String::new(), mass(row).to_string()]);
    let reading = Reading { columns: Some("x,y,z,mass"), stride: 50, ..Reading::default() };
    let bodies = load_with(text, &reading).unwrap().bodies;
    assert!((100..=101).contains(&bodies.len()) && bodies.masses.iter().any(|mass| mass == 1e9));
    assert!((bodies.summary().total_mass - (0..5000).map(mass).sum::<f64>()).abs() < 1e-5);
}

#[test]
fn other_formats_are_refused_by_name_and_limits_by_their_number() {
    let wide = "1,".repeat(10_001) + "1\n";
    let (titles, comments) = ("A title\n".repeat(41) + "1 2 3\n", "# a remark\n".repeat(500_000) + "1 2 3\n");
    for (file, expected) in [
        ("{\n \"data\": [[1, 2, 3]]\n}", "JSON"),
        ("[[1, 2, 3],\n [4, 5, 6]]", "JSON"),
        ("set SnapShot\n  1 2 3\n", "snapprint"),
        ("(Particle\n  N = 2\n", "Starlab"),
        ("<!DOCTYPE html>\n1 2 3\n", "web page"),
        ("name,a,e,i\nCeres,2.77,0.08,10.6\n", "orbital elements"),
        (&wide, "limit is 10,000"),
        (&titles, "limit is 40"),
        (&comments, "4 MB"),
        ("x,y,z\n1,2,1e61\n", "limit of 1e60"),
    ] {
        assert!(refusal(file).contains(expected), "{expected}");
    }
    assert!(
        refusal(containers::zip(&[("[Content_Types].xml", Vec::new())], true))
            .contains("save the sheet as CSV")
    );
}

#[test]
fn letters_that_are_not_utf8_are_pointed_out() {
    let loaded = load(b"name,x,y,z\nCaf\xe9,1,2,3\n").unwrap();
    assert!(
        loaded.bodies.details.names.get(0).starts_with("Caf") && loaded.about.warnings[0].contains("UTF-8")
    );
}

#[test]
fn a_logarithm_of_a_mass_is_raised_to_its_power() {
    for header in ["x,y,z,mass [log(Msun)]", "x,y,z,mass\npc,pc,pc,[Msun]", "x,y,z,mass\n,,,dex(solMass)"] {
        let Loaded { bodies, about, .. } = load(format!("{header}\n0,0,0,2\n1,0,0,-1\n")).unwrap();
        assert_eq!(
            (Vec::from_iter(bodies.masses.iter()), about.stated.scales.mass),
            (vec![100.0, 0.1], Some(SUN)),
            "{header}"
        );
    }
    assert_eq!(
        load("x,y,z,mass\n[pc],[pc],[pc],[Msun]\n0,0,0,2\n1,0,0,3\n").unwrap().bodies.masses.get(0),
        2.0
    );
}

#[test]
fn units_in_a_comment_under_a_commented_header_are_read() {
    let scales = load("# x y z vx vy vz m\n# AU AU AU km/s km/s km/s Msun\n0 0 0 0 0 0 1\n1 0 0 0 30 0 1\n")
        .unwrap()
        .about
        .stated
        .scales;
    assert_eq!([scales.length, scales.speed, scales.mass], [AU, KM, SUN].map(Some));
}

#[test]
fn tables_that_would_lose_digits_or_units_are_refused() {
    assert!(
        refusal("RA (h),RA (m),RA (s),Dec (deg),dist\n4,30,0,10,100\n1,0,0,30,200\n")
            .contains("split over columns")
    );
    assert!(refusal("ra,dec,distance (furlongs)\n40,30,1\n50,20,2\n").contains("unit of its distances"));
    assert!(
        refusal("|     x|     y|     z|\n|double|double|double|\n|   kpc|    pc|    pc|\n  1 2 3\n")
            .contains("IPAC")
    );
    assert_eq!(
        columns_of("RAh,RAm,c.ra,c.dec,RV_VALUE,st_mass\n4,30,67.5,10,5,2\n"),
        "_,_,ra,dec,radial_velocity,mass"
    );
    assert_eq!(load("t,xE,yE,xM,yM\n0,1,0,2,0\n1,0,1,0,2\n").unwrap().bodies.len(), 2);
}

#[test]
fn ecsv_units_come_from_its_list_of_columns_alone() {
    let columns =
        ["x", "y", "z"].map(|name| format!("# - {{name: {name}, unit: AU, datatype: float64}}\n")).concat();
    let meta = "# meta: !!omap\n#     value: {name: x}\n#     unit: !astropy.units.Unit {unit: km}\n";
    let about =
        load(format!("# %ECSV 1.0\n# ---\n# datatype:\n{columns}{meta}x y z\n1 2 3\n4 5 6\n")).unwrap().about;
    assert!(about.stated.scales.length == Some(AU) && about.warnings.is_empty());
}
