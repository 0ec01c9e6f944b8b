// The neighbor search: a depth-first walk of the boxes, which needs no stack since each has LANES children.

#import gas

const NO_LEAF: u32 = 0xffffffffu;

@group(0) @binding(3) var<storage, read_write> intervals: array<Interval>;
@group(0) @binding(4) var<storage> boxes: array<Box>;
@group(0) @binding(5) var<storage, read_write> status: Status;

struct Search {
    region: Box,
    // Whether the leaves whose kernels reach the region count too.
    is_mutual: bool,
    level: u32,
    index: u32,
}

fn search_around(region: Box, is_mutual: bool) -> Search {
    return Search(region, is_mutual, job.levels - 1u, 0u);
}

fn next_leaf(search: ptr<function, Search>) -> u32 {
    var leaf = NO_LEAF;
    while leaf == NO_LEAF && (*search).level < job.levels {
        let other = boxes[job.level_starts[(*search).level] + (*search).index];
        let region = (*search).region;
        let gap = clamp(max(other.low - region.high, region.low - other.high), vec3f(), vec3f(1e18));
        let reach = max(region.reach, select(0.0, other.reach, (*search).is_mutual));
        let touches = dot(gap, gap) < reach * reach;
        if touches && (*search).level > 0u {
            (*search).level -= 1u;
            (*search).index *= LANES;
        } else {
            leaf = select(NO_LEAF, (*search).index, touches);
            // After the last child of a box comes that box's next sibling.
            let climb = countTrailingZeros((*search).index + 1u) / 4u;
            (*search).level += climb;
            (*search).index = ((*search).index + 1u) >> (4u * climb);
        }
    }
    return leaf;
}

fn check_finished(search: Search) {
    if search.level < job.levels {
        atomicStore(&status.unfinished, 1u);
    }
}
