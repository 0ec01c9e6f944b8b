//! Options for opening a source.

use crate::models::Purpose;

#[derive(Clone, Copy)]
pub(crate) struct Opening<'a> {
    /// Is told the share that has been read, and cancels by answering false.
    pub(crate) go_on: &'a dyn Fn(f64) -> bool,
    /// What a run of it will be for, unless its data is only looked at.
    pub(crate) purpose: Option<Purpose>,
    /// Whether a scene file may be written of it, which needs the checksum of its data.
    pub(crate) is_signed: bool,
    /// Without that, any cues and keyframes are left out.
    pub(crate) is_scripted: bool,
    /// Whether to read the parts of a file that only a conversion needs.
    pub(crate) is_complete: bool,
}

impl Default for Opening<'_> {
    fn default() -> Self {
        Self {
            go_on: &|_| true,
            purpose: Some(Purpose::Pictures),
            is_signed: true,
            is_scripted: true,
            is_complete: false,
        }
    }
}
