// The light of a ball, and what a mirrored ray finds.

#import camera
#import room
#import walls
#import rays

// A color and a finish for each of `balls`.
@group(0) @binding(7) var paints: texture_2d<f32>;

struct Paint {
    color: vec3f,
    glow: f32,
    is_mirror: bool,
}

fn paint_at(index: u32) -> Paint {
    let texel = textureLoad(paints, slot(index), 0);
    // Near enough to sRGB's curve, and far cheaper.
    return Paint(texel.rgb * texel.rgb * (0.7 + 0.3 * texel.rgb), texel.a, texel.a == 1.0);
}

// Schlick's form of Fresnel's law.
fn mirrored_share(head_on: f32, facing: f32) -> f32 {
    let square = (1.0 - facing) * (1.0 - facing);
    return head_on + (0.8 - head_on) * square * square * (1.0 - facing);
}

// A ball's own light, given its shares of the lamp and of the ambient light.
fn lit(paint: Paint, normal: vec3f, way: vec3f, blur: f32, lamp: f32, open: f32) -> vec3f {
    // The lamp's image keeps its light as it spreads over a pixel.
    let size = 0.012 / (0.012 + blur * blur);
    let off_lamp = (1.0 - dot(reflect(way, normal), room.to_light)) * size / 0.012;
    let highlight = 3.0 * lamp * size / (1.0 + off_lamp * off_lamp * (1.0 + off_lamp));
    let ambient = SKY * (0.56 + 0.18 * normal.z + 0.5 * camera.lift) * open;
    let enamel = paint.color * (0.85 * LAMP * saturate(dot(normal, room.to_light)) * lamp + ambient);
    let flash = paint.glow * (2.6 * paint.color + 0.9 * paint.glow);
    return highlight + select(enamel + flash, vec3f(0.0), paint.is_mirror);
}

// The color that metal reflects when it has no rays left to cast.
fn sheen(way: vec3f) -> vec3f {
    return vec3f(0.11, 0.14, 0.19) + 0.9 * smoothstep(0.45, 1.0, way.z) + 0.17 * smoothstep(0.1, 0.6, -way.z);
}

fn normal_at(ray: Ray, hit: Hit) -> vec3f {
    return normalize(ray.start + hit.distance * ray.way - ball_at(hit.index).xyz);
}

fn bounced(ray: Ray, distance: f32, normal: vec3f, curvature: f32) -> Ray {
    let width = ray.width + ray.spread * distance;
    let facing = max(-dot(normal, ray.way), 0.2);
    return Ray(ray.start + distance * ray.way, reflect(ray.way, normal), width, ray.spread + 2.0 * curvature * width / facing);
}

// A ball as it is seen in a mirror, where it casts no rays of its own. More ambient light
// stands for what it would mirror itself.
fn glance(ray: Ray, hit: Hit) -> vec3f {
    let paint = paint_at(hit.index);
    let normal = normal_at(ray, hit);
    let gloss = select(vec3f(mirrored_share(0.1, saturate(-dot(normal, ray.way)))), paint.color, paint.is_mirror);
    let blur = bounced(ray, hit.distance, normal, 1.0 / ball_at(hit.index).w).spread;
    return lit(paint, normal, ray.way, blur, 0.7, 1.5) + gloss * sheen(reflect(ray.way, normal));
}

// The light along a mirrored ray. It is mirrored once more if it meets metal.
fn mirrored(outset: Ray) -> vec3f {
    var ray = outset;
    var light = vec3f(0.0);
    var weight = vec3f(1.0);
    for (var bounce = 0; bounce < 2; bounce++) {
        let hits = first_hits(ray);
        var behind = wall_along(ray).light;
        // A light that is brighter than white would swamp the edge of what is before it.
        behind /= 1.0 + 2.0 * min(hits[0].coverage, 0.5) * max(behind.g - 1.0, 0.0);
        if hits[1].coverage > 0.0 {
            behind = mix(behind, glance(ray, hits[1]), hits[1].coverage);
        }
        light += weight * (1.0 - hits[0].coverage) * behind;
        weight *= hits[0].coverage;
        let paint = paint_at(hits[0].index);
        if !paint.is_mirror || bounce == 1 || hits[0].coverage == 0.0 {
            light += weight * glance(ray, hits[0]);
            break;
        }
        weight *= paint.color;
        ray = bounced(ray, hits[0].distance, normal_at(ray, hits[0]), 1.0 / ball_at(hits[0].index).w);
    }
    return light;
}
