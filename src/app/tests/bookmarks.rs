//! Coming back after a window did not close.

use super::*;
use crate::app::bookmark::{Bookmarks, Place};
use crate::view::camera::Camera;

fn mark(bookmarks: &mut Bookmarks, window: &Window, camera: Camera) {
    let stage = window.0.state();
    bookmarks.note(Place { camera, storyboard: stage.interface.storyboard().clone(), take: None });
    bookmarks.take_due().unwrap()(&stage.worker_state.director).join().unwrap();
}

#[test]
fn a_bookmark_brings_back_the_bodies_the_history_the_camera_and_the_keyframes() {
    let (root, mut first) =
        (tempfile::tempdir().unwrap(), Window::open(Request::new("plummer", &[("count", "500")])));
    first.play(0.5);
    for key in [Key::Num4, Key::K, Key::T, Key::K, Key::C, Key::Num4] {
        first.press(key);
    }
    first.play(0.5);
    let camera =
        Camera { elevation_deg: 0.0, ..Camera::of(first.0.state().worker_state.director.run().asked()) };
    mark(&mut Bookmarks::at(root.path()), &first, camera);

    let (mut bookmarks, mut second) = (Bookmarks::at(root.path()), Window::open(Request::new("throw", &[])));
    assert!(bookmarks.offer().unwrap()[0].starts_with("Star cluster, at t = "));
    second
        .0
        .state_mut()
        .worker_state
        .execute(WorkerRequest::Restore(bookmarks.accept().unwrap()), |_| true)
        .unwrap();
    second.play(0.1);
    let state = |window: &Window| {
        let (worker_state, flight) =
            (&window.0.state().worker_state, window.0.state().interface.storyboard().flight.as_ref());
        let sides = worker_state.director.run().sides().map(|side| Vec::from_iter(side.model.bodies()));
        (
            Vec::from_iter(sides),
            window.time(),
            worker_state.status().marks,
            worker_state.status().source.title(),
            flight.map(|own| own.keyframes().len()),
        )
    };
    assert!(state(&second) == state(&first) && state(&second).4 == Some(2));
    assert!(second.view().forward.z.abs() < 1e-9 && second.shows("paused"));
    bookmarks.close();
    assert_eq!(root.path().read_dir().unwrap().count(), 0);
}

#[test]
fn only_a_window_that_is_gone_without_closing_is_offered() {
    let (root, window) = (tempfile::tempdir().unwrap(), Window::open(Request::new("throw", &[])));
    let camera = Camera::of(window.0.state().worker_state.director.run().asked());
    let [mut open, mut closed] = [(); 2].map(|()| Bookmarks::at(root.path()));
    mark(&mut open, &window, camera);
    mark(&mut closed, &window, camera);
    closed.close();
    drop(closed);
    assert!(Bookmarks::at(root.path()).offer().is_none());

    drop(open);
    let mut next = Bookmarks::at(root.path());
    assert!(next.offer().is_some());
    next.decline();
    drop(next);
    assert!(Bookmarks::at(root.path()).offer().is_none());
}
