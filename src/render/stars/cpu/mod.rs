//! The star passes in native code, for an adapter that is software. Such a driver runs the shaders' atomics and texture
//! samples one lane at a time, and must compile them first.
//!
//! Instances are projected sixteen at a time and sorted into bands of rows. Each band is then summed, in floats, by one
//! thread. A test holds the result to the shaders' picture.

mod bins;
mod doubled;
mod dust;
mod image;
mod lanes;
mod light;
mod project;
mod pyramid;
mod sharp;
mod solid;
mod spot;
mod starlight;
mod tone;

use super::patches::Patches;
use super::uniforms::Uniforms;
use crate::base::threads;
use crate::gpu::Gpu;
use crate::render::{LayerRenderer, Target};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::stars::PointKind;
use lanes::LANES;
use solid::Solid;
use starlight::Starlight;
use tone::Pixel;

#[derive(Default)]
pub(super) struct CpuStars {
    starlight: Starlight,
    patches: Patches,
    solid: Solid,
    /// The finished picture, with each row padded to whole vectors.
    pixels: Vec<Pixel>,
}

impl LayerRenderer for CpuStars {
    fn prepare(&mut self, _: &Gpu, frame: &Frame, view: &View, look: &Look) {
        let uniforms = Uniforms::new(frame, view, look);
        let [width, height] = uniforms.size_px.map(|side| side as usize);
        self.pixels.resize(width.next_multiple_of(LANES) * height, 0);
        threads::for_drawing(|| match frame.stars.substance {
            PointKind::Solid => self.solid.draw(&uniforms, &frame.stars, &mut self.pixels),
            _ => {
                self.patches.select(&uniforms, &frame.stars, look);
                self.starlight.draw(&uniforms, (&frame.stars, &self.patches), &mut self.pixels);
            }
        });
    }

    /// Stars are the hindmost layer, so it does no harm that the queue writes them before the encoder's work.
    fn draw(&self, gpu: &Gpu, _: &mut wgpu::CommandEncoder, target: Target<'_>) {
        let (picture, bytes) = (target.picture.texture(), bytemuck::cast_slice(&self.pixels));
        let bytes_per_row = Some(bytes.len() as u32 / picture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        gpu.queue.write_texture(picture.as_image_copy(), bytes, layout, picture.size());
    }
}
