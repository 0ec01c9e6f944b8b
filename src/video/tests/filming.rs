use crate::director::{Director, Request};
use crate::view::camera::{Camera, Viewport};
use crate::view::fit;
use crate::view::flight::Flight;
use crate::view::frame::Frame;
use crate::view::look::Look;
use glam::DVec2;

/// The share of all drawn stars that are in the picture, and the shares of its width and height that 98% of them span.
fn coverage(director: &Director, camera: Camera, size: [u32; 2], look: &Look) -> (f64, DVec2) {
    let (mut frame, whole) = (Frame::default(), Viewport::whole(size));
    director.fill(usize::MAX, &mut frame);
    let view = camera.view(fit::framed(whole, whole.size_px, true, &frame, &camera, look));
    let stars = frame
        .stars
        .instances
        .iter()
        .map(|star| glam::Vec3::from(star.position).as_dvec3() * frame.unit / frame.home_radius);
    let places = Vec::from_iter(stars.filter_map(|star| Some(view.project(star)? / whole.size_px)));
    let span = |axis: usize| {
        let ranked = crate::base::bodies::Ranked::new(places.iter().map(|place| place[axis]));
        ranked.at(0.99) - ranked.at(0.01)
    };
    let inside = places.iter().filter(|place| place.min_element() > 0.0 && place.max_element() < 1.0).count();
    (inside as f64 / frame.stars.instances.len() as f64, DVec2::new(span(0), span(1)))
}

#[test]
fn an_upright_video_is_filled_and_holds_the_stars() {
    for name in ["galaxy", "disk", "collision"] {
        let director = Director::open(Request::new(name, &[("count", "20000")])).unwrap();
        let (camera, look) = (Camera::of(director.run().asked()), Look::of(director.run().asked()));
        let before = coverage(&director, camera, [1080, 1920], &Look { fit: "never", ..look }).1;
        let roll_deg = director.best_roll(camera, [1080, 1920]);
        let (inside, span) = coverage(&director, camera, [1080, 1920], &Look { roll_deg, ..look });
        println!("{name} {roll_deg} {before} {span} {inside}");
        assert!(inside > 0.98 && span.element_product() > 0.45, "{name} {inside} {span}");
        assert_eq!(director.best_roll(camera, [1920, 1080]), 0.0);
        assert_eq!(
            coverage(&director, camera, [1920, 1080], &look),
            coverage(&director, camera, [1920, 1080], &Look { fit: "never", ..look })
        );
    }
}

#[test]
fn a_flight_past_a_collision_keeps_its_tails_in_view() {
    let mut director =
        Director::open(Request::new("collision", &[("count", "4000"), ("camera.fit", "always")])).unwrap();
    let flight = Flight::fly_past(Camera::of(director.run().asked()), 10.0).unwrap();
    director.seek(40.0, |_| true).unwrap();
    for _ in 0..=10 {
        let (camera, look) =
            (flight.camera_at((director.shown_time() - 40.0) / 6.0), Look::of(director.run().asked()));
        for size in [[1920, 1080], [1080, 1920]] {
            let (inside, span) = coverage(&director, camera, size, &look);
            assert!(
                inside > 0.975 && span.max_element() > 0.75,
                "{size:?} {inside} {span} {}",
                director.shown_time()
            );
        }
        director.seek(director.shown_time() + 6.0, |_| true).unwrap();
    }
}
