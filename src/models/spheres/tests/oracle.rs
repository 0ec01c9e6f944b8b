//! The plain predictor: every sphere against every other and every wall, by the roots of polynomials.

use super::*;

/// The roots between 0 and `end`, in order, each found by halving between those of the derivative.
fn roots(terms: &[f64], end: f64) -> Vec<f64> {
    if terms.len() < 2 {
        return Vec::new();
    }
    let value = |time: f64| terms.iter().rev().fold(0.0, |sum, term| sum * time + term);
    let derivative: Vec<f64> = (1..terms.len()).map(|power| power as f64 * terms[power]).collect();
    let turns = [vec![0.0], roots(&derivative, end), vec![end]].concat();
    let root = |ends: &[f64]| {
        let (mut low, mut high) = (ends[0], ends[1]);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            *(if (value(middle) > 0.0) == (value(ends[0]) > 0.0) { &mut low } else { &mut high }) = middle;
        }
        low
    };
    turns.windows(2).filter(|ends| (value(ends[0]) > 0.0) != (value(ends[1]) > 0.0)).map(root).collect()
}

/// When two spheres first touch.
pub(super) fn meeting(own: &Sphere, other: &Sphere, gravity: f64, end: f64) -> Option<f64> {
    let pull = |sphere: &Sphere| DVec3::NEG_Z * if sphere.is_fixed() { 0.0 } else { gravity / 2.0 };
    let (x, v, a) = (own.position - other.position, own.velocity - other.velocity, pull(own) - pull(other));
    let reach = own.radius + other.radius;
    if x.length() - reach > end * (v.length() + end * a.length()) {
        return None;
    }
    let terms =
        [x.dot(x) - reach * reach, 2.0 * x.dot(v), v.dot(v) + 2.0 * x.dot(a), 2.0 * v.dot(a), a.dot(a)];
    roots(&terms, end).first().copied()
}

/// The wait for the next hit, and who is in it.
fn next_hit(engine: &Engine) -> (f64, [usize; 2]) {
    let (spheres, chamber) = (engine.spheres().collect::<Vec<_>>(), engine.chamber());
    let mut best = (1.0, [0; 2]);
    for (id, own) in spheres.iter().enumerate().filter(|(_, sphere)| !sphere.is_fixed()) {
        for (axis, wall) in
            chamber.inner(own.radius).into_iter().flat_map(|walls| walls.to_array().into_iter().enumerate())
        {
            let terms =
                [own.position[axis] - wall, own.velocity[axis], [0.0, 0.0, -chamber.gravity / 2.0][axis]];
            best = roots(&terms, best.0).first().map_or(best, |&wait| (wait, [id; 2]));
        }
        for (second, other) in
            spheres.iter().enumerate().filter(|&(second, other)| second < id || other.is_fixed())
        {
            best = meeting(own, other, chamber.gravity, best.0).map_or(best, |wait| (wait, [id, second]));
        }
    }
    best
}

fn follow(mut engine: Engine, hits: usize) {
    for _ in 0..hits {
        let ((wait, ids), before, start) =
            (next_hit(&engine), engine.spheres().collect::<Vec<_>>(), engine.time());
        expect_hit(&mut engine, start + wait, 1e-9);
        let fallen = DVec3::NEG_Z * engine.chamber().gravity * (engine.time() - start);
        for (id, (old, new)) in
            before.iter().zip(engine.spheres()).enumerate().filter(|(_, (old, _))| !old.is_fixed())
        {
            assert_eq!(new.velocity.distance(old.velocity + fallen) > 1e-9, ids.contains(&id));
        }
    }
}

#[test]
fn every_hit_is_the_one_that_testing_everyone_predicts() {
    for set in [
        &[("count", "150"), ("radius", "0.2")][..],
        &[("count", "150"), ("gravity", "0"), ("fixed", "7")],
        &[("count", "200"), ("radius", "0.4"), ("radius_spread", "8"), ("seed", "5")],
        &[("count", "40"), ("radius", "0.1"), ("depth", "0.25"), ("width", "9"), ("fixed", "1")],
        &[("count", "3"), ("radius", "0.7"), ("fixed", "0")],
    ] {
        follow(generated(set), 2500);
    }
}

#[test]
fn giants_among_small_spheres_miss_no_hit() {
    let giants = [([0.9, 0.0, 1.0], 0.8), ([-1.0, -0.9, 2.9], 0.6), ([-1.0, 1.0, 1.0], 0.45)]
        .map(|(position, radius)| Sphere { mass: 3.0, ..ball(position, [2.0, -1.0, 1.0], radius) });
    let small = generated(&[("count", "400"), ("radius", "0.06"), ("fixed", "0")]);
    let mut spheres = [&giants[..], &[fixed([1.0, 1.2, 3.0], 0.6)]].concat();
    spheres.extend(
        small.spheres().filter(|own| !spheres.iter().any(|giant| giant.overlaps(own))).collect::<Vec<_>>(),
    );
    follow(engine(cube(G, 1.0), &spheres), 6000);
}
