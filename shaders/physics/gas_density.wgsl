// The density pass, with a thread for each particle. physics/sph/density.rs does the same, and gives the reasons.

#import gas_search

const SELF_WEIGHT: f32 = 14.0;
const TOLERANCE: f32 = 0.1;
const MOST_PASSES: u32 = 40u;
const MOST_CORRECTION: f32 = 4.0;

// Each pair is a sum of weights and one of slopes.
struct Sums {
    number: vec2f,
    mass: vec2f,
    divergence: f32,
    curl: vec3f,
}

fn sum(own: Motion, radius: f32) -> Sums {
    var sums = Sums();
    var search = search_around(Box(own.position, radius, own.position), false);
    for (var leaf = next_leaf(&search); leaf != NO_LEAF; leaf = next_leaf(&search)) {
        for (var other = leaf * LANES; other < (leaf + 1u) * LANES; other++) {
            let apart = own.position - motions[other].position;
            let mass = motions[other].mass;
            if dot(apart, apart) < radius * radius && mass > 0.0 {
                let q = length(apart) / radius;
                let cube = (1.0 - q) * (1.0 - q) * (1.0 - q);
                let terms = cube * vec2f((1.0 - q) * (1.0 + 4.0 * q), q * q);
                let relative = (own.velocity - motions[other].velocity) * (cube * mass);
                sums.number += terms;
                sums.mass += terms * mass;
                sums.divergence += dot(relative, apart);
                sums.curl += cross(relative, apart);
            }
        }
    }
    check_finished(search);
    return sums;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = job.first_group.x * THREADS + thread.x;
    if slot >= job.count || intervals[slot / LANES].end != job.tick {
        return;
    }
    let law = job.law;
    var radius = clamp(slots[slot].radius, law.least_radius, law.most_radius);
    var bracket = vec2f(0.0, 1e30);
    var sums: Sums;
    var newton: f32;
    var is_near: bool;
    for (var passes = 1u; ; passes++) {
        sums = sum(motions[slot], radius);
        let found = sums.number.x * SELF_WEIGHT;
        let lack = 2.0 * (law.neighbors - found) / (law.neighbors + found);
        let change = clamp(lack * sums.number.x / max(20.0 * sums.number.y, 1e-6), -0.7, 0.7);
        newton = clamp(radius * (1.0 + change * (1.0 + 0.5 * change)), law.least_radius, law.most_radius);
        is_near = abs(lack) < TOLERANCE && abs(change) < TOLERANCE;
        if is_near || newton == radius || passes == MOST_PASSES {
            break;
        }
        bracket = select(vec2f(bracket.x, radius), vec2f(radius, bracket.y), lack > 0.0);
        radius = select((bracket.x + bracket.y) / 2.0, newton, newton > bracket.x && newton < bracket.y);
    }

    let is_free = is_near && newton > law.least_radius && newton < law.most_radius;
    let settled = select(radius, newton, is_free);
    let found = select(sums.number.x * SELF_WEIGHT, law.neighbors, is_free);
    let correction = select(1.0, min(0.15 * sums.mass.x / max(sums.mass.y, TINY), MOST_CORRECTION), is_free);
    let per_sum = 20.0 / (sums.mass.x * radius * radius);
    let divergence = sums.divergence * per_sum;
    slots[slot].radius = settled;
    slots[slot].density = sums.mass.x / sums.number.x * found * (KERNEL_NORM / SELF_WEIGHT) / (settled * settled * settled);
    slots[slot].correction = correction;
    slots[slot].divergence = divergence * correction;
    derive_pressure(slot);
    let noise = 1e-4 * slots[slot].sound_speed / settled + TINY;
    slots[slot].shear_switch = abs(divergence) / (abs(divergence) + length(sums.curl * per_sum) + noise);
}
