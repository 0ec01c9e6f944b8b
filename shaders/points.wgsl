// Sums the stars' points at full resolution.
//
// A faint one is shared among four pixels. That would make a bright one twinkle as it crosses them,
// because the tone curve is not linear, so those get a round Gaussian image.

// Flux, in the pixels of a picture 720 high, over which a point turns from one kind into the other.
const FAINT: f32 = 0.06;
const BRIGHT: f32 = 0.12;
const TAU: f32 = 6.2831853;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= view.star_count {
        return;
    }
    let star = see(instances[id.x]);
    let size = vec2f(view.size_px);
    let reach_px = 8.0 * max(view.fineness, 1.0);
    if !(all(star.pixel > vec2f(-reach_px)) && all(star.pixel < size + reach_px) && star.weight > 0.0) {
        return;
    }
    let own = tint(id.x);
    let nearness = 2.0 * view.nearness_power * log2(star.scale_px / view.home_scale_px);
    let by_rank = view.rank_power * log2(f32(rank) + view.rank_offset);
    let share = max(own.point_share * star.weight, view.point_share * view.least_weight);
    let true_flux = view.point_light * share * exp2(nearness - by_rank);
    let flux = min(true_flux * inverseSqrt(1.0 + true_flux / 12.0), 300.0);

    let dimming = dust_toward(star);
    let color = own.color * exp(-dimming.x * dimming.y * REDDENING);
    let light = vec4f(color * flux * view.fineness * view.fineness, 0.0);
    let roundness = smoothstep(FAINT, BRIGHT, flux);
    let rounding = dither(rank);
    let stride = 3u * view.size_px.x;

    let corner = star.pixel - 0.5;
    if roundness < 1.0 && all(corner >= vec2f(0.0)) && all(corner < size - 1.0) {
        let weights = (1.0 - roundness) * bilinear(fract(corner));
        let at = u32(corner.y) * stride + 3u * u32(corner.x);
        let old = add3(at, counts(light * weights.x, rounding))
            | add3(at + 3u, counts(light * weights.y, rounding))
            | add3(at + stride, counts(light * weights.z, rounding))
            | add3(at + stride + 3u, counts(light * weights.w, rounding));
        if old >= FULL {
            hold_full(at, 6u, 2u, stride);
        }
    }
    if roundness > 0.0 {
        // As on a photograph, a brighter star is a little wider.
        let width = max(0.62, view.fineness * (0.56 + 0.085 * log2(1.0 + flux)));
        let radius = width * (2.6 + 0.12 * log2(1.0 + flux));
        let low = vec2u(clamp(ceil(corner - radius), vec2f(0.0), size));
        let span = vec2u(clamp(floor(corner + radius) + 1.0, vec2f(0.0), size)) - low;
        let falloff = -0.5 / (width * width);
        // Lowering the bell to meet zero at its rim keeps pixels from switching on.
        let rim = exp(falloff * radius * radius);
        let peak = roundness / (TAU * width * width * (1.0 - rim * (1.0 - falloff * radius * radius)));
        var old = 0u;
        for (var i = 0u; i < span.x * span.y; i++) {
            let pixel = low + vec2u(i % span.x, i / span.x);
            let offset = vec2f(pixel) - corner;
            let weight = peak * (exp(falloff * dot(offset, offset)) - rim);
            if weight > 0.0 {
                old |= add3(pixel.y * stride + 3u * pixel.x, counts(light * weight, rounding));
            }
        }
        if old >= FULL {
            hold_full(low.y * stride + 3u * low.x, 3u * span.x, span.y, stride);
        }
    }
}
