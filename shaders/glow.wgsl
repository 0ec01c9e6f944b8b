// Sums the stars' soft light. The fourth sum is the light times the share of dust in front of it,
// so that dust can be applied pixel by pixel, more sharply than any glow is wide.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= view.glow_count {
        return;
    }
    let star = see(instances[id.x]);
    let own = tint(id.x);
    let flux = view.glow_light * (1.0 - own.point_share) * star.weight * star.scale_px * star.scale_px;
    if flux > 0.0 {
        let light = flux * own.color;
        let hidden = mean(light) * dust_toward(star).y;
        add_blob(star.pixel, view.glow_size * star.size * star.scale_px, vec4f(light, hidden), rank);
    }
}
