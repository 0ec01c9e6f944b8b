// Shared by the passes that draw a star: as a glow, and as a point or a grain.

#import view
#import splat

@group(1) @binding(2) var<storage> tints: array<u32>;

struct Tint {
    // Linear, and about equally bright whatever the hue.
    color: vec3f,
    // The share of the star's light that is in its point.
    point_share: f32,
}

// The color of a velocity, as `Tint::pack_velocity` packs it.
fn doppler(packed: vec3f) -> vec3f {
    let away = dot(255.0 * packed - 128.0, view.forward.xyz) / 42.0;
    let end = select(vec3f(30.0, 105.0, 255.0), vec3f(255.0, 50.0, 35.0), away > 0.0);
    return mix(vec3f(170.0), end, min(abs(away), 1.0)) / 255.0;
}

fn tint(index: u32) -> Tint {
    let packed = unpack4x8unorm(tints[index]);
    let own = select(packed.rgb, doppler(packed.rgb), view.is_doppler != 0u);
    let color = own * own * (0.8 + 0.2 * own);
    let brightest = max(color.r, max(color.g, color.b));
    let evened = color * brightest / max(mean(color), 1e-6);
    return Tint(evened, min(view.point_share * packed.a * (255.0 / 64.0), 0.9));
}

// The light of a star's point, in the pixels of a picture 720 high. It levels off close to the camera.
fn point_flux(star: Seen, own: Tint, rank: u32) -> f32 {
    let nearness = 2.0 * view.nearness_power * log2(star.scale_px / view.home_scale_px);
    let by_rank = view.rank_power * log2(f32(rank) + view.rank_offset);
    let share = max(own.point_share * star.weight, view.point_share * view.least_weight);
    let flux = view.point_light * share * exp2(nearness - by_rank);
    return min(flux * inverseSqrt(1.0 + flux / 12.0), 300.0);
}
