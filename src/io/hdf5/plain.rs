//! An HDF5 file that is no snapshot, but has arrays such as `pos`, `vel` and `mass`.

use super::OpenFile;
use super::dataset::Dataset;
use crate::base::error::{Error, Result};
use crate::io::binary::Layout;
use crate::io::binary::arrays::{self, Array};
use crate::io::{About, Head};

/// Returns the layout of the arrays at the top of the file, or in its only group.
pub(super) fn layout(head: &Head<'_>, file: &OpenFile) -> Result<Layout> {
    let (root, mut about) = (file.file.root_group(), About::of("HDF5 arrays"));
    let (mut names, mut groups) =
        (root.dataset_names().unwrap_or_default(), root.group_names().unwrap_or_default());
    let mut prefix = String::new();
    if let ([], [only]) = (&names[..], &groups[..]) {
        names = root.group(only).and_then(|group| group.dataset_names()).unwrap_or_default();
        prefix = format!("{}/", groups.remove(0));
    }
    about.unread = groups;
    let mut found = Vec::new();
    // astropy keeps a table's metadata in a dataset of text.
    for name in names.into_iter().filter(|name| !name.ends_with("__table_column_meta__")) {
        match Dataset::open(file, &format!("{prefix}{name}")) {
            Ok(set) => found.push(Array::new(&name, set.shape.clone(), false, move || set.all_values())),
            Err(_) => about.unread.push(name),
        }
    }
    let layout = match found.is_empty() {
        true => Err(Error::input(
            "it has no plain arrays of numbers at the top, and tables of records are not read; export its points as FITS, Parquet, .npz or CSV",
        )),
        false => arrays::layout(head, found, about),
    };
    layout.map_err(|error| error.within("this HDF5 file is not a snapshot of Gadget, SWIFT or AREPO"))
}
