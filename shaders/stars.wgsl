// Adds each body's light: a glow, and a point or a grain. Of the many faint stars that are grain only the brightness is
// kept, and they take color and dust from the glow around them.

#import view
#import chunk
#import lens
#import image

@group(1) @binding(2) var<storage> tints: array<u32>;

// The color of a velocity, as `Tint::pack_velocity` packs it.
fn doppler(packed: vec3f) -> vec3f {
    let away = dot(255.0 * packed - 128.0, view.forward.xyz) / 42.0;
    let end = select(vec3f(30.0, 105.0, 255.0), vec3f(255.0, 50.0, 35.0), away > 0.0);
    return mix(vec3f(170.0), end, min(abs(away), 1.0)) / 255.0;
}

fn point_flux(star: Seen, point_share: f32, rank: u32) -> f32 {
    let nearness = 2.0 * view.nearness_power * log2(star.scale_px / view.home_scale_px);
    let by_rank = view.rank_power * log2(f32(rank) + view.rank_offset);
    let share = max(point_share * star.weight, view.point_share * view.least_weight);
    return leveled_off(view.point_light * share * star.magnification * exp2(nearness - by_rank));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= view.star_count {
        return;
    }
    let star = lensed(see(id.x), id.y == 1u);
    if !(star.weight * star.magnification > 0.0) {
        return;
    }
    let tint = unpack4x8unorm(tints[id.x]);
    let point_share = min(view.point_share * tint.a * (255.0 / 64.0), 0.9);
    let flux = point_flux(star, point_share, rank);
    if rank >= view.point_count && flux > 0.0 {
        add_speck(star.pixel, GRAIN, min(flux, view.brightest_grain) * view.fineness * view.fineness, rank);
    }
    if rank >= max(view.glow_count, view.point_count) {
        return;
    }
    let color = behind_dust(star, linear_color(select(tint.rgb, doppler(tint.rgb), view.is_doppler != 0u)));
    if rank < view.glow_count {
        let light = view.glow_light * (1.0 - point_share) * weighted_area(star);
        add_blob(star.pixel, view.glow_size * star.size * star.scale_px, light * color, rank);
    }
    if rank < view.point_count {
        add_point(star, flux, color, rank);
    }
}
