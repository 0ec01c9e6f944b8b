//! Finding the bodies' names and types among a file's other columns.

use crate::base::bodies::{Details, Kinds, Names, TextColumn};

/// The column of Gadget's particle types, in a format that has no groups for them.
pub(in crate::io) const PART_TYPE: &str = "part_type";
/// Columns that sort bodies into types.
const TYPES: &str = "part_type type kind ptype particle_type class classification label species element \
                     component group";
/// Columns of names, the best first. A body goes by the best name that it has.
const NAMES: [&str; 12] = [
    "proper",
    "proper_name",
    "name",
    "names",
    "body",
    "planet",
    "object",
    "label",
    "main_id",
    "bf",
    "gl",
    "id",
];

/// Whether a column holds names even if those look like numbers.
pub(in crate::io) fn is_name(slug: &str) -> bool {
    slug.ends_with("name") || slug.ends_with("designation") || slug == "proper"
}

fn name_rank(column: &TextColumn) -> Option<usize> {
    let is_unnamed = column.name.strip_prefix("column_").is_some_and(|number| number.parse::<u32>().is_ok());
    let rank = NAMES.iter().position(|&name| name == column.name);
    rank.or((is_name(&column.name) || is_unnamed).then_some(NAMES.len()))
}

pub(super) fn find_names_and_kinds(details: &mut Details) {
    find_names(details);
    if let Some(codes) = details.extra(PART_TYPE).filter(|codes| codes.all(is_gadget_type)) {
        details.kinds = Kinds::of_gadget(codes.iter().map(|code| code as u8).collect());
        details.take_extra(PART_TYPE);
    }
    if details.kinds.codes.is_empty() || is_placeholder(&details.kinds) {
        find_kinds(details);
    }
}

fn is_gadget_type(code: f64) -> bool {
    code.fract() == 0.0 && (0.0..Kinds::MOST as f64).contains(&code)
}

/// Whether all are of the type that bodies with no Gadget type get in a snapshot.
fn is_placeholder(kinds: &Kinds) -> bool {
    kinds.codes.iter().all(|&code| code == Kinds::HALO)
}

fn find_names(details: &mut Details) {
    let mut ranked: Vec<(usize, usize)> = details
        .texts
        .iter()
        .enumerate()
        .filter_map(|(index, text)| Some((name_rank(text)?, index)))
        .collect();
    ranked.sort_unstable();
    match ranked[..] {
        [] => {}
        [(_, only)] => details.names = details.texts.remove(only).values,
        [(_, first), ..] => {
            let best = |row: usize| {
                let mut names = ranked.iter().map(|&(_, index)| details.texts[index].values.get(row));
                names.find(|name| !name.is_empty()).unwrap_or_default()
            };
            let names: Names = (0..details.texts[first].values.len()).map(best).collect();
            details.texts.retain(|text| text.values != names);
            details.names = names;
        }
    }
}

fn find_kinds(details: &mut Details) {
    if let Some(index) = details.texts.iter().position(|text| TYPES.split(' ').any(|name| name == text.name))
    {
        let name = |&label: &&str| if label.is_empty() { "other" } else { label }.to_owned();
        match Kinds::of_labels(details.texts[index].values.iter(), name) {
            Some(kinds) => (details.kinds, _) = (kinds, details.texts.remove(index)),
            // Too many labels for types can still tell the bodies apart.
            None if details.names.is_empty() => details.names = details.texts[index].values.clone(),
            None => {}
        }
    }
    let numbered = |name: &str| {
        let values = details.extra(name).filter(|values| values.all(|value| value.fract() == 0.0))?;
        Kinds::of_labels(values.iter(), |value| format!("{name} {value}"))
            .filter(|kinds| kinds.names.len() > 1)
    };
    if details.kinds.codes.is_empty() {
        details.kinds = TYPES.split(' ').find_map(numbered).unwrap_or_default();
    }
}
