//! A source as the user names it.

use super::Assignment;
use crate::base::params::{FILE, Value};
use crate::scenes::data::READING_PARAMS;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    /// A scene's name or a path.
    pub(crate) name: PathBuf,
    pub(crate) set: Vec<Assignment>,
}

impl Request {
    pub(crate) fn new(name: impl Into<PathBuf>, set: &[(&str, &str)]) -> Self {
        let set = set.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { name: name.into(), set }
    }

    /// The same source with no settings but those that say how to read it.
    pub(crate) fn with_defaults(&self) -> Self {
        let reads =
            |(key, _): &&Assignment| READING_PARAMS.iter().chain([&FILE.spec]).any(|spec| spec.key == key);
        Self { name: self.name.clone(), set: self.set.iter().filter(reads).cloned().collect() }
    }

    /// The same file, read another way. Other settings would not suit the new numbers.
    pub(crate) fn reading_with(&self, key: &str, value: &Value) -> Self {
        let mut request = self.with_defaults();
        request.set.push((key.to_owned(), value.to_string()));
        request
    }
}
