//! A motion, the ghosts that run beside it from the same start, and a record of how they fare.

pub(crate) mod params;

use crate::base::error::Result;
use crate::base::params::{Settings, Value};
use crate::base::state::{self, State};
use crate::base::text;
use crate::models::Purpose;
use crate::physics::ode::{Integrator, LANES, Law, Motion, Phase, Stall};
use crate::physics::readings::energy_size;
use params::{BUTTERFLY, DT, GHOSTS, INTEGRATOR};

/// The initial offset of the perturbed (butterfly) solution from the lead, in [`Rules::unit`]s of the first
/// coordinate.
const FLUTTER: f64 = 1e-9;
/// At `dt = auto`, at least this many steps make the time scale.
const STEPS_PER_TIMESCALE: f64 = 30.0;
/// Among many bodies a record costs more than a step, and is made after this many.
const STEPS_PER_CROWD_RECORD: f64 = 16.0;
/// Every other record is dropped when there are this many.
const MOST_RECORDS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Lead,
    /// Another integrator.
    Rival,
    Butterfly,
}

/// A lab's settings for its comparison of integrators.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    /// The time in which the fastest part turns a radian.
    pub(crate) timescale: f64,
    /// A power of ten near the size of a coordinate.
    pub(crate) unit: f64,
    /// The integrator that `auto` stands for.
    pub(crate) usual: Integrator,
    /// The ghosts that run even when the others do not.
    pub(crate) companions: &'static [Integrator],
}

impl Rules {
    pub(crate) fn at(timescale: f64) -> Self {
        Self { timescale, unit: 1.0, usual: Integrator::Adaptive, companions: &[] }
    }
}

pub(crate) struct Solution {
    pub(crate) role: Role,
    pub(crate) motion: Motion,
    /// Whether the solution is still advanced. A ghost that stalls drops out, and the others go on.
    pub(crate) running: bool,
    /// Times, each with the worst relative error of energy so far and the distance from the lead.
    pub(crate) records: Vec<[f64; 3]>,
}

pub(crate) struct IntegratorComparison {
    /// The lead comes first.
    solutions: Vec<Solution>,
    rules: Rules,
    dt: f64,
    /// The time, and its compensation term for Kahan summation.
    time: [f64; 2],
    /// The time at which the solutions started together, their energy then, and the scale for energy errors.
    start: [f64; 3],
    /// The time between two records, and that of the next.
    recording: [f64; 2],
    /// Whether histories and records are kept.
    pub(crate) notes: bool,
}

impl IntegratorComparison {
    pub(crate) fn new(
        law: &dyn Law,
        phase: Phase,
        rules: Rules,
        settings: &Settings,
        purpose: Purpose,
    ) -> Self {
        let (solutions, notes) = (Vec::new(), purpose.may_be_drawn);
        let mut comparison =
            Self { solutions, rules, dt: 0.0, time: [0.0; 2], start: [0.0; 3], recording: [0.0; 2], notes };
        comparison.start_from(law, phase, rules, settings);
        comparison
    }

    /// Restarts all solutions from a new state, and clears their histories.
    pub(crate) fn start_from(&mut self, law: &dyn Law, phase: Phase, rules: Rules, settings: &Settings) {
        let integrator = settings.get(&INTEGRATOR).unwrap_or(rules.usual);
        self.rules = rules;
        self.solutions = vec![self.solution(Role::Lead, integrator, law, phase)];
        self.line_up(law, settings);
    }

    /// Goes on from the present under new settings, and under a new law if there are new `rules`.
    pub(crate) fn go_on(&mut self, law: &dyn Law, rules: Option<Rules>, settings: &Settings) {
        self.rules = rules.unwrap_or(self.rules);
        let integrator = settings.get(&INTEGRATOR).unwrap_or(self.rules.usual);
        if rules.is_some() || integrator != self.lead().integrator() {
            let (mut lead, time) = (self.solution(Role::Lead, integrator, law, self.phase()), self.time());
            lead.motion.inherit(&mut self.solutions[0].motion, time);
            self.solutions[0] = lead;
        }
        self.line_up(law, settings);
    }

    /// Goes on from a state that was changed by hand. The lead keeps its past, so that its trails and plots go on.
    pub(crate) fn jump_to(&mut self, law: &dyn Law, phase: Phase, rules: Rules, settings: &Settings) {
        let (mut earlier, time) = (self.solutions.swap_remove(0), self.time());
        self.start_from(law, phase, rules, settings);
        self.solutions[0].motion.inherit(&mut earlier.motion, time);
        if self.solutions.len() == 1 {
            self.solutions[0].records = earlier.records;
        }
    }

    fn solution(&self, role: Role, integrator: Integrator, law: &dyn Law, phase: Phase) -> Solution {
        let motion = Motion::new(integrator, law, self.time(), phase, self.rules.timescale);
        Solution { role, motion, running: true, records: Vec::new() }
    }

    /// Starts the ghosts and the records from the lead's present state.
    fn line_up(&mut self, law: &dyn Law, settings: &Settings) {
        let (phase, own, rules) = (self.phase(), self.lead().integrator(), self.rules);
        self.dt =
            settings.get(&DT).unwrap_or_else(|| text::round_below(rules.timescale / STEPS_PER_TIMESCALE));
        self.solutions.truncate(1);
        self.solutions[0].records.clear();
        for other in Integrator::ALL.into_iter().filter(|&other| other != own) {
            if settings.get(&GHOSTS) || rules.companions.contains(&other) {
                self.solutions.push(self.solution(Role::Rival, other, law, phase.clone()));
            }
        }
        if settings.is_on(&BUTTERFLY) {
            let mut beside = phase.clone();
            beside.x[0] += FLUTTER * rules.unit;
            self.solutions.push(self.solution(Role::Butterfly, own, law, beside));
        }
        let [kinetic, potential] = law.judged_energies(&phase);
        self.start = [self.time(), kinetic + potential, energy_size(kinetic, potential)];
        self.recording =
            [if law.recorded().is_some() { STEPS_PER_CROWD_RECORD * self.dt } else { self.dt }, self.time()];
    }

    pub(crate) fn dt(&self) -> f64 {
        self.dt
    }

    pub(crate) fn time(&self) -> f64 {
        self.time[0]
    }

    /// The time at which the solutions last started together.
    pub(crate) fn since(&self) -> f64 {
        self.start[0]
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    pub(crate) fn lead(&self) -> &Motion {
        &self.solutions[0].motion
    }

    pub(crate) fn phase(&self) -> Phase {
        self.lead().phase()
    }

    /// Whether `dt` changes no result.
    pub(crate) fn is_exact(&self) -> bool {
        self.lead().integrator().is_adaptive()
    }

    /// The time of a picture that lags so far behind, which is never before the last change.
    pub(crate) fn shown_time(&self, lag: f64) -> f64 {
        (self.time() - lag).max(self.since())
    }

    /// The relative change of the energy since the start.
    fn energy_error(&self, law: &dyn Law, phase: &Phase) -> f64 {
        let ([kinetic, potential], [_, energy, size]) = (law.judged_energies(phase), self.start);
        if size > 0.0 { (kinetic + potential - energy).abs() / size } else { 0.0 }
    }

    pub(crate) fn step(&mut self, law: &dyn Law, dt: f64) -> std::result::Result<(), Stall> {
        let ([time, lost], notes) = (self.time, self.notes);
        self.solutions[0].motion.advance(law, time, dt, notes)?;
        for ghost in self.solutions[1..].iter_mut().filter(|ghost| ghost.running) {
            match ghost.motion.advance(law, time, dt, notes) {
                // Cancellation must not stop the ghost for good, since a replay would not be canceled there.
                Err(Stall::Canceled) => return Err(Stall::Canceled),
                outcome => ghost.running = outcome.is_ok(),
            }
        }
        let now = time + (dt + lost);
        self.time = [now, (dt + lost) - (now - time)];
        if notes && now >= self.recording[1] {
            self.record(law);
        }
        Ok(())
    }

    fn record(&mut self, law: &dyn Law) {
        let (time, lead) = (self.time(), self.phase());
        if self.solutions[0].records.len() >= MOST_RECORDS {
            self.recording[0] = 2.0 * (time - self.solutions[0].records[0][0]) / MOST_RECORDS as f64;
            for solution in &mut self.solutions {
                solution.records = solution.records.iter().copied().step_by(2).collect();
            }
        }
        self.recording[1] = time + self.recording[0] - self.dt / 2.0;
        for index in 0..self.solutions.len() {
            if self.solutions[index].running {
                let phase = self.solutions[index].motion.phase();
                let gap =
                    phase.x.iter().zip(&lead.x).map(|(own, lead)| (own - lead).powi(2)).sum::<f64>().sqrt();
                let (error, records) = (self.energy_error(law, &phase), &mut self.solutions[index].records);
                records.push([time, records.last().map_or(error, |last| last[1].max(error)), gap]);
            }
        }
    }

    pub(crate) fn resolve(&self, settings: &mut Settings) {
        settings.set(DT.spec.key, Value::Number(self.dt));
        settings.set(INTEGRATOR.spec.key, Value::Choice(self.lead().integrator().key()));
    }

    pub(crate) fn save(&self, state: &mut State) {
        state.put("race.timescale_dt", &[self.rules.timescale, self.dt]);
        state.put("race.time", &self.time);
        state.put("race.start", &self.start);
        state.put("race.recording", &self.recording);
        state.put(
            "race.running",
            &self.solutions.iter().map(|solution| u8::from(solution.running)).collect::<Vec<u8>>(),
        );
        for (index, solution) in self.solutions.iter().enumerate() {
            solution.motion.save(&format!("race.{index}"), state);
            state.put(&format!("race.{index}.records"), solution.records.as_flattened());
        }
    }

    /// `rules` are the present ones but for the time scale. The law must take so many coordinates.
    pub(crate) fn restore(
        &mut self,
        state: &State,
        (law, coordinates): (&dyn Law, usize),
        rules: Rules,
        settings: &Settings,
    ) -> Result<()> {
        let [timescale, dt] = state.array("race.timescale_dt")?;
        let zeros = vec![0.0; coordinates.next_multiple_of(LANES)];
        self.start_from(law, Phase { x: zeros.clone(), v: zeros }, Rules { timescale, ..rules }, settings);
        (self.dt, self.time, self.start) = (dt, state.array("race.time")?, state.array("race.start")?);
        self.recording = state.array("race.recording")?;
        let running: &[u8] = state.exactly("race.running", self.solutions.len())?;
        for (index, solution) in self.solutions.iter_mut().enumerate() {
            let name = format!("race.{index}.records");
            let records =
                bytemuck::try_cast_slice(state.get::<f64>(&name)?).map_err(|_| state::unusable(&name))?;
            (solution.running, solution.records) = (running[index] != 0, records.to_vec());
            solution.motion.restore(&format!("race.{index}"), state, law)?;
        }
        Ok(())
    }
}
