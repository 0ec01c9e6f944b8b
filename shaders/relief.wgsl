// Shades solid points by eye-dome lighting (Boucheny, 2009): a pixel is the darker, the more its
// surroundings stand out in front of it. That shows shape without any normals.

#import view
#import cover
#import encode

@group(0) @binding(4) var<storage> colors: array<u32>;
@group(0) @binding(5) var<storage> front: array<u32>;

// As in surface.wgsl, with the weight at which a pixel is wholly covered.
const HEAVIEST: u32 = 0x400000u;
const COVERED: f32 = 16.0;

fn nearness(pixel: vec2f) -> f32 {
    let inside = vec2u(clamp(pixel, vec2f(0.0), vec2f(view.size_px) - 1.0));
    return bitcast<f32>(front[inside.y * view.size_px.x + inside.x]);
}

// How steeply the surroundings rise above the plane through them, on a spiral that widens from the pixel.
fn shade(pixel: vec2f) -> f32 {
    let own = max(nearness(pixel), 1e-30);
    var rise = 0.0;
    var offset = vec2f(1.5 * max(view.fineness, 0.8), 0.0);
    for (var turn = 0; turn < 8; turn++) {
        let others = vec2f(nearness(pixel + offset), nearness(pixel - offset));
        let slopes = select(vec2f(0.0), (others / own - 1.0) * view.focal_px / length(offset), others > vec2f(0.0));
        let steep = max(max(slopes.x, slopes.y), 0.0);
        let hollow = max(slopes.x + slopes.y, 0.0);
        rise += 0.5 * steep / (steep + 4.0) + 0.8 * hollow / (hollow + 3.0);
        offset = 1.32 * vec2f(0.38 * offset.x - 0.925 * offset.y, 0.925 * offset.x + 0.38 * offset.y);
    }
    return exp(-0.3 * rise * (1.0 - 0.5 * view.roundness));
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let at = u32(in.pixel.y) * view.size_px.x + u32(in.pixel.x);
    let weight = f32(min(front[at + view.size_px.x * view.size_px.y], HEAVIEST));
    let levels = vec3f(vec3u(colors[3u * at], colors[3u * at + 1u], colors[3u * at + 2u])) / (255.0 * max(weight, 1.0));
    let surface = 1.25 * view.exposure * pow(levels, vec3f(2.2)) * shade(in.pixel.xy);
    let away = length(in.pixel.xy - view.center_px) / (720.0 * view.fineness);
    let backdrop = vec3f(0.011, 0.014, 0.024) / (1.0 + 3.0 * away * away) + view.black;
    return vec4f(srgb(saturate(mix(backdrop, surface, saturate(weight / COVERED)))) + dither(in.pixel.xy), 1.0);
}
