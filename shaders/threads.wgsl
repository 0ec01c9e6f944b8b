// Adds the threads of dust. Those that are narrower than the pyramid can hold are summed pixel by pixel.

#import view
#import patch
#import lens
#import puff
#import planes

@compute @workgroup_size(PATCH_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let own = patch_of(group);
    for (var rank = own.first + thread; rank < own.first + own.count; rank += PATCH_THREADS) {
        let point = lensed(project(pattern_points[rank], own.rows), group.z == 1u);
        let opacity = own.amount.x * weighted_area(point);
        let width_px = own.scale * point.size * point.scale_px;
        let wide = wide_share(width_px);
        add_puff(point, opacity * wide, width_px, rank);
        if opacity * (1.0 - wide) > 0.0 {
            add_speck(point.pixel, THREADS, opacity * (1.0 - wide), rank);
        }
    }
}
