// Adds the puff of each body that carries dust.

#import view
#import chunk
#import lens
#import puff

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rank = chunk.first + id.x;
    if rank < view.dust_count {
        let puff = lensed(see(id.x), id.y == 1u);
        add_puff(puff, view.dust_opacity * weighted_area(puff), view.dust_size * puff.size * puff.scale_px, rank);
    }
}
