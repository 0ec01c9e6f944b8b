//! Canceling long work from within: reading a file, or one step of an adaptive or event-driven model, which can
//! take hours at extreme settings.

use std::cell::RefCell;

type Test = Box<dyn Fn() -> bool>;

thread_local! {
    static SHOULD_CANCEL: RefCell<Option<Test>> = const { RefCell::new(None) };
}

/// Runs `work`. A reader or a long step within it fails once `should_cancel` returns true.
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
