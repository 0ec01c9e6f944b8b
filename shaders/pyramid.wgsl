// Adding a soft blob of any width for the price of a small one: wide blobs go into coarse levels.

// The width (one standard deviation) of a blob in the finest level, once it is enlarged.
const FINEST_BLOB_PX: f32 = 1.6;

fn add4(at: u32, amount: vec4u) -> u32 {
    return add3(at, amount) | atomicAdd(&sums[at + 3u], amount.w);
}

// `amount` is per pixel, summed over the blob.
fn add_blob(pixel: vec2f, width_px: f32, amount: vec4f, rounding: f32) {
    // Next to the camera a blob would fill the picture with fog.
    let fade = 1.0 - smoothstep(0.5 * view.widest_glow_px, view.widest_glow_px, width_px);
    if !(fade > 0.0) {
        return;
    }
    // Sharing between two levels lets a blob grow without a jump.
    let place = max(log2(width_px / FINEST_BLOB_PX), 0.0);
    let coarser = fract(place);
    for (var step = 0u; step < 1u + u32(coarser > 0.0); step++) {
        let level = view.levels[u32(place) + step];
        let texel = pixel / level.texel_px + (MARGIN - 0.5);
        if all(texel >= vec2f(0.0)) && all(texel < vec2f(f32(level.width), f32(level.height)) - 1.0) {
            let share = fade * select(1.0 - coarser, coarser, step == 1u) / (level.texel_px * level.texel_px);
            let weights = share * bilinear(fract(texel));
            let at = 4u * (level.first + u32(texel.y) * level.width + u32(texel.x));
            let below = at + 4u * level.width;
            let old = add4(at, counts(amount * weights.x, rounding))
                | add4(at + 4u, counts(amount * weights.y, rounding))
                | add4(below, counts(amount * weights.z, rounding))
                | add4(below + 4u, counts(amount * weights.w, rounding));
            if old >= FULL {
                hold_full(at, 8u, 2u, 4u * level.width);
            }
        }
    }
}
