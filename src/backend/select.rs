use super::cpu::Cpu;
use super::engine::Engine;
use super::gpu::{self, Gpu};
use crate::{Result, Settings};

/// What runs a world.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one, and otherwise the CPU reference.
    #[default]
    Auto,
    /// The best adapter, even a software one.
    Gpu,
    /// The best adapter that has this in its name.
    Adapter(String),
    /// The CPU reference, on rayon's threads.
    Cpu,
}

impl Backend {
    pub(crate) fn open(&self, settings: &Settings) -> Result<Box<dyn Engine>> {
        let context = match self {
            Self::Auto => gpu::open_hardware()?,
            Self::Gpu => Some(gpu::open("")?),
            Self::Adapter(name) => Some(gpu::open(name)?),
            Self::Cpu => None,
        };
        Ok(match context {
            Some(context) => Box::new(Gpu::new(context, settings.initial_contacts)?),
            None => Box::new(Cpu::default()),
        })
    }
}
