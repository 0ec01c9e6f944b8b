//! Why a model cannot take a step.

use super::ode::Stall;
use crate::base::error::Error;
use crate::base::text;

/// A step left a position or a velocity that is not a finite number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NotFinite;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StepError {
    /// A position or velocity overflowed. The text says how to avoid that.
    NotFinite(&'static str),
    /// Two bodies by name, and how far into the step they meet.
    Collision([String; 2], f64),
    /// An adaptive integrator would need too many steps of its own.
    TooManySubsteps,
    /// The same for a spring that vibrates too fast.
    SpringTooFast,
    /// Two bodies by name, whose orbit would need too many steps.
    TightPair([String; 2]),
    /// Spheres collide without end.
    TooManyEvents,
    /// Gas would need shorter steps than the deepest level of block time steps has.
    GasTooFast,
    /// See [`crate::base::cancellation`].
    Canceled,
    /// A snapshot of a series cannot be read.
    Unreadable(Error),
}

impl From<NotFinite> for StepError {
    fn from(_: NotFinite) -> Self {
        Self::NotFinite("use a smaller dt or G, or more softening")
    }
}

/// The conversion for equations with no collisions, where a singularity can only mean an overflow.
impl From<Stall> for StepError {
    fn from(stall: Stall) -> Self {
        match stall {
            Stall::NotFinite | Stall::Singular(_) => Self::NotFinite("use a smaller dt, or milder settings"),
            Stall::TooManySubsteps => Self::TooManySubsteps,
            Stall::Canceled => Self::Canceled,
        }
    }
}

impl StepError {
    /// The message for a failed step of `dt` from `time`.
    pub(crate) fn explain(&self, time: f64, dt: f64) -> Error {
        let (now, dt) = (text::brief(time, 6), text::brief(dt, 3));
        Error::failure(match self {
            Self::Unreadable(error) => return error.clone(),
            Self::NotFinite(cure) => format!(
                "a position or velocity stopped being finite in a step of dt = {dt}, and the last good state \
                 is at t = {now}; {cure}"
            ),
            Self::Collision([first, second], after) => format!(
                "{first} and {second} collide at t = {}, where the force is singular; set a larger \
                 softening to let them pass, start one further to the side, or remove one",
                text::brief(time + after, 7)
            ),
            Self::TightPair([first, second]) => format!(
                "at t = {now} {first} and {second} circle each other so fast that one dt of {dt} would take over a \
                 million steps; merge them into one body, or ask for less time at once with a smaller dt"
            ),
            Self::SpringTooFast => format!(
                "at t = {now} the cart vibrates so fast that one dt of {dt} would take over a million steps; lower the \
                 stiffness, raise cart_mass or damping, or start the spring at rest with x=0 and theta=0"
            ),
            Self::TooManyEvents => format!(
                "at t = {now} the spheres collide so often that one dt of {dt} would take over 2 billion \
                 events; leave more room between the walls, make their masses less unequal, or ask for less \
                 time at once with a smaller dt"
            ),
            Self::GasTooFast => format!(
                "at t = {now} some gas is so dense, hot or fast that one dt of {dt} would take it over 8,000 steps; use \
                 a smaller dt or sound_speed, or set pressure_floor=true if it is collapsing"
            ),
            Self::Canceled => format!(
                "one step of dt = {dt} was taking too long, and the run stays at t = {now}; use a smaller dt, or \
                 milder settings"
            ),
            Self::TooManySubsteps => format!(
                "at t = {now} the motion is so fast that one dt of {dt} would take over 20 million adaptive \
                 steps; use a smaller dt"
            ),
        })
    }
}
