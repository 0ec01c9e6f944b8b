//! A star cluster holds its size under true gravity, and falls in when G is suddenly doubled.

use masscloud::{Error, Simulation, Source};

fn median_radius(simulation: &Simulation) -> f64 {
    let length = |[x, y, z]: [f64; 3]| (x * x + y * y + z * z).sqrt();
    let mut radii: Vec<f64> = simulation.bodies().map(|body| length(body.position)).collect();
    radii.sort_by(f64::total_cmp);
    radii[radii.len() / 2]
}

fn main() -> Result<(), Error> {
    let mut simulation = Source::new("plummer").set("count", 5000).set("g_change", "sudden").start()?;
    for (g, until) in [(1.0, 0.5), (2.0, 1.5)] {
        simulation.set("G", g)?;
        simulation.run_until(until)?;
        println!("G = {g}: half of the stars are within {:.2}", median_radius(&simulation));
    }
    Ok(())
}
