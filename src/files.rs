//! Reading text files, and writing files so that a failure never harms an older one.

use crate::error::{Error, Result};
use crate::{memory, text};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// The most memory that reading takes, per byte of file.
const READING_OVERHEAD: u64 = 4;
/// How much of a file is enough to tell that it is not text.
const SNIFF_BYTES: u64 = 4096;

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let failed = |cause: io::Error| Error::reading(path, &cause);
    let decode = |bytes: Vec<u8>| text::decode(bytes).map_err(|error| error.within(path.display()));
    let mut file = File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    (&mut file).take(SNIFF_BYTES).read_to_end(&mut bytes).map_err(failed)?;
    decode(bytes.clone())?;
    let needed = file.metadata().map_err(failed)?.len().saturating_mul(READING_OVERHEAD);
    if let Some(free) = memory::shortage(needed) {
        return Err(Error::input(format!(
            "reading {} needs {} of memory, and {} is free; open a part of it",
            path.display(),
            memory::gigabytes(needed),
            memory::gigabytes(free),
        )));
    }
    file.read_to_end(&mut bytes).map_err(failed)?;
    decode(bytes)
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

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Creating the file ourselves gives it ordinary permissions, not a temporary file's private ones.
    tempfile::Builder::new().prefix(".masscloud-").make_in(folder, |name| File::create_new(name))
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

/// Writes to a temporary name, then renames.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut out = BufWriter::with_capacity(1 << 16, temporary_beside(&target)?);
        fill(&mut out)?;
        let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.as_file().sync_data()?;
        file.persist(target)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::writing(path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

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
