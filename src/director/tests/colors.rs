//! The choices of `look.color` that depend on more than a body's own numbers.

use super::*;
use std::collections::HashSet;

#[test]
fn each_galaxy_of_a_collision_has_a_color_of_its_own() {
    let set = [("count", "6000"), ("look.color", "object")];
    let stars = frame_of(&Director::open(Request::new("collision", &set)).unwrap()).stars;
    let colors: HashSet<[u8; 3]> = stars.tints.iter().map(|tint| tint.color).collect();
    let middles = Vec::from_iter(colors.iter().map(|&color| {
        let own = stars.instances.iter().zip(&stars.tints).filter(|own| own.1.color == color);
        own.clone().map(|own| glam::Vec3::from(own.0.position)).sum::<glam::Vec3>() / own.count() as f32
    }));
    assert!(middles.len() == 2 && middles[0].distance(middles[1]) > 2.0, "{middles:?}");
}

#[test]
fn only_stars_that_formed_have_an_age_and_none_is_older_than_the_run() {
    let mut director =
        Director::open(Request::new("disk", &[("count", "6000"), ("look.color", "age")])).unwrap();
    let colors =
        |frame: &Frame| HashSet::<[u8; 3]>::from_iter(frame.stars.tints.iter().map(|tint| tint.color)).len();
    assert_eq!(colors(&frame_of(&director)), 1);
    director.seek(40.0, |_| true).unwrap();
    let (frame, legend) = (frame_of(&director), frame_of(&director).legend.unwrap());
    assert!(colors(&frame) > 10 && (20.0..=50.0).contains(&legend.high), "{} {legend:?}", colors(&frame));
}
