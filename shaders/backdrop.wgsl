// The background of a figure.

#import camera
#import encode

@vertex
fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32((index << 1u) & 2u) * 2.0 - 1.0, 1.0 - f32(index & 2u) * 2.0, 0.0, 1.0);
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(night(pixel.xy) + dither(pixel.xy), 1.0);
}
