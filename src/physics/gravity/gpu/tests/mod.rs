//! The solvers as wholes, held to the limits of the CPU's.

mod stages;

use super::super::test_distributions::{self, DEFAULT, ReferenceForces, SHAPES, made};
use super::*;
use crate::base::bodies::Body;
use crate::gpu::compute::Device;
use crate::gpu::compute::testing::{self, on_each_backend};
use glam::Vec4;
use std::sync::Arc;

fn points(bodies: &[Body]) -> Vec<Vec4> {
    bodies.iter().map(|body| body.position.extend(body.mass).as_vec4()).collect()
}

fn holding<T: bytemuck::Pod>(work: &mut Work, items: &[T]) -> Buffer {
    let buffer = work.device.buffer::<T>("test", items.len()).unwrap();
    work.write(&buffer, 0, items).unwrap();
    buffer
}

/// Also returns the solver's status word.
fn solved_with(
    device: &Arc<Device>,
    adjust: impl Fn(&mut GpuSolver),
    bodies: &[Body],
    method: Method,
    softening: f64,
) -> (Vec<Vec4>, u32) {
    let work = &mut Work::new(device.clone()).unwrap();
    let mut solver = GpuSolver::new(work).unwrap();
    adjust(&mut solver);
    let buffers: Vec<_> = (points(bodies).chunks(device.chunk()))
        .map(|part| (holding(work, part), holding(work, &vec![Vec4::NAN; part.len()]), part.len()))
        .collect();
    let chunks: Vec<_> = buffers
        .iter()
        .map(|&(ref points, ref forces, count)| Chunk {
            points,
            masses: points,
            forces,
            count,
            is_marked: false,
        })
        .collect();
    solver.solve(work, method, softening as f32, &chunks).unwrap();
    let forces = chunks.iter().flat_map(|chunk| work.read(chunk.forces, 0..chunk.count).unwrap()).collect();
    (forces, work.read(solver.overflow_flag(), 0..1).unwrap()[0])
}

fn on(device: &Arc<Device>) -> impl Fn(&[Body], Method, f64) -> Vec<Vec4> {
    |bodies, method, softening| {
        let (forces, overflow_flag) = solved_with(device, |_| {}, bodies, method, softening);
        assert_eq!(overflow_flag, 0);
        forces
    }
}

#[test]
fn the_tree_keeps_the_default_tolerance_on_every_shape() {
    on_each_backend(|device| test_distributions::every_shape(&on(device), 20_000, &[1e-3]));
}

#[test]
#[ignore = "slow"]
fn the_tree_keeps_each_tolerance_at_its_full_count() {
    on_each_backend(|device| test_distributions::every_shape(&on(device), 100_000, &[1e-2, 1e-3, 1e-4]));
}

#[test]
#[ignore = "slow"]
fn no_loop_is_cut_short_in_either_solver_at_its_full_count() {
    for (count, method) in [(100_000, Method::Direct), (1_000_000, DEFAULT)] {
        let truth = ReferenceForces::of(made(count, SHAPES[0].1), 0.01);
        on_each_backend(|device| drop(truth.check(&on(device), method, &count.to_string())));
    }
}

#[test]
fn both_solvers_follow_the_law_at_any_count_and_softening() {
    on_each_backend(|device| test_distributions::any_count_and_softening(&on(device)));
}

#[test]
fn degenerate_arrangements_give_right_force_results() {
    on_each_backend(|device| {
        test_distributions::degenerate_arrangements(&on(device), 8);
        test_distributions::one_place_and_every_scale(&on(device), 40_000);
        test_distributions::a_sun_s_potential(&on(device));
    });
}

#[test]
#[ignore = "slow"]
fn so_does_a_heap_in_one_place_at_its_full_count() {
    on_each_backend(|device| test_distributions::one_place_and_every_scale(&on(device), 200_000));
}

#[test]
fn a_walk_that_pauses_loses_nothing_and_one_that_cannot_resume_says_so() {
    let bodies = made(6000, SHAPES[7].1);
    on_each_backend(|device| {
        let with_low_limit = |resumes| {
            let adjust = |solver: &mut GpuSolver| {
                (solver.walker.iteration_limit, solver.walker.resumes) = (200, resumes)
            };
            solved_with(device, adjust, &bodies, DEFAULT, 0.01)
        };
        let (whole, (paused, status)) = (on(device)(&bodies, DEFAULT, 0.01), with_low_limit(true));
        assert!(whole.iter().zip(&paused).all(|(a, b)| a.distance(*b) < 1e-5 * a.length()));
        assert_eq!([status, with_low_limit(false).1], [0, 1]);
    });
}

#[test]
fn counts_past_a_binding_and_past_a_dispatch_work_and_slices_change_no_bit() {
    let truth = ReferenceForces::of(made(70_000, SHAPES[0].1), 0.01);
    let small = |most_groups| {
        let limit = |limits: &mut wgpu::Limits| {
            limits.max_storage_buffer_binding_size = 1 << 20;
            limits.max_compute_workgroups_per_dimension = most_groups;
        };
        testing::device(testing::adapters().remove(0), limit).unwrap()
    };
    let [few_groups, many_groups] = [7, 65_535].map(small);
    assert_eq!(few_groups.chunk(), 65_536);
    let forces = truth.check(&on(&few_groups), DEFAULT, "two chunks");
    assert!(forces == on(&many_groups)(&truth.bodies, DEFAULT, 0.01));
}
