//! The engines that can be chosen, and how each is started.

use clap::ValueEnum;
use flotsam::{Backend, Scene};

use crate::Fallible;
use crate::box3d::Box3d;
#[cfg(feature = "jolt")]
use crate::jolt::Jolt;
use crate::model::Model;
use crate::rapier::Rapier;
use crate::simulator::{Flotsam, Simulator};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    Gpu,
    Cpu,
    Rapier,
    Box3d,
    #[cfg(feature = "jolt")]
    Jolt,
}

impl Engine {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no engine is skipped").get_name().to_owned()
    }

    pub fn is_flotsam(self) -> bool {
        matches!(self, Self::Gpu | Self::Cpu)
    }

    /// Flotsam runs `scene`, and the others run its `model`, with their own default number of
    /// substeps unless one is given.
    pub fn start<'a>(
        self,
        scene: &Scene,
        model: &'a Model,
        substeps: Option<u32>,
    ) -> Fallible<Box<dyn Simulator + 'a>> {
        Ok(match self {
            Self::Gpu => Box::new(Flotsam::new(scene, Backend::Gpu)?),
            Self::Cpu => Box::new(Flotsam::new(scene, Backend::Cpu)?),
            Self::Rapier => Box::new(Rapier::new(model, substeps)?),
            Self::Box3d => Box::new(Box3d::new(model, substeps)?),
            #[cfg(feature = "jolt")]
            Self::Jolt => Box::new(Jolt::new(model, substeps)?),
        })
    }
}
