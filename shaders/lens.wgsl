// Black holes as thin point lenses (Schneider, Ehlers and Falco, 1992). What is behind one has a primary image outside
// the Einstein ring, and a fainter secondary one inside it on the other side. What is in front is not moved.

#import view
#import seen

const MOST_MAGNIFICATION: f32 = 5.0;
const FAINTEST_IMAGE: f32 = 0.004;

// The primary image takes the deflections of all lenses, and the secondary one is that of the strongest.
fn lensed(source: Seen, is_secondary: bool) -> Seen {
    var image = source;
    image.magnification = f32(!is_secondary);
    for (var index = 0u; index < view.lens_count; index++) {
        let lens = view.lenses[index];
        let offset = source.pixel - lens.xy;
        let behind = max(source.depth - lens.z, 0.0);
        let einstein_squared = behind * source.scale_px * 2.0 * lens.w * view.focal_px / lens.z;
        let away = sqrt(dot(offset, offset) + 1e-4);
        let root = sqrt(away * away + 4.0 * einstein_squared);
        let side = select(1.0, -1.0, is_secondary);
        let seen_at = 0.5 * (away + side * root);
        let hidden = (1.0 - outside_shadow(lens, abs(seen_at))) * min(behind / lens.w, 1.0);
        let gain = min((away * away + 2.0 * einstein_squared) / (2.0 * away * root) + 0.5 * side, MOST_MAGNIFICATION) * (1.0 - hidden);
        let shift = offset * (seen_at / away - 1.0);
        if !is_secondary {
            image.magnification *= gain;
            image.pixel += shift;
        } else if gain > max(image.magnification, FAINTEST_IMAGE) {
            image.magnification = gain;
            image.pixel = source.pixel + shift;
        }
    }
    return image;
}
