// The six faces of the room, from inside.

#import camera
#import room

// For each face in turn, the share of the lamp's light and of all other light that the balls leave it.
@group(0) @binding(3) var shades: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;

const LAMP: vec3f = vec3f(1.55, 1.45, 1.28);
const SKY: vec3f = vec3f(0.50, 0.56, 0.70);

// A ray is as wide as a pixel: `width` at its start, and more by `spread` for each unit of its length.
struct Ray {
    start: vec3f,
    way: vec3f,
    width: f32,
    spread: f32,
}

struct Wall {
    distance: f32,
    normal: vec3f,
    light: vec3f,
    // The share of the ambient light that reaches it.
    open: f32,
}

fn wall_along(ray: Ray) -> Wall {
    let distances = to_faces(ray.start, ray.way);
    let distance = least(distances);
    let is_z = distances.z == distance;
    let is_x = distances.x == distance && !is_z;
    let axis = select(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), is_x), vec3f(0.0, 0.0, 1.0), is_z);
    let slant = dot(axis, ray.way);
    let normal = -sign(slant) * axis;
    let place = ray.start + distance * ray.way;
    let on_face = select(select(place.xz, place.yz, is_x), place.xy, is_z);
    let half = select(select(room.half.xz, room.half.yz, is_x), room.half.xy, is_z);
    let blur = (ray.width + ray.spread * distance) / max(sqrt(abs(slant)), 0.15);

    let face = 2.0 * dot(axis, vec3f(0.0, 1.0, 2.0)) + f32(slant > 0.0);
    let within = clamp(0.5 + 0.5 * on_face / half, vec2f(0.002), vec2f(0.998));
    let shade = textureSampleLevel(shades, smooth_sampler, vec2f(within.x, (face + within.y) / 6.0), 0.0).xy;
    let to_edges = max(half - abs(on_face), vec2f(0.0));
    let corner = 1.0 - 0.42 * room.shadows / (1.0 + 9.0 * to_edges / least(room.half));
    let open = mix(1.0, shade.y, room.shadows) * corner.x * corner.y;

    // Tiles start from the floor.
    let tiles = (on_face + select(vec2f(0.0, half.y), vec2f(0.0), is_z)) / room.tile;
    let to_joint = abs(fract(tiles + 0.5) - 0.5) * room.tile;
    let joints = saturate(1.0 - to_joint / (0.012 * room.tile + blur)) * (0.03 * room.tile / (0.03 * room.tile + blur));
    let checks = clamp((abs(fract(0.5 * tiles - 0.25) - 0.5) - 0.25) * 4.0 * room.tile / blur, vec2f(-1.0), vec2f(1.0));
    let height = 0.5 + 0.5 * place.z / room.half.z;
    var color = select(vec3f(0.13, 0.165, 0.25), vec3f(0.085, 0.175, 0.225), is_x) * (1.15 - 0.7 * height);
    // Faces that the lamp does not reach are lighter, so that the mirrors have something to show.
    color *= select(1.0, 2.3, dot(normal, room.to_light) < 0.0);
    color *= 1.0 - 0.5 * max(joints.x, joints.y);
    var glow = 0.0;
    if is_z && slant < 0.0 {
        color = vec3f(0.15, 0.165, 0.205) * (1.0 + 0.33 * checks.x * checks.y);
    } else if is_z {
        // Four panels of light.
        let inside = saturate(0.5 + (0.24 * half - abs(abs(on_face) - 0.45 * half)) / blur) * min(half / blur, vec2f(1.0));
        color = vec3f(0.3, 0.3, 0.32);
        glow = 3.6 * inside.x * inside.y;
    }
    // The light theme has pale walls.
    color = mix(color, vec3f(0.42, 0.41, 0.38) + 1.7 * color, camera.paper.x);
    let direct = saturate(1.2 * dot(normal, room.to_light)) * mix(1.0, shade.x, room.shadows) * mix(open, 1.0, 0.6);
    let light = color * (LAMP * direct + SKY * open * (1.0 + 0.8 * camera.lift)) + glow * vec3f(1.0, 0.97, 0.92);
    return Wall(distance, normal, light, open);
}
