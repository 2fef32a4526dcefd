//! The `World` struct and its constructors. Its other methods are in `api`, by subject.

use std::fmt;
use std::sync::OnceLock;

use super::event::Event;
use super::fluids::Fluids;
use super::request::OpenRequests;
use super::store::body_set::BodySet;
use super::warning::Warning;
use crate::backend::device::Context;
use crate::backend::engine::Engine;
use crate::backend::gpu::Gpu;
use crate::backend::{Backend, BackendInfo};
use crate::pipeline::math::waves::FourWaves;
use crate::{Result, Settings};

/// A simulation: bodies, joints, and the backend that steps them.
///
/// Edits and steps are queued for the backend, and return without waiting for it. A read such as
/// [`state`](Self::state) waits for the queue, so it sees every earlier edit and step. Each
/// read also has a form that does not wait, and returns a [`Request`](crate::Request).
pub struct World {
    pub(super) settings: Settings,
    /// Derived from `settings`.
    pub(super) fluids: Fluids,
    /// The waves as they are now, once `water_height` has needed them.
    pub(super) current_waves: OnceLock<Vec<FourWaves>>,
    pub(super) engine: Box<dyn Engine>,
    pub(super) skipped_adapters: Vec<String>,
    pub(super) body_set: BodySet,
    /// Events that have arrived from the backend and that the user has not taken, oldest first.
    pub(super) events: Vec<Event>,
    pub(super) warnings: Vec<Warning>,
    pub(super) open_requests: OpenRequests,
    /// Whether sleep was enabled in the last step.
    pub(super) may_have_sleepers: bool,
    /// Whether no step or edit has been submitted since the BVH for queries was built.
    pub(super) bvh_is_current: bool,
    /// Whether every body is drawn between steps, as a video in slow motion needs.
    pub(crate) interpolates_all: bool,
    /// The number of steps submitted so far.
    pub(super) steps: u64,
    /// ∫ √g dt. A deep-water wave has ω = √(g k), so its phase has advanced by √k times this, even
    /// if gravity or the timestep has changed on the way.
    pub(super) wave_clock: f64,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("backend", &self.backend().name)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl World {
    /// Creates an empty world. Fails if a setting is out of range or the backend cannot be opened.
    pub fn new(settings: Settings, backend: Backend) -> Result<Self> {
        settings.check()?;
        let (engine, skipped_adapters) = backend.open(&settings)?;
        Ok(Self { skipped_adapters, ..Self::with_engine(settings, engine)? })
    }

    /// Creates an empty world on a GPU device that is already open.
    pub(crate) fn on_device(settings: Settings, context: Context) -> Result<Self> {
        let engine = Gpu::new(context, settings.initial_contacts)?;
        Self::with_engine(settings, Box::new(engine))
    }

    pub(crate) fn with_engine(settings: Settings, engine: Box<dyn Engine>) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            fluids: Fluids::of(&settings),
            current_waves: OnceLock::new(),
            settings,
            engine,
            skipped_adapters: Vec::new(),
            body_set: BodySet::new(),
            events: Vec::new(),
            warnings: Vec::new(),
            open_requests: OpenRequests::default(),
            may_have_sleepers: false,
            bvh_is_current: false,
            interpolates_all: false,
            steps: 0,
            wave_clock: 0.0,
        })
    }

    /// Replaces the random id that the handles of an empty world will carry.
    pub(crate) fn with_id(self, id: u32) -> Self {
        Self { body_set: BodySet::with_id(id), ..self }
    }

    /// Describes the backend that runs this world.
    pub fn backend(&self) -> BackendInfo {
        self.engine.info()
    }

    /// A sentence for each adapter that [`Backend::Auto`] could not open, with the reason.
    pub fn skipped_adapters(&self) -> &[String] {
        &self.skipped_adapters
    }

    pub(crate) fn engine(&mut self) -> &mut dyn Engine {
        self.engine.as_mut()
    }
}
