// Smooths the balls' edges. A pixel's coverage is exact, and the rest of it is filled from the next pixel outward.

#import cover

@group(0) @binding(0) var traced: texture_2d<f32>;

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    let own = textureLoad(traced, pixel, 0);
    let rim = u32(round(255.0 * own.a));
    if rim < 8u {
        return vec4f(own.rgb, 1.0);
    }
    // The steps to the eight neighbors, plus one, in two bits each.
    let outward = vec2i((vec2u(0x901au, 0x01a9u) >> vec2u(2u * (rim & 7u))) & vec2u(3u)) - 1;
    let beyond = textureLoad(traced, clamp(pixel + outward, vec2i(0), vec2i(textureDimensions(traced)) - 1), 0).rgb;
    return vec4f(sqrt(mix(own.rgb * own.rgb, beyond * beyond, f32(rim >> 3u) / 31.0)), 1.0);
}
