//! Numbers and names as people read and type them.

mod intern;
mod names;
mod numbers;
mod typed;

pub(crate) use intern::{lasting, lasting_list};
pub(crate) use names::{choice, nearest, slug, title, unique, unknown};
pub(crate) use numbers::{
    bodies, brief, clock, exact, file_size, grouped, list, reading, round_below, rounded, to_multiple,
};
pub(crate) use typed::{
    FRAME_RATES, PICTURE_SIDES, command, frame_rate, number, picture_size, quoted, vector,
};
