//! The shaders in the `shaders` folder. A line `#import NAME` there stands for NAME.wgsl from the same folder, as in
//! Vello and Rerun, and build.rs resolves it.

pub(crate) struct Shader {
    pub(crate) name: &'static str,
    pub(crate) source: &'static str,
}

/// The [`Shader`] at this path in the `shaders` folder, without its extension.
macro_rules! shader {
    ($path:literal) => {
        $crate::gpu::Shader {
            name: $path,
            source: include_str!(concat!(env!("OUT_DIR"), "/shaders/", $path, ".wgsl")),
        }
    };
}
pub(crate) use shader;

impl Shader {
    pub(crate) fn compile(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.name), source })
    }
}
