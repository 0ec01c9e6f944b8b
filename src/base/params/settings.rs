//! The parameters that one source has, with their values.

use super::{FromValue, Group, Param, Spec, Value};
use crate::base::error::Result;
use crate::base::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    entries: Vec<(Spec, Value)>,
}

impl Settings {
    /// Adds parameters at their defaults. A parameter that is already declared is replaced in place.
    pub(crate) fn declare(mut self, specs: &[Spec]) -> Self {
        for &spec in specs {
            let entry = (spec, spec.parse(spec.default).expect("a default is in range"));
            match self.position(spec.key) {
                Some(index) => self.entries[index] = entry,
                None => self.entries.push(entry),
            }
        }
        self
    }

    /// Replaces the defaults of parameters that are already declared.
    pub(crate) fn with(mut self, defaults: &[(&str, &str)]) -> Self {
        for (key, typed) in defaults {
            self.assign(key, typed).expect("a default is declared and in range");
        }
        self
    }

    /// Takes declared parameters off the panel.
    pub(crate) fn unlist(mut self, keys: &[&str]) -> Self {
        let named = self.entries.iter_mut().filter(|(spec, _)| keys.contains(&spec.key));
        named.for_each(|(spec, _)| spec.group = Group::Unlisted);
        self
    }

    /// The place of a key in the order of declaration.
    pub(crate) fn position(&self, key: &str) -> Option<usize> {
        self.entries.iter().position(|(spec, _)| spec.key == key)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Spec, &Value)> {
        self.entries.iter().map(|(spec, value)| (spec, value))
    }

    pub(crate) fn value(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|index| &self.entries[index].1)
    }

    /// The declaration of a key that a user typed.
    pub(crate) fn spec(&self, key: &str) -> Result<&Spec> {
        self.position(key).map(|index| &self.entries[index].0).ok_or_else(|| {
            let keys: Vec<&str> = self.iter().map(|(spec, _)| spec.key).collect();
            text::unknown("key", key, &keys)
        })
    }

    pub(crate) fn get<T: FromValue>(&self, param: &Param<T>) -> T {
        self.find(param).unwrap_or_else(|| panic!("{} is declared with this type", param.spec.key))
    }

    /// A parameter that only some sources declare.
    pub(crate) fn find<T: FromValue>(&self, param: &Param<T>) -> Option<T> {
        self.value(param.spec.key).and_then(T::from_value)
    }

    pub(crate) fn is_on(&self, flag: &Param<bool>) -> bool {
        self.find(flag) == Some(true)
    }

    /// Stores a value that is known to be valid. A key that is not declared here is ignored.
    pub(crate) fn set(&mut self, key: &str, value: Value) {
        if let Some(index) = self.position(key) {
            self.entries[index].1 = value;
        }
    }

    /// Checks and stores what a user typed.
    pub(crate) fn assign(&mut self, key: &str, typed: &str) -> Result<()> {
        let value = self.spec(key)?.parse(typed)?;
        self.set(key, value);
        Ok(())
    }

    pub(crate) fn assign_all(&mut self, typed: &[(String, String)]) -> Result<()> {
        typed.iter().try_for_each(|(key, typed)| self.assign(key, typed))
    }
}
