// Rounded boxes and spheres, found by a ray through each pixel. How near a ray comes gives the edge's coverage.

#import camera
#import shade

const GLOSSY: u32 = 0u;
const MATTE: u32 = 1u;
const SUNLIT: u32 = 2u;
const SHINING: u32 = 3u;
const GHOSTLY: u32 = 4u;

struct Solid {
    @location(0) bounds_px: vec4f,
    // The center and the half sides, with the rounding and the finish in w.
    @location(1) center: vec4f,
    @location(2) half: vec4f,
    @location(3) color: vec4f,
    @location(4) to_sun: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(1) @interpolate(flat, either) center: vec4f,
    @location(2) @interpolate(flat, either) half: vec4f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) to_sun: vec4f,
}

struct Drawn {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn place(@builtin(vertex_index) index: u32, solid: Solid) -> Fragment {
    let corner = mix(solid.bounds_px.xy, solid.bounds_px.zw, vec2f(f32(index & 1u), f32(index >> 1u)));
    return Fragment(clip(corner, 1.0), solid.center, solid.half, vec4f(linear(solid.color.rgb), 1.0), solid.to_sun);
}

// The way to a point from the nearest point of the box.
fn outside(point: vec3f, half: vec3f) -> vec3f {
    return point - clamp(point, -half, half);
}

@fragment
fn main(in: Fragment) -> Drawn {
    let sight = normalize(from_view(vec3f((in.pixel.xy - camera.center_px) / camera.focal_px, 1.0)));
    let half = in.half.xyz;
    let rounding = in.center.w;
    // The ray is `origin + t sight` from the center, and passes nearest to the center at t = 0.
    let middle = dot(in.center.xyz, sight);
    let origin = middle * sight - in.center.xyz;
    var miss = length(origin);
    var t = -sqrt(max(rounding * rounding - miss * miss, 0.0));
    if half.x + half.y + half.z > 0.0 {
        // The distance to a box is convex along a ray. So halving finds its least, and Newton's method
        // comes to the surface from outside.
        var stride = length(half);
        var nearest = 0.0;
        for (var round = 0; round < 13; round++) {
            stride *= 0.5;
            nearest += select(-stride, stride, dot(outside(origin + nearest * sight, half), sight) < 0.0);
        }
        miss = length(outside(origin + nearest * sight, half));
        t = -length(half) - rounding;
        for (var round = 0; round < 7; round++) {
            let away = outside(origin + t * sight, half);
            let gap = length(away);
            t = min(t + max(gap - rounding, 0.0) * gap / max(-dot(away, sight), 1e-3 * gap + 1e-12), nearest);
        }
    }
    var coverage = saturate(0.5 + (rounding - miss) * camera.focal_px / abs(middle + t));
    let depth = (middle + t) * dot(sight, camera.forward.xyz);
    if coverage < 0.004 || depth < NEAR {
        discard;
    }

    let normal = normalize(outside(origin + t * sight, half));
    let facing = saturate(-dot(normal, sight));
    let finish = u32(in.half.w);
    let sunlit = finish == SUNLIT;
    let gloss = select(select(1.0, 0.25, sunlit), 0.1, finish == MATTE);
    var light = shade(in.color.rgb, normal, sight, select(lamp(), in.to_sun.xyz, sunlit), gloss, select(1.0, 0.45, sunlit));
    if finish == SHINING {
        light = in.color.rgb * (1.6 + 4.0 * facing) + 1.2 * facing * facing;
    } else if finish == GHOSTLY {
        light = in.color.rgb * 1.2 + 0.3 * light;
        coverage *= 0.95 - 0.55 * facing;
    }
    return Drawn(vec4f(developed(light), 1.0) * coverage, NEAR / depth);
}
