// The light on solids and tubes: a lamp beside the camera, a cool one behind, and the sky.

#import camera
#import encode

fn lamp() -> vec3f {
    return from_view(vec3f(-0.50, -0.62, -0.605));
}

fn linear(levels: vec3f) -> vec3f {
    return pow(levels, vec3f(2.2));
}

// Bends the brightest light toward white, and gives sRGB.
fn developed(light: vec3f) -> vec3f {
    let exposed = camera.exposure * light;
    return srgb(exposed * inverseSqrt(0.75 + exposed * exposed) * 0.97);
}

// `sight` is the unit way from the eye, and `key` that to the main light. `room` scales all other light.
fn shade(color: vec3f, normal: vec3f, sight: vec3f, key: vec3f, gloss: f32, room: f32) -> vec3f {
    let facing = saturate(-dot(normal, sight));
    let direct = saturate((dot(normal, key) + 0.12) / 1.12);
    let sky = mix(vec3f(0.035, 0.035, 0.05), vec3f(0.13, 0.16, 0.23), 0.5 + 0.5 * normal.z) * (1.0 + 1.2 * camera.lift);
    let behind = saturate(dot(normal, from_view(vec3f(0.78, 0.25, 0.57))) + 0.25);
    let rim = (1.0 - facing) * (1.0 - facing) * behind * vec3f(0.35, 0.5, 0.85);
    let mirrored = saturate(dot(reflect(sight, normal), key));
    let highlight = gloss * (1.6 * pow(mirrored, 70.0) + 0.12 * pow(mirrored, 8.0));
    let diffuse = direct * vec3f(1.3, 1.24, 1.14) + room * sky + (1.0 - room) * (0.2 + 0.35 * facing);
    return color * diffuse + highlight + room * rim * (color + 0.25 * gloss);
}
