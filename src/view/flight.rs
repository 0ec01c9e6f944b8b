//! A camera's flight through keyframes: on a spline, at an even speed, easing in and out.

use super::ramp::Ramp;
use crate::base::curve::monotone_cubic;
use crate::base::curve::{Point, Spline};
use crate::view::camera::Camera;
use glam::DVec3;

/// The time from one keyframe to the next, where no time is given for the end.
pub(crate) const SECONDS_PER_LEG: f64 = 4.0;
pub(crate) const USUAL_EASE: f64 = 1.5;
pub(crate) const MOST_KEYFRAMES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Keyframe {
    /// The keyframe's video second. With `None`, it is passed whenever an even speed gets there.
    pub(crate) at: Option<f64>,
    /// The simulation time that the run has reached by then, if the keyframe sets it.
    pub(crate) time: Option<f64>,
    pub(crate) camera: Camera,
}

impl Keyframe {
    pub(crate) fn new(at: Option<f64>, camera: Camera) -> Self {
        Self { at, time: None, camera }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flight {
    keyframes: Vec<Keyframe>,
    /// The seconds to get up to speed, and to come to rest.
    ease: f64,
    /// The spline through the keyframes, in a space where equal distances look like equal moves of the
    /// picture.
    path: Spline<7>,
    pan_scale: f64,
    /// Pairs of a time and a distance along the flight: for the first keyframe, the last, and those with a time.
    stops: Vec<(f64, f64)>,
    ramp: Option<Ramp>,
}

impl Flight {
    /// The times that are given must not go down. No keyframes make no flight.
    pub(crate) fn new(keyframes: Vec<Keyframe>, ease: f64) -> Option<Self> {
        let last = keyframes.len().checked_sub(1)?;
        let mean_log_zoom = keyframes.iter().map(|key| key.camera.zoom.ln()).sum::<f64>() / (last + 1) as f64;
        let pan_scale = mean_log_zoom.exp();
        let points: Vec<Point<7>> = keyframes.iter().map(|key| to_point(&key.camera, pan_scale)).collect();
        let path = Spline::through(&points);

        let (mut stops, mut moments, mut latest) = (Vec::new(), Vec::new(), (0, 0.0));
        for (index, key) in keyframes.iter().enumerate() {
            // A keyframe that needs a second and has none gets an even share of those until the next that has one.
            let next = (index..).zip(&keyframes[index..]).find_map(|(later, key)| Some((later, key.at?)));
            let leg = next
                .map_or(SECONDS_PER_LEG, |(later, at)| (at - latest.1) / (later - latest.0).max(1) as f64);
            let usual = latest.1 + leg * (index - latest.0) as f64;
            if let Some(at) = key.at.or((index == 0 || index == last || key.time.is_some()).then_some(usual))
            {
                stops.push((at, path.joints()[index]));
                moments.extend(key.time.map(|time| (at, time)));
                latest = (index, at);
            }
        }
        Some(Self { keyframes, ease, path, pan_scale, stops, ramp: Ramp::through(moments) })
    }

    /// One turn at a constant speed, which loops without a seam.
    pub(crate) fn turntable(camera: Camera, seconds: f64) -> Option<Self> {
        let turned = Camera { azimuth_deg: camera.azimuth_deg + 360.0, ..camera };
        Self::new(vec![Keyframe::new(None, camera), Keyframe::new(Some(seconds), turned)], 0.0)
    }

    /// Down from the present view, low through a scene of this radius, and out above it.
    pub(crate) fn fly_through(camera: Camera, radius: f64, seconds: f64) -> Option<Self> {
        let view = |turn_deg: f64, elevation_deg: f64, zoom: f64, aside: f64, fov_deg: f64| {
            let azimuth_deg = camera.azimuth_deg + turn_deg;
            let right = glam::DVec2::from_angle(azimuth_deg.to_radians()).extend(0.0);
            let mut view =
                Camera { azimuth_deg, elevation_deg, zoom, pivot: right * aside * radius, fov_deg };
            view.set_zoom(zoom / radius);
            view
        };
        let views = [
            camera,
            view(40.0, 20.0, 2.0, -0.15, 45.0),
            view(95.0, 9.0, 4.0, -0.2, 60.0),
            view(160.0, 28.0, 2.0, 0.0, 45.0),
            view(200.0, 65.0, 0.95, 0.0, camera.fov_deg),
        ];
        let keyframe = |(index, camera): (usize, Camera)| {
            Keyframe::new((index + 1 == views.len()).then_some(seconds), camera)
        };
        Self::new(views.into_iter().enumerate().map(keyframe).collect(), USUAL_EASE)
    }

    /// Low and wide around a scene that is fitted to the picture, which keeps all of it in view.
    pub(crate) fn fly_past(camera: Camera, seconds: f64) -> Option<Self> {
        let view = |turn_deg: f64, elevation_deg: f64, fov_deg: f64| Camera {
            azimuth_deg: camera.azimuth_deg + turn_deg,
            elevation_deg,
            zoom: 1.0,
            pivot: DVec3::ZERO,
            fov_deg,
        };
        let between = [view(40.0, 25.0, 45.0), view(95.0, 9.0, 62.0), view(160.0, 28.0, 45.0)];
        let mut keyframes =
            Vec::from_iter([camera].into_iter().chain(between).map(|view| Keyframe::new(None, view)));
        keyframes.push(Keyframe::new(Some(seconds), view(200.0, 65.0, camera.fov_deg)));
        Self::new(keyframes, USUAL_EASE)
    }

    /// Down from the present view, along a route in the camera's space just behind and above it, and back.
    pub(crate) fn ride(camera: Camera, route: &[DVec3]) -> Option<Self> {
        const SWOOP_SECONDS: f64 = 3.0;
        const SECONDS_PER_RADIUS: f64 = 3.5;
        let (last, mut azimuth_deg) = (route.len().checked_sub(1)?, camera.azimuth_deg);
        let length: f64 = route.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let seconds = (SECONDS_PER_RADIUS * length).clamp(4.0, 120.0);
        let mut keyframes = vec![Keyframe::new(None, camera)];
        for (index, &pivot) in route.iter().enumerate() {
            let ahead = (route[last.min(index + 1)] - route[index.saturating_sub(1)]).normalize_or_zero();
            if ahead.truncate().length() > 0.05 {
                // The short way around.
                azimuth_deg +=
                    ((-ahead.x).atan2(ahead.y).to_degrees() - azimuth_deg + 180.0).rem_euclid(360.0) - 180.0;
            }
            let elevation_deg = (24.0 - ahead.z.asin().to_degrees()).clamp(-80.0, 80.0);
            let at = Some(SWOOP_SECONDS + seconds * index as f64 / last.max(1) as f64);
            keyframes.push(Keyframe::new(
                at,
                Camera { azimuth_deg, elevation_deg, zoom: 3.2, pivot, fov_deg: 65.0 },
            ));
        }
        azimuth_deg = camera.azimuth_deg + 360.0 * ((azimuth_deg - camera.azimuth_deg) / 360.0).round();
        keyframes.push(Keyframe::new(Some(seconds + 2.0 * SWOOP_SECONDS), Camera { azimuth_deg, ..camera }));
        Self::new(keyframes, USUAL_EASE)
    }

    pub(crate) fn keyframes(&self) -> &[Keyframe] {
        &self.keyframes
    }

    pub(crate) fn ease(&self) -> f64 {
        self.ease
    }

    /// The flight's duration.
    pub(crate) fn seconds(&self) -> f64 {
        self.stops[self.stops.len() - 1].0
    }

    pub(crate) fn camera_at(&self, seconds: f64) -> Camera {
        to_camera(self.path.at_distance(self.distance_at(seconds)), self.pan_scale)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.ramp.is_some()
    }

    /// The simulation time at a video second, if any keyframe sets one.
    pub(crate) fn time_at(&self, seconds: f64) -> Option<f64> {
        self.ramp.as_ref().map(|ramp| ramp.time_at(seconds))
    }

    pub(crate) fn keyframe_seconds(&self) -> Vec<f64> {
        (0..self.keyframes.len()).map(|index| self.time_of(index)).collect()
    }

    /// The video second at which the flight passes a keyframe.
    pub(crate) fn time_of(&self, index: usize) -> f64 {
        let (mut early, mut late) = (self.stops[0].0, self.seconds());
        if index + 1 == self.keyframes.len() {
            return late;
        }
        let is_stop = |key: &&Keyframe| key.at.is_some() || key.time.is_some();
        if is_stop(&&self.keyframes[index]) || index == 0 {
            return self.stops[self.keyframes[1..=index].iter().filter(is_stop).count()].0;
        }
        for _ in 0..40 {
            let middle = (early + late) / 2.0;
            let short = self.distance_at(middle) < self.path.joints()[index];
            *(if short { &mut early } else { &mut late }) = middle;
        }
        early
    }

    /// A clock that starts and ends at rest, and runs at rate 1 in between.
    fn eased(&self, seconds: f64) -> f64 {
        let (start, end) = (self.stops[0].0, self.seconds());
        let (seconds, ease) = (seconds.clamp(start, end), self.ease.min((end - start) / 2.0));
        // The integral of 1 − smoothstep over what is left of the easing.
        let lost = |from_rest: f64| {
            let left = if from_rest < ease { 1.0 - from_rest / ease } else { 0.0 };
            ease * left.powi(3) * (1.0 - left / 2.0)
        };
        seconds + lost(seconds - start) - lost(end - seconds)
    }

    /// Between stops, a cubic that never runs backward .
    fn distance_at(&self, seconds: f64) -> f64 {
        let next = self.stops.partition_point(|stop| stop.0 <= seconds);
        if next == 0 || next == self.stops.len() {
            return self.stops[next.saturating_sub(1)].1;
        }
        let span = |to: usize| self.eased(self.stops[to].0) - self.eased(self.stops[to - 1].0);
        let pace = |to: usize| (self.stops[to].1 - self.stops[to - 1].1) / span(to);
        let is_leg = |to: usize| (1..self.stops.len()).contains(&to) && span(to) > 0.0;
        let slopes = [next - 1, next + 1].map(|to| is_leg(to).then(|| pace(to)));
        let ((from, start), (_, end)) = (self.stops[next - 1], self.stops[next]);
        let distance = monotone_cubic(
            [start, end],
            span(next),
            slopes,
            (self.eased(seconds) - self.eased(from)) / span(next),
        );
        if distance.is_finite() { distance } else { start }
    }
}

fn to_point(camera: &Camera, pan_scale: f64) -> Point<7> {
    let [x, y, z] = (camera.pivot * pan_scale).to_array();
    let [azimuth, elevation] = [camera.azimuth_deg, camera.elevation_deg].map(f64::to_radians);
    [azimuth, elevation, camera.zoom.ln(), x, y, z, camera.fov_deg.to_radians()]
}

fn to_camera([azimuth, elevation, log_zoom, x, y, z, fov]: Point<7>, pan_scale: f64) -> Camera {
    let camera = Camera {
        azimuth_deg: azimuth.to_degrees(),
        elevation_deg: elevation.to_degrees(),
        zoom: log_zoom.exp(),
        pivot: DVec3::new(x, y, z) / pan_scale,
        fov_deg: fov.to_degrees(),
    };
    camera.within_limits()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOME: Camera =
        Camera { azimuth_deg: 0.0, elevation_deg: 30.0, zoom: 1.0, pivot: DVec3::ZERO, fov_deg: 30.0 };

    fn flight(keys: &[(Option<f64>, f64, f64)]) -> Flight {
        let key = |&(at, azimuth_deg, elevation_deg)| Keyframe {
            at,
            time: None,
            camera: Camera { azimuth_deg, elevation_deg, ..HOME },
        };
        Flight::new(keys.iter().map(key).collect(), 1.0).unwrap()
    }

    fn speed(flight: &Flight, seconds: f64) -> f64 {
        let [a, b] = [seconds - 1e-4, seconds + 1e-4].map(|seconds| flight.camera_at(seconds));
        (a.azimuth_deg - b.azimuth_deg).hypot(a.elevation_deg - b.elevation_deg) / 2e-4
    }

    #[test]
    fn unevenly_spaced_keyframes_are_flown_at_one_speed_between_two_eases() {
        let flight =
            flight(&[(None, 0.0, 0.0), (None, 5.0, 3.0), (None, 90.0, 60.0), (Some(10.0), 200.0, 0.0)]);
        let cruise = speed(&flight, 5.0);
        assert!((10..=90).all(|tenth| (speed(&flight, f64::from(tenth) / 10.0) / cruise - 1.0).abs() < 1e-4));
        assert!(speed(&flight, 0.01).max(speed(&flight, 9.99)) < 1e-3 * cruise);
        assert!((speed(&flight, 0.5) / cruise - 0.5).abs() < 1e-3);
        for (index, key) in flight.keyframes().iter().enumerate() {
            assert!(
                (flight.camera_at(flight.time_of(index)).azimuth_deg - key.camera.azimuth_deg).abs() < 1e-6
            );
        }
    }

    #[test]
    fn timed_keyframes_are_met_with_no_jolt_and_a_repeated_one_holds() {
        let keys = [(0.0, 0.0), (2.0, 100.0), (8.0, 130.0), (9.0, 130.0), (9.0, 150.0), (12.0, 170.0)];
        let flight = flight(&keys.map(|(at, azimuth)| (Some(at), azimuth, 0.0)));
        for (at, azimuth) in [(2.0, 100.0), (8.0, 130.0), (8.5, 130.0), (9.0, 150.0), (99.0, 170.0)] {
            assert!((flight.camera_at(at).azimuth_deg - azimuth).abs() < 1e-6, "{at}");
        }
        assert!((speed(&flight, 1.999) / speed(&flight, 2.001) - 1.0).abs() < 0.05);
    }

    #[test]
    fn a_turntable_turns_evenly_all_the_way() {
        let flight = Flight::turntable(HOME, 12.0).unwrap();
        assert!(
            (0..=12).all(|s| (flight.camera_at(s.into()).azimuth_deg - 30.0 * f64::from(s)).abs() < 1e-6)
        );
    }
}
