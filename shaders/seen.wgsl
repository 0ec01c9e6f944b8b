// Where an instance appears.

#import view

struct Seen {
    pixel: vec2f,
    // Pixels per unit of length at its depth.
    scale_px: f32,
    depth: f32,
    // Depth about the pivot, squeezed into -1 to 1.
    nearly_depth: f32,
    // The star's weight, which fades to 0 as it passes the camera.
    weight: f32,
    size: f32,
    // The factor by which lenses enlarge the image.
    magnification: f32,
}

// `instance` is `Instance` in src/view/stars.rs: a position, and then weight and size. The columns take it to view space.
fn project(instance: vec4u, view_from_own: mat3x4f) -> Seen {
    let place = vec4f(bitcast<vec3f>(instance.xyz), 1.0) * view_from_own;
    let near = 0.02 * view.pivot_depth;
    let scale_px = view.focal_px / max(place.z, near);
    let past_pivot = place.z - view.pivot_depth;
    let weight = bitcast<f32>(instance.w & 0xffff0000u);
    return Seen(
        view.center_px + scale_px * place.xy,
        scale_px,
        place.z,
        past_pivot / (abs(past_pivot) + 2.0),
        weight * smoothstep(near, 4.0 * near, place.z),
        bitcast<f32>(instance.w << 16u),
        1.0,
    );
}

// The weight times the square pixels in a square unit of length.
fn weighted_area(seen: Seen) -> f32 {
    return seen.weight * seen.magnification * seen.scale_px * seen.scale_px;
}
