//! The program's one adapter. Physics and drawing share it, so that bodies never have to leave it.
//! It is opened when one of them first asks.

use super::{Device, faults};
use crate::base::error::{Error, Result};
use crate::gpu::{self, Gpu};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// The target duration of one submitted slice of physics: beside a window, and with none.
const SLICE_SECONDS: (f64, f64) = (0.004, 0.04);
/// A software driver takes longer than that over a frame.
const SOFTWARE_SLICE_SECONDS: f64 = 0.04;

static SHARED: OnceLock<Arc<Accelerator>> = OnceLock::new();

type Listener = Box<dyn Fn(&str) + Send>;

#[derive(Default)]
pub(crate) struct Accelerator {
    /// Part of the adapter's description.
    wanted: Option<String>,
    /// Holds the display handle until the wgpu instance is made.
    descriptor: Mutex<Option<wgpu::InstanceDescriptor>>,
    has_window: bool,
    instance: OnceLock<wgpu::Instance>,
    gpu: Mutex<Option<Arc<Gpu>>>,
    /// The description of every adapter that was opened, and the first fault of that device.
    opened: Mutex<Vec<(String, Arc<OnceLock<String>>)>>,
    draws: AtomicBool,
    /// The device. After a failure it stays failed, since the physics may have been the cause.
    device: OnceLock<Result<Arc<Device>>>,
    races: Mutex<HashMap<(&'static str, usize), bool>>,
    /// The listener, and every message so far.
    listener: Mutex<(Option<Listener>, Vec<String>)>,
    #[cfg(test)]
    wins_every_race: bool,
}

/// Looking for adapters takes time, and some drivers print complaints.
fn may_have_hardware() -> bool {
    let nodes = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/nvmap", "/dev/kgsl-3d0"];
    !cfg!(target_os = "linux") || nodes.iter().any(|node| std::path::Path::new(node).exists())
}

impl Accelerator {
    /// Says which adapter [`Self::shared`] is. A window gives a descriptor with its display.
    pub(crate) fn configure(wanted: Option<&str>, window: Option<wgpu::InstanceDescriptor>) -> Arc<Self> {
        let (wanted, has_window) = (wanted.map(str::to_owned), window.is_some());
        let new = || Arc::new(Self { wanted, has_window, descriptor: window.into(), ..Self::default() });
        SHARED.get_or_init(new).clone()
    }

    pub(crate) fn shared() -> Arc<Self> {
        #[cfg(test)]
        if let Some(own) = testing::OWN.with_borrow(Clone::clone) {
            return own;
        }
        Self::configure(None, None)
    }

    pub(crate) fn instance(&self) -> &wgpu::Instance {
        self.instance
            .get_or_init(|| self.descriptor.lock().take().map_or_else(gpu::headless_instance, gpu::instance))
    }

    /// Opens the best adapter that works. Those that have proved unreliable are tried last.
    fn open(&self, surface: Option<&wgpu::Surface<'_>>) -> Result<Arc<Gpu>> {
        let mut adapters = gpu::candidates(self.instance(), self.wanted.as_deref(), surface)?;
        let best = gpu::describe(&adapters[0]);
        adapters.sort_by_cached_key(|adapter| self.is_unreliable(&gpu::describe(adapter)));
        let mut failures = Vec::new();
        for adapter in adapters {
            let (name, limits) =
                (gpu::describe(&adapter), faults::limits(adapter.limits(), failures.is_empty()));
            match Gpu::within(limits, adapter) {
                Ok(gpu) => {
                    if name != best {
                        self.notify(format!("cannot use {best}, so {name} is used"));
                    }
                    self.opened.lock().push((name, gpu.fault.clone()));
                    return Ok(Arc::new(gpu));
                }
                Err(error) => failures.push(error),
            }
        }
        Err(failures.remove(0))
    }

    /// Whether an adapter has refused work, or has been lost twice. One loss may be only a reset of its driver.
    fn is_unreliable(&self, name: &str) -> bool {
        let opened = self.opened.lock();
        let faults =
            Vec::from_iter(opened.iter().filter(|(own, _)| own == name).filter_map(|(_, fault)| fault.get()));
        faults.len() > 1 || faults.iter().any(|fault| *fault != gpu::LOST)
    }

    /// The number of opened devices that have failed.
    pub(crate) fn failures(&self) -> usize {
        self.opened.lock().iter().filter(|(_, fault)| fault.get().is_some()).count()
    }

    fn gpu(&self, surface: Option<&wgpu::Surface<'_>>) -> Result<Arc<Gpu>> {
        let mut gpu = self.gpu.lock();
        Ok(match &*gpu {
            Some(gpu) => gpu.clone(),
            None => gpu.insert(self.open(surface)?).clone(),
        })
    }

    /// The GPU to draw with: the one that runs the physics, unless that has failed or cannot draw on the
    /// surface.
    pub(crate) fn for_drawing(&self, surface: Option<&wgpu::Surface<'_>>) -> Result<Arc<Gpu>> {
        let gpu = self.gpu(surface)?;
        let suits =
            gpu.fault().is_none() && surface.is_none_or(|surface| gpu.adapter.is_surface_supported(surface));
        self.draws.store(suits, Relaxed);
        if self.failures() == 0 {
            faults::break_drawing(&gpu);
        }
        if suits { Ok(gpu) } else { self.open(surface) }
    }

    /// Whether the renderer uses this adapter, so that frames may leave their stars in its memory.
    pub(crate) fn draws(&self) -> bool {
        self.draws.load(Relaxed)
    }

    pub(crate) fn device(&self) -> Result<Arc<Device>> {
        let open = || {
            let gpu = self.gpu(None)?;
            let usual = if self.has_window { SLICE_SECONDS.0 } else { SLICE_SECONDS.1 };
            let seconds = if gpu.is_software() { SOFTWARE_SLICE_SECONDS } else { usual };
            let device = Device::new(gpu, seconds)?;
            faults::break_physics(&device);
            Ok(Arc::new(device))
        };
        self.device.get_or_init(open).clone()
    }

    /// Fails if the physics has asked for an adapter by a name that none has.
    pub(crate) fn check_name(&self) -> Result<()> {
        let failure = self.device.get().and_then(|device| device.as_ref().err());
        failure.filter(|error| error.is_input()).cloned().map_or(Ok(()), Err)
    }

    /// The description of the adapter, if it is open.
    pub(crate) fn name(&self) -> Option<String> {
        self.gpu.lock().as_ref().map(|gpu| gpu::describe(&gpu.adapter))
    }

    /// The device, unless it is a software driver.
    pub(crate) fn hardware(&self) -> Option<Arc<Device>> {
        let device = may_have_hardware().then(|| self.device().ok()).flatten();
        device.filter(|device| !device.gpu.is_software() && device.check().is_ok())
    }

    /// Whether a hardware adapter is faster than the CPU in a timed trial. Each trial is run only once.
    pub(crate) fn wins(
        &self,
        name: (&'static str, usize),
        race: impl FnOnce(Arc<Device>) -> Result<bool>,
    ) -> bool {
        #[cfg(test)]
        if self.wins_every_race {
            return true;
        }
        let Some(device) = self.hardware() else { return false };
        *self.races.lock().entry(name).or_insert_with(|| race(device) == Ok(true))
    }

    /// Sets the listener for messages about the GPU, and passes it those that came before.
    pub(crate) fn listen(&self, listener: impl Fn(&str) + Send + 'static) {
        let (own, told) = &mut *self.listener.lock();
        told.iter().for_each(|notice| listener(notice));
        *own = Some(Box::new(listener));
    }

    /// Tells the user that the CPU has had to take over. A wrong name is left to [`Self::check_name`].
    pub(crate) fn report(&self, cause: &Error) {
        if cause.is_input() {
            return;
        }
        let name = self.name().unwrap_or_else(|| "opening a GPU".to_owned());
        self.notify(format!("{name} has failed, and the physics goes on with the CPU: {cause}"));
    }

    fn notify(&self, notice: String) {
        let (listener, told) = &mut *self.listener.lock();
        if told.last() != Some(&notice) {
            listener.iter().for_each(|listener| listener(&notice));
            told.push(notice);
        }
    }
}

#[cfg(test)]
pub(crate) mod testing {
    use super::*;
    use std::cell::RefCell;
    use std::sync::LazyLock;

    thread_local! {
        pub(super) static OWN: RefCell<Option<Arc<Accelerator>>> = const { RefCell::new(None) };
    }

    /// One adapter for each backend. `tests/run` sets MASSCLOUD_TEST_ALL, and then a missing one is a
    /// failure.
    pub(crate) fn adapters() -> Vec<wgpu::Adapter> {
        // An instance has one OpenGL context, which tests that run at once cannot share.
        let instance = gpu::headless_instance();
        let named = |name| Some(gpu::candidates(&instance, Some(name), None).ok()?.remove(0));
        let mut found: Vec<_> = ["Vulkan", "OpenGL", "Metal", "Dx12"].into_iter().filter_map(named).collect();
        let is_software = |adapter: &wgpu::Adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let strict = cfg!(target_os = "linux") && std::env::var_os("MASSCLOUD_TEST_ALL").is_some();
        let needed = if strict && found.iter().all(is_software) { 2 } else { 1 };
        assert!(found.len() >= needed, "{}; tests/run installs one", gpu::NO_ADAPTER);
        if !found.iter().all(is_software) {
            found.retain(|adapter| !is_software(adapter));
        }
        found
    }

    /// Runs a test on each backend, one test at a time, with only the limits that WebGPU guarantees.
    pub(crate) fn on_each_backend(test: impl Fn(&Arc<Device>)) {
        static DEVICES: LazyLock<Mutex<Vec<Arc<Device>>>> = LazyLock::new(|| {
            Mutex::new(adapters().into_iter().map(|adapter| device(adapter, |_| {}).unwrap()).collect())
        });
        for device in DEVICES.lock().iter() {
            println!("on {}", gpu::describe(&device.gpu.adapter));
            test(device);
        }
    }

    /// A device for one test alone, which may lower its limits or break it.
    pub(crate) fn device(adapter: wgpu::Adapter, limit: impl Fn(&mut wgpu::Limits)) -> Result<Arc<Device>> {
        let mut limits = wgpu::Limits::defaults()
            .using_resolution(adapter.limits())
            .or_worse_values_from(&adapter.limits());
        limit(&mut limits);
        Device::new(Arc::new(Gpu::within(limits, adapter)?), SOFTWARE_SLICE_SECONDS).map(Arc::new)
    }

    /// A guard that makes its device the shared one on this thread.
    pub(crate) struct Loan(pub(crate) Arc<Accelerator>);

    impl Loan {
        pub(crate) fn new(device: Result<Arc<Device>>, wins_every_race: bool) -> Self {
            let gpu = Mutex::new(device.as_ref().ok().map(|device| device.gpu.clone()));
            let own = Arc::new(Accelerator {
                gpu,
                device: device.into(),
                wins_every_race,
                ..Accelerator::default()
            });
            OWN.set(Some(own.clone()));
            Self(own)
        }

        pub(crate) fn notices(&self) -> Vec<String> {
            self.0.listener.lock().1.clone()
        }
    }

    impl Drop for Loan {
        fn drop(&mut self) {
            OWN.set(None);
        }
    }
}
