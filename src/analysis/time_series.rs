//! The readings of the open instruments over time, and their plots.

use super::{
    ARMS, BLUE, Census, DENSITY, DRIFT, GOLD, GREEN, MEASURED, RADII, RED, ROTATION, STAR_FORMATION,
    rotation, rotation_plot, shape,
};
use crate::base::color::Srgb;
use crate::base::error::Result;
use crate::base::params::{Param, Settings};
use crate::base::state::{self, State};
use crate::base::units::{Dimension, SUN, Units, YEAR};
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel};
use bytemuck::{Pod, Zeroable};
use std::sync::Arc;

/// The history is thinned to half when it has this many rows.
const MOST_ROWS: usize = 400;

const SWITCHES: [Param<bool>; 6] = [ROTATION, DENSITY, RADII, ARMS, DRIFT, STAR_FORMATION];

/// The names of the time series' columns in a saved run.
const ROWS: &str = "logbook.rows";
const CURVES: &str = "logbook.curves";
type PlainCurves = Vec<(String, Srgb, Vec<[f64; 2]>)>;

/// The drifts of energy, momentum and angular momentum, and then the virial ratio.
pub(crate) type Drifts = [f64; 4];

/// The measurements at one time. Those of a plot that was closed are NaN.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Row {
    time: f64,
    radii: [f64; 3],
    bar_and_arms: [f64; 2],
    drifts: Drifts,
    star_formation_rate: f64,
}

#[derive(Clone, Default)]
pub(crate) struct TimeSeries {
    /// The instruments that were open at the last reading.
    open: [bool; SWITCHES.len()],
    rotation: Arc<Vec<Curve>>,
    densities: Arc<Vec<Curve>>,
    /// The last is always the newest.
    rows: Arc<Vec<Row>>,
}

/// The curves with their x and y multiplied by these factors.
fn scaled(curves: &[Curve], factors: [f64; 2]) -> Vec<Curve> {
    let mut curves = curves.to_vec();
    curves
        .iter_mut()
        .flat_map(|curve| &mut curve.points)
        .for_each(|[x, y]| (*x, *y) = (*x * factors[0], *y * factors[1]));
    curves
}

impl TimeSeries {
    pub(crate) fn is_open(&self) -> bool {
        self.open.contains(&true)
    }

    /// Whether a measurement is due: there is none from the last `interval`, or none for a plot that is open
    /// now.
    pub(crate) fn is_due(&self, settings: &Settings, time: f64, interval: f64) -> bool {
        let open = SWITCHES.map(|switch| settings.is_on(&switch));
        let is_old = || self.rows.last().is_none_or(|last| (time - last.time).abs() >= interval);
        open != self.open || (open.contains(&true) && is_old())
    }

    pub(crate) fn last_time(&self) -> Option<f64> {
        self.rows.last().map(|row| row.time)
    }

    /// Keeps the curves from being drawn across a time that was not read.
    pub(crate) fn leave_gap(&mut self, time: f64) {
        let gap = Row { time, ..bytemuck::cast([f64::NAN; size_of::<Row>() / 8]) };
        Arc::make_mut(&mut self.rows).push(gap);
    }

    pub(crate) fn note(
        &mut self,
        settings: &Settings,
        time: f64,
        census: impl FnOnce() -> Option<Census>,
        drifts: impl FnOnce() -> Option<Drifts>,
        star_formation_rate: impl FnOnce() -> Option<f64>,
    ) {
        self.open = SWITCHES.map(|switch| settings.is_on(&switch));
        let census = self.open[..4].contains(&true).then(census).flatten();
        let read = |switch: &Param<bool>| census.as_ref().filter(|_| settings.is_on(switch));
        let (rotation, (densities, radii, bar_and_arms)) = rayon::join(
            || read(&ROTATION).map(rotation::curves),
            || {
                let radii = read(&RADII).map_or([f64::NAN; 3], shape::lagrangian_radii);
                (
                    read(&DENSITY).map(shape::densities),
                    radii,
                    read(&ARMS).map_or([f64::NAN; 2], shape::bar_and_arms),
                )
            },
        );
        [self.rotation, self.densities] =
            [rotation, densities].map(|curves| curves.unwrap_or_default().into());
        let drifts = settings.is_on(&DRIFT).then(drifts).flatten().unwrap_or([f64::NAN; 4]);
        let star_formation_rate =
            settings.is_on(&STAR_FORMATION).then(star_formation_rate).flatten().unwrap_or(f64::NAN);

        let rows = Arc::make_mut(&mut self.rows);
        rows.retain(|row| row.time < time);
        if let [first, .., before, last] = rows[..]
            && last.time - before.time < (last.time - first.time) / MOST_ROWS as f64
        {
            rows.pop();
        }
        if rows.len() >= MOST_ROWS {
            let mut index = 0..;
            rows.retain(|_| index.next().is_some_and(|index| index % 2 == 0));
        }
        rows.push(Row { time, radii, bar_and_arms, drifts, star_formation_rate });
    }

    pub(crate) fn save(&self, state: &mut State) {
        let plain = |curve: &Curve| {
            let points = curve.points.iter().copied().filter(|[x, y]| (x + y).is_finite());
            (curve.name.clone(), curve.color, points.collect())
        };
        let curves: [PlainCurves; 2] =
            [&self.rotation, &self.densities].map(|own| own.iter().map(plain).collect());
        state.put(CURVES, serde_json::json!((self.open, curves)).to_string().as_bytes());
        state.put::<f64>(ROWS, bytemuck::cast_slice(&self.rows));
    }

    /// Drifts are left out, since they are counted anew from here.
    pub(crate) fn restore(state: &State) -> Result<Self> {
        if !state.has(ROWS) {
            return Ok(Self::default());
        }
        let rows: &[Row] =
            bytemuck::try_cast_slice(state.get::<f64>(ROWS)?).map_err(|_| state::unusable(ROWS))?;
        let (open, curves): (_, [PlainCurves; 2]) =
            serde_json::from_str(state.text(CURVES)?).map_err(|_| state::unusable(CURVES))?;
        let [rotation, densities] = curves.map(|own| {
            Arc::new(own.into_iter().map(|(name, color, points)| Curve::new(&name, color, points)).collect())
        });
        let rows = Arc::new(rows.iter().map(|&row| Row { drifts: [f64::NAN; 4], ..row }).collect());
        Ok(Self { open, rotation, densities, rows })
    }

    fn history(
        &self,
        (key, y): (&'static str, Axis),
        named: &[(&str, Srgb)],
        value: impl Fn(&Row, usize) -> f64,
        units: Units,
    ) -> Plot {
        let curve = |(index, &(name, color)): (usize, &(&str, Srgb))| {
            Curve::new(
                name,
                color,
                self.rows.iter().map(|row| [row.time * units.factor(Dimension::Time), value(row, index)]),
            )
        };
        Plot::new(key, Axis::new("t", units.time), y, named.iter().enumerate().map(curve).collect())
    }

    /// Adds the plots of what is open.
    pub(crate) fn show(&self, settings: &Settings, units: Units, plot_panel: &mut PlotPanel) {
        let [rotation, density, radii, arms, drift, star_formation] = self.open;
        let from_zero = |name: &str, unit: &str, least: f64| Axis::new(name, unit).spanning(0.0..=least);
        let length = units.factor(Dimension::Length);
        let plots = [
            rotation.then(|| rotation_plot::plot(self.rotation.to_vec(), &settings.get(&MEASURED), units)),
            density.then(|| {
                let unit = if units.mass.is_empty() {
                    String::new()
                } else {
                    format!("{}/{}³", units.mass, units.length)
                };
                let [x, y] =
                    [Axis::new("radius", units.length), Axis::new("Density", &unit)].map(Axis::logarithmic);
                Plot::new(
                    "density",
                    x,
                    y,
                    scaled(&self.densities, [length, units.factor(Dimension::Mass) / length.powi(3)]),
                )
            }),
            radii.then(|| {
                let named = [("10%", GOLD), ("50%", GREEN), ("90%", BLUE)];
                self.history(
                    ("radii", from_zero("Lagrangian radii", units.length, 0.0)),
                    &named,
                    |row, own| length * row.radii[own],
                    units,
                )
            }),
            arms.then(|| {
                let named = [("bar", GOLD), ("arms", BLUE)];
                self.history(
                    ("arms", from_zero("Strength", "", 0.1)),
                    &named,
                    |row, own| row.bar_and_arms[own],
                    units,
                )
            }),
            star_formation.then(|| {
                // A galaxy's rate is given in solar masses a year.
                let in_suns = units
                    .cgs
                    .filter(|_| units.length == "kpc")
                    .map(|[length, mass, speed]| mass / SUN * YEAR * speed / length);
                let own_unit = if units.mass.is_empty() {
                    String::new()
                } else {
                    format!("{} per {}", units.mass, units.time)
                };
                let y = from_zero("Star formation", in_suns.map_or(&own_unit, |_| "Msun/yr"), 0.0);
                self.history(
                    ("star_formation", y),
                    &[("", RED)],
                    |row, _| {
                        in_suns.unwrap_or(units.factor(Dimension::Time).recip()) * row.star_formation_rate
                    },
                    units,
                )
            }),
            drift.then(|| {
                let named = [("E", GOLD), ("P", GREEN), ("L", BLUE)];
                self.history(
                    ("drift", from_zero("Drift", "%", 1e-3)),
                    &named,
                    |row, own| 100.0 * row.drifts[own],
                    units,
                )
            }),
            drift.then(|| {
                let y = Axis::new("Virial ratio", "").spanning(0.95..=1.05);
                self.history(("virial", y), &[("", BLUE)], |row, _| row.drifts[3], units)
            }),
        ];
        plot_panel.extend(plots.into_iter().flatten().map(Block::Plot));
    }
}
