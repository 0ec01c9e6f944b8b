//! The GPU kernels that step, measure and make instances, compared with the CPU code for the same.

use crate::base::params::Settings;
use crate::base::state::State;
use crate::gpu::compute::testing::{self, Loan, on_each_backend};
use crate::gpu::compute::{Device, Work};
use crate::models::{Model, Purpose};
use crate::scenes;
use crate::view::frame::{Frame, Sampling};
use crate::view::stars::Instance;
use crate::view::{camera, look};
use glam::Vec3;
use std::sync::Arc;

type Set<'a> = [(&'a str, &'a str)];

fn settings(scene: &str, set: &Set<'_>) -> Settings {
    (scenes::find(scene).unwrap().declare)(
        Settings::default().declare(&look::PARAMS).declare(&camera::PARAMS),
    )
    .with(set)
}

/// The same bodies on the CPU and on the GPU.
fn twins(scene: &str, set: &Set<'_>, purpose: Purpose) -> [Box<dyn Model>; 2] {
    let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|device| settings(scene, set).with(&[("device", device)]));
    let build = || (scenes::find(scene).unwrap().build)(&on_cpu, purpose).unwrap();
    let (cpu, mut gpu, mut state) = (build(), build(), State::default());
    cpu.save(&mut state);
    gpu.restore(&state, &on_gpu).unwrap();
    [cpu, gpu]
}

fn step(twins: &mut [Box<dyn Model>; 2], steps: usize) {
    twins.iter_mut().for_each(|model| (0..steps).for_each(|_| model.step(model.dt(), 0.0).unwrap()));
    assert!(twins[1].is_on_gpu() && !twins[0].is_on_gpu());
}

fn check_bodies_and_sums([cpu, gpu]: &[Box<dyn Model>; 2], limit: f64, case: &str) {
    let (theirs, ours) = (cpu.conserved(), gpu.conserved());
    let apart = [
        (theirs.energy - ours.energy).abs(),
        theirs.momentum.distance(ours.momentum),
        theirs.angular_momentum.distance(ours.angular_momentum),
    ];
    assert!(
        apart.iter().zip(theirs.sizes).all(|(apart, size)| *apart < limit * size),
        "{case}: {theirs:?} {ours:?}"
    );
    assert!((ours.virial_ratio / theirs.virial_ratio - 1.0).abs() < limit, "{case}");
    assert_eq!(gpu.bodies().count(), cpu.count());
    for (theirs, ours) in cpu.bodies().zip(gpu.bodies()) {
        let close = |a: glam::DVec3, b| a.distance(b) < limit * (1.0 + a.length());
        assert!(
            close(theirs.position, ours.position) && close(theirs.velocity, ours.velocity),
            "{case}: {theirs:?} {ours:?}"
        );
    }
}

fn check_integrators(cases: &[(&str, Purpose, f64)]) {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        for &(solver, purpose, limit) in cases {
            for integrator in ["euler", "leapfrog", "rk4", "explicit-euler", "constant-acceleration"] {
                let set = [("solver", solver), ("integrator", integrator), ("count", "2501")];
                let mut twins = twins("collapse", &set, purpose);
                step(&mut twins, 3);
                check_bodies_and_sums(&twins, limit, &format!("{set:?}"));
            }
        }
    });
}

#[test]
fn every_integrator_moves_and_measures_as_on_the_processor() {
    check_integrators(&[
        ("center", Purpose::WINDOW, 2e-5),
        ("direct", Purpose::NUMBERS, 2e-5),
        ("tree", Purpose::NUMBERS, 2e-3),
    ]);
}

#[test]
#[ignore = "slow"]
fn so_does_each_with_a_reserve_under_true_gravity() {
    check_integrators(&[("direct", Purpose::WINDOW, 2e-5), ("tree", Purpose::WINDOW, 2e-3)]);
}

#[test]
fn mirrored_twins_hold_the_center_exactly_still() {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        let mut twins = twins("galaxy", &[("count", "3001")], Purpose::WINDOW);
        step(&mut twins, 20);
        let bodies: Vec<_> = twins[1].bodies().collect();
        assert!(
            bodies[3000].position == glam::DVec3::ZERO
                && bodies[..3000].chunks(2).all(|pair| pair[0].position == -pair[1].position)
        );
    });
}

fn check_frames(device: &Arc<Device>, scene: &str, set: &Set<'_>, max_stars: usize) {
    let loan = Loan::new(Ok(device.clone()), false);
    loan.0.for_drawing(None).unwrap();
    let (mut twins, settings) = (twins(scene, set, Purpose::WINDOW), settings(scene, set));
    step(&mut twins, 1);
    let [theirs, ours] = twins.each_ref().map(|model| {
        let mut frame = Frame::default();
        model.fill(
            &Sampling {
                lag: 0.4 * model.dt(),
                max_stars,
                time: 0.0,
                is_live: false,
                color_range: None,
                settings: &settings,
            },
            &mut frame,
        );
        frame
    });
    assert!(
        ours.stars.instances.is_empty()
            && (ours.stars.star_count(), ours.stars.dust_count())
                == (theirs.stars.instances.len(), theirs.stars.dust.len())
    );
    assert!(
        ours.center.distance(theirs.center) < 1e-4 * theirs.unit
            && (ours.radius / theirs.radius - 1.0).abs() < 1e-3
    );

    let (own, work) = (ours.stars.resident.unwrap(), &mut Work::new(device.clone()).unwrap());
    let instances =
        [own.stars.read(work, own.star_count).unwrap(), own.dust.read(work, own.dust_count).unwrap()];
    for (a, b) in instances.concat().iter().zip(theirs.stars.instances.iter().chain(&theirs.stars.dust)) {
        let [(a_place, (a_weight, a_size)), (b_place, (b_weight, b_size))] =
            [a, b].map(|own: &Instance| (Vec3::from(own.position), own.unpacked()));
        assert!(a_place.distance(b_place) < 1e-4 * (1.0 + b_place.length()), "{set:?}: {a:?} {b:?}");
        // They are kept to eight bits.
        assert!(
            (a_weight - b_weight).abs() <= 0.01 * b_weight + 1e-4 && (a_size / b_size - 1.0).abs() < 0.01,
            "{set:?}: {a:?} {b:?}"
        );
    }
    for (a, b) in own.tints.read(work, own.star_count).unwrap().iter().zip(&theirs.stars.tints) {
        assert!(
            a.sparkle == b.sparkle && a.color.iter().zip(b.color).all(|(a, b)| a.abs_diff(b) <= 1),
            "{set:?}: {a:?} {b:?}"
        );
    }
    check_bodies_and_sums(&twins, 1e-4, scene);
}

#[test]
fn frames_are_dressed_as_on_the_processor_without_leaving_the_gpu() {
    on_each_backend(|device| {
        check_frames(device, "galaxy", &[("count", "30001")], usize::MAX);
        check_frames(device, "galaxy", &[("count", "30000"), ("integrator", "leapfrog")], 9000);
        for color_by in ["speed", "mass", "radius", "line-of-sight"] {
            check_frames(
                device,
                "plummer",
                &[("count", "3000"), ("solver", "center"), ("look.color", color_by)],
                5000,
            );
        }
        for dark_matter in ["false", "true"] {
            let set = [("count", "9000"), ("solver", "direct"), ("look.halo", dark_matter)];
            check_frames(device, "collision", &set, usize::MAX);
        }
    });
}

#[test]
fn clouds_past_a_binding_and_past_a_dispatch_move_and_are_dressed() {
    let limit = |limits: &mut wgpu::Limits| {
        (limits.max_storage_buffer_binding_size, limits.max_compute_workgroups_per_dimension) = (1 << 20, 50);
    };
    let device = testing::device(testing::adapters().remove(0), limit).unwrap();
    check_frames(&device, "galaxy", &[("count", "210001")], usize::MAX);
}
