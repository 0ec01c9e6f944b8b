//! Reading text files, and writing files so that a failure never harms an older one.

use crate::base::error::{Error, Result};
use crate::base::memory;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::{NamedTempFile, PathPersistError, TempPath};

/// The most memory that reading takes, per byte of file.
const READING_OVERHEAD: u64 = 4;
/// The waits before renaming is tried again. Windows refuses it while a virus scanner or an indexer has either file open.
const RENAME_WAITS_MS: [u64; 3] = [20, 100, 400];

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let failed = |cause: io::Error| Error::reading(path, &cause);

    let needed = fs::metadata(path).map_err(failed)?.len().saturating_mul(READING_OVERHEAD);
    if let Some(free) = memory::shortage(needed) {
        return Err(Error::input(format!(
            "reading {} needs {} of memory, and {} is free; open a part of it",
            path.display(),
            memory::gigabytes(needed),
            memory::gigabytes(free),
        )));
    }
    let text = encoding_rs::UTF_8.decode(&fs::read(path).map_err(failed)?).0.into_owned();
    if text.contains('\0') {
        return Err(Error::input(format!(
            "{} is a binary or compressed file; save it as plain text",
            path.display()
        )));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `x.png` as `x-00012.png`.
pub(crate) fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:05}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// The files that are there of those that [`numbered`] names, with their numbers.
pub(crate) fn numbered_files(path: &Path) -> Vec<(u64, PathBuf)> {
    let numbered_file = |entry: fs::DirEntry| {
        let name = PathBuf::from(entry.file_name());
        let number = name.file_stem()?.to_string_lossy().rsplit_once('-')?.1.parse().ok()?;
        Some((number, numbered(path, number))).filter(|(_, own)| own.file_name() == Some(name.as_os_str()))
    };
    folder_of(path).read_dir().into_iter().flatten().flatten().filter_map(numbered_file).collect()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Creating the file ourselves gives it ordinary permissions, not a temporary file's private ones.
    tempfile::Builder::new().prefix(".masscloud-").make_in(folder_of(path), |name| File::create_new(name))
}

/// Finds out now, before any long work, whether `path` can be written.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let cause = match temporary_beside(path) {
        Ok(_) if path.is_dir() => "it is a folder; name a file".to_owned(),
        Ok(_) => return Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            "its folder does not exist; create it first".to_owned()
        }
        Err(cause) => format!("{}; choose another folder", cause.kind()),
    };
    Err(Error::input(format!("cannot write {}: {cause}", path.display())))
}

/// A file under a temporary name. It takes its place when it is finished, and vanishes if it is dropped.
pub(crate) struct AtomicFile {
    target: PathBuf,
    out: BufWriter<File>,
    temporary: TempPath,
}

impl AtomicFile {
    pub(crate) fn new(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (file, temporary) = temporary_beside(&target)?.into_parts();
        Ok(Self { target, out: BufWriter::with_capacity(1 << 16, file), temporary })
    }

    /// The temporary name, for another program to write to.
    pub(crate) fn path(&self) -> &Path {
        &self.temporary
    }

    /// Goes on after what that program wrote, and says how many bytes that was.
    pub(crate) fn skip_to_end(&mut self) -> io::Result<u64> {
        self.out.seek(io::SeekFrom::End(0))
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        let file = self.out.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.sync_data()?;
        drop(file);
        let mut temporary = self.temporary;
        for wait in RENAME_WAITS_MS {
            match temporary.persist(&self.target) {
                Ok(()) => return Ok(()),
                Err(failure) => temporary = failure.path,
            }
            std::thread::sleep(Duration::from_millis(wait));
        }
        temporary.persist(&self.target).or_else(|PathPersistError { error, path }| {
            let kept = keep_beside(path, &self.target)?;
            let name = kept.file_name().unwrap_or_default().display();
            let cure =
                format!("the new file is beside it, as {name}; close any program that has the old one open");
            Err(io::Error::other(format!("{error}; {cure}")))
        })
    }
}

/// Keeps a finished file that cannot take its place as `x.new.csv`, or failing that under its temporary name.
fn keep_beside(finished: TempPath, target: &Path) -> io::Result<PathBuf> {
    let named = |number: u32| {
        let mark = if number == 1 { "new".to_owned() } else { format!("new-{number}") };
        target.with_extension(mark).with_added_extension(target.extension().unwrap_or_default())
    };
    let free = (1..).map(named).find(|path| !path.exists()).expect("some name is free");
    match finished.persist_noclobber(&free) {
        Ok(()) => Ok(free),
        Err(failure) => Ok(failure.path.keep()?),
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes to a temporary name, then renames.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = AtomicFile::new(path)
        .and_then(|mut atomic_file| fill(&mut atomic_file).and_then(|()| atomic_file.finish()));
    written.map_err(|cause| Error::writing(path, &cause))
}

/// The CRC-32 of a regular file, as eight digits.
pub(crate) fn checksum(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| File::open(path).ok()).flatten()?;
    let (mut checksum, mut buffer) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(format!("{:08x}", checksum.finalize())),
            read => checksum.update(&buffer[..read]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_file_that_cannot_take_its_place_is_kept_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        fs::create_dir_all(path.join("in the way")).unwrap();
        for name in ["a.new.csv", "a.new-2.csv"] {
            let error = write(&path, |out| out.write_all(name.as_bytes())).unwrap_err();
            assert!(error.to_string().contains(name), "{error}");
            assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), name);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn a_failed_write_leaves_the_older_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        write(&path, |out| out.write_all(b"old")).unwrap();
        let error = write(&path, |out| out.write_all(b"new").and(Err(io::Error::other("full"))));
        assert!(error.unwrap_err().to_string().contains("a.csv: full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
