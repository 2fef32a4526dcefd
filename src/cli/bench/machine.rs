//! The device that the benchmark runs on, and the facts about the machine that a report needs.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::backend::device::Context;
use crate::cli::options::announce_backend;
use crate::platform::{Page, describe_threads, page};
use crate::{Backend, BackendInfo, Result, Settings, World};

pub struct Machine {
    pub backend: BackendInfo,
    /// The graphics API and the driver's name and version, on a GPU backend.
    pub api: Option<&'static str>,
    pub driver: Option<String>,
    pub os: String,
    pub cpu: String,
    /// All worlds share one device, so that each shader is compiled once.
    context: Option<Context>,
    choice: Backend,
}

impl Machine {
    pub fn open(choice: Backend) -> Result<Self> {
        let world = World::new(Settings::default(), choice.clone())?;
        announce_backend(&choice, &world);
        let context = world.context();
        let adapter = context.as_ref().map(|context| context.device.adapter_info());
        let driver = adapter.as_ref().map(|info| format!("{} {}", info.driver, info.driver_info));
        let os = page().map_or_else(
            || System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.into()),
            Page::browser_name,
        );
        Ok(Self {
            backend: world.backend(),
            api: adapter.map(|info| info.backend.to_str()),
            // Metal names no driver: it comes with the operating system.
            driver: driver.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()),
            os: format!("{os}, {}", std::env::consts::ARCH),
            cpu: describe_cpu(),
            context,
            choice,
        })
    }

    /// The device, unless the backend is the CPU's.
    pub fn context(&self) -> Option<&Context> {
        self.context.as_ref()
    }

    pub fn new_world(&self, settings: Settings) -> Result<World> {
        match &self.context {
            Some(context) => World::on_device(settings, context.clone()),
            None => World::new(settings, Backend::Cpu),
        }
    }

    /// Replaces a device that has failed. If the same adapter does not open again, the old device
    /// stays, so that no time is reported under the wrong name.
    pub fn reopen(&mut self) {
        let world = World::new(Settings::default(), self.choice.clone());
        if let Some(world) = world.ok().filter(|world| world.backend() == self.backend) {
            self.context = world.context();
        }
    }
}

fn describe_cpu() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().into()));
    let brand = brand.filter(|brand: &String| !brand.is_empty());
    format!("{}, {}", brand.as_deref().unwrap_or("unknown"), describe_threads())
}
