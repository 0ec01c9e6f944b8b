//! Canceling a step from within. One step of an adaptive or event-driven model can take hours at extreme
//! settings, and the window must stay responsive. Commands and rewinds are never canceled.

use std::cell::RefCell;

type Test = Box<dyn Fn() -> bool>;

thread_local! {
    static SHOULD_CANCEL: RefCell<Option<Test>> = const { RefCell::new(None) };
}

/// Runs `work`. A long step within it fails once `should_cancel` returns true.
pub(crate) fn unless<T>(should_cancel: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    let outer = SHOULD_CANCEL.replace(Some(Box::new(should_cancel)));
    let result = work();
    SHOULD_CANCEL.set(outer);
    result
}

/// Polls the test of the innermost call of [`unless`] on this thread.
pub(crate) fn is_canceled() -> bool {
    SHOULD_CANCEL.with_borrow(|test| test.as_ref().is_some_and(|should_cancel| should_cancel()))
}
