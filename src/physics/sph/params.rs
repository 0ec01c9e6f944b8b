//! The parameters of gas. Only a source that can have gas declares them.

use crate::base::params::{Effect, Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;

const GAS: Spec = Spec { group: Group::Gas, effect: Effect::Live, ..Spec::BASE };

pub(crate) const HYDRO: Param<bool> = Param::new(Spec {
    key: "hydro",
    label: "Gas pressure",
    help: "Compute SPH forces on gas, under true gravity.",
    default: "true",
    ..GAS
});
pub(crate) const EOS: Param<&str> = Param::new(Spec {
    key: "eos",
    label: "Equation of state",
    help: "The equation of state.",
    kind: Kind::Choice(&["isothermal", "adiabatic"]),
    default: "isothermal",
    ..GAS
});
pub(crate) const SOUND_SPEED: Param<Option<f64>> = Param::new(Spec {
    key: "sound_speed",
    label: "Sound speed",
    help: "The isothermal sound speed. Colder gas makes thinner arms.",
    unit: Dimension::Speed,
    kind: Kind::Number(0.0, 1e100),
    default: "auto",
    slider: Slider::Around(5.0),
    ..GAS
});
pub(crate) const GAMMA: Param<f64> = Param::new(Spec {
    key: "gamma",
    label: "Adiabatic index",
    help: "The adiabatic index.",
    kind: Kind::Number(1.001, 3.0),
    default: "1.6666666666666667",
    slider: Slider::Linear(1.1, 2.0),
    ..GAS
});
pub(crate) const PRESSURE_FLOOR: Param<bool> = Param::new(Spec {
    key: "pressure_floor",
    label: "Pressure floor",
    help: "A Jeans pressure floor, against fragmentation below the resolution.",
    default: "true",
    ..GAS
});
pub(crate) const STAR_FORMATION: Param<bool> = Param::new(Spec {
    key: "star_formation",
    label: "Star formation",
    help: "Form stars from dense gas, with mass return.",
    default: "true",
    ..GAS
});
pub(crate) const EFFICIENCY: Param<f64> = Param::new(Spec {
    key: "star_efficiency",
    label: "Star formation efficiency",
    help: "The share of gas at the usual density that turns into stars in a free-fall time.",
    kind: Kind::Number(0.0, 1.0),
    default: "0.01",
    slider: Slider::Log(0.001, 0.1),
    ..GAS
});
pub(crate) const NEIGHBORS: Param<u64> = Param::new(Spec {
    key: "neighbors",
    label: "Neighbors",
    help: "The number of SPH neighbors.",
    kind: Kind::Whole(32, 256),
    default: "48",
    slider: Slider::Log(32.0, 256.0),
    ..GAS
});

pub(crate) const ALL: [Spec; 8] = [
    HYDRO.spec,
    EOS.spec,
    SOUND_SPEED.spec,
    GAMMA.spec,
    PRESSURE_FLOOR.spec,
    STAR_FORMATION.spec,
    EFFICIENCY.spec,
    NEIGHBORS.spec,
];

/// The values of the parameters, but for the sound speed, which a gentle change of G scales.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hydro {
    pub(crate) is_adiabatic: bool,
    pub(crate) gamma: f64,
    pub(crate) has_floor: bool,
    /// Absent if no stars form.
    pub(crate) efficiency: Option<f64>,
    pub(crate) neighbors: u64,
}

impl Hydro {
    /// Returns `None` if the settings switch the pressure off, or are those of a source with no gas.
    pub(crate) fn of(settings: &Settings) -> Option<Self> {
        settings.find(&EOS).filter(|_| settings.is_on(&HYDRO)).map(|eos| Self {
            is_adiabatic: eos == "adiabatic",
            gamma: settings.get(&GAMMA),
            has_floor: settings.get(&PRESSURE_FLOOR),
            efficiency: settings.get(&STAR_FORMATION).then(|| settings.get(&EFFICIENCY)),
            neighbors: settings.get(&NEIGHBORS),
        })
    }
}

/// The keys that make no difference with this `hydro`, or all of them unless gas `may_have_pressure`.
pub(crate) fn idle_keys(hydro: Option<Hydro>, may_have_pressure: bool) -> Vec<&'static str> {
    let idle = match hydro {
        _ if !may_have_pressure => ALL.to_vec(),
        None => ALL[1..].to_vec(),
        Some(Hydro { is_adiabatic, efficiency, .. }) => {
            let unused = if is_adiabatic { SOUND_SPEED.spec } else { GAMMA.spec };
            [unused].into_iter().chain(efficiency.is_none().then_some(EFFICIENCY.spec)).collect()
        }
    };
    idle.iter().map(|spec| spec.key).collect()
}
