//! Fitting a scene to the shape of a picture: how large it is drawn, and how the picture is turned.

use crate::view::camera::{Camera, Viewport};
use crate::view::frame::Frame;
use crate::view::look::Look;
use glam::{DVec2, DVec3};

/// A picture is narrow if its width is under this many times its height.
const NARROW: f64 = 1.1;
/// A scene's edge is the mean place of the stars between these shares of them, counted from outside. That moves smoothly,
/// and ignores the few that have escaped.
const EDGE_SHARES: (f64, f64) = (0.004, 0.02);
/// The share of the picture's width or height that lies between the edges.
const FILLED: f64 = 0.88;
/// The least and the most factor by which fitting changes the size of a scene.
const FACTORS: (f64, f64) = (0.4, 3.0);
/// A smaller turn is preferred unless a larger one makes the scene this many times as large.
const WORTH_TURNING: f64 = 1.04;

pub(crate) fn is_narrow(size: DVec2) -> bool {
    size.x < NARROW * size.y
}

/// The lowest and the highest edge of some numbers.
fn edges(mut numbers: Vec<f64>) -> [f64; 2] {
    numbers.sort_unstable_by(f64::total_cmp);
    let outer = (EDGE_SHARES.0 * numbers.len() as f64) as usize;
    let inner = (outer + 1).max((EDGE_SHARES.1 * numbers.len() as f64) as usize);
    let mean = |band: &[f64]| band.iter().sum::<f64>() / band.len() as f64;
    [mean(&numbers[outer..inner]), mean(&numbers[numbers.len() - inner..numbers.len() - outer])]
}

/// The factor that makes the stars fill a `room`, and then the offset of their middle from the viewport's, in pixels.
fn measure(outline: &[DVec3], camera: &Camera, viewport: Viewport, room_px: DVec2) -> Option<(f64, DVec2)> {
    let view = Camera { zoom: 1.0, pivot: DVec3::ZERO, ..*camera }.view(viewport);
    let places =
        Vec::from_iter(outline.iter().filter_map(|&star| Some(view.project(star)? - viewport.center_px)));
    if places.is_empty() {
        return None;
    }
    let [[left, right], [top, bottom]] =
        [0, 1].map(|axis| edges(places.iter().map(|place| place[axis]).collect()));
    let (low, high) = (DVec2::new(left, top), DVec2::new(right, bottom));
    // A high norm takes the larger share without a kink where the two cross.
    let share = ((high - low) / room_px).powf(12.0).element_sum().powf(1.0 / 12.0);
    let factor = (FILLED / share).clamp(FACTORS.0, FACTORS.1);
    factor.is_finite().then_some((factor, factor * low.midpoint(high)))
}

/// The viewport as the look turns it and fits it to the scene. `room_px` is the part of the picture that the scene has.
pub(crate) fn framed(
    viewport: Viewport,
    room_px: DVec2,
    is_video: bool,
    frame: &Frame,
    camera: &Camera,
    look: &Look,
) -> Viewport {
    let viewport = Viewport { roll_deg: look.roll_deg, ..viewport };
    let is_fitted = frame.side_b.is_none()
        && (look.fit == "always" || (look.fit == "narrow" && is_video && is_narrow(room_px)));
    is_fitted.then(|| measure(&frame.outline, camera, viewport, room_px)).flatten().map_or(
        viewport,
        |(factor, middle)| {
            // Closer in, the camera's own pivot matters more than the middle of the whole.
            let center_px = viewport.center_px - middle / camera.zoom.powi(2).max(1.0);
            Viewport { fit_px: factor * viewport.fit_px, center_px, is_fitted: true, ..viewport }
        },
    )
}

/// The roll at which some `shots` fill a picture of this size best. Each is an outline and its camera. A wide picture is
/// never turned.
pub(crate) fn best_roll(shots: &[(&[DVec3], Camera)], size: [u32; 2]) -> f64 {
    let viewport = Viewport::whole(size);
    let factor = |roll_deg: f64| {
        let fits = shots.iter().filter_map(|(outline, camera)| {
            measure(outline, camera, Viewport { roll_deg, ..viewport }, viewport.size_px)
        });
        (fits.map(|fit| fit.0.ln()).sum::<f64>() / shots.len().max(1) as f64).exp()
    };
    let rolls = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, -45.0, 60.0, -60.0, 75.0, -75.0, 90.0]
        .map(|roll| (roll, factor(roll)));
    let best = rolls.iter().map(|own| own.1).fold(0.0, f64::max);
    rolls
        .into_iter()
        .find(|own| is_narrow(viewport.size_px) && own.1 * WORTH_TURNING >= best)
        .map_or(0.0, |own| own.0)
}

/// How far down a picture of this size each star of a fitted `outline` is, from 0 at its top to 1 at its bottom.
pub(crate) fn depths(outline: &[DVec3], camera: &Camera, roll_deg: f64, size: [u32; 2]) -> Vec<f64> {
    let viewport = Viewport { roll_deg, ..Viewport::whole(size) };
    let Some((factor, middle)) = measure(outline, camera, viewport, viewport.size_px) else {
        return Vec::new();
    };
    let view = Camera { zoom: 1.0, pivot: DVec3::ZERO, ..*camera }.view(viewport);
    let depth = |place: DVec2| {
        0.5 + camera.zoom * (factor * (place - viewport.center_px) - middle).y / viewport.size_px.y
    };
    outline.iter().filter_map(|&star| view.project(star)).map(depth).collect()
}
