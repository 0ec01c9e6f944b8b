//! The room's readings, its energy, and its histograms beside the curves of an ideal gas.

use super::Spheres;
use super::gauges::{self, BINS};
use crate::base::color::Srgb;
use crate::base::text;
use crate::models::scenery::{BLUE, CORAL, GOLD, MINT, WHITE, shares};
use crate::physics::hard_spheres::sphere::Sphere;
use crate::view::plot_panel::{Axis, Bars, Block, Curve, Plot, PlotPanel, live};
use std::collections::BTreeMap;
use std::f64::consts::PI;

/// Spheres count as one kind if their masses lie in the same one of so many classes to a factor of two.
const CLASSES_PER_OCTAVE: f64 = 8.0;
/// The number of segments in a theoretical curve.
const PARTS: usize = 96;
/// A theoretical curve is cut off at this multiple of the histogram's height, since in a pile it is a spike.
const TALLEST: f64 = 2.0;

/// The spheres of about one mass.
#[derive(Clone, Copy, Default)]
struct Kind {
    /// The kind's share of the spheres, and its mean mass and radius.
    share: f64,
    mass: f64,
    radius: f64,
}

/// The kinds among the spheres that the histograms count.
fn kinds(model: &Spheres) -> Vec<Kind> {
    let (mut sums, mut total) = (BTreeMap::<i32, Kind>::new(), 0.0);
    for Sphere { mass, radius, .. } in gauges::sample(&model.engine) {
        let sum = sums.entry((CLASSES_PER_OCTAVE * mass.log2()).round() as i32).or_default();
        (*sum, total) = (
            Kind { share: sum.share + 1.0, mass: sum.mass + mass, radius: sum.radius + radius },
            total + 1.0,
        );
    }
    let mean = |Kind { share: count, mass, radius }| Kind {
        share: count / total,
        mass: mass / count,
        radius: radius / count,
    };
    sums.into_values().map(mean).collect()
}

/// A histogram between two ends, and a curve. Both are densities.
fn plot(
    key: &'static str,
    [x, y]: [Axis; 2],
    [first, last]: [f64; 2],
    (color, shares): (Srgb, &[f64; BINS]),
    mut theory: Curve,
) -> Block {
    let (top, densities) = (first + last, shares.map(|share| share * BINS as f64 / (last - first)));
    let tallest = TALLEST * densities.into_iter().fold(0.0, f64::max);
    theory.points.iter_mut().filter(|point| point[1] > tallest).for_each(|point| point[1] = f64::NAN);
    let curves = vec![theory, Curve::histogram("", color, [first, last], &densities)];
    Plot::new(key, x.spanning(0.0..=top), y.spanning(0.0..=2.5 / top), curves).into()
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
            0 => format!(
                "kT = {} J,   P = {} Pa",
                live(gauges.temperature),
                live(model.pressure_gauge.pressure)
            ),
            _ => format!("{} of {} asleep", whole(asleep as f64), text::grouped(model.moving() as u64)),
        },
    ];
    let parts = vec![
        ("Kinetic", CORAL, kinetic),
        ("Gravity", GOLD, potential),
        ("Total", WHITE, kinetic + potential),
    ];
    let bars = Bars { unit: "J", parts, whole: gauges.energy.max(kinetic + potential) };

    let kinds = kinds(model);
    let radius = kinds.iter().map(|kind| kind.share * kind.radius).sum::<f64>();
    let by_speed = [Axis::new("v", "m/s"), Axis::new("Speeds", "per m/s")];
    let by_height = [Axis::new("z", "m"), Axis::new("Heights", "per m")];
    plot_panel.extend([
        Block::Equations(lines),
        Block::Bars(bars),
        plot("speeds", by_speed, [0.0, gauges.top_speed], (BLUE, &gauges.speeds), maxwell(model, &kinds)),
        plot(
            "heights",
            by_height,
            [radius, model.engine.chamber().high.z - radius],
            (MINT, &gauges.heights),
            barometric(model, &kinds, radius),
        ),
    ]);
}

fn maxwell(model: &Spheres, kinds: &[Kind]) -> Curve {
    let density = |kind: &Kind, speed: f64| {
        let sharpness = kind.mass / (2.0 * model.gauges.temperature);
        4.0 * (sharpness.powi(3) / PI).sqrt() * speed * speed * (-sharpness * speed * speed).exp()
    };
    let mean = |speed: f64| kinds.iter().map(|kind| kind.share * density(kind, speed)).sum::<f64>();
    Curve::theory(
        "Maxwell",
        WHITE,
        shares(PARTS).map(|share| share * model.gauges.top_speed).map(|speed| [speed, mean(speed)]),
    )
}

/// exp(−m g z / kT), times the area that the fixed spheres leave at each height.
fn barometric(model: &Spheres, kinds: &[Kind], radius: f64) -> Curve {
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
    for kind in kinds {
        let thinning = kind.mass * chamber.gravity / model.gauges.temperature * span / PARTS as f64;
        let own: [f64; PARTS + 1] = std::array::from_fn(|part| areas[part] * (-thinning * part as f64).exp());
        let sum = (own.iter().sum::<f64>() - (own[0] + own[PARTS]) / 2.0) * span / PARTS as f64;
        densities.iter_mut().zip(own).for_each(|(density, own)| *density += kind.share * own / sum);
    }
    Curve::theory(
        "Barometric, thin gas",
        WHITE,
        shares(PARTS).zip(densities).map(|(share, density)| [radius + share * span, density]),
    )
}
