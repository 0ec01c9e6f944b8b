// Sums the dust's optical depth, and the first two moments of where it lies along each line of sight.

#import view
#import splat
#import pyramid

const CHANNELS = 3;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank >= view.dust_count {
        return;
    }
    let puff = see(id.x);
    let opacity = view.dust_opacity * puff.weight * puff.scale_px * puff.scale_px;
    // Sums cannot be negative, so depth runs from 0 to 1 here.
    let depth = 0.5 + 0.5 * puff.nearly_depth;
    if opacity > 0.0 {
        let width_px = view.dust_size * puff.size * puff.scale_px;
        add_blob(puff.pixel, width_px, opacity * vec4f(1.0, depth, depth * depth, 0.0), rank);
    }
}
