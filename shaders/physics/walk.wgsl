// The walk, which a workgroup of neighbors shares. In each round every thread judges one cell from their
// stack. Then all of them take the pull of the far cells, and of the bodies of the near leaves.

#import group
#import law
#import cell
#import quadrupole

struct Job {
    first_group: vec4u,
    count: u32,
    softening_squared: f32,
    // Whether the targets are the tree's own bodies, and whether to add to the forces that are there.
    same: u32,
    adds: u32,
    // Whether to leave out a group whose bodies are all marked as inactive, by a positive w in their forces.
    skips: u32,
    // A group pauses when its loops have turned this often, and goes on in a job that resumes.
    iteration_limit: u32,
    resumes: u32,
}

const STACK: u32 = 640u;

struct Pause {
    height: u32,
    stack: array<u32, STACK>,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> targets: array<vec4f>;
@group(0) @binding(2) var<storage> error_bounds: array<ErrorBound>;
@group(0) @binding(3) var<storage> sources: array<vec4f>;
@group(0) @binding(4) var<storage> cells: array<Cell>;
@group(0) @binding(5) var<storage, read_write> forces: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> pauses: array<Pause>;
@group(0) @binding(7) var<storage, read_write> unfinished: atomic<u32>;

// No tree is deeper, and one cell at a time needs no more room on the stack than that.
const DEPTH: u32 = 96u;
// No cell is used from nearer than this many of its radii, however light it is.
const MARGIN: f32 = 1.1;

var<workgroup> stack: array<u32, STACK>;
// The group's places, each with its clearance squared.
var<workgroup> members: array<vec4f, THREADS>;
var<workgroup> far_cells: array<Far, THREADS>;
var<workgroup> near_bodies: array<u32, THREADS * 2u * LEAF>;
var<workgroup> tile: array<vec4f, THREADS>;
var<workgroup> totals: u32;

// The softened distance squared, and by how much that is more than the member needs.
fn gaps(member: vec4f, center: vec3f, octupole_factor_squared: f32, softening_squared: f32) -> vec2f {
    let squared = softened(center - member.xyz, softening_squared);
    return vec2f(squared, squared - member.w * octupole_factor_squared);
}

fn is_far(cell: Cell, softening_squared: f32) -> bool {
    let factor_squared = cell.octupole_factor * cell.octupole_factor;
    var least = vec2f(3e38);
    for (var index = 0u; index < THREADS; index += 4u) {
        least = min(least, gaps(members[index], cell.center, factor_squared, softening_squared));
        least = min(least, gaps(members[index + 1u], cell.center, factor_squared, softening_squared));
        least = min(least, gaps(members[index + 2u], cell.center, factor_squared, softening_squared));
        least = min(least, gaps(members[index + 3u], cell.center, factor_squared, softening_squared));
    }
    // Written this way, NaN ends the walk at once. Under Metal's fast math it may instead open every cell, which is only slow.
    return !(least.x < MARGIN * MARGIN * cell.radius * cell.radius || least.y < 0.0);
}

// The lanes of the tile past `count` have no mass.
fn pull_of_tile(count: u32, place: vec3f, softening_squared: f32) -> vec4f {
    var sum = vec4f();
    for (var index = 0u; index < count; index += 4u) {
        sum += pull_of(tile[index], place, softening_squared);
        sum += pull_of(tile[index + 1u], place, softening_squared);
        sum += pull_of(tile[index + 2u], place, softening_squared);
        sum += pull_of(tile[index + 3u], place, softening_squared);
    }
    return sum;
}

fn is_wanted(first: u32) -> bool {
    var wanted = job.skips == 0u;
    for (var index = first; !wanted && index < min(first + THREADS, job.count); index++) {
        wanted = forces[error_bounds[index].body].w <= 0.0;
    }
    return wanted;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = (job.first_group.x + group.x) * THREADS;
    let pause = (job.first_group.x + group.x) % arrayLength(&pauses);
    let softening_squared = job.softening_squared;
    let is_there = first + lane < job.count;
    let own = targets[min(first + lane, job.count - 1u)];
    let error_bound = error_bounds[min(first + lane, job.count - 1u)];
    // The group's own bodies are summed here and now, and left out of the walk.
    let own_end = select(first, min(first + THREADS, job.count), job.same != 0u);
    members[lane] = vec4f(own.xyz, error_bound.clearance * error_bound.clearance);
    tile[lane] = own;
    if lane == 0u {
        stack[0] = 0u;
        totals = select(u32(is_wanted(first)), pauses[pause].height, job.resumes != 0u);
    }
    var height = workgroupUniformLoad(&totals);
    var force = vec4f();
    if job.resumes != 0u {
        for (var index = lane; index < height; index += THREADS) {
            stack[index] = pauses[pause].stack[index];
        }
    } else {
        for (var index = 0u; first + index < own_end; index++) {
            force += select(pull_of(tile[index], own.xyz, softening_squared), vec4f(), index == lane);
        }
    }

    for (var turns = 0u; height > 0u && turns < job.iteration_limit;) {
        workgroupBarrier();
        let taken = min(min(height, THREADS), max(STACK - DEPTH, height + 1u) - height);
        height -= taken;
        var cell = Cell();
        // Three counts in one word: far cells, children and near bodies.
        var decision = 0u;
        if lane < taken {
            cell = cells[stack[height + lane]];
            let holds_us = max(cell.first, first) < min(cell.end, own_end);
            decision = select(2u << 8u, (cell.end - cell.first) << 16u, cell.children.y == 0u);
            decision = select(decision, 1u, is_far(cell, softening_squared) && !holds_us);
            let is_spent = cell.mass <= 0.0 || (cell.first >= first && cell.end <= own_end);
            decision = select(decision, 0u, is_spent);
        }
        let before = sum_before(lane, decision);
        if decision == 1u {
            far_cells[before & 0xffu] = far_of(cell);
        } else if decision == 2u << 8u {
            stack[height + ((before >> 8u) & 0xffu)] = cell.children.x;
            stack[height + ((before >> 8u) & 0xffu) + 1u] = cell.children.y;
        }
        for (var index = 0u; index < (decision >> 16u); index++) {
            near_bodies[(before >> 16u) + index] = cell.first + index;
        }
        if lane == THREADS - 1u {
            totals = before + decision;
        }
        let found = workgroupUniformLoad(&totals);
        let far_count = found & 0xffu;
        let near_count = found >> 16u;
        height += (found >> 8u) & 0xffu;

        var sum = vec4f();
        for (var index = 0u; index < far_count; index++) {
            sum += pull_of_far(far_cells[index], own.xyz, softening_squared);
        }
        for (var start = 0u; start < near_count; start += THREADS) {
            let body = near_bodies[min(start + lane, near_count - 1u)];
            let counts = start + lane < near_count && (body < first || body >= own_end);
            tile[lane] = select(vec4f(), sources[body], counts);
            workgroupBarrier();
            sum += pull_of_tile(min(near_count - start, THREADS), own.xyz, softening_squared);
            workgroupBarrier();
        }
        force += sum;
        turns += 64u + far_count + near_count / 3u;
    }

    if is_there {
        forces[error_bound.body] = force + select(vec4f(), forces[error_bound.body], (job.adds | job.resumes) != 0u);
    }
    for (var index = lane; index < height; index += THREADS) {
        pauses[pause].stack[index] = stack[index];
    }
    if lane == 0u {
        pauses[pause].height = height;
        if height > 0u {
            atomicStore(&unfinished, 1u);
        }
    }
}
