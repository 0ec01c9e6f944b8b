// Sums the stars' soft light: each star's glow, and the halo of a bright point, which spares the
// bloom from looking at every pixel.
//
// The fourth sum is the light times the share of dust in front of it, so that dust can be applied
// texel by texel, more sharply than any glow is wide.

#import view
#import splat
#import pyramid
#import starlight
#import shadow

const CHANNELS = 4;
const FAINTEST_WITH_HALO: f32 = 0.5;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= max(view.glow_count, view.point_count) {
        return;
    }
    let star = see(id.x);
    if !(star.weight > 0.0) {
        return;
    }
    let own = tint(id.x);
    let color = vec4f(own.color, mean(own.color) * dust_toward(star).y);
    let excess = max(point_flux(star, own, rank) - FAINTEST_WITH_HALO, 0.0);

    // Each is a flux and a width.
    let glow = vec2f(view.glow_light * (1.0 - own.point_share) * star.weight * star.scale_px, view.glow_size * star.size) * star.scale_px;
    let halo = vec2f(view.halo_share * excess * view.fineness * view.fineness, view.halo_px * (1.0 + 0.25 * log2(1.0 + excess)));
    let end = 1u + u32(excess > 0.0 && rank < view.point_count);
    for (var part = u32(rank >= view.glow_count); part < end; part++) {
        let blob = select(glow, halo, part == 1u);
        add_blob(star.pixel, blob.y, blob.x * color, rank);
    }
}
