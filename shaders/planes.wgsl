// The sums of single numbers for each pixel.

#import view
#import splat

@group(0) @binding(5) var<storage, read_write> planes: array<atomic<u32>>;

// As `add` in splat.wgsl.
fn add_to_plane(pixel: u32, plane: u32, amount: u32) {
    if atomicAdd(&planes[3u * pixel + plane], amount) > ~amount {
        atomicOr(&planes[3u * pixel + plane], FULL);
    }
}

// Shares an amount among the four pixels around a place.
fn add_speck(place: vec2f, plane: u32, amount: f32, rank: u32) {
    let corner = place - 0.5;
    if all(corner >= vec2f(0.0)) && all(corner < vec2f(view.size_px) - 1.0) {
        let amounts = counts(amount * bilinear(fract(corner)), dither(rank));
        let pixels = u32(corner.y) * view.size_px.x + u32(corner.x) + corners(view.size_px.x);
        for (var own = 0; own < 4; own++) {
            add_to_plane(pixels[own], plane, amounts[own]);
        }
    }
}
