//! Where a frame is centered, and how much of the cloud it takes in.

use super::Cloud;
use super::columns::Columns;
use super::hosts::{Galaxies, Host};
use crate::base::bodies::{self, Body, Ranked};
use crate::view::frame::{Frame, Label};
use glam::DVec3;

/// The view widens for stars up to this many of a scene's radii beyond its galaxies.
const FOLLOWED_RADII: f64 = 4.0;
/// Names fade as two galaxies close from the second of these gaps to the first, in internal lengths.
const NAMED_GAPS: (f64, f64) = (6.0, 10.0);

impl Cloud {
    /// `sample` stands for the bodies that shine. Gives the galaxies.
    pub(super) fn aim(&self, first: &Columns, sample: &[Body], lag: f32, frame: &mut Frame) -> Vec<Host> {
        frame.center_of_mass = self.scale.world_position(self.center);
        (frame.unit, frame.home_radius) = (self.scale.length, self.looks.home_radius);
        frame.swell = self.scale.length / self.looks.home_length;
        frame.labels.clear();
        if !self.has_hosts() {
            let steady = self.mirrored && !self.field.solver.is_true();
            frame.center = if steady { frame.center_of_mass } else { bodies::bulk_center(sample) };
            frame.radius = bodies::framing_radius(sample, frame.center);
            return vec![Host {
                center: ((frame.center - self.scale.origin) / self.scale.length).as_vec3(),
                ..Host::ONLY
            }];
        }
        // The camera stays with the scene's own galaxies.
        let hosts = self.hosts(first, lag);
        if let Some(galaxies) = self.galaxies() {
            self.follow(galaxies, &hosts[..galaxies.count.into()], sample, frame);
        } else {
            frame.center = self.scale.world_position(hosts[0].center.as_dvec3());
            frame.radius = bodies::framing_radius(sample, frame.center);
        }
        hosts
    }

    fn follow(&self, galaxies: Galaxies, hosts: &[Host], sample: &[Body], frame: &mut Frame) {
        let unit = self.scale.length;
        let middle = Host::mean(hosts, |host| host.center);
        frame.center = self.scale.world_position(middle.as_dvec3());
        let centers: Vec<DVec3> = hosts.iter().map(|host| (host.center - middle).as_dvec3()).collect();
        let places: Vec<DVec3> = sample.iter().map(|body| (body.position - frame.center) / unit).collect();

        // A mean glides as the bodies move, and the limit lets escapers go.
        let least = self.looks.home_radius / self.looks.home_length;
        let limit = centers.iter().map(|center| center.length()).fold(0.0, f64::max) + FOLLOWED_RADII * least;
        let mean_square =
            places.iter().map(|place| place.length().min(limit).powi(2)).sum::<f64>() / places.len() as f64;
        let wanted = least.hypot(galaxies.framed_spread * mean_square.sqrt());
        let radius = (wanted.powi(-4) + galaxies.widest.powi(-4)).powf(-0.25);
        frame.home_radius = radius * self.looks.home_length;
        let strayed =
            |place: &DVec3| centers.iter().map(|center| center.distance(*place)).fold(f64::MAX, f64::min);
        frame.radius = unit * radius.max(1.5 * Ranked::new(places.iter().map(strayed)).at(0.88));

        let gap = centers[0].distance(centers[centers.len() - 1]);
        let opacity = ((gap - NAMED_GAPS.0) / (NAMED_GAPS.1 - NAMED_GAPS.0)).clamp(0.0, 1.0) as f32;
        frame.labels.extend(galaxies.names.iter().zip(&centers).filter(|_| opacity > 0.0).map(
            |(&(name, radius), &center)| Label {
                name,
                position: center * unit,
                radius: radius * unit,
                distance: (center != centers[0]).then_some(gap * unit),
                opacity,
            },
        ));
    }
}
