//! What a video shows when: the camera's flight, and the titles.

use crate::base::error::{Error, Result};
use crate::base::piecewise_linear::Graph;
use crate::base::text;
use crate::view::flight::Flight;

pub(crate) const MOST_TITLES: usize = 1000;
/// The seconds that a title lasts unless it says so, and in which it comes and goes.
pub(crate) const USUAL_TITLE_SECONDS: f64 = 3.0;
const FADE_SECONDS: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TitlePlace {
    Top,
    Middle,
    #[default]
    Bottom,
}

impl TitlePlace {
    pub(crate) const ALL: [Self; 3] = [Self::Top, Self::Middle, Self::Bottom];

    pub(crate) fn key(self) -> &'static str {
        ["top", "middle", "bottom"][self as usize]
    }

    pub(crate) fn parse(typed: &str) -> Result<Self> {
        let place = Self::ALL.into_iter().find(|place| place.key().eq_ignore_ascii_case(typed.trim()));
        place.ok_or_else(|| {
            Error::input(format!("place must be top, middle or bottom, not {}", text::quoted(typed)))
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Title {
    pub(crate) text: String,
    /// In video seconds.
    pub(crate) start: f64,
    pub(crate) end: f64,
    pub(crate) place: TitlePlace,
}

impl Title {
    /// A title that starts with the video is there in its first frame, which is the one that players show.
    fn opacity(&self, seconds: f64) -> f32 {
        let fade = FADE_SECONDS.min((self.end - self.start) / 2.0);
        let since_start = if self.start == 0.0 { fade } else { seconds - self.start };
        let share = (since_start.min(self.end - seconds) / fade).clamp(0.0, 1.0) as f32;
        share * share * (3.0 - 2.0 * share)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Storyboard {
    pub(crate) flight: Option<Flight>,
    pub(crate) titles: Vec<Title>,
}

impl Storyboard {
    /// The video seconds until the last keyframe or the end of the last title.
    pub(crate) fn seconds(&self) -> f64 {
        self.titles
            .iter()
            .map(|title| title.end)
            .fold(self.flight.as_ref().map_or(0.0, Flight::seconds), f64::max)
    }

    /// Moves the titles with the keyframes, which were at these seconds before. A title past the flight's end stays.
    pub(crate) fn carry_titles(&mut self, before: &[f64]) {
        let Some((flight, &end)) = self.flight.as_ref().zip(before.last()) else { return };
        let moved = Graph::new(before.iter().copied().zip(flight.keyframe_seconds()));
        for title in self
            .titles
            .iter_mut()
            .filter(|title| title.end <= end && moved.at(title.end) > moved.at(title.start))
        {
            (title.start, title.end) = (moved.at(title.start), moved.at(title.end));
        }
    }

    /// Whether keyframes set the simulation time.
    pub(crate) fn is_timed(&self) -> bool {
        self.flight.as_ref().is_some_and(Flight::is_timed)
    }
}

/// What is laid over one frame of a video because of its place in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TitleOverlay {
    pub(crate) caption_opacity: f32,
    /// The titles that show, each with its opacity.
    pub(crate) titles: Vec<(Title, f32)>,
    /// How far the whole picture has faded to black.
    pub(crate) darkness: f32,
}

impl Default for TitleOverlay {
    fn default() -> Self {
        Self::at(&[], 0.0)
    }
}

impl TitleOverlay {
    pub(crate) fn at(titles: &[Title], seconds: f64) -> Self {
        let shown = titles.iter().filter(|title| title.opacity(seconds) > 0.0);
        let titles = shown.map(|title| (title.clone(), title.opacity(seconds))).collect();
        Self { caption_opacity: 1.0, titles, darkness: 0.0 }
    }
}
