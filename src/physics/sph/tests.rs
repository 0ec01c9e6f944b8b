//! The kernels of both devices against the oracle.

use super::oracle::{self, Exact};
use super::particle::GasParticle;
use super::{ENERGY, params};
use crate::base::bodies::{Body, Ranked, Species};
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::gpu::compute::testing::{Loan, on_each_backend};
use crate::physics::integrators::INTEGRATOR;
use crate::physics::particles::{Particle, SPECIES};
use crate::physics::system::System;
use crate::physics::{Scale, forces};
use glam::DVec3;

const COUNT: usize = 1500;

/// A flattened clump that shears and shrinks, with unequal masses and energies. One body in six is a star.
fn clump(set: &[(&str, &str)]) -> System {
    let settings =
        Settings::default().declare(&Vec::from_iter(forces::params().copied())).declare(&params::ALL);
    let settings =
        settings.declare(&[INTEGRATOR.spec]).with(&[("solver", "tree"), ("sound_speed", "0.1")]).with(set);
    let mut system = System::new(Scale::IDENTITY, 1.0, 0.01, &settings);
    let all = system.bodies.spawn(COUNT, |index| {
        let mut random = Random::new(5, 0, index as u64);
        let position = random.normal_vector() * DVec3::new(0.4, 0.3, 0.1);
        let velocity =
            DVec3::Z.cross(position) / (0.3 + position.length()) - position + 0.1 * random.normal_vector();
        let mass = random.between(0.8, 1.2) / COUNT as f64;
        Particle { position: position.as_vec3(), velocity: velocity.as_vec3(), mass: mass as f32 }
    });
    let species = |index: usize| if index.is_multiple_of(6) { Species::Star } else { Species::Gas };
    system.bodies.attributes.fill(&SPECIES, all.clone(), |index| species(index) as u8);
    system.bodies.attributes.fill(&ENERGY, all, |index| 0.003 * (1 + index % 11) as f32);
    system.gas.set_sound_speed(&settings, &Scale::IDENTITY);
    system.update_totals();
    system.restart_gas();
    system
}

fn check_against_the_oracle(on_gpu: bool) {
    for (eos, floor) in [("isothermal", "false"), ("adiabatic", "false"), ("adiabatic", "true")] {
        let mut system = clump(&[("eos", eos), ("pressure_floor", floor), ("star_formation", "false")]);
        // The results so far are spoiled, so that the device must find them itself.
        for own in &mut system.gas.particles {
            *own = GasParticle {
                radius: 1.5 * own.radius,
                ..GasParticle::new(own.body, own.energy, [1.0; 2], 1.0)
            };
        }
        system.choose_device(Some(on_gpu), COUNT);
        system.update_forces().unwrap();
        (0..3).for_each(|_| system.step(1e-9, 0.0, None).unwrap());
        system.download();
        assert_eq!(system.is_on_gpu(), on_gpu);

        let (found, law) = (&system.gas.particles, system.gas.law(&system.conditions()).unwrap());
        let bodies: Vec<Body> =
            found.iter().map(|own| system.scale.world(system.bodies.get(own.body as usize))).collect();
        let energies = Vec::from_iter(found.iter().map(|own| f64::from(own.energy)));
        let exact = oracle::solve(&bodies, &energies, &system.gas.hydro.unwrap(), law.floor.into());
        assert_eq!(found.len(), COUNT * 5 / 6);
        type Pair = fn(&GasParticle, &Exact) -> (f32, f64);
        let quantities: [(&str, Pair); 7] = [
            ("radius", |own, exact| (own.radius, exact.radius)),
            ("density", |own, exact| (own.density, exact.density)),
            ("correction", |own, exact| (own.correction, exact.correction)),
            ("shear switch", |own, exact| (own.shear_switch, exact.shear_switch)),
            ("heating", |own, exact| (own.heating, exact.heating)),
            ("cooling", |own, exact| (own.cooling, exact.cooling)),
            ("acceleration", |own, exact| {
                let size = exact.acceleration.length();
                ((size + own.acceleration.as_dvec3().distance(exact.acceleration)) as f32, size)
            }),
        ];
        for (name, pair) in quantities {
            let pairs = || found.iter().zip(&exact).map(|(own, exact)| pair(own, exact));
            let usual = Ranked::new(pairs().map(|(_, exact)| exact.abs())).at(0.7) + 1e-6;
            let errors = Ranked::new(
                pairs().map(|(own, exact)| (f64::from(own) - exact).abs() / (exact.abs() + usual)),
            );
            println!(
                "{eos}, floor {floor}, {name}: median {:.1e}, worst {:.1e}",
                errors.at(0.5),
                errors.at(1.0)
            );
            // The CPU's distances come from its estimate of an inverse root, which AVX2 gives to 4e-4.
            assert!(errors.at(0.5) < 3e-4 && errors.at(1.0) < 5e-3, "{eos}, floor {floor}, {name}");
        }
    }
}

#[test]
fn the_cpu_agrees_with_the_oracle() {
    check_against_the_oracle(false);
}

#[test]
fn the_gpu_agrees_with_the_oracle() {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        check_against_the_oracle(true);
    });
}

#[test]
fn the_forces_between_gas_bodies_add_up_to_nothing() {
    let system = clump(&[("eos", "adiabatic")]);
    let forces = system
        .gas
        .particles
        .iter()
        .map(|own| own.acceleration.as_dvec3() * f64::from(system.bodies.get(own.body as usize).mass));
    assert!(forces.clone().sum::<DVec3>().length() < 1e-6 * forces.map(DVec3::length).sum::<f64>());
}
