// The sort, second step: a workgroup turns one digit's tallies into the places where each tile's share starts.

#import group
#import entry

struct Job {
    first_group: vec4u,
    count: u32,
    byte: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> tallies: array<u32>;
@group(0) @binding(2) var<storage> totals: array<u32>;

var<workgroup> start: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let digit = job.first_group.x + group.x;
    if lane == 0u {
        atomicStore(&start, 0u);
    }
    workgroupBarrier();
    for (var smaller = lane; smaller < digit; smaller += THREADS) {
        atomicAdd(&start, totals[job.byte * DIGITS + smaller]);
    }
    let tiles = (job.count + TILE - 1u) / TILE;
    let share = (tiles + THREADS - 1u) / THREADS;
    let end = min((lane + 1u) * share, tiles);
    var sum = 0u;
    for (var tile = lane * share; tile < end; tile++) {
        sum += tallies[tile * DIGITS + digit];
    }
    var place = sum_before(lane, sum);
    place += atomicLoad(&start);
    for (var tile = lane * share; tile < end; tile++) {
        let tally = tallies[tile * DIGITS + digit];
        tallies[tile * DIGITS + digit] = place;
        place += tally;
    }
}
