//! The particles that are drawn, in order of rank, each with its style. This is all of a frame that does not depend
//! on where the particles are, so it is kept until the particles or the look change.

use super::auto_exposure::AutoExposure;
use super::color_scale::ColorScale;
use super::decorations::{self, Carrier, Decorated};
use super::entry::Entry;
use super::file_galaxies::FileGalaxies;
use super::gas::{self, GasEntries, GasLook};
use super::params::{self, COLOR, HIGH, LOW, MAP, SIZE, STYLE};
use super::quantity::Quantity;
use super::snapshot::{ParticleAt, Snapshot};
use super::{SAMPLE, Style, natural, recolor, selection};
use crate::base::bodies::{Bodies, Species};
use crate::base::color::{self, Srgb};
use crate::base::params::{Settings, Value};
use crate::physics::particles::{Attributes, ID};
use crate::view::decoration::Lens;
use crate::view::frame::{Legend, Sampling};
use crate::view::look;
use crate::view::stars::{PointKind, StarLayer, Tint, fresh_stamp};
use crate::view::touch::{PAINT, paint};
use glam::DVec3;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// The weight of a painted star, and the share of theirs that the others keep.
const PAINTED_WEIGHTS: (f32, f32) = (2.2, 0.5);
/// The factor on the metered light of a file with galaxies, which makes up for their dust.
const GALAXY_LIGHT: f32 = 1.6;
/// The density maps are made from the dust among this many first particles.
const MAPPED: usize = 200_000;

/// The inputs of a list: the revisions of the bodies and of the reserve, whether gas has pressure, and the settings that
/// it depends on.
type Key = ([u64; 2], bool, Vec<Value>);

pub(super) struct DrawList {
    /// Absent if the list shows something that moves, and so suits only one frame.
    key: Option<Key>,
    /// A number that no other list has, and a [`StarLayer::tint_stamp`], which gas changes too.
    pub(super) stamp: u64,
    pub(super) tint_stamp: u64,
    pub(super) stars: Vec<Entry>,
    /// The drawn particles that are dust, or gas that carries some.
    pub(super) dust: Vec<Entry>,
    /// The dust that the density maps are made from.
    pub(super) mapped_dust: Vec<Entry>,
    /// Each star's id, if there is a table to look it up in.
    pub(super) ids: Arc<[u32]>,
    /// The number of stars, not counting dark matter that is shown only on request.
    pub(super) luminous: usize,
    /// The total light, over that which the appearance states.
    pub(super) light: f32,
    pub(super) substance: PointKind,
    /// The legend of a quantity that the tints show.
    pub(super) legend: Option<Legend>,
    pub(super) gas: GasEntries,
    pub(super) decorated: Decorated,
    pub(super) carriers: Vec<Carrier>,
    /// The indices of the black holes.
    pub(super) holes: Vec<usize>,
    pub(super) galaxies: Option<FileGalaxies>,
}

fn key(snapshot: &Snapshot<'_, impl ParticleAt>, settings: &Settings) -> Key {
    let specs = [
        COLOR.spec,
        MAP.spec,
        LOW.spec,
        HIGH.spec,
        SIZE.spec,
        STYLE.spec,
        look::HALO.spec,
        look::DETAIL.spec,
        PAINT.spec,
    ];
    let prefixes = specs.iter().map(|spec| spec.key).chain([look::SHOW, look::TINT]);
    let chosen =
        settings.iter().filter(|(spec, _)| prefixes.clone().any(|prefix| spec.key.starts_with(prefix)));
    let reserve = snapshot.reserve.map_or(0, |reserve| reserve.attributes.revision());
    (
        [snapshot.attributes.revision(), reserve],
        snapshot.has_pressure(),
        chosen.map(|(_, value)| value.clone()).collect(),
    )
}

impl DrawList {
    pub(super) fn suits(&self, snapshot: &Snapshot<'_, impl ParticleAt>, settings: &Settings) -> bool {
        self.key.as_ref().is_some_and(|own| *own == key(snapshot, settings))
    }

    /// The objects from `own_objects` on were thrown in. Distances are measured from `center`, and `zoom` is the
    /// instances' units in an internal length.
    pub(super) fn new(
        snapshot: &Snapshot<'_, impl ParticleAt>,
        exposure: Option<&AutoExposure>,
        (own_objects, center, zoom): (u8, DVec3, f32),
        sampling: &Sampling<'_>,
    ) -> Self {
        let (settings, attributes, row) = (sampling.settings, snapshot.attributes, snapshot.rows());
        let size = Quantity::chosen(&SIZE, settings, snapshot.table);
        let is_live = size.is_some_and(Quantity::is_live)
            || matches!(recolor::chosen(settings, snapshot), Some("density" | "age"));
        let len =
            attributes.len().min(if is_live { sampling.max_stars.max(100 * SAMPLE) } else { usize::MAX });
        let (style, is_shown) = (styles(attributes, snapshot), selection::is_shown(snapshot, settings));
        let shown = (0..len).filter(|&index| is_shown(index));
        let mut stars = Vec::with_capacity(len);
        stars.extend(shown.map(|index| Entry::new(index, style(index))));

        let substance = match snapshot.table {
            None => PointKind::Stars,
            Some(_) if settings.find(&STYLE) == Some("solid") => PointKind::Solid,
            Some(_) if exposure.is_some_and(|exposure| exposure.is_catalog) => PointKind::Catalog,
            Some(_) => PointKind::Sample,
        };
        let table_light = exposure.map_or(1.0, |exposure| {
            natural::restyle(&mut stars, snapshot, exposure, (substance, center), settings)
        });
        // Dark matter on request and thrown objects add their own light, and take none from the other stars.
        let is_luminous =
            |star: &&Entry| star.species() != Species::DarkMatter || row(star.index as usize).is_some();
        let luminous = || stars.par_iter().filter(is_luminous);
        let (own, luminous) =
            (luminous().filter(|star| star.object < own_objects).count(), luminous().count());
        let light = table_light * stars.len() as f32 / own.max(1) as f32;

        let strokes = settings.find(&PAINT).unwrap_or_default();
        // Decorations would falsify a color map, and hide paint.
        let is_natural = settings.get(&COLOR) == "natural";
        let is_decorated = settings.is_on(&look::DETAIL) && is_natural && strokes.is_empty();
        let may_have_galaxies = |table: &&Arc<Bodies>| {
            is_decorated
                && substance == PointKind::Sample
                && size.is_none()
                && !params::has_tinted_gas(&table.details.kinds, settings)
        };
        let galaxies = snapshot
            .table
            .filter(may_have_galaxies)
            .and_then(|_| FileGalaxies::find(&mut stars, snapshot, zoom));
        let light = light * if galaxies.is_some() { GALAXY_LIGHT } else { 1.0 };
        let is_decorated = is_decorated && (snapshot.table.is_none() || galaxies.is_some());
        let dusty = if snapshot.table.is_none() || galaxies.is_some() {
            Decorated::among(&stars)
        } else {
            Decorated::NONE
        };
        stars
            .par_iter_mut()
            .filter(|star| dusty.holds(star.object) && star.species() != Species::DarkMatter)
            .for_each(|star| star.tint.color = color::photographed(star.tint.color));
        let decorated = if is_decorated { dusty } else { Decorated::NONE };
        let carriers = decorations::carriers(&stars, attributes.get(&ID), decorated);
        // A scene's dark matter is there on request, and keeps its light.
        stars
            .par_iter_mut()
            .filter(|star| {
                decorated.holds(star.object) && (galaxies.is_some() || star.species() != Species::DarkMatter)
            })
            .for_each(|star| decorations::make_room(star, star.species()));
        let holes = stars.iter().filter(|star| star.species() == Species::BlackHole).take(Lens::MOST);
        let holes = holes.map(|hole| hole.index as usize).collect();

        // The dust of gas has no weight until it is styled.
        let is_dusty = |star: &&Entry| {
            star.species() == Species::Dust
                || (star.species() == Species::Gas && (snapshot.table.is_none() || galaxies.is_some()))
        };
        let dust: Vec<Entry> = stars
            .par_iter()
            .filter(is_dusty)
            .map(|&own| if own.species() == Species::Gas { Entry { weight: 0.0, ..own } } else { own })
            .collect();
        let dimming = apply_paint(&mut stars, attributes.get(&ID), &strokes, substance);
        let scale = ColorScale::chosen(snapshot, &stars, center, sampling, false);
        if let Some(scale) = &scale {
            stars.par_iter_mut().for_each(|star| {
                let index = star.index as usize;
                star.tint = scale.tint(star.tint, &snapshot.body(index), snapshot.table.zip(row(index)));
            });
        }
        let legend =
            scale.map(|scale| scale.legend).or_else(|| recolor::apply(&mut stars, snapshot, sampling, zoom));
        let ids = stars
            .iter()
            .filter(|_| snapshot.table.is_some())
            .map(|star| attributes.get(&ID)[star.index as usize]);
        let stamp = fresh_stamp();
        Self {
            key: (!is_live).then(|| key(snapshot, settings)),
            stamp,
            tint_stamp: stamp,
            gas: GasEntries::new(
                [&stars, &dust],
                attributes.get(&ID),
                GasLook { dimming, keeps_tints: !is_natural, is_decorated },
                galaxies.as_ref().map(|own| (own, zoom)),
            ),
            decorated,
            carriers,
            holes,
            ids: ids.collect(),
            mapped_dust: mapped_dust(snapshot),
            legend,
            galaxies,
            stars,
            dust,
            luminous,
            light,
            substance,
        }
    }

    /// The internal length in which the galaxies are of the usual size.
    pub(super) fn length(&self) -> f32 {
        self.galaxies.as_ref().map_or(1.0, |galaxies| galaxies.length)
    }

    pub(super) fn follow_gas(&mut self, snapshot: &Snapshot<'_, impl ParticleAt>) {
        if self.gas.restyle([&mut self.stars, &mut self.dust], snapshot.attributes, snapshot.gas) {
            self.tint_stamp = fresh_stamp();
        }
    }
}

/// Returns a function from a particle's index to its style. Stars that have formed count as gas, since they may turn
/// back into it.
fn styles<'a, F: ParticleAt>(
    attributes: &'a Attributes,
    snapshot: &Snapshot<'_, F>,
) -> impl Fn(usize) -> Style + use<'a, F> {
    let (stored, ids) = (Style::load(attributes), attributes.get(&ID));
    let has_no_density = !snapshot.has_pressure() && snapshot.table.is_none();
    move |index| match stored(index) {
        style if style.species == Species::Gas && has_no_density => gas::without_pressure(style, ids[index]),
        style if style.species == Species::FormedStar => Style { species: Species::Gas, ..style },
        style => style,
    }
}

fn mapped_dust(snapshot: &Snapshot<'_, impl ParticleAt>) -> Vec<Entry> {
    let sets = [snapshot.attributes].into_iter().chain(snapshot.reserve.map(|reserve| &reserve.attributes));
    let styles =
        sets.flat_map(|attributes| (0..attributes.len()).map(styles(attributes, snapshot))).take(MAPPED);
    let dust = styles.enumerate().filter(|(_, style)| style.species == Species::Dust && style.weight > 0.0);
    dust.map(|(index, style)| Entry::new(index, style)).collect()
}

/// Gives the painted stars their colors, and dims the others. Returns the share of their weights that those keep.
fn apply_paint(stars: &mut [Entry], ids: &[u32], strokes: &str, substance: PointKind) -> f32 {
    let colors: HashMap<u32, Srgb> = paint::painted(strokes).collect();
    if colors.is_empty() {
        return 1.0;
    }
    stars.par_iter_mut().filter(|star| star.species() != Species::Dust).for_each(|star| {
        let index = star.index as usize;
        match colors.get(&ids[index]).filter(|_| index < StarLayer::MOST_GLOWS) {
            // A solid point's weight is its size.
            color if substance == PointKind::Solid => star.tint.color = *color.unwrap_or(&star.tint.color),
            Some(&color) => {
                let tint = Tint { color, sparkle: 2 * Tint::PLAIN };
                *star = Entry {
                    tint,
                    weight: PAINTED_WEIGHTS.0,
                    spread: 14,
                    species: Species::Star as u8,
                    ..*star
                };
            }
            None => star.weight *= PAINTED_WEIGHTS.1,
        }
    });
    PAINTED_WEIGHTS.1
}
