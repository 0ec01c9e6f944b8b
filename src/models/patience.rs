//! Giving up a step from within. One step of an adaptive or event-driven model can take hours at wild
//! settings, and a window must not be stuck with it. Commands and rewinds never give up.

use std::cell::RefCell;

type Test = Box<dyn Fn() -> bool>;

thread_local! {
    static GIVES_UP: RefCell<Option<Test>> = const { RefCell::new(None) };
}

/// Does `work`, in which a long step fails with [`Stop::GivenUp`](super::Stop::GivenUp) once `gives_up` says so.
pub(crate) fn unless<T>(gives_up: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    let outer = GIVES_UP.replace(Some(Box::new(gives_up)));
    let result = work();
    GIVES_UP.set(outer);
    result
}

pub(super) fn has_run_out() -> bool {
    GIVES_UP.with_borrow(|test| test.as_ref().is_some_and(|gives_up| gives_up()))
}
