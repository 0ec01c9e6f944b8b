//! A gravity assist at Jupiter. The theory is that of patched conics: near the planet the probe follows a hyperbola,
//! which turns its velocity relative to the planet and keeps the speed.

use super::{Lesson, MAIN, SUN};
use crate::base::bodies::Body;
use crate::base::error::{Error, Result};
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::keys::G;
use crate::models::point_masses::moment::Moment;
use crate::models::point_masses::pull::{Pull, phase_of};
use crate::models::point_masses::roles::Roles;
use crate::models::point_masses::{Setup, plot_panel};
use crate::models::scenery::{CYAN, GOLD, MINT, WHITE};
use crate::physics::ode::{Integrator, Motion, PastState, Phase, vector};
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel, live};
use glam::DVec2;

static LESSON: Lesson = Lesson { write, draw: |_, _| {}, next_burn: |_, _| None };

const PLANET: u32 = 2;
const PROBE: u32 = 3;
/// Jupiter's mass and the radius of its orbit.
const MASS: f64 = 9.548e-4;
const RADIUS: f64 = 5.2;
/// The probe's velocity relative to the planet on its way in, outward and along the orbit, in the planet's speed.
const APPROACH: DVec2 = DVec2::new(0.545, -0.49);
/// The planet goes so many radians around before the pass.
const LEAD: f64 = 0.75;

const MISS: Param<f64> = Param::new(Spec {
    key: "flyby_distance",
    label: "Closest approach",
    help: "How near the probe comes to the planet's center. The nearer, the more its path is bent.",
    unit: Dimension::Length,
    kind: Kind::Number(5e-4, 0.2),
    default: "0.02",
    slider: Slider::Log(0.001, 0.1),
    ..MAIN
});

const SIDE: Param<&str> = Param::new(Spec {
    key: "flyby_side",
    label: "The probe passes",
    help: "Behind the planet it gains energy, and in front it loses some.",
    kind: Kind::Choice(&["behind", "in-front"]),
    default: "behind",
    ..MAIN
});

/// The pass, with the planet on the x axis.
struct Flyby {
    g: f64,
    miss: f64,
    planet_velocity: DVec2,
    approach: DVec2,
    /// The angle by which the relative velocity turns, counterclockwise.
    deflection: f64,
}

impl Flyby {
    fn of(settings: &Settings) -> Self {
        let (g, miss, sense) =
            (settings.get(&G), settings.get(&MISS), if settings.get(&SIDE) == "behind" { 1.0 } else { -1.0 });
        let speed = (g * (SUN.mass + MASS) / RADIUS).sqrt();
        let eccentricity = 1.0 + miss * (speed * APPROACH).length_squared() / (g * MASS);
        let deflection = sense * 2.0 * eccentricity.recip().asin();
        Self { g, miss, planet_velocity: speed * DVec2::Y, approach: speed * APPROACH, deflection }
    }

    /// The probe's energy for each unit of its mass, before and after.
    fn energies(&self) -> [f64; 2] {
        [0.0, self.deflection].map(|turn| {
            let velocity = self.planet_velocity + DVec2::from_angle(turn).rotate(self.approach);
            velocity.length_squared() / 2.0 - self.g * SUN.mass / RADIUS
        })
    }

    /// The Sun, the planet and the probe at the closest approach, about their barycenter.
    fn bodies(&self) -> [Body; 3] {
        let heading = DVec2::from_angle(self.deflection / 2.0).rotate(self.approach).normalize();
        let speed = (self.approach.length_squared() + 2.0 * self.g * MASS / self.miss).sqrt();
        let planet = (RADIUS * DVec2::X, self.planet_velocity);
        let probe =
            (planet.0 - self.deflection.signum() * self.miss * heading.perp(), planet.1 + speed * heading);
        let share = MASS / (SUN.mass + MASS);
        [(Default::default(), SUN.mass), (planet, MASS), (probe, 0.0)].map(
            |((x, v), mass): ((DVec2, DVec2), f64)| Body {
                position: (x - share * planet.0).extend(0.0),
                velocity: (v - share * planet.1).extend(0.0),
                mass,
            },
        )
    }
}

pub(crate) fn declare(common: Settings) -> Settings {
    let own = [("speed", "0.5"), ("look.selected", "3"), ("look.orbits", "true"), ("look.trail", "3")];
    super::declare(common, &[MISS.spec, SIDE.spec]).with(&own)
}

/// The start is found by running the pass backward.
pub(crate) fn setup(settings: &Settings) -> Result<Setup> {
    let (flyby, reversed) = (Flyby::of(settings), |body: Body| Body { velocity: -body.velocity, ..body });
    let (bodies, span) = (flyby.bodies().map(reversed), LEAD * RADIUS / flyby.planet_velocity.y);
    let mut pull = Pull::new(bodies.map(|body| body.mass).to_vec(), Roles::all(bodies.len()), 0.0, settings);
    pull.to_center = false;
    let mut motion = Motion::new(Integrator::Adaptive, &pull, 0.0, phase_of(&bodies), span);
    motion
        .advance(&pull, 0.0, span, false)
        .map_err(|_| Error::input("the probe would hit the Sun; change flyby_distance"))?;
    let Phase { x, v } = motion.phase();
    let bodies = Vec::from_iter(pull.bodies(&x, &v).map(reversed));
    let named = [("Jupiter", GOLD, bodies[1]), ("Probe", CYAN, bodies[2])];
    Ok(Setup { bodies, ..super::setup(&LESSON, &named, [1.45 * RADIUS, 5.0], settings) })
}

fn write(moment: &Moment<'_>, plot_panel: &mut PlotPanel) {
    let (flyby, units, (states, x)) =
        (Flyby::of(moment.settings), moment.model.setup.units, plot_panel::recent(moment));
    let ([before, after], [_, unit]) = (flyby.energies(), units.energy_symbols());
    let theory = [
        format!("sin δ/2 = 1 / (1 + r v^{{2}}/Gm),  δ = {}°", live(flyby.deflection.abs().to_degrees())),
        format!("ΔE/m = V · Δv = {} {unit}", live(after - before)),
    ];
    plot_panel.push(Block::Equations(theory.into_iter().chain(plot_panel::selection(moment)).collect()));
    let Some((probe, planet)) = moment.index_of(PROBE).zip(moment.index_of(PLANET)) else { return };
    let over_time =
        |of: &dyn Fn(&PastState<'_>) -> f64| Vec::from_iter(states.iter().map(|past| [past.time, of(past)]));
    let energy = |past: &PastState<'_>| {
        plot_panel::energies_at(moment, Some(probe), &Phase { x: past.x.to_vec(), v: past.v.to_vec() })
            .iter()
            .sum()
    };
    let pass = moment.model.flight.epoch + LEAD * RADIUS / flyby.planet_velocity.y;
    let (first, last) = (states[0].time, moment.time.max(2.0 * pass - moment.model.flight.epoch));
    let steps = [[first, before], [pass, before], [pass.max(first), after], [last, after]];
    let energies = vec![
        Curve::new("probe", CYAN, over_time(&energy)),
        Curve::theory("patched conics", WHITE, steps.into_iter().filter(|[time, _]| *time >= first)),
    ];
    let speeds = vec![
        Curve::new("past the Sun", CYAN, over_time(&|past| vector(past.v, probe).length())),
        Curve::new(
            "past Jupiter",
            MINT,
            over_time(&|past| vector(past.v, probe).distance(vector(past.v, planet))),
        ),
    ];
    let x = x.spanning(first..=last);
    plot_panel
        .push(Plot::new("energy", x.clone(), Axis::new("Energy per unit mass", &unit), energies).into());
    plot_panel
        .push(Plot::new("speed", x, Axis::new("Speed", units.speed).spanning(0.0..=0.0), speeds).into());
}
