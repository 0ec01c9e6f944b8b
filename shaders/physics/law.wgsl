// Newton's softened law, with G = 1.

// Bodies nearer than the root of this, softening included, are at one place and do not pull each other.
const TOUCHING: f32 = 1e-24;

fn nearness(squared: f32) -> f32 {
    return select(0.0, inverseSqrt(squared), squared > TOUCHING);
}

fn softened(toward: vec3f, softening_squared: f32) -> f32 {
    return fma(toward.z, toward.z, fma(toward.y, toward.y, fma(toward.x, toward.x, softening_squared)));
}

// The acceleration, and in w the potential. `near` is one over the softened distance.
fn pull(toward: vec3f, mass: f32, near: f32) -> vec4f {
    let depth = mass * near;
    return vec4f(toward * (depth * (near * near)), -depth);
}

// `source` has its mass in w.
fn pull_of(source: vec4f, place: vec3f, softening_squared: f32) -> vec4f {
    let toward = source.xyz - place;
    return pull(toward, source.w, nearness(softened(toward, softening_squared)));
}

