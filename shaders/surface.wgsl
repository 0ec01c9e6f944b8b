// Blends the colors of the solid points that are at the front, or nearly so.

#import view
#import splat
#import disc

// The nearness of the front at each pixel, and then the sums of the weights.
@group(0) @binding(2) var<storage, read_write> front: array<atomic<u32>>;

// More weight than this would overflow the colors.
const HEAVIEST: u32 = 0x400000u;
const TO_LIGHT: vec3f = vec3f(-0.42, -0.57, 0.71);

fn lit(color: vec3f, normal: vec3f) -> vec3f {
    let gloss = pow(max(dot(normal, normalize(TO_LIGHT + vec3f(0.0, 0.0, 1.0))), 0.0), 50.0);
    return color * (0.42 + 0.62 * max(dot(normal, TO_LIGHT), 0.0)) + 0.3 * gloss;
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = disc(id.x);
    let margin = own.thickness * mix(1.5, 0.02, view.roundness);
    for (var pixel = own.low; all(pixel <= own.high); pixel = after(own, pixel)) {
        let normal = bulge(own, pixel);
        let at = place(pixel);
        if normal.z > 0.0 && nearness_at(own, normal) + margin >= bitcast<f32>(atomicLoad(&front[at])) {
            // The weight falls to zero at the rim, which smooths the outline.
            let inside = (1.0 - length(normal.xy)) * own.radius_px;
            let weight = 1u + u32(15.0 * saturate(inside) + 240.0 * pow(normal.z, 8.0));
            if atomicAdd(&front[at + view.size_px.x * view.size_px.y], weight) < HEAVIEST {
                let color = saturate(mix(own.color, lit(own.color, normal), view.roundness));
                add3(3u * at, vec4u(vec3u(255.0 * color + 0.5), 0u) * weight);
            }
        }
    }
}
