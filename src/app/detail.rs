//! The window's level of detail. A slow adapter gets fewer stars, at the same total brightness.

/// The default galaxy is always drawn whole.
const FEWEST_STARS: f64 = 200_000.0;
const MOST_STARS: f64 = 3e7;
/// The seconds that drawing a frame may take.
const BUDGET: f64 = 0.014;
const SOFTWARE_BUDGET: f64 = 0.07;
const STILL_BUDGET: f64 = 0.22;

pub(super) struct Detail {
    max_stars: f64,
}

impl Default for Detail {
    fn default() -> Self {
        Self { max_stars: FEWEST_STARS }
    }
}

impl Detail {
    pub(super) fn max_stars(&self) -> usize {
        self.max_stars as usize
    }

    /// Takes what a frame of `stars` cost. The limit creeps, and the stars that come or go are the
    /// faintest, so that no change can be seen.
    pub(super) fn adapt(&mut self, seconds: f64, stars: usize, still: bool, software: bool) {
        let budget = match (still, software) {
            (true, _) => STILL_BUDGET,
            (false, true) => SOFTWARE_BUDGET,
            (false, false) => BUDGET,
        };
        let pace = (2.0 * seconds).clamp(0.05, 0.2);
        if seconds > budget && !still {
            self.max_stars = self.max_stars.min(stars as f64) * (1.0 - pace);
        } else if seconds < 0.8 * budget && stars == self.max_stars() {
            self.max_stars *= 1.0 + pace;
        }
        self.max_stars = self.max_stars.clamp(FEWEST_STARS, MOST_STARS);
    }
}

/// The largest size of the same shape that is within the limits on pixels and on a side.
pub(super) fn fit(size: [u32; 2], (most_pixels, longest_side): (u64, u32)) -> [u32; 2] {
    let [width, height] = size.map(|side| f64::from(side.max(1)));
    let shrink =
        (most_pixels as f64 / (width * height)).sqrt().min(f64::from(longest_side) / width.max(height));
    [width, height].map(|side| ((side * shrink.min(1.0)) as u32).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_creeps_to_what_the_adapter_can_draw() {
        let mut detail = Detail::default();
        for _ in 0..300 {
            let stars = detail.max_stars();
            detail.adapt(stars as f64 * 5e-9, stars, false, false);
            assert!((0.94..1.06).contains(&(detail.max_stars() as f64 / stars as f64)));
        }
        assert!((2_200_000..=2_800_000).contains(&detail.max_stars()));
    }

    #[test]
    fn any_window_gives_a_canvas_within_the_limits() {
        assert_eq!(fit([1280, 720], (1 << 24, 8192)), [1280, 720]);
        assert_eq!(fit([0, 0], (1 << 24, 8192)), [1, 1]);
        assert_eq!(fit([32_768, 32_768], (1 << 24, 8192)), [4096, 4096]);
        assert_eq!(fit([32_768, 2], (1 << 24, 8192)), [8192, 1]);
    }
}
