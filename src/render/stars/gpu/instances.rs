//! The GPU instance buffer, in chunks that fit any adapter's limits and never have to move.

use crate::gpu::Gpu;
use crate::gpu::compute::ChunkedBuffer;
use crate::view::stars::{Instance, Tint};
use bytemuck::Pod;
use std::ops::Range;
use wgpu::util::StagingBelt;
use wgpu::{BindingResource, Buffer, BufferBinding, BufferSize, BufferUsages};

/// Instances per chunk.
const CHUNK: usize = 1 << 18;
pub(super) const CHUNK_BYTES: u64 = (CHUNK * size_of::<Instance>()) as u64;

/// Copies through staging memory that is used again, unlike that of `Queue::write_buffer`.
pub(super) struct Uploader<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) belt: &'a mut StagingBelt,
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
}

impl Uploader<'_> {
    pub(super) fn write(&mut self, target: &Buffer, items: &[impl Pod]) {
        const ALIGNMENT: BufferSize = BufferSize::new(512).expect("it is not zero");
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let Some(size) = BufferSize::new(bytes.len() as u64) else { return };
        let staging = self.belt.allocate(size, ALIGNMENT);
        // The staging buffer cannot be mapped if the device is lost, which the next wait reports.
        if let Ok(mut mapped) = staging.get_mapped_range_mut() {
            mapped.copy_from_slice(bytes);
        }
        self.encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), target, 0, size.get());
        self.gpu.traffic.note_upload(size.get());
    }
}

/// An array that shaders read a chunk at a time: from where a kernel made it, or else from an upload.
#[derive(Default)]
pub(super) struct Column<T> {
    resident: Option<ChunkedBuffer<T>>,
    chunks: Vec<Buffer>,
    /// The stamp of the items in the chunks, and how many they are.
    uploaded: (Option<u64>, usize),
}

impl<T: Pod + Send> Column<T> {
    /// Takes the `resident` items if there are such. Of the others, only chunks that are new or have changed are sent.
    pub(super) fn set(
        &mut self,
        uploader: &mut Uploader<'_>,
        resident: Option<&ChunkedBuffer<T>>,
        (items, stamp): (&[T], Option<u64>),
    ) {
        self.resident = resident.cloned();
        let present = if stamp.is_some() && stamp == self.uploaded.0 { self.uploaded.1 } else { 0 };
        if resident.is_some() || items.len() <= present {
            return;
        }
        for (index, items) in items.chunks(CHUNK).enumerate().skip(present / CHUNK) {
            if index == self.chunks.len() {
                self.chunks.push(uploader.gpu.buffer(
                    "instances",
                    (CHUNK * size_of::<T>()) as u64,
                    BufferUsages::STORAGE,
                ));
            }
            uploader.write(&self.chunks[index], items);
        }
        self.uploaded = (stamp, items.len());
    }

    fn binding(&self, ranks: &Range<usize>) -> BindingResource<'_> {
        let uploaded = || (&self.chunks[ranks.start / CHUNK], 0);
        let (buffer, first) = self.resident.as_ref().map_or_else(uploaded, |own| own.find(ranks.start));
        let [offset, bytes] = [first, ranks.len()].map(|items| (items * size_of::<T>()) as u64);
        BindingResource::Buffer(BufferBinding { buffer, offset, size: BufferSize::new(bytes) })
    }
}

#[derive(Default)]
pub(super) struct InstanceBuffers {
    pub(super) instances: Column<Instance>,
    /// Dust has no tints.
    pub(super) tints: Option<Column<Tint>>,
    /// Each chunk's first rank, as a uniform.
    firsts: Vec<Buffer>,
}

impl InstanceBuffers {
    pub(super) fn prepare_for(&mut self, gpu: &Gpu, count: usize) {
        let new = (self.firsts.len() * CHUNK..count).step_by(CHUNK);
        self.firsts.extend(new.map(|first| gpu.uniform("chunk", &[first as u32, 0, 0, 0])));
    }

    /// The bindings of each chunk of the first `end` instances, and its length.
    pub(super) fn chunks(
        &self,
        end: usize,
    ) -> impl Iterator<Item = (Vec<(u32, BindingResource<'_>)>, usize)> {
        self.firsts.iter().zip((0..end).step_by(CHUNK)).map(move |(uniform, first)| {
            let ranks = first..end.min(first + CHUNK);
            let tints = self.tints.as_ref().map(|tints| tints.binding(&ranks));
            let bindings =
                [uniform.as_entire_binding(), self.instances.binding(&ranks)].into_iter().chain(tints);
            ((0..).zip(bindings).collect(), ranks.len())
        })
    }
}
