//! Copies pictures from the GPU to main memory, one while the next is being drawn.

use crate::base::color::Srgb;
use crate::base::error::{Error, Result};
use crate::gpu::Gpu;
use std::collections::VecDeque;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Picture {
    pub(crate) size: [u32; 2],
    /// Row by row from the top.
    pub(crate) pixels: Vec<Srgb>,
}

pub(crate) struct ReadBack {
    size: [u32; 2],
    spare: Vec<wgpu::Buffer>,
    /// Oldest first.
    requested: VecDeque<(wgpu::Buffer, wgpu::SubmissionIndex)>,
}

impl ReadBack {
    pub(crate) fn new(size: [u32; 2]) -> Self {
        Self { size, spare: Vec::new(), requested: VecDeque::new() }
    }

    fn row_bytes(&self) -> u32 {
        (4 * self.size[0]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    /// Starts a copy of what has been drawn so far. The texture can be drawn on again at once.
    pub(crate) fn request(&mut self, gpu: &Gpu, picture: &wgpu::TextureView) {
        let bytes = u64::from(self.row_bytes()) * u64::from(self.size[1]);
        let buffer =
            self.spare.pop().unwrap_or_else(|| gpu.buffer("read-back", bytes, wgpu::BufferUsages::MAP_READ));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.row_bytes()), ..Default::default() };
        let (texture, mut encoder) = (picture.texture(), gpu.encoder());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| ());
        self.requested.push_back((buffer, gpu.submit(encoder)));
    }

    /// Waits for the oldest copy, and puts it in `picture`.
    pub(crate) fn collect(&mut self, gpu: &Gpu, picture: &mut Picture) -> Result<()> {
        let (buffer, submission) = self.requested.pop_front().expect("a copy was requested");
        gpu.wait_for(Some(submission))?;
        let failed = |cause| Error::failure(format!("cannot read the picture back: {cause}"));
        let bytes = buffer.get_mapped_range(..).map_err(failed)?;
        picture.size = self.size;
        picture.pixels.clear();
        for row in bytes.chunks(self.row_bytes() as usize) {
            let row = &row.as_chunks::<4>().0[..self.size[0] as usize];
            picture.pixels.extend(row.iter().map(|&[red, green, blue, _]| [red, green, blue]));
        }
        drop(bytes);
        buffer.unmap();
        self.spare.push(buffer);
        Ok(())
    }
}
