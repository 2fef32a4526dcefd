//! The `World` struct and its constructors. Its other methods are in `api`, by subject.

use std::fmt;

use super::event::Event;
use super::request::OpenRequests;
use super::store::body_set::BodySet;
use super::tables::WorldTables;
use super::tiles::Tiles;
use super::warning::WarningLog;
use crate::backend::device::Context;
use crate::backend::engine::Engine;
use crate::backend::gpu::Gpu;
use crate::backend::{Backend, BackendInfo};
use crate::{Result, Settings};

/// A simulation: bodies, joints, and the backend that steps them.
///
/// Edits and steps are queued for the backend, and return without waiting for it. A read such as
/// [`state`](Self::state) waits for the queue, so it sees every earlier edit and step. Each
/// read also has a form that does not wait, and returns a [`Request`](crate::Request).
///
/// With [`add_world`](Self::add_world) it becomes a *batch* of independent worlds, which share its
/// buffers and its dispatches.
pub struct World {
    pub(super) engine: Box<dyn Engine>,
    pub(super) skipped_adapters: Vec<String>,
    pub(super) body_set: BodySet,
    /// Derived from `body_set`, at each flush.
    pub(super) tables: WorldTables,
    /// Events that have arrived from the backend and that the user has not taken, oldest first.
    pub(super) events: Vec<Event>,
    pub(super) warnings: WarningLog,
    pub(super) open_requests: OpenRequests,
    /// Whether sleep was enabled in the last step.
    pub(super) may_have_sleepers: bool,
    /// Whether no step or edit has been submitted since the BVH for queries was built.
    pub(super) bvh_is_current: bool,
    /// Whether every body is drawn between steps, as a video in slow motion needs.
    pub(crate) interpolates_all: bool,
    /// Where the worlds of a batch are drawn, once the renderer has chosen.
    pub(crate) tiles: Option<Tiles>,
    /// The number of steps submitted so far.
    pub(super) steps: u64,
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
            engine,
            skipped_adapters: Vec::new(),
            body_set: BodySet::new(settings),
            tables: WorldTables::default(),
            events: Vec::new(),
            warnings: WarningLog::default(),
            open_requests: OpenRequests::default(),
            may_have_sleepers: false,
            bvh_is_current: false,
            interpolates_all: false,
            tiles: None,
            steps: 0,
        })
    }

    /// Replaces the random id that the handles of an empty world will carry.
    pub(crate) fn with_id(mut self, id: u32) -> Self {
        self.body_set.world_id = id;
        self
    }

    /// Describes the backend that runs this world.
    pub fn backend(&self) -> BackendInfo {
        self.engine.info()
    }

    /// A sentence for each adapter that [`Backend::Auto`] could not open, with the reason.
    #[doc(hidden)]
    pub fn skipped_adapters(&self) -> &[String] {
        &self.skipped_adapters
    }

    pub(crate) fn engine(&mut self) -> &mut dyn Engine {
        self.engine.as_mut()
    }
}
