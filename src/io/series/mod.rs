//! Bodies at a row of times: the numbered files of a folder, or a trajectory in one file.

mod folder;
mod names;

pub(crate) use names::{lone_snapshot, pattern_around};

use super::{Cosmology, Loaded, Opened, Reading, Snapshot, Trajectory};
use crate::base::bodies::Bodies;
use crate::base::error::{Error, Result};
use folder::Folder;
use names::Search;
use std::path::{Path, PathBuf};

pub(crate) enum Series {
    Folder(Box<Folder>),
    Trajectory(Box<Trajectory>),
    /// A single snapshot that is shown but cannot be run. The caller holds its bodies.
    Still(Snapshot),
}

impl Series {
    /// Whether a path names numbered files and not one file.
    pub(crate) fn is_meant(path: &Path) -> bool {
        Search::of(path).is_some()
    }

    /// Opens numbered files. The first snapshot comes with them, and its `about` has any warnings.
    pub(crate) fn open(path: &Path, reading: &Reading<'_>) -> Result<(Self, Loaded)> {
        Folder::open(path, reading).map(|(folder, first)| (Self::Folder(Box::new(folder)), first))
    }

    /// Looks at the snapshots, in order of time. There is at least one.
    pub(crate) fn with<T>(&self, look: impl FnOnce(&[Snapshot]) -> T) -> T {
        match self {
            Self::Folder(folder) => folder.with(look),
            Self::Trajectory(trajectory) => look(trajectory.snapshots()),
            Self::Still(snapshot) => look(std::slice::from_ref(snapshot)),
        }
    }

    pub(crate) fn read(&self, index: usize) -> Result<Bodies> {
        match self {
            Self::Folder(folder) => Ok(folder.read(&folder.with(|all| all[index].clone()))?.bodies),
            Self::Trajectory(trajectory) => Ok(trajectory.snapshot(index)?.0),
            Self::Still(_) => Err(Error::failure("a still has no other snapshot")),
        }
    }

    /// The expansion at the last file that is not after this time.
    pub(crate) fn cosmology_at(&self, time: f64) -> Option<Cosmology> {
        let path = self.with(|all| all.iter().rfind(|own| own.time <= time).map(|own| own.path.clone()))?;
        let Opened::Layout(layout) = super::open(&path, &Reading::default()).ok()? else { return None };
        layout.about.stated.cosmology
    }

    /// The files of a folder that have been taken in.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        if let Self::Folder(folder) = self { folder.files() } else { Vec::new() }
    }

    pub(crate) fn trajectory(&self) -> Option<&Trajectory> {
        if let Self::Trajectory(trajectory) = self { Some(trajectory) } else { None }
    }

    /// The series' unit of time, measured in the unit of time of its velocities, if that is known.
    pub(crate) fn time_scale(&self) -> Option<f64> {
        match self {
            Self::Folder(folder) => folder.is_timed.then_some(1.0),
            Self::Trajectory(trajectory) => Some(trajectory.time_scale()),
            Self::Still(_) => None,
        }
    }

    /// Takes in files that have been finished since the last look. True if there were any.
    pub(crate) fn look_for_more(&self) -> bool {
        matches!(self, Self::Folder(folder) if folder.look_for_more())
    }
}
