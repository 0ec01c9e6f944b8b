// Workgroups of 64 threads, and sums across one in an order that never varies.

const THREADS: u32 = 64u;

var<workgroup> addends: array<u32, THREADS>;
var<workgroup> rows: array<u32, 8>;

fn sum_of_eight(first: u32) -> u32 {
    return addends[first] + addends[first + 1u] + addends[first + 2u] + addends[first + 3u]
        + addends[first + 4u] + addends[first + 5u] + addends[first + 6u] + addends[first + 7u];
}

// The sum of the values of the lanes before this one. There must be a barrier between two calls.
fn sum_before(lane: u32, value: u32) -> u32 {
    addends[lane] = value;
    workgroupBarrier();
    if lane < 8u {
        rows[lane] = sum_of_eight(8u * lane);
    }
    workgroupBarrier();
    var sum = 0u;
    for (var index = 0u; index < 7u; index++) {
        sum += select(0u, rows[index], index < lane / 8u);
        sum += select(0u, addends[(lane & 56u) + index], index < lane % 8u);
    }
    return sum;
}

