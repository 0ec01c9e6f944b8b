// The sort, first step: how often each digit comes in each tile, and in all.

#import group
#import entry

struct Job {
    first_group: vec4u,
    count: u32,
    byte: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> entries: array<Entry>;
@group(0) @binding(2) var<storage, read_write> tallies: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: array<atomic<u32>>;

var<workgroup> own: array<atomic<u32>, DIGITS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = job.first_group.x + group.x;
    let byte = job.byte;
    for (var digit = lane; digit < DIGITS; digit += THREADS) {
        atomicStore(&own[digit], 0u);
    }
    workgroupBarrier();
    let end = min((tile + 1u) * TILE, job.count);
    for (var index = tile * TILE + lane; index < end; index += THREADS) {
        atomicAdd(&own[digit_of(entries[index], byte)], 1u);
    }
    workgroupBarrier();
    for (var digit = lane; digit < DIGITS; digit += THREADS) {
        let tally = atomicLoad(&own[digit]);
        tallies[tile * DIGITS + digit] = tally;
        if tally > 0u {
            atomicAdd(&totals[byte * DIGITS + digit], tally);
        }
    }
}
