//! A trajectory in wide form, whose rows each hold a time and several bodies: `t, x1, y1, x2, y2`.

use super::headings::{Headings, is_derived, recognize};
use super::{Column, POSITION};

/// A column that belongs to one body of a wide table.
pub(super) struct Member {
    pub(super) field: usize,
    /// The part of the heading that names the body, such as `1` or `Earth`.
    pub(super) body: String,
    pub(super) column: Column,
}

/// A heading's runs of letters and runs of digits, without a unit in brackets. A capital after a small
/// letter starts a new run, as in `xEarth`.
fn tokens(heading: &str) -> Vec<&str> {
    let name = heading.split(['(', '[', '{']).next().unwrap_or_default();
    let mut tokens = Vec::new();
    for mut word in name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        while let Some(first) = word.chars().next() {
            let is_end = |&(at, letter): &(usize, char)| {
                letter.is_ascii_digit() != first.is_ascii_digit()
                    || (letter.is_uppercase() && word[..at].ends_with(char::is_lowercase))
            };
            let end = word.char_indices().find(is_end).map_or(word.len(), |(at, _)| at);
            tokens.push(&word[..end]);
            word = &word[end..];
        }
    }
    tokens
}

/// Takes the column's name out of a heading such as `x1`, `v2x`, `Earth_vx` or `pos_x_moon`.
fn member(field: usize, heading: &str) -> Option<Member> {
    let tokens = tokens(heading);
    let is_part = |token: &&str| {
        let kinds = ["v", "vel", "velocity", "r", "pos", "position", "mass", "m"];
        kinds.contains(&token.to_lowercase().as_str())
            || recognize(token)
                .is_some_and(|found| matches!(found.column, Column::Position(_) | Column::Velocity(_)))
    };
    let (name, body): (Vec<&str>, Vec<&str>) = match tokens[..] {
        // In `xM`, the M is Mars or the Moon, and no mass.
        [name, "M"] if is_part(&name) => (vec![name], vec!["M"]),
        _ => tokens.iter().copied().partition(is_part),
    };
    let column = recognize(&name.join("_"))?.column;
    let is_own = !body.is_empty() && !body.iter().any(|word| is_derived(&word.to_lowercase()));
    (is_own && !matches!(column, Column::Color(_))).then(|| Member { field, body: body.join(" "), column })
}

/// The field of the time and the bodies' columns, if there are two bodies or more.
pub(super) fn members(headings: &Headings) -> Option<(usize, Vec<Member>)> {
    let names = || headings.names.iter().enumerate();
    let (time, _) =
        names().find(|(_, name)| recognize(name).is_some_and(|found| found.column == Column::Time))?;
    let has_plain_x =
        names().any(|(_, name)| tokens(name).iter().map(|token| token.to_lowercase()).eq(["x"]));
    let mut members: Vec<Member> = names().filter_map(|(field, name)| member(field, name)).collect();
    let bodies_with = |axis: Column| -> std::collections::HashSet<String> {
        members.iter().filter(|member| member.column == axis).map(|member| member.body.clone()).collect()
    };
    let placed = &bodies_with(POSITION[0]) & &bodies_with(POSITION[1]);
    members.retain(|member| placed.contains(&member.body));
    (placed.len() > 1 && !has_plain_x).then_some((time, members))
}
