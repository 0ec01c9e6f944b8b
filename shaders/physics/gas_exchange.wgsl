// Copies between the gas and the bodies from `first` to `end`, which are the ones that are bound.

#import gas

// The first mode starts a step. The second does what `receive_kick` in physics/sph/steps.rs does.
const LOAD: u32 = 0u;
const RECEIVE_KICK: u32 = 1u;
const SEND: u32 = 2u;

@group(0) @binding(3) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> velocities: array<vec4f>;
// The level of each body under gravity is in w.
@group(0) @binding(5) var<storage> levels: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = job.first_group.x * THREADS + thread.x;
    let marked = slots[min(slot, job.count - 1u)].body;
    if slot >= job.count || (marked & ~SPARE) < job.first || (marked & ~SPARE) >= job.end {
        return;
    }
    let body = (marked & ~SPARE) - job.first;
    if job.mode == LOAD {
        let mass = select(0.0, points[body].w, marked < SPARE);
        motions[slot] = Motion(points[body].xyz, mass, velocities[body].xyz, slots[slot].energy, velocities[body].xyz, 0.0, vec3f(), TICKS);
    } else if job.mode == RECEIVE_KICK {
        let old = motions[slot];
        let kick = velocities[body].xyz - old.kicked;
        let past = f32(job.tick) - old.gravity_middle;
        motions[slot].gravity_ticks = TICKS >> u32(levels[body].w);
        let to_come = select(f32(motions[slot].gravity_ticks) / 2.0, 0.0, job.tick == TICKS);
        if any(kick != vec3f()) {
            let pull = kick / max(past + to_come, 0.5);
            motions[slot].velocity += (pull - old.pull) * past;
            motions[slot].kicked = velocities[body].xyz;
            motions[slot].gravity_middle = f32(job.tick) + to_come;
            motions[slot].pull = pull;
        }
    } else if marked < SPARE {
        points[body] = vec4f(motions[slot].position, points[body].w);
        velocities[body] = vec4f(motions[slot].kicked, velocities[body].w);
    }
}
