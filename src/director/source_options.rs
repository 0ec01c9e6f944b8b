//! Options for opening a source.

use crate::io::arrays::Arrays;
use crate::models::Purpose;

#[derive(Clone, Copy)]
pub(crate) struct SourceOptions<'a> {
    /// The use that the run is opened for, or `None` if the data is only inspected.
    pub(crate) purpose: Option<Purpose>,
    /// Whether a scene file may be written of it, which needs the checksum of its data.
    pub(crate) needs_checksum: bool,
    /// Whether to keep a scene file's cues and keyframes.
    pub(crate) is_scripted: bool,
    /// Whether to read the parts of a file that only a conversion needs.
    pub(crate) is_complete: bool,
    /// Bodies in memory, which are read in place of the named source.
    pub(crate) arrays: Option<&'a Arrays>,
}

impl Default for SourceOptions<'_> {
    fn default() -> Self {
        Self {
            purpose: Some(Purpose::WINDOW),
            needs_checksum: true,
            is_scripted: true,
            is_complete: false,
            arrays: None,
        }
    }
}
