//! The renderer's shaders.

use crate::gpu::{Shader, shader};

pub(super) const DUST: Shader = shader!("dust");
pub(super) const GLOW: Shader = shader!("glow");
pub(super) const POINTS: Shader = shader!("points");
pub(super) const GRAIN: Shader = shader!("grain");
pub(super) const COLLAPSE: Shader = shader!("collapse");
pub(super) const BLOOM: Shader = shader!("bloom");
pub(super) const TONE: Shader = shader!("tone");
pub(super) const FRONT: Shader = shader!("front");
pub(super) const SURFACE: Shader = shader!("surface");
pub(super) const RELIEF: Shader = shader!("relief");
pub(super) const BACKDROP: Shader = shader!("backdrop");
pub(super) const SOLID: Shader = shader!("solid");
pub(super) const RIBBON: Shader = shader!("ribbon");
pub(super) const OUTLINE: Shader = shader!("outline");
pub(super) const GLOSS: Shader = shader!("gloss");
pub(super) const RIM: Shader = shader!("rim");
pub(super) const FILL: Shader = shader!("fill");
