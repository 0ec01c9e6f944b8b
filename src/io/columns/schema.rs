//! The role, name and unit of every column of a file.

use super::headings::{Headings, are_orbital_elements, quantity};
use super::{Column, Columns, MOST_COLUMNS, Sky, wide};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::units::{Quantity, Scales};
use crate::io::{About, metadata};
use std::collections::{HashMap, HashSet};

/// Headings of ids as `text::slug` writes them, the best first.
const IDS: [&str; 7] = ["id", "ids", "iord", "particle_id", "particle_ids", "source_id", "source"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::io) enum Role {
    Core(Column),
    /// A column of the body with this number, in a trajectory in wide form.
    Member(usize, Column),
    Id,
    /// Any other column of numbers or text, by its name.
    Extra(String),
}

impl Role {
    pub(in crate::io) fn extra(heading: &str) -> Self {
        Self::Extra(text::slug(heading))
    }
}

/// The meaning of a table's fields. It is empty for a format whose columns are fixed.
#[derive(Clone, Debug, Default)]
pub(in crate::io) struct Schema {
    pub(in crate::io) columns: Columns,
    /// The role of each field. No two are the same, and the field that holds masscloud's metadata has none.
    pub(in crate::io) roles: Vec<Option<Role>>,
    /// The names of the bodies of a trajectory in wide form.
    pub(in crate::io) members: Vec<String>,
    /// The size of each unit that is stated, in cm, g, s and radians.
    pub(in crate::io) units: HashMap<Role, f64>,
    /// The columns that hold base-10 logarithms: the role that each is read in, and the role of its powers.
    pub(in crate::io) logarithms: Vec<(Role, Role)>,
    /// The names that the id and time columns get if they turn out to be ordinary columns.
    pub(in crate::io) id_name: String,
    pub(in crate::io) time_name: String,
    /// Whether the user or the format names the columns, so that their values cannot overrule that.
    pub(in crate::io) is_certain: bool,
}

impl Schema {
    /// Returns the schema that the headings name, unless the user has `named` the columns otherwise.
    pub(in crate::io) fn named_by(
        headings: &Headings,
        named: Option<&str>,
        about: &mut About,
    ) -> Result<Self> {
        let width = headings.names.len();
        if width > MOST_COLUMNS {
            return Err(too_many_columns(width));
        }
        if let Some(list) = named {
            let columns = Columns::parse(list)?;
            if columns.needed() > width {
                return Err(Error::input(format!("it has only {width} columns; name no more than that")));
            }
            return Ok(Self { is_certain: true, ..Self::new(columns, headings, width, about) });
        }
        if let Some(schema) = Self::wide(headings, about) {
            return Ok(schema);
        }
        let columns = headings.columns().ok_or_else(|| Self::no_positions(headings))?;
        columns.check().map_err(|cause| Error::input(format!("{cause}; {CURE}")))?;
        Ok(Self::new(columns, headings, width, about))
    }

    /// The error for headings that name no position.
    pub(in crate::io) fn no_positions(headings: &Headings) -> Error {
        let names: Vec<&str> = headings.names.iter().map(String::as_str).collect();
        Error::input(if are_orbital_elements(&names) {
            "these are orbital elements, and positions are needed; export a vector table from JPL Horizons, or \
             turn the orbits into x, y, z, vx, vy, vz with a program such as REBOUND"
                .to_owned()
        } else if headings.has_split_angles() {
            "its angles are split over columns of hours, minutes and seconds; join those with colons, or have VizieR \
             add the decimal _RAJ2000 and _DEJ2000".to_owned()
        } else {
            format!(
                "the header {} does not name x, y and z, or ra and dec; {CURE}",
                text::quoted(&names.join(", "))
            )
        })
    }

    /// Returns the schema for rows of `width` fields, any of which may lack a heading.
    pub(in crate::io) fn new(columns: Columns, headings: &Headings, width: usize, about: &mut About) -> Self {
        let core = |field: usize| columns.0.get(field).filter(|&&own| own != Column::Skipped).copied();
        let roles = (0..width).map(|field| core(field).map(Role::Core)).collect();
        about.columns = Some(columns.to_string());
        if !columns.is_on_the_sky() && !columns.has(Column::Position(2)) && !headings.names.is_empty() {
            about.assumed.push("There is no z, so the bodies lie in a plane.".to_owned());
        }
        Self { columns, roles, ..Self::default() }.complete(headings, about)
    }

    fn wide(headings: &Headings, about: &mut About) -> Option<Self> {
        let (time, members) = wide::members(headings)?;
        let mut schema =
            Self { roles: vec![None; headings.names.len()], is_certain: true, ..Self::default() };
        schema.roles[time] = Some(Role::Core(Column::Time));
        let (mut numbers, mut taken) = (HashMap::new(), HashSet::new());
        for wide::Member { field, body, column } in members {
            let number = *numbers.entry(body.clone()).or_insert_with(|| {
                schema.members.push(body);
                schema.members.len() - 1
            });
            schema.roles[field] = taken.insert((number, column)).then_some(Role::Member(number, column));
        }
        Some(schema.complete(headings, about))
    }

    /// Reads the units, and gives a role to each field that has none yet.
    fn complete(mut self, headings: &Headings, about: &mut About) -> Self {
        let (mut taken, mut metadata_line, mut logarithmic) = (HashSet::new(), None, Vec::new());
        let slugs = Vec::from_iter((0..self.roles.len()).map(|field| text::slug(headings.name(field))));
        let id = IDS.iter().find_map(|name| slugs.iter().position(|slug| slug == name));
        for (field, (role, slug)) in self.roles.iter_mut().zip(slugs).enumerate() {
            let name = headings.name(field);
            match role {
                Some(own @ (Role::Core(_) | Role::Member(..))) => {
                    if *own == Role::Core(Column::Time) {
                        self.time_name = if slug.is_empty() { "time".to_owned() } else { slug };
                    }
                    let in_logarithm = logarithmic_unit(headings, field, own);
                    logarithmic.extend(in_logarithm.map(|_| field));
                    let size = in_logarithm.or_else(|| unit_size(headings, field, own, about));
                    self.units.extend(size.map(|size| (own.clone(), size)));
                }
                _ if metadata::is_line(name) => metadata_line = Some(name),
                _ if id == Some(field) => (*role, self.id_name) = (Some(Role::Id), slug),
                _ => {
                    let slug = if slug.is_empty() { format!("column_{}", field + 1) } else { slug };
                    let unique = text::unique(&slug, |name| taken.contains(name));
                    taken.insert(unique.clone());
                    *role = Some(Role::Extra(unique));
                }
            }
        }
        about.stated.has_gm = self.columns.has(Column::Gm);
        about.stated.scales = self.scales();
        about.stated.time_unit = self.unit(Column::Time);
        metadata_line.into_iter().for_each(|line| about.stated.read_line(line));
        // A logarithm may be negative, so it is read as an ordinary column.
        for field in logarithmic {
            let plain = Role::Extra(format!("logarithm {field}"));
            self.logarithms.extend(self.roles[field].replace(plain.clone()).map(|own| (plain, own)));
            about
                .assumed
                .push(format!("The column {} holds logarithms.", text::quoted(headings.name(field))));
        }
        self
    }

    /// Says that the rows are a trajectory. `field` is its time, in case the user's columns left that out.
    pub(in crate::io) fn require_time(&mut self, field: Option<usize>) {
        if let Some(field) = field.filter(|_| !self.columns.has(Column::Time)) {
            self.columns.0.resize(self.columns.0.len().max(field + 1), Column::Skipped);
            (self.columns.0[field], self.roles[field]) = (Column::Time, Some(Role::Core(Column::Time)));
            self.time_name = Column::Time.name().to_owned();
        }
        self.is_certain = true;
    }

    pub(in crate::io) fn unit(&self, column: Column) -> Option<f64> {
        self.units.get(&Role::Core(column)).copied()
    }

    /// The unit of the first column that passes the test and states one.
    fn first_unit(&self, test: impl Fn(Column) -> bool) -> Option<f64> {
        let is_wanted = |role: &&Role| matches!(role, Role::Core(own) | Role::Member(_, own) if test(*own));
        self.roles.iter().flatten().filter(is_wanted).find_map(|role| self.units.get(role).copied())
    }

    fn scales(&self) -> Scales {
        let length = self.first_unit(|own| matches!(own, Column::Position(_) | Column::Sky(Sky::Distance)));
        let speed = self.first_unit(|own| matches!(own, Column::Velocity(_)));
        let mass =
            self.first_unit(|own| own == Column::Mass).or(self.unit(Column::Gm).map(Scales::mass_of_gm));
        Scales { length, mass, speed }
    }

    /// The factor that brings a position, velocity or mass into the unit of the first column of its kind.
    pub(in crate::io) fn factor(&self, role: &Role, scales: Scales) -> Option<f64> {
        let (Role::Core(column) | Role::Member(_, column)) = role else { return None };
        let common = match column {
            Column::Position(_) => scales.length,
            Column::Velocity(_) => scales.speed,
            Column::Mass => scales.mass,
            _ => None,
        };
        Some(self.units.get(role)? / common?).filter(|&factor| factor != 1.0)
    }
}

const CURE: &str = "correct the header, or name the columns with --set columns=";

pub(in crate::io) fn too_many_columns(count: usize) -> Error {
    let (count, limit) = (text::grouped(count as u64), text::grouped(MOST_COLUMNS as u64));
    Error::input(format!("it has {count} columns, and the limit is {limit}; give each body a row of its own"))
}

/// The size of the unit, if a mass or a distance is given as a logarithm. VizieR marks that with square
/// brackets, which the other units then lack.
fn logarithmic_unit(headings: &Headings, field: usize, role: &Role) -> Option<f64> {
    let Role::Core(column @ (Column::Mass | Column::Sky(Sky::Distance))) = *role else { return None };
    let (quantity, unit) = (quantity(column)?, headings.unit(field, column));
    let is_bare = |unit: &String| unit.starts_with(char::is_alphabetic);
    let is_viziers =
        unit.starts_with('[') && !headings.name(field).contains('[') && headings.units.iter().any(is_bare);
    if is_viziers { quantity.parse(unit) } else { None }.or_else(|| quantity.parse_logarithm(unit))
}

/// Warns of a unit that is plainly meant as one, but is not known.
fn unit_size(headings: &Headings, field: usize, role: &Role, about: &mut About) -> Option<f64> {
    let (Role::Core(column) | Role::Member(_, column)) = *role else { return None };
    let (quantity, unit) = (quantity(column)?, headings.unit(field, column));
    let is_julian_date = column == Column::Time && headings.name(field).to_lowercase().contains("jd");
    let size = quantity.parse(unit).or_else(|| is_julian_date.then(|| Quantity::Time.parse("d")).flatten());
    let is_apart = headings.units.get(field).is_some_and(|own| own.trim() == unit);
    let is_meant = (is_apart || unit.contains(['(', '['])) && unit.contains(char::is_alphabetic);
    if size.is_none() && is_meant && !matches!(quantity, Quantity::Angle | Quantity::Time) {
        let (unit, name) = (text::quoted(unit.trim_matches([' ', '(', ')', '[', ']'])), column.name());
        about.stated.unknown_unit =
            about.stated.unknown_unit.filter(|&own| own == Quantity::Length).or(Some(quantity));
        let known = about.warnings.iter().any(|warning| warning.contains(&unit));
        about
            .warnings
            .extend((!known).then(|| format!("The unit {unit} of {name} is not known, and is ignored.")));
    }
    size
}
