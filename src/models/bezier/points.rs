//! A spline's control points: as text, and as a hand moves them.

use crate::base::curve::{Bezier, Spline};
use crate::base::error::{Error, Result};
use crate::base::text;
use glam::DVec3;

const MOST_SEGMENTS: usize = 1000;
pub(super) const LARGEST: f64 = 1e12;

/// There are 3n + 1, and the curve passes through every third.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Points(Vec<DVec3>);

impl std::ops::Deref for Points {
    type Target = [DVec3];

    fn deref(&self) -> &[DVec3] {
        &self.0
    }
}

impl Points {
    pub(super) fn read(typed: &str) -> Result<Self> {
        let parts = || typed.split([';', '\n']).filter(|part| !part.trim().is_empty());
        let count = parts().count();
        if count < 4 || count % 3 != 1 || count > 3 * MOST_SEGMENTS + 1 {
            return Err(Error::input(format!(
                "a spline needs 4, 7, 10 or more points (3n + 1, up to {}), not {count}; write points as x,y,z;x,y,z;…",
                3 * MOST_SEGMENTS + 1
            )));
        }
        let point = |(number, part): (usize, &str)| {
            text::vector(part, LARGEST).map_err(|error| error.within(format!("points, number {number}")))
        };
        (1..).zip(parts()).map(point).collect::<Result<_>>().map(Self)
    }

    pub(super) fn text(&self) -> String {
        self.iter().map(|point| text::list(&point.to_array())).collect::<Vec<String>>().join(";")
    }

    pub(super) fn spline(&self) -> Spline<3> {
        Spline::new(
            self.array_windows().step_by(3).map(|four: &[DVec3; 4]| Bezier(four.map(Into::into))).collect(),
        )
    }

    /// The middle and the radius of their box.
    pub(super) fn bounds(&self) -> (DVec3, f64) {
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| self.iter().copied().fold(self[0], pick));
        ((low + high) / 2.0, Some(low.distance(high) / 2.0).filter(|&radius| radius > 1e-100).unwrap_or(1.0))
    }

    /// Gives each join the same velocity from both sides.
    pub(super) fn smooth(&mut self) {
        for join in (3..self.len() - 1).step_by(3) {
            let (at, reach) = (self[join], (self[join + 1] - self[join - 1]) / 2.0);
            // A join that is already smooth to round-off is left alone, so that smoothing twice changes nothing.
            if (self[join - 1] + reach).distance(at) > 1e-14 * (at.length() + reach.length()) {
                (self.0[join - 1], self.0[join + 1]) = (at - reach, at + reach);
            }
        }
    }

    /// Moves a control point. If `smooth`, a join takes its two handles along, and a handle mirrors the opposite
    /// one.
    pub(super) fn put(&mut self, index: usize, place: DVec3, smooth: bool) {
        let (shift, join) = (place - self[index], (index + 1) / 3 * 3);
        self.0[index] = place;
        if smooth && (1..self.len() - 1).contains(&join) {
            if index == join {
                [join - 1, join + 1].into_iter().for_each(|handle| self.0[handle] += shift);
            } else {
                self.0[2 * join - index] = 2.0 * self[join] - place;
            }
        }
    }

    /// Goes on smoothly with a segment that bends back toward the rest, which keeps the spline from running off.
    pub(super) fn extend(&mut self) -> Result<()> {
        if self.len() > 3 * MOST_SEGMENTS {
            return Err(Error::input(format!(
                "there are {MOST_SEGMENTS} segments already; remove one first"
            )));
        }
        let (last, count) = (self.len() - 1, self.len() / 3);
        let reach =
            Some(self[last].distance(self[last - 3])).filter(|&reach| reach > 0.0).unwrap_or(self.bounds().1);
        let onward = (self[last] - self[last - 1]).normalize_or(DVec3::X);
        let aside = (self.bounds().0 - self[last])
            .reject_from_normalized(onward)
            .normalize_or(onward.any_orthonormal_vector());
        let end = self[last]
            + reach * (0.25 * onward + 0.7 * aside + if count % 2 == 1 { 0.2 } else { -0.1 } * DVec3::Z);
        let tidy = |point: DVec3| point.map(|part| text::to_multiple(part, reach / 20.0));
        self.0.extend([2.0 * self[last] - self[last - 1], tidy(end + 0.4 * reach * onward), tidy(end)]);
        Ok(())
    }

    pub(super) fn shorten(&mut self) -> Result<()> {
        if self.len() == 4 {
            return Err(Error::input("the last segment must stay; add another first"));
        }
        self.0.truncate(self.len() - 3);
        Ok(())
    }
}
