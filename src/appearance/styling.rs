//! Which bodies are drawn, and the color and weight of each.

use super::auto_exposure::{AutoExposure, Class};
use super::natural::{NaturalStyle, SOLID_POWER};
use super::params::{self, COLOR, HIGH, LOW, MAP, SIZE, STYLE};
use super::quantity::{Quantity, Scale};
use super::{SAMPLE, ShownBodies};
use crate::base::bodies::{Bodies, Body, Details, Kinds};
use crate::base::color::{ColorMap, Srgb};
use crate::base::params::{Settings, Value};
use crate::base::text;
use crate::view::frame::{self, Legend, Sampling, Substance, Tint};
use crate::view::look;
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;

/// For a body that has no value to be colored by.
const UNKNOWN: Srgb = [58, 60, 68];
/// The brightest end of a quantity's range over its faintest.
const SIZE_RANGE: f32 = 100.0;
/// A few bodies of a class do not share the light that is meant for many.
const BRIGHTEST_CLASS: f64 = 40.0;
pub(super) struct Styling {
    /// What it was made for, unless it shows something that moves.
    made_for: Option<(Arc<Bodies>, usize, Vec<Value>)>,
    /// The indices of the shown bodies that are drawn. The other columns are in this order.
    pub(super) places: Vec<u32>,
    pub(super) rows: Arc<[u32]>,
    /// Bodies are sized by their neighbors of the same type.
    pub(super) kin: Vec<u8>,
    pub(super) weights: Vec<f32>,
    /// Factors, or nothing.
    pub(super) sizes: Vec<f32>,
    pub(super) tints: Vec<Tint>,
    pub(super) stamp: u64,
    pub(super) light: f32,
    pub(super) legend: Option<Legend>,
    pub(super) substance: Substance,
}

fn choices(settings: &Settings) -> Vec<Value> {
    let keys = [
        COLOR.spec.key,
        MAP.spec.key,
        LOW.spec.key,
        HIGH.spec.key,
        SIZE.spec.key,
        STYLE.spec.key,
        look::SHOW,
        look::TINT,
    ];
    settings
        .iter()
        .filter(|(spec, _)| keys.iter().any(|key| spec.key.starts_with(key)))
        .map(|(_, value)| value.clone())
        .collect()
}

impl Styling {
    pub(super) fn suits<F>(&self, shown_bodies: &ShownBodies<'_, F>, settings: &Settings) -> bool {
        self.made_for.as_ref().is_some_and(|(bodies, count, chosen)| {
            Arc::ptr_eq(bodies, shown_bodies.bodies)
                && *count == shown_bodies.rows.len()
                && *chosen == choices(settings)
        })
    }

    pub(super) fn new<F: Fn(usize) -> Body + Sync>(
        shown_bodies: &ShownBodies<'_, F>,
        sampling: &Sampling<'_>,
        auto_exposure: &AutoExposure,
        center: DVec3,
    ) -> Self {
        let (bodies, settings) = (&**shown_bodies.bodies, sampling.settings);
        let quantities = [COLOR, SIZE].map(|param| Quantity::named(settings.get(&param), bodies));
        let is_doppler = settings.get(&COLOR) == look::LINE_OF_SIGHT && settings.get(&STYLE) != "solid";
        let is_live = is_doppler || quantities.iter().flatten().any(|quantity| quantity.is_live());
        let (kinds, keys) = (&bodies.details.kinds, params::keys(&bodies.details));
        let is_shown: [bool; Kinds::MOST] = std::array::from_fn(|code| {
            keys.get(code).is_none_or(|[show, _]| settings.value(show) != Some(&Value::Flag(false)))
        });
        let places = (0..shown_bodies.rows.len() as u32)
            .filter(|&place| is_shown[usize::from(kinds.code(shown_bodies.rows[place as usize] as usize))]);
        let places: Vec<u32> =
            places.take(if is_live { sampling.max_stars.max(100 * SAMPLE) } else { usize::MAX }).collect();
        let rows: Arc<[u32]> = places.iter().map(|&place| shown_bodies.rows[place as usize]).collect();
        let kin: Vec<u8> = rows.par_iter().map(|&row| kinds.code(row as usize)).collect();

        let substance = match settings.get(&STYLE) {
            "solid" => Substance::Solid,
            _ if bodies.details.extra(Details::MAGNITUDE).is_some() => Substance::Catalog,
            _ => Substance::Sample,
        };
        let map = ColorMap::of(settings.get(&MAP));
        let [by_color, by_size] =
            quantities.map(|quantity| Some(Scale::fit(quantity?, shown_bodies, &places, center)));
        let by_color = by_color.map(|scale| if map == ColorMap::BlueRed { scale.centered() } else { scale });
        let by_color = by_color.map(|scale| scale.pinned([LOW, HIGH].map(|end| settings.get(&end))));
        let natural = NaturalStyle::of(
            bodies,
            (&rows, &kin),
            settings,
            substance,
            (auto_exposure.first_center, auto_exposure.radius),
        );
        let velocity = |&place: &u32| (shown_bodies.now)(place as usize).velocity;
        let doppler = is_doppler.then(|| Legend::doppler(places.iter().take(SAMPLE).map(velocity)));
        let tint = |(rank, &place): (usize, &u32)| match (&by_color, doppler) {
            (Some(scale), _) => {
                scale.share(shown_bodies, place as usize).map_or(UNKNOWN, |share| map.at(share))
            }
            (_, Some((legend, rest))) => {
                Tint::moving(((velocity(&place) - rest) / legend.high).as_vec3()).color
            }
            _ => natural.color(rank),
        };
        let colors: Vec<Srgb> = places.par_iter().enumerate().map(tint).collect();
        let weight = |(rank, &place): (usize, &u32)| match &by_size {
            Some(scale) => SIZE_RANGE.powf(scale.share(shown_bodies, place as usize).unwrap_or(0.0) - 0.5),
            None => natural.weight(rank),
        };
        let weights: Vec<f32> = places.par_iter().enumerate().map(weight).collect();

        let legend = by_color.map(|scale| {
            let ([low, high], name) = (scale.ends(), settings.get(&COLOR));
            let title = if scale.quantity == Quantity::Radius {
                "Distance from the center"
            } else {
                text::lasting(&text::title(name))
            };
            Legend {
                title,
                unit: scale.quantity.unit(),
                low,
                high,
                is_logarithmic: scale.is_logarithmic,
                map,
            }
        });
        let mut styling = Self {
            made_for: (!is_live)
                .then(|| (shown_bodies.bodies.clone(), shown_bodies.rows.len(), choices(settings))),
            sizes: Vec::new(),
            tints: colors.into_iter().map(|color| Tint { color, sparkle: Tint::PLAIN }).collect(),
            stamp: frame::fresh_stamp(),
            light: 1.0,
            places,
            rows,
            kin,
            weights,
            legend: legend.or(doppler.map(|(legend, _)| legend)),
            substance,
        };
        if substance == Substance::Solid {
            styling.sizes =
                styling.weights.iter().map(|weight| weight.powf(1.0 / SOLID_POWER as f32).min(3.0)).collect();
        } else {
            styling.expose(auto_exposure, Class::table(kinds), by_size.is_some());
        }
        styling
    }

    /// Gives each class its share of the light, with weights that are 1 on average.
    fn expose(&mut self, auto_exposure: &AutoExposure, classes: [Class; Kinds::MOST], is_sized: bool) {
        let mut sums = [0.0; 3];
        for (&code, &weight) in self.kin.iter().zip(&self.weights) {
            // One very bright body must not put all others in the dark.
            sums[classes[usize::from(code)] as usize] += f64::from(weight.min(10.0));
        }
        let first = Class::ALL.into_iter().find(|&class| 50.0 * sums[class as usize] > sums.iter().sum());
        let lights = Class::ALL.map(|class| {
            if sums[class as usize] > 0.0 { auto_exposure.light(class, Some(class) == first) } else { 0.0 }
        });
        let total: f64 = lights.iter().sum();
        let gains = Class::ALL.map(|class| {
            (lights[class as usize] / total * self.kin.len() as f64 / sums[class as usize])
                .min(BRIGHTEST_CLASS) as f32
        });
        for ((&code, weight), tint) in self.kin.iter().zip(&mut self.weights).zip(&mut self.tints) {
            let class = classes[usize::from(code)];
            *weight *= gains[class as usize];
            tint.sparkle = match class {
                _ if is_sized => 2 * Tint::PLAIN,
                Class::Stars => Tint::PLAIN,
                Class::Gas | Class::Dark => Tint::PLAIN / 2,
            };
        }
        self.light = total as f32;
    }
}
