//! Interned names, for declarations that need a `&'static str` but come from a file.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// A name from a file, for a declaration. Each different one is kept until the program ends.
pub(crate) fn lasting(name: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = kept.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    kept.insert(lasting);
    lasting
}

pub(crate) fn lasting_list(names: &[&'static str]) -> &'static [&'static str] {
    static KEPT: Mutex<BTreeSet<&[&str]>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = kept.get(names).copied().unwrap_or_else(|| names.to_vec().leak());
    kept.insert(lasting);
    lasting
}
