// Sums the many faint stars. None can be made out on its own, so only their brightness is kept, and
// they take color and dust from the glow around them. That is a third of the work of a point.

#import view
#import splat
#import starlight

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let rank = chunk.first + id.x;
    if rank < view.point_count || rank >= view.star_count {
        return;
    }
    let star = see(id.x);
    let corner = star.pixel - 0.5;
    if all(corner >= vec2f(0.0)) && all(corner < vec2f(view.size_px) - 1.0) {
        // No star adds more than its even share of a full sum, so these need no guard.
        let share = min(point_flux(star, tint(id.x), rank) / view.brightest_grain, 1.0);
        let spread = shares(fract(corner), view.size_px.x, rank, false);
        let amounts = vec4u(vec4i(share * view.grain_counts * spread.weights + dither(rank)));
        // Each half of a dispatch has sums of its own, so that cores fight less over the crowded center.
        let half = u32(id.x >= groups.x * 128u);
        let at = (half * view.size_px.y + u32(corner.y)) * view.size_px.x + u32(corner.x) + spread.offsets;
        atomicAdd(&sums[at.x], amounts.x);
        atomicAdd(&sums[at.y], amounts.y);
        atomicAdd(&sums[at.z], amounts.z);
    }
}
