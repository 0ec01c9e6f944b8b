//! How the user wants recordings made. The choices live in the preferences, under their names.

use crate::app::preferences::Preferences;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::video::{self, Choice, Format, Quality};

/// A row of the Recording section.
pub(in crate::app) struct Setting {
    key: &'static str,
    pub(in crate::app) label: &'static str,
    pub(in crate::app) help: &'static str,
    pub(in crate::app) names: &'static [&'static str],
    /// The index of the default.
    usual: usize,
}

const FORMAT: Setting = Setting {
    key: "record.format",
    label: "Format",
    help: "An MP4 to post, a small looping GIF, or a folder of PNGs for an editor.",
    names: &["MP4", "GIF", "PNGs"],
    usual: 0,
};
const SHAPE: Setting = Setting {
    key: "record.size",
    label: "Shape",
    help: "The window's own size, a wide, square or upright video, or a size that you type. Pictures have it too.",
    names: &["Window", "16:9", "1:1", "9:16", "Other"],
    usual: 0,
};
const RESOLUTION: Setting = Setting {
    key: "record.resolution",
    label: "Size",
    help: "The shorter side has 720, 1,080 or 2,160 pixels.",
    names: &["720p", "1080p", "4K"],
    usual: 1,
};
const OTHER_SIZE: &str = "record.other_size";
const LENGTH: Setting = Setting {
    key: "record.length",
    label: "Length",
    help: "In seconds of video, however long they take to make. With Any, it goes on until you stop it.",
    names: &["Any", "5 s", "10 s", "15 s", "20 s", "60 s"],
    usual: 0,
};
const RATE: Setting = Setting {
    key: "record.fps",
    label: "Rate",
    help: "Frames in a second of video.",
    names: &["30 fps", "60 fps"],
    usual: 0,
};
const QUALITY: Setting = Setting {
    key: "record.quality",
    label: "Quality",
    help: "Standard is small enough to post. High is for editing.",
    names: &["Standard", "High"],
    usual: 0,
};
const ENCODER: Setting = Setting {
    key: "record.encoder",
    label: "Encoder",
    help: "The ffmpeg on this computer makes smaller files, and sizes past 4K.",
    names: &["ffmpeg", "Built in"],
    usual: 0,
};

impl Setting {
    pub(in crate::app) fn is_shape(&self) -> bool {
        self.key == SHAPE.key
    }

    pub(in crate::app) fn chosen(&self, preferences: &Preferences) -> usize {
        self.names.iter().position(|&name| preferences.choice(self.key) == Some(name)).unwrap_or(self.usual)
    }

    pub(in crate::app) fn choose(&self, index: usize, preferences: &mut Preferences) {
        preferences.choose(self.key, self.names[index]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct Options {
    pub(super) format: Format,
    /// `None` stands for the window's size.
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
        let short = [720, 1080, 2160][RESOLUTION.chosen(preferences)];
        let shapes =
            [[short * 16 / 9, short], [short; 2], [short, short * 16 / 9], Self::other_size(preferences)];
        let size = SHAPE.chosen(preferences).checked_sub(1).map(|shape| shapes[shape]);
        let with_panel = preferences.get().records_panel;
        Self {
            format,
            size: size.filter(|_| !with_panel),
            seconds: [None, Some(5.0), Some(10.0), Some(15.0), Some(20.0), Some(60.0)]
                [LENGTH.chosen(preferences)],
            fps: if format == Format::Gif { video::GIF_FPS } else { [30, 60][RATE.chosen(preferences)] },
            quality: [Quality::Standard, Quality::High][QUALITY.chosen(preferences)],
            with_panel,
        }
    }

    fn other_size(preferences: &Preferences) -> [u32; 2] {
        preferences
            .choice(OTHER_SIZE)
            .and_then(|typed| text::picture_size(typed).ok())
            .unwrap_or([1080, 1350])
    }

    /// The size that can be typed, if that is the chosen shape.
    pub(in crate::app) fn typed_size(preferences: &Preferences) -> Option<[u32; 2]> {
        (SHAPE.chosen(preferences) + 1 == SHAPE.names.len() && !preferences.get().records_panel)
            .then(|| Self::other_size(preferences))
    }

    pub(in crate::app) fn type_size(preferences: &mut Preferences, typed: &str) -> Result<()> {
        let [width, height] = text::picture_size(typed).map_err(Error::input)?;
        preferences.choose(OTHER_SIZE, &format!("{width}x{height}"));
        Ok(())
    }

    fn has_resolution(preferences: &Preferences) -> bool {
        Self::of(preferences).size.is_some() && Self::typed_size(preferences).is_none()
    }

    pub(in crate::app) fn show_panel(preferences: &mut Preferences, shown: bool) {
        preferences.edit(|stored| stored.records_panel = shown);
    }

    /// The choices that are not the usual ones, such as `GIF · 5 s`. A flight has its own length.
    pub(in crate::app) fn summary(preferences: &Preferences, flight_seconds: Option<f64>) -> String {
        let with_panel = preferences.get().records_panel;
        let rows = [
            (&FORMAT, true),
            (&SHAPE, !with_panel),
            (&RESOLUTION, Self::has_resolution(preferences)),
            (&LENGTH, flight_seconds.is_none()),
        ];
        let settings = rows.into_iter().filter(|row| row.1).map(|row| row.0);
        let flight = flight_seconds.map(|seconds| format!("{} s flight", text::brief(seconds, 3)));
        let unusual = settings.filter_map(|setting| {
            Some(setting.chosen(preferences))
                .filter(|&index| index != setting.usual)
                .map(|index| setting.names[index])
        });
        unusual
            .chain(flight.as_deref())
            .chain(with_panel.then_some("panel"))
            .collect::<Vec<&str>>()
            .join(" · ")
    }

    /// The settings that apply to the chosen format.
    pub(in crate::app) fn settings(
        &self,
        preferences: &Preferences,
    ) -> impl Iterator<Item = &'static Setting> + use<> {
        let has_choice = matches!(self.format, Format::Mp4(_)) && video::has_two_mp4_encoders();
        let rows = [
            (&FORMAT, true),
            (&SHAPE, !self.with_panel),
            (&RESOLUTION, Self::has_resolution(preferences)),
            (&LENGTH, true),
            (&RATE, self.format != Format::Gif),
            (&QUALITY, !matches!(self.format, Format::Series { .. })),
            (&ENCODER, has_choice),
        ];
        rows.into_iter().filter(|row| row.1).map(|row| row.0)
    }
}
