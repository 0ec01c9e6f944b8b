// The force on a body by any solver. The kernel binds `forces`.

#import law

struct Field {
    center: vec3f,
    softening_squared: f32,
    // The total in two parts, so that M − m keeps its digits when one body has nearly all the mass.
    mass: f32,
    more_mass: f32,
    // Whether a solver has left its answers in `forces`. If not, the center pulls.
    is_solved: u32,
}

// Nearer than the root of this, softening included, a body feels no center pull.
const AT_THE_CENTER: f32 = 1e-20;

// The acceleration, and in w the potential. `point` has the mass in w.
fn force_on(body: u32, point: vec4f, field: Field) -> vec4f {
    if field.is_solved != 0u {
        return forces[body];
    }
    let toward = field.center - point.xyz;
    let squared = softened(toward, field.softening_squared);
    let others = max(field.mass - point.w, 0.0) + field.more_mass;
    return pull(toward, others, select(0.0, inverseSqrt(squared), squared > AT_THE_CENTER));
}

