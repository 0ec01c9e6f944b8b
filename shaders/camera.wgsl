// The uniforms of the passes that draw a figure. `CameraUniforms` in src/render/camera.rs has the same layout.
//
// Places are ways from the eye, along the world's axes. Depth is stored as NEAR over itself.

struct CameraUniforms {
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
    // All 1 in the light theme.
    paper: vec4f,
}

@group(0) @binding(0) var<uniform> camera: CameraUniforms;

const NEAR: f32 = 0.019;

fn clip(pixel: vec2f, depth: f32) -> vec4f {
    return vec4f((pixel / camera.size_px - 0.5) * vec2f(2.0, -2.0), NEAR / depth, 1.0);
}

// A direction that is given as right, down and forward.
fn from_view(direction: vec3f) -> vec3f {
    return direction.x * camera.right.xyz + direction.y * camera.down.xyz + direction.z * camera.forward.xyz;
}

// The backdrop's sRGB: night blue, a little lighter around the middle, or white in the light theme.
fn night(pixel: vec2f) -> vec3f {
    let away = (pixel - camera.center_px) / camera.fit_px;
    let nearness = 1.0 / (1.0 + 2.2 * dot(away, away));
    let dark = (mix(vec3f(3.0, 4.0, 9.0), vec3f(15.0, 20.0, 37.0), nearness) + camera.lift * vec3f(20.0, 22.0, 29.0)) / 255.0;
    return max(dark, camera.paper.rgb);
}
