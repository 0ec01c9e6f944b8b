//! The code that text formats share: reading in pieces, and rewriting a file's lines as a plain table.

mod counted;
mod decimal;
mod stream;
mod words;

pub(super) use counted::{CountedRows, SpareRows};
pub(super) use decimal::Decimal;
pub(super) use stream::{Text, Translator, decode};
pub(super) use words::Words;
