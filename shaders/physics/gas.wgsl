// The gas within a step, as its kernels share it. physics/sph explains the fields and the formulas.

#import group

// A leaf has this many slots, and a box this many boxes of the level below.
const LANES: u32 = 16u;
// The ticks in a whole step.
const TICKS: u32 = 4096u;
// This bit in a slot's body marks a spare lane, which repeats the leaf's first particle without its mass.
const SPARE: u32 = 0x80000000u;
const KERNEL_NORM: f32 = 3.3422538;
const TINY: f32 = 1e-30;

struct GasLaw {
    pressure_per_energy: f32,
    kept_heat: f32,
    floor: f32,
    neighbors: f32,
    least_radius: f32,
    most_radius: f32,
}

struct Job {
    first_group: vec4u,
    law: GasLaw,
    // The number of threads that have work, and the kernel's own choice of what they do.
    count: u32,
    mode: u32,
    tick: u32,
    tick_time: f32,
    // The kernel's own arguments.
    first: u32,
    end: u32,
    // The number of levels of boxes, and the index of each level's first box.
    levels: u32,
    level_starts: array<u32, 8>,
}

// A particle as the last kick left it, and the last results of the two passes.
struct Slot {
    acceleration: vec3f,
    body: u32,
    energy: f32,
    radius: f32,
    density: f32,
    correction: f32,
    shear_switch: f32,
    divergence: f32,
    heating: f32,
    cooling: f32,
    frequency: f32,
    radiated: f32,
    pressure_term: f32,
    sound_speed: f32,
}

// A particle at the present tick, and its velocity after the last kick.
struct Motion {
    position: vec3f,
    mass: f32,
    velocity: vec3f,
    energy: f32,
    kicked: vec3f,
    gravity_middle: f32,
    pull: vec3f,
    gravity_ticks: u32,
}

struct Interval {
    begin: u32,
    end: u32,
    // TICKS less the limit on the leaf's step, so that zero is no limit.
    restraint: atomic<u32>,
}

// A spare box is inside out.
struct Box {
    low: vec3f,
    reach: f32,
    high: vec3f,
}

struct Status {
    // TICKS less the next tick at which a step ends. It is TICKS if a leaf needs steps that are far under a tick.
    lead: atomic<u32>,
    // Not zero if a software driver has ended a thread's loops early.
    unfinished: atomic<u32>,
}

struct Pressure {
    over_density: f32,
    sound_speed: f32,
    kept_work: f32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(2) var<storage, read_write> motions: array<Motion>;

fn pressure_of(slot: u32) -> Pressure {
    let law = job.law;
    let thermal = law.pressure_per_energy * motions[slot].energy;
    let floor = law.floor * (slots[slot].radius * slots[slot].radius * slots[slot].density);
    let stiffness = max(thermal * (1.0 + law.kept_heat * law.pressure_per_energy), floor * (4.0 / 3.0));
    return Pressure(max(thermal, floor), sqrt(stiffness), law.kept_heat * select(1.0, thermal / floor, floor > thermal));
}

fn derive_pressure(slot: u32) {
    let pressure = pressure_of(slot);
    slots[slot].pressure_term = slots[slot].correction * pressure.over_density / slots[slot].density;
    slots[slot].sound_speed = pressure.sound_speed;
}
