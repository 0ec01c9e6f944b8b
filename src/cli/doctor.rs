//! `masscloud doctor`.

use super::Console;
use super::report::Report;
use crate::base::error::Result;
use crate::base::memory;
use crate::{app, gpu, video};

pub(super) fn run(console: &Console) -> Result<()> {
    let adapters: Vec<String> = gpu::adapters(&gpu::headless_instance()).iter().map(gpu::describe).collect();
    let display = app::find_display();
    let advice = [
        adapters.is_empty().then(|| format!("masscloud {}.", gpu::NO_ADAPTER)),
        display.is_none().then(|| "The window needs a display; run and render do not.".to_owned()),
    ];
    Report::default()
        .with("version", env!("CARGO_PKG_VERSION"))
        .with("adapters", adapters)
        .with("display", display)
        .with("vector_instructions", crate::physics::vector_instructions())
        .with("threads", rayon::current_num_threads())
        .with("free_memory", memory::gigabytes(memory::available()))
        .with("encoders", video::describe_encoders())
        .with("advice", advice.into_iter().flatten().collect::<Vec<String>>())
        .print(console)
}
