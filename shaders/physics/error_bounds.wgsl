// The force error that each body can tolerate, from a rough estimate of its acceleration: that due to the cells
// beside its path from the root. The last step's acceleration would do too, but then a result would depend on the
// steps before it.

#import group
#import law
#import entry
#import cell

struct Job {
    first_group: vec4u,
    count: u32,
    softening_squared: f32,
    // The logarithm of the share of the pull that one cell's error may be.
    share: f32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> entries: array<Entry>;
@group(0) @binding(2) var<storage> sorted: array<vec4f>;
@group(0) @binding(3) var<storage> cells: array<Cell>;
@group(0) @binding(4) var<storage, read_write> error_bounds: array<ErrorBound>;

// A cell's mean square radius, times this, softens its pull, so that it errs on the low side.
const BLUR: f32 = 0.5;
// However well pulls cancel, this share of the sum of their sizes counts as left.
const LEAST_UNCANCELED: f32 = 0.1;
// A body with more of all the mass than this is held to a smaller error, since no others would average its
// error out of the momentum. So are bodies heaped at one place, which all share one error.
const WEIGHTY_SHARE: f32 = 0.001;
const MOST_CAUTION: f32 = 1000.0;
// In a dense clump the pull is strong, but much of the potential φ comes from far cells. To bound their error in it,
// the pull counts as at most this many times φ² / M, which is the pull of all the mass at its mean distance.
const MOST_OVER_FAR_PULL: f32 = 3.0;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = job.first_group.x * THREADS + thread.x;
    if index >= job.count {
        return;
    }
    let point = sorted[index];
    let softening_squared = job.softening_squared;
    var net = vec3f();
    var sizes = 1e-37;
    var depth = 0.0;
    var own = 0u;
    for (var children = cells[0].children; children.y != 0u; children = cells[own].children) {
        let path = select(children.yx, children, index < cells[children.x].end);
        own = path.x;
        let toward = cells[path.y].center - point.xyz;
        let blur = softening_squared + BLUR * dot(cells[path.y].squares, vec3f(1.0));
        let near = nearness(softened(toward, blur));
        let size = cells[path.y].mass * near * near;
        depth += cells[path.y].mass * near;
        net += toward * near * size;
        sizes += length(toward * near) * size;
    }
    // Errors do not cancel as pulls do, so on a sheet or a ring there are more of them for the same pull.
    let uncanceled = max(length(net / sizes), LEAST_UNCANCELED);
    let weight = 1.0 + point.w / (WEIGHTY_SHARE * cells[0].mass + 1e-37);
    let is_heaped = cells[own].radius == 0.0 && cells[own].mass > 1.5 * point.w && point.w > 0.0;
    let caution = select(min(weight * weight, MOST_CAUTION), MOST_CAUTION, is_heaped);
    // A cell with part of the heap in it looks near and strong, though the heap does not pull itself.
    let typical = cells[0].mass / (dot(cells[0].squares, vec3f(1.0)) + softening_squared + 1e-37);
    sizes = select(sizes, min(sizes, typical), is_heaped);
    sizes = min(sizes, MOST_OVER_FAR_PULL * depth * (depth / (cells[0].mass + 1e-37)) + 1e-37);
    let error = log2(sizes) + 2.5 * log2(uncanceled) - log2(caution) + job.share;
    error_bounds[index] = ErrorBound(entries[index].body, exp2(-0.2 * error));
}
