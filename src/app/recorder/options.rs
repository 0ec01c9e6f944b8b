//! How the user wants recordings made. The choices live in the preferences, under their names.

use crate::app::preferences::Preferences;
use crate::video::{self, Choice, Format, Quality};

/// A row of the Recording section. The first name is the default.
pub(in crate::app) struct Setting {
    key: &'static str,
    pub(in crate::app) label: &'static str,
    pub(in crate::app) help: &'static str,
    pub(in crate::app) names: &'static [&'static str],
}

const FORMAT: Setting = Setting {
    key: "record.format",
    label: "Format",
    help: "An MP4 to post, a small looping GIF, or a folder of PNGs for an editor.",
    names: &["MP4", "GIF", "PNGs"],
};
const SIZE: Setting = Setting {
    key: "record.size",
    label: "Size",
    help: "The window's size, 1920×1080, 1080×1080 or 1080×1920. Pictures have it too, and a GIF has its shape.",
    names: &["Window", "1080p", "Square", "9:16"],
};
const LENGTH: Setting = Setting {
    key: "record.length",
    label: "Length",
    help: "In seconds of video, however long they take to make. With Any, it goes on until you stop it.",
    names: &["Any", "5 s", "10 s", "20 s", "60 s"],
};
const RATE: Setting = Setting {
    key: "record.fps",
    label: "Rate",
    help: "Frames in a second of video.",
    names: &["30 fps", "60 fps"],
};
const QUALITY: Setting = Setting {
    key: "record.quality",
    label: "Quality",
    help: "Standard is small enough to post. High is for editing.",
    names: &["Standard", "High"],
};
const ENCODER: Setting = Setting {
    key: "record.encoder",
    label: "Encoder",
    help: "The ffmpeg on this computer makes smaller files, and sizes past 4K.",
    names: &["ffmpeg", "Built in"],
};

impl Setting {
    pub(in crate::app) fn chosen(&self, preferences: &Preferences) -> usize {
        self.names.iter().position(|&name| preferences.choice(self.key) == Some(name)).unwrap_or(0)
    }

    pub(in crate::app) fn choose(&self, index: usize, preferences: &mut Preferences) {
        preferences.choose(self.key, self.names[index]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct Options {
    pub(super) format: Format,
    /// `None` is the window's.
    pub(in crate::app) size: Option<[u32; 2]>,
    pub(in crate::app) seconds: Option<f64>,
    pub(in crate::app) fps: u32,
    pub(super) quality: Quality,
    pub(in crate::app) with_panel: bool,
}

impl Options {
    pub(in crate::app) fn of(preferences: &Preferences) -> Self {
        let encoder = [Choice::Auto, Choice::BuiltIn][ENCODER.chosen(preferences)];
        let format =
            [Format::Mp4(encoder), Format::Gif, Format::Series { first: 0 }][FORMAT.chosen(preferences)];
        let size =
            [None, Some([1920, 1080]), Some([1080, 1080]), Some([1080, 1920])][SIZE.chosen(preferences)];
        let with_panel = preferences.get().records_panel;
        Self {
            format,
            size: size.filter(|_| !with_panel),
            seconds: [None, Some(5.0), Some(10.0), Some(20.0), Some(60.0)][LENGTH.chosen(preferences)],
            fps: if format == Format::Gif { video::GIF_FPS } else { [30, 60][RATE.chosen(preferences)] },
            quality: [Quality::Standard, Quality::High][QUALITY.chosen(preferences)],
            with_panel,
        }
    }

    pub(in crate::app) fn show_panel(preferences: &mut Preferences, shown: bool) {
        preferences.edit(|stored| stored.records_panel = shown);
    }

    /// The choices that are not the usual ones, such as `GIF · 5 s`. A flight has its own length.
    pub(in crate::app) fn summary(preferences: &Preferences, flight_seconds: Option<f64>) -> String {
        let with_panel = preferences.get().records_panel;
        let rows = [(&FORMAT, true), (&SIZE, !with_panel), (&LENGTH, flight_seconds.is_none())];
        let settings = rows.into_iter().filter(|row| row.1).map(|row| row.0);
        let flight =
            flight_seconds.map(|seconds| format!("{} s flight", crate::base::text::brief(seconds, 3)));
        let unusual = settings.filter_map(|setting| {
            Some(setting.chosen(preferences)).filter(|&index| index > 0).map(|index| setting.names[index])
        });
        unusual
            .chain(flight.as_deref())
            .chain(with_panel.then_some("panel"))
            .collect::<Vec<&str>>()
            .join(" · ")
    }

    /// The settings that apply to the chosen format.
    pub(in crate::app) fn settings(&self) -> impl Iterator<Item = &'static Setting> {
        let has_choice = matches!(self.format, Format::Mp4(_)) && video::has_two_mp4_encoders();
        let rows = [
            (&FORMAT, true),
            (&SIZE, !self.with_panel),
            (&LENGTH, true),
            (&RATE, self.format != Format::Gif),
            (&QUALITY, !matches!(self.format, Format::Series { .. })),
            (&ENCODER, has_choice),
        ];
        rows.into_iter().filter(|row| row.1).map(|row| row.0)
    }
}
