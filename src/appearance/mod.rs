//! Turning particles into a frame's instances, by one path for scenes, files and series.
//!
//! 1. [`framing`] decides where the frame is centered and how much it takes in.
//! 2. [`draw_list`] picks the particles that are drawn and gives each a style: its own, or for a row of a file the
//!    one that [`natural`] derives from the file's columns. The list is kept from frame to frame.
//! 3. [`instances`] adds what depends on the present positions. [`gpu_instances`] does the same on a GPU.
//! 4. [`decorations`], [`cusps`] and [`black_holes`] add the detail that is drawn and not simulated.

mod auto_exposure;
mod black_holes;
mod color_scale;
mod cusps;
mod decorations;
mod density_map;
mod draw_list;
mod entry;
mod file_galaxies;
mod framing;
mod gas;
mod gas_style;
mod gpu_instances;
mod gpu_sample;
mod gpu_widths;
mod instances;
mod natural;
mod params;
mod quantity;
mod recolor;
mod selection;
mod smoothing_length;
mod snapshot;
mod style;
#[cfg(test)]
mod tests;

pub(crate) use color_scale::ColorScale;

pub(crate) use framing::Galaxies;
pub(crate) use params::{color_range_settings, declare, idle_keys};
pub(crate) use selection::{chosen_star, seen_in};
pub(crate) use snapshot::{GasMoment, ParticleAt, Snapshot, rows_as_attributes};
pub(crate) use style::{NEBULA_COLOR, Style};

use crate::base::bodies::Bodies;
use crate::base::error::Result;
use crate::physics::backend::GpuBackend;
use crate::physics::forces::Conditions;
use crate::physics::retrace::Retrace;
use crate::view::frame::{Frame, Sampling};
use crate::view::stars::{Lighting, PointKind};
use auto_exposure::AutoExposure;
use draw_list::DrawList;
use framing::Framing;
use glam::Vec3;
use gpu_instances::GpuLists;
use gpu_sample::GpuSample;
use instances::InstanceSource;
use quantity::Quantity;

/// The number of particles that are sampled for an estimate.
const SAMPLE: usize = 2048;

pub(crate) struct Appearance {
    framing: Framing,
    lighting: Lighting,
    /// The exposure metered from a file's bodies. A scene states its lighting instead.
    exposure: Option<AutoExposure>,
    draw_list: Option<DrawList>,
    gpu_lists: Option<GpuLists>,
}

impl Appearance {
    /// `radius` is the radius to frame in internal lengths, and `length` is one of those at the start.
    pub(crate) fn of_scene(lighting: Lighting, galaxies: Option<Galaxies>, radius: f64, length: f64) -> Self {
        let framing = Framing::of_scene(galaxies, radius, length);
        Self { framing, lighting, exposure: None, draw_list: None, gpu_lists: None }
    }

    /// `fills_a_box` says that the bodies have no middle to single out. `length` is an internal length at the start.
    pub(crate) fn of_table(table: &Bodies, fills_a_box: bool, length: f64) -> Self {
        let exposure = AutoExposure::read(table, fills_a_box);
        let (framing, lighting) =
            (Framing::of_table(&exposure, length), Lighting { total: 1.0, ranked: false, flat: false });
        Self { framing, lighting, exposure: Some(exposure), draw_list: None, gpu_lists: None }
    }

    /// For bodies that each stand for themselves. The frame is centered on the origin of each snapshot's scale.
    pub(crate) fn of_point_masses(table: &Bodies, length: f64) -> Self {
        let mut appearance = Self::of_table(table, false, length);
        appearance.framing.follow_origin();
        appearance.exposure.iter_mut().for_each(|exposure| exposure.is_catalog = true);
        appearance
    }

    /// Fills the frame. Returns the velocity of what the camera follows, in internal units.
    pub(crate) fn fill(
        &mut self,
        snapshot: &Snapshot<'_, impl ParticleAt>,
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) -> Vec3 {
        let source = InstanceSource::new(
            snapshot,
            (&self.framing, self.lighting, self.exposure.as_ref()),
            &mut self.draw_list,
            sampling,
            frame,
        );
        source.fill(snapshot, frame);
        source.rest_velocity
    }

    /// Whether [`Self::fill_on_gpu`] can be used. A file's styles and widths come from all its bodies, so it can only in
    /// a live frame, after one that made the draw list. The kernel also lacks a file's color maps.
    pub(crate) fn can_fill_on_gpu(
        &self,
        snapshot: &Snapshot<'_, impl ParticleAt>,
        sampling: &Sampling<'_>,
    ) -> bool {
        let suits = |list: &DrawList| {
            list.substance != PointKind::Solid
                && list.holes.is_empty()
                && list.suits(snapshot, sampling.settings)
        };
        let is_mapped = Quantity::chosen(&params::COLOR, sampling.settings, snapshot.table)
            .is_some_and(Quantity::is_live);
        let needs_neighbors = recolor::chosen(sampling.settings, snapshot) == Some("density");
        (self.exposure.is_none() && !needs_neighbors)
            || (sampling.is_live && !is_mapped && self.draw_list.as_ref().is_some_and(suits))
    }

    /// Reads the first bodies that [`Self::fill_on_gpu`] needs in its snapshot: at least `least` of the `count` that there
    /// are, at the moment that is shown. In a frame that `is_live` they may be those of the frame before.
    pub(crate) fn sample_on_gpu(
        &mut self,
        gpu: &mut GpuBackend,
        [least, count]: [usize; 2],
        retrace: Retrace,
        is_live: bool,
    ) -> Result<GpuSample> {
        let count = self.framing.sample_len().max(decorations::CARRYING).max(least).min(count);
        match self.gpu_lists.as_mut().and_then(|lists| lists.take_pending(gpu, count)).filter(|_| is_live) {
            Some(pending) => pending.collect(gpu),
            None => GpuSample::now(gpu, count, retrace),
        }
    }

    /// Does what [`Self::fill`] does, with instances that never leave the GPU. `curvature` is the factor on a
    /// particle's acceleration with G = 1 that leads back along the last step, by at most `widest_bend`.
    pub(crate) fn fill_on_gpu(
        &mut self,
        snapshot: &Snapshot<'_, impl ParticleAt>,
        (gpu, conditions, [curvature, widest_bend]): (&mut GpuBackend, &Conditions, [f32; 2]),
        sample: &GpuSample,
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) -> Result<Vec3> {
        let source = InstanceSource::new(
            snapshot,
            (&self.framing, self.lighting, self.exposure.as_ref()),
            &mut self.draw_list,
            sampling,
            frame,
        );
        let lists = self.gpu_lists.take().filter(|lists| lists.suit(source.list, gpu));
        // The instances in a sample are those of the last frame's list.
        let without_instances =
            lists.is_none().then(|| GpuSample { bodies: sample.bodies.clone(), instances: None });
        let lists = self.gpu_lists.insert(lists.map_or_else(|| GpuLists::new(&source, &mut gpu.work), Ok)?);
        lists.refresh(source.list, &mut gpu.work)?;
        let (resident, maps) = lists.fill(
            &source,
            gpu,
            conditions,
            [snapshot.lag, curvature, widest_bend],
            (without_instances.as_ref().unwrap_or(sample), sampling.is_live),
            frame.stars.resident.take(),
        )?;
        frame.stars.resident = Some(resident);
        source.decorate(snapshot, &maps, &mut frame.stars);
        (frame.stars.instances, frame.stars.tints, frame.stars.dust) = Default::default();
        Ok(source.rest_velocity)
    }
}
