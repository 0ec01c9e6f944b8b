// Turns particles into the renderer's instances. appearance/instances.rs does the same, and gives the reasons.

#import group
#import field
#import density_map

struct ColorScale {
    // The position or the velocity that is measured from.
    zero: vec3f,
    // 0 for the entries' own tints, or else SPEED, DISTANCE or DOPPLER.
    mode: u32,
    low: f32,
    span: f32,
    least_sparkle: u32,
    stops: array<vec4f, 5>,
}

struct Job {
    first_group: vec4u,
    field: Field,
    center: vec3f,
    lag: f32,
    curvature: f32,
    least_spread: f32,
    brightest: f32,
    dust_widening: f32,
    has_tails: u32,
    is_dust: u32,
    count: u32,
    last_object: u32,
    // The particles that are bound. Others are left to another job.
    first_index: u32,
    end_index: u32,
    widest_bend: f32,
    // The instances' units in an internal length.
    zoom: f32,
    // The first so many stars have a pair of widths, and take this share of the way from one to the other.
    width_count: u32,
    width_share: f32,
    glow_core: f32,
    // Above 0, this is the length of the last step, and `forces` holds the positions at its start instead.
    retraced_dt: f32,
    nuclei: array<Nucleus, 40>,
    colors: ColorScale,
}

struct Entry {
    index: u32,
    weight: f32,
    tint: u32,
    // A byte each.
    spread_species_object: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage> velocities: array<vec4f>;
@group(0) @binding(3) var<storage> forces: array<vec4f>;
@group(0) @binding(4) var<storage> entries: array<Entry>;
@group(0) @binding(5) var<storage> maps: array<f32>;
@group(0) @binding(6) var<storage, read_write> instances: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> tints: array<u32>;

// The numbers in `maps` for each object. The widths come after all of them.
const MAP_NUMBERS: u32 = 32768u;
const YOUNG_STAR: u32 = 1u;
const NEBULA: u32 = 2u;
const DUST: u32 = 3u;
const SPEED: u32 = 1u;
const DISTANCE: u32 = 2u;
const DOPPLER: u32 = 3u;
const SATURATED_DENSITY: f32 = 3.0;
const FARTHEST_PER_SPREAD: f32 = 0.125;

fn light(species: u32, weight: f32, density: f32) -> f32 {
    switch species {
        case YOUNG_STAR: { return weight * (0.1 + 0.42 * density * density); }
        case NEBULA: { return weight * 0.2 * density * density * density; }
        case DUST: { return 0.25; }
        default: { return weight; }
    }
}

// The color in levels from 0 to 255.
fn mapped_color(position: vec3f, velocity: vec3f) -> vec3f {
    let offset = select(velocity, position, job.colors.mode == DISTANCE) - job.colors.zero;
    if job.colors.mode == DOPPLER {
        return 128.0 + 42.0 * offset / job.colors.span;
    }
    let place = 4.0 * saturate((log(max(length(offset), 1e-37)) - job.colors.low) / job.colors.span);
    let stop = min(u32(place), 3u);
    return floor(mix(job.colors.stops[stop], job.colors.stops[stop + 1u], place - f32(stop)).rgb + 1e-3);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let rank = job.first_group.x * THREADS + thread.x;
    let entry = entries[min(rank, job.count - 1u)];
    if rank >= job.count || entry.index < job.first_index || entry.index >= job.end_index {
        return;
    }
    let body = entry.index - job.first_index;
    let point = points[body];
    let velocity = velocities[body].xyz;
    var position = point.xyz - velocity * job.lag - job.center;
    if job.retraced_dt > 0.0 {
        let way = point.xyz - forces[body].xyz;
        let share = min(job.lag / job.retraced_dt, 1.0);
        let bend = way - velocity * job.retraced_dt;
        let bounded = bend * min(4.0 * (job.widest_bend / max(length(bend), 1e-30)), 1.0);
        position = point.xyz + (bounded * (1.0 - share) - way) * share - job.center;
    } else if job.curvature != 0.0 {
        let bend = force_on(body, point, job.field.center).xyz * job.curvature;
        let share = min(job.widest_bend / max(length(bend), 1e-30), 1.0);
        position += bend * share + velocity * (job.lag * (1.0 - sqrt(share)));
    }

    let bytes = (vec3u(entry.spread_species_object) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
    let species = bytes.y;
    let object = min(bytes.z, job.last_object);
    let nucleus = job.nuclei[object];
    let has_tails = job.has_tails != 0u;
    var density = 0.0;
    if job.is_dust != 0u || species == YOUNG_STAR || species == NEBULA {
        density = min(density_at(position, nucleus, object, has_tails), SATURATED_DENSITY);
    }
    let away = distance(position, nucleus.center);
    let reach = select(away, min(away, max(f32(bytes.x) * FARTHEST_PER_SPREAD, 1.0)), has_tails) + job.glow_core;
    let size = max(f32(bytes.x) * 1e-3, job.least_spread) * reach * job.zoom;

    var weight_and_size = vec2f(entry.weight * (0.5 + 0.3 * density), size * job.dust_widening);
    if job.is_dust == 0u {
        weight_and_size = vec2f(min(light(species, entry.weight, density), job.brightest), size);
        if rank < job.width_count {
            let pair = (job.last_object + 1u) * MAP_NUMBERS + 2u * rank;
            weight_and_size.y = mix(maps[pair], maps[pair + 1u], job.width_share);
        }
        tints[rank] = entry.tint;
        if job.colors.mode != 0u {
            let sparkle = f32(max(entry.tint >> 24u, job.colors.least_sparkle));
            tints[rank] = pack4x8unorm(vec4f(mapped_color(position + job.center, velocity), sparkle) / 255.0);
        }
    }
    let halves = (bitcast<vec2u>(weight_and_size) + 0x8000u) >> vec2u(16u);
    instances[rank] = vec4u(bitcast<vec3u>(position * job.zoom), (halves.x << 16u) | halves.y);
}
