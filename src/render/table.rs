//! A long array that shaders read as a texture. On software drivers a texel costs a third as much to
//! read as one word of a storage buffer, and on a GPU the copy costs next to nothing.

use crate::gpu::Gpu;
use crate::view::stars::Resident;
use wgpu::{
    BindingResource, Buffer, BufferSlice, BufferUsages, CommandEncoder, TextureFormat, TextureUsages,
};

/// Items in a row, as in view.wgsl.
pub(super) const WIDTH: u32 = Resident::ROW as u32;

pub(super) struct Table {
    view: wgpu::TextureView,
    row_bytes: u32,
}

impl Table {
    pub(super) fn new(gpu: &Gpu, label: &str, items: u64, format: TextureFormat) -> Self {
        let size = [WIDTH, odd(items.div_ceil(WIDTH.into()) as u32)];
        let view =
            gpu.texture_for(label, size, format, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        Self { view, row_bytes: WIDTH * format.block_copy_size(None).unwrap_or_default() }
    }

    /// The length of the whole rows that hold so many bytes.
    pub(super) fn padded(&self, bytes: u64) -> u64 {
        bytes.next_multiple_of(self.row_bytes.into())
    }

    /// `rows` must be whole ones.
    pub(super) fn fill(&self, encoder: &mut CommandEncoder, rows: BufferSlice<'_>) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: rows.offset(),
            bytes_per_row: Some(self.row_bytes),
            rows_per_image: None,
        };
        let height = (rows.size() / u64::from(self.row_bytes)) as u32;
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: rows.buffer(), layout },
            self.view.texture().as_image_copy(),
            wgpu::Extent3d { width: WIDTH, height, depth_or_array_layers: 1 },
        );
    }

    /// Writes the table's first items, and enlarges it if necessary.
    pub(super) fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let (texture, len) = (self.view.texture(), items.len() as u64);
        if len > u64::from(WIDTH) * u64::from(texture.height()) {
            *self = Self::new(gpu, "table", len + len / 8, texture.format());
        }
        let (rows, rest) = items.split_at(items.len() - items.len() % WIDTH as usize);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.row_bytes), ..Default::default() };
        let height = rows.len() as u32 / WIDTH;
        for (part, y, width, height) in [(rows, 0, WIDTH, height), (rest, height, rest.len() as u32, 1)] {
            let origin = wgpu::Origin3d { y, ..wgpu::Origin3d::ZERO };
            let place = wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() };
            if !part.is_empty() {
                gpu.queue.write_texture(
                    place,
                    bytemuck::cast_slice(part),
                    layout,
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
            }
        }
    }

    pub(super) fn binding(&self) -> BindingResource<'_> {
        BindingResource::TextureView(&self.view)
    }
}

/// Integers that compute passes add to in a buffer, and later passes read from a table.
pub(super) struct Sums {
    pub(super) buffer: Buffer,
    pub(super) table: Table,
}

impl Sums {
    pub(super) fn new(gpu: &Gpu, label: &str, items: u64, format: TextureFormat) -> Self {
        let table = Table::new(gpu, label, items, format);
        let bytes = table.padded(items * u64::from(table.row_bytes / WIDTH));
        Self { buffer: gpu.buffer(label, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC), table }
    }

    pub(super) fn publish(&self, encoder: &mut CommandEncoder) {
        self.table.fill(encoder, self.buffer.slice(..));
    }
}

/// Software drivers compile a shader anew for sides that are powers of two, which slows the first frame.
pub(super) fn odd(side: u32) -> u32 {
    side.max(2) | 1
}
