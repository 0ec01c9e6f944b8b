// Adds the patterns that shine: clusters, nebulae, faint stars and the sky.

#import view
#import patch
#import lens
#import image

@group(1) @binding(2) var<storage> pattern_tints: array<u32>;

@compute @workgroup_size(PATCH_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let own = patch_of(group);
    let brightness = mean(own.amount);
    for (var rank = own.first + thread; rank < own.first + own.count; rank += PATCH_THREADS) {
        let point = lensed(project(pattern_points[rank], own.rows), group.z == 1u);
        let light = brightness * weighted_area(point);
        if light > 0.0 {
            let color = behind_dust(point, linear_color(unpack4x8unorm(pattern_tints[rank]).rgb) * own.amount / brightness);
            let width_px = own.scale * point.size * point.scale_px;
            let wide = wide_share(width_px);
            if wide > 0.0 {
                add_blob(point.pixel, width_px, light * wide * view.pattern_glow * color, rank);
            }
            add_point(point, leveled_off(light * (1.0 - wide) / (view.fineness * view.fineness)), color, rank);
        }
    }
}
