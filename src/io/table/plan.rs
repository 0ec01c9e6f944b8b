//! The plan for parsing a table's rows: the use of each field.

use super::fields::{self, Separator};
use super::header::{self, Header};
use super::shape::Shape;
use super::wanted;
use crate::base::bodies::{Heading, Names, Numbers};
use crate::base::error::{Remedy, Result};
use crate::io::assemble::{is_name, sexagesimal};
use crate::io::columns::{Column, Columns, Headings, Role, Schema, Sky};
use crate::io::text::Decimal;
use crate::io::values::Values;
use crate::io::{About, Reading};

/// An integer of this many digits may well be followed by one that an f64 would round.
const LONG_INTEGER: usize = 10;

/// The use of one field. Each number is the index of the column that the field goes into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Use {
    /// A number without which the row is left out.
    Required(Column, usize),
    /// A number that may be missing.
    Optional(Column, usize),
    /// A number of no meaning to the physics, in whose place there may be anything.
    Extra(usize),
    Wanted(Heading, usize),
    /// Text, or an integer that must stay exact.
    Cell(usize),
    None,
}

/// A row in which every field is a number.
pub(super) struct PlainRow {
    /// For each field, whether it may be negative, and the byte that follows it.
    pub(super) fields: Vec<(bool, u8)>,
    /// Whether the row then ends in the 0 that stands under our metadata line.
    pub(super) has_filler: bool,
}

pub(super) struct RowLayout {
    pub(super) separator: Separator,
    pub(super) decimal: Decimal,
    /// The usual number of fields.
    pub(super) width: usize,
    pub(super) schema: Schema,
    pub(super) uses: Vec<Use>,
    pub(super) plain: Option<PlainRow>,
    pub(super) number_roles: Vec<Role>,
    /// The role of each extra column, and whether it starts as a column of integers.
    pub(super) cell_roles: Vec<(Role, bool)>,
    pub(super) keeps_lines: bool,
    /// The row above the first, which tables joined end to end repeat.
    header: Vec<String>,
}

impl RowLayout {
    /// The format may know the `headings`, or the columns that are `usual`.
    pub(super) fn new(
        text: &str,
        shape: &Shape<'_>,
        (headings, usual): (Option<Headings>, Option<&str>),
        reading: &Reading<'_>,
        about: &mut About,
    ) -> Result<Self> {
        let header = headings.map(Header::known).or_else(|| Header::find(text, shape));
        let (mut wanted, preview) = (Vec::new(), shape.preview());
        let titles =
            header.as_ref().map_or_else(|| header::other_headings(shape), |header| header.headings.clone());
        let of_columns = |columns: Columns, about: &mut About| {
            let width = shape.width.max(titles.names.len()).max(columns.0.len());
            Schema::new(columns, &titles, width, about)
        };
        let schema = match (reading.columns, usual) {
            (Some(list), _) => Schema { is_certain: true, ..of_columns(Columns::parse(list)?, about) },
            _ if !reading.wanted.is_empty() => {
                let columns: Columns;
                (columns, wanted) = wanted::find(header.as_ref(), shape, reading.wanted, about)?;
                of_columns(columns, about)
            }
            (None, Some(usual)) => {
                of_columns(Columns::parse(usual).inspect(|own| about.note_guess(own))?, about)
            }
            (None, None) => match &header {
                Some(header) => header.schema(shape, about),
                None => header::guess(text, shape, about).map(|columns| of_columns(columns, about)),
            }
            .map_err(|error| error.with(Remedy::Columns(preview.clone())))?,
        };
        let is_named = header.is_some_and(|header| {
            header.is_a_row
                && header.headings.columns().is_none_or(|named| about.columns == Some(named.to_string()))
        });
        about.preview = if is_named { Vec::new() } else { preview };
        if shape.decimal_in_doubt {
            about.assumed.push("Commas in numbers are decimal marks, not thousands.".to_owned());
        }

        let mut plan = Self {
            separator: shape.separator,
            decimal: shape.decimal,
            width: shape.width,
            schema,
            uses: Vec::new(),
            plain: None,
            number_roles: Vec::new(),
            cell_roles: Vec::new(),
            keeps_lines: !reading.wanted.is_empty(),
            header: shape.above.last().map_or(Vec::new(), |row| Headings::of(&row.fields).names),
        };
        for (field, role) in plan.schema.roles.clone().into_iter().enumerate() {
            let usage = match (role, wanted.iter().find(|wanted| wanted.0 == field)) {
                (_, Some(&(_, heading))) => Use::Wanted(heading, plan.add_numbers(Role::extra(heading.name))),
                (Some(Role::Core(column)), _) => plan.core(column, &shape.filled(field)),
                (Some(role @ Role::Member(_, column)), _) => Use::Optional(column, plan.add_numbers(role)),
                (Some(role), _) if !plan.keeps_lines => {
                    plan.other(role, titles.name(field), &shape.filled(field))
                }
                _ => Use::None,
            };
            plan.uses.push(usage);
        }
        plan.plain = plan.plain_row();
        Ok(plan)
    }

    pub(super) fn is_header(&self, fields: &[&str]) -> bool {
        fields == self.header
    }

    pub(super) fn empty_cells(&self) -> Vec<Values> {
        let empty = |&(_, is_integer): &(Role, bool)| match is_integer {
            true => Values::Numbers(Numbers::U64(Vec::new())),
            false => Values::Text(Names::default()),
        };
        self.cell_roles.iter().map(empty).collect()
    }

    fn plain_row(&self) -> Option<PlainRow> {
        let separator = if let Separator::Mark(mark) = self.separator { mark } else { b' ' };
        let field = |(usage, place): (&Use, usize)| {
            let end = if place == self.width { b'\n' } else { separator };
            match usage {
                Use::Required(column, _) | Use::Optional(column, _) => Some((column.least() < 0.0, end)),
                Use::Extra(_) => Some((true, end)),
                _ => None,
            }
        };
        let has_filler = self.schema.roles.last() == Some(&None);
        let uses = &self.uses[..self.uses.len() - usize::from(has_filler)];
        let is_plain = !self.keeps_lines && self.uses.len() == self.width && separator != self.decimal.mark();
        Some(PlainRow {
            fields: uses.iter().zip(1..).map(field).collect::<Option<_>>().filter(|_| is_plain)?,
            has_filler,
        })
    }

    fn add_numbers(&mut self, role: Role) -> usize {
        self.number_roles.push(role);
        self.number_roles.len() - 1
    }

    fn add_cells(&mut self, role: Role, is_integer: bool) -> Use {
        self.cell_roles.push((role, is_integer));
        Use::Cell(self.cell_roles.len() - 1)
    }

    /// The use of a field that is a column of a body, by its first values.
    fn core(&mut self, column: Column, values: &[&str]) -> Use {
        let role = Role::Core(column);
        let words = values.iter().filter(|value| !fields::is_number(value));
        match column {
            Column::Sky(Sky::Ra | Sky::Dec | Sky::L | Sky::B)
                if words.clone().any(|word| sexagesimal(word).is_some()) =>
            {
                self.add_cells(role, false)
            }
            Column::Sky(Sky::Ra | Sky::Dec | Sky::L | Sky::B) => {
                Use::Required(column, self.add_numbers(role))
            }
            Column::Time if 2 * words.count() > values.len() => self.add_cells(role, false),
            // Catalogs know these of only some stars.
            Column::Sky(_) | Column::Time => Use::Optional(column, self.add_numbers(role)),
            Column::Mass if self.schema.columns.is_on_the_sky() => {
                Use::Optional(column, self.add_numbers(role))
            }
            _ => Use::Required(column, self.add_numbers(role)),
        }
    }

    /// The use of any other field, by its heading and its first values.
    fn other(&mut self, role: Role, heading: &str, values: &[&str]) -> Use {
        let name = if let Role::Extra(name) = &role { name } else { "" };
        let is_text = 2 * values.iter().filter(|value| !fields::is_number(value)).count() > values.len();
        let digits: Option<Vec<&str>> = values.iter().map(|value| fields::integer_digits(value)).collect();
        let any = |test: fn(&str) -> bool| digits.iter().flatten().any(|digits| test(digits));
        let is_like_an_id = name.ends_with("id") || name.contains("gaia") || name.contains("source");
        if heading.is_empty() && values.iter().all(|&value| value == "-1") && !values.is_empty() {
            Use::None
        } else if role == Role::Id && values.iter().all(|value| fields::id(value).is_some()) {
            self.add_cells(role, true)
        } else if values.is_empty()
            || is_text
            || is_name(name)
            || any(|digits| digits.len() > 1 && digits.starts_with('0'))
        {
            self.add_cells(role, false)
        } else if any(|digits| digits.len() >= LONG_INTEGER) || (digits.is_some() && is_like_an_id) {
            self.add_cells(role, true)
        } else {
            Use::Extra(self.add_numbers(role))
        }
    }
}
