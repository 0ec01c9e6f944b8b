// A star's image: a round Gaussian, with a halo if it is bright. Shared among only four pixels, it would twinkle as it
// crossed them, because the tone curve is not linear.
//
// A color's fourth number is its brightness times the share of the dust that is in front of it. Dust is then applied
// pixel by pixel, more sharply than any glow is wide.

#import view
#import seen
#import splat
#import pyramid
#import planes
#import shadow

@group(0) @binding(4) var<storage, read_write> colors: array<atomic<u32>>;

const CHANNELS = 4;
const TAU: f32 = 6.2831853;
const FAINTEST_WITH_HALO: f32 = 0.5;
const FAINTEST_DRAWN: f32 = 0.001;

// Linear, and about equally bright whatever the hue.
fn linear_color(levels: vec3f) -> vec3f {
    let color = levels * levels * (0.8 + 0.2 * levels);
    return color * max(color.r, max(color.g, color.b)) / max(mean(color), 1e-6);
}

fn behind_dust(star: Seen, color: vec3f) -> vec4f {
    return vec4f(color, mean(color) * dust_in_front_of(star));
}

// A point's flux is in the pixels of a picture 720 high, and levels off close to the camera.
fn leveled_off(flux: f32) -> f32 {
    return min(flux * inverseSqrt(1.0 + flux / 12.0), 300.0);
}

// As `add` in splat.wgsl.
fn add_color(at: u32, amount: u32) {
    if atomicAdd(&colors[at], amount) > ~amount {
        atomicOr(&colors[at], FULL);
    }
}

fn add_point(star: Seen, flux: f32, color: vec4f, rank: u32) {
    if !(flux > FAINTEST_DRAWN) {
        return;
    }
    // The halo goes into the glow, which spares the bloom from looking at every pixel.
    let excess = flux - FAINTEST_WITH_HALO;
    let area_px = view.fineness * view.fineness;
    if excess > 0.0 {
        add_blob(star.pixel, view.halo_px * (1.0 + 0.25 * log2(1.0 + excess)), view.halo_share * excess * area_px * color, rank);
    }

    // As on a photograph, a brighter star is a little wider.
    let magnitude = log2(1.0 + flux);
    let width = max(0.58, 0.085 * view.fineness * magnitude + 0.47 * sqrt(view.fineness));
    let radius = width * (2.4 + 0.2 * min(magnitude, 4.0));
    let falloff = -0.5 / (width * width);
    // Lowering the bell to meet zero at its rim keeps pixels from switching on.
    let rim = exp(falloff * radius * radius);
    let peak = color * flux * area_px / (TAU * width * width * (1.0 - rim * (1.0 - falloff * radius * radius)));

    let corner = star.pixel - 0.5;
    let low = max(ceil(corner - radius), vec2f(0.0));
    let high = min(floor(corner + radius), vec2f(view.size_px) - 1.0);
    var pixel = low;
    while all(pixel <= high) {
        let offset = pixel - corner;
        let weight = exp(falloff * dot(offset, offset)) - rim;
        if weight > 0.0 {
            let at = u32(pixel.y) * view.size_px.x + u32(pixel.x);
            let amounts = counts(peak * weight, dither(rank));
            add_color(3u * at, amounts.r);
            add_color(3u * at + 1u, amounts.g);
            add_color(3u * at + 2u, amounts.b);
            add_to_plane(at, BEHIND, amounts.a);
        }
        pixel = select(vec2f(pixel.x + 1.0, pixel.y), vec2f(low.x, pixel.y + 1.0), pixel.x == high.x);
    }
}
