// Turns bodies into the renderer's instances. instances.rs does the same, and gives the reasons.

struct Job {
    first_group: vec4u,
    field: Field,
    center: vec3f,
    lag: f32,
    drift: vec3f,
    bend: f32,
    least_spread: f32,
    brightest: f32,
    dust_widening: f32,
    has_hosts: u32,
    // 0 for their own colors, or else what picks one from the ramp: speed, mass or radius. 4 is for velocities.
    color_by: u32,
    low: f32,
    span: f32,
    is_dust: u32,
    count: u32,
    // The bodies that are bound. Others are left to another job.
    first_slot: u32,
    end_slot: u32,
    hosts: array<Host, 8>,
    ramp: array<vec4f, 5>,
}

struct PackedStyle {
    slot: u32,
    weight: f32,
    tint: u32,
    // A byte each.
    spread_role_host: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage> velocities: array<vec4f>;
@group(0) @binding(3) var<storage> forces: array<vec4f>;
@group(0) @binding(4) var<storage> packed_styles: array<PackedStyle>;
@group(0) @binding(5) var<storage> maps: array<f32>;
@group(0) @binding(6) var<storage, read_write> instances: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> tints: array<u32>;

const YOUNG: u32 = 1u;
const NEBULA: u32 = 2u;
const DUST: u32 = 3u;

const GLOW_CORE: f32 = 0.12;
const SATURATED_CROWDING: f32 = 3.0;
const FARTHEST_NEBULA: f32 = 1.0;

fn shine(role: u32, weight: f32, crowding: f32) -> f32 {
    switch role {
        case YOUNG: { return weight * (0.1 + 0.42 * crowding * crowding); }
        case NEBULA: { return weight * 0.2 * crowding * crowding * crowding; }
        case DUST: { return 0.25; }
        default: { return weight; }
    }
}

fn mapped_tint(point: vec4f, velocity: vec3f) -> u32 {
    if job.color_by == 4u {
        return pack4x8unorm(vec4f(128.0 + 42.0 * (velocity + job.drift) / job.span, job.ramp[0].w) / 255.0);
    }
    let values = vec4f(0.0, length(velocity + job.drift), point.w, distance(point.xyz, job.field.center));
    let place = 4.0 * saturate((log(max(values[job.color_by], 1e-37)) - job.low) / job.span);
    let stop = min(u32(place), 3u);
    return pack4x8unorm(floor(mix(job.ramp[stop], job.ramp[stop + 1u], place - f32(stop)) + 1e-3) / 255.0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let rank = job.first_group.x * THREADS + thread.x;
    let packed_style = packed_styles[min(rank, job.count - 1u)];
    if rank >= job.count || packed_style.slot < job.first_slot || packed_style.slot >= job.end_slot {
        return;
    }
    let body = packed_style.slot - job.first_slot;
    let point = points[body];
    let velocity = velocities[body].xyz;
    var position = point.xyz - velocity * job.lag - job.center;
    if job.bend != 0.0 {
        position += force_on(body, point, job.field).xyz * job.bend;
    }

    let bytes = (vec3u(packed_style.spread_role_host) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
    let role = bytes.y;
    let host = job.hosts[bytes.z];
    let has_hosts = job.has_hosts != 0u;
    var crowding = 0.0;
    if job.is_dust != 0u || role == YOUNG || role == NEBULA {
        crowding = min(crowding_at(position, host, bytes.z, has_hosts), SATURATED_CROWDING);
    }
    let away = distance(position, host.center);
    let reach = select(away, min(away, FARTHEST_NEBULA), has_hosts && role == NEBULA) + GLOW_CORE;
    let size = max(f32(bytes.x) * 1e-3, job.least_spread) * reach;

    var weight_and_size = vec2f(packed_style.weight * (0.5 + 0.3 * crowding), size * job.dust_widening);
    if job.is_dust == 0u {
        weight_and_size = vec2f(min(shine(role, packed_style.weight, crowding), job.brightest), size);
        tints[rank] = packed_style.tint;
        if job.color_by != 0u {
            tints[rank] = mapped_tint(point, velocity);
        }
    }
    let halves = (bitcast<vec2u>(weight_and_size) + 0x8000u) >> vec2u(16u);
    instances[rank] = vec4u(bitcast<vec3u>(position), (halves.x << 16u) | halves.y);
}
