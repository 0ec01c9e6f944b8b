// The uniforms of the passes that draw a room. `Layout` in src/render/room/mod.rs has the same layout.
//
// Places are in home radii from the middle of the room. A ball is its center and its radius.

#import camera

struct Room {
    eye: vec3f,
    // The side of a floor tile.
    tile: f32,
    half: vec3f,
    // The angular radius of the light.
    softness: f32,
    to_light: vec3f,
    widest_margin: f32,
    cell_size: vec3f,
    shadows: f32,
    cells: vec3f,
    reflections: f32,
}

@group(0) @binding(1) var<uniform> room: Room;
// Each ball once, and then those of each cell.
@group(0) @binding(2) var balls: texture_2d<u32>;

const TABLE_WIDTH: u32 = 8192u;

fn slot(index: u32) -> vec2u {
    return vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH);
}

fn ball_at(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(balls, slot(index), 0));
}

fn sight_through(pixel: vec2f) -> vec3f {
    return normalize(from_view(vec3f((pixel - camera.center_px) / camera.focal_px, 1.0)));
}

// Returns the reciprocal of each component of a direction, without infinities.
fn slowness(way: vec3f) -> vec3f {
    return select(vec3f(1.0), vec3f(-1.0), way < vec3f(0.0)) / max(abs(way), vec3f(1e-6));
}

fn least(of_three: vec3f) -> f32 {
    return min(of_three.x, min(of_three.y, of_three.z));
}

// How far a ray goes to each of the three faces that it heads for.
fn to_faces(start: vec3f, way: vec3f) -> vec3f {
    let slow = slowness(way);
    return room.half * abs(slow) - start * slow;
}
