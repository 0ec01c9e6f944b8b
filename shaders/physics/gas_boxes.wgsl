// Fits one level of boxes: to the leaves' particles, or to the boxes of the level below.
// The level is the mode, and `end` is the number of its boxes that are not spare.

#import gas

@group(0) @binding(3) var<storage, read_write> boxes: array<Box>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = job.first_group.x * THREADS + thread.x;
    if index >= job.count {
        return;
    }
    var own = Box(vec3f(1e30), 0.0, vec3f(-1e30));
    for (var child = index * LANES; index < job.end && child < (index + 1u) * LANES; child++) {
        var part: Box;
        if job.mode == 0u {
            part = Box(motions[child].position, slots[child].radius, motions[child].position);
        } else {
            part = boxes[job.level_starts[job.mode - 1u] + child];
        }
        own = Box(min(own.low, part.low), max(own.reach, part.reach), max(own.high, part.high));
    }
    boxes[job.level_starts[job.mode] + index] = own;
}
