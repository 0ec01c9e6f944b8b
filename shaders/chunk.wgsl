// Shared by the passes that run once for each instance of a chunk. With lenses, a second row of workgroups draws the
// secondary images.

#import view
#import seen

struct Chunk {
    first: u32,
}

@group(1) @binding(0) var<uniform> chunk: Chunk;
@group(1) @binding(1) var<storage> instances: array<vec4u>;

fn see(index: u32) -> Seen {
    return project(instances[index], mat3x4f(view.right, view.down, view.forward));
}
