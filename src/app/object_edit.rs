//! The edits of the selected object that buttons and keys ask for.

use crate::base::objects::ObjectKind;
use crate::scenes::objects::orbits::Orbit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ObjectEdit {
    Select(Option<usize>),
    Add(ObjectKind),
    Duplicate,
    Delete,
    Orbit(Orbit),
}
