//! Which cells hold a body whose force is wanted.

use super::super::IsActive;
use super::cells::Source;
use crate::physics::spatial::Point;

#[derive(Default)]
pub(super) struct Active {
    /// The number of active bodies before each place in the tree's order. It is empty if all bodies are active.
    before: Vec<u32>,
}

impl Active {
    pub(super) fn count(&mut self, particles: &[Point], is_active: Option<&IsActive<'_>>) {
        self.before.clear();
        if let Some(is_active) = is_active {
            self.before.push(0);
            self.before.extend(particles.iter().scan(0, |count, particle| {
                *count += u32::from(is_active(particle.id as usize));
                Some(*count)
            }));
        }
    }

    #[inline(always)]
    pub(super) fn is_in(&self, cell: &Source) -> bool {
        self.before.is_empty() || self.before[cell.bodies().end] > self.before[cell.bodies().start]
    }
}
