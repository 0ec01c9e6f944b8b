// Adding a soft blob of any width for the price of a small one: wide blobs go into coarse levels.
// The shader that uses this says how many CHANNELS it sums, 3 or 4.

#import view
#import splat

// The width (one standard deviation) of a blob in the finest level, once it is enlarged.
const FINEST_BLOB_PX: f32 = 1.6;

// The amount per squared width above which one blob can be told from its neighbors.
const SHOWS: f32 = 0.6;

fn add4(at: u32, amount: vec4u) {
    add3(at, amount);
    if CHANNELS == 4 {
        add(at + 3u, amount.w);
    }
}

// `amount` is per pixel, summed over the blob.
fn add_blob(pixel: vec2f, true_width_px: f32, amount: vec4f, rank: u32) {
    // A blob wider than the coarsest level is narrowed, and one next to the camera fades away.
    let width_px = min(true_width_px, view.widest_glow_px);
    let fade = 1.0 - smoothstep(1.0, 7.0, true_width_px / view.widest_glow_px);
    if !(fade > 0.0) {
        return;
    }
    // A blob that shows on its own is shared between two levels, so that it grows without a jump.
    // A faint one takes one of the two by lot, for half the work.
    let rounding = dither(rank);
    let exact = max(log2(width_px / FINEST_BLOB_PX), 0.0);
    let shows = amount.x + amount.y + amount.z > SHOWS * max(width_px * width_px, FINEST_BLOB_PX * FINEST_BLOB_PX);
    let place = select(floor(exact + rounding), exact, shows);
    let coarser = fract(place);
    for (var step = 0u; step < 1u + u32(coarser > 0.0); step++) {
        let level = view.levels[u32(place) + step];
        let texel = pixel / level.texel_px + (MARGIN - 0.5);
        if all(texel >= vec2f(0.0)) && all(texel < vec2f(f32(level.width), f32(level.height)) - 1.0) {
            let share = fade * select(1.0 - coarser, coarser, step == 1u) / (level.texel_px * level.texel_px);
            let weights = share * bilinear(fract(texel));
            let at = 4u * (level.first + u32(texel.y) * level.width + u32(texel.x) + corners(level.width));
            for (var corner = 0; corner < 4; corner++) {
                add4(at[corner], counts(amount * weights[corner], rounding));
            }
        }
    }
}
