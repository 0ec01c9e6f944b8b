//! Cubic Bézier splines in any number of dimensions, walked by parameter or by distance.

use std::array::from_fn;

pub(crate) type Point<const N: usize> = [f64; N];

/// Row k holds the weights of the four control points in the coefficient of tᵏ.
pub(crate) const BASIS: [[f64; 4]; 4] =
    [[1.0, 0.0, 0.0, 0.0], [-3.0, 3.0, 0.0, 0.0], [3.0, -6.0, 3.0, 0.0], [-1.0, 3.0, -3.0, 1.0]];
/// Five-point Gauss–Legendre on −1 to 1: nodes and weights.
const GAUSS: [(f64, f64); 5] = [
    (0.0, 128.0 / 225.0),
    (-0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (-0.906_179_845_938_664, 0.236_926_885_056_189_1),
    (0.906_179_845_938_664, 0.236_926_885_056_189_1),
];
/// A piece is measured well enough when halving it changes its length by this share of its segment's.
const TOLERANCE: f64 = 1e-13;
/// The widest and the narrowest piece, in the parameter.
const PIECES: (f64, f64) = (1.0 / 16.0, 1e-9);

fn distance<const N: usize>(a: &Point<N>, b: &Point<N>) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

fn weights(powers: [f64; 4]) -> [f64; 4] {
    from_fn(|point| (0..4).map(|k| powers[k] * BASIS[k][point]).sum())
}

/// The weights of the four control points.
pub(crate) fn basis_functions(t: f64) -> [f64; 4] {
    weights([1.0, t, t * t, t * t * t])
}

/// Four control points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bezier<const N: usize>(pub(crate) [Point<N>; 4]);

impl<const N: usize> Bezier<N> {
    pub(crate) fn point(&self, t: f64) -> Point<N> {
        let weights = basis_functions(t);
        from_fn(|axis| (0..4).map(|point| weights[point] * self.0[point][axis]).sum())
    }

    /// A derivative's weights sum to zero. So it is taken from the first point, which keeps the digits
    /// of a curve that is far from the origin.
    fn derivative(&self, powers: [f64; 4]) -> Point<N> {
        let weights = weights(powers);
        from_fn(|axis| (1..4).map(|point| weights[point] * (self.0[point][axis] - self.0[0][axis])).sum())
    }

    pub(crate) fn velocity(&self, t: f64) -> Point<N> {
        self.derivative([0.0, 1.0, 2.0 * t, 3.0 * t * t])
    }

    pub(crate) fn acceleration(&self, t: f64) -> Point<N> {
        self.derivative([0.0, 0.0, 2.0, 6.0 * t])
    }

    fn speed(&self, t: f64) -> f64 {
        distance(&self.velocity(t), &[0.0; N])
    }

    /// 0, 1, and where a coordinate turns back, in order. A cusp is at one of them, and might hide
    /// from a Gauss rule anywhere but at the end of its piece.
    fn turns(&self) -> Vec<f64> {
        let [c, b, a] =
            [[0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 2.0, 0.0], [0.0, 0.0, 0.0, 3.0]].map(|k| self.derivative(k));
        let roots = (0..N).flat_map(|axis| {
            let (a, b, c) = (a[axis], b[axis], c[axis]);
            let q = -(b + (b * b - 4.0 * a * c).max(0.0).sqrt().copysign(b)) / 2.0;
            [q / a, c / q]
        });
        let mut turns: Vec<f64> = roots.filter(|t| (0.0..1.0).contains(t)).chain([0.0, 1.0]).collect();
        turns.sort_by(f64::total_cmp);
        turns.dedup();
        turns
    }

    /// The length of a piece over which the speed is smooth.
    fn length(&self, from: f64, to: f64) -> f64 {
        let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
        half * GAUSS.iter().map(|(node, weight)| weight * self.speed(middle + half * node)).sum::<f64>()
    }
}

/// A stretch of one segment that one Gauss rule can measure.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    segment: usize,
    from: f64,
    to: f64,
    /// The distance along the spline at `from`.
    start: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spline<const N: usize> {
    segments: Vec<Bezier<N>>,
    pieces: Vec<Piece>,
    /// The distance to the start of each segment, and to the end.
    joints: Vec<f64>,
}

impl<const N: usize> Spline<N> {
    /// There must be a segment.
    pub(crate) fn new(segments: Vec<Bezier<N>>) -> Self {
        let (mut pieces, mut joints, mut start) = (Vec::new(), vec![0.0], 0.0);
        for (segment, curve) in segments.iter().enumerate() {
            let size: f64 = curve.0.iter().map(|point| distance(point, &curve.0[0])).sum();
            let mut open: Vec<(f64, f64)> =
                curve.turns().windows(2).rev().map(|ends| (ends[0], ends[1])).collect();
            while let Some((from, to)) = open.pop() {
                let (middle, whole) = ((from + to) / 2.0, curve.length(from, to));
                let error = (curve.length(from, middle) + curve.length(middle, to) - whole).abs();
                if to - from > PIECES.0 || (error > TOLERANCE * size && to - from > PIECES.1) {
                    open.extend([(middle, to), (from, middle)]);
                } else {
                    pieces.push(Piece { segment, from, to, start });
                    start += whole;
                }
            }
            joints.push(start);
        }
        Self { segments, pieces, joints }
    }

    /// Returns a smooth curve through one point or more. Each tangent bisects the chords to either side, and each
    /// handle is a third of its chord, so uneven spacing makes no loops.
    pub(crate) fn through(points: &[Point<N>]) -> Self {
        let last = points.len() - 1;
        let chord = |from: usize, to: usize| -> Point<N> {
            let length = distance(&points[from], &points[to]).max(f64::MIN_POSITIVE);
            from_fn(|axis| (points[to][axis] - points[from][axis]) / length)
        };
        let heading = |index: usize| -> Point<N> {
            let (before, after) = (chord(index.saturating_sub(1), index), chord(index, last.min(index + 1)));
            let share = if index == 0 || index == last { 1.0 } else { 0.5 };
            from_fn(|axis| share * (before[axis] + after[axis]))
        };
        let segment = |from: usize| {
            let to = last.min(from + 1);
            let reach = distance(&points[from], &points[to]) / 3.0;
            let handle = |index: usize, reach: f64| {
                let heading = heading(index);
                from_fn(|axis| points[index][axis] + reach * heading[axis])
            };
            Bezier([points[from], handle(from, reach), handle(to, -reach), points[to]])
        };
        Self::new((0..last.max(1)).map(segment).collect())
    }

    pub(crate) fn joints(&self) -> &[f64] {
        &self.joints
    }

    pub(crate) fn length(&self) -> f64 {
        self.joints[self.segments.len()]
    }

    pub(crate) fn segments(&self) -> &[Bezier<N>] {
        &self.segments
    }

    /// Returns the arc length from the start to parameter `t` of a segment.
    pub(crate) fn distance_to(&self, segment: usize, t: f64) -> f64 {
        let piece = self.pieces
            [self.pieces.partition_point(|piece| (piece.segment, piece.from) <= (segment, t)).max(1) - 1];
        piece.start + self.segments[segment].length(piece.from, t)
    }

    /// The point this far along, or the nearer end.
    pub(crate) fn at_distance(&self, distance: f64) -> Point<N> {
        let (segment, t) = self.locate(distance);
        self.segments[segment].point(t)
    }

    /// Returns the segment and parameter at an arc length, clamped to the ends.
    pub(crate) fn locate(&self, distance: f64) -> (usize, f64) {
        if distance >= self.length() {
            return (self.segments.len() - 1, 1.0);
        }
        let piece = self.pieces[self.pieces.partition_point(|piece| piece.start <= distance).max(1) - 1];
        let curve = &self.segments[piece.segment];
        // Halving, unlike Newton's method, also works where the speed is zero.
        let (mut low, mut high) = (piece.from, piece.to);
        for _ in 0..50 {
            let middle = (low + high) / 2.0;
            let short = piece.start + curve.length(piece.from, middle) < distance;
            *(if short { &mut low } else { &mut high }) = middle;
        }
        (piece.segment, low)
    }
}

/// One piece of a monotone cubic (Fritsch and Butland, 1984), at a `share` of its `width`. `slopes` are the mean slopes of the
/// pieces before and after it, where there are any.
pub(crate) fn monotone_cubic(
    [start, end]: [f64; 2],
    width: f64,
    slopes: [Option<f64>; 2],
    share: f64,
) -> f64 {
    let own = (end - start) / width;
    let [first, last] =
        slopes.map(|other| other.map_or(own, |other| 2.0 / (other.recip() + own.recip())) * width / 3.0);
    let [value] = Bezier([start, start + first, end - last, end].map(|value| [value])).point(share);
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_match_the_bernstein_polynomials() {
        let curve = Bezier([[0.0, 0.0, 0.0], [1.0, 2.0, 0.0], [3.0, 2.0, 1.0], [4.0, 0.0, 1.0]]);
        assert_eq!((curve.point(0.5), curve.point(0.25)), ([2.0, 1.5, 0.5], [0.90625, 1.125, 0.15625]));
    }

    #[test]
    fn distance_is_exact_across_a_cusp() {
        // (s², s³) for s from -1 to 2 has the length ((4 + 9s²)^1.5 - 8) / 27 to either side of s = 0.
        let spline = Spline::new(vec![Bezier([[1.0, -1.0], [-1.0, 2.0], [0.0, -4.0], [4.0, 8.0]])]);
        let arm = |s: f64| ((4.0 + 9.0 * s * s).powf(1.5) - 8.0) / 27.0;
        assert!((spline.joints()[1] - arm(1.0) - arm(2.0)).abs() < 1e-9);
        for s in [-0.9, -0.01, 0.0, 0.3, 2.0f64] {
            let point = spline.at_distance(arm(1.0) + s.signum() * arm(s));
            assert!(distance(&point, &[s * s, s * s * s]) < 1e-8, "{s}: {point:?}");
        }
    }

    #[test]
    fn a_spline_passes_through_its_points_even_where_they_coincide() {
        let points = [[0.0, 0.0], [5.0, 1.0], [5.0, 1.0], [5.1, 1.2], [-3.0, 4.0]];
        let spline = Spline::through(&points);
        for (point, &joint) in points.iter().zip(spline.joints()) {
            assert!(distance(point, &spline.at_distance(joint)) < 1e-9);
        }
        assert_eq!(Spline::through(&[[2.0]]).at_distance(1.0), [2.0]);
    }
}
