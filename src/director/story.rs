//! A ready-made storyboard of a run: from the start through each of its events, and then slowly around the result.

use super::Run;
use super::origin::Origin;
use crate::analysis::{EventKind, Story};
use crate::base::bodies::Ranked;
use crate::base::text;
use crate::scenes::custom;
use crate::view::camera::Camera;
use crate::view::fit;
use crate::view::flight::{Flight, Keyframe, USUAL_EASE};
use crate::view::storyboard::{Storyboard, Title, TitlePlace};
use glam::DVec3;
use std::ops::Range;

pub(crate) const USUAL_SECONDS: f64 = 15.0;
/// The share of the video that leads up to the last event, and the share of the run's time that the rest adds.
const LEAD: f64 = 0.68;
const AFTERMATH: f64 = 0.16;
/// The camera turns by this many degrees up to the last event, and by the second number after it.
const TURNS_DEG: (f64, f64) = (20.0, 65.0);
const LAST_ELEVATION_DEG: f64 = 32.0;
/// A merged galaxy is framed to so many times the radius that holds this share of the stars, and its faint tails are let go.
const BODY: (f64, f64) = (1.1, 0.7);
const MOST_ZOOM: f64 = 5.0;
/// The share of the video that a title lasts at most.
const TITLE_SHARE: f64 = 0.17;
/// The number of moments that the roll is chosen for.
const SHOTS: u8 = 16;
/// The parts of an upright video's height that a title takes at each place, and the share of the stars that it may cover.
const TITLE_BANDS: [Range<f64>; 3] = [0.12..0.2, 0.46..0.54, 0.8..0.88];
const MOST_COVERED: f64 = 0.04;

/// The zoom at which the body of a merged galaxy fills a picture that is fitted to all of its stars.
fn zoom_on_body(story: &Story, time: f64) -> f64 {
    let radii = Ranked::new(story.stars_at(time).iter().map(|star| star.length().into()));
    (radii.at(0.98) / (BODY.0 * radii.at(BODY.1))).clamp(1.0, MOST_ZOOM)
}

fn flight(story: &Story, [start, end]: [f64; 2], camera: Camera, seconds: f64) -> Option<Flight> {
    use EventKind::{Bar, FirstPass, Merger, WidestSeparation};
    let of_note = story
        .events()
        .iter()
        .filter(|event| [Bar, FirstPass, WidestSeparation, Merger].contains(&event.kind));
    let mut beats = Vec::from_iter(of_note.map(|event| text::rounded(event.time, 5)));
    let has_merged = story.events().iter().any(|event| event.kind == Merger);
    if !has_merged {
        beats.retain(|&time| time < start + 0.9 * (end - start));
        beats.push(end);
    }
    let last = beats[beats.len() - 1];
    let view = |turn_deg: f64| Camera {
        azimuth_deg: (camera.azimuth_deg + turn_deg).round(),
        zoom: 1.0,
        pivot: DVec3::ZERO,
        ..camera
    };
    // A beat's place lies between an even one and that of its time, so that what is brief is slowed down.
    let key = |(number, &time): (usize, &f64)| {
        let share = (number as f64 / beats.len() as f64).midpoint((time - start) / (last - start));
        Keyframe {
            at: Some(text::to_multiple(LEAD * share * seconds, 0.1)),
            time: Some(time),
            camera: view(share * TURNS_DEG.0),
        }
    };
    let mut keyframes = Vec::from_iter([start].iter().chain(&beats).enumerate().map(key));
    let time = text::rounded(last + AFTERMATH * (last - start), 9);
    let zoom = if has_merged { text::rounded(zoom_on_body(story, time), 2) } else { 1.2 };
    keyframes[beats.len()].camera.zoom = if has_merged { text::rounded(zoom.powf(0.8), 2) } else { 1.0 };
    let elevation_deg = LAST_ELEVATION_DEG.copysign(camera.elevation_deg);
    keyframes.push(Keyframe {
        at: Some(seconds),
        time: Some(time),
        camera: Camera { elevation_deg, zoom, ..view(TURNS_DEG.0 + TURNS_DEG.1) },
    });
    Flight::new(keyframes, USUAL_EASE)
}

fn titles(name: String, story: &Story, flight: &Flight) -> Vec<Title> {
    let seconds = flight.seconds();
    let title = |text: String, start: f64| {
        let end = text::to_multiple(start + TITLE_SHARE * seconds, 0.1).min(seconds);
        Title { text, start, end, place: TitlePlace::Bottom }
    };
    let mut titles = vec![title(name, 0.0)];
    for event in story.events().iter().filter(|event| event.kind != EventKind::SecondPass) {
        let mut moments = (0..90).map(|percent| f64::from(percent) / 100.0 * seconds);
        let Some(at) = moments.find(|&at| flight.time_at(at) >= Some(event.time)) else { continue };
        // A title comes up a little before its event, and waits until the one before it has been read.
        let before = titles.len() - 1;
        let start = text::to_multiple(
            (at - 0.04 * seconds).max(titles[before].start + 0.65 * TITLE_SHARE * seconds),
            0.1,
        );
        if start < at + 0.08 * seconds && start < 0.92 * seconds {
            titles[before].end = titles[before].end.min(start);
            titles.push(title(event.kind.label().to_owned(), start));
        }
    }
    titles
}

/// The storyboard of a run up to the latest time that it has reached.
pub(crate) fn storyboard(run: &Run, camera: Camera, seconds: f64) -> Storyboard {
    let (none, span) = (Story::default(), run.span());
    let story = run.story().unwrap_or(&none);
    let name = match run.source().origin {
        Origin::Scene(scene) if scene.name == custom::SCENE.name => "A close encounter".to_owned(),
        Origin::Scene(scene) => scene.title.to_owned(),
        Origin::Data(_) => {
            run.source().file.source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        }
    };
    let flight =
        flight(story, [span.start().max(0.0), story.end().unwrap_or(0.0).max(*span.end())], camera, seconds);
    Storyboard { titles: flight.as_ref().map_or(Vec::new(), |flight| titles(name, story, flight)), flight }
}

/// The stars at a second of a flight that sets the time, brought to about the size of the view, and the camera then.
fn shot(story: &Story, flight: &Flight, seconds: f64) -> Option<(Vec<DVec3>, Camera)> {
    let stars = story.stars_at(flight.time_at(seconds)?);
    let radius = Ranked::new(stars.iter().map(|star| star.length().into())).at(0.98);
    (radius > 0.0)
        .then(|| (stars.iter().map(|star| star.as_dvec3() / radius).collect(), flight.camera_at(seconds)))
}

/// The roll at which such a flight fills a video best, over the moments that it shows as a whole.
pub(crate) fn best_roll(story: &Story, flight: &Flight, size: [u32; 2]) -> Option<f64> {
    let moments = (0..SHOTS).map(|number| flight.seconds() * f64::from(number) / f64::from(SHOTS));
    let shots = Vec::from_iter(
        moments.filter_map(|at| shot(story, flight, at)).filter(|(_, camera)| camera.zoom < 1.5),
    );
    (!shots.is_empty()).then(|| {
        fit::best_roll(&Vec::from_iter(shots.iter().map(|(outline, camera)| (&outline[..], *camera))), size)
    })
}

/// Moves titles off the galaxies, which in an upright video reach to the bottom.
pub(crate) fn place_titles(storyboard: &mut Storyboard, story: &Story, size: [u32; 2]) {
    let Some(flight) = storyboard.flight.as_ref().filter(|_| size[0] < size[1]) else { return };
    let roll_deg = best_roll(story, flight, size).unwrap_or(0.0);
    for title in &mut storyboard.titles {
        let moments = [0.0, 0.25, 0.5].map(|share| title.start + share * (title.end - title.start));
        let shots = moments.into_iter().filter_map(|at| shot(story, flight, at));
        let depths = Vec::from_iter(
            shots.flat_map(|(outline, camera)| fit::depths(&outline, &camera, roll_deg, size)),
        );
        let covered = |place: TitlePlace| {
            let band = &TITLE_BANDS[place as usize];
            depths.iter().filter(|&depth| band.contains(depth)).count() as f64 / depths.len() as f64
        };
        let clearest = TitlePlace::ALL.into_iter().min_by(|&a, &b| covered(a).total_cmp(&covered(b)));
        if covered(title.place) > MOST_COVERED {
            title.place = clearest.unwrap_or(title.place);
        }
    }
}
