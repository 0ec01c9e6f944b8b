// Lights each pixel of a room, and gives sRGB. Near walls are glass.
//
// A software driver takes both sides of every branch, and skips only what fails the depth test. So the first
// pass writes each pixel's kind as its depth, and each kind has a pass at that depth.

#import camera
#import encode
#import shade
#import room
#import walls
#import rays
#import mirror

@group(0) @binding(6) var outlines: texture_2d<u32>;

// The sRGB of the line between two faces. It is one color, which hides the steps between theirs.
const CORNER: vec3f = vec3f(0.2, 0.24, 0.29);
// The share that enamel and the floor mirror when seen head on.
const ENAMEL: f32 = 0.09;
const POLISH: f32 = 0.3;

// A pixel's ray, and its shares: of the room, of a corner between two far faces, and of an edge of the glass.
struct Sight {
    ray: Ray,
    coverage: f32,
    corner: f32,
    edge: f32,
    // The index of the pixel's ball plus one, or 0 for none.
    outline: u32,
}

// How much of a pixel is on a line where the two least of three distances are equal.
fn seam(distances: vec3f) -> f32 {
    let apart = distances - distances.yzx;
    let pixels = abs(apart) / clamp(fwidth(apart), vec3f(1e-9), vec3f(0.1));
    return saturate(1.25 - least(select(pixels, vec3f(9.0), min(distances, distances.yzx) > vec3f(least(distances)))));
}

fn sight_at(pixel: vec2f) -> Sight {
    let ray = Ray(room.eye, sight_through(pixel), 0.0, 1.0 / camera.focal_px);
    let ahead = to_faces(ray.start, ray.way);
    let behind = to_faces(ray.start, -ray.way);
    let inside = least(ahead) + least(behind);
    // Along a face that is seen edge-on, the slope says nothing.
    let slope = clamp(fwidth(inside), 1e-9, 12.0 * ray.spread * length(ray.start));
    let coverage = saturate(0.5 + inside / slope) * f32(least(ahead) > 0.0);
    return Sight(ray, coverage, seam(ahead), seam(behind) * f32(least(behind) < 0.0), textureLoad(outlines, vec2u(pixel), 0).x);
}

// Triangle k covers the picture at the depth of kind k.
@vertex
fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = index % 3u;
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.25 * f32(index / 3u), 1.0);
}

struct Sorted {
    @location(0) color: vec4f,
    @builtin(frag_depth) kind: f32,
}

// The kinds are in the order of the passes.
@fragment
fn backdrop(@builtin(position) pixel: vec4f) -> Sorted {
    let sight = sight_at(pixel.xy);
    let ahead = to_faces(room.eye, sight.ray.way);
    let mirrors = room.reflections * sight.ray.way.z < 0.0 && ahead.z == least(ahead);
    let kind = select(select(0.0, 1.0 + f32(mirrors), sight.coverage > 0.0), 3.0, sight.outline != 0u);
    return Sorted(vec4f(night(pixel.xy) + dither(pixel.xy), 0.0), 0.25 * kind);
}

fn behind_glass(sight: Sight, light: vec3f) -> vec3f {
    return mix(developed(light), vec3f(0.7, 0.8, 0.95), 0.16 * sight.edge);
}

fn on_face(pixel: vec2f, sight: Sight, light: vec3f) -> vec4f {
    return vec4f(mix(night(pixel), mix(behind_glass(sight, light), CORNER, sight.corner), sight.coverage) + dither(pixel), 0.0);
}

@fragment
fn matte_faces(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let sight = sight_at(pixel.xy);
    return on_face(pixel.xy, sight, wall_along(sight.ray).light);
}

@fragment
fn polished_floor(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let sight = sight_at(pixel.xy);
    let wall = wall_along(sight.ray);
    let image = mirrored(bounced(sight.ray, wall.distance, wall.normal, 0.0));
    return on_face(pixel.xy, sight, mix(wall.light, image, mirrored_share(POLISH, -sight.ray.way.z) * wall.open));
}

// Alpha tells `rim` how much of the pixel the ball leaves free, and which neighbor is outside it.
@fragment
fn spheres(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let sight = sight_at(pixel.xy);
    let ray = sight.ray;
    let ball = ball_at(sight.outline - 1u);
    let paint = paint_at(sight.outline - 1u);
    let along = dot(ball.xyz - ray.start, ray.way);
    let aside = ray.start + along * ray.way - ball.xyz;
    let miss = length(aside);
    let width = ray.spread * along;
    // A pixel at the rim takes the light from where most of its part of the ball is.
    let inward = min(miss, max(ball.w - 0.3 * width, 0.7 * ball.w));
    let depth = sqrt(max(ball.w * ball.w - inward * inward, 0.0));
    let normal = (aside * inward / max(miss, 1e-12) - depth * ray.way) / ball.w;
    var onward = bounced(ray, along - depth, normal, 1.0 / ball.w);
    onward.start = ball.xyz + 1.001 * ball.w * normal;

    var lamp = smoothstep(0.0, 0.1, dot(normal, room.to_light));
    var open = 1.0;
    // A branch on uniforms alone makes Mesa 22's software Vulkan copy the shader for each draw, and leak it.
    if room.shadows * ball.w > 0.0 {
        open = openness(onward.start, normal, ball.w);
        if lamp > 0.0 && !paint.is_mirror {
            lamp *= lamp_seen(onward.start);
        }
    }
    var image = sheen(onward.way);
    if room.reflections * ball.w > 0.0 {
        image = mirrored(onward);
        // Metal then shows the ceiling's own lights.
        lamp *= f32(!paint.is_mirror);
    }
    let share = mirrored_share(ENAMEL, depth / ball.w);
    let gloss = select(vec3f(share * open), mix(paint.color, vec3f(1.0), share) * (0.7 + 0.3 * open), paint.is_mirror);
    let light = lit(paint, normal, ray.way, onward.spread, lamp, open) * (1.0 - 0.6 * share) + gloss * image;

    let covered = saturate(0.5 + (ball.w - miss) / width) * min(2.0 * ball.w / width, 1.0);
    let outward = atan2(dot(aside, camera.down.xyz), dot(aside, camera.right.xyz) + 1e-20);
    let rim = (u32(round(31.0 * (1.0 - covered))) << 3u) | (u32(round(outward * 4.0 / 3.14159265) + 8.0) & 7u);
    return vec4f(behind_glass(sight, light) + dither(pixel.xy), f32(rim) / 255.0);
}
