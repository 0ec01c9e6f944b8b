//! Comparing, touching and measuring.

use super::*;
use crate::base::change::Side;

impl Window {
    fn small(scene: &str) -> Self {
        let mut window = Self::open(Request::new(scene, &[("count", "2000")]));
        window.press(Key::Space);
        window
    }

    fn on_each_side(&self, key: &str) -> Vec<String> {
        let sides = self.0.state().worker_state.director.run().sides();
        sides.map(|side| side.in_force().value(key).unwrap().to_string()).collect()
    }
}

#[test]
fn one_button_forks_and_the_controls_change_the_side_that_is_picked() {
    let mut window = Window::small("galaxy");
    window.click("Compare");
    window.click("Compare side by side");
    window.enter("G", "2");
    assert_eq!(window.on_each_side("G"), ["1", "2"]);
    window.click("Change A");
    window.enter("G", "3");
    window.click("Both");
    window.enter("Mass count", "500");
    assert!(window.on_each_side("G") == ["3", "2"] && window.on_each_side("count") == ["500", "500"]);
    assert_eq!(window.0.state().frame.differences, ["G = 3"]);
    window.click("Keep only B");
    assert!(window.on_each_side("G") == ["2"] && !window.shows("Change A"));
}

#[test]
fn a_tool_takes_the_drag_until_it_is_put_down_and_center_pull_offers_true_gravity() {
    let mut window = Window::small("galaxy");
    let (before, to) = (window.view(), SKY + vec2(60.0, -40.0));
    window.click("Touch");
    window.click("Black hole");
    window.click("Use true gravity");
    assert!(window.on_each_side("solver") == ["tree"] && !window.shows("Use true gravity"));
    window.drag(PointerButton::Primary, SKY, to);
    let (hole, frame) = (
        window.0.state().worker_state.director.run().model().bodies().next().unwrap(),
        &window.0.state().frame,
    );
    let seen = |place: glam::DVec3| before.project((place - frame.center) / frame.home_radius).unwrap();
    assert!(seen(hole.position).distance(glam::DVec2::new(900.0, 400.0)) < 6.0 && window.view() == before);
    let tip = hole.position + hole.velocity * frame.throw_scale.unwrap().time;
    assert!(
        seen(tip).distance(glam::DVec2::new(960.0, 360.0)) < 9.0 && window.on_each_side("look.aim") == [""]
    );

    window.press(Key::B);
    window.drag(PointerButton::Primary, SKY, to);
    assert!(window.shows("Wash off the paint") && window.view() == before);
    window.chord(Modifiers::COMMAND, Key::Z);
    assert!(!window.shows("Wash off the paint"));
    window.press(Key::Escape);
    window.drag(PointerButton::Primary, SKY, to);
    assert!(window.view().forward != before.forward && window.number("count") == 2001.0);
}

#[test]
fn a_throw_goes_to_the_side_that_it_is_made_on() {
    let mut window = Window::small("plummer");
    window.press(Key::C);
    window.press(Key::Num7);
    let at = window.view().viewport.of_side(Side::A).center_px.as_vec2();
    window.drag(PointerButton::Primary, pos2(at.x, at.y), pos2(at.x + 30.0, at.y));
    assert_eq!(window.on_each_side("count"), ["2001", "2000"]);
    assert_eq!(window.0.state().frame.differences, ["+ Black hole"]);
}

#[test]
fn in_free_flight_the_camera_turns_about_its_eye_and_the_keys_move_it() {
    let mut window = Window::small("galaxy");
    let before = window.view();
    window.press(Key::V);
    window.drag(PointerButton::Primary, SKY, SKY + vec2(100.0, 0.0));
    window.0.run_steps(20);
    let turned = window.view();
    assert!(turned.eye.distance(before.eye) < 1e-3 && turned.forward.dot(before.right) > 0.1);
    window.press(Key::S);
    window.0.run_steps(20);
    let way = (window.view().eye - turned.eye).normalize();
    assert!(way.dot(turned.forward) < -0.99 && window.view().forward.distance(turned.forward) < 1e-3);
}

#[test]
fn a_plot_is_opened_and_saved_and_the_gallery_opens_a_scene() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::small("galaxy"));
    window.click("Measure");
    window.click("Rotation curve");
    window.activate("As CSV…");
    window.type_path(&folder.path().join("curve"));
    assert!(
        std::fs::read_to_string(folder.path().join("curve.csv"))
            .unwrap()
            .contains("Rotation speed,Kepler,A,radius,")
    );
    window.press(Key::G);
    window.activate("Figure eight");
    assert!(window.shows("3 bodies") && !window.shows("Gallery"));
}
