// What the passes that draw a figure know. `Stage` in src/render/figure/mod.rs is its twin.
//
// Places are ways from the eye, along the world's axes. Depth is stored as NEAR over itself.

struct Stage {
    right: vec4f,
    down: vec4f,
    forward: vec4f,
    center_px: vec2f,
    size_px: vec2f,
    focal_px: f32,
    fit_px: f32,
    exposure: f32,
    // 1 in presentation mode.
    lift: f32,
}

@group(0) @binding(0) var<uniform> stage: Stage;

const NEAR: f32 = 0.019;

fn clip(pixel: vec2f, depth: f32) -> vec4f {
    return vec4f((pixel / stage.size_px - 0.5) * vec2f(2.0, -2.0), NEAR / depth, 1.0);
}

// A direction that is given as right, down and forward.
fn from_view(direction: vec3f) -> vec3f {
    return direction.x * stage.right.xyz + direction.y * stage.down.xyz + direction.z * stage.forward.xyz;
}
