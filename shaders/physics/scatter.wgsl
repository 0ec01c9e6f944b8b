// The sort, third step: each entry goes to its place, and those with one digit keep their order.

#import group
#import entry

struct Job {
    first_group: vec4u,
    count: u32,
    byte: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> entries: array<Entry>;
@group(0) @binding(2) var<storage> offsets: array<u32>;
@group(0) @binding(3) var<storage, read_write> sorted: array<Entry>;

var<workgroup> places: array<u32, DIGITS>;
// For each digit, a bit for each lane that has it now.
var<workgroup> holders: array<array<atomic<u32>, DIGITS>, 2>;

fn ones(bits: vec2u) -> u32 {
    return countOneBits(bits.x) + countOneBits(bits.y);
}

fn restart(digit: u32, place: u32) {
    places[digit] = place;
    atomicStore(&holders[0][digit], 0u);
    atomicStore(&holders[1][digit], 0u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = job.first_group.x + group.x;
    let count = job.count;
    let byte = job.byte;
    for (var digit = lane; digit < DIGITS; digit += THREADS) {
        restart(digit, offsets[tile * DIGITS + digit]);
    }
    let bit = 1u << (lane % 32u);
    let earlier_lanes = select(vec2u(bit - 1u, 0u), vec2u(~0u, bit - 1u), lane >= 32u);
    for (var first = tile * TILE; first < min((tile + 1u) * TILE, count); first += THREADS) {
        let is_there = first + lane < count;
        let entry = entries[min(first + lane, count - 1u)];
        let digit = digit_of(entry, byte);
        workgroupBarrier();
        atomicOr(&holders[lane / 32u][digit], select(0u, bit, is_there));
        workgroupBarrier();
        let alike = vec2u(atomicLoad(&holders[0][digit]), atomicLoad(&holders[1][digit]));
        let rank = ones(alike & earlier_lanes);
        let place = places[digit] + rank;
        workgroupBarrier();
        if is_there {
            sorted[place] = entry;
            if rank + 1u == ones(alike) {
                restart(digit, place + 1u);
            }
        }
    }
}
