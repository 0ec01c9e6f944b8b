// Cuts the sorted bodies into leaves, and finds their moments. Each run of LEAF gaps is cut where the keys
// differ most, so that leaves seldom span a jump of the curve, and their number is known beforehand.

#import group
#import entry
#import cell
#import moments

struct Job {
    first_group: vec4u,
    count: u32,
    leaves: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> entries: array<Entry>;
@group(0) @binding(2) var<storage> sorted: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> pyramid: array<Moments>;
@group(0) @binding(4) var<storage, read_write> cells: array<Cell>;

fn first_of(leaf: u32) -> u32 {
    if leaf == 0u || leaf == job.leaves {
        return min(leaf * LEAF, job.count);
    }
    let start = leaf * LEAF - LEAF / 2u;
    var cut = start;
    var least = 96;
    for (var body = start; body < min(start + LEAF, job.count); body++) {
        let common_bits = common_prefix(entries[body - 1u], entries[body], vec2u(body - 1u, body));
        cut = select(cut, body, common_bits < least);
        least = min(least, common_bits);
    }
    return cut;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let leaf = job.first_group.x * THREADS + thread.x;
    if leaf >= job.leaves {
        return;
    }
    let bodies = vec2u(first_of(leaf), first_of(leaf + 1u));
    var moments = of_point(sorted[bodies.x]);
    for (var body = bodies.x + 1u; body < bodies.y; body++) {
        moments = merged(moments, of_point(sorted[body]));
    }
    var radius = 0.0;
    for (var body = bodies.x; body < bodies.y; body++) {
        let point = sorted[body];
        radius = max(radius, select(0.0, distance(point.xyz, moments.center), point.w > 0.0));
    }
    pyramid[leaf] = moments;
    cells[job.leaves - 1u + leaf] = cell_of(moments, radius, bodies, vec2u());
}
