// The force on a body by any solver. The kernel binds `forces`, and has a `job.field`.

#import law

const CENTER_PULL: u32 = 0u;
const RESTRICTED: u32 = 1u;
// A solver has left its answers in `forces`.
const SOLVED: u32 = 2u;

struct Field {
    center: vec3f,
    softening_squared: f32,
    // The total in two parts, so that M − m keeps its digits when one body has nearly all the mass.
    mass: f32,
    more_mass: f32,
    kind: u32,
    center_count: u32,
    // The restricted solver's centers, with their masses in w.
    centers: array<vec4f, 80>,
}

// Nearer than the root of this, softening included, a body feels no center pull.
const AT_THE_CENTER: f32 = 1e-20;

// The acceleration, and in w the potential. `point` has the mass in w, and `center` is the center of mass.
fn force_on(body: u32, point: vec4f, center: vec3f) -> vec4f {
    if job.field.kind == SOLVED {
        return forces[body];
    }
    let others = max(job.field.mass - point.w, 0.0) + job.field.more_mass;
    if job.field.kind == RESTRICTED {
        var sum = vec4f();
        for (var index = 0u; index < job.field.center_count; index++) {
            sum += pull_of(job.field.centers[index], point.xyz, job.field.softening_squared);
        }
        return sum * (others / max(job.field.mass, 1e-30));
    }
    let toward = center - point.xyz;
    let squared = softened(toward, job.field.softening_squared);
    return pull(toward, others, select(0.0, inverseSqrt(squared), squared > AT_THE_CENTER));
}
