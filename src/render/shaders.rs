//! The shaders, each put together from the files that it needs.

pub(super) struct Shader {
    pub(super) name: &'static str,
    pub(super) source: &'static str,
}

macro_rules! shader {
    ($name:literal after $($shared:literal),*) => {
        Shader {
            name: $name,
            source: concat!(
                $(include_str!(concat!("../../shaders/", $shared, ".wgsl")),)*
                include_str!(concat!("../../shaders/", $name, ".wgsl")),
            ),
        }
    };
}

pub(super) const DUST: Shader = shader!("dust" after "view", "splat", "pyramid");
pub(super) const GLOW: Shader = shader!("glow" after "view", "splat", "pyramid", "starlight", "shadow");
pub(super) const POINTS: Shader = shader!("points" after "view", "splat", "starlight", "shadow");
pub(super) const GRAIN: Shader = shader!("grain" after "view", "splat", "starlight");
pub(super) const COLLAPSE: Shader = shader!("collapse" after "view", "cover", "screen");
pub(super) const BLOOM: Shader = shader!("bloom" after "view", "cover", "screen");
pub(super) const TONE: Shader = shader!("tone" after "view", "cover", "screen", "encode");
pub(super) const FRONT: Shader = shader!("front" after "view", "splat", "disc");
pub(super) const SURFACE: Shader = shader!("surface" after "view", "splat", "disc");
pub(super) const RELIEF: Shader = shader!("relief" after "view", "cover", "encode");
pub(super) const BACKDROP: Shader = shader!("backdrop" after "stage", "encode");
pub(super) const SOLID: Shader = shader!("solid" after "stage", "encode", "shade");
pub(super) const RIBBON: Shader = shader!("ribbon" after "stage", "encode", "shade");
pub(super) const OUTLINE: Shader = shader!("outline" after "stage", "room");
pub(super) const GLOSS: Shader =
    shader!("gloss" after "stage", "encode", "shade", "room", "walls", "rays", "mirror");
pub(super) const RIM: Shader = shader!("rim" after "cover");
pub(super) const FILL: Shader = shader!("fill" after);

impl Shader {
    pub(super) fn compile(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.name), source })
    }
}
