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
    /// A hardware GPU if there is one, and otherwise the CPU reference.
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
    /// Opens the device that this choice stands for. `None` means the CPU reference.
    pub(crate) fn open_device(&self) -> Result<Option<Context>> {
        match self {
            Self::Auto => device::open_hardware(),
            Self::Gpu => device::open("").map(Some),
            Self::Adapter(name) => device::open(name).map(Some),
            Self::Cpu => Ok(None),
        }
    }

    pub(crate) fn open(&self, settings: &Settings) -> Result<Box<dyn Engine>> {
        Ok(match self.open_device()? {
            Some(context) => Box::new(Gpu::new(context, settings.initial_contacts)?),
            None => Box::new(Cpu::default()),
        })
    }
}
