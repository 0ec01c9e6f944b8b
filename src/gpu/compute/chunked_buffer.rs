//! An array on the adapter that may be longer than a binding: one buffer for each chunk.

use super::{Device, Work};
use crate::base::error::Result;
use bytemuck::Pod;
use rayon::prelude::*;
use std::marker::PhantomData;
use std::ops::Range;
use wgpu::Buffer;

/// The number of items in one transfer, which bounds the staging memory.
const PIECE: usize = 1 << 20;

/// Items have at most 16 bytes. All chunked buffers of a device are split at the same items.
#[derive(Clone, Debug)]
pub(crate) struct ChunkedBuffer<T> {
    buffers: Vec<Buffer>,
    chunk: usize,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod + Send> ChunkedBuffer<T> {
    /// Allocates `len` items, all zero.
    pub(crate) fn new(device: &Device, label: &str, len: usize) -> Result<Self> {
        let chunk = device.chunk();
        let buffers = (0..len).step_by(chunk).map(|first| device.buffer::<T>(label, chunk.min(len - first)));
        Ok(Self { buffers: buffers.collect::<Result<_>>()?, chunk, len, items: PhantomData })
    }

    pub(crate) fn of(
        work: &mut Work,
        label: &str,
        len: usize,
        item: impl Fn(usize) -> T + Sync,
    ) -> Result<Self> {
        let chunked = Self::new(&work.device, label, len)?;
        chunked.write(work, item).map(|()| chunked)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The buffer that holds this item, and its place there.
    pub(crate) fn find(&self, item: usize) -> (&Buffer, usize) {
        (&self.buffers[item / self.chunk], item % self.chunk)
    }

    /// The buffer that holds this item.
    pub(crate) fn at(&self, item: usize) -> &Buffer {
        self.find(item).0
    }

    /// The first so many items, a buffer at a time.
    pub(crate) fn chunks(&self, count: usize) -> impl Iterator<Item = Range<usize>> + use<T> {
        cut(count, self.chunk)
    }

    /// The memory of the first so many items, to request a read-back of.
    pub(crate) fn slices(&self, count: usize) -> impl Iterator<Item = wgpu::BufferSlice<'_>> {
        self.chunks(count).map(|items| self.at(items.start).slice(..(items.len() * size_of::<T>()) as u64))
    }

    /// Replaces all items.
    pub(crate) fn write(&self, work: &mut Work, item: impl Fn(usize) -> T + Sync) -> Result<()> {
        let mut items = Vec::new();
        for piece in cut(self.len, self.chunk.min(PIECE)) {
            let (buffer, first) = self.find(piece.start);
            piece.into_par_iter().with_min_len(4096).map(&item).collect_into_vec(&mut items);
            work.write(buffer, first, &items)?;
        }
        Ok(())
    }

    /// The first so many items, as soon as the work so far is done.
    pub(crate) fn read(&self, work: &mut Work, count: usize) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(count);
        for piece in cut(count, self.chunk.min(PIECE)) {
            let (buffer, first) = self.find(piece.start);
            items.extend(work.read::<T>(buffer, first..first + piece.len())?);
        }
        Ok(items)
    }
}

fn cut(count: usize, each: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(each).map(move |first| first..count.min(first + each))
}
