// The kicks and the time steps of the gas, with a thread for each leaf. physics/sph/steps.rs does the same, and gives
// the reasons.

#import size
#import gas_search

// The first mode ends the steps that are due and limits the next ones, and the second begins those.
const CLOSE: u32 = 0u;
const OPEN: u32 = 1u;
const NEIGHBOR_RATIO: u32 = 4u;
const LEAST_ENERGY: f32 = 0.25;
const INFINITY_BITS: u32 = 0x7f800000u;

fn half_kick(leaf: u32, ticks: i32) {
    let time = f32(ticks) * job.tick_time / 2.0;
    for (var slot = leaf * LANES; slot < (leaf + 1u) * LANES; slot++) {
        motions[slot].kicked += slots[slot].acceleration * time;
        slots[slot].energy = max(slots[slot].energy + slots[slot].heating * time, slots[slot].energy * LEAST_ENERGY);
        slots[slot].radiated += motions[slot].mass * slots[slot].cooling * time;
    }
}

fn wanted_ticks(leaf: u32) -> u32 {
    var frequency = TINY;
    var longest = 1u << countTrailingZeros(job.tick | TICKS);
    var largest = 0u;
    for (var slot = leaf * LANES; slot < (leaf + 1u) * LANES; slot++) {
        frequency = max(frequency, slots[slot].frequency * job.tick_time);
        longest = min(longest, NEIGHBOR_RATIO * motions[slot].gravity_ticks);
        largest = max(largest, size_bits(slots[slot].acceleration));
    }
    let ticks = 1u << firstLeadingBit(u32(clamp(1.0 / frequency, 1.0, f32(longest))));
    return select(ticks, 0u, frequency > 2.0 || largest >= INFINITY_BITS);
}

fn close(leaf: u32) {
    half_kick(leaf, i32(intervals[leaf].end - intervals[leaf].begin));
    if job.tick == TICKS {
        return;
    }
    let wanted = wanted_ticks(leaf);
    atomicMax(&intervals[leaf].restraint, TICKS - wanted);
    if wanted * NEIGHBOR_RATIO < TICKS {
        var search = search_around(boxes[leaf], true);
        for (var near = next_leaf(&search); near != NO_LEAF; near = next_leaf(&search)) {
            atomicMax(&intervals[near].restraint, TICKS - wanted * NEIGHBOR_RATIO);
        }
        check_finished(search);
    }
}

fn open(leaf: u32) {
    let limit = TICKS - atomicExchange(&intervals[leaf].restraint, 0u);
    let old_end = intervals[leaf].end;
    var end = 0u;
    if limit > 0u {
        end = (job.tick / limit + 1u) * limit;
        if old_end == job.tick {
            intervals[leaf].begin = job.tick;
        } else {
            end = min(end, old_end);
        }
        intervals[leaf].end = end;
    }
    if end != old_end {
        half_kick(leaf, i32(end) - i32(old_end));
    }
    // A record is seldom broken, so few threads write.
    if TICKS - end > atomicLoad(&status.lead) {
        atomicMax(&status.lead, TICKS - end);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let leaf = job.first_group.x * THREADS + thread.x;
    if leaf >= job.count {
        return;
    } else if job.mode == OPEN {
        open(leaf);
    } else if intervals[leaf].end == job.tick {
        close(leaf);
    }
}
