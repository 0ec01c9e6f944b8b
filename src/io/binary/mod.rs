//! The code that binary formats share. Each format describes its file as a [`Layout`], and [`gather`] reads it.

pub(super) mod arrays;
mod gather;
mod layout;
mod scalar;
pub(super) mod sets;

pub(super) use gather::gather;
pub(super) use layout::{
    BodyGroup, Decoded, Feed, Field, Layout, Records, cut_off, damaged, into_bytes, read_at, stored,
};
pub(super) use scalar::{Class, Scalar};

/// Deflate packs no better than this.
pub(super) const MOST_PACKING: u64 = 1100;
