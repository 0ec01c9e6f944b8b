//! The edits of the playlist that the user is putting together.

use crate::director::Playlist;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PlaylistEdit {
    /// Adds the scene as it is now, with its keyframes and titles.
    Add,
    /// Opens a clip, to look at or to change.
    Open(usize),
    Remove(usize),
    /// Swaps a clip with the one before it.
    MoveUp(usize),
    Seconds(usize, f64),
    Fade(f64),
    Loops(bool),
    Play,
    Record,
    ChoosePath,
    Save(PathBuf),
}

impl PlaylistEdit {
    /// Makes an edit that needs nothing but the playlist.
    pub(super) fn apply(&self, playlist: &mut Playlist) {
        match *self {
            Self::Remove(index) => drop(playlist.clips.remove(index)),
            Self::MoveUp(index) => playlist.clips.swap(index, index.saturating_sub(1)),
            Self::Seconds(index, seconds) => playlist.clips[index].seconds = Some(seconds),
            Self::Fade(seconds) => playlist.fade = seconds,
            Self::Loops(loops) => playlist.loops = loops,
            Self::Add | Self::Open(_) | Self::Play | Self::Record | Self::ChoosePath | Self::Save(_) => {}
        }
    }
}
