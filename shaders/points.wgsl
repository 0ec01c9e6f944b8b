// Sums the stars that can be made out, each as a round Gaussian image. Shared among only four pixels,
// they would twinkle as they crossed them, because the tone curve is not linear.

#import view
#import splat
#import starlight
#import shadow

const TAU: f32 = 6.2831853;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= view.point_count {
        return;
    }
    let star = see(id.x);
    let size = vec2f(view.size_px);
    let reach_px = 8.0 * max(view.fineness, 1.0);
    if !(all(star.pixel > vec2f(-reach_px)) && all(star.pixel < size + reach_px) && star.weight > 0.0) {
        return;
    }
    let own = tint(id.x);
    let flux = point_flux(star, own, rank);
    let dimming = dust_toward(star);
    let color = own.color * exp(-dimming.x * dimming.y * REDDENING);

    // As on a photograph, a brighter star is a little wider.
    let magnitude = log2(1.0 + flux);
    let width = max(0.62, view.fineness * (0.56 + 0.085 * magnitude));
    let radius = width * (2.4 + 0.2 * min(magnitude, 4.0));
    let falloff = -0.5 / (width * width);
    // Lowering the bell to meet zero at its rim keeps pixels from switching on.
    let rim = exp(falloff * radius * radius);
    let area = TAU * width * width * (1.0 - rim * (1.0 - falloff * radius * radius));
    let peak = vec4f(color * flux * view.fineness * view.fineness / area, 0.0);

    let corner = star.pixel - 0.5;
    let low = max(ceil(corner - radius), vec2f(0.0));
    let high = min(floor(corner + radius), size - 1.0);
    let rounding = dither(rank);
    var pixel = low;
    while all(pixel <= high) {
        let offset = pixel - corner;
        let weight = exp(falloff * dot(offset, offset)) - rim;
        if weight > 0.0 {
            let at = 3u * (u32(pixel.y) * view.size_px.x + u32(pixel.x));
            add3(at, counts(peak * weight, rounding));
        }
        pixel = select(vec2f(pixel.x + 1.0, pixel.y), vec2f(low.x, pixel.y + 1.0), pixel.x == high.x);
    }
}
