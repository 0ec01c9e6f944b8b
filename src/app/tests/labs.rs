//! The labs in hand.

use super::*;
use crate::base::bodies::Body;
use crate::view::look::Look;
use crate::view::projection::Projection;
use glam::DVec3;

impl Window {
    fn lab(name: &str) -> Self {
        Self::open(Request::new(name, &[]))
    }

    fn bodies(&self) -> Vec<Body> {
        self.0.state().worker_state.director.run().model().bodies().collect()
    }

    fn pixel(&self, place: DVec3) -> Pos2 {
        let (stage, view) = (self.0.state(), self.view());
        let look = Look::of(stage.worker_state.director.run().asked());
        let pixel = Projection::new(&stage.frame, &view, &look).project(place).unwrap().0;
        pos2(pixel.x as f32, pixel.y as f32)
    }

    /// The end of the first handle with this action.
    fn handle(&self, action: &str) -> DVec3 {
        self.0.state().frame.figure.handles.iter().find(|handle| handle.action == Some(action)).unwrap().ends
            [1]
    }

    fn carry(&mut self, from: DVec3, to: DVec3) {
        self.drag(PointerButton::Primary, self.pixel(from), self.pixel(to));
    }
}

#[test]
fn a_body_is_selected_dragged_aimed_typed_and_put_back() {
    let mut window = Window::lab("three-body");
    let (first, view) = (window.bodies(), window.view());
    window.carry(first[0].position, first[0].position);
    assert!(window.shows("Follow A") && window.bodies() == first && !window.shows("paused"));

    let goal = DVec3::new(-0.5, -1.0, first[0].position.z);
    window.carry(first[0].position, goal);
    assert!(
        window.bodies()[0].position.distance(goal) < 2e-3 && window.view() == view && !window.shows("paused")
    );
    let tip = window.handle("velocity");
    window.carry(tip, goal.lerp(tip, 2.0).with_z(tip.z));
    assert!(window.bodies()[0].velocity.distance(first[0].velocity * DVec3::new(2.0, 2.0, 1.0)) < 5e-3);
    window.enter("mass", "2.5");
    window.enter("mass", "-1");
    assert!(window.shows("a mass must be from 0") && window.bodies()[0].mass == 2.5);
    (0..3).for_each(|_| window.chord(Modifiers::COMMAND, Key::Z));
    assert!(window.bodies() == first);

    window.click("Add a body");
    assert!(window.shows("Follow D") && window.bodies().len() == 4);
    window.click("Remove");
    assert!(window.bodies() == first);
    window.drag(PointerButton::Primary, pos2(400.0, 700.0), pos2(500.0, 700.0));
    assert!(window.view() != view && window.bodies() == first);
}

#[test]
fn the_followed_body_stays_in_the_middle() {
    let mut window = Window::lab("solar-system");
    window.click("Earth");
    window.click("Follow Earth");
    window.play(2.0);
    let frame = &window.0.state().frame;
    assert!(frame.figure.tags.iter().any(|tag| tag.text == "Earth" && tag.position == frame.center));
}

#[test]
fn the_pendulum_is_dragged_by_its_bob_its_cart_and_its_wall() {
    let mut window = Window::lab("pendulum");
    let [cart, bob] = window.bodies()[..] else { panic!() };
    window.carry(bob.position, cart.position - DVec3::X);
    assert!((window.number("theta") + std::f64::consts::FRAC_PI_2).abs() < 5e-3);
    let (cart, wall) = (window.handle("cart"), window.handle("wall"));
    window.carry(cart, cart + DVec3::X * 0.2);
    window.carry(wall, wall - DVec3::X * 0.1);
    assert!((window.number("x") - 0.6).abs() < 5e-3 && (window.number("wall") + 0.1).abs() < 5e-3);
    window.click("Beats");
    assert_eq!((window.number("theta"), window.number("cart_mass")), (0.0, 8.0));
    window.enter("Length l", "0");
    assert!(window.shows("from 1e-6 to") && !window.shows("Accuracy plots"));
}

#[test]
fn control_points_are_dragged_and_typed_and_the_camera_rides_the_curve() {
    let mut window = Window::lab("bezier");
    let (home, goal) = (window.view(), DVec3::new(0.4, -0.2, 0.0));
    window.carry(DVec3::new(1.0, 2.0, 0.0), DVec3::new(1.0, 2.0, 0.0) + goal);
    window.enter("z", "3");
    let moved =
        &window.0.state().worker_state.director.run().model().describe().ui_hints.items[1].fields[0].values;
    assert!(DVec3::from_slice(moved).distance((DVec3::new(1.0, 2.0, 0.0) + goal).with_z(3.0)) < 2e-3);
    assert!(!window.shows("Keep joins smooth"));
    window.click("Add a segment");
    assert!(window.shows("Keep joins smooth") && window.shows("P6"));

    window.click("Fly along the curve");
    window.0.run_steps(16);
    let (frame, view) = (&window.0.state().frame, window.view());
    let pivot = frame.center + (view.eye + view.forward * view.distance) * frame.home_radius;
    assert!(
        window.shows("Stop the flight")
            && view.distance < 0.2 * home.distance
            && frame.figure.route.iter().any(|point| point.distance(pivot) < 0.3)
    );
}

#[test]
fn one_key_presents_and_that_lasts_into_the_next_scene() {
    let mut window = Window::lab("throw");
    window.press(Key::F5);
    assert!(window.0.ctx.zoom_factor() > 1.3 && !window.shows("Record"));
    window
        .0
        .state_mut()
        .worker_state
        .execute(WorkerRequest::Open(Request::new("pendulum", &[])), |_| true)
        .unwrap();
    window.settle();
    assert!(Look::of(window.0.state().worker_state.director.run().asked()).present);
    window.press(Key::F5);
    assert!(window.0.ctx.zoom_factor() == 1.0 && window.shows("Record"));
}

#[test]
fn a_click_in_the_room_throws_a_sphere_at_that_place_and_a_drag_only_turns() {
    let mut window = Window::lab("spheres");
    let (count, goal) = (window.bodies().len(), DVec3::new(1.0, 0.5, 2.0));
    window.carry(goal, goal);
    let thrown = window.bodies()[count];
    assert!((goal - thrown.position).normalize().distance(thrown.velocity.normalize()) < 5e-3);

    let (view, outside) = (window.view(), DVec3::new(0.0, 2.5, 4.2));
    window.carry(outside, outside);
    window.carry(goal, DVec3::ZERO);
    assert!(window.bodies().len() == count + 1 && window.view() != view);
    window.click("Throw one in");
    assert_eq!(window.bodies().len(), count + 2);
}

#[test]
fn undo_goes_back_through_a_slider_that_forms_the_lab_anew_to_each_earlier_edit() {
    let (mut window, mut states) = (Window::lab("kepler"), Vec::new());
    for _ in 0..2 {
        window.play(0.5);
        states.push(window.bodies());
        window.activate("Add a body");
    }
    window.play(0.5);
    states.push(window.bodies());
    window.activate("Shape");
    window.enter("Eccentricity", "0.2");
    assert_eq!(window.bodies().len(), 2);
    for state in states.iter().rev() {
        window.chord(Modifiers::COMMAND, Key::Z);
        assert!(window.bodies() == *state && window.number("eccentricity") == 0.6);
    }
    (0..2).for_each(|_| window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z));
    assert!(window.bodies() == states[2]);
    // The edits are again part of the flight.
    window.click("Restart");
    assert_eq!(window.bodies().len(), 2);
    window.play(1.2);
    assert_eq!(window.bodies().len(), 4);

    let mut window = Window::lab("pendulum");
    window.enter("Length l", "2");
    window.click("Beats");
    window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(["length", "cart_mass"].map(|key| window.number(key)), [2.0, 2.0]);
}
