//! The plot of the rotation curves, with any measured points over them.

use super::CYAN;
use super::rotation::{ALL, KEPLER, STARS, VISIBLE};
use crate::base::text;
use crate::base::units::{Dimension, KILOPARSEC, KM, Units};
use crate::view::plot_panel::{Axis, Curve, CurveStyle, Plot};

/// `curves` are in the scene's units, and `measured` in kpc and km/s, unless the scene has no real scale.
pub(super) fn plot(mut curves: Vec<Curve>, measured: &[[f64; 3]], units: Units) -> Plot {
    let in_km = units.cgs.filter(|_| units.length == "kpc").map(|[.., speed]| speed / KM);
    let shown = [units.factor(Dimension::Length), in_km.unwrap_or(1.0)];
    let real = units.real().cgs.map_or([1.0; 2], |[length, _, speed]| [length / KILOPARSEC, speed / KM]);
    let [radius, speed] = [0, 1].map(|axis| shown[axis] / real[axis]);
    let points = Vec::from_iter(measured.iter().map(|point| [radius * point[0], speed * point[1]]));
    let has = |name: &str| curves.iter().any(|curve| curve.name == name);
    // Under center pull, Kepler's curve is what the visible mass allows.
    let opened =
        [STARS, if has(VISIBLE) { VISIBLE } else { KEPLER }, if points.is_empty() { STARS } else { ALL }];
    for curve in &mut curves {
        curve.points.iter_mut().for_each(|[x, y]| (*x, *y) = (*x * shown[0], *y * shown[1]));
        (curve.is_hidden, curve.is_live) = (!opened.contains(&curve.name.as_str()), false);
    }

    // Kepler's curve ends where the stars do, and the others go on only as far as there are measured points.
    let edge = curves.iter().find(|curve| curve.name == KEPLER).and_then(|curve| curve.points.last());
    if let Some(&[edge, _]) = edge {
        let end = points.iter().map(|[radius, _]| radius + 0.1 * edge).fold(edge, f64::max);
        curves.iter_mut().for_each(|curve| curve.points.retain(|&[radius, _]| radius <= end));
    }
    let errors = measured.iter().map(|point| speed * point[2]).collect();
    let measured = Curve { errors, ..Curve::new("measured", CYAN, points).styled(CurveStyle::Markers) };
    let note = curves.iter().find(|curve| curve.name == ALL).and_then(|model| misfit(&measured, model));
    curves.splice(..0, (!measured.points.is_empty()).then_some(measured));
    let y = Axis::new("Rotation speed", in_km.map_or(units.speed, |_| "km/s")).spanning(0.0..=0.0);
    let plot = Plot::new("rotation", Axis::new("radius", units.length).spanning(0.0..=0.0), y, curves);
    Plot { note: note.unwrap_or_default(), ..plot }
}

/// How far the points that the model reaches lie from it: χ² for each point, or the rms if they have no errors.
fn misfit(measured: &Curve, model: &Curve) -> Option<String> {
    let has_errors = measured.errors.iter().all(|&error| error > 0.0);
    let square = |(&[radius, speed], &error): (&[f64; 2], &f64)| {
        Some(((speed - model.at(radius)?) / if has_errors { error } else { 1.0 }).powi(2))
    };
    let squares = Vec::from_iter(measured.points.iter().zip(&measured.errors).filter_map(square));
    let (count, mean) = (squares.len(), squares.iter().sum::<f64>() / squares.len() as f64);
    (count > 0).then(|| match has_errors {
        true => format!("χ²/N = {} for {count} points", text::brief(mean, 2)),
        false => format!("rms misfit {} for {count} points", text::brief(mean.sqrt(), 2)),
    })
}
