// Adds up the glow (`source`), its bloom, the grain and the points, dims them by the dust in front, and turns that
// light into sRGB.

#import view
#import cover
#import screen
#import encode

@group(0) @binding(3) var bloom: texture_2d<f32>;
@group(0) @binding(4) var<storage> colors: array<u32>;
@group(0) @binding(5) var<storage> planes: array<u32>;
@group(0) @binding(6) var dust: texture_2d<f32>;

// Dust takes more blue than red.
const REDDENING: vec3f = vec3f(0.62, 1.0, 1.42);
// Astronomers' photographs show color about this much more strongly than the eye would.
const SATURATION: f32 = 1.2;
// The tone curve is quadratic below the toe, then a power, and half of white where that power is `HALF`.
const TOE: f32 = 0.009;
const POWER: f32 = 0.92;
const HALF: f32 = 0.62;

fn linear_light(pixel: vec2f) -> vec3f {
    let at = 3u * (u32(pixel.y) * view.size_px.x + u32(pixel.x));
    let points = from_counts(vec4u(colors[at], colors[at + 1u], colors[at + 2u], planes[at + BEHIND]));
    let sums = from_counts(vec4u(planes[at + GRAIN], planes[at + THREADS], 0u, 0u));
    let wide = sample(bloom, (0.25 * pixel + 0.5 * MARGIN) / vec2f(textureDimensions(bloom)));
    let soft = mix(sample(source, finest_uv(pixel)), wide, view.bloom);
    // A glow is wider than a black hole's shadow, and would fill it.
    var shown = 1.0;
    for (var index = 0u; index < view.lens_count; index++) {
        shown *= outside_shadow(view.lenses[index], distance(pixel, view.lenses[index].xy));
    }
    let light = points + shown * (view.glow_shown * soft + (soft + 1e-4) * sums.x / (mean(soft.rgb) + 1e-4));

    // Only the mean optical depth in front of this pixel's light is known. Some light lies nearer than that and some
    // farther, and a gamma distribution of shape 2 stands for the spread. It keeps a thick lane brown and not black.
    let depth = (sample(dust, finest_uv(pixel)).x + sums.y) * saturate(light.a / max(mean(light.rgb), 1e-9));
    let root = 1.0 + 0.5 * min(depth, 1e4) * REDDENING;
    return min(view.exposure * light.rgb / (root * root), vec3f(1e9));
}

// Lifts the faint outskirts and compresses the core, as astronomers stretch their photographs.
fn curve(light: f32) -> f32 {
    let stretched = pow(light * light / (light + TOE), POWER);
    return stretched / (stretched + HALF);
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let exposed = linear_light(in.pixel.xy);
    let light = max(mix(vec3f(mean(exposed)), exposed, SATURATION), 0.5 * exposed);
    // Stretching only the brightest channel keeps the hue (Lupton et al., 2004). The very top turns white.
    let brightest = max(max(light.r, light.g), max(light.b, 1e-9));
    let top = curve(brightest);
    let color = mix(light / brightest, vec3f(1.0), top * top * top) * top;
    let lifted = mix(saturate(1.03 * color), vec3f(1.0), view.black * vec3f(0.8, 1.0, 1.7));
    return vec4f(srgb(lifted) + dither(in.pixel.xy), 1.0);
}
