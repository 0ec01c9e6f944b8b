// Bloom: the glow is halved again and again, and then each size is mixed into the next larger.

#import cover
#import screen

@fragment
fn shrink(in: Fragment) -> @location(0) vec4f {
    return blurred(in.uv, 0.75);
}

@fragment
fn enlarge(in: Fragment) -> @location(0) vec4f {
    return blurred(in.uv, 0.6);
}
