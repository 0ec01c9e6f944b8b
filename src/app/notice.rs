//! Messages from other threads for the window to show.

use crate::base::error::Error;
use crate::base::text;
use crate::director::{Request, SceneFile};
use crate::view::storyboard::Storyboard;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Notice {
    Problem(String),
    /// A source that could be opened with the error's remedy.
    Curable(Request, Error),
    Saved(Saved),
    /// The storyboard of the run, as it was asked for.
    Story(Box<Storyboard>),
    /// The scene file of the whole run, as it was asked for.
    Scripted(ScriptUse, Box<SceneFile>),
    /// The processor has taken over from the GPU, perhaps for a source that is still opening.
    Fallback(String),
}

/// What the scene file of a whole run is wanted for, with the seconds that it is to last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ScriptUse {
    Film(f64),
    Clip(f64),
}

impl Notice {
    pub(super) fn refusal(error: Error, request: Option<Request>) -> Self {
        match request.filter(|_| error.remedy().is_some()) {
            Some(request) => Self::Curable(request, error),
            None => error.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Saved {
    pub(super) path: PathBuf,
    pub(super) about: String,
    /// Whether the system is likely to have a program that opens it.
    pub(super) opens: bool,
    /// The command line that renders the recording's take again.
    pub(super) render_again: Option<String>,
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        Self::Problem(error.to_string())
    }
}

impl Saved {
    /// A file that is no picture or video.
    pub(super) fn plain(path: PathBuf, about: String) -> Self {
        Self { path, about, opens: false, render_again: None }
    }

    /// Adds the file's size.
    pub(super) fn weighed(mut self) -> Self {
        if let Some(file) = self.path.metadata().ok().filter(std::fs::Metadata::is_file) {
            self.about += &format!(", {}", text::file_size(file.len()));
        }
        self
    }
}
