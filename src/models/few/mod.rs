//! A few bodies under pairwise gravity in f64, each of which can be taken in hand.

mod board;
mod draw;
mod edit;
mod kepler;
mod params;
mod pull;
mod roster;
mod viewpoint;

pub(crate) use params::declare;
pub(crate) use roster::{MOST_BODIES, Member};

use super::cloud::params::{DEVICE, G, SOFTENING, SOLVER};
use super::ode::{Integrator, Law, Phase, Race, Rules, Stall};
use super::readings::{Exact, energy_size};
use super::{
    Advice, Conserved, Field, Force, ForceErrors, Gravity, Item, Model, NotFinite, Purpose, Sampling, Stop,
    law,
};
use crate::bodies::Body;
use crate::change::{Change, ModelAction};
use crate::error::Result;
use crate::frame::Frame;
use crate::params::{Settings, Value};
use crate::state::State;
use crate::units::{Dimension, Units};
use glam::DVec3;
use params::{ACTIONS, ADD, AIM, PLACE, REMOVE, START, WEIGH};
use pull::{Pull, phase_of, vector};

/// A body with this share of all the mass is a sun: it shines, and lights the rest.
pub(crate) const SUN: f64 = 0.9;
pub(crate) const NO_COUNT: &str =
    "with model=few every body takes part; to change the count, use model=cloud";

/// What a scene or a file starts from.
#[derive(Clone)]
pub(crate) struct Setup {
    pub(crate) members: Vec<Member>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) units: Units,
    pub(crate) home_radius: f64,
    /// The time in which it turns once.
    pub(crate) period: f64,
    /// Whether lines join the bodies.
    pub(crate) joined: bool,
    /// The date at the start, where time is in days.
    pub(crate) date: Option<jiff::civil::DateTime>,
}

pub(crate) type Recipe = Box<dyn Fn(&Settings) -> Result<Setup> + Send>;

impl Setup {
    /// Bodies A, B, C and so on, each as its mass, position and velocity for G = 1. Another G makes them
    /// run the same course at another pace.
    pub(crate) fn lettered(
        rows: &[(f64, [f64; 3], [f64; 3])],
        home_radius: f64,
        period: f64,
        settings: &Settings,
    ) -> Self {
        let pace = Some(settings.get(&G).sqrt()).filter(|&pace| pace > 0.0).unwrap_or(1.0);
        let body = |&(mass, x, v): &(f64, [f64; 3], [f64; 3])| Body {
            position: x.into(),
            velocity: pace * DVec3::from(v),
            mass,
        };
        Self {
            members: (1..=rows.len() as u32)
                .zip('A'..)
                .map(|(id, letter)| Member::new(id, &letter.to_string()))
                .collect(),
            bodies: rows.iter().map(body).collect(),
            units: Units::NBODY,
            home_radius,
            period: period / pace,
            joined: false,
            date: None,
        }
    }

    /// Its own bodies, unless the settings have others.
    fn start(&self, settings: &Settings) -> Result<(Vec<Member>, Vec<Body>)> {
        let own = || Ok((self.members.clone(), self.bodies.clone()));
        settings.get(&START).map_or_else(own, |typed| roster::read(&typed, &self.members))
    }

    fn rules(&self, pull: &Pull, phase: &Phase) -> Rules {
        // 1e-9 itself, wherever that is small beside the scene and does not round away.
        let unit = Some(self.home_radius).filter(|size| !(0.01..1e4).contains(size));
        Rules {
            unit: unit.map_or(1.0, |size| 10f64.powf(size.log10().floor())),
            usual: if pull.to_center { Integrator::Euler } else { Integrator::Adaptive },
            ..Rules::at(pull.timescale(phase))
        }
    }
}

/// The point that the camera follows. It moves with the barycenter, but does not jump with it.
#[derive(Clone, Copy)]
struct Anchor {
    position: DVec3,
    velocity: DVec3,
    time: f64,
}

impl Anchor {
    fn at(&self, time: f64) -> DVec3 {
        self.position + self.velocity * (time - self.time)
    }
}

pub(crate) struct Few {
    recipe: Recipe,
    setup: Setup,
    /// When it was last formed from the setup.
    epoch: f64,
    members: Vec<Member>,
    pull: Pull,
    race: Race,
    anchor: Anchor,
}

fn pull_of(masses: Vec<f64>, settings: &Settings) -> Pull {
    let (g, softening, to_center) =
        (settings.get(&G), settings.get(&SOFTENING), settings.get(&SOLVER) == "center");
    Pull { masses, g, softening, to_center, level: fearless_simd::Level::new() }
}

impl Few {
    pub(crate) fn build(
        recipe: impl Fn(&Settings) -> Result<Setup> + Send + 'static,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Box<dyn Model>> {
        let setup = recipe(settings)?;
        let (members, bodies) = setup.start(settings)?;
        let (pull, phase) =
            (pull_of(bodies.iter().map(|body| body.mass).collect(), settings), phase_of(&bodies));
        let anchor = Anchor { position: pull.mean(&phase.x), velocity: pull.mean(&phase.v), time: 0.0 };
        let race = Race::new(&pull, phase.clone(), setup.rules(&pull, &phase), settings, purpose);
        Ok(Box::new(Self { recipe: Box::new(recipe), setup, epoch: 0.0, members, pull, race, anchor }))
    }

    fn present(&self) -> Vec<Body> {
        let phase = self.race.phase();
        self.pull.bodies(&phase.x, &phase.v).collect()
    }

    fn index_of(&self, id: u64) -> Option<usize> {
        self.members.iter().position(|member| u64::from(member.id) == id)
    }
}

impl Model for Few {
    fn dt(&self) -> f64 {
        self.race.dt()
    }

    fn step(&mut self, dt: f64) -> std::result::Result<(), Stop> {
        self.race.step(&self.pull, dt).map_err(|stall| {
            let Stall::Singular(after) = stall else {
                return if stall == Stall::TooLong { Stop::TooLong } else { NotFinite.into() };
            };
            let (phase, is_fixed) =
                (self.race.phase(), self.race.lead().integrator() != Integrator::Adaptive);
            let pair = if is_fixed {
                self.pull.crash(&phase, dt).map(|crash| crash.0)
            } else {
                self.pull.tightest_pair(&phase)
            };
            pair.map_or(NotFinite.into(), |pair| {
                Stop::Collision(pair.map(|index| self.members[index].in_full()), after)
            })
        })
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        match change {
            Change::Set(key, _) => self.set(key, settings),
            Change::Act(key, numbers) => self.act(key, numbers, settings),
        }
    }

    fn save(&self, state: &mut State) {
        let Anchor { position, velocity, time } = self.anchor;
        roster::save(&self.members, state);
        state.put("few.mass", &self.pull.masses);
        state.put::<f64>("few.anchor", bytemuck::cast_slice(&[position, velocity]));
        state.put("few.times", &[time, self.epoch, self.setup.period]);
        self.race.save(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        let ([time, epoch, period], anchor) =
            (state.array("few.times")?, state.array::<f64, 6>("few.anchor")?);
        let [position, velocity] = bytemuck::cast(anchor);
        (self.setup, self.epoch) = (Setup { period, ..(self.recipe)(settings)? }, epoch);
        (self.members, self.anchor) = (roster::restore(state)?, Anchor { position, velocity, time });
        self.pull = pull_of(state.exactly("few.mass", self.members.len())?.to_vec(), settings);
        let zeros = vec![0.0; self.pull.coordinates()];
        let rules = self.setup.rules(&self.pull, &Phase { x: zeros.clone(), v: zeros });
        self.race.restore(state, (&self.pull, self.pull.coordinates()), rules, settings)
    }

    fn resolve(&self, settings: &mut Settings) {
        self.race.resolve(settings);
        settings.set(DEVICE.key, Value::Choice("cpu"));
        if settings.get(&START).is_none() {
            settings.set(START.spec.key, Value::Text(roster::write(&self.setup.members, &self.setup.bodies)));
        }
    }

    fn period(&self) -> f64 {
        self.setup.period
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let moment = draw::Moment::new(self, sampling);
        moment.draw(frame);
        moment.write_board(&mut frame.board);
    }

    fn count(&self) -> usize {
        self.members.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        Box::new(self.present().into_iter())
    }

    fn conserved(&self) -> Conserved {
        let phase = self.race.phase();
        let ([kinetic, potential], pulls) = (self.pull.energies(&phase), self.pull.accelerations(&phase));
        let (center, drift, mass) =
            (self.pull.mean(&phase.x), self.pull.mean(&phase.v), self.pull.masses.iter().sum::<f64>());
        let (mut angular_momentum, [mut motion, mut reach, mut virial]) = (DVec3::ZERO, [0.0; 3]);
        for (index, body) in self.pull.bodies(&phase.x, &phase.v).enumerate() {
            let (x, v) = (body.position - center, body.velocity - drift);
            angular_momentum += body.mass * x.cross(v);
            motion += body.mass * v.length_squared();
            reach += body.mass * x.length_squared();
            virial += body.mass * x.dot(vector(&pulls, index));
        }
        let vigor = ((motion - potential) / 2.0).sqrt();
        Conserved {
            energy: kinetic + potential,
            momentum: mass * drift,
            angular_momentum,
            sizes: [energy_size(motion / 2.0, potential), mass.sqrt() * vigor, reach.sqrt() * vigor],
            virial_ratio: motion / virial.abs(),
        }
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        Some(self)
    }

    fn evaluate(&mut self) {
        std::hint::black_box(self.forces().count());
    }

    fn actions(&self) -> &'static [ModelAction] {
        &ACTIONS
    }

    fn advice(&self) -> Advice {
        let bodies = self.present();
        let item = |(member, body): (&Member, &Body)| Item {
            id: member.id,
            name: member.name.clone(),
            color: member.color,
            fields: vec![
                Field { action: WEIGH, unit: Dimension::Mass, values: vec![body.mass] },
                Field { action: PLACE, unit: Dimension::Length, values: body.position.to_array().to_vec() },
                Field { action: AIM, unit: Dimension::Speed, values: body.velocity.to_array().to_vec() },
            ],
        };
        Advice {
            approximate: self.pull.to_center,
            hint: "Click a body   ·   Drag it or its arrow",
            items_title: "Bodies",
            items: self.members.iter().zip(&bodies).map(item).collect(),
            item_actions: if bodies.len() > 1 { vec![ADD, REMOVE] } else { vec![ADD] },
            arrangement: vec![(START.spec.key, Value::Text(roster::write(&self.members, &bodies)))],
            ..Advice::default()
        }
    }
}

impl Gravity for Few {
    fn forces(&self) -> Box<dyn Iterator<Item = Force> + '_> {
        let phase = self.race.phase();
        let (pulls, potentials) = (self.pull.accelerations(&phase), self.pull.potentials(&phase.x));
        Box::new(
            potentials
                .into_iter()
                .enumerate()
                .map(move |(index, potential)| Force { acceleration: vector(&pulls, index), potential }),
        )
    }

    fn force_errors(&self, sample: usize) -> ForceErrors {
        let bodies = self.present();
        let checked = self.forces().enumerate().step_by(bodies.len().div_ceil(sample));
        ForceErrors::of(checked.map(|(index, force)| {
            let (acceleration, _, sizes) = law::true_pull(&bodies, index, self.pull.g, self.pull.softening);
            (force.acceleration, Exact { acceleration, sizes })
        }))
    }

    fn steps_per_exact_force(&self) -> f64 {
        1.0 / self.members.len() as f64
    }
}
