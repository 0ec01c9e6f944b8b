//! What each column of a file is used for.

use super::columns::{Column, Columns};
use crate::text;

/// Columns beyond these are not kept. Gaia's full table has 152.
pub(super) const MOST_EXTRAS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Core(Column),
    Id,
    Extra(String),
}

impl Role {
    pub(super) fn extra(heading: &str) -> Self {
        Self::Extra(text::slug(heading))
    }

    /// One for each of so many fields, whether it has a heading or not. No two are the same.
    pub(super) fn of_fields(columns: &Columns, headings: &[&str], width: usize) -> Vec<Option<Self>> {
        let (mut roles, mut extras) = (Vec::<Option<Self>>::new(), Vec::<String>::new());
        for field in 0..width {
            let slug = text::slug(headings.get(field).copied().unwrap_or_default());
            let is_id = ["id", "ids", "iord", "particle_id", "particle_ids", "source_id"].contains(&&*slug);
            roles.push(match columns.0.get(field).filter(|&&column| column != Column::Skipped) {
                Some(&column) => Some(Self::Core(column)),
                None if is_id && !roles.contains(&Some(Self::Id)) => Some(Self::Id),
                None if extras.len() == MOST_EXTRAS => None,
                None => {
                    let slug = if slug.is_empty() { format!("column_{}", field + 1) } else { slug };
                    extras.push(text::unique(&slug, |name| extras.iter().any(|taken| taken == name)));
                    extras.last().cloned().map(Self::Extra)
                }
            });
        }
        roles
    }
}
