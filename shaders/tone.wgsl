// Adds up the glow (`source`), its bloom, the grain and the points, and turns that light into sRGB.

#import view
#import cover
#import screen
#import encode

@group(0) @binding(3) var bloom: texture_2d<f32>;
@group(0) @binding(4) var<storage> points: array<u32>;
@group(0) @binding(5) var<storage> grain: array<u32>;

// Astronomers' photographs show color about this much more strongly than the eye would.
const SATURATION: f32 = 1.3;

fn linear_light(pixel: vec2f) -> vec3f {
    let index = u32(pixel.y) * view.size_px.x + u32(pixel.x);
    let sums = from_counts(vec4u(points[3u * index], points[3u * index + 1u], points[3u * index + 2u], grain[index]));
    let wide = sample(bloom, (0.25 * pixel + 0.5 * MARGIN) / vec2f(textureDimensions(bloom)));
    let soft = mix(sample(source, finest_uv(pixel)), wide, view.bloom);
    let grain_scale = ONE * view.fineness * view.fineness * view.brightest_grain / view.grain_counts;
    let grain_color = (soft.rgb + 1e-4) / (soft.a + 1e-4);
    return view.glow_shown * soft.rgb + sums.rgb + sums.a * grain_scale * grain_color;
}

// Lifts the faint outskirts and compresses the core, as astronomers stretch their photographs.
fn curve(light: vec3f) -> vec3f {
    let stretched = light * (light + 0.003) / (light + 0.012);
    return stretched / (stretched + 0.72);
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let exposed = view.exposure * linear_light(in.pixel.xy);
    let light = max(mix(vec3f(mean(exposed)), exposed, SATURATION), 0.5 * exposed);
    // Bending each channel alone washes colors out; bending only the brightest never reaches white.
    let brightest = max(max(light.r, light.g), max(light.b, 1e-9));
    let bent = curve(light);
    let top = max(max(bent.r, bent.g), bent.b);
    let color = mix(light * top / brightest, bent, top);
    let lifted = mix(saturate(1.03 * color), vec3f(1.0), view.black * vec3f(0.8, 1.0, 1.7));
    return vec4f(srgb(lifted) + dither(in.pixel.xy), 1.0);
}
