// Lights each pixel of a room: a ball's or a far wall's own light, and what it mirrors. Near walls are glass.

@group(0) @binding(6) var outlines: texture_2d<u32>;
// A color and a finish for each of `balls`.
@group(0) @binding(7) var paints: texture_2d<f32>;

// The share that enamel and the floor mirror when seen head on.
const ENAMEL: f32 = 0.09;
const POLISH: f32 = 0.3;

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
    let ambient = SKY * (0.5 + 0.24 * normal.z + 0.5 * stage.lift) * open;
    let enamel = paint.color * (0.85 * LAMP * saturate(dot(normal, room.to_light)) * lamp + ambient);
    let flash = paint.glow * (2.5 * paint.color + 3.0 * paint.glow);
    return highlight + select(enamel + flash, vec3f(0.0), paint.is_mirror);
}

// What metal shows when it may not look around.
fn sheen(way: vec3f) -> vec3f {
    return vec3f(0.11, 0.14, 0.19) + 0.9 * smoothstep(0.45, 1.0, way.z) + 0.17 * smoothstep(0.1, 0.6, -way.z);
}

fn normal_at(ray: Ray, hit: Hit) -> vec3f {
    return normalize(ray.start + hit.distance * ray.way - ball_at(hit.index).xyz);
}

// A ball as it is seen in a mirror, where it casts no rays of its own.
fn glance(ray: Ray, hit: Hit) -> vec3f {
    let paint = paint_at(hit.index);
    let normal = normal_at(ray, hit);
    let metal = select(vec3f(0.0), paint.color * sheen(reflect(ray.way, normal)), paint.is_mirror);
    return lit(paint, normal, ray.way, 0.25, 0.8, 0.9) + metal;
}

fn bounced(ray: Ray, distance: f32, normal: vec3f, curvature: f32) -> Ray {
    let width = ray.width + ray.spread * distance;
    let facing = max(-dot(normal, ray.way), 0.2);
    return Ray(ray.start + distance * ray.way, reflect(ray.way, normal), width, ray.spread + 2.0 * curvature * width / facing);
}

// The light along a mirrored ray. It is mirrored once more if it meets metal.
fn mirrored(outset: Ray) -> vec3f {
    var ray = outset;
    var light = vec3f(0.0);
    var weight = vec3f(1.0);
    for (var bounce = 0; bounce < 2; bounce++) {
        let hits = first_hits(ray);
        var behind = wall_along(ray).light;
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

// How much of a pixel is on a line where the two least of three distances are equal.
fn seam(distances: vec3f) -> f32 {
    let apart = distances - distances.yzx;
    let pixels = abs(apart) / clamp(fwidth(apart), vec3f(1e-9), vec3f(0.1));
    return saturate(1.0 - least(select(pixels, vec3f(9.0), min(distances, distances.yzx) > vec3f(least(distances)))));
}

// sRGB, and for `rim` how much of the pixel a ball leaves free and which neighbor is outside that ball.
@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let ray = Ray(room.eye, sight_through(in.pixel.xy), 0.0, 1.0 / stage.focal_px);
    let ahead = to_faces(ray.start, ray.way);
    let behind = to_faces(ray.start, -ray.way);
    let inside = least(ahead) + least(behind);
    // Along a face that is seen edge-on, the slope says nothing.
    let slope = clamp(fwidth(inside), 1e-9, 12.0 * ray.spread * length(ray.start));
    var coverage = saturate(0.5 + inside / slope) * f32(least(ahead) > 0.0);
    var shadowed_seam = seam(ahead);
    let glass_edge = seam(behind) * f32(least(behind) < 0.0);
    let outline = textureLoad(outlines, vec2u(in.pixel.xy), 0).x;
    if coverage == 0.0 && outline == 0u {
        return vec4f(night(in.pixel.xy) + dither(in.pixel.xy), 0.0);
    }

    var light = vec3f(0.0);
    var gloss = vec3f(0.0);
    var onward = ray;
    var rim = 0u;
    let ball = ball_at(max(outline, 1u) - 1u);
    let center = ball.xyz - ray.start;
    let along = dot(center, ray.way);
    let aside = along * ray.way - center;
    let miss = length(aside);
    // A pixel at the rim takes the light from where most of its part of the ball is.
    let inward = min(miss, max(ball.w - 0.3 * ray.spread * along, 0.7 * ball.w));
    let depth = sqrt(max(ball.w * ball.w - inward * inward, 0.0));
    if outline != 0u && along - depth < least(ahead) + 2.0 * ray.spread * along {
        let paint = paint_at(outline - 1u);
        let normal = (aside * inward / max(miss, 1e-12) - depth * ray.way) / ball.w;
        onward = bounced(ray, along - depth, normal, 1.0 / ball.w);
        onward.start = ball.xyz + 1.001 * ball.w * normal;
        var lamp = smoothstep(0.0, 0.1, dot(normal, room.to_light));
        var open = 1.0;
        if room.shadows > 0.0 {
            open = openness(onward.start, normal, ball.w);
            if lamp > 0.0 {
                lamp *= lamp_seen(onward.start);
            }
        }
        let share = mirrored_share(ENAMEL, depth / ball.w);
        light = lit(paint, normal, ray.way, onward.spread, lamp, open) * (1.0 - 0.6 * share);
        gloss = select(vec3f(share * open), mix(paint.color, vec3f(1.0), share) * (0.7 + 0.3 * open), paint.is_mirror);

        let radius_px = ball.w / (ray.spread * along);
        let covered = saturate(0.5 + radius_px - miss / (ray.spread * along)) * min(2.0 * radius_px, 1.0);
        let outward = atan2(dot(aside, stage.down.xyz), dot(aside, stage.right.xyz) + 1e-20);
        rim = (u32(round(31.0 * (1.0 - covered))) << 3u) | (u32(round(outward * 4.0 / 3.14159265) + 8.0) & 7u);
        coverage = 1.0;
        shadowed_seam = 0.0;
    } else {
        let wall = wall_along(ray);
        onward = bounced(ray, wall.distance, wall.normal, 0.0);
        light = wall.light;
        gloss = vec3f(room.reflections * f32(wall.normal.z > 0.0) * mirrored_share(POLISH, -ray.way.z) * wall.open);
        light *= 1.0 - gloss;
    }
    if gloss.g > 0.0 {
        if room.reflections > 0.0 {
            light += gloss * mirrored(onward);
        } else {
            light += gloss * sheen(onward.way);
        }
    }
    let levels = mix(developed(light * (1.0 - 0.5 * shadowed_seam)), vec3f(0.7, 0.8, 0.95), 0.16 * glass_edge);
    return vec4f(mix(night(in.pixel.xy), levels, coverage) + dither(in.pixel.xy), f32(rim) / 255.0);
}
