//! A data file as a scene: the settings that suit its scale, and what had to be assumed.

mod guess;

use crate::bodies::{self, Bodies, Body, Summary};
use crate::error::{Error, Result};
use crate::formats::Loaded;
use crate::models::cloud::Cloud;
use crate::models::cloud::params::{self as cloud, COUNT, G, G_CHANGE, SOFTENING, SOLVER};
use crate::models::few::{self, Few, Member, Setup};
use crate::models::{Model, Purpose};
use crate::params::{Effect, Group, Kind, Param, Settings, Slider, Spec, Value};
use crate::state::{self, State};
use crate::text;
use crate::units::Units;
use glam::DVec3;
use guess::{center_softening, fitting_units, true_softening};

const READING: Spec = Spec { default: "auto", group: Group::Data, effect: Effect::Reopen, ..Spec::BASE };

pub(crate) const UNITS: Param<Option<&str>> = Param::new(Spec {
    key: "units",
    label: "Units",
    help: "What the file's numbers mean, which sets G. nbody: G = 1. si: m, kg, s. km: km, kg, s. \
           solar: AU, solar masses, days. gadget: kpc, 1e10 solar masses, km/s. \
           galactic: kpc, 1e10 solar masses, Gyr.",
    kind: Kind::Choice(&Units::KEYS),
    ..READING
});
pub(crate) const COLUMNS: Param<Option<String>> = Param::new(Spec {
    key: "columns",
    label: "Columns",
    help: "The columns in order, from x, y, z, vx, vy, vz, mass, red, green and blue; _ skips one.",
    kind: Kind::Text,
    ..READING
});
const MODEL: Spec = Spec {
    key: "model",
    label: "Model",
    help: "Few: up to 2,000 bodies in f64, with trails, that can be dragged. Cloud: any number, in f32. \
           Auto is few for up to 100 bodies with masses and velocities, unless count or the tree is asked for.",
    kind: Kind::Choice(&["few", "cloud"]),
    ..READING
};

/// The parameters that must be known before the file is read.
pub(crate) const READING_PARAMS: [Spec; 3] = [UNITS.spec, COLUMNS.spec, MODEL];

const SAMPLE: usize = 4096;
/// The tree is the faster beyond about this many bodies.
const MOST_FOR_DIRECT: usize = 4000;
/// Up to this many bodies are taken to be planets or stars, not samples.
const FEW: usize = 100;

/// What has been asked for that decides a file's other defaults.
#[derive(Default)]
pub(crate) struct Asked {
    model: Option<&'static str>,
    solver: Option<&'static str>,
    /// Whether anything is asked for, now or later, that only a cloud can do.
    needs_cloud: bool,
}

impl Asked {
    /// Takes note of a setting, which holds from the start or only `later`.
    pub(crate) fn note(&mut self, key: &str, typed: &str, later: bool) {
        let solver = choice(&SOLVER.spec, typed).filter(|_| key == SOLVER.spec.key);
        self.needs_cloud |= key == COUNT.spec.key || solver == Some("tree");
        if !later {
            self.solver = solver.or(self.solver);
            self.model = if key == MODEL.key { choice(&MODEL, typed) } else { self.model };
        }
    }
}

pub(crate) struct DataScene {
    pub(crate) bodies: Bodies,
    pub(crate) format: String,
    pub(crate) units: Units,
    pub(crate) assumed: Vec<String>,
    pub(crate) warnings: Vec<String>,
    columns: String,
    self_described: bool,
    is_few: bool,
    solver: &'static str,
    softening: f64,
    turning_radius: f64,
}

impl DataScene {
    /// `units` are those that were asked for, if any.
    pub(crate) fn new(loaded: Loaded, units: Option<&str>, asked: &Asked) -> Result<Self> {
        let Loaded { bodies, format, columns, self_described, mut assumed, mut warnings } = loaded;
        let is_whole = !bodies.masses.is_empty() && !bodies.velocities.is_empty();
        let is_few =
            asked.model.map_or(is_whole && bodies.len() <= FEW && !asked.needs_cloud, |model| model == "few");
        if is_few && bodies.len() > few::MOST_BODIES {
            let (count, most) = (text::bodies(bodies.len()), text::grouped(few::MOST_BODIES as u64));
            return Err(Error::input(format!(
                "the file has {count}, and model=few takes up to {most}; use model=cloud"
            )));
        }
        warnings.extend(is_few.then(|| twins(&bodies)).flatten());
        let (sample, all) = (bodies.sample(SAMPLE), Summary::of(bodies.iter()));
        let distances = bodies::distances(&sample, bodies::bulk_center(&sample));
        let size = |share: f64| [share, 0.5, 1.0].map(|at| distances.at(at)).into_iter().find(|r| *r > 0.0);
        let size = |share: f64| size(share).unwrap_or(1.0);

        let moving = sample.iter().any(|body| body.velocity != sample[0].velocity);
        let solver = asked.solver.unwrap_or(match bodies.len() {
            _ if !is_whole && !is_few => "center",
            ..=MOST_FOR_DIRECT => "direct",
            _ => "tree",
        });
        let softening = if solver == "center" {
            center_softening(&bodies, &all, moving, [0.1, 0.5].map(size))
        } else if is_few {
            0.0
        } else {
            true_softening(&bodies, &all, moving, [0.1, 0.5].map(size))
        };
        let turning_radius = size(if moving { 0.25 } else { 0.5 });

        if bodies.velocities.is_empty() {
            assumed.push("There are no velocities, so the bodies start at rest.".to_owned());
        }
        if bodies.masses.is_empty() {
            assumed.push("There are no masses, so they are equal and sum to 1.".to_owned());
        }
        let named = Units::ALL.into_iter().find(|system| Some(system.key) == units);
        let units = named.unwrap_or_else(|| {
            let fitting = (moving && !bodies.masses.is_empty()).then(|| fitting_units(&all, &sample));
            let (units, reason) = match fitting.flatten() {
                Some(units) => (units, "the speeds suit them"),
                None => (Units::NBODY, "nothing tells otherwise"),
            };
            assumed.push(format!("The units are taken as {}, since {reason}.", units.summary));
            units
        });
        let softening = text::rounded(softening, 2);
        Ok(Self {
            bodies,
            format,
            units,
            assumed,
            warnings,
            columns,
            self_described,
            is_few,
            solver,
            softening,
            turning_radius,
        })
    }

    pub(crate) fn declare(&self, common: Settings) -> Settings {
        let rows = self.bodies.len() as u64;
        let count = Spec {
            help: "How many of the file's bodies take part, with the same total mass. The rest come back when it goes up.",
            kind: Kind::Whole(1, rows),
            default: "1",
            slider: Slider::Log(if rows > 1000 { 100.0 } else { 1.0 }, rows as f64),
            ..COUNT.spec
        };
        let mut settings = common.declare(&READING_PARAMS);
        if self.is_few {
            let whole = Spec {
                group: Group::Unlisted,
                help: "The file's bodies. Only model=cloud can take fewer.",
                ..count
            };
            settings = few::declare(settings).declare(&[whole]);
            settings.set("look.orbits", Value::Flag(self.sun().is_some()));
            settings.set("look.grid", Value::Flag(self.sun().is_none()));
        } else {
            settings = settings.declare(&cloud::PARAMS).declare(&[count]);
        }
        if self.bodies.len() > few::MOST_BODIES {
            settings = settings.unlist(&[MODEL.key]);
        }
        if self.self_described {
            settings = settings.unlist(&[COLUMNS.spec.key]);
        }
        settings.set(COUNT.spec.key, Value::Whole(rows));
        settings.set(G.spec.key, Value::Number(self.units.g));
        settings.set(G_CHANGE.spec.key, Value::Choice("sudden"));
        settings.set(SOLVER.spec.key, Value::Choice(self.solver));
        settings.set(SOFTENING.spec.key, Value::Number(self.softening));
        self.resolve(&mut settings);
        settings
    }

    /// Writes what `auto` chose while reading.
    pub(crate) fn resolve(&self, settings: &mut Settings) {
        settings.set(UNITS.spec.key, Value::Choice(self.units.key));
        settings.set(MODEL.key, Value::Choice(if self.is_few { "few" } else { "cloud" }));
        settings.set(COLUMNS.spec.key, Value::Text(self.columns.clone()));
    }

    /// Puts the whole file in a saved run, which then needs no other.
    pub(crate) fn save(&self, state: &mut State) {
        let Bodies { positions, velocities, masses, colors, names, .. } = &self.bodies;
        state.put::<f64>("file.position", bytemuck::cast_slice(positions));
        state.put::<f64>("file.velocity", bytemuck::cast_slice(velocities));
        state.put("file.mass", masses);
        state.put("file.color", colors.as_flattened());
        state.put("file.names", names.iter().flat_map(|name| [name, "\n"]).collect::<String>().as_bytes());
        state.put("file.few", &[u8::from(self.is_few)]);
        state.put("file.format", self.format.as_bytes());
        state.put("file.units", self.units.key.as_bytes());
        state.put("file.columns", self.columns.as_bytes());
        state.put("file.assumed", self.assumed.join("\n").as_bytes());
        state.put("file.solver", self.solver.as_bytes());
        state.put("file.softening", &[self.softening]);
        state.put("file.turning_radius", &[self.turning_radius]);
    }

    /// The file in a saved run, if it has one.
    pub(crate) fn restore(state: &State) -> Result<Option<Self>> {
        fn rows<N: state::Number, T: bytemuck::Pod>(
            state: &State,
            name: &str,
            len: Option<usize>,
        ) -> Result<Vec<T>> {
            let rows: Option<&[T]> = bytemuck::try_cast_slice(state.get::<N>(name)?).ok();
            let fits = |rows: &&[T]| len.map_or(!rows.is_empty(), |len| rows.is_empty() || rows.len() == len);
            rows.filter(fits).map(<[T]>::to_vec).ok_or_else(|| state::unusable(name))
        }
        if !state.has("file.position") {
            return Ok(None);
        }
        let positions = rows::<f64, DVec3>(state, "file.position", None)?;
        let len = Some(positions.len());
        let key = state.text("file.units")?;
        let solver = if state.has("file.solver") { state.text("file.solver")? } else { "center" };
        let names = if state.has("file.names") { state.text("file.names")? } else { "" };
        Ok(Some(Self {
            is_few: state.array_or("file.few", [0u8])? != [0] && positions.len() <= few::MOST_BODIES,
            solver: choice(&SOLVER.spec, solver).ok_or_else(|| state::unusable("file.solver"))?,
            bodies: Bodies {
                positions,
                velocities: rows::<f64, _>(state, "file.velocity", len)?,
                masses: rows::<f64, _>(state, "file.mass", len)?,
                colors: rows::<u8, _>(state, "file.color", len)?,
                names: names.lines().map(str::to_owned).collect(),
                ..Bodies::default()
            },
            format: state.text("file.format")?.to_owned(),
            units: Units::ALL
                .into_iter()
                .find(|units| units.key == key)
                .ok_or_else(|| state::unusable("file.units"))?,
            assumed: state.text("file.assumed")?.lines().map(str::to_owned).collect(),
            warnings: Vec::new(),
            columns: state.text("file.columns")?.to_owned(),
            self_described: true,
            softening: state.one("file.softening")?,
            turning_radius: state.one("file.turning_radius")?,
        }))
    }

    pub(crate) fn build(&self, settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        if !self.is_few {
            return Ok(Box::new(Cloud::from_bodies(&self.bodies, self.turning_radius, settings, purpose)?));
        }
        if settings.get(&COUNT) != self.bodies.len() as u64 {
            return Err(Error::input(few::NO_COUNT));
        }
        let setup = self.setup(settings.get(&G));
        Few::build(move |_| Ok(setup.clone()), settings, purpose)
    }

    fn sun(&self) -> Option<usize> {
        let total: f64 = self.bodies.masses.iter().sum();
        self.bodies.masses.iter().position(|&mass| mass > few::SUN * total)
    }

    fn setup(&self, g: f64) -> Setup {
        let bodies: Vec<Body> = self.bodies.iter().collect();
        let member = |index: usize| {
            let mut member =
                Member::new(index as u32 + 1, self.bodies.names.get(index).map_or("", String::as_str));
            let sunlight = (self.sun() == Some(index)).then_some(few::SUNLIGHT);
            member.color = self.bodies.colors.get(index).copied().or(sunlight).unwrap_or(member.color);
            member
        };
        Setup::around((0..bodies.len()).map(member).collect(), bodies, self.units, g)
    }
}

fn choice(spec: &Spec, typed: &str) -> Option<&'static str> {
    if let Ok(Value::Choice(name)) = spec.parse(typed) { Some(name) } else { None }
}

/// Says so if some bodies are listed more than once.
fn twins(bodies: &Bodies) -> Option<String> {
    let same = |a: usize, b: usize| {
        (bodies.get(a).position, bodies.get(a).velocity) == (bodies.get(b).position, bodies.get(b).velocity)
    };
    let twins: Vec<(usize, usize)> = (0..bodies.len())
        .filter_map(|later| Some(((0..later).find(|&first| same(first, later))?, later)))
        .collect();
    let &(first, later) = twins.first()?;
    let name = bodies.names.get(later).map(|name| format!(" ({})", text::quoted(name))).unwrap_or_default();
    Some(format!(
        "{} listed twice: body {} is a duplicate of body {}{name}. All are kept, and bodies at one place do not pull each other.",
        if twins.len() == 1 { "1 body is".to_owned() } else { format!("{} bodies are", twins.len()) },
        later + 1,
        first + 1,
    ))
}
