// The pull of a far cell: the softened law, expanded to the second order about its center of mass.

#import law
#import cell

struct Far {
    center: vec3f,
    mass: f32,
    squares: vec3f,
    mean_square: f32,
    products: vec3f,
}

fn far_of(cell: Cell) -> Far {
    return Far(cell.center, cell.mass, cell.squares, dot(cell.squares, vec3f(1.0)), cell.products);
}

fn pull_of_far(far: Far, place: vec3f, softening_squared: f32) -> vec4f {
    let toward = far.center - place;
    let near = nearness(softened(toward, softening_squared));
    let near_squared = near * near;
    let inward = toward * near_squared;
    let spread = far.squares * inward + far.products * inward.yzx + far.products.zxy * inward.zxy;
    let along = dot(spread, inward);
    let around = far.mean_square * near_squared;
    let depth = far.mass * near;
    let strength = depth * near_squared;
    return vec4f(
        toward * (strength * (1.0 + 7.5 * along - 1.5 * around)) - spread * (3.0 * strength),
        -depth * (1.0 + 1.5 * along - 0.5 * around),
    );
}

