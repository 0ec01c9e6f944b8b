// Sums of floats across a workgroup, and what a pass that moves bodies leaves behind.

#import group

// A workgroup takes this many bodies.
const BATCH: u32 = 1024u;

struct Summary {
    // The center of mass.
    center: vec3f,
    // The bits of the largest coordinate of any position so far, and of any velocity.
    farthest: atomic<u32>,
    fastest: atomic<u32>,
}

var<workgroup> terms: array<vec4f, THREADS>;

// Neighbors are added first. Mirrored twins are neighbors, so they cancel to the last bit, and the
// mirror symmetry is unstable to anything less. Only lane 0 gets the answer.
fn total(lane: u32, term: vec4f) -> vec4f {
    terms[lane] = term;
    for (var stride = 1u; stride < THREADS; stride *= 2u) {
        workgroupBarrier();
        if lane % (2u * stride) == 0u {
            terms[lane] += terms[lane + stride];
        }
    }
    workgroupBarrier();
    return terms[lane];
}

