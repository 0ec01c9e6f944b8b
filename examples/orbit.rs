//! Three equal masses chase each other around a figure eight, and are back after one period.

use masscloud::{Error, Source};

const PERIOD: f64 = 6.325_913_98;

fn main() -> Result<(), Error> {
    let mut simulation = Source::new("figure-eight").start()?;
    for eighth in 0..=8 {
        simulation.run_until(PERIOD * f64::from(eighth) / 8.0)?;
        let places: Vec<[f64; 3]> = simulation.bodies().map(|body| body.position).collect();
        println!("t = {:.3}  {places:7.4?}", simulation.time());
    }
    Ok(())
}
