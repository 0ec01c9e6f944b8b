// Shared by the passes that draw patches of patterns, each with one workgroup. With lenses, a second layer of workgroups
// draws the secondary images.

#import view
#import seen

// `Patch` in src/render/stars/patches.rs has the same layout.
struct Patch {
    rows: mat3x4f,
    amount: vec3f,
    scale: f32,
    first: u32,
    count: u32,
}

@group(1) @binding(0) var<storage> patches: array<Patch>;
@group(1) @binding(1) var<storage> pattern_points: array<vec4u>;

const PATCH_THREADS: u32 = 32u;
// The workgroups in a row of the dispatch.
const PATCHES_IN_A_ROW: u32 = 256u;

// Past the last patch it gives one with no points.
fn patch_of(group: vec3u) -> Patch {
    let index = group.y * PATCHES_IN_A_ROW + group.x;
    var own = patches[min(index, arrayLength(&patches) - 1u)];
    own.count *= u32(index < arrayLength(&patches));
    return own;
}

// The share of a pattern's point that is drawn as a blob and not pixel by pixel.
fn wide_share(width_px: f32) -> f32 {
    return saturate((width_px - 0.9) / 0.6);
}
