// Direct summation. A workgroup loads a tile of sources into its memory, and each thread applies it to two
// bodies.

#import law

struct Job {
    first_group: vec4u,
    count: u32,
    first_source: u32,
    end_source: u32,
    softening_squared: f32,
    // Whether the targets are the sources, and whether to add to the forces that are there.
    same: u32,
    adds: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> targets: array<vec4f>;
@group(0) @binding(2) var<storage> sources: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> forces: array<vec4f>;

const THREADS: u32 = 128u;
const TILE: u32 = 2u * THREADS;

var<workgroup> tile: array<vec4f, TILE>;

// A pull with no guard against zero distance, so the softening must not be zero.
fn quick(source: vec4f, place: vec3f, softening_squared: f32) -> vec4f {
    let toward = source.xyz - place;
    return pull(toward, source.w, inverseSqrt(softened(toward, softening_squared)));
}

fn add_pair(sums: ptr<function, mat2x4f>, source: vec4f, places: mat2x3f, softening_squared: f32) {
    (*sums)[0] += quick(source, places[0], softening_squared);
    (*sums)[1] += quick(source, places[1], softening_squared);
}

fn source_at(index: u32) -> vec4f {
    return select(vec4f(), sources[min(index, job.end_source - 1u)], index < job.end_source);
}

fn finish(body: u32, total: vec4f) {
    if body < job.count {
        forces[body] = total + select(vec4f(), forces[body], job.adds != 0u);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let own_tile = (job.first_group.x + group.x) * TILE;
    let bodies = own_tile + vec2u(lane, lane + THREADS);
    let places = mat2x3f(targets[min(bodies.x, job.count - 1u)].xyz, targets[min(bodies.y, job.count - 1u)].xyz);
    let softening_squared = job.softening_squared;
    var totals = mat2x4f();
    for (var first = job.first_source; first < job.end_source; first += TILE) {
        tile[lane] = source_at(first + lane);
        tile[lane + THREADS] = source_at(first + lane + THREADS);
        workgroupBarrier();
        // A sum for each tile keeps the rounding small.
        var sums = mat2x4f();
        let is_own = job.same != 0u && first == own_tile;
        if is_own || softening_squared <= TOUCHING {
            let own = select(vec2u(TILE), bodies - own_tile, is_own);
            for (var index = 0u; index < TILE; index++) {
                let source = tile[index];
                sums[0] += select(pull_of(source, places[0], softening_squared), vec4f(), index == own.x);
                sums[1] += select(pull_of(source, places[1], softening_squared), vec4f(), index == own.y);
            }
        } else {
            for (var index = 0u; index < TILE; index += 4u) {
                add_pair(&sums, tile[index], places, softening_squared);
                add_pair(&sums, tile[index + 1u], places, softening_squared);
                add_pair(&sums, tile[index + 2u], places, softening_squared);
                add_pair(&sums, tile[index + 3u], places, softening_squared);
            }
        }
        totals += sums;
        workgroupBarrier();
    }
    finish(bodies.x, totals[0]);
    finish(bodies.y, totals[1]);
}
