//! The GPU instance buffer, in chunks that fit any adapter's limits and never have to move.

use crate::gpu::Gpu;
use crate::gpu::compute::ChunkedBuffer;
use crate::render::table::Table;
use crate::view::stars::{Instance, Tint};
use bytemuck::Pod;
use std::ops::Range;
use wgpu::util::StagingBelt;
use wgpu::{BindingResource, BufferSize, TextureFormat};

/// Instances per chunk.
const CHUNK: usize = 1 << 18;
pub(super) const CHUNK_BYTES: u64 = (CHUNK * size_of::<Instance>()) as u64;

struct Chunk {
    /// The rank of its first instance.
    first: wgpu::Buffer,
    instances: Table,
    tints: Option<Table>,
}

#[derive(Default)]
pub(in crate::render) struct InstanceBuffers {
    chunks: Vec<Chunk>,
    /// The stamp of the tints that are there, and how many they are.
    tinted: (u64, usize),
}

/// Copies through staging memory that is used again, unlike that of `Queue::write_buffer`.
pub(super) struct Uploader<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) belt: &'a mut StagingBelt,
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
}

/// The memory that holds a frame's instances or tints.
#[derive(Clone, Copy)]
pub(super) enum Storage<'a, T> {
    Cpu(&'a [T]),
    Gpu(&'a ChunkedBuffer<T>),
}

impl Uploader<'_> {
    /// `ranks` are one chunk's.
    fn fill<T: Pod + Send>(&mut self, target: &Table, storage: Storage<'_, T>, ranks: Range<usize>) {
        match storage {
            Storage::Cpu(items) => self.write(target, &items[ranks]),
            Storage::Gpu(chunked) => {
                let (buffer, first) = chunked.find(ranks.start);
                let [start, bytes] = [first, ranks.len()].map(|items| (items * size_of::<T>()) as u64);
                target.fill(self.encoder, buffer.slice(start..start + target.padded(bytes)));
            }
        }
    }

    fn write(&mut self, target: &Table, items: &[impl Pod]) {
        const ALIGNMENT: BufferSize = BufferSize::new(512).expect("it is not zero");
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let Some(size) = BufferSize::new(target.padded(bytes.len() as u64)) else { return };
        let rows = self.belt.allocate(size, ALIGNMENT);
        // The staging buffer cannot be mapped if the device is lost, which the next wait reports.
        if let Ok(mut mapped) = rows.get_mapped_range_mut() {
            mapped.slice(..bytes.len()).copy_from_slice(bytes);
        }
        target.fill(self.encoder, rows);
    }
}

fn cut(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(CHUNK).map(move |first| first..count.min(first + CHUNK))
}

impl InstanceBuffers {
    pub(super) fn upload(
        &mut self,
        uploader: &mut Uploader<'_>,
        instances: Storage<'_, Instance>,
        count: usize,
    ) {
        let gpu = uploader.gpu;
        for (index, ranks) in cut(count).enumerate() {
            if index == self.chunks.len() {
                self.chunks.push(Chunk {
                    first: gpu.uniform("chunk", &[(index * CHUNK) as u32, 0, 0, 0]),
                    instances: Table::new(gpu, "instances", CHUNK as u64, TextureFormat::Rgba32Uint),
                    tints: None,
                });
            }
            uploader.fill(&self.chunks[index].instances, instances, ranks);
        }
    }

    /// Sends only the chunks that are new or have changed. Call it after [`Self::upload`].
    pub(super) fn upload_tints(
        &mut self,
        uploader: &mut Uploader<'_>,
        tints: Storage<'_, Tint>,
        count: usize,
        stamp: u64,
    ) {
        let present = if stamp == self.tinted.0 { self.tinted.1 } else { 0 };
        if count <= present {
            return;
        }
        for (chunk, ranks) in self.chunks.iter_mut().zip(cut(count)).skip(present / CHUNK) {
            let new = || Table::new(uploader.gpu, "tints", CHUNK as u64, TextureFormat::Rgba8Unorm);
            let target = chunk.tints.get_or_insert_with(new);
            uploader.fill(target, tints, ranks);
        }
        self.tinted = (stamp, count);
    }

    /// The bindings of each chunk that holds some of these ranks, and its length up to their end.
    pub(in crate::render) fn chunks(
        &self,
        ranks: Range<u32>,
    ) -> impl Iterator<Item = (Vec<(u32, BindingResource<'_>)>, usize)> {
        let (start, end) = (ranks.start as usize, if ranks.is_empty() { 0 } else { ranks.end as usize });
        self.chunks.iter().zip((0..end).step_by(CHUNK)).skip(start / CHUNK).map(move |(chunk, first)| {
            let tables = [&chunk.instances].into_iter().chain(&chunk.tints).map(Table::binding);
            (
                (0..).zip([chunk.first.as_entire_binding()].into_iter().chain(tables)).collect(),
                CHUNK.min(end - first),
            )
        })
    }
}
