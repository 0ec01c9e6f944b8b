//! The window's frame budget. While things move, an adapter that is too slow gets fewer stars at the same total
//! brightness, and then fewer pixels. At rest it gets them back.

use std::time::Duration;

/// The default galaxy is always drawn whole.
const FEWEST_STARS: f64 = 200_000.0;
const MOST_STARS: f64 = 3e7;
/// The shares of the window's width and height that the scene is drawn at.
const RESOLUTIONS: [f64; 5] = [1.0, 0.85, 0.72, 0.6, 0.5];
/// So many frames in a row must ask for another resolution, so that a hiccup changes none.
const PATIENCE: i32 = 4;
/// The seconds that drawing the scene may take.
const BUDGET: f64 = 0.014;
const SOFTWARE_BUDGET: f64 = 0.026;
const STILL_BUDGET: f64 = 0.22;

/// A run that falls this far short of its speed gets frames this far apart.
const SHORTFALL: f64 = 0.08;
const SLOWEST_FRAME: Duration = Duration::from_millis(33);

/// What drawing one scene took.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) time: Duration,
    pub(super) stars: usize,
    /// Whether drawing it at fewer pixels would save more than enlarging it costs.
    pub(super) may_shrink: bool,
    pub(super) is_at_rest: bool,
    pub(super) is_software: bool,
}

pub(super) struct Detail {
    max_stars: f64,
    /// An index into [`RESOLUTIONS`].
    coarseness: usize,
    /// The frames in a row that asked for a coarser resolution, or less those that asked for a finer one.
    votes: i32,
}

impl Default for Detail {
    fn default() -> Self {
        Self { max_stars: FEWEST_STARS, coarseness: 0, votes: 0 }
    }
}

impl Detail {
    pub(super) fn max_stars(&self) -> usize {
        self.max_stars as usize
    }

    /// The resolution for a scene that moves.
    pub(super) fn resolution(&self) -> f64 {
        RESOLUTIONS[self.coarseness]
    }

    /// The limit on stars creeps, and those that come or go are the faintest, so that no change can be seen. Only a
    /// frame that took far too long, as the first after a rest does, cuts it at once.
    pub(super) fn adapt(&mut self, Cost { time, stars, may_shrink, is_at_rest, is_software }: Cost) {
        let budget = match (is_at_rest, is_software) {
            (true, _) => STILL_BUDGET,
            (false, true) => SOFTWARE_BUDGET,
            (false, false) => BUDGET,
        };
        let load = time.as_secs_f64() / budget;
        if load > 1.0 && !is_at_rest {
            self.max_stars = self.max_stars.min(stars as f64) * (1.5 / load).min(0.95);
        } else if load < 0.8 && stars == self.max_stars() && (is_at_rest || self.coarseness == 0) {
            self.max_stars *= if is_at_rest { 1.2 } else { 1.03 };
        }
        self.max_stars = self.max_stars.clamp(FEWEST_STARS, MOST_STARS);

        let finer = RESOLUTIONS[self.coarseness.saturating_sub(1)] / self.resolution();
        self.votes = match load {
            _ if is_at_rest => 0,
            1.0.. if may_shrink && stars as f64 <= FEWEST_STARS => self.votes.max(0) + 1,
            _ if !may_shrink || load * finer * finer < 0.9 => self.votes.min(0) - 1,
            _ => 0,
        };
        if self.votes.abs() == PATIENCE {
            let step = std::mem::take(&mut self.votes).signum() as isize;
            self.coarseness = self.coarseness.saturating_add_signed(step).min(RESOLUTIONS.len() - 1);
        }
    }
}

/// The least time between two frames. Where the processor draws, it takes the time that steps need from the frame
/// rate, down to [`SLOWEST_FRAME`]. `pace` is the share of its speed that the run reaches.
pub(super) fn frame_interval(refresh: Duration, is_software: bool, pace: f64) -> Duration {
    let shortfall = if is_software { ((1.0 - pace) / SHORTFALL).clamp(0.0, 1.0) } else { 0.0 };
    refresh + SLOWEST_FRAME.saturating_sub(refresh).mul_f64(shortfall)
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

    /// Draws frames of up to `count` stars, which take so long for each star and for all the pixels.
    fn draw(
        detail: &mut Detail,
        frames: usize,
        count: usize,
        [each, pixels]: [f64; 2],
        is_at_rest: bool,
    ) -> f64 {
        (0..frames).fold(0.0, |_, _| {
            let stars = detail.max_stars().min(count);
            let time = Duration::from_secs_f64(stars as f64 * each + pixels * detail.resolution().powi(2));
            detail.adapt(Cost { time, stars, may_shrink: true, is_at_rest, is_software: false });
            time.as_secs_f64()
        })
    }

    #[test]
    fn the_limit_creeps_to_what_the_adapter_can_draw_and_is_cut_at_once_after_a_rest() {
        let mut detail = Detail::default();
        for _ in 0..300 {
            let stars = detail.max_stars();
            draw(&mut detail, 1, usize::MAX, [5e-9, 0.0], false);
            assert!((0.94..1.06).contains(&(detail.max_stars() as f64 / stars as f64)));
        }
        assert!((2_200_000..=2_800_000).contains(&detail.max_stars()));
        assert_eq!(draw(&mut detail, 20, 20_000_000, [5e-9, 0.0], true), 0.1);
        assert!(draw(&mut detail, 2, 20_000_000, [5e-9, 0.0], false) < 1.6 * BUDGET);
        assert_eq!(detail.resolution(), 1.0);
    }

    #[test]
    fn pixels_are_shed_to_meet_the_budget_and_come_back_but_a_hiccup_sheds_none() {
        let mut detail = Detail::default();
        draw(&mut detail, 3, 400, [0.0, 1.0], false);
        draw(&mut detail, 1, 400, [0.0, 0.01], false);
        assert_eq!(detail.resolution(), 1.0);
        assert!((0.7 * BUDGET..BUDGET).contains(&draw(&mut detail, 100, 400, [0.0, 0.035], false)));
        draw(&mut detail, 100, 400, [0.0, 0.01], false);
        assert_eq!(detail.resolution(), 1.0);
    }

    #[test]
    fn any_window_gives_a_canvas_within_the_limits() {
        assert_eq!(fit([1280, 720], (1 << 24, 8192)), [1280, 720]);
        assert_eq!(fit([0, 0], (1 << 24, 8192)), [1, 1]);
        assert_eq!(fit([32_768, 32_768], (1 << 24, 8192)), [4096, 4096]);
        assert_eq!(fit([32_768, 2], (1 << 24, 8192)), [8192, 1]);
    }
}
