// Sums the many faint stars. None can be made out on its own, so only their brightness is kept, and
// they take color and dust from the glow around them. That is a third of the work of a point.

#import view
#import splat
#import starlight

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank < view.point_count || rank >= view.star_count {
        return;
    }
    let star = see(id.x);
    let corner = star.pixel - 0.5;
    if all(corner >= vec2f(0.0)) && all(corner < vec2f(view.size_px) - 1.0) {
        // No star adds more than its even share of a full sum, so these cannot overflow.
        let share = min(point_flux(star, tint(id.x), rank) / view.brightest_grain, 1.0);
        let amounts = vec4u(vec4i(share * view.grain_counts * bilinear(fract(corner)) + dither(rank)));
        let at = u32(corner.y) * view.size_px.x + u32(corner.x) + corners(view.size_px.x);
        for (var texel = 0; texel < 4; texel++) {
            atomicAdd(&sums[at[texel]], amounts[texel]);
        }
    }
}
