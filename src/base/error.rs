//! The one error type.

use std::{fmt, io, path::Path};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Its message names the cause and, where there is one, the cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    exit_status: u8,
    remedy: Option<Box<Remedy>>,
}

/// A cure that the window can offer with a click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// Naming the columns of a table that starts with these rows.
    Columns(Vec<Vec<String>>),
    /// Reading only one body in this many.
    Stride(u64),
    /// Choosing one of these systems of units: its key, and a description.
    Units(Vec<(&'static str, String)>),
    /// Waiting for another program to write its first file.
    Wait,
}

impl Error {
    /// A bad call or bad input, which the user can correct.
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { message: message.into(), exit_status: 2, remedy: None }
    }

    /// Any other failure.
    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self { message: message.into(), exit_status: 1, remedy: None }
    }

    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let cure = match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => "; free some space, or write to another disk",
            PermissionDenied | ReadOnlyFilesystem => "; choose a folder that you may write in",
            _ => "",
        };
        let message = format!("cannot write {}: {cause}{cure}", path.display());
        if cause.kind() == io::ErrorKind::InvalidInput {
            Self::input(message)
        } else {
            Self::failure(message)
        }
    }

    /// Prefixes the message with the place of the error, such as a file's name.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn with(self, remedy: Remedy) -> Self {
        Self { remedy: Some(Box::new(remedy)), ..self }
    }

    pub(crate) fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_deref()
    }

    /// Whether a name, a setting or a file was at fault, and not the run or the system.
    pub fn is_input(&self) -> bool {
        self.exit_status == 2
    }

    pub(crate) fn exit_status(&self) -> u8 {
        self.exit_status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
