//! The public API. It is a promise, so it is small, and shows no type of another crate.

mod column;
mod forces;
mod picture;
mod progress;
mod simulation;
mod source;

pub use column::Column;
pub use forces::{Field, Forces};
pub use picture::Picture;
pub use progress::Progress;
pub use simulation::{Body, Simulation};
pub use source::Source;
