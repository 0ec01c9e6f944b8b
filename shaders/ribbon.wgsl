// Lines, tubes and spots, which come as triangles. The distance from the middle gives the coverage.

#import camera
#import encode
#import shade

const PLAIN: u32 = 0u;
const DASHED: u32 = 1u;
const GLOWING: u32 = 2u;
const HALO: u32 = 3u;
const SHADOW: u32 = 4u;

struct Vertex {
    // The pixel, the depth, and the divisor for perspective.
    @location(0) place: vec4f,
    // The way from the middle in pixels, the radius, and the length so far.
    @location(1) section: vec4f,
    @location(2) color: vec4f,
    @location(3) style: f32,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(1) section: vec4f,
    @location(2) color: vec4f,
    @location(3) @interpolate(flat, either) style: f32,
}

@vertex
fn place(in: Vertex) -> Fragment {
    return Fragment(clip(in.place.xy, in.place.z) * in.place.w, in.section, in.color, in.style);
}

fn coverage(in: Fragment) -> f32 {
    return saturate(in.section.z + 0.5 - length(in.section.xy));
}

// Writes the depth of a tube's opaque part, so that what is behind it blends into its edge.
@fragment
fn core(in: Fragment) -> @location(0) vec4f {
    if coverage(in) * in.color.a < 0.99 {
        discard;
    }
    return vec4f(0.0);
}

@fragment
fn round_tube(in: Fragment) -> @location(0) vec4f {
    let across = in.section.xy / max(in.section.z + 0.5, length(in.section.xy));
    let normal = from_view(vec3f(across, -sqrt(saturate(1.0 - dot(across, across)))));
    // A lamp in the plane of the section, since the tube's slant is not known here.
    let color = linear(in.color.rgb);
    let light = shade(color, normal, camera.forward.xyz, from_view(vec3f(-0.33, -0.42, -0.845)), 0.5, 1.0);
    return vec4f(developed(light), 1.0) * (coverage(in) * in.color.a);
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let style = u32(in.style);
    let away = length(in.section.xy) / in.section.z;
    let inside = saturate(1.0 - away * away);
    var alpha = coverage(in);
    if style == DASHED {
        let period = 7.0 * in.section.z + 3.0;
        alpha *= saturate(0.5 + (0.3 - abs(fract(in.section.w / period) - 0.5)) * period);
    } else if style == GLOWING {
        let glow = saturate(1.0 - away / 4.0);
        alpha = max(alpha, 0.3 * glow * glow);
    } else if style == HALO {
        alpha = inside * inside / (1.0 + 30.0 * away * away);
    } else if style == SHADOW {
        alpha = inside * inside * inside;
    }
    alpha *= in.color.a;
    let grain = select(0.0, dither(in.pixel.xy), style >= HALO);
    // A halo adds its light, and hides little.
    return vec4f(max(in.color.rgb * alpha + grain, vec3f(0.0)), select(alpha, 0.3 * alpha, style == HALO));
}
