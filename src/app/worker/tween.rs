//! Moving the bodies smoothly in the window while a step takes longer than a frame.
//!
//! A new frame from the worker starts with the bodies where they were last shown. They then move in straight lines, and
//! reach their places about when the next frame is due.

use crate::base::error::Result;
use crate::base::threads;
use crate::gpu::compute::{Accelerator, ChunkedBuffer, Kernel, Work};
use crate::gpu::shader;
use crate::view::decoration::{Decoration, Lens};
use crate::view::frame::{Frame, Label};
use crate::view::stars::{Instance, fresh_stamp};
use glam::Vec3;
use rayon::prelude::*;
use std::mem::swap;
use std::time::{Duration, Instant};

const TWEEN: Kernel = Kernel::new(shader!("tween"), 256, 5.0);
/// The delay falls to this share with each frame that took the worker less.
const RECOVERY: f64 = 0.9;
/// The bodies take this many delays to arrive, so that they seldom have to wait.
const SLACK: f64 = 1.25;

/// The part of a frame that moves.
#[derive(Default)]
struct Pose {
    stars: Vec<Instance>,
    dust: Vec<Instance>,
    resident: Option<[ChunkedBuffer<Instance>; 2]>,
    /// The unit, the home radius and the swell.
    sizes: [f64; 3],
    labels: Vec<Label>,
    decorations: Vec<Decoration>,
    lenses: Vec<Lens>,
}

impl Pose {
    fn swap_with(&mut self, frame: &mut Frame) {
        swap(&mut self.stars, &mut frame.stars.instances);
        swap(&mut self.dust, &mut frame.stars.dust);
        swap(&mut self.decorations, &mut frame.stars.decorations);
        swap(&mut self.lenses, &mut frame.stars.lenses);
        swap(&mut self.labels, &mut frame.labels);
        let sizes = [&mut frame.unit, &mut frame.home_radius, &mut frame.apparent_scale];
        self.sizes.iter_mut().zip(sizes).for_each(|(own, size)| swap(own, size));
        match (&mut self.resident, &mut frame.stars.resident) {
            (Some([stars, dust]), Some(resident)) => {
                swap(stars, &mut resident.stars);
                swap(dust, &mut resident.dust);
            }
            (own, resident) => *own = resident.take().map(|resident| [resident.stars, resident.dust]),
        }
    }

    /// Moves a frame this share of the way to the pose.
    fn attract(&self, frame: &mut Frame, share: f64, work: &mut Option<Work>) -> Result<()> {
        for (size, own) in
            [&mut frame.unit, &mut frame.home_radius, &mut frame.apparent_scale].into_iter().zip(self.sizes)
        {
            *size += share * (own - *size);
        }
        frame.labels.resize_with(self.labels.len(), || self.labels[self.labels.len() - 1]);
        for (label, own) in frame.labels.iter_mut().zip(&self.labels) {
            *label = Label { position: label.position.lerp(own.position, share), ..*own };
        }
        let part = share as f32;
        for (shown, own) in frame.stars.decorations.iter_mut().zip(&self.decorations) {
            let (position, amount) =
                (shown.position.lerp(own.position, part), shown.amount.lerp(own.amount, part));
            *shown =
                Decoration { position, axes: shown.axes + (own.axes - shown.axes) * part, amount, ..*own };
        }
        for (shown, own) in frame.stars.lenses.iter_mut().zip(&self.lenses) {
            *shown = Lens { position: shown.position.lerp(own.position, part), ..*own };
        }
        frame.stars.instance_stamp = Some(fresh_stamp());
        if let (Some([stars, dust]), Some(shown)) = (&self.resident, &frame.stars.resident) {
            let work = match work {
                Some(work) => work,
                None => work.insert(Work::new(Accelerator::shared().device()?)?),
            };
            for (latest, shown, count) in
                [(stars, &shown.stars, shown.star_count), (dust, &shown.dust, shown.dust_count)]
            {
                for ranks in latest.chunks(count) {
                    let job = [(share as f32).to_bits(), ranks.len() as u32];
                    work.run(&TWEEN, job, &[latest.at(ranks.start), shown.at(ranks.start)], ranks.len())?;
                }
            }
            return work.submit();
        }
        for (latest, shown) in
            [(&self.stars, &mut frame.stars.instances), (&self.dust, &mut frame.stars.dust)]
        {
            shown.truncate(latest.len());
            shown.extend_from_slice(&latest[shown.len()..]);
            threads::for_drawing(|| {
                shown.par_iter_mut().zip(latest).with_min_len(1 << 14).for_each(|(shown, latest)| {
                    let position = Vec3::from(shown.position).lerp(latest.position.into(), share as f32);
                    *shown = Instance { position: position.into(), ..*latest };
                });
            });
        }
        Ok(())
    }
}

/// Whether two frames show the same bodies, and nothing that would be left behind by them.
fn are_alike(old: &Frame, new: &Frame) -> bool {
    let counts = |frame: &Frame| frame.stars.resident.as_ref().map(|own| (own.star_count, own.dust_count));
    let has_same_sides = match (&old.side_b, &new.side_b) {
        (Some(old), Some(new)) => are_alike(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    let is_only_stars = !new.has_solids() && new.stars.star_count() > 0;
    is_only_stars
        && old.stars.list_stamp == new.stars.list_stamp
        && counts(old) == counts(new)
        && has_same_sides
}

#[derive(Default)]
pub(super) struct Tween {
    /// The poses that the worker sent for each side.
    latest: [Pose; 2],
    /// The longest time that the worker has lately needed for a frame.
    delay: Duration,
    /// While the bodies are on their way: when they were last moved, and when they arrive.
    times: Option<(Instant, Instant)>,
    work: Option<Work>,
}

impl Tween {
    pub(super) fn is_moving(&self) -> bool {
        self.times.is_some()
    }

    /// Takes over a `new` frame that follows the `old` one and took the worker so long, if that is longer than the
    /// window takes for one. With no time, the new frame is shown as it is.
    pub(super) fn retarget(
        &mut self,
        [old, new]: [&mut Frame; 2],
        stepping: Option<Duration>,
        frame_time: Duration,
        now: Instant,
    ) {
        self.delay = stepping.map_or(Duration::ZERO, |own| own.max(self.delay.mul_f64(RECOVERY)));
        if self.delay <= frame_time || !are_alike(old, new) {
            self.times = None;
            return;
        }
        let moved = self.times.map_or(now.checked_sub(frame_time).unwrap_or(now), |(moved, _)| moved);
        self.times = Some((moved, now + self.delay.mul_f64(SLACK)));
        let [of_a, of_b] = &mut self.latest;
        if let (Some(old), Some(new)) = (&mut old.side_b, &mut new.side_b) {
            Self::rotate(of_b, old, new);
        }
        Self::rotate(of_a, old, new);
    }

    /// The new frame's pose becomes the latest, and it gets the old frame's, which gets the spare memory.
    fn rotate(latest: &mut Pose, old: &mut Frame, new: &mut Frame) {
        latest.swap_with(old);
        latest.swap_with(new);
    }

    /// Moves the frame's bodies to where they are now. Returns whether that has changed it.
    pub(super) fn advance(&mut self, frame: &mut Frame, now: Instant) -> bool {
        let Some((moved, due)) = self.times else { return false };
        let share = (now - moved).div_duration_f64(due - moved).min(1.0);
        self.times = (now < due).then_some((now, due));
        // The physics meets a failure of the GPU too, and then reports it and goes on without.
        let _ = self.latest[0].attract(frame, share, &mut self.work);
        let _ = frame.side_b.as_mut().map(|side_b| self.latest[1].attract(side_b, share, &mut self.work));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::compute::testing::{Loan, on_each_backend};
    use crate::view::stars::Resident;
    use std::sync::Arc;

    const FRAME: Duration = Duration::from_millis(20);

    fn at(x: f32) -> Frame {
        let mut frame = Frame::default();
        frame.stars.instances = vec![Instance::new(Vec3::X * x, 1.0, 0.1)];
        frame
    }

    /// The places that are shown of a body that moves by 1 in each step of 200 ms.
    fn shown(at: impl Fn(f32) -> Frame, place: impl Fn(&Frame) -> f32) -> Vec<f32> {
        let (mut tween, mut frame, start) = (Tween::default(), at(0.0), Instant::now());
        Vec::from_iter((0..80).map(|number| {
            let now = start + number * FRAME;
            if number % 10 == 0 {
                let mut old = std::mem::replace(&mut frame, at((number / 10 + 1) as f32));
                tween.retarget([&mut old, &mut frame], Some(10 * FRAME), FRAME, now);
            }
            assert!(tween.advance(&mut frame, now));
            place(&frame)
        }))
    }

    #[test]
    fn a_body_moves_evenly_in_each_frame_of_a_slow_step_in_either_memory() {
        let places = shown(at, |frame| frame.stars.instances[0].position[0]);
        assert!(places[40..].windows(2).all(|pair| (pair[1] - pair[0] - 0.1).abs() < 0.002), "{places:?}");
        on_each_backend(|device| {
            let _loan = Loan::new(Ok(device.clone()), false);
            let work = std::cell::RefCell::new(Work::new(device.clone()).unwrap());
            let resident = |x: f32| {
                let (mut frame, work) = (Frame::default(), &mut *work.borrow_mut());
                frame.stars.resident = Some(Resident {
                    gpu: Arc::downgrade(&device.gpu),
                    stars: ChunkedBuffer::of(work, "", 1, |_| at(x).stars.instances[0]).unwrap(),
                    tints: ChunkedBuffer::new(device, "", 1).unwrap(),
                    dust: ChunkedBuffer::new(device, "", 0).unwrap(),
                    star_count: 1,
                    dust_count: 0,
                });
                work.finish().unwrap();
                frame
            };
            let read =
                |frame: &Frame| frame.stars.resident.as_ref().unwrap().stars.read(&mut work.borrow_mut(), 1);
            let on_gpu = shown(resident, |frame| read(frame).unwrap()[0].position[0]);
            assert!(on_gpu.iter().zip(&places).all(|(a, b)| (a - b).abs() < 1e-5));
        });
    }

    #[test]
    fn a_quick_frame_a_jump_and_other_bodies_are_shown_as_they_are() {
        for (stepping, list_stamp) in [(Some(FRAME / 2), 0), (None, 0), (Some(10 * FRAME), 1)] {
            let (mut tween, mut frame) = (Tween::default(), at(1.0));
            frame.stars.list_stamp = list_stamp;
            tween.retarget([&mut at(0.0), &mut frame], stepping, FRAME, Instant::now());
            assert!(
                !tween.advance(&mut frame, Instant::now()) && frame.stars.instances[0].position[0] == 1.0
            );
        }
    }
}
