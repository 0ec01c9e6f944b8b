//! Snapshots that are split into `name.0`, `name.1`, … or `name.0.hdf5`, `name.1.hdf5`, ….

use super::layout::Layout;
use crate::base::error::{Error, Result};
use crate::base::text;
use std::path::{Path, PathBuf};

const MOST_FILES: u64 = 100_000;

/// One file of a set, with the counts that its header gives for the whole set. Either may be left at 0.
pub(in crate::io) struct Part {
    pub(in crate::io) layout: Layout,
    pub(in crate::io) files: u64,
    /// The total count. Only its lower 32 bits are reliable, since the upper are stored apart or not at all.
    pub(in crate::io) total: u64,
    /// The bodies of this file that the total counts, but that have no place.
    pub(in crate::io) unplaced: u64,
}

/// The path of another part, if this is the path of one.
fn sibling(path: &Path, number: u64) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let stem = name.strip_suffix(".hdf5").or(name.strip_suffix(".h5")).unwrap_or(name);
    let (base, own) = stem.rsplit_once('.')?;
    let is_plain = own.parse::<u32>().is_ok_and(|number| number.to_string() == own);
    is_plain.then(|| path.with_file_name(format!("{base}.{number}{}", &name[stem.len()..])))
}

fn rows(layout: &Layout) -> u64 {
    layout.groups.iter().fold(0, |rows, group| rows.wrapping_add(group.rows))
}

/// The whole snapshot that a file is the `first` known part of, type by type.
pub(in crate::io) fn whole(path: &Path, first: Part, open: impl Fn(&Path) -> Result<Part>) -> Result<Layout> {
    let Part { layout: mut own, files, mut total, unplaced } = first;
    let member = |number: u64| sibling(path, number).filter(|path| path.exists());
    let files = match files {
        0 if total != rows(&own).wrapping_add(unplaced) => {
            let is_same_time = |path: PathBuf| {
                open(&path).is_ok_and(|part| part.layout.about.stated.time == own.about.stated.time)
            };
            (0..MOST_FILES).take_while(|&number| member(number).is_some_and(is_same_time)).count() as u64
        }
        files => files,
    };
    if files <= 1 {
        return Ok(own);
    }
    if sibling(path, 0).is_none() {
        own.about
            .warnings
            .push(format!("It is one of {files} files, but is not named like them, so it is read alone."));
        return Ok(own);
    }
    if files > MOST_FILES {
        let (files, limit) = (text::grouped(files), text::grouped(MOST_FILES));
        return Err(Error::input(format!(
            "it is one of {files} files, and the limit is {limit}; merge them"
        )));
    }
    let mut whole = Layout { groups: Vec::new(), files: Vec::new(), ..own };
    for number in 0..files {
        let part = sibling(path, number).unwrap_or_default();
        let name = part.file_name().unwrap_or_default().display();
        if !part.exists() {
            return Err(Error::input(format!(
                "it is one of {files} files, and {name} is missing; put that beside it"
            )));
        }
        let Part { layout: Layout { groups, about, .. }, unplaced, .. } =
            open(&part).map_err(|error| error.within(name))?;
        total = total.saturating_sub(unplaced);
        whole.groups.extend(groups);
        for (all, own) in [(&mut whole.about.assumed, about.assumed), (&mut whole.about.unread, about.unread)]
        {
            let new: Vec<String> = own.into_iter().filter(|line| !all.contains(line)).collect();
            all.extend(new);
        }
        whole.files.push(part);
    }
    if total != 0 && total as u32 != rows(&whole) as u32 {
        return Err(Error::input(format!(
            "its {files} files hold {}, and the header says {}; download or copy them again, all from one snapshot",
            text::bodies(rows(&whole) as usize),
            text::grouped(total)
        )));
    }
    whole.groups.sort_by_key(|group| group.kind);
    whole.about.format += &format!(", in {files} files");
    Ok(whole)
}
