// Adds the bloom of bright points to the glow, so that blooming need not look at every pixel.

const FAINTEST_WITH_HALO: f32 = 0.5;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= view.point_count {
        return;
    }
    let star = see(instances[id.x]);
    let own = tint(id.x);
    let flux = point_flux(star, own, rank, POINT_LIMIT) - FAINTEST_WITH_HALO;
    if flux > 0.0 && star.weight > 0.0 {
        let light = own.color * flux * view.halo_share * view.fineness * view.fineness;
        let width_px = view.halo_px * (1.0 + 0.25 * log2(1.0 + flux));
        add_blob(star.pixel, width_px, vec4f(light, mean(light) * dust_toward(star).y), rank);
    }
}
