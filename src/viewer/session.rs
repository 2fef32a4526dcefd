//! One run of a scene, on one backend or on both side by side.

use std::path::PathBuf;

use crate::backend::device::Context;
use crate::render::TypicalBody;
use crate::{Backend, Playback, Quality, Result, Scene, SceneOptions, World};

/// The backends that simulate the scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    Gpu,
    Cpu,
    /// The GPU, with the CPU reference beside it.
    Both,
}

/// Everything that is needed to load a scene and start it again.
#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub path: PathBuf,
    pub options: SceneOptions,
    /// Overrides the scene's solver quality.
    pub quality: Option<Quality>,
    pub engines: Engines,
}

/// A scene that is being played.
pub struct Session {
    pub setup: Setup,
    pub scene: Scene,
    pub playback: Playback,
    /// Measured at the start, so that thrown balls do not change it.
    pub typical: TypicalBody,
    /// The same scene on the CPU, with [`Engines::Both`].
    reference: Option<Playback>,
}

impl Session {
    pub fn start(scene: Scene, setup: Setup, context: &Context) -> Result<Self> {
        let settings = scene.settings().clone();
        let settings =
            setup.quality.into_iter().fold(settings, |settings, quality| settings.quality(quality));
        let on_cpu = || scene.start_in(World::new(settings.clone(), Backend::Cpu)?);
        let mut playback = match setup.engines {
            Engines::Cpu => on_cpu()?,
            _ => scene.start_in(World::on_device(settings.clone(), context.clone())?)?,
        };
        playback.world().warm_up()?;
        let reference = (setup.engines == Engines::Both).then(on_cpu).transpose()?;
        Ok(Self { setup, scene, typical: TypicalBody::of(playback.world()), playback, reference })
    }

    pub fn world(&mut self) -> &mut World {
        self.playback.world()
    }

    pub fn world_and_reference(&mut self) -> (&mut World, Option<&mut World>) {
        (self.playback.world(), self.reference.as_mut().map(Playback::world))
    }

    /// Applies a user's edit to the world and to the reference. A body has the same slot in both.
    pub fn for_each_world(&mut self, edit: impl FnMut(&mut World) -> Result<()>) -> Result<()> {
        let (world, reference) = self.world_and_reference();
        std::iter::once(world).chain(reference).try_for_each(edit)
    }

    pub fn reference(&mut self) -> Option<&mut Playback> {
        self.reference.as_mut()
    }

    pub fn stop_comparing(&mut self) {
        (self.reference, self.setup.engines) = (None, Engines::Gpu);
    }

    pub fn set_quality(&mut self, quality: Quality) -> Result<()> {
        self.setup.quality = Some(quality);
        self.for_each_world(|world| world.set_settings(world.settings().clone().quality(quality)))
    }

    /// The simulated time.
    pub fn seconds(&mut self) -> f64 {
        self.world().steps() as f64 * f64::from(self.world().settings().timestep)
    }
}
