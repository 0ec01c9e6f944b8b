//! A long array that shaders read as a texture. On software drivers a texel costs a third as much to
//! read as one word of a storage buffer.

use crate::gpu::Gpu;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

/// Items in a row, as in room.wgsl.
pub(in crate::render) const WIDTH: u32 = 8192;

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

/// Software drivers compile a shader anew for sides that are powers of two, which slows the first frame.
fn odd(side: u32) -> u32 {
    side.max(2) | 1
}
