// Finds the nearest ball that each pixel touches. Balls do not overlap, so the lengths of their tangents
// from the eye put them in the right order along every ray, and no pixel needs a depth of its own.

#import camera
#import room

struct Outline {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) ball: vec4f,
    @location(1) @interpolate(flat, either) index: u32,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Outline {
    let ball = ball_at(vertex / 6u);
    let center = ball.xyz - room.eye;
    let distance = length(center);
    let radius = ball.w + 0.5 * distance / camera.focal_px;
    let tangent = sqrt(max(distance * distance - radius * radius, 1e-12));
    // A square that faces the eye, around the cone that the ball fills.
    let side = normalize(cross(center, camera.down.xyz) + 1e-9 * camera.right.xyz);
    let corner = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    let way = center + (corner.x * side + corner.y * cross(center, side) / distance) * radius * distance / tangent;
    let depth = dot(way, camera.forward.xyz);
    let pixel = camera.center_px * depth + camera.focal_px * vec2f(dot(way, camera.right.xyz), dot(way, camera.down.xyz));
    let clipped = vec4f((pixel / camera.size_px - 0.5 * depth) * vec2f(2.0, -2.0), depth * 1e-3 / (1e-3 + tangent), depth);
    // From inside a ball, one sees through it.
    return Outline(select(vec4f(2.0, 2.0, 0.0, 1.0), clipped, distance > 1.02 * radius), vec4f(center, radius), vertex / 6u);
}

// Returns the ball's index plus one. The cleared target's 0 means none.
@fragment
fn main(in: Outline) -> @location(0) u32 {
    let sight = sight_through(in.pixel.xy);
    let aside = cross(in.ball.xyz, sight);
    let inside = in.ball.w * in.ball.w - dot(aside, aside);
    // A fixed ball may be sunk into a face.
    let distance = (dot(in.ball.xyz, sight) - sqrt(max(inside, 0.0))) * (1.0 - 2.0 / camera.focal_px);
    if inside < 0.0 || distance > least(to_faces(room.eye, sight)) {
        discard;
    }
    return in.index + 1u;
}
