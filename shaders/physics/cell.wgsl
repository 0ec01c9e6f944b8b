// The tree. With n leaves, cells 0 to n − 2 are branches and the leaves follow, so cell 0 is the root.

// The mean number of bodies in a leaf. None has twice as many.
const LEAF: u32 = 8u;

struct Cell {
    center: vec3f,
    mass: f32,
    // The second moments about the center, per unit of mass: xx, yy, zz, and xy, yz, zx.
    squares: vec3f,
    // (m σ² r)^(1/5), where σ² is the mean square radius.
    octupole_factor: f32,
    products: vec3f,
    radius: f32,
    // The range of the cell's bodies in the sorted order.
    first: u32,
    end: u32,
    // Zeros for a leaf.
    children: vec2u,
}

// A sorted body as a target.
struct ErrorBound {
    body: u32,
    // How far a cell must be for each unit of its octupole factor.
    clearance: f32,
}

