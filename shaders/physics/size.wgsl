// The bits of the largest size among three numbers. One that is not finite is larger than any other,
// whatever a driver makes of comparing it.
fn size_bits(numbers: vec3f) -> u32 {
    let bits = bitcast<vec3u>(numbers) & vec3u(0x7fffffffu);
    return max(bits.x, max(bits.y, bits.z));
}

