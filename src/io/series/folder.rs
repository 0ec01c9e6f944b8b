//! Snapshots of one run, in a folder that another program may still be writing to.

use super::names::{Name, Search};
use crate::base::error::{Error, Remedy, Result};
use crate::base::progress;
use crate::io::binary::read_at;
use crate::io::{self, Loaded, Opened, Reading, Snapshot};
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// A text that has ended in the middle of a line for this long was saved that way.
const ABANDONED: Duration = Duration::from_secs(60);

pub(crate) struct Folder {
    search: Search,
    columns: Option<String>,
    stride: u64,
    /// Whether the files state their times. Otherwise the numbers in their names are used.
    pub(super) is_timed: bool,
    listing: Mutex<Listing>,
}

#[derive(Default)]
struct Listing {
    /// The name that the snapshots share. It is unknown while a job has only its initial conditions.
    family: Option<String>,
    /// The snapshots in order of time. The list only grows.
    snapshots: Vec<Snapshot>,
    /// Whether the first file ends its last line, as any other whole one then does.
    ends_lines: bool,
    /// The files that have been dealt with.
    settled: HashSet<PathBuf>,
    /// The files that may still be being written, with their last size and modification time.
    growing: HashMap<PathBuf, Option<(u64, SystemTime)>>,
}

/// The information in a snapshot's header.
struct SnapshotHeader {
    time: Option<f64>,
    /// The snapshot's files, which are several for a set.
    files: Vec<PathBuf>,
    /// A text that stops in the middle of a line.
    is_ragged: bool,
}

fn glance(path: &Path, columns: Option<&str>) -> Result<SnapshotHeader> {
    Ok(
        match io::open(path, &Reading { columns, ..Reading::default() })
            .map_err(|error| error.within(path.display()))?
        {
            Opened::Layout(layout) => SnapshotHeader {
                time: layout.about.stated.time.filter(|time| time.is_finite()),
                files: layout.files,
                is_ragged: false,
            },
            Opened::Table(table) => {
                let text = table.text;
                let end = File::open(path).ok().and_then(|mut file| {
                    read_at(&mut file, path.metadata().ok()?.len().checked_sub(1)?, 1).ok()
                });
                let is_ragged = !text.is_packed && end.is_none_or(|end| !matches!(end[0], b'\n' | b'\r' | 0));
                let is_fresh = path
                    .metadata()
                    .and_then(|file| file.modified())
                    .is_ok_and(|then| then.elapsed().unwrap_or_default() < ABANDONED);
                if !text
                    .head
                    .lines()
                    .any(|line| line.bytes().any(|byte| byte.is_ascii_digit()) && !line.starts_with('#'))
                {
                    return Err(Error::input(format!("{}: it has no rows", path.display())));
                }
                SnapshotHeader { time: None, files: vec![path.to_owned()], is_ragged: is_ragged && is_fresh }
            }
        },
    )
}

impl Folder {
    /// Opens a series and loads its first snapshot, whose `about` gets the warnings.
    pub(super) fn open(path: &Path, reading: &Reading<'_>) -> Result<(Self, Loaded)> {
        let no_snapshots = || {
            Error::input(format!(
                "{} holds no numbered snapshots; name a file, or a folder with files such as snapshot_000.hdf5",
                path.display()
            ))
        };
        let search = Search::of(path).ok_or_else(no_snapshots)?;
        let families = search.families().into_iter().map(|(family, paths)| (Some(family), paths));
        let mut first_error = None;
        for (family, paths) in families.chain(search.start().map(|start| (None, vec![start]))) {
            // A bad file among the first is left out like any other.
            let start =
                paths.iter().take(4).position(|path| glance(path, reading.columns).is_ok()).unwrap_or(0);
            match io::read(&paths[start], reading) {
                Ok(first) => return Self::starting(search, family, (&paths, start), first, reading),
                Err(error) if error.remedy().is_some() || error.exit_status() != 2 => return Err(error),
                Err(error) => drop(first_error.get_or_insert(if paths.len() == 1 {
                    error.with(Remedy::Wait)
                } else {
                    error
                })),
            }
        }
        let is_empty = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        Err(first_error
            .unwrap_or_else(|| if is_empty { no_snapshots().with(Remedy::Wait) } else { no_snapshots() }))
    }

    fn starting(
        search: Search,
        family: Option<String>,
        (paths, start): (&[PathBuf], usize),
        mut first: Loaded,
        reading: &Reading<'_>,
    ) -> Result<(Self, Loaded)> {
        if first.trajectory.take().is_some() {
            return Err(Error::input(format!(
                "{} is a trajectory of its own, and not one snapshot; open that file",
                paths[start].display()
            )));
        }
        // A guess that suited the first must hold for all.
        let columns = reading
            .columns
            .map(str::to_owned)
            .or_else(|| first.about.columns.clone().filter(|_| first.about.is_guessed));
        let own = glance(&paths[start], columns.as_deref())?;
        let later =
            [paths.len() / 2, paths.len() - 1].map(|index| glance(&paths[index], columns.as_deref()).ok());
        let mut others = later.iter().flatten().filter(|other| other.files != own.files).peekable();
        let is_timed =
            own.time.is_some() && (others.peek().is_none() || others.any(|other| other.time > own.time));
        let mut listing = Listing { family, ends_lines: !own.is_ragged, ..Listing::default() };
        let warnings = listing.add(paths, columns.as_deref(), is_timed);
        first.about.warnings.extend(warnings);
        let changed = || {
            Error::input(format!("{} changed while it was read; open it again", paths[start].display()))
                .with(Remedy::Wait)
        };
        first.about.stated.time = Some(
            listing.snapshots.first().filter(|first| first.path == paths[start]).ok_or_else(changed)?.time,
        );
        first.about.assumed.extend(
            (!is_timed).then(|| "The files give no times, so their numbers stand for those.".to_owned()),
        );
        Ok((Self { search, columns, stride: reading.stride, is_timed, listing: Mutex::new(listing) }, first))
    }

    fn listing(&self) -> MutexGuard<'_, Listing> {
        self.listing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn with<T>(&self, look: impl FnOnce(&[Snapshot]) -> T) -> T {
        look(&self.listing().snapshots)
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.listing().settled.iter().cloned().collect()
    }

    pub(super) fn read(&self, snapshot: &Snapshot) -> Result<Loaded> {
        let reading = Reading { columns: self.columns.as_deref(), stride: self.stride, ..Reading::default() };
        // One file's progress is not that of the work that reads the series.
        progress::watch(drop, || io::read(&snapshot.path, &reading))
    }

    /// Takes in the files that are whole and have not changed since the last look. True if there were any.
    pub(super) fn look_for_more(&self) -> bool {
        let mut listing = self.listing();
        let is_ours =
            |family: &String| listing.family.as_ref().map_or(family.starts_with("snap"), |own| own == family);
        let Some((family, mut paths)) =
            self.search.families().into_iter().find(|(family, _)| is_ours(family))
        else {
            return false;
        };
        paths.retain(|path| !listing.settled.contains(path));
        let stamp = |path: &PathBuf| {
            (path.clone(), path.metadata().ok().and_then(|file| Some((file.len(), file.modified().ok()?))))
        };
        let (before, count) = (
            std::mem::replace(&mut listing.growing, paths.iter().map(stamp).collect()),
            listing.snapshots.len(),
        );
        let is_still = |path: &Path| before.get(path) == listing.growing.get(path);
        let is_whole = |path: &&PathBuf| {
            is_still(path)
                && glance(path, self.columns.as_deref())
                    .ok()
                    .is_none_or(|set| set.files.iter().all(|part| is_still(part)))
        };
        paths.truncate(paths.iter().take_while(is_whole).count());
        listing.family = Some(family);
        listing.add(&paths, self.columns.as_deref(), self.is_timed);
        listing.snapshots.len() > count
    }
}

impl Listing {
    /// Gives warnings. The last files may not be finished, but a bad one before a good one never will be.
    fn add(&mut self, paths: &[PathBuf], columns: Option<&str>, is_timed: bool) -> Vec<String> {
        let (mut warnings, mut unfinished) = (Vec::new(), Vec::new());
        for path in paths {
            if self.settled.contains(path) {
                continue;
            }
            let found = match glance(path, columns) {
                Ok(found) if !(found.is_ragged && self.ends_lines) => found,
                found => {
                    let ragged =
                        || Error::input(format!("{}: it stops in the middle of a line", path.display()));
                    unfinished.push((path, found.err().unwrap_or_else(ragged)));
                    continue;
                }
            };
            for (path, error) in unfinished.drain(..) {
                warnings.push(format!("A snapshot is left out: {error}."));
                self.settled.insert(path.clone());
            }
            let numbers = Name::of(path).numbers;
            let number = numbers.iter().rev().nth(usize::from(found.files.len() > 1)).copied().unwrap_or(0.0);
            let last = self.snapshots.last().map(|last| last.time);
            let time = match found.time.filter(|_| is_timed) {
                Some(time) => time,
                None => last.filter(|&last| number <= last).map_or(number, |last| last + 1.0),
            };
            if last.is_none_or(|last| time > last) {
                self.snapshots.push(Snapshot { path: path.clone(), time });
            } else if last != Some(time) {
                warnings.push(format!(
                    "{} is left out, because its time is before that of the last.",
                    path.display()
                ));
            }
            self.settled.extend(found.files.into_iter().chain([path.clone()]));
        }
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        warnings.truncate(3);
        warnings.extend(unfinished.first().map(|(path, _)| {
            format!("{} is still being written, and is skipped until it is complete.", name(path))
        }));
        warnings
    }
}
