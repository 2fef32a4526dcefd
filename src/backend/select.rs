//! The user's choice of backend, and how it is opened.

use super::cpu::Cpu;
use super::device::{self, Context};
use super::engine::Engine;
use super::gpu::Gpu;
use crate::{Result, Settings};

/// What runs a world: the WGSL passes on an adapter, or the CPU reference.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Backend {
    /// The best hardware GPU that can be opened, and otherwise the CPU reference.
    /// [`World::skipped_adapters`](crate::World::skipped_adapters) tells of those that could not.
    #[default]
    Auto,
    /// The best adapter, even if it is a software driver.
    Gpu,
    /// The best adapter whose name contains this text, in any letter case.
    Adapter(String),
    /// The CPU reference, on rayon's threads.
    Cpu,
}

impl Backend {
    /// Opens the adapter that this choice stands for. `Auto` takes the best, even a software one.
    pub(crate) fn open_device(&self) -> Result<Option<Context>> {
        match self {
            Self::Auto | Self::Gpu => device::open("").map(Some),
            Self::Adapter(name) => device::open(name).map(Some),
            Self::Cpu => Ok(None),
        }
    }

    /// Returns the engine, and a sentence for each adapter that `Auto` has tried in vain.
    pub(crate) fn open(&self, settings: &Settings) -> Result<(Box<dyn Engine>, Vec<String>)> {
        let engine_on = |context| Gpu::new(context, settings.initial_contacts);
        let (gpu, failures) = match self {
            Self::Auto => device::first_to_open(&device::hardware_adapters(), |adapter| {
                engine_on(device::open_device(adapter)?)
            }),
            _ => (self.open_device()?.map(engine_on).transpose()?, Vec::new()),
        };
        Ok(match gpu {
            Some(gpu) => (Box::new(gpu), failures),
            None => (Box::new(Cpu::default()), failures),
        })
    }
}
