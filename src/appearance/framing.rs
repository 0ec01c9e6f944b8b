//! The center of a frame, and the radius that it takes in.

use super::SAMPLE;
use super::auto_exposure::{self, AutoExposure};
use super::selection;
use super::snapshot::{ParticleAt, Snapshot};
use crate::analysis::Nucleus;
use crate::base::bodies::{self, Body, Ranked, Species};
use crate::base::params::Settings;
use crate::physics::Scale;
use crate::physics::particles::OBJECT;
use crate::view::frame::{Frame, Label};
use crate::view::look::FOLLOW;
use crate::view::touch::RIDE;
use glam::DVec3;

/// The view widens for stars up to this many of a scene's radii beyond its galaxies.
const FOLLOWED_RADII: f64 = 4.0;
/// The outline is sampled from this many first particles.
const OUTLINED: usize = 6000;
/// Names fade as two galaxies close from the second of these gaps to the first, in internal lengths.
const NAMED_GAPS: (f64, f64) = (6.0, 10.0);

/// The least and greatest apparent scale after a gentle change of G, and the true factor at which the apparent one
/// reaches 3/4 of its limit, in the logarithm.
const APPARENT_SWELLS: ([f64; 2], f64) = ([0.56, 1.3], 9.0);

/// The sizes that a scene of whole galaxies states for its framing.
#[derive(Clone, Copy)]
pub(crate) struct Galaxies {
    pub(crate) count: u8,
    /// A name for each, or for none, with how far below the galaxy to write it, in internal lengths.
    pub(crate) names: &'static [(&'static str, f64)],
    /// The view widens to this many times the stars' root-mean-square distance from the middle.
    pub(crate) framed_spread: f64,
    /// The view stays within this radius, in internal lengths.
    pub(crate) widest: f64,
}

/// What the camera follows.
enum Target {
    /// The bulk of the framed particles, by mass.
    Mass,
    /// The same, where a heavy particle counts no more than any other.
    Light,
    Galaxies(Galaxies),
    Point(DVec3),
    /// The origin of the internal units.
    Origin,
}

pub(super) struct Framing {
    target: Target,
    /// The class of particle that the view is fitted to, or `None` for all.
    class: Option<Species>,
    /// The radius that fills the view, and the unit of the instances, in internal lengths.
    radius: f64,
    pub(super) unit: f64,
    /// An internal length at the start. A gentle change of G changes it.
    home_length: f64,
}

/// How many times as large a scene looks, when a gentle change of G has made it so many times as large. The view follows
/// the rest of the change, so that the scene neither becomes a dot nor leaves the picture.
fn apparent_swell(apparent_scale: f64) -> f64 {
    let ([smallest, largest], scale) = APPARENT_SWELLS;
    (if apparent_scale < 1.0 { smallest } else { largest }).powf(apparent_scale.log(scale).abs().tanh())
}

impl Framing {
    pub(super) fn of_scene(galaxies: Option<Galaxies>, radius: f64, home_length: f64) -> Self {
        let target = galaxies.map_or(Target::Mass, Target::Galaxies);
        Self { target, class: Some(Species::Star), radius, unit: 1.0, home_length }
    }

    pub(super) fn of_table(exposure: &AutoExposure, home_length: f64) -> Self {
        let (target, unit) =
            (exposure.fixed_center.map_or(Target::Light, Target::Point), exposure.radius / home_length);
        Self { target, class: exposure.framed_class, radius: 1.1 * unit, unit, home_length }
    }

    pub(super) fn follow_origin(&mut self) {
        self.target = Target::Origin;
    }

    /// How many of the first particles are looked at. In a file, the framed class may be rare.
    pub(super) fn sample_len(&self) -> usize {
        if matches!(self.target, Target::Light) { 20 * SAMPLE } else { Nucleus::SAMPLE }
    }

    /// The number of objects that were there from the start. The camera stays with those.
    pub(super) fn own_objects(&self) -> u8 {
        if let Target::Galaxies(galaxies) = self.target { galaxies.count } else { 1 }
    }

    /// Sets the frame's center, sizes and labels. Returns the nucleus of each object, and at least one.
    pub(super) fn apply(&self, snapshot: &Snapshot<'_, impl ParticleAt>, frame: &mut Frame) -> Vec<Nucleus> {
        let (scale, sample) = (&snapshot.scale, self.sample(snapshot));
        (frame.apparent_scale, frame.center_of_mass) =
            (apparent_swell(scale.length / self.home_length), snapshot.center_of_mass);
        (frame.unit, frame.home_radius) =
            (self.unit * scale.length, self.radius * scale.length / frame.apparent_scale);
        frame.labels.clear();
        let nuclei = Nucleus::find(snapshot.objects, snapshot.attributes, &snapshot.particle);
        frame.center = match self.target {
            Target::Galaxies(galaxies) => {
                self.follow(galaxies, &nuclei[..galaxies.count.into()], scale, &sample, frame);
                return nuclei;
            }
            Target::Mass if snapshot.is_symmetric => snapshot.center_of_mass,
            Target::Mass => bodies::bulk_center(&sample),
            Target::Light => auto_exposure::middle(&sample),
            Target::Point(point) => point,
            Target::Origin => scale.origin,
        };
        frame.radius = bodies::framing_radius(&sample, frame.center);
        if nuclei.is_empty() { vec![Nucleus::at(scale.internal_position(frame.center))] } else { nuclei }
    }

    /// Moves the frame's center to any star or object that the settings follow, and samples what the picture should hold.
    pub(super) fn aim(
        &self,
        snapshot: &Snapshot<'_, impl ParticleAt>,
        nuclei: &[Nucleus],
        settings: &Settings,
        frame: &mut Frame,
    ) {
        frame.nuclei =
            nuclei.iter().map(|nucleus| snapshot.scale.world_position(nucleus.center.as_dvec3())).collect();
        let followed = settings
            .find(&FOLLOW)
            .and_then(|number| (number as usize).checked_sub(1))
            .filter(|&index| index < nuclei.len());
        let star = selection::chosen_star(snapshot.attributes, settings).filter(|_| settings.is_on(&RIDE));
        if let Some(center) =
            star.map(|star| snapshot.body(star).position).or(followed.map(|index| frame.nuclei[index]))
        {
            let before = std::mem::replace(&mut frame.center, center);
            frame.labels.iter_mut().for_each(|label| label.position += before - center);
        }
        if followed.is_some() {
            frame.radius = self.radius * snapshot.scale.length;
            frame.home_radius = frame.radius / frame.apparent_scale;
        }
        let (objects, species) = (snapshot.attributes.get(&OBJECT), snapshot.attributes.species());
        let is_held = |&index: &usize| {
            let is_of_object = followed
                .map_or(objects[index] < self.own_objects(), |own| own == usize::from(objects[index]));
            is_of_object
                && star.is_none()
                && !matches!(species(index), Species::DarkMatter | Species::BlackHole)
        };
        let (center, unit) = (frame.center, frame.home_radius);
        frame.outline.clear();
        frame.outline.extend(
            (0..objects.len().min(OUTLINED))
                .filter(is_held)
                .map(|index| (snapshot.body(index).position - center) / unit),
        );
    }

    /// Particles of the framed class and of the first objects, or any if there are none such.
    fn sample(&self, snapshot: &Snapshot<'_, impl ParticleAt>) -> Vec<Body> {
        let (objects, species) = (snapshot.attributes.get(&OBJECT), snapshot.attributes.species());
        let is_framed = |&index: &usize| {
            let is_of_class = self.class.is_none_or(|class| class == auto_exposure::class(species(index)));
            is_of_class && species(index) != Species::BlackHole && objects[index] < self.own_objects()
        };
        let first = 0..objects.len().min(self.sample_len());
        let framed: Vec<usize> = first.clone().filter(is_framed).take(SAMPLE).collect();
        let indices = if framed.is_empty() { first.take(SAMPLE).collect() } else { framed };
        indices.into_iter().map(|index| snapshot.body(index)).collect()
    }

    fn follow(
        &self,
        galaxies: Galaxies,
        nuclei: &[Nucleus],
        scale: &Scale,
        sample: &[Body],
        frame: &mut Frame,
    ) {
        let (unit, middle) = (scale.length, Nucleus::mean(nuclei, |nucleus| nucleus.center));
        frame.center = scale.world_position(middle.as_dvec3());
        let centers: Vec<DVec3> = nuclei.iter().map(|nucleus| (nucleus.center - middle).as_dvec3()).collect();
        let offsets: Vec<DVec3> = sample.iter().map(|body| (body.position - frame.center) / unit).collect();

        // A mean changes smoothly as the stars move, and the limit lets escapers go.
        let farthest = centers.iter().map(|center| center.length()).fold(0.0, f64::max);
        let limit = farthest + FOLLOWED_RADII * self.radius;
        let squares = offsets.iter().map(|offset| offset.length().min(limit).powi(2));
        let wanted =
            self.radius.hypot(galaxies.framed_spread * (squares.sum::<f64>() / offsets.len() as f64).sqrt());
        // A light object far out counts for little in that mean, and must be in view too.
        let wanted = (wanted.powi(8) + (1.1 * farthest + 0.5).powi(8)).powf(0.125);
        let radius = (wanted.powi(-4) + galaxies.widest.powi(-4)).powf(-0.25);
        frame.home_radius = radius * unit / frame.apparent_scale;
        let to_nearest =
            |offset: &DVec3| centers.iter().map(|center| center.distance(*offset)).fold(f64::MAX, f64::min);
        frame.radius = unit * radius.max(1.5 * Ranked::new(offsets.iter().map(to_nearest)).at(0.88));

        let gap = centers[0].distance(centers[centers.len() - 1]);
        let opacity = ((gap - NAMED_GAPS.0) / (NAMED_GAPS.1 - NAMED_GAPS.0)).clamp(0.0, 1.0) as f32;
        let label = |(&(name, radius), &center): (&(&'static str, f64), &DVec3)| Label {
            name,
            position: center * unit,
            radius: radius * unit,
            distance: (center != centers[0]).then_some(gap * unit),
            opacity,
        };
        frame.labels.extend(galaxies.names.iter().zip(&centers).filter(|_| opacity > 0.0).map(label));
    }
}
