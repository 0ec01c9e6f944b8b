// The force pass, with a thread for each particle. physics/sph/force.rs does the same, and gives the reasons.

#import gas_search

const COURANT: f32 = 0.4;
const ACCELERATING: f32 = 0.3;
const COMPRESSING: f32 = 0.4;

// The kernel's gradient is minus this, times the offset.
fn gradient(distance: f32, radius: f32) -> f32 {
    let rest = max(1.0 - distance / radius, 0.0) / radius;
    return 20.0 * KERNEL_NORM * rest * rest * rest / (radius * radius);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = job.first_group.x * THREADS + thread.x;
    if slot >= job.count || intervals[slot / LANES].end != job.tick {
        return;
    }
    let motion = motions[slot];
    let own = slots[slot];
    var acceleration = vec3f();
    var expansion = 0.0;
    var friction = 0.0;
    var fastest = 0.0;
    var search = search_around(Box(motion.position, own.radius, motion.position), true);
    for (var leaf = next_leaf(&search); leaf != NO_LEAF; leaf = next_leaf(&search)) {
        for (var other = leaf * LANES; other < (leaf + 1u) * LANES; other++) {
            let apart = motion.position - motions[other].position;
            let mass = motions[other].mass;
            let reach = max(own.radius, slots[other].radius);
            if dot(apart, apart) < reach * reach && mass > 0.0 {
                let distance = sqrt(dot(apart, apart) + TINY);
                let gradients = vec2f(gradient(distance, own.radius), gradient(distance, slots[other].radius));
                let parting = dot(motion.velocity - motions[other].velocity, apart);
                let approach = min(parting / distance, 0.0);
                let signal = own.sound_speed + slots[other].sound_speed - 3.0 * approach;
                // This is Π times the mean of the two gradients.
                let viscous = -0.25 * signal * approach * (own.shear_switch + slots[other].shear_switch)
                    * ((gradients.x + gradients.y) / (own.density + slots[other].density));
                let pressure = dot(gradients, vec2f(own.pressure_term, slots[other].pressure_term));
                acceleration += apart * (mass * (pressure + viscous));
                expansion += mass * gradients.x * parting;
                friction -= 0.5 * mass * viscous * parting;
                fastest = max(fastest, signal);
            }
        }
    }
    check_finished(search);

    let work = -own.pressure_term * expansion;
    let heating = work * pressure_of(slot).kept_work + friction * job.law.kept_heat;
    slots[slot].acceleration = acceleration;
    slots[slot].heating = heating;
    slots[slot].cooling = work + friction - heating;
    slots[slot].frequency = max(
        max(fastest / own.radius / COURANT, sqrt(length(acceleration) / own.radius) / ACCELERATING),
        abs(own.divergence) / COMPRESSING,
    );
}
