use super::test_distributions::{self, DEFAULT, ReferenceForces, SHAPES, made};
use super::*;
use crate::base::bodies::Body;

fn solved(level: Level, bodies: &[Body], method: Method, softening: f64) -> Vec<Vec4> {
    let mut gravity = Gravity::at_level(level);
    let body = |index: usize| bodies[index].position.extend(bodies[index].mass).as_vec4();
    gravity.solve(method, softening as f32, bodies.len(), body, None).unwrap();
    (0..bodies.len()).map(|index| gravity.at(index)).collect()
}

fn on_this_processor(bodies: &[Body], method: Method, softening: f64) -> Vec<Vec4> {
    solved(Level::new(), bodies, method, softening)
}

#[test]
fn every_set_of_vector_instructions_gives_true_forces() {
    let truth = ReferenceForces::of(made(20_000, SHAPES[0].1), 0.01);
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    for level in levels {
        for method in [Method::Direct, DEFAULT, Method::Tree { tolerance: 1e-5 }] {
            truth.check(
                &|bodies, method, softening| solved(level, bodies, method, softening),
                method,
                &format!("{level:?}"),
            );
        }
    }
}

#[test]
fn the_bits_are_the_same_on_any_number_of_threads() {
    for (count, method) in [(9000, Method::Direct), (300_000, DEFAULT)] {
        let bodies = made(count, SHAPES[7].1);
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| solved(Level::new(), &bodies, method, 0.01))
        });
        assert!(one == two && one == seven);
    }
}

#[test]
fn a_body_that_is_not_finite_or_too_far_is_refused() {
    for bad in [f32::NAN, f32::INFINITY, 1e19] {
        let body = |index: usize| Vec4::new(if index == 700 { bad } else { index as f32 }, 0.0, 0.0, 1.0);
        assert_eq!(Gravity::new().solve(DEFAULT, 0.0, 1000, body, None), Err(NotFinite));
    }
}

#[test]
fn the_tree_keeps_each_tolerance_on_every_shape() {
    test_distributions::every_shape(&on_this_processor, 100_000, &[1e-2, 1e-3, 1e-4]);
}

#[test]
fn both_solvers_follow_the_law_at_any_count_and_softening() {
    test_distributions::any_count_and_softening(&on_this_processor);
}

#[test]
fn degenerate_arrangements_give_right_force_results() {
    test_distributions::degenerate_arrangements(&on_this_processor, 30);
}

/// Pair by pair, each of these would take the better part of an hour.
#[test]
fn millions_at_one_place_or_at_every_scale_take_neither_depth_nor_all_pairs() {
    test_distributions::one_place_and_every_scale(&on_this_processor, 4_000_000);
}

#[test]
fn a_sun_s_own_mass_is_not_in_its_potential() {
    test_distributions::a_sun_s_potential(&on_this_processor);
}
