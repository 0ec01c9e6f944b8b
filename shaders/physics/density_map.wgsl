// Reads the maps of each object's overdensity of dust. The kernel binds `maps`.

struct Nucleus {
    center: vec3f,
    // A quaternion that turns its disk into the xy plane.
    disk_from_world: vec4f,
}

// Each object has a map of its disk, and then one of its outskirts.
const CELLS: u32 = 128u;
const HALF_WIDTHS: vec2f = vec2f(3.0, 11.0);
const HANDOVER: vec2f = vec2f(0.9, 2.0);
const MOST_IN_TAILS: f32 = 2.3;

fn on_map(map: u32, position: vec2f) -> f32 {
    let half_width = HALF_WIDTHS[map % 2u];
    let place = (position + half_width) * (f32(CELLS) / (2.0 * half_width));
    if !(all(place >= vec2f()) && all(place < vec2f(f32(CELLS - 1u)))) {
        return 1.0;
    }
    let cell = (map * CELLS + u32(place.y)) * CELLS + u32(place.x);
    let below = vec2f(maps[cell], maps[cell + 1u]);
    let across = mix(below, vec2f(maps[cell + CELLS], maps[cell + CELLS + 1u]), fract(place.y));
    return mix(across.x, across.y, fract(place.x));
}

fn density_at(position: vec3f, nucleus: Nucleus, number: u32, has_outskirts: bool) -> f32 {
    let offset = position - nucleus.center;
    let turn = nucleus.disk_from_world;
    let in_disk = offset + 2.0 * cross(turn.xyz, cross(turn.xyz, offset) + turn.w * offset);
    let near = on_map(2u * number, in_disk.xy);
    if !has_outskirts {
        return near;
    }
    let share = saturate((length(in_disk) - HANDOVER.x) / (HANDOVER.y - HANDOVER.x));
    return mix(near, min(on_map(2u * number + 1u, in_disk.xy), MOST_IN_TAILS), share);
}

