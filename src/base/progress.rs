//! Reporting how far long work has come, from deep within it.

use std::cell::{Cell, RefCell};

type Listener = Box<dyn Fn(f64)>;

thread_local! {
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
    /// The shares of the whole at which the present part starts and ends.
    static PART: Cell<[f64; 2]> = const { Cell::new([0.0, 1.0]) };
}

/// Runs `work`, and passes the share of it that is done to `listener`.
pub(crate) fn watch<T>(listener: impl Fn(f64) + 'static, work: impl FnOnce() -> T) -> T {
    let outer = LISTENER.replace(Some(Box::new(listener)));
    let result = work();
    LISTENER.set(outer);
    result
}

/// Runs `work` as the part of the present work that lies between two shares of it.
pub(crate) fn part<T>(shares: [f64; 2], work: impl FnOnce() -> T) -> T {
    let outer = PART.replace(shares.map(of_whole));
    let result = work();
    report(1.0);
    PART.set(outer);
    result
}

/// Says that this share of the present part is done.
pub(crate) fn report(share: f64) {
    LISTENER.with_borrow(|listener| listener.iter().for_each(|listener| listener(of_whole(share))));
}

fn of_whole(share: f64) -> f64 {
    let [start, end] = PART.get();
    start + share * (end - start)
}
