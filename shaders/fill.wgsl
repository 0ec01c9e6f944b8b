// Triangles of plain color, with alpha multiplied in.

struct Fragment {
    @builtin(position) place: vec4f,
    @location(0) color: vec4f,
}

// `share` is of the picture's size, from its top left corner.
@vertex
fn place(@location(0) share: vec2f, @location(1) color: vec4f) -> Fragment {
    return Fragment(vec4f(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0), color);
}

@fragment
fn main(fragment: Fragment) -> @location(0) vec4f {
    return fragment.color;
}
