//! Drawing the bodies that are not prominent, such as a belt or a cluster's stars, as points of light.

use super::roster::Member;
use super::viewpoint::Pose;
use crate::appearance::{self, Appearance, Snapshot};
use crate::base::bodies::{Bodies, Body};
use crate::physics::Scale;
use crate::physics::ode::Phase;
use crate::physics::particles::Attributes;
use crate::view::frame::{Frame, Sampling};
use glam::DVec3;
use std::sync::Arc;

pub(super) struct Crowd {
    table: Arc<Bodies>,
    appearance: Appearance,
    /// Each point's index among all bodies.
    indices: Vec<u32>,
    attributes: Attributes,
    /// The units in which the points are near 1.
    scale: Scale,
}

impl Crowd {
    /// The members that are not prominent must be rows of the table.
    pub(super) fn new(table: &Arc<Bodies>, members: &[Member], scale: Scale) -> Self {
        let indices =
            Vec::from_iter((0..members.len() as u32).filter(|&index| !members[index as usize].is_prominent));
        let rows = Vec::from_iter(indices.iter().map(|&index| members[index as usize].id - 1));
        let mut attributes = Attributes::default();
        appearance::rows_as_attributes(table, &rows, &mut attributes);
        let appearance = Appearance::of_point_masses(table, scale.length);
        Self { table: table.clone(), appearance, indices, attributes, scale }
    }

    /// Fills the frame's stars and centers it on `center`, which is a place in the reference frame of `pose`.
    pub(super) fn fill(
        &mut self,
        (phase, masses): (&Phase, &[f64]),
        (pose, center): (Pose, DVec3),
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) {
        let (scale, indices) = (Scale { origin: center, ..self.scale }, &self.indices);
        let particle = |number: usize| {
            let [position, velocity] = phase.of_body(indices[number] as usize);
            scale.internal(Body {
                position: pose.place(position),
                velocity,
                mass: masses[indices[number] as usize],
            })
        };
        self.appearance.fill(
            &Snapshot::new(&self.attributes, Some(&self.table), scale, particle),
            sampling,
            frame,
        );
    }
}
