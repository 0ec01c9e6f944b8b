// Rays through the grid of balls. Each ball is listed in every cell that is within its margin, so a ray
// that passes near it finds it too, and its edges can be soft.

#import room
#import walls

// Where each cell's balls start and end.
@group(0) @binding(5) var lists: texture_2d<u32>;

struct Walk {
    cell: i32,
    // To the next cell along each axis: the change of its number, the distance, and that from there on.
    strides: vec3i,
    next: vec3f,
    paces: vec3f,
    // The stretch of the ray that is in this cell, and where the ray ends.
    enters: f32,
    leaves: f32,
    end: f32,
}

struct Hit {
    index: u32,
    distance: f32,
    coverage: f32,
}

// src/render/room/cells.rs has the same formula.
fn margin(radius: f32) -> f32 {
    return min(0.8 * radius, room.widest_margin);
}

fn begin(start: vec3f, way: vec3f) -> Walk {
    let cell = clamp(floor((start + room.half) / room.cell_size), vec3f(0.0), room.cells - 1.0);
    let slow = slowness(way);
    let next = ((cell + step(vec3f(0.0), slow)) * room.cell_size - room.half - start) * slow;
    let strides = vec3i(vec3f(1.0, room.cells.x, room.cells.x * room.cells.y));
    let end = least(to_faces(start, way) - 0.01 * room.cell_size * abs(slow));
    return Walk(dot(vec3i(cell), strides), strides * vec3i(sign(slow)), next, room.cell_size * abs(slow), 0.0, least(next), end);
}

// Steps to the next cell. Returns false at the end of the room.
fn go_on(walk: ptr<function, Walk>) -> bool {
    let is_next = (*walk).next == vec3f((*walk).leaves);
    (*walk).cell += dot(select(vec3i(0), (*walk).strides, is_next), vec3i(1));
    (*walk).next += select(vec3f(0.0), (*walk).paces, is_next);
    (*walk).enters = (*walk).leaves;
    (*walk).leaves = least((*walk).next);
    return (*walk).enters < (*walk).end;
}

fn list_of(walk: Walk) -> vec2u {
    return textureLoad(lists, slot(u32(walk.cell)), 0).xy;
}

// The first two balls that a ray touches, with how much of its width each covers.
fn first_hits(ray: Ray) -> array<Hit, 2> {
    var first = Hit(0u, 1e9, 0.0);
    var second = first;
    var walk = begin(ray.start, ray.way);
    loop {
        let list = list_of(walk);
        for (var index = list.x; index < list.y; index++) {
            let ball = ball_at(index);
            let center = ball.xyz - ray.start;
            let along = dot(center, ray.way);
            let miss = length(center - along * ray.way);
            let coverage = 0.5 + (ball.w - miss) / min(ray.width + ray.spread * along, 2.0 * margin(ball.w));
            let hit = Hit(index, max(along - sqrt(max(ball.w * ball.w - miss * miss, 0.0)), 0.0), min(coverage, 1.0));
            // A ball counts only in the cell where the ray meets it.
            if along > 0.0 && coverage > 0.0 && hit.distance >= walk.enters && hit.distance < min(walk.leaves, second.distance) {
                second = hit;
                if hit.distance < first.distance {
                    second = first;
                    first = hit;
                }
            }
        }
        if !go_on(&walk) || first.coverage == 1.0 || second.coverage > 0.0 {
            break;
        }
    }
    return array(first, second);
}

// The share of the lamp that is seen from a place. `hidden` in src/render/room/shades.rs is its twin.
fn lamp_seen(place: vec3f) -> f32 {
    var seen = 1.0;
    var walk = begin(place, room.to_light);
    loop {
        let list = list_of(walk);
        for (var index = list.x; index < list.y; index++) {
            let ball = ball_at(index);
            let center = ball.xyz - place;
            let along = dot(center, room.to_light);
            let penumbra = min(room.softness * along, margin(ball.w));
            let clear = smoothstep(-1.0, 1.0, (length(center - along * room.to_light) - ball.w) / max(penumbra, 1e-9));
            seen *= select(1.0, clear, along > walk.enters && along <= walk.leaves);
        }
        if !go_on(&walk) || seen < 0.01 {
            break;
        }
    }
    return seen;
}

// The share of the ambient light that the balls and the walls nearby leave to a place on a ball.
fn openness(place: vec3f, normal: vec3f, radius: f32) -> f32 {
    let gaps = max(room.half - abs(place), vec3f(0.0)) / radius;
    let beside = 1.0 - (0.42 + 0.42 * normal * sign(place)) / (1.0 + gaps * gaps * 2.0);
    var open = beside.x * beside.y * beside.z;
    let list = list_of(begin(place, normal));
    for (var index = list.x; index < list.y; index++) {
        let ball = ball_at(index);
        let center = ball.xyz - place;
        let distance = length(center);
        let nearness = saturate(1.0 - (distance - ball.w) / margin(ball.w));
        open *= 1.0 - 0.9 * nearness * saturate(0.25 + dot(center, normal) / distance) * min(2.0 * ball.w / radius, 1.0);
    }
    return open;
}
