// The moments of some bodies that follow each other in the sorted order, and the box around those with mass.

#import entry
#import cell

struct Moments {
    center: vec3f,
    mass: f32,
    // As in a cell. The box fills the gaps.
    squares: vec3f,
    low_x: f32,
    products: vec3f,
    high_x: f32,
    low_yz: vec2f,
    high_yz: vec2f,
}

// Each level of the pyramid merges this many of the level below.
const FAN: u32 = 4u;

fn of_point(point: vec4f) -> Moments {
    return Moments(point.xyz, point.w, vec3f(), point.x, vec3f(), point.x, point.yz, point.yz);
}

// Only shares of the mass are multiplied, so nothing overflows, and bodies at one place stay exactly there.
fn merged(a: Moments, b: Moments) -> Moments {
    if b.mass <= 0.0 {
        return a;
    }
    if a.mass <= 0.0 {
        return b;
    }
    let mass = a.mass + b.mass;
    let shares = vec2f(a.mass, b.mass) / mass;
    let apart = b.center - a.center;
    let between = apart * (shares.x * shares.y);
    return Moments(
        select(a.center + shares.y * apart, b.center - shares.x * apart, b.mass > a.mass),
        mass,
        shares.x * a.squares + shares.y * b.squares + between * apart,
        min(a.low_x, b.low_x),
        shares.x * a.products + shares.y * b.products + between * apart.yzx,
        max(a.high_x, b.high_x),
        min(a.low_yz, b.low_yz),
        max(a.high_yz, b.high_yz),
    );
}

fn to_farthest_corner(moments: Moments) -> f32 {
    let low = vec3f(moments.low_x, moments.low_yz);
    let high = vec3f(moments.high_x, moments.high_yz);
    return length(max(moments.center - low, high - moments.center));
}

fn cell_of(moments: Moments, radius: f32, bodies: vec2u, children: vec2u) -> Cell {
    let factors = vec3f(moments.mass, dot(moments.squares, vec3f(1.0)), radius);
    let power = dot(log2(max(factors, vec3f(1e-37))), vec3f(0.2));
    let octupole_factor = select(0.0, exp2(power), radius > 0.0);
    return Cell(
        moments.center, moments.mass, moments.squares, octupole_factor, moments.products, radius, bodies.x, bodies.y, children,
    );
}

// Returns the length of the common prefix of two keys. Between equal keys, their places in the order decide.
fn common_prefix(a: Entry, b: Entry, places: vec2u) -> i32 {
    let zeros = countLeadingZeros(vec3u(a.high ^ b.high, a.low ^ b.low, places.x ^ places.y));
    return i32(select(zeros.x, 32u + select(zeros.y, 32u + zeros.z, zeros.y == 32u), zeros.x == 32u));
}

