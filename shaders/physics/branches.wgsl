// The radix tree over the leaves. Each branch finds its own run of leaves from the keys alone (Karras, 2012),
// and that run's moments from the pyramid, so no thread waits for another.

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
@group(0) @binding(2) var<storage> pyramid: array<Moments>;
@group(0) @binding(3) var<storage, read_write> cells: array<Cell>;

// A leaf goes by the key of its first body.
fn kinship_with(own: Entry, leaf: i32, other: i32) -> i32 {
    if other < 0 || other >= i32(job.leaves) {
        return -1;
    }
    return common_prefix(own, entries[cells[job.leaves - 1u + u32(other)].first], vec2u(vec2i(leaf, other)));
}

// Returns the number of leaves in a direction whose keys share more than `least` leading bits with this leaf's.
fn extent(own: Entry, leaf: i32, direction: i32, least: i32) -> i32 {
    var stride = 1;
    while kinship_with(own, leaf, leaf + direction * stride) > least {
        stride *= 2;
    }
    var found = stride / 2;
    for (stride /= 4; stride > 0; stride /= 2) {
        found += select(0, stride, kinship_with(own, leaf, leaf + direction * (found + stride)) > least);
    }
    return found;
}

fn moments_of(leaves: vec2u) -> Moments {
    var sum = Moments();
    var run = leaves;
    var level = vec2u(0u, job.leaves);
    while run.x < run.y {
        for (; run.x < run.y && run.x % FAN != 0u; run.x++) {
            sum = merged(pyramid[level.x + run.x], sum);
        }
        for (; run.x < run.y && run.y % FAN != 0u; run.y--) {
            sum = merged(pyramid[level.x + run.y - 1u], sum);
        }
        run /= FAN;
        level = vec2u(level.x + level.y, level.y / FAN);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let branch = i32(job.first_group.x * THREADS + thread.x);
    let first_leaf = job.leaves - 1u;
    if u32(branch) >= first_leaf {
        return;
    }
    let own = entries[cells[first_leaf + u32(branch)].first];
    let beside = vec2i(kinship_with(own, branch, branch - 1), kinship_with(own, branch, branch + 1));
    let direction = select(-1, 1, beside.y > beside.x);
    let other_end = branch + direction * extent(own, branch, direction, min(beside.x, beside.y));
    let own_half = extent(own, branch, direction, kinship_with(own, branch, other_end));

    let ends = vec2u(vec2i(min(branch, other_end), max(branch, other_end)));
    let halves = u32(branch + direction * own_half + min(direction, 0)) + vec2u(0u, 1u);
    let children = select(halves, halves + first_leaf, halves == ends);
    let bodies = vec2u(cells[first_leaf + ends.x].first, cells[first_leaf + ends.y].end);
    let moments = moments_of(ends + vec2u(0u, 1u));
    cells[branch] = cell_of(moments, to_farthest_corner(moments), bodies, children);
}
