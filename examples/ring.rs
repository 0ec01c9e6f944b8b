//! A ring of moons gets the speed that balances the forces on it, goes once around its planet, and is drawn.

use masscloud::{Error, Forces, Source};
use std::f64::consts::TAU;

const MOONS: u32 = 12;

fn main() -> Result<(), Error> {
    let (mut positions, mut masses) = (vec![[0.0; 3]], vec![1.0]);
    for moon in 0..MOONS {
        let (sine, cosine) = (TAU * f64::from(moon) / f64::from(MOONS)).sin_cos();
        positions.push([cosine, sine, 0.0]);
        masses.push(1e-4);
    }
    let field = Forces::default().evaluate(&positions, &masses)?;
    let speed = (-field.acceleration[1][0]).sqrt();
    let velocities = Vec::from_iter(positions.iter().map(|&[x, y, _]| [-y * speed, x * speed, 0.0]));

    let mut simulation = Source::from_arrays(&positions, Some(&velocities), Some(&masses))?.start()?;
    simulation.run_until(TAU / speed)?;
    println!(
        "After one turn, the first moon is at {:.6?}",
        simulation.bodies().nth(1).map(|moon| moon.position)
    );

    let path = std::env::temp_dir().join("ring.png");
    simulation.render([640, 360])?.save(&path)?;
    println!("Its picture is {}", path.display());
    Ok(())
}
