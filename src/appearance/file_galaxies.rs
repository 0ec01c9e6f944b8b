//! Finding the galaxies in a file of stars and gas, so that they can be drawn as a generated scene's are.

use super::SAMPLE;
use super::decorations::CARRYING;
use super::entry::Entry;
use super::snapshot::{ParticleAt, Snapshot};
use crate::analysis::Nucleus;
use crate::base::bodies::{Ranked, Species};
use crate::base::objects::MOST_OBJECTS;
use crate::physics::particles::Particle;
use crate::physics::spatial::neighbor_distances;
use glam::Vec3;

const MOST_GALAXIES: usize = 4;
/// A second nucleus is at least this far from the others, in the instances' units, and its stars at most so many times
/// as far apart as those of the first.
const LEAST_GAP: f32 = 0.25;
const MOST_SPACING: f32 = 3.0;
/// The median distance of a generated galaxy's cold gas from its nucleus.
const USUAL_RADIUS: f32 = 0.8;

pub(super) struct FileGalaxies {
    /// The objects that the entries were given.
    objects: std::ops::Range<u8>,
    /// The internal length in which the galaxies are as large as generated ones.
    pub(super) length: f32,
    /// The density at each star of the list that is gas, over the median.
    pub(super) densities: Vec<f32>,
}

impl FileGalaxies {
    /// Gives each entry that is not of a thrown object the object of the nearest nucleus. `zoom` is the instances' units
    /// in an internal length. Returns `None` if there are too few stars or too little gas.
    pub(super) fn find(
        stars: &mut [Entry],
        snapshot: &Snapshot<'_, impl ParticleAt>,
        zoom: f32,
    ) -> Option<Self> {
        let position = |star: &Entry| (snapshot.particle)(star.index as usize).position;
        let [of_stars, of_gas] = [[Species::Star, Species::BulgeStar], [Species::Gas; 2]].map(|class| {
            Vec::from_iter((0..stars.len()).filter(|&rank| class.contains(&stars[rank].species())))
        });
        if of_stars.len().min(of_gas.len()) < 100 {
            return None;
        }
        let spacings = |ranks: &[usize]| {
            neighbor_distances(&Vec::from_iter(ranks.iter().map(|&rank| position(&stars[rank]) * zoom)), &[])
        };
        let first = snapshot.objects.max(1);
        let sample = &of_stars[..of_stars.len().min(2 * SAMPLE)];
        let mut by_spacing = Vec::from_iter(
            spacings(sample).into_iter().zip(sample.iter().map(|&rank| position(&stars[rank]))),
        );
        by_spacing.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut centers, most) =
            (Vec::<Vec3>::new(), MOST_GALAXIES.min(MOST_OBJECTS.saturating_sub(first.into())));
        // A peak has no denser star within the gap.
        for (number, &(_, own)) in
            by_spacing.iter().enumerate().take_while(|(_, own)| own.0 <= MOST_SPACING * by_spacing[0].0)
        {
            if centers.len() < most
                && by_spacing[..number].iter().all(|other| other.1.distance(own) * zoom > LEAST_GAP)
            {
                centers.push(own);
            }
        }
        let nearest = |own: Vec3| {
            (0..centers.len()).min_by(|&a, &b| centers[a].distance(own).total_cmp(&centers[b].distance(own)))
        };
        nearest(Vec3::ZERO)?;

        let (gaps, mut densities) = (spacings(&of_gas), vec![0.0; stars.len()]);
        let usual = Ranked::new(gaps.iter().take(SAMPLE).map(|&gap| gap.into())).at(0.5) as f32;
        of_gas
            .iter()
            .zip(&gaps)
            .for_each(|(&rank, gap)| densities[rank] = (usual / gap.max(0.1 * usual).max(1e-9)).powi(3));
        let dense = of_gas
            .iter()
            .filter(|&&rank| densities[rank] >= 0.3)
            .take(SAMPLE)
            .map(|&rank| position(&stars[rank]));
        let radius = Ranked::new(dense.filter_map(|own| Some(centers[nearest(own)?].distance(own).into())))
            .at(0.5) as f32;
        for star in stars.iter_mut().filter(|star| star.object == 0) {
            star.object = first + nearest(position(star))? as u8;
        }
        Some(Self {
            objects: first..first + centers.len() as u8,
            length: (radius / USUAL_RADIUS).max(1e-3 / zoom),
            densities,
        })
    }

    pub(super) fn count(&self) -> usize {
        self.objects.len()
    }

    /// The nuclei as they are now.
    pub(super) fn nuclei(&self, stars: &[Entry], snapshot: &Snapshot<'_, impl ParticleAt>) -> Vec<Nucleus> {
        let nucleus = |object: u8| {
            let first = stars.iter().take_while(|star| (star.index as usize) < CARRYING);
            let own = first
                .filter(|star| star.object == object && star.species() != Species::DarkMatter)
                .take(SAMPLE);
            let bodies = own.map(|star| (snapshot.particle)(star.index as usize));
            let mut nucleus = Nucleus::of(&Vec::from_iter(
                bodies.map(|own| Particle { position: own.position / self.length, ..own }),
            ));
            nucleus.center *= self.length;
            nucleus
        };
        self.objects.clone().map(nucleus).collect()
    }
}
