//! The room's readings, its energy, and its histograms beside the curves of an ideal gas.

use super::Spheres;
use super::gauges::{self, BINS};
use crate::base::color::Srgb;
use crate::base::text;
use crate::models::scenery::{BLUE, CORAL, GOLD, MINT, WHITE, shares};
use crate::physics::hard_spheres::sphere::Sphere;
use crate::view::plot_panel::{Axis, Bars, Block, Curve, Plot, PlotPanel, live};
use std::f64::consts::PI;

/// A curve is the mean over at most so many spheres, at so many points and one.
const KINDS: usize = 48;
const PARTS: usize = 96;
/// A theoretical curve is cut off at this multiple of the histogram's height, since in a pile it is a spike.
const TALLEST: f64 = 2.0;

/// A histogram between two ends, and a curve. Both are densities.
fn plot(
    [x, y]: [Axis; 2],
    [first, last]: [f64; 2],
    (color, shares): (Srgb, &[f64; BINS]),
    mut theory: Curve,
) -> Block {
    let (top, width) = (first + last, (last - first) / BINS as f64);
    let bar = |bin: usize| [bin, bin + 1].map(|edge| [first + edge as f64 * width, shares[bin] / width]);
    let tallest = TALLEST * shares.iter().fold(0.0, |most, share| share.max(most)) / width;
    theory.points.iter_mut().filter(|point| point[1] > tallest).for_each(|point| point[1] = f64::NAN);
    let curves = vec![theory, Curve { filled: true, ..Curve::new("", color, (0..BINS).flat_map(bar)) }];
    Block::Plot(Plot { x: x.spanning(0.0..=top), y: y.spanning(0.0..=2.5 / top), curves, cursor: None })
}

pub(super) fn write(model: &Spheres, asleep: usize, plot_panel: &mut PlotPanel) {
    let (gauges, [kinetic, potential]) = (&model.gauges, model.energies());
    let whole = |number: f64| format!("«{}»", text::grouped(number as u64));
    let rate = if gauges.rate < 100.0 {
        format!("«{:.1}»", gauges.rate)
    } else {
        whole(text::rounded(gauges.rate, 3))
    };
    let lines = vec![
        format!("{rate} collisions a second"),
        format!("{} so far", whole(model.engine.counts.collisions as f64)),
        match asleep {
            0 => format!("Temperature kT = {} J", live(gauges.temperature)),
            _ => format!("{} of {} asleep", whole(asleep as f64), text::grouped(model.moving() as u64)),
        },
    ];
    let parts = vec![
        ("Kinetic", CORAL, kinetic),
        ("Gravity", GOLD, potential),
        ("Total", WHITE, kinetic + potential),
    ];
    let bars = Bars { unit: "J", parts, whole: gauges.energy.max(kinetic + potential) };

    let kinds: Vec<Sphere> = gauges::sample(&model.engine, KINDS).collect();
    let radius = kinds.iter().map(|sphere| sphere.radius).sum::<f64>() / kinds.len() as f64;
    let by_speed = [Axis::new("v", "m/s"), Axis::new("Speeds", "per m/s")];
    let by_height = [Axis::new("z", "m"), Axis::new("Heights", "per m")];
    plot_panel.extend([
        Block::Equations(lines),
        Block::Bars(bars),
        plot(by_speed, [0.0, gauges.top_speed], (BLUE, &gauges.speeds), maxwell(model, &kinds)),
        plot(
            by_height,
            [radius, model.engine.chamber().high.z - radius],
            (MINT, &gauges.heights),
            barometric(model, &kinds, radius),
        ),
    ]);
}

fn maxwell(model: &Spheres, kinds: &[Sphere]) -> Curve {
    let density = |sphere: &Sphere, speed: f64| {
        let sharpness = sphere.mass / (2.0 * model.gauges.temperature);
        4.0 * (sharpness.powi(3) / PI).sqrt() * speed * speed * (-sharpness * speed * speed).exp()
    };
    let mean =
        |speed: f64| kinds.iter().map(|sphere| density(sphere, speed)).sum::<f64>() / kinds.len() as f64;
    Curve::new(
        "Maxwell",
        WHITE,
        shares(PARTS).map(|share| share * model.gauges.top_speed).map(|speed| [speed, mean(speed)]),
    )
}

/// exp(−m g z / kT), times the area that the fixed spheres leave at each height.
fn barometric(model: &Spheres, kinds: &[Sphere], radius: f64) -> Curve {
    let (chamber, size) = (model.engine.chamber(), model.engine.chamber().size());
    let (span, floor) = (size.z - 2.0 * radius, (size.x - 2.0 * radius) * (size.y - 2.0 * radius));
    let mut areas = [floor; PARTS + 1];
    for fixed in model.engine.unordered().filter(Sphere::is_fixed) {
        for (area, share) in areas.iter_mut().zip(shares(PARTS)) {
            let above = radius + share * span - fixed.position.z;
            *area = (*area - PI * ((fixed.radius + radius).powi(2) - above * above).max(0.0)).max(0.0);
        }
    }
    let mut densities = [0.0; PARTS + 1];
    for sphere in kinds {
        let thinning = sphere.mass * chamber.gravity / model.gauges.temperature * span / PARTS as f64;
        let own: [f64; PARTS + 1] = std::array::from_fn(|part| areas[part] * (-thinning * part as f64).exp());
        let sum = (own.iter().sum::<f64>() - (own[0] + own[PARTS]) / 2.0) * span / PARTS as f64;
        densities.iter_mut().zip(own).for_each(|(density, own)| *density += own / sum / kinds.len() as f64);
    }
    Curve::new(
        "Barometric, thin gas",
        WHITE,
        shares(PARTS).zip(densities).map(|(share, density)| [radius + share * span, density]),
    )
}
