//! The picture over the whole range of the count and of G.

use super::*;
use crate::base::change::Command;
use crate::base::params::Value;

fn after(gpu: &Gpu, set: &[(&str, &str)], seconds: f64, change: Option<(&'static str, Value)>) -> Picture {
    let mut director = Director::open(Request::new("galaxy", set)).unwrap();
    director.play(seconds, |_| true).unwrap();
    change.into_iter().for_each(|(key, value)| director.execute(Command::set(key, value)).unwrap());
    let (mut offscreen, mut frame) = (OffscreenRenderer::new(gpu, SMALL).unwrap(), Frame::default());
    director.fill(usize::MAX, &mut frame);
    offscreen.draw(gpu, &frame, &Staging::of(&director, Camera::of(director.run().asked())));
    read(gpu, offscreen.texture())
}

#[test]
fn a_gentle_g_makes_the_galaxy_smaller_and_brighter_and_keeps_it_framed() {
    with_one_renderer(|gpu| {
        let measured = [1e-3, 0.1, 0.5, 1.0, 2.0, 10.0, 1e3].map(|g| {
            let picture = after(gpu, &[], 0.0, Some(("G", Value::Number(g))));
            let lit = picture.share(|pixel| pixel[1] > 20);
            assert!((0.1..0.65).contains(&lit), "{g}: {lit}");
            (lit, picture.brightness() / lit)
        });
        let is_tighter = |pair: &[(f64, f64)]| pair[1].0 < 0.97 * pair[0].0 && pair[1].1 > pair[0].1;
        assert!(measured[1..6].windows(2).all(is_tighter), "{measured:?}");
    });
}

#[test]
fn a_count_that_was_raised_looks_like_one_that_was_there_from_the_start() {
    with_one_renderer(|gpu| {
        let zoom = ("camera.zoom", "2");
        let raised = after(gpu, &[("count", "100"), zoom], 3.0, Some(("count", Value::Whole(1_000_000))));
        let steady = after(gpu, &[("count", "1000000"), zoom], 3.0, None);
        let mean = raised.mean_difference(&steady);
        assert!(mean < 1.5, "{mean}");
    });
}
