// Block time steps: kicks the active bodies and gives them new levels, or drifts all bodies and marks those that are
// not active.
// physics/block_steps.rs does the same, and gives the reasons.

#import group
#import size
#import total

struct Job {
    first_group: vec4u,
    count: u32,
    // The particles from here on are the reserve, which stays at level 0.
    bodies: u32,
    g: f32,
    dt: f32,
    passing: f32,
    compact: f32,
    bulk_depth: f32,
    orbiting: f32,
    // The bodies whose steps are at most this share of dt are active.
    longest: f32,
    // The times to kick for, for each share of the step that ends and of the one that begins.
    closing: f32,
    opening: f32,
    // The time to drift for, or 0 to kick instead.
    drift: f32,
    // The compiler does not know that this is 0.
    zero: u32,
}

const DEEPEST: u32 = 12u;
const MOST_DEEPENING: f32 = 16.0;

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> forces: array<vec4f>;
// What rounding has taken from each position within the step, and in w the level.
@group(0) @binding(3) var<storage, read_write> levels: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> deepest: atomic<u32>;
@group(0) @binding(5) var<storage, read_write> summary: Summary;
@group(0) @binding(6) var<storage, read_write> points: array<vec4f>;

fn share_at(level: u32) -> f32 {
    return bitcast<f32>((127u - level) << 23u);
}

// Keeps a compiler from simplifying Kahan's summation away.
fn opaque(value: vec3f) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) ^ vec3u(job.zero));
}

fn level_for(force: vec4f, velocity: vec3f) -> u32 {
    let depth = max(-force.w, 1e-30);
    let deepening = max(dot(force.xyz, velocity), 0.0);
    let turning = dot(force.xyz, force.xyz * job.orbiting) / depth;
    var level = 0u;
    for (; level < DEEPEST; level++) {
        let step = job.dt * share_at(level);
        let at_end = depth + deepening * step;
        let growth = at_end / depth;
        let excess = max(at_end - job.bulk_depth, 0.0) * min(at_end / job.bulk_depth, MOST_DEEPENING);
        let rate = at_end * job.passing + excess * job.compact + turning * growth * growth * growth;
        if share_at(level) <= job.longest && !(rate * step * step > 1.0) {
            break;
        }
    }
    return level;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let body = (job.first_group.x + group.x) * THREADS + lane;
    if body >= job.count {
        return;
    }
    let old = share_at(u32(levels[body].w));
    let residual = levels[body].xyz;
    if job.drift != 0.0 {
        let point = points[body];
        let change = velocities[body].xyz * job.drift + residual;
        let position = opaque(point.xyz + change);
        points[body] = vec4f(position, point.w);
        levels[body] = vec4f(change - opaque(position - point.xyz), levels[body].w);
        forces[body] = vec4f(0.0, 0.0, 0.0, f32(old > job.longest));
    } else if old <= job.longest {
        let force = forces[body] * job.g;
        let closed = velocities[body] + vec4f(force.xyz * (old * job.closing), 0.0);
        let level = select(0u, level_for(force, closed.xyz), body < job.bodies);
        let velocity = closed + vec4f(force.xyz * (share_at(level) * job.opening), 0.0);
        velocities[body] = velocity;
        levels[body] = vec4f(select(residual, vec3f(), job.closing == 0.0), f32(level));
        // A record is seldom broken, so few threads write.
        if level > atomicLoad(&deepest) {
            atomicMax(&deepest, level);
        }
        if size_bits(velocity.xyz) > atomicLoad(&summary.fastest) {
            atomicMax(&summary.fastest, size_bits(velocity.xyz));
        }
    }
}
