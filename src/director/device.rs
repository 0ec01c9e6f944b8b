//! The device in takes. Runs repeat only on one device, so a take says which it had, and never `auto`.

use super::scene_file::{Assignment, SceneFile};
use crate::base::change::{Change, Command, Side};
use crate::base::params::{Settings, Value};
use crate::gpu;
use crate::gpu::compute::Accelerator;
use crate::models::keys::DEVICE;

pub(super) const KEY: &str = DEVICE.spec.key;

pub(super) fn value(on_gpu: bool) -> Value {
    Value::Choice(if on_gpu { "gpu" } else { "cpu" })
}

pub(super) fn command(side: Option<Side>, on_gpu: bool) -> Command {
    Command::Change(side, Change::Set(KEY, value(on_gpu)))
}

/// Whether a source with these settings could run on a GPU.
pub(super) fn is_a_choice(settings: &Settings) -> bool {
    settings.spec(KEY).is_ok_and(|spec| spec.parse("gpu").is_ok())
}

pub(super) fn settle(settings: &mut Settings, on_gpu: bool) {
    if is_a_choice(settings) {
        settings.set(KEY, value(on_gpu));
    }
}

fn devices(file: &mut SceneFile) -> impl Iterator<Item = &mut String> {
    let entries = file.changes.iter_mut().chain(&mut file.cues).map(|entry| &mut entry.set);
    entries.chain([&mut file.set]).flatten().filter(|(key, _)| key == KEY).map(|(_, device)| device)
}

fn move_to_cpu(file: &mut SceneFile, from: &str) {
    devices(file).filter(|device| *device == from).for_each(|device| "cpu".clone_into(device));
}

/// Whether a take was recorded without a GPU, so that its `device = auto` meant the CPU.
pub(super) fn was_made_with_no_adapter(file: &SceneFile) -> bool {
    file.made.as_ref().is_some_and(|made| made.adapter.is_none())
}

/// Adapts a take's devices to this machine, unless the user has `set` the device. Returns a warning if the replay
/// will differ.
pub(super) fn suit_devices(file: &mut SceneFile, set: &[Assignment]) -> Option<String> {
    if was_made_with_no_adapter(file) {
        move_to_cpu(file, "auto");
    }
    let then = file.made.as_ref()?.adapter.clone()?;
    if !devices(file).any(|device| device == "gpu") {
        return None;
    }
    let accelerator = Accelerator::shared();
    let runs_here = match set.iter().rfind(|(key, _)| key == KEY) {
        Some((_, device)) => device != "cpu" && accelerator.device().is_ok(),
        None if then.ends_with(gpu::SOFTWARE) => accelerator.device().is_ok(),
        None => accelerator.hardware().is_some(),
    };
    let now = accelerator.name().filter(|_| runs_here).unwrap_or_else(|| {
        move_to_cpu(file, "gpu");
        "the CPU".to_owned()
    });
    let differs = now != then;
    differs.then(|| {
        format!("it ran on {}, and replays on {now}, so chaotic detail will differ", then.escape_debug())
    })
}
