use super::*;
use crate::base::objects::{self, Object, ObjectKind};
use crate::scenes::objects::orbits::{Orbit, Orbits};
use crate::view::touch::{Projectile, Throw};

fn file(text: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

/// The bodies of each object, by the `object` column of the output.
fn by_object(run: &Run) -> Vec<Vec<Body>> {
    let (details, mut groups) = (run.model().details(), Vec::<Vec<Body>>::new());
    for (row, body) in run.model().bodies().enumerate() {
        let number = details.extra("object").unwrap().get(row) as usize;
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(body);
    }
    groups
}

fn listed(director: &Director) -> Vec<Object> {
    director.run().asked().get(&crate::models::keys::OBJECTS)
}

#[test]
fn each_object_has_the_mass_place_velocity_and_spin_that_it_is_given() {
    let list = "spiral mass=6 size=2 position=-80,0,3 velocity=0.5,0.8,0 spin=0,0.5,1; black-hole mass=0.3 position=9,9,9 \
                velocity=0,0,-1; elliptical mass=4 position=40,10,0 spin=1,0,0; dwarf mass=1 position=0,70,0 spin=0,0,-1; \
                cluster mass=0.5 size=0.4 position=0,-60,0 velocity=0.1,0,0 spin=0,-1,0";
    for g in ["1", "3"] {
        let run = start("custom", &[("objects", list), ("count", "20000"), ("G", g)], Purpose::NUMBERS);
        assert_eq!(run.model().count(), 20_000);
        let groups = by_object(&run);
        assert_eq!(groups.len(), 5);
        for (object, bodies) in objects::parse(list).unwrap().iter().zip(groups) {
            let all = Summary::of(bodies.iter().copied());
            assert!((all.total_mass / object.mass - 1.0).abs() < 1e-5, "{object:?}");
            assert!(all.center_of_mass.distance(object.position) < 1e-3, "{object:?}");
            assert!((all.momentum / all.total_mass).distance(object.velocity) < 1e-4, "{object:?}");
            let inner =
                bodies.iter().filter(|body| body.position.distance(object.position) < 3.0 * object.size);
            let spin: DVec3 = inner
                .map(|body| {
                    (body.position - object.position).cross(body.velocity - object.velocity) * body.mass
                })
                .sum();
            assert!(object.is_hole() || spin.angle_between(object.spin) < 0.3, "{object:?} {spin}");
        }
    }
}

#[test]
fn each_kind_starts_in_equilibrium() {
    for list in ["spiral", "elliptical", "dwarf", "cluster", "elliptical; black-hole mass=0.01"] {
        let mut run = start(
            "custom",
            &[("objects", list), ("count", "12000"), ("gas_fraction", "0")],
            Purpose::NUMBERS,
        );
        let radii = |run: &Run| {
            let own = by_object(run).remove(0);
            let center = crate::base::bodies::median(&own, |body| body.position);
            [0.15, 0.3, 0.5, 0.8].map(|share| crate::base::bodies::distances(&own, center).at(share))
        };
        let (before, object) = (radii(&run), objects::parse(list).unwrap()[0]);
        // About one turn at two scale lengths.
        run_until(&mut run, 30.0 * (object.size.powi(3) / object.mass).sqrt());
        assert!(
            before.iter().zip(radii(&run)).all(|(old, new)| (new / old - 1.0).abs() < 0.07),
            "{list}: {before:?} {:?}",
            radii(&run)
        );
    }
}

#[test]
fn forty_objects_run_draw_and_resume_and_black_holes_alone_orbit() {
    let entry = |number: usize| {
        format!("{} position={},{},0", ObjectKind::ALL[number % 5].key(), 9 * (number % 8), 9 * (number / 8))
    };
    let list = Vec::from_iter((0..40).map(entry)).join(";");
    for solver in ["tree", "restricted"] {
        let mut director = Director::open(Request::new(
            "custom",
            &[("objects", &list), ("count", "8000"), ("solver", solver)],
        ))
        .unwrap();
        director.play(0.2, |_| true).unwrap();
        assert_eq!((by_object(director.run()).len(), frame_of(&director).nuclei.len()), (40, 40));
        cue(&mut director, "count", "30000");
        let (_folder, path) = file("");
        let saved = path.replace("toml", "masscloud");
        director.run().save(saved.as_ref(), None, &Default::default()).unwrap();
        assert!(bodies(&start(&saved, &[], Purpose::CHANGES)) == bodies(director.run()));
    }
    // Two masses of 2, 4 apart, circle each other at 1/2 each, once in 8π.
    let pair = "black-hole mass=2 position=2,0,0 velocity=0,0.5,0; black-hole mass=2 position=-2,0,0 velocity=0,-0.5,0";
    let mut director =
        Director::open(Request::new("custom", &[("objects", pair), ("softening", "0.01")])).unwrap();
    frame_of(&director);
    director.seek(4.0 * std::f64::consts::PI, |_| true).unwrap();
    let (now, turned) = (bodies(director.run()), DVec2::from_angle(director.run().time() / 4.0).extend(0.0));
    assert!(now.len() == 2 && now[0].position.distance(2.0 * turned) < 0.01, "{now:?}");
}

#[test]
fn a_bad_object_is_named_with_its_line() {
    let start = "source = \"custom\"\n\n[[object]]\nkind = \"spiral\"\n\n[[object]]\n";
    for (entry, expected) in [
        ("kind = \"spirl\"", "line 7: unknown kind \"spirl\"; did you mean \"spiral\""),
        ("mass = 1", "line 6: an object needs a kind"),
        ("kind = \"dwarf\"\nmass = -1", "line 8: mass must be a number above 0"),
        ("kind = \"dwarf\"\nsize = nan", "line 8: size must be"),
        ("kind = \"dwarf\"\n\nposition = [1, 2]", "line 9: position: write three numbers"),
        ("kind = \"dwarf\"\nspin = [0, 0, 0]", "line 8: spin must be a direction"),
        ("kind = \"dwarf\"\ncolor = \"plaid\"", "line 8: color must be"),
        (
            "kind = \"dwarf\"\nvelocty = [0, 0, 0]",
            "line 8: unknown key \"velocty\"; did you mean \"velocity\"",
        ),
        ("kind = \"dwarf\"\nposition = [1e9, 0, 0]", "line 6: object 2: it is over 10,000 times"),
        ("kind = \"dwarf\"\nvelocity = [1e9, 0, 0]", "object 2: it is over 10,000 times as fast"),
        (&"kind = \"dwarf\"\n[[object]]\n".repeat(500), "line 84: object 41: a scene holds 40 objects"),
    ] {
        let (_folder, path) = file(&(start.to_owned() + entry));
        let message = refusal(&path, &[]);
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("custom", &[("objects", "")]).contains("no object"));
}

#[test]
fn a_throw_joins_the_list_and_is_restarted_saved_and_taken_back() {
    for name in ["galaxy", "disk"] {
        let mut director = Director::open(Request::new(name, &[("count", "2000")])).unwrap();
        director.keep_checkpoints();
        director.play(0.3, |_| true).unwrap();
        let (throw_scale, untouched) = (frame_of(&director).throw_scale.unwrap(), bodies(director.run()));
        let thrown_at = director.run().time();
        for projectile in [Projectile::Galaxy, Projectile::Hole] {
            let throw =
                Throw { projectile, position: DVec3::X * throw_scale.radius, velocity: DVec3::Y * 0.2 };
            compose::throw(&mut director, None, throw, &throw_scale).unwrap();
            director.play(0.1, |_| true).unwrap();
        }
        let (time, expected) = (director.run().time(), bodies(director.run()));
        assert!((summary(director.run()).total_mass - 1.5).abs() < 1e-5);

        let camera = crate::view::camera::Camera::of(director.run().asked());
        let text = recipe::from_start(&director, &camera, &Default::default())
            .text(Container::SceneFile("".as_ref()));
        assert_eq!(text.matches("[[object]]").count(), 2);
        let (_folder, path) = file(&text);
        let mut reopened = Director::open(Request::new(path, &[])).unwrap();
        director.execute(Command::Restart).unwrap();
        assert_eq!(director.run().model().count(), 2000);
        for again in [&mut director, &mut reopened] {
            again.seek(time, |_| true).unwrap();
            assert!(bodies(again.run()) == expected, "{name}");
        }

        // A re-formed scene has each object once.
        director.execute(Command::Action(None, "reform".to_owned())).unwrap();
        assert_eq!(director.run().model().count(), expected.len());
        compose::arrange(&mut director, None, &[]).unwrap();
        assert!(director.run().time() < thrown_at && listed(&director).is_empty());
        director.seek(thrown_at, |_| true).unwrap();
        assert!(bodies(director.run()) == untouched, "{name}");
    }
}

#[test]
fn a_preset_opens_as_a_list_that_makes_the_same_bodies() {
    let mut director =
        Director::open(Request::new("collision", &[("count", "3000"), ("preset", "mice")])).unwrap();
    let before = bodies(director.run());
    let mut all =
        director.run().model().stars().unwrap().design(director.run().asked()).unwrap().own.unwrap();
    all[1].color = Some([255, 0, 0]);
    director.play(0.1, |_| true).unwrap();
    compose::arrange(&mut director, None, &all).unwrap();
    assert_eq!(
        (&*director.run().source().title(), director.shown_time(), listed(&director)),
        ("Compose your own", 0.0, all)
    );
    assert!(bodies(director.run()) == before);
}

#[test]
fn the_helpers_give_keplers_orbits_for_points() {
    let pair =
        objects::parse("black-hole mass=3; black-hole mass=1 position=10,0,0 velocity=0,0.1,0").unwrap();
    let velocity = |orbit: Orbit| Orbits::new(&pair, 2.0, 1e-4).velocity(1, orbit).unwrap();
    let with = |velocity: DVec3| Orbits::new(&[pair[0], Object { velocity, ..pair[1] }], 2.0, 1e-4);
    assert!(velocity(Orbit::Circular).distance(DVec3::Y * 0.8f64.sqrt()) < 1e-6);
    assert!(
        (velocity(Orbit::Parabolic).length() - 1.6f64.sqrt()).abs() < 1e-4
            && velocity(Orbit::Parabolic).x < 0.0
    );
    // An ellipse from 10 to 4 has a semi-major axis of 7.
    let elliptic = velocity(Orbit::Pericenter(4.0));
    assert!((elliptic.length_squared() - 8.0 * (0.2 - 1.0 / 7.0)).abs() < 1e-4);
    assert!((with(elliptic).pericenter(1).unwrap() - 4.0).abs() < 1e-3);
    let paths = with(elliptic).paths();
    assert!(
        (paths[0].iter().zip(&paths[1]).map(|(a, b)| a.distance(*b)).fold(99.0, f64::min) - 4.0).abs() < 0.02
    );
}

#[test]
fn galaxies_keep_to_the_orbits_of_the_helpers_and_of_the_forecast() {
    for (list, orbit, until) in [
        ("spiral; spiral position=15,0,0", Orbit::Parabolic, 90.0),
        ("spiral; elliptical mass=0.25 position=14,0,0 velocity=-0.25,0,0", Orbit::Pericenter(5.0), 100.0),
        ("spiral; cluster position=8,0,0", Orbit::Circular, 80.0),
    ] {
        let mut all = objects::parse(list).unwrap();
        all[1].velocity = Orbits::new(&all, 1.0, 0.1).velocity(1, orbit).unwrap();
        let forecast = Orbits::new(&all, 1.0, 0.1);
        let set = [("objects", &*objects::text(&all)), ("count", "8000"), ("gas_fraction", "0")];
        let (mut director, mut gaps) = (
            Director::new(Source::open(Request::new("custom", &set)).unwrap(), Purpose::VIDEO).unwrap(),
            Vec::new(),
        );
        while director.shown_time() < until {
            director.seek(director.shown_time() + 1.0, |_| true).unwrap();
            let nuclei = frame_of(&director).nuclei;
            gaps.push(nuclei[0].distance(nuclei[1]));
        }
        let (least, paths) = (gaps.iter().copied().fold(99.0, f64::min), forecast.paths());
        let foreseen = Vec::from_iter(paths[0].iter().zip(&paths[1]).map(|(a, b)| a.distance(*b)));
        let widest_after = |gaps: &[f64]| {
            let pass = gaps.array_windows().position(|[before, after]| after > before).unwrap_or(0);
            gaps[pass..].iter().copied().fold(0.0, f64::max)
        };
        println!(
            "{list}: {least} {:?} {} {}",
            forecast.pericenter(1),
            widest_after(&gaps),
            widest_after(&foreseen)
        );
        assert!((least / forecast.pericenter(1).unwrap() - 1.0).abs() < 0.2, "{list}: {least}");
        assert!((widest_after(&gaps) / widest_after(&foreseen) - 1.0).abs() < 0.3, "{list}");
    }
}

#[test]
fn a_composed_scene_is_the_same_at_any_size_and_its_softening_resolves_its_smallest_object() {
    let open = |list: &str| start("custom", &[("objects", list), ("count", "2000")], Purpose::NUMBERS);
    // Orbits scale with the size, at the same speeds, if the mass does too.
    let [usual, small] = [1.0, 0.01].map(|size: f64| {
        let mut run = open(&format!("spiral size={size} mass={size}"));
        assert_within(in_force(&run, "softening"), 0.1 * size, 1e-12);
        run_until(&mut run, 5.0 * size);
        radii(&run).at(0.1) / size
    });
    assert_within(small, usual, 0.02);
    for (size, softening) in [(0.3, 0.1), (0.15, 0.05), (0.001, 0.02)] {
        let mut run = open(&format!("spiral; cluster size={size} position=5,0,0"));
        set(&mut run, "softening", "0.5");
        assert_eq!(in_force(&run, "softening"), 0.5);
        set(&mut run, "softening", "auto");
        assert_within(in_force(&run, "softening"), softening, 1e-12);
    }
}
