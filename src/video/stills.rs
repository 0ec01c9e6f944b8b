//! Single pictures in memory.

use super::{FrameSource, OffscreenRenderer, Picture, ReadBack};
use crate::base::error::Result;
use crate::gpu::Gpu;
use crate::gpu::compute::Accelerator;
use crate::view::frame::Frame;
use std::sync::Arc;

/// Draws pictures of one size, and keeps its shaders and its memory from one to the next.
pub(crate) struct StillRenderer {
    pub(crate) size: [u32; 2],
    gpu: Arc<Gpu>,
    offscreen: OffscreenRenderer,
    read_back: ReadBack,
    frame: Frame,
}

impl StillRenderer {
    pub(crate) fn new(size: [u32; 2]) -> Result<Self> {
        let gpu = Accelerator::shared().for_drawing(None)?;
        let offscreen = {
            let _turn = gpu.turn();
            OffscreenRenderer::new(&gpu, size)?
        };
        Ok(Self { size, gpu, offscreen, read_back: ReadBack::new(size), frame: Frame::default() })
    }

    pub(crate) fn draw(&mut self, driver: &mut FrameSource) -> Result<Picture> {
        let staging = driver.framed_for(self.size, |driver| Ok(driver.capture(&mut self.frame)))?;
        let (_turn, mut picture) = (self.gpu.turn(), Picture::default());
        self.offscreen.draw(&self.gpu, &self.frame, &staging);
        self.read_back.request(&self.gpu, self.offscreen.texture());
        self.read_back.collect(&self.gpu, &mut picture).map(|()| picture)
    }
}
