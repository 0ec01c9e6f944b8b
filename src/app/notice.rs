//! Messages from other threads for the window to show.

use crate::base::error::Error;
use crate::base::text;
use crate::director::Request;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Notice {
    Problem(String),
    /// A source that could be opened with the error's remedy.
    Curable(Request, Error),
    Saved(Saved),
    /// The processor has taken over from the GPU, perhaps for a source that is still opening.
    Fallback(String),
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
    /// Adds the file's size.
    pub(super) fn weighed(mut self) -> Self {
        if let Some(file) = self.path.metadata().ok().filter(std::fs::Metadata::is_file) {
            self.about += &format!(", {}", text::file_size(file.len()));
        }
        self
    }
}
