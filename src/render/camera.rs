//! The camera and the look, as the shaders of figures and rooms read them.

use crate::view::camera::View;
use crate::view::look::Look;
use bytemuck::{Pod, Zeroable};

/// `CameraUniforms` in camera.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct CameraUniforms {
    pub(super) right: [f32; 4],
    pub(super) down: [f32; 4],
    pub(super) forward: [f32; 4],
    pub(super) center_px: [f32; 2],
    pub(super) size_px: [f32; 2],
    pub(super) focal_px: f32,
    pub(super) fit_px: f32,
    pub(super) exposure: f32,
    pub(super) lift: f32,
    pub(super) paper: [f32; 4],
}

impl CameraUniforms {
    pub(super) fn new(view: &View, look: &Look) -> Self {
        let [right, down, forward] =
            [view.right, view.down, view.forward].map(|axis| axis.extend(0.0).as_vec4().to_array());
        Self {
            right,
            down,
            forward,
            center_px: view.viewport.center_px.as_vec2().to_array(),
            size_px: view.viewport.size_px.as_vec2().to_array(),
            focal_px: view.focal_px as f32,
            fit_px: view.viewport.fit_px as f32,
            exposure: look.exposure_stops.exp2() as f32,
            lift: f32::from(u8::from(look.present)),
            paper: [f32::from(u8::from(look.is_light)); 4],
        }
    }
}
