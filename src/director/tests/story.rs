use super::*;
use crate::analysis::EventKind;
use crate::view::storyboard::TitlePlace;

fn opened(text: &str, set: &[(&str, &str)]) -> Result<(Player, Director)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    let mut director = Director::new(Source::open(Request::new(path, set))?, Purpose::VIDEO)?;
    Ok((Player::new(&mut director)?, director))
}

fn events(director: &Director) -> Vec<(EventKind, f64)> {
    director.run().story().unwrap().events().iter().map(|event| (event.kind, event.time)).collect()
}

#[test]
fn passes_are_marked_where_kepler_puts_them_and_outlast_a_rewind() {
    // From the apocenter of an ellipse with a = 8 and GM = 1, at 12.
    let speed = (2.0 / 12.0 - 1.0 / 8.0f64).sqrt();
    let list = format!("black-hole mass=0.5; black-hole mass=0.5 position=12,0,0 velocity=0,{speed},0");
    let mut director =
        Director::open(Request::new("custom", &[("objects", &list), ("softening", "0.02")])).unwrap();
    director.follow_story();
    let period = std::f64::consts::TAU * 8f64.powf(1.5);
    director.seek(1.7 * period, |_| true).unwrap();
    let found = events(&director);
    assert_eq!(
        Vec::from_iter(found.iter().map(|event| event.0)),
        [EventKind::FirstPass, EventKind::WidestSeparation, EventKind::SecondPass]
    );
    assert!(
        found.iter().zip([0.5, 1.0, 1.5]).all(|(event, turns)| (event.1 / period - turns).abs() < 0.002),
        "{found:?}"
    );

    director.execute(Command::Rewind(0.7 * period)).unwrap();
    director.play(0.1, |_| true).unwrap();
    assert_eq!(events(&director), found);
    cue(&mut director, "softening", "0.03");
    assert_eq!(events(&director), found[..1]);
}

#[test]
fn a_merger_is_marked_when_the_nuclei_become_one_and_a_lone_galaxy_has_no_encounter() {
    let list = "spiral position=-4,0,0 velocity=0.1,-0.04,0; spiral position=4,0,0 velocity=-0.1,0.04,0 spin=0.5,0,1";
    let mut director =
        Director::open(Request::new("custom", &[("objects", list), ("count", "5000")])).unwrap();
    director.follow_story();
    director.keep_checkpoints();
    director.seek(75.0, |_| true).unwrap();
    let found = events(&director);
    let time_of =
        |kind: EventKind| found.iter().find(|event| event.0 == kind).unwrap_or_else(|| panic!("{found:?}")).1;
    let mut gap_at = |time: f64| {
        director.execute(Command::Rewind(time)).unwrap();
        let nuclei = frame_of(&director).nuclei;
        nuclei[0].distance(nuclei[1])
    };
    let gaps = [EventKind::FirstPass, EventKind::WidestSeparation, EventKind::Merger]
        .map(|kind| gap_at(time_of(kind)));
    assert!(gaps[1] > 1.3 * gaps[0] && gaps[2] < 1.0 && gap_at(75.0) < 0.6, "{gaps:?}");
    assert!(time_of(EventKind::Starburst) > time_of(EventKind::FirstPass));

    for (halo, expected) in [("1", vec![EventKind::Bar]), ("20", vec![])] {
        let set = [("count", "8000"), ("gas_fraction", "0"), ("halo_mass", halo)];
        let mut director = Director::open(Request::new("disk", &set)).unwrap();
        director.follow_story();
        director.seek(100.0, |_| true).unwrap();
        assert_eq!(Vec::from_iter(events(&director).iter().map(|event| event.0)), expected, "{halo}");
    }
}

const RAMPED: &str = "source = \"galaxy\"\nset = { count = 500 }\n[[keyframe]]\ntime = 0\n[[keyframe]]\nat = 2\ntime = 6\n\
                      [[keyframe]]\nat = 5\ntime = 6.3\ncamera = { azimuth = 90 }\n\
                      [[title]]\ntext = \"Hello\"\nstart = 1\nend = 3\nplace = \"top\"\n";

#[test]
fn keyframes_set_the_time_at_any_frame_rate_and_titles_come_and_go() {
    let ends = [1, 7, 60].map(|fps| {
        let (mut player, mut director) = opened(RAMPED, &[]).unwrap();
        for frame in 0..=5 * fps {
            player.advance(&mut director, f64::from(frame) / f64::from(fps), |_| true).unwrap();
            if frame == 2 * fps {
                let (title, opacity) = &player.title_overlay().titles[0];
                assert_eq!(
                    (director.shown_time(), &*title.text, title.place, *opacity),
                    (6.0, "Hello", TitlePlace::Top, 1.0)
                );
                // The camera has not begun its own move.
                assert_eq!(player.camera(&director).azimuth_deg, -20.0);
            }
        }
        assert!(
            player.has_ended() && player.title_overlay().titles.is_empty() && director.shown_time() == 6.3
        );
        bodies(director.run())
    });
    assert!(ends[0] == ends[1] && ends[0] == ends[2]);
    for (old, new, expected) in [
        ("time = 6.3", "time = 5", "keyframe 3: its simulation time must be 6 or later"),
        ("end = 3", "end = 1", "line 12: a title must end after it starts"),
        ("\"top\"", "\"left\"", "place must be top, middle or bottom"),
    ] {
        let message = opened(&RAMPED.replace(old, new), &[]).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn slow_motion_moves_each_body_about_as_far_across_the_end_of_a_step_as_within_one() {
    for (name, from) in [("galaxy", 1.0), ("collision", 30.0), ("custom", 1.0)] {
        let mut set = vec![("count", "6000")];
        set.extend((name == "custom").then_some(("objects", "spiral; black-hole mass=0.05")));
        let mut director =
            Director::new(Source::open(Request::new(name, &set)).unwrap(), Purpose::VIDEO).unwrap();
        director.seek(from, |_| true).unwrap();
        let (end, frame) = (director.run().time(), director.run().dt() / 30.0);
        let [first, second, third] = [-1.5, -0.5, 0.5].map(|frames| {
            director.seek(end + frames * frame, |_| true).unwrap();
            let frame = frame_of(&director);
            Vec::from_iter(
                frame
                    .stars
                    .instances
                    .iter()
                    .map(|star| glam::Vec3::from(star.position).as_dvec3() * frame.unit + frame.center),
            )
        });
        let usual = Ranked::new(first.iter().zip(&second).map(|(a, b)| a.distance(*b))).at(0.5);
        let jerks = Ranked::new(
            (0..first.len())
                .map(|index| (first[index] - 2.0 * second[index] + third[index]).length() / usual),
        );
        println!("{name} {:?}", [0.5, 0.9, 0.99, 0.999].map(|share| jerks.at(share)));

        assert!(jerks.at(0.9) < 0.03 && jerks.at(0.999) < 0.8, "{name}");
    }
}

#[test]
fn a_followed_object_stays_in_the_middle() {
    let set = [("count", "3000"), ("camera.follow", "2")];
    let mut director = Director::open(Request::new("collision", &set)).unwrap();
    let first = frame_of(&director).center;
    director.seek(10.0, |_| true).unwrap();
    let (details, center) = (director.run().model().details(), frame_of(&director).center);
    let own = director
        .run()
        .model()
        .bodies()
        .enumerate()
        .filter(|(row, _)| details.extra("object").unwrap().get(*row) == 1.0);
    let middle =
        crate::base::bodies::median(&Vec::from_iter(own.map(|(_, body)| body)), |body| body.position);
    assert!(center.distance(middle) < 0.3 && center.distance(first) > 1.0);
}

const PLAYLIST: &str = "[playlist]\nfade = 1\n[[clip]]\nsource = \"galaxy\"\nseconds = 2\n\
                        [[clip]]\nsource = \"custom\"\n[[clip.object]]\nkind = \"cluster\"\n[[clip.title]]\ntext = \"Second\"\n\
                        [[clip]]\nsource = \"kepler\"\nseconds = 1\n";

#[test]
fn a_playlist_plays_its_clips_with_fades_and_reads_back() {
    let (mut player, mut director) = opened(PLAYLIST, &[("count", "400")]).unwrap();
    let text = player.source().playlist.as_ref().unwrap().file.text(Container::SceneFile("".as_ref()));
    assert_eq!(
        opened(&text, &[])
            .unwrap()
            .0
            .source()
            .playlist
            .as_ref()
            .unwrap()
            .file
            .text(Container::SceneFile("".as_ref())),
        text
    );
    let seen = [0.0, 1.75, 2.0, 3.0, 6.0].map(|seconds| {
        player.advance(&mut director, seconds, |_| true).unwrap();
        let (title_overlay, run) = (player.title_overlay(), director.run());
        (
            run.model().count(),
            (director.shown_time() / run.speed() * 100.0).round(),
            title_overlay.darkness,
            title_overlay.titles.len(),
        )
    });
    assert_eq!(
        seen,
        [
            (400, 0.0, 0.0, 0),
            (400, 175.0, 0.5, 0),
            (400, 0.0, 1.0, 1),
            (400, 100.0, 0.0, 1),
            (2, 100.0, 0.0, 0)
        ]
    );
    assert!(player.has_ended());
    for (text, expected) in [
        (PLAYLIST.replace("kepler", "scene.toml"), "clip 3: a clip cannot be a playlist"),
        (PLAYLIST.replace("source = \"kepler\"", ""), "line 12: a clip needs a source"),
        ("source = \"disk\"\n".to_owned() + PLAYLIST, "a playlist holds only clips"),
        ("set = { cuont = 3 }\n".to_owned() + PLAYLIST, "did you mean \"count\""),
    ] {
        let message = opened(&text, &[]).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn real_units_make_a_milky_way_and_change_no_number_of_the_run() {
    use crate::base::units::Dimension::{Length, Mass, Speed, Time};
    use crate::view::plot_panel::Block;
    for (name, set) in [
        ("galaxy", ("arms", "2")),
        ("disk", ("seed", "1")),
        ("custom", ("objects", "spiral")),
        ("andromeda", ("seed", "1")),
    ] {
        let open = |real: &str| {
            Director::open(Request::new(
                name,
                &[set, ("count", "20000"), ("look.rotation", "true"), ("look.real_units", real)],
            ))
            .unwrap()
        };
        let (plain, real) = (open("false"), open("true"));
        assert!(bodies(plain.run()) == bodies(real.run()) && plain.plot_panel() == real.plot_panel());
        let [length, mass, time, speed] =
            [Length, Mass, Time, Speed].map(|dimension| real.run().shown_units().factor(dimension));
        // G is 4.30091e-6 kpc (km/s)² per solar mass, and 1 km/s is 1.02271e-3 kpc per Myr.
        assert!((in_force(real.run(), "G") * length * speed * speed / mass / 4.30091e-6 - 1.0).abs() < 1e-5);
        assert!((length / time / speed / 1.02271e-3 - 1.0).abs() < 1e-5);
        let Block::Plot(plot) = &frame_of(&real).plot_panel[0] else { panic!() };
        let at_the_sun = plot
            .curves
            .iter()
            .filter_map(|curve| curve.points.iter().find(|point| point[0] > 7.5))
            .map(|point| point[1])
            .fold(0.0, f64::max);
        assert!(plot.x.label.contains("kpc") && (200.0..280.0).contains(&at_the_sun), "{name} {at_the_sun}");
    }
}

#[test]
fn a_narrow_take_of_format_1_keeps_its_framing() {
    for (size, fit) in [("1080x1920", "never"), ("1920x1080", "narrow")] {
        let text = format!(
            "format = 1\nsource = 'galaxy'\nvideo.size = '{size}'\nset = {{ count = 100, look.star = 0 }}"
        );
        assert_eq!(text_in_force(opened(&text, &[]).unwrap().1.run(), "camera.fit"), fit);
    }
}

#[test]
fn in_an_upright_video_the_opening_title_goes_between_the_galaxies() {
    use crate::director::story::{place_titles, storyboard};
    use crate::view::storyboard::TitlePlace;
    let mut director = open_at("collision", &[("count", "3000")], 0.0);
    director.follow_story();
    director.seek(100.0, |_| true).unwrap();
    let run = director.run();
    let [wide, upright] = [[1920, 1080], [1080, 1920]].map(|size| {
        let mut board = storyboard(run, Camera::of(run.asked()), 15.0);
        place_titles(&mut board, run.story().unwrap(), size);
        Vec::from_iter(board.titles.iter().take(2).map(|title| title.place))
    });
    // At the first pass, which is the second title, both galaxies are in the middle.
    assert_eq!((wide, upright), (vec![TitlePlace::Bottom; 2], vec![TitlePlace::Middle, TitlePlace::Bottom]));
}
