//! A cold ball that spins too slowly to hold itself up.

use super::{BodyStreams, SHAPE, Scene};
use crate::appearance::Style;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::units::Units;
use crate::models::nbody::{Balance, Cloud, InitialConditions, PLUNGING_STEP, Sample, Sampler};
use crate::view::stars::Lighting;
use glam::DVec3;

pub(super) const SCENE: Scene = Scene {
    name: "collapse",
    title: "Cold collapse",
    summary: "A cold, spinning cloud falls in and throws out shells.",
    to_try: "lower the spin to 0, under Shape.",
    thumbnail: thumbnail!("collapse"),
    units: Units::NBODY,
    declare: |common| {
        super::declare_cloud(common, &[SPIN.spec]).with(&[("softening", "0.1"), ("camera.elevation", "20")])
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    balance: Balance::Either,
    mirrored: true,
    radius: 1.15,
    step: PLUNGING_STEP / 4.0,
    lighting: Lighting { total: 0.5, ranked: true, flat: false },
    ..InitialConditions::of(sampler, super::objects::sampler)
};

const SPIN: Param<f64> = Param::new(Spec {
    key: "spin",
    label: "Spin",
    help: "How fast the ball turns at first. At 1 its equator is in orbit.",
    kind: Kind::Number(0.0, 2.0),
    default: "0.7",
    slider: Slider::Linear(0.0, 1.4),
    ..SHAPE
});

fn sampler(settings: &Settings, _softening: f64) -> Sampler {
    let (streams, spin) = (BodyStreams::of(settings), settings.get(&SPIN));
    Box::new(move |number| {
        let (mut random, mass) = streams.draw(number);
        let position = random.direction() * streams.even_pair(number)[0].cbrt();
        // Warm near the axis and blue at the equator, so that the layers can be followed as they fold.
        let kelvin = 3700.0 * 8f64.powf(position.truncate().length_squared());
        let mut star = || Style::star(kelvin * random.log_between(0.85, 1.2), 1.0).spread(0.025).sparkle(1.6);
        Sample { position, velocity: spin * DVec3::Z.cross(position), mass, styles: [star(), star()] }
    })
}
