//! Making a frame's instances from a draw list and the present positions. instances.wgsl does the same on a GPU.

use super::auto_exposure::AutoExposure;
use super::color_scale::ColorScale;
use super::decorations::{Activity, Carrier};
use super::density_map::DensityMap;
use super::draw_list::DrawList;
use super::entry::Entry;
use super::framing::Framing;
use super::snapshot::{ParticleAt, Snapshot};
use super::{black_holes, cusps, smoothing_length};
use crate::analysis::Nucleus;
use crate::base::bodies::Species;
use crate::physics::particles::Particle;
use crate::view::frame::{Frame, Sampling, Subject};
use crate::view::stars::{Instance, Lighting, PointKind, StarLayer, Tint, fresh_stamp};
use glam::Vec3;
use rayon::prelude::*;

/// Glows widen with the distance from the center, as particles thin out. This much is added to that distance, in
/// internal lengths.
const GLOW_CORE: f32 = 0.12;
/// No glow is narrower than this at the typical count. With few particles the limit rises, because narrow glows
/// would then be lone blobs and not clusters.
const LEAST_SPREAD: f32 = 0.0055;
/// No star of an arm has more weight than this at the typical count.
const BRIGHTEST_TYPICAL: f32 = 60.0;
/// The largest overdensity that still makes a difference.
const SATURATED_DENSITY: f32 = 3.0;
/// A narrow glow is a single cloud or cluster and not a sample. In a tidal tail it grows no larger beyond this many
/// internal lengths for each thousandth of its spread, or beyond one.
const FARTHEST_PER_SPREAD: f32 = 0.125;
const STARS_PER_TASK: usize = 8192;

/// A particle's light at this overdensity of dust. It has no branches, since species come in no order.
#[inline]
fn light(entry: &Entry, density: f32) -> f32 {
    // Each row is a light of the species' own, and the factors on its weight: constant, square and cube.
    const BY_SPECIES: [[f32; 4]; Species::ALL.len()] = {
        let mut table = [[0.0, 1.0, 0.0, 0.0]; Species::ALL.len()];
        table[Species::YoungStar as usize] = [0.0, 0.1, 0.42, 0.0];
        table[Species::Nebula as usize] = [0.0, 0.0, 0.0, 0.2];
        table[Species::Dust as usize] = [0.25, 0.0, 0.0, 0.0];
        table
    };
    let [own, constant, square, cube] = BY_SPECIES[entry.species() as usize];
    own + entry.weight * (constant + density * density * (square + density * cube))
}

/// All that a frame's instances depend on besides the particles, in internal units.
pub(super) struct InstanceSource<'a> {
    pub(super) list: &'a DrawList,
    /// How many of the list's stars and dust are drawn.
    pub(super) star_count: usize,
    pub(super) dust_count: usize,
    pub(super) center: Vec3,
    /// The instances' units in an internal length.
    pub(super) zoom: f32,
    /// The objects' nuclei, with positions relative to the center.
    pub(super) nuclei: Vec<Nucleus>,
    /// Whether the objects can be torn apart, so that their outskirts matter.
    pub(super) has_tails: bool,
    pub(super) glow_core: f32,
    pub(super) least_spread: f32,
    pub(super) brightest: f32,
    pub(super) dust_widening: f32,
    /// The scale of a quantity that changes as the particles move.
    pub(super) color_scale: Option<ColorScale>,
    /// The velocity of what the camera follows.
    pub(super) rest_velocity: Vec3,
}

impl<'a> InstanceSource<'a> {
    /// Also brings the `kept` list up to date, and fills in all of the frame but its instances.
    pub(super) fn new(
        snapshot: &Snapshot<'_, impl ParticleAt>,
        (framing, lighting, exposure): (&Framing, Lighting, Option<&AutoExposure>),
        kept: &'a mut Option<DrawList>,
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) -> Self {
        let (settings, own_objects) = (sampling.settings, framing.own_objects());
        let zoom = framing.unit.recip() as f32;
        let mut nuclei = framing.apply(snapshot, frame);
        kept.take_if(|list| !list.suits(snapshot, settings));
        let list = kept.get_or_insert_with(|| {
            DrawList::new(snapshot, exposure, (own_objects, frame.center, zoom), sampling)
        });
        list.follow_gas(snapshot);
        let color_scale = ColorScale::chosen(snapshot, &list.stars, frame.center, sampling, true);
        framing.aim(snapshot, &nuclei, settings, frame);
        nuclei.extend(list.galaxies.iter().flat_map(|galaxies| galaxies.nuclei(&list.stars, snapshot)));
        let center = snapshot.scale.internal_position(frame.center);
        nuclei.iter_mut().for_each(|nucleus| nucleus.center -= center);

        frame.stars.lighting = Lighting { total: lighting.total * list.light, ..lighting };
        frame.legend = color_scale.as_ref().map(|scale| scale.legend).or(list.legend);
        frame.stars.tint_stamp = if color_scale.is_some() { fresh_stamp() } else { list.tint_stamp };
        (frame.stars.instance_stamp, frame.stars.list_stamp) = (Some(fresh_stamp()), list.stamp);
        (frame.stars.substance, frame.subject) = (list.substance, None);

        let star_count = list.stars.len().min(sampling.max_stars);
        let end = list.stars.get(star_count).map_or(u32::MAX, |star| star.index);
        let (sparseness, has_tails) =
            ((StarLayer::TYPICAL_COUNT as f32 / list.luminous.max(1) as f32).cbrt(), snapshot.objects > 0);
        let has_arms = lighting.ranked && (lighting.flat || has_tails);
        Self {
            list,
            star_count,
            // Dust would falsify a color map.
            dust_count: if frame.legend.is_some() {
                0
            } else {
                list.dust.partition_point(|dust| dust.index < end)
            },
            center,
            zoom,
            rest_velocity: Nucleus::mean(&nuclei[..own_objects.into()], |nucleus| nucleus.velocity),
            nuclei,
            has_tails,
            glow_core: GLOW_CORE * list.length(),
            least_spread: LEAST_SPREAD * sparseness.min(4.0),
            // A few bright young stars must not stand in for a whole arm.
            brightest: if has_arms { (BRIGHTEST_TYPICAL / sparseness.powi(2)).max(2.0) } else { f32::MAX },
            dust_widening: sparseness.max(1.0).sqrt(),
            color_scale,
        }
    }

    #[inline]
    pub(super) fn object_of(&self, entry: &Entry) -> usize {
        usize::from(entry.object).min(self.nuclei.len() - 1)
    }

    /// A map for each object. `position` gives the position of each of the list's mapped dust, from the center.
    pub(super) fn density_maps(&self, position: impl Fn(usize) -> Vec3 + Sync) -> Vec<DensityMap> {
        let dust = &self.list.mapped_dust;
        let map_of = |(object, nucleus): (usize, &Nucleus)| {
            let own = (0..dust.len()).filter(|&number| self.object_of(&dust[number]) == object);
            DensityMap::measure(nucleus, own.map(&position), self.has_tails)
        };
        self.nuclei.par_iter().enumerate().map(map_of).collect()
    }

    #[inline(always)]
    fn density(&self, maps: &[DensityMap], entry: &Entry, position: Vec3) -> f32 {
        maps[self.object_of(entry)].at(position.into()).min(SATURATED_DENSITY)
    }

    /// Fills the frame's decorations and lenses, which need only the first bodies.
    pub(super) fn decorate(
        &self,
        snapshot: &Snapshot<'_, impl ParticleAt>,
        maps: &[DensityMap],
        layer: &mut StarLayer,
    ) {
        let centered = |index: usize| {
            let body = (snapshot.particle)(index);
            Particle { position: body.position - self.center, ..body }
        };
        let place = |carrier: &Carrier| {
            let (entry, mut body) = (&carrier.entry, centered(carrier.entry.index as usize));
            // A pattern lies along the velocity, which must therefore not jump at the end of a step.
            body.velocity -= snapshot
                .gas
                .map_or(Vec3::ZERO, |moment| moment.gas.acceleration_of(entry.index) * moment.lags[0]);
            let activity = if entry.species() == Species::Gas {
                self.list.gas.activities[carrier.rank]
            } else {
                let density = self.density(maps, entry, body.position);
                let light = light(entry, density).min(self.brightest);
                Activity {
                    dust: entry.weight * (0.25 + density * (0.25 + 0.15 * density)),
                    young: light / 3.0,
                    nebula: light / 3.0,
                    color: Vec3::ONE,
                }
            };
            carrier.place(
                body,
                &self.nuclei[self.object_of(entry)],
                activity,
                [self.list.length(), self.zoom],
            )
        };
        self.list.carriers.par_iter().with_min_len(1024).map(place).collect_into_vec(&mut layer.decorations);
        let galaxies = (0..).zip(&self.nuclei).filter(|&(object, _)| self.list.decorated.holds(object));
        layer.decorations.extend(galaxies.map(|(object, nucleus)| {
            let position = |star: &Entry| centered(star.index as usize).position;
            cusps::cusp(
                (object, nucleus.center),
                (&self.list.stars, position),
                [self.list.length(), self.zoom],
            )
        }));
        layer.lenses.clear();
        for &index in &self.list.holes {
            let body =
                |index: usize| Particle { position: centered(index).position * self.zoom, ..centered(index) };
            black_holes::add(index, (snapshot.attributes.len(), body), &self.list.dust, layer);
        }
    }

    #[inline(always)]
    fn instance(&self, entry: &Entry, position: Vec3, weight: f32, widening: f32) -> Instance {
        let distance = position.distance(self.nuclei[self.object_of(entry)].center);
        let farthest = (f32::from(entry.spread) * FARTHEST_PER_SPREAD).max(1.0);
        let distance = if self.has_tails { distance.min(farthest) } else { distance };
        let size = (f32::from(entry.spread) * 1e-3).max(self.least_spread) * (distance + self.glow_core);
        Instance::new(position * self.zoom, weight, widening * size * self.zoom)
    }

    pub(super) fn fill(&self, snapshot: &Snapshot<'_, impl ParticleAt>, frame: &mut Frame) {
        let (list, row) = (self.list, snapshot.rows());
        let position_of = |entry: &Entry| (snapshot.particle)(entry.index as usize).position - self.center;
        let maps = self.density_maps(|number| {
            let dust = &list.mapped_dust[number];
            match snapshot.reserve.zip((dust.index as usize).checked_sub(snapshot.attributes.len())) {
                Some((reserve, index)) => reserve.get(index).earlier(snapshot.lag).position - self.center,
                None => position_of(dust),
            }
        });
        let density = |entry: &Entry, position: Vec3| self.density(&maps, entry, position);
        self.decorate(snapshot, &maps, &mut frame.stars);

        // Each part also returns its stars' speeds, if the frame has a table for the tooltip.
        let fill_part = |((stars, tints), entries): ((&mut [Instance], &mut [Tint]), &[Entry])| {
            // Species come in no order, so the few stars that need the density are listed, and not branched on.
            let (mut sensitive, mut listed, mut speeds) = ([0u16; STARS_PER_TASK], 0, Vec::new());
            for (number, ((star, tint), entry)) in stars.iter_mut().zip(tints).zip(entries).enumerate() {
                let (index, weight) = (entry.index as usize, light(entry, 0.0).min(self.brightest));
                let particle = (snapshot.particle)(index);
                (*star, *tint) =
                    (self.instance(entry, particle.position - self.center, weight, 1.0), entry.tint);
                if let Some(scale) = &self.color_scale {
                    *tint = scale.tint(
                        entry.tint,
                        &snapshot.scale.world(particle),
                        snapshot.table.zip(row(index)),
                    );
                }
                if snapshot.table.is_some() {
                    speeds.push(snapshot.scale.world(particle).velocity.length() as f32);
                }
                sensitive[listed] = number as u16;
                listed += usize::from(matches!(entry.species(), Species::YoungStar | Species::Nebula));
            }
            for number in sensitive[..listed].iter().map(|&number| usize::from(number)) {
                let (entry, star) = (&entries[number], &mut stars[number]);
                let weight = light(entry, density(entry, Vec3::from(star.position) * self.zoom.recip()));
                *star = Instance::new(star.position.into(), weight.min(self.brightest), star.unpacked().1);
            }
            speeds
        };
        frame.stars.resident = None;
        frame.stars.instances.resize(self.star_count, Instance::default());
        frame.stars.tints.resize(self.star_count, Tint::default());
        let parts = frame
            .stars
            .instances
            .par_chunks_mut(STARS_PER_TASK)
            .zip(frame.stars.tints.par_chunks_mut(STARS_PER_TASK));
        let speeds: Vec<Vec<f32>> = parts.zip(list.stars.par_chunks(STARS_PER_TASK)).map(fill_part).collect();
        frame.subject = snapshot.table.map(|table| Subject {
            bodies: table.clone(),
            rows: list.ids.clone(),
            speeds: speeds.concat(),
        });
        if list.substance != PointKind::Stars {
            smoothing_length::resize(&mut frame.stars.instances, &list.stars, list.substance);
        }

        let puffs = list.dust[..self.dust_count].par_iter().with_min_len(STARS_PER_TASK).map(|dust| {
            let position = position_of(dust);
            self.instance(
                dust,
                position,
                dust.weight * (0.5 + 0.3 * density(dust, position)),
                self.dust_widening,
            )
        });
        puffs.collect_into_vec(&mut frame.stars.dust);
    }
}
