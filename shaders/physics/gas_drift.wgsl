// Drifts the gas to the tick `end`, and predicts the rest of its state. physics/sph/steps.rs does the same.

#import gas

const LEAST_ENERGY: f32 = 0.25;

@group(0) @binding(3) var<storage, read_write> intervals: array<Interval>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = job.first_group.x * THREADS + thread.x;
    if slot >= job.count {
        return;
    }
    let own = slots[slot];
    let time = f32(job.end - job.tick) * job.tick_time;
    let middle = f32(intervals[slot / LANES].begin + intervals[slot / LANES].end) / 2.0;
    let since_middle = (f32(job.end) - middle) * job.tick_time;
    let swelling = 1.0 + own.divergence * time / 3.0;
    motions[slot].position += motions[slot].kicked * time;
    motions[slot].velocity = motions[slot].kicked + own.acceleration * since_middle
        + motions[slot].pull * (f32(job.end) - motions[slot].gravity_middle);
    motions[slot].energy = max(own.energy + own.heating * since_middle, own.energy * LEAST_ENERGY);
    slots[slot].radius = own.radius * swelling;
    slots[slot].density = own.density / (swelling * swelling * swelling);
    derive_pressure(slot);
}
