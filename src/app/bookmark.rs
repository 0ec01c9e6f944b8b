//! Crash recovery. The state of an open window is kept on disk, and offered at the next launch if the window did
//! not close.
//!
//! Each window has a folder of its own, holds a lock in it, and removes it as it closes. So a folder whose lock
//! is free was left by a crash. Failures here are ignored: with a read-only home, there are no bookmarks.

use crate::base::{files, text};
use crate::director::{Container, Director, recipe};
use crate::view::camera::Camera;
use crate::view::storyboard::Storyboard;
use parking_lot::Mutex;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A take of no length. The comments at its top say in words where it leads.
const BOOKMARK: &str = "bookmark.toml";
/// The file for a copy of a crashed window's bookmark, which this window's own writes cannot replace.
const ACCEPTED: &str = "accepted.toml";
const LOCK: &str = "lock";
const COMMENT: &str = "# ";
/// A kill loses no more than this.
const INTERVAL: Duration = Duration::from_secs(2);

/// A window's folder, which no other window touches while this lives.
struct FolderLock {
    folder: PathBuf,
    lock: File,
}

impl FolderLock {
    fn of(folder: PathBuf) -> Option<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK)).ok()?;
        lock.try_lock().ok().map(|()| Self { folder, lock })
    }

    fn bookmark(&self) -> PathBuf {
        self.folder.join(BOOKMARK)
    }

    fn words(&self) -> Option<Vec<String>> {
        let text = files::read_text(&self.bookmark()).ok()?;
        let comments = text.lines().map_while(|line| line.strip_prefix(COMMENT));
        Some(comments.map(str::to_owned).collect::<Vec<String>>()).filter(|words| !words.is_empty())
    }

    fn remove(self) {
        let _ = fs::remove_file(self.bookmark());
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}

/// The part of the window's state that the director does not hold.
pub(super) struct Place {
    pub(super) camera: Camera,
    pub(super) storyboard: Storyboard,
    /// The path of the take that is being recorded, if any.
    pub(super) take: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct Bookmarks {
    /// This window's folder. A thread holds the lock while it writes a bookmark.
    own: Arc<Mutex<Option<FolderLock>>>,
    /// The bookmarks that other windows left, each with its description. The newest is last.
    left: Vec<(FolderLock, Vec<String>)>,
    /// A place that has not been written yet, and the earliest time for that.
    unwritten: Option<Place>,
    next: Option<Instant>,
}

impl Bookmarks {
    pub(super) fn open() -> Self {
        let Some(folders) = directories::ProjectDirs::from("", "", "masscloud") else {
            return Self::default();
        };
        Self::at(&folders.state_dir().unwrap_or(folders.data_local_dir()).join("windows"))
    }

    pub(super) fn at(root: &Path) -> Self {
        let mut left = Vec::new();
        for claim in
            root.read_dir().into_iter().flatten().flatten().filter_map(|entry| FolderLock::of(entry.path()))
        {
            match claim.words() {
                Some(words) => left.push((claim, words)),
                None => claim.remove(),
            }
        }
        left.sort_by_key(|(claim, _)| claim.bookmark().metadata().and_then(|file| file.modified()).ok());
        let folder =
            fs::create_dir_all(root).and_then(|()| tempfile::Builder::new().prefix("").tempdir_in(root));
        let own = folder.ok().and_then(|folder| FolderLock::of(folder.keep()));
        Self { own: Arc::new(Mutex::new(own)), left, ..Self::default() }
    }

    /// A description of the last crashed window's state, if there is one to offer.
    pub(super) fn offer(&self) -> Option<&[String]> {
        self.left.last().map(|(_, words)| &words[..])
    }

    pub(super) fn decline(&mut self) {
        self.left.pop().into_iter().for_each(|(claim, _)| claim.remove());
    }

    /// Makes the offer this window's own bookmark, and gives a path to open.
    pub(super) fn accept(&mut self) -> Option<PathBuf> {
        let (claim, _) = self.left.pop()?;
        let own = self.own.lock().as_ref().map(FolderLock::bookmark);
        self.unwritten = None;
        let take_over = |own: PathBuf| {
            let copy = own.with_file_name(ACCEPTED);
            fs::copy(claim.bookmark(), &copy)
                .and_then(|_| fs::rename(claim.bookmark(), own))
                .ok()
                .map(|()| copy)
        };
        let Some(copy) = own.and_then(take_over) else { return Some(claim.bookmark()) };
        claim.remove();
        Some(copy)
    }

    pub(super) fn note(&mut self, place: Place) {
        self.next.get_or_insert_with(Instant::now);
        self.unwritten = Some(place);
    }

    /// The time at which [`Self::take_due`] will next return something.
    pub(super) fn due(&self) -> Option<Instant> {
        self.next.filter(|_| self.unwritten.is_some())
    }

    /// Returns a job that writes the bookmark, if one is due. The job takes only a moment of the director's
    /// thread.
    pub(super) fn take_due(
        &mut self,
    ) -> Option<impl FnOnce(&Director) -> std::thread::JoinHandle<()> + use<>> {
        let is_due = self.due()? <= Instant::now();
        let (place, own) = (self.unwritten.take_if(|_| is_due)?, self.own.clone());
        self.next = Some(Instant::now() + INTERVAL);
        Some(move |director: &Director| {
            let (words, file) =
                (words(director, &place), recipe::bookmark(director, &place.camera, &place.storyboard));
            std::thread::spawn(move || {
                if let Some(own) = &*own.lock() {
                    let path = own.bookmark();
                    let _ = files::write(&path, |out| {
                        write!(out, "{words}{}", file.text(Container::SceneFile(&path)))
                    });
                }
            })
        })
    }

    /// Removes the bookmark of a window that closes normally, and any offer that the user passed over.
    pub(super) fn close(&mut self) {
        self.decline();
        self.own.lock().take().into_iter().for_each(FolderLock::remove);
    }
}

fn words(director: &Director, place: &Place) -> String {
    let (source, time) = (director.run().source(), text::clock(director.shown_time(), 1));
    let moment = format!("{}, at t = {time} {}", source.title(), source.units().time);
    let take = (place.take.as_ref()).map(|take| {
        format!("A recording was cut off. To play it or record it again, open {}", take.display())
    });
    let comment = |line: String| format!("{COMMENT}{}\n", line.trim_end().replace(char::is_control, " "));
    [moment].into_iter().chain(take).map(comment).collect()
}
