// Bloom: the glow is halved again and again, and then each size is mixed into the next larger.

#import cover
#import screen

@fragment
fn shrink(in: Fragment) -> @location(0) vec4f {
    return blurred(2.0 * in.pixel.xy / vec2f(textureDimensions(source)), 0.75);
}

@fragment
fn enlarge(in: Fragment) -> @location(0) vec4f {
    return blurred(0.5 * in.pixel.xy / vec2f(textureDimensions(source)), 0.6);
}
