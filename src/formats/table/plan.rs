//! What is done with each field of a table's rows.

use super::fields::{self, Decimal, Separator};
use super::shape::Shape;
use super::{extras, header};
use crate::bodies::Heading;
use crate::error::{Remedy, Result};
use crate::formats::assemble::TYPE_NAMES;
use crate::formats::columns::{Column, Columns};
use crate::formats::roles::Role;
use crate::formats::{About, Reading};
use crate::text;

/// The headings of names, the best first. A body goes by the best that it has.
const NAMES: [&str; 10] =
    ["proper", "proper_name", "name", "body", "planet", "label", "main_id", "bf", "gl", "id"];

/// A number is that of the column that it goes into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Use {
    Core(Column, usize),
    Extra(usize),
    Wanted(Heading, usize),
    Id,
    /// With its rank.
    Name(usize),
    /// The name of a type.
    Label,
    None,
}

pub(super) struct Plan {
    pub(super) separator: Separator,
    pub(super) decimal: Decimal,
    /// The usual number of fields.
    pub(super) width: usize,
    pub(super) columns: Columns,
    pub(super) uses: Vec<Use>,
    /// If every field is a number: whether each may be negative, and the byte after it.
    pub(super) plain: Option<Vec<(bool, u8)>>,
    /// Of the columns of numbers.
    pub(super) roles: Vec<Role>,
    /// The row above the first, which tables joined end to end repeat.
    pub(super) header: Vec<String>,
    pub(super) keeps_lines: bool,
    pub(super) has_ids: bool,
    pub(super) has_names: bool,
    pub(super) has_labels: bool,
}

impl Plan {
    /// `guess` are the columns that are usual in this kind of file.
    pub(super) fn new(
        text: &str,
        shape: &Shape<'_>,
        guess: Option<&str>,
        reading: &Reading<'_>,
        about: &mut About,
    ) -> Result<Self> {
        let preview = shape.preview();
        let (mut wanted, mut is_named) = (Vec::new(), false);
        let columns = match (reading.columns, guess) {
            (Some(list), _) => {
                let named = header::names(text, shape).and_then(|names| Columns::from_header(&names));
                is_named = named.is_some_and(|named| named.to_string() == list);
                Columns::parse(list)?
            }
            _ if !reading.wanted.is_empty() => {
                let columns: Columns;
                (columns, wanted) = extras::find(text, shape, reading.wanted, about)?;
                columns
            }
            (None, Some(guess)) => Columns::parse(guess).inspect(|columns| about.note_guess(columns))?,
            (None, None) => {
                let found = header::columns(text, shape, about);
                let columns: Columns;
                (columns, is_named) = found.map_err(|error| error.with(Remedy::Columns(preview.clone())))?;
                columns
            }
        };
        let headings = header::headings(text, shape);
        let with_units = header::with_units(text, shape, &headings);
        let with_units: Vec<&str> = with_units.iter().map(String::as_str).collect();
        about.stated.scales = columns.scales(&with_units);
        about.stated.sky_units = columns.sky_units(&with_units);
        about.warnings.extend(columns.mixed_units(&with_units));
        about.columns = Some(columns.to_string());
        about.preview = if is_named { Vec::new() } else { preview };
        if shape.decimal_in_doubt {
            about.assumed.push("Commas in numbers are decimal marks, not thousands.".to_owned());
        }

        let mut plan = Self {
            separator: shape.separator,
            decimal: shape.decimal,
            width: shape.width,
            uses: Vec::new(),
            plain: None,
            roles: Vec::new(),
            header: shape
                .above
                .last()
                .map_or(Vec::new(), |row| row.fields.iter().map(|&name| name.to_owned()).collect()),
            keeps_lines: !reading.wanted.is_empty(),
            has_ids: false,
            has_names: false,
            has_labels: false,
            columns,
        };
        for (field, role) in Role::of_fields(&plan.columns, &headings, shape.width.max(plan.columns.0.len()))
            .into_iter()
            .enumerate()
        {
            let usage = match (role, wanted.iter().find(|wanted| wanted.0 == field)) {
                (_, Some(&(_, heading))) => Use::Wanted(heading, plan.add(Role::extra(heading.name))),
                (Some(Role::Core(column)), _) => Use::Core(column, plan.add(Role::Core(column))),
                (Some(role), _) if !plan.keeps_lines => {
                    plan.other(role, headings.get(field).copied(), shape.filled(field))
                }
                _ => Use::None,
            };
            plan.uses.push(usage);
        }
        plan.plain = plan.plain_fields();
        Ok(plan)
    }

    fn plain_fields(&self) -> Option<Vec<(bool, u8)>> {
        let separator = if let Separator::Mark(mark) = self.separator { mark } else { b' ' };
        let field = |(usage, place): (&Use, usize)| {
            let end = if place == self.width { b'\n' } else { separator };
            match usage {
                Use::Core(column, _) => Some((column.least() < 0.0, end)),
                Use::Extra(_) => Some((true, end)),
                _ => None,
            }
        };
        let is_plain = !self.keeps_lines && self.uses.len() == self.width && separator != self.decimal.mark();
        self.uses.iter().zip(1..).map(field).collect::<Option<_>>().filter(|_| is_plain)
    }

    fn add(&mut self, role: Role) -> usize {
        self.roles.push(role);
        self.roles.len() - 1
    }

    /// The use of a field that is no part of the motion, by its heading and its first values.
    fn other(&mut self, role: Role, heading: Option<&str>, values: Vec<&str>) -> Use {
        let slug = text::slug(heading.unwrap_or_default());
        let is_text = 2 * values.iter().filter(|value| !fields::is_number(value)).count() > values.len();
        let is_like_name = slug.ends_with("name") || slug.ends_with("designation");
        let rank = NAMES
            .iter()
            .position(|&name| name == slug)
            .or((is_like_name || slug.is_empty()).then_some(NAMES.len()));
        let usage = match rank {
            _ if role == Role::Id && values.iter().all(|value| fields::id(value).is_some()) => Use::Id,
            Some(rank) if is_text || is_like_name || slug == "proper" => Use::Name(rank),
            _ if is_text && !self.has_labels && TYPE_NAMES.contains(&&*slug) => Use::Label,
            _ if is_text => Use::None,
            _ if role == Role::Id => Use::Extra(self.add(Role::extra("id_number"))),
            _ if slug.is_empty() && values.iter().all(|&value| value == "-1") => Use::None,
            _ => Use::Extra(self.add(role)),
        };
        self.has_ids |= usage == Use::Id;
        self.has_names |= matches!(usage, Use::Name(_));
        self.has_labels |= usage == Use::Label;
        usage
    }
}
