// Sums the dust's optical depth, and the first two moments of where it lies along each line of sight.

#import seen
#import pyramid

const CHANNELS = 3;

fn add_puff(puff: Seen, opacity: f32, width_px: f32, rank: u32) {
    // Sums cannot be negative, so depth runs from 0 to 1 here.
    let depth = 0.5 + 0.5 * puff.nearly_depth;
    if opacity > 0.0 {
        add_blob(puff.pixel, width_px, opacity * vec4f(1.0, depth, depth * depth, 0.0), rank);
    }
}
