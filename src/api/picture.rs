//! A finished picture.

use crate::base::error::Error;
use crate::base::files;
use crate::video;
use std::path::Path;

/// A picture in sRGB, with eight bits to a channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture(pub(super) video::Picture);

impl Picture {
    /// The width and the height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.size
    }

    /// Red, green and blue for each pixel, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.0.pixels
    }

    /// Writes a PNG file.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. An older one is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        files::write(path.as_ref(), |out| video::write_png(&self.0, None, out))
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        video::write_png(&self.0, None, &mut bytes).expect("memory can be written");
        bytes
    }
}
