//! `masscloud` with no command.

use super::Console;
use crate::app;
use crate::base::error::{Error, Result};
use crate::base::{cancellation, progress, text};
use crate::director::{Director, Request, Source};
use crate::models::Purpose;
use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// A file that is not half read by then is read with the window open.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) fn run(request: Request, adapter: Option<&str>, console: &Console) -> Result<()> {
    let instead = render_command(&request);
    let (start, has_display) = (Instant::now(), app::find_display().is_some());
    let display = app::connect();
    app::use_adapter(adapter, display.as_ref().ok());
    let request = if display.is_ok() { app::with_count(request) } else { request };
    let gave_up = Rc::new(Cell::new(false));
    let [setter, flag] = [gave_up.clone(), gave_up.clone()];
    let is_slow = move |share: f64| setter.set(has_display && share < 0.5 && start.elapsed() > PATIENCE);
    let open = || progress::watch(is_slow, || Source::open(request.clone()));
    // The window can show progress, wait, and offer a cure, so it opens on something small and tries again.
    let (source, later) = match cancellation::unless(move || flag.get(), open) {
        Err(error) if gave_up.get() || (has_display && error.remedy().is_some()) => {
            error.remedy().inspect(|_| console.warn(&error.to_string()));
            (Source::open(Request::new("galaxy", &[("count", "50000")]))?, Some(request))
        }
        source => (source?, None),
    };
    console.introduce(&source);
    let director = Director::new(source, Purpose::WINDOW)?;
    let display = display.map_err(|cause| {
        Error::failure(format!(
            "cannot open a window: {cause}. To draw a picture without one, run:\n\n    {instead}\n"
        ))
    })?;
    let saved = app::run(display, director, later)?;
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
