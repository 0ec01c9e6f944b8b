//! A force that is not a solver, as an example to copy.

use super::*;
use crate::physics::integrators::INTEGRATOR;
use crate::physics::particles::Particle;
use crate::physics::system::System;
use crate::physics::system::measure;
use glam::Vec3;

const FORCE: Registration = Registration {
    solver: None,
    params: &[FIELD.spec],
    build: |settings| match settings.get(&FIELD) {
        0.0 => None,
        strength => Some(Box::new(UniformField(strength))),
    },
};

const FIELD: Param<f64> = Param::new(Spec {
    key: "field",
    label: "Uniform field",
    help: "The acceleration of every body down the z axis.",
    kind: Kind::Number(0.0, 1e30),
    default: "0",
    group: Group::Physics,
    effect: Effect::Live,
    ..Spec::BASE
});

/// An acceleration down z, in world units.
struct UniformField(f64);

impl Force for UniformField {
    fn accumulate(&self, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives) {
        let scale = &conditions.scale;
        let acceleration = self.0 * scale.time() / scale.speed;
        for (i, &z) in tile.position[2][..tile.len].iter().enumerate() {
            let height = scale.world_position(DVec3::Z * f64::from(z)).z / scale.length;
            out.add(i, Vec4::new(0.0, 0.0, -acceleration as f32, (acceleration * height) as f32));
        }
    }
}

#[test]
fn a_ring_in_a_uniform_field_falls_by_half_g_t_squared_and_keeps_its_energy_under_every_solver() {
    let (field, steps, dt) = (3.0, 400, 0.01);
    let scale = Scale { length: 8.0, speed: 4.0, mass: 2.0, ..Scale::IDENTITY };
    for solver in ["center", "direct", "tree"] {
        let settings = Settings::default().declare(&Vec::from_iter(params().copied())).declare(FORCE.params);
        let settings = settings.declare(&[INTEGRATOR.spec]).with(&[
            ("solver", solver),
            ("integrator", "leapfrog"),
            ("field", &field.to_string()),
        ]);
        let mut system = System::new(scale, 10.0, 1.0, &settings);
        system.add_force((FORCE.build)(&settings).unwrap());
        system.bodies.spawn(300, |index| {
            let position = Vec3::X.rotate_z(std::f32::consts::TAU * index as f32 / 300.0);
            Particle { position, velocity: 0.4 * Vec3::Z.cross(position), mass: 1.0 / 300.0 }
        });
        system.update_totals();
        system.update_forces().unwrap();
        let energy = measure::conserved(&mut system).energy;
        (0..steps).for_each(|_| system.step(dt, 0.0, None).unwrap());

        let expected = 0.5 * field * (f64::from(steps) * dt).powi(2);
        let fall = -system.scale.world_position(system.bodies.totals().center).z;
        assert!((fall / expected - 1.0).abs() < 1e-4, "{solver}: {fall}");
        let (change, released) =
            (measure::conserved(&mut system).energy - energy, scale.mass * field * expected);
        assert!(change.abs() < 1e-4 * released, "{solver}: {change}");
    }
}
