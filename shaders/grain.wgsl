// Sums the many faint stars. None can be made out on its own, so only their brightness is kept, and
// they take color and dust from the glow around them. That is a third of the work of a point.

const GRAIN_LIMIT: f32 = 0.6;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank < view.point_count || rank >= view.star_count {
        return;
    }
    let star = see(instances[id.x]);
    let corner = star.pixel - 0.5;
    if all(corner >= vec2f(0.0)) && all(corner < vec2f(view.size_px) - 1.0) {
        let flux = point_flux(star, tint(id.x), rank, GRAIN_LIMIT) * view.fineness * view.fineness;
        let amounts = counts(flux * bilinear(fract(corner)), dither(rank));
        let at = u32(corner.y) * view.size_px.x + u32(corner.x);
        let below = at + view.size_px.x;
        let old = atomicAdd(&sums[at], amounts.x) | atomicAdd(&sums[at + 1u], amounts.y)
            | atomicAdd(&sums[below], amounts.z) | atomicAdd(&sums[below + 1u], amounts.w);
        guard(old, select(at, below, (rank & 2u) != 0u) + (rank & 1u));
    }
}
