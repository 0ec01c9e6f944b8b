// The picture in linear light: the glow (`source`) seen through the dust, plus the points.

@group(0) @binding(3) var dust: texture_2d<f32>;
@group(0) @binding(4) var<storage, read> points: array<array<u32, 3>>;

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let uv = finest_uv(in.pixel.xy);
    let glow = sample(source, uv);
    let depth = sample(dust, uv).x * REDDENING;
    // Only the mean share of dust in front of this pixel's light is known. Some light lies nearer
    // than that and some farther, and the nearer part is what keeps a thick lane from going black.
    let share = saturate(glow.a / max(dot(glow.rgb, vec3f(1.0 / 3.0)), 1e-6));
    let scatter = 0.8 * min(share, 1.0 - share);
    let passed = 0.5 * (exp(-depth * (share - scatter)) + exp(-depth * (share + scatter)));

    let sum = points[u32(in.pixel.y) * view.size_px.x + u32(in.pixel.x)];
    return vec4f(glow.rgb * passed + from_counts(vec4u(sum[0], sum[1], sum[2], 0u)).rgb, 1.0);
}
