use super::*;
use std::fs;

impl Window {
    fn name_column(&mut self, column: usize, name: &str) {
        self.click(&format!("Column {column}"));
        self.click(name);
    }
}

#[test]
fn a_toss_up_is_settled_in_the_preview_and_a_guess_can_be_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let (toss_up, guessed) = (folder.path().join("a.txt"), folder.path().join("b.txt"));
    fs::write(&toss_up, "1 2 3 4.25\n5 6 7 8\n").unwrap();
    fs::write(&guessed, "-1 2 3 4.25\n5 6 7 8\n").unwrap();
    let mut window = Window::galaxy();
    window.chord(Modifiers::COMMAND, Key::O);
    window.type_path(&toss_up);
    assert!(
        window.shows("What are the columns of a.txt?")
            && window.shows("4.25")
            && window.shows("200,000 bodies")
    );
    (1..).zip(["mass", "x", "y", "z"]).for_each(|(column, name)| window.name_column(column, name));
    window.click("Open with these");
    let first = window.0.state().worker_state.director.run().model().bodies().next().unwrap();
    assert!(first.position.z == 4.25 && first.mass == 1.0 && !window.shows("4.25"));

    let mut window = Window::open(Request::new(&guessed, &[]));
    assert!(window.shows("this is a guess") && window.shows("4.25"));
    window.click("That's right");
    assert!(!window.shows("4.25"));
    window.click("Choose the columns…");
    assert!(window.shows("4.25"));
}

#[test]
fn types_have_switches_hovering_tells_of_a_body_and_the_bodies_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stars.csv");
    fs::write(&path, "name,type,x,y,z,age\nVega,star,0,0,0,455\nb,gas,1,0,0,1\nc,gas,-1,0,0,2\n").unwrap();
    let mut window = Window::open(Request::new(&path, &[]));
    let center = window.view().viewport.center_px.as_vec2();
    window.0.hover_at(pos2(center.x + 3.0, center.y));
    window.0.run_steps(30);
    assert!(window.shows("Vega") && window.shows("455"));
    window.click("Types");
    window.click("Gas");
    assert_eq!(window.0.state().frame.stars.instances.len(), 1);
    window.chord(Modifiers::COMMAND, Key::E);
    window.type_path(&folder.path().join("now.ply"));
    assert!(
        fs::read(folder.path().join("now.ply")).unwrap().starts_with(b"ply") && window.shows("3 bodies at")
    );
}

#[test]
fn a_series_pauses_at_its_end_and_goes_on_when_more_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let write = |number: u32| {
        fs::write(folder.path().join(format!("s{number}.csv")), format!("x,y,z\n{number},0,0\n0,1,0\n"))
            .unwrap()
    };
    (0..3).for_each(write);
    let mut window = Window::open(Request::new(folder.path().join("s1.csv"), &[]));
    window.click("Play the whole series");
    window.play(100.0);
    assert!(window.time() == 2.0 && window.shows("paused") && !window.shows("Mass count"));
    write(3);
    (0..2).for_each(|_| drop(window.0.state_mut().worker_state.look_for_more()));
    window.play(100.0);
    assert_eq!(window.time(), 3.0);
    window.press(Key::Space);
    assert!(window.time() == 0.0 && !window.shows("paused"));
}

#[test]
fn units_in_doubt_are_asked_for_and_a_catalog_with_no_distances_has_nothing_to_play() {
    let folder = tempfile::tempdir().unwrap();
    let (planets, stars) = (folder.path().join("a.csv"), folder.path().join("b.csv"));
    fs::write(&planets, "x,y,z,vx,vy,vz,mass\n0,0,0,0,0,0,1\n1,0,0,0,0.0336,0,1e-6\n").unwrap();
    fs::write(&stars, "ra,dec\n100,10\n110,20\n").unwrap();
    let mut window = Window::open(Request::new(&planets, &[]));
    assert!(window.shows("What are the units of a.csv?"));
    window.click("Astronomical units, solar masses and days, with 2K/|W| = 3.8");
    window.click("Open in these");
    assert!(
        !window.shows("What are the units")
            && window.0.state().worker_state.director.run().source().units().key == "solar"
    );

    let window = Window::open(Request::new(&stars, &[]));
    assert!(
        window.shows("shown on a sphere")
            && window.0.query_by_label("Play").is_none()
            && !window.shows("Mass count")
    );
}
