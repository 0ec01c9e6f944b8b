// Finds how near the nearest solid point is at each pixel. Positive floats are in the order of their bits.

#import splat
#import disc

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = disc(id.x);
    for (var pixel = own.low; all(pixel <= own.high); pixel = after(own, pixel)) {
        let normal = bulge(own, pixel);
        if normal.z > 0.0 {
            atomicMax(&sums[place(pixel)], bitcast<u32>(nearness_at(own, normal)));
        }
    }
}
