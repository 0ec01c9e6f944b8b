//! `masscloud` with no command.

use super::Console;
use crate::app;
use crate::director::{Director, Request};
use crate::error::{Error, Result};
use crate::text;

pub(super) fn run(request: Request, adapter: Option<&str>, console: &Console) -> Result<()> {
    let instead = render_command(&request);
    let director = Director::open(request)?;
    console.introduce(director.run().source());
    let display = app::connect().map_err(|cause| {
        Error::failure(format!(
            "cannot open a window: {cause}. To draw a picture without one, run:\n\n    {instead}\n"
        ))
    })?;
    let saved = app::run(display, director, adapter)?;
    saved.iter().for_each(|path| console.note(&format!("saved {}", path.display())));
    Ok(())
}

/// The `render` command that shows the same thing.
fn render_command(request: &Request) -> String {
    let name = request.name.to_string_lossy();
    let name = if name.starts_with('-') { format!("./{name}") } else { name.into_owned() };
    let mut words = vec!["render".to_owned(), name];
    for (key, value) in &request.set {
        words.extend(["--set".to_owned(), format!("{key}={value}")]);
    }
    let picture = request.name.file_stem().unwrap_or_default().to_string_lossy();
    words.extend(["--out".to_owned(), format!("{}.png", picture.trim_start_matches('-'))]);
    text::command(&words)
}
