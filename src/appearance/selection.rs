//! Which particles are shown, and which of them the viewer points at.

use super::params;
use super::snapshot::{ParticleAt, Snapshot};
use crate::base::bodies::{Kinds, Species};
use crate::base::params::{Settings, Value};
use crate::physics::particles::{Attributes, ID, TRACER_MASS};
use crate::view::look;
use crate::view::stars::StarLayer;
use crate::view::touch::{Cone, STAR};

/// Returns a function that says whether the particle with an index is shown. A row of a file has the switch of its
/// type. Other dark matter is shown on request, while it pulls.
pub(super) fn is_shown<'a, F: ParticleAt>(
    snapshot: &Snapshot<'a, F>,
    settings: &Settings,
) -> impl Fn(usize) -> bool + Copy + Sync + use<'a, F> {
    let (kinds, row) = (snapshot.table.map(|table| &table.details.kinds), snapshot.rows());
    let keys = kinds.map(params::keys).unwrap_or_default();
    let by_type: [bool; Kinds::MOST] = std::array::from_fn(|code| {
        keys.get(code).is_none_or(|[show, _]| settings.value(show) != Some(&Value::Flag(false)))
    });
    let shows_dark = settings.is_on(&look::HALO) && snapshot.attributes.get(&TRACER_MASS).is_empty();
    let species = snapshot.attributes.species();
    move |index| match kinds.zip(row(index)) {
        Some((kinds, row)) => by_type[usize::from(kinds.code(row))],
        None => shows_dark || species(index) != Species::DarkMatter,
    }
}

/// The ids of the shown particles in a cone, among those that have a glow. The first is the one that a click on
/// the cone's axis means: near the axis, and bright.
pub(crate) fn seen_in(
    snapshot: &Snapshot<'_, impl ParticleAt>,
    cone: &Cone,
    settings: &Settings,
) -> Vec<u32> {
    let (ids, is_shown) = (snapshot.attributes.get(&ID), is_shown(snapshot, settings));
    let doubt = |index: usize| {
        let off_axis = cone.off_axis(snapshot.body(index).position)?;
        Some((ids[index], (off_axis + 0.1) * (index as f64 + 100.0).sqrt()))
    };
    let shown = (0..ids.len().min(StarLayer::MOST_GLOWS)).filter(|&index| is_shown(index));
    let mut found: Vec<(u32, f64)> = shown.filter_map(doubt).collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found.into_iter().map(|(id, _)| id).collect()
}

/// The index of the particle whose orbit is shown.
pub(crate) fn chosen_star(attributes: &Attributes, settings: &Settings) -> Option<usize> {
    let id = settings.find(&STAR)?.checked_sub(1)?;
    attributes.get(&ID).iter().take(StarLayer::MOST_GLOWS).position(|&own| u64::from(own) == id)
}
