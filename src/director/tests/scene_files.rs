use super::*;
use crate::base::error::Result;

fn open(files: &[(&str, &str)], set: &[(&str, &str)]) -> Result<Director> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Director::open(Request::new(folder.path().join(files[0].0), set))
}

#[test]
fn changes_come_at_the_first_step_boundary_from_their_time_on() {
    let text = "format = 1\nsource = 'plummer'\n[set]\ncount = 50\nG = 3\ndt = 0.1\nlook.glow = 2\n\
                [[change]]\nat = 0.45\nset = { count = 80 }\n\
                [[change]]\nat = 0.3\nset = { G = 1.5, g_change = 'sudden' }\n";
    let mut director = open(&[("a.toml", text)], &[("G", "2")]).unwrap();
    let mut seen = Vec::new();
    for _ in 0..5 {
        director.execute(Command::Step).unwrap();
        seen.push((in_force(director.run(), "G"), director.run().model().count()));
    }
    assert_eq!(seen, [(2.0, 50), (2.0, 50), (1.5, 50), (1.5, 50), (1.5, 80)]);
    // A gentle change would have rescaled it.
    assert_eq!((in_force(director.run(), "softening"), in_force(director.run(), "look.glow")), (0.01, 2.0));
    director.execute(Command::Restart).unwrap();
    assert_eq!((in_force(director.run(), "G"), director.run().model().count()), (2.0, 50));
}

#[test]
fn a_file_opens_paused_beside_its_scene_file_and_restart_restores_it() {
    let scene = "\u{feff}source = \"stars.txt\"\r\n[set]\r\ncolumns = [\"mass\", \"x\", \"y\", \"z\"]\r\nunits = \"km\"\r\n";
    let mut director = open(&[("a.toml", scene), ("stars.txt", "1e24 0 0 0\n2e24 4096 0 0\n")], &[]).unwrap();
    let at_first = bodies(director.run());
    assert!(director.paused() && at_first[1].position == DVec3::X * 4096.0);
    assert_eq!(in_force(director.run(), "G"), 6.6743e-20);
    director.execute(Command::Pause(false)).unwrap();
    director.play(0.5, |_| true).unwrap();
    assert!(bodies(director.run())[1].position.x < 4096.0);
    for (key, value) in [("g_change", "gentle"), ("G", "1e-19")] {
        director.execute(Command::Change(None, change(director.run(), key, value))).unwrap();
    }
    director.execute(Command::Restart).unwrap();
    assert!(director.paused() && bodies(director.run()) == at_first);
}

#[test]
fn a_sun_with_a_giant_planet_does_not_run_away() {
    let rows = "x,y,z,vx,vy,vz,m\n0,0,0,0,0,0,1\n0.4,0,0,0,1.58,0,0\n0,1,0,-1,0,0,3e-6\n\
                5.2,0,0,0,0.44,0,1e-3\n-9.5,0,0,0,-0.324,0,3e-4\n0,19,0,-0.229,0,0,4e-5\n";
    let mut director = open(&[("a.csv", rows)], &[]).unwrap();
    director.play(60.0, |_| true).unwrap();
    assert!(radii(director.run()).at(1.0) < 30.0, "{}", radii(director.run()).at(1.0));
}

#[test]
fn bodies_too_fast_to_be_held_still_cross_the_view_in_seconds() {
    let rows = "x,y,z,vx,vy,vz\n1e8,0,0,0,30,0\n-1e8,0,0,0,-30,0\n0,2e8,0,-20,0,0\n";
    let mut director = open(&[("a.csv", rows)], &[]).unwrap();
    director.play(1.0, |_| true).unwrap();
    assert!((2e7..3e8).contains(&bodies(director.run())[0].position.y));
}

#[test]
fn units_are_recognized_by_the_speeds() {
    let cases = [
        ("0,0,0,0,0,0,1.989e30\n1.496e11,0,0,0,29780,0,5.97e24\n0,2.28e11,0,-24070,0,0,6.4e23", "si"),
        ("0,0,0,0,0,0,1.989e30\n1.496e8,0,0,0,29.78,0,5.97e24\n0,2.28e8,0,-24.07,0,0,6.4e23", "km"),
        ("0,0,0,0,0,0,1\n1,0,0,0,0.0172,0,3e-6\n0,1.52,0,-0.0139,0,0,3e-7", "solar"),
        ("0,0,0,0,0,0,1\n1,0,0,0,1,0,3e-6\n0,4,0,-0.5,0,0,3e-7", "nbody"),
    ];
    for (rows, units) in cases {
        let director = open(&[("a.csv", &format!("x,y,z,vx,vy,vz,m\n{rows}"))], &[]).unwrap();
        assert_eq!(director.run().source().units().key, units);
        assert!(director.run().source().assumed()[0].contains(director.run().source().units().summary));
    }
}

#[test]
fn a_bad_scene_file_is_told_the_cause_and_the_cure() {
    let cases = [
        ("format = 3\nsource = 'galaxy'", "install a newer one"),
        ("format = 1", "names no source"),
        ("source = 'galxy'", "did you mean \"galaxy\""),
        ("source = 'a.toml'", "not a scene file"),
        ("sorce = 'galaxy'", "did you mean \"source\""),
        ("source = 'galaxy'\ncount = 5", "settings belong in set"),
        ("source = 'galaxy'\n[set]\ncuont = 5", "did you mean \"count\""),
        ("source = 'galaxy'\n[set]\nbulge = 2", "from 0 to 1"),
        ("source = 'galaxy'\n[set\n", "line 2"),
        ("source = 'galaxy'\n[change]\nat = 1", "double brackets"),
        ("source = 'galaxy'\n[[change]]\nat = nan", "3 | at = nan\n  |      ^^^\nit needs a time"),
        ("source = 'galaxy'\n[[change]]\nat = 9\nset = { G = -1 }", "the change at 9: G must be"),
        ("source = 'galaxy'\n[[change]]\nat = 9\naction = 'refrom'", "did you mean \"reform\""),
        (
            "source = 'galaxy'\n[[cue]]\nat = 1\npause = 3",
            "4 | pause = 3\n  |         ^\nit must be true or false",
        ),
        ("source = 'galaxy'\n[[cue]]\npause = true", "such as at = 2.0"),
        ("source = 'galaxy'\n[[cue]]\nat = 1\nrewnd = 3", "did you mean \"rewind\""),
        ("source = 'galaxy'\n[[cue]]\nat = 1\ncamera.zom = 3", "the cue at 1: unknown key"),
        ("source = 'galaxy'\n[[cue]]\nat = 1\nopen = 'colapse'", "did you mean \"collapse\""),
        ("source = 'galaxy'\n[[cue]]\nat = 1e30", "too long"),
        (
            "source = 'galaxy'\n[[keyframe]]\nat = 2\n[[keyframe]]\nat = 1",
            "keyframe 2: its time must be 2 or later",
        ),
        ("source = 'galaxy'\nvideo.size = 'big'", "such as 1920x1080"),
    ];
    for (text, expected) in cases {
        let error = open(&[("a.toml", text)], &[]).err().unwrap();
        assert!(error.to_string().contains(expected) && error.exit_status() == 2, "{error}");
    }
}
