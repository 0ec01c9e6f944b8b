//! The user's requests from the panel, a tool or a drag. The interface turns them into commands.

use super::actions::Action;
use super::playlist::PlaylistEdit;
use super::recorder::Options;
use super::worker::Touch;
use crate::base::change::{Change, Command, Side};
use crate::base::error::Error;
use crate::base::objects::Object;
use crate::base::params::Value;
use crate::director::Request;
use crate::view::storyboard::Title;
use crate::view::touch::{Cone, Throw, ThrowScale};
use std::path::PathBuf;

pub(super) enum Intent {
    Set(&'static str, Value),
    Change(Change),
    /// A command that cannot be undone.
    Command(Command),
    Action(Action),
    WindowRequest(WindowRequest),
    Open(Request),
    Save(PathBuf),
    SavePlots(PathBuf),
    /// A table of measured points, to lay over the rotation curve.
    OpenMeasured(PathBuf),
    Touch(Touch, Cone),
    /// The side of a comparison that changes go to, or both.
    Target(Option<Side>),
    /// The timeline is held at this simulation time.
    Scrub(f64),
    Retitle(usize, Title),
    /// An edit of the scene's objects, which are these afterward.
    Arrange(Vec<Object>),
    Throw(Throw, ThrowScale),
    Playlist(PlaylistEdit),
    /// The accuracy plots start again from now.
    MeasureAfresh,
    ChooseColumns,
    ShowError(Error),
}

/// A request that only the window can carry out, and not the worker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum WindowRequest {
    Record(Options),
    CancelFilm,
    /// The answers to the offer to restore a window that closed unexpectedly.
    Restore,
    StartAfresh,
    Quit,
}
