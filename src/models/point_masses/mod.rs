//! Bodies that stand for themselves, under pairwise gravity in f64. The prominent ones can be taken in hand.

mod arrows;
mod crowd;
mod draw;
mod edit;
mod edit_list;
mod flight;
mod hints;
mod kepler_laws;
pub(crate) mod lessons;
mod moment;
mod orbit;
mod params;
mod plot_panel;
mod pull;
mod roles;
mod roster;
mod semi_major_axes;
mod setup;
mod viewpoint;

pub(crate) use params::{TEST_MASS, declare, declare_with_crowd};
pub(crate) use roles::{FEW, MOST_SOURCES, test_mass};
pub(crate) use roster::{Member, SUNLIGHT};
pub(crate) use setup::{Setup, dynamical_time, sun_of};

use super::integrators::IntegratorComparison;
use super::{Description, Gravity, Model, Purpose, Stars, Stop};
use crate::analysis::{self, Census};
use crate::base::bodies::Species;
use crate::base::bodies::{Body, Details};
use crate::base::change::Change;
use crate::base::error::Result;
use crate::base::params::{Settings, Value};
use crate::base::state::{self, State};
use crate::base::text;
use crate::models::keys::{DELTA_V, DEVICE, G, PAUSE_AT_APSIS, SOFTENING};
use crate::physics::ode::{Integrator, Law, Phase, Stall, vector};
use crate::physics::readings::{Exact, energy_size};
use crate::physics::{Conserved, FieldSample, ForceErrors, NotFinite, StepError, law};
use crate::view::figure::Figure;
use crate::view::frame::{Frame, Sampling};
use crate::view::plot_panel::PlotPanel;
use crowd::Crowd;
use flight::EditTimeline;
use glam::DVec3;
use orbit::Orbit;
use params::{ACTIONS, START};
use pull::{Pull, phase_of};
use roles::Roles;
use setup::Recipe;
use std::cell::RefCell;

/// A body with this share of all the mass is a sun: it shines, and lights the rest.
pub(crate) const SUN: f64 = 0.9;
pub(crate) const NO_COUNT: &str =
    "with model=few every body takes part; to change the count, use model=cloud";

/// The memory that each body takes, with its copies for the start and for the pictures.
pub(crate) const BYTES_PER_BODY: usize = 1000;

/// An edit is due within this share of a step, and an apsis within the next counts as the one that was just reached.
const SAME_TIME: f64 = 2e-6;
const PAST_APSIS: f64 = 1e-3;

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

/// What a lesson adds to the model.
pub(crate) struct Lesson {
    write: fn(&moment::Moment<'_>, &mut PlotPanel),
    /// Adds the theory to the picture.
    draw: fn(&moment::Moment<'_>, &mut Figure),
    /// The size of the burn that the lesson calls for next.
    next_burn: fn(&PointMasses, &Settings) -> Option<f64>,
}

pub(crate) struct PointMasses {
    recipe: Recipe,
    setup: Setup,
    flight: EditTimeline,
    /// G at the time that the setup was made.
    formed_g: f64,
    /// The time since which the masses and the force law have been what they are.
    law_since: f64,
    /// The id of the body at whose apsides the run pauses, or 0.
    pauses_for: u64,
    members: Vec<Member>,
    pull: Pull,
    comparison: IntegratorComparison,
    anchor: Anchor,
    /// Made for the first frame after the bodies have been replaced.
    crowd: RefCell<Option<Crowd>>,
}

impl PointMasses {
    pub(crate) fn build(
        recipe: impl Fn(&Settings) -> Result<Setup> + Send + 'static,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Box<dyn Model>> {
        let (mut setup, formed_g) = (recipe(settings)?, settings.get(&G));
        let (members, bodies) = setup.start(settings)?;
        setup.make_room_for(&bodies, formed_g);
        let (masses, phase) = (bodies.iter().map(|body| body.mass).collect(), phase_of(&bodies));
        let pull = Pull::new(
            masses,
            Roles::new(&members, &bodies, settings, formed_g)?,
            settings.get(&SOFTENING),
            settings,
        );
        let anchor = Anchor { position: pull.mean(&phase.x), velocity: pull.mean(&phase.v), time: 0.0 };
        let rules = setup.rules(&pull, &phase, settings);
        let comparison = IntegratorComparison::new(&pull, phase, rules, settings, purpose);
        Ok(Box::new(Self {
            recipe: Box::new(recipe),
            flight: EditTimeline::new(0.0, &setup, settings)?,
            setup,
            law_since: 0.0,
            pauses_for: settings.get(&PAUSE_AT_APSIS),
            formed_g,
            members,
            pull,
            comparison,
            anchor,
            crowd: RefCell::default(),
        }))
    }

    fn present(&self) -> Vec<Body> {
        let phase = self.comparison.phase();
        self.pull.bodies(&phase.x, &phase.v).collect()
    }

    /// The time since the bodies started.
    fn age(&self) -> f64 {
        (self.comparison.time() - self.flight.epoch).max(0.0)
    }

    fn due_edit(&self) -> Option<&Change> {
        let (time, change) = self.flight.list.next()?;
        (time - self.age() <= SAME_TIME * self.dt()).then_some(change)
    }

    /// The orbit of the body with this id about its primary.
    fn orbit_of(&self, id: u64) -> Option<Orbit> {
        let index = self.members.iter().position(|member| u64::from(member.id) == id)?;
        Orbit::among(&self.present(), index, self.pull.g).map(|(orbit, _)| orbit)
    }

    fn next_apsis(&self) -> Option<Stop> {
        let wait = self.orbit_of(Some(self.pauses_for).filter(|&id| id > 0)?)?.time_to_apsis()?;
        match wait / self.dt() {
            ..PAST_APSIS => None,
            // An apsis just after this step would be taken for one that is past, so the steps are shifted.
            steps if steps > 1.0 && steps < 1.0 + 2.0 * PAST_APSIS => {
                Some(Stop { wait: wait / 2.0, pauses: false })
            }
            _ => Some(Stop { wait, pauses: true }),
        }
    }

    /// The size of a burn at `delta_v = auto`.
    fn usual_burn(&self, settings: &Settings) -> f64 {
        let planned = self.setup.lesson.and_then(|lesson| (lesson.next_burn)(self, settings));
        planned.unwrap_or_else(|| text::round_below(0.4 * self.setup.home_radius / self.setup.period))
    }

    /// Returns the names of the two bodies that collided in a step of `dt`.
    fn colliding_pair(&self, dt: f64) -> Option<[String; 2]> {
        let (phase, name) = (self.comparison.phase(), |index: usize| self.members[index].in_full());
        if !matches!(self.comparison.lead().integrator(), Integrator::Adaptive | Integrator::Hermite) {
            return pull::pairs::collision_within(&self.pull, &phase, dt).map(|(pair, _)| pair.map(name));
        } else if !self.pull.to_center {
            return pull::pairs::tightest_pair(&self.pull, &phase).map(|pair| pair.map(name));
        }
        let gap = |index: usize| vector(&phase.x, index).distance(self.pull.mean(&phase.x));
        let nearest = (0..self.members.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
        Some([name(nearest), "the center of mass".to_owned()])
    }
}

impl Model for PointMasses {
    fn dt(&self) -> f64 {
        self.comparison.dt()
    }

    fn step(&mut self, dt: f64, _: f64) -> Result<(), StepError> {
        self.comparison.step(&self.pull, dt).map_err(|stall| match stall {
            Stall::Singular(after) => {
                self.colliding_pair(dt).map_or(NotFinite.into(), |names| StepError::Collision(names, after))
            }
            Stall::NotFinite => NotFinite.into(),
            Stall::TooManySubsteps if self.comparison.lead().integrator() == Integrator::Hermite => {
                self.colliding_pair(dt).map_or(stall.into(), StepError::TightPair)
            }
            Stall::TooManySubsteps | Stall::Canceled => stall.into(),
        })
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        match change {
            Change::Set(key, _) => edit::set(self, key, settings),
            Change::Act(key, numbers) => edit::act(self, key, numbers, settings),
        }
    }

    fn save(&self, state: &mut State) {
        let Anchor { position, velocity, time } = self.anchor;
        roster::save(&self.members, state);
        self.pull.roles.save(state);
        state.put("few.mass", &self.pull.masses);
        state.put::<f64>("few.anchor", bytemuck::cast_slice(&[position, velocity]));
        state.put("few.anchor_time_softening", &[time, self.pull.softening]);
        state
            .put("few.setup", &[self.flight.epoch, self.formed_g, self.setup.home_radius, self.setup.period]);
        state.put("few.law_since", &[self.law_since]);
        self.flight.save(state);
        self.comparison.save(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        let [position, velocity] = bytemuck::cast(state.array::<f64, 6>("few.anchor")?);
        let [time, softening] = state.array("few.anchor_time_softening")?;
        let ([epoch, formed_g, home_radius, period], mut as_formed) =
            (state.array("few.setup")?, settings.clone());
        as_formed.set(G.spec.key, Value::Number(formed_g));
        (self.formed_g, self.law_since, self.pauses_for) =
            (formed_g, state.one("few.law_since")?, settings.get(&PAUSE_AT_APSIS));
        self.setup = Setup { home_radius, period, ..(self.recipe)(&as_formed)? };
        self.flight = EditTimeline::restore(state, epoch, &self.setup, settings)?;
        (self.members, self.anchor) = (roster::restore(state)?, Anchor { position, velocity, time });
        let rows = self.setup.table.as_ref().map_or(0, |table| table.len() as u32);
        if self.members.iter().any(|member| !member.is_prominent && !(1..=rows).contains(&member.id)) {
            return Err(state::unusable("few.prominent"));
        }
        let masses = state.exactly("few.mass", self.members.len())?.to_vec();
        self.pull = Pull::new(masses, Roles::restore(state, &self.members)?, softening, settings);
        self.crowd.take();
        let zeros = vec![0.0; self.pull.coordinates()];
        let rules = self.setup.rules(&self.pull, &Phase { x: zeros.clone(), v: zeros }, settings);
        self.comparison.restore(state, (&self.pull, self.pull.coordinates()), rules, settings)
    }

    fn resolve(&self, settings: &mut Settings) {
        self.comparison.resolve(settings);
        settings.set(SOFTENING.spec.key, Value::Number(self.pull.softening));
        settings.set(DEVICE.spec.key, Value::Choice("cpu"));
        if settings.get(&DELTA_V).is_none() {
            settings.set(DELTA_V.spec.key, Value::Number(self.usual_burn(settings)));
        }
        if settings.get(&TEST_MASS).is_none() {
            settings.set(TEST_MASS.spec.key, Value::Number(test_mass(self.pull.masses.iter().copied())));
        }
        if settings.get(&START).is_none()
            && !self.pull.has_crowd()
            && let Some(listed) = roster::write(&self.setup.members, &self.setup.bodies)
        {
            settings.set(START.spec.key, Value::Text(listed));
        }
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let moment = moment::Moment::new(self, sampling);
        draw::draw(&moment, sampling, frame);
        plot_panel::write(&moment, &mut frame.plot_panel);
    }

    fn count(&self) -> usize {
        self.members.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        Box::new(self.present().into_iter())
    }

    fn details(&self) -> Details {
        self.setup.details_of(&self.members)
    }

    fn conserved(&self) -> Conserved {
        let phase = self.comparison.phase();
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
            gas: None,
        }
    }

    fn is_exact(&self) -> bool {
        self.comparison.is_exact()
    }

    fn next_stop(&self) -> Option<Stop> {
        let edit = self.flight.list.next().map(|(time, _)| Stop { wait: time - self.age(), pauses: false });
        self.next_apsis().into_iter().chain(edit).min_by(|a, b| a.wait.total_cmp(&b.wait))
    }

    fn arrival(&self, _: f64) -> Option<Change> {
        self.due_edit().cloned()
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        Some(self)
    }

    fn stars(&self) -> Option<&dyn Stars> {
        self.pull.has_crowd().then_some(self)
    }

    fn describe(&self) -> Description {
        Description {
            bytes_each: BYTES_PER_BODY,
            ..Description::new(self.setup.period, &ACTIONS, hints::of(self))
        }
    }
}

impl Stars for PointMasses {
    fn census(&self) -> Census {
        let (bodies, Pull { g, softening, to_center, .. }) = (self.present(), &self.pull);
        let stride = bodies.len().div_ceil(Census::SIZE);
        let sample =
            (0..bodies.len()).filter(|index| index % stride == 0 || self.members[*index].is_prominent);
        Census::new(
            sample.map(|index| analysis::Member { body: bodies[index], species: Species::Star }).collect(),
            self.pull.masses.iter().sum(),
            Some(analysis::ForceLaw { g: *g, softening: *softening, is_center_pull: *to_center }),
            |_| true,
        )
    }
}

impl Gravity for PointMasses {
    fn forces(&self) -> Box<dyn Iterator<Item = FieldSample> + '_> {
        let phase = self.comparison.phase();
        let (pulls, potentials) = (self.pull.accelerations(&phase), self.pull.potentials(&phase.x));
        Box::new(
            potentials.into_iter().enumerate().map(move |(index, potential)| FieldSample {
                acceleration: vector(&pulls, index),
                potential,
            }),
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
        1.0 / self.pull.roles.sources.len().max(1) as f64
    }
}
