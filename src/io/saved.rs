//! The `.masscloud` file: a versioned header, named and typed columns, and a checksum.
//! docs/files.md gives the layout.

use crate::base::error::{Error, Result};
use crate::base::state::State;
use crate::base::{files, memory, text};
use crc32fast::Hasher;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

pub(crate) const EXTENSION: &str = "masscloud";
const MAGIC: &[u8; 12] = b"\x89masscloud\r\n";
/// The newest format that this build reads.
const FORMAT: u32 = 2;
const HEADER_BYTES: u64 = 24;
/// A column's overhead in bytes: the name's length, the kind, and the values' length.
const COLUMN_BYTES: u64 = 11;
const CHECKSUM_BYTES: u64 = 4;
const MOST_COLUMNS: usize = 4096;
/// Opening takes this much memory per byte of file: the state, and a model made from it.
const OPENING_OVERHEAD: u64 = 2;

// Columns are written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

pub(crate) fn write(path: &Path, state: &State) -> Result<()> {
    let columns =
        state.raw_columns().map(|(name, _, bytes)| COLUMN_BYTES + (name.len() + bytes.len()) as u64);
    let total = HEADER_BYTES + columns.sum::<u64>() + CHECKSUM_BYTES;
    files::write(path, |out| {
        let mut checksum = Hasher::new();
        let mut put = |parts: &[&[u8]]| {
            parts.iter().inspect(|part| checksum.update(part)).try_for_each(|part| out.write_all(part))
        };
        put(&[MAGIC, &FORMAT.to_le_bytes(), &total.to_le_bytes()])?;
        for (name, kind, bytes) in state.raw_columns() {
            put(&[&[name.len() as u8], name.as_bytes(), &kind, &(bytes.len() as u64).to_le_bytes(), bytes])?;
        }
        out.write_all(&checksum.finalize().to_le_bytes())
    })
}

/// Returns the checksum that a saved run ends with. A CRC of the whole file would be the same for every saved
/// run.
pub(crate) fn checksum(path: &Path) -> Option<String> {
    let (mut file, mut bytes) = (File::open(path).ok()?, [0; CHECKSUM_BYTES as usize]);
    file.seek(io::SeekFrom::End(-(CHECKSUM_BYTES as i64))).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(format!("{:08x}", u32::from_le_bytes(bytes)))
}

/// A reader that counts and checksums the bytes that it reads.
struct Reader {
    file: BufReader<File>,
    checksum: Hasher,
    left: u64,
}

impl Reader {
    fn fill(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.file.read_exact(bytes)?;
        self.checksum.update(bytes);
        self.left = self.left.saturating_sub(bytes.len() as u64);
        Ok(())
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    /// Returns `None` if the columns are damaged.
    fn columns(&mut self) -> io::Result<Option<State>> {
        let mut state = State::default();
        for _ in 0..MOST_COLUMNS {
            if self.left <= CHECKSUM_BYTES {
                let expected = self.checksum.clone().finalize();
                return Ok((u32::from_le_bytes(self.array()?) == expected).then_some(state));
            }
            let mut name = vec![0; self.array::<1>()?[0].into()];
            self.fill(&mut name)?;
            let (kind, bytes) = (self.array()?, u64::from_le_bytes(self.array()?));
            if bytes > self.left {
                break;
            }
            self.fill(state.raw_column(&String::from_utf8_lossy(&name), kind, bytes as usize))?;
        }
        Ok(None)
    }
}

/// Returns the columns, and the format that they are in.
pub(crate) fn read(path: &Path) -> Result<(State, u32)> {
    let failed = |cause: io::Error| Error::reading(path, &cause);
    let refused = |why: String| Err(Error::input(format!("{} {why}", path.display())));
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    let mut reader = Reader { file: BufReader::new(file), checksum: Hasher::new(), left: size };

    let mut magic = vec![0; size.min(MAGIC.len() as u64) as usize];
    reader.fill(&mut magic).map_err(failed)?;
    if !MAGIC.starts_with(&magic) {
        return refused(
            "is not a saved run, or its start is corrupt; check the name, or copy it again".into(),
        );
    }
    if size < HEADER_BYTES {
        return refused(format!("is truncated: it has only {size} bytes; copy or save it again"));
    }
    let format = u32::from_le_bytes(reader.array().map_err(failed)?);
    if format > FORMAT {
        return refused(format!(
            "has format {format}, and this masscloud reads up to {FORMAT}; install a newer one"
        ));
    }
    let total = u64::from_le_bytes(reader.array().map_err(failed)?);
    if size < total {
        let [size, total] = [size, total].map(text::grouped);
        return refused(format!("is truncated: it has {size} of its {total} bytes; copy or save it again"));
    }
    if let Some(free) = memory::shortage(size * OPENING_OVERHEAD) {
        let [needed, free] = [size * OPENING_OVERHEAD, free].map(memory::gigabytes);
        return refused(format!("needs {needed} of memory, and {free} is free; open it on a larger machine"));
    }
    match reader.columns() {
        Ok(Some(state)) if size == total => Ok((state, format)),
        Err(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => Err(failed(cause)),
        _ => refused("is corrupt: its checksum does not match; copy or save it again".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_and_every_flipped_byte_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut state) = (folder.path().join("a.masscloud"), State::default());
        state.put("x", &[1.5f32, -2.0, 3.0]);
        state.put("scene", b"text");
        write(&path, &state).unwrap();
        assert_eq!(read(&path).unwrap(), (state, FORMAT));

        let whole = std::fs::read(&path).unwrap();
        let refusal = |bytes: &[u8]| {
            std::fs::write(&path, bytes).unwrap();
            let error = read(&path).unwrap_err();
            assert!(error.to_string().contains("a.masscloud") && error.exit_status() == 2, "{error}");
            error.to_string()
        };
        for index in 0..whole.len() {
            assert!(refusal(&whole[..index]).contains("truncated"));
            let mut damaged = whole.clone();
            damaged[index] ^= 0x82;
            let expected = match index {
                12..16 => "install a newer one",
                16..24 => "",
                _ => "corrupt",
            };
            assert!(refusal(&damaged).contains(expected), "byte {index}");
        }
        assert!(refusal(&[&whole[..], b"more"].concat()).contains("corrupt"));
    }
}
