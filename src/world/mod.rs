//! The world: handles, queued edits and stepping.

mod api;
mod estimate;
mod handles;
mod render_view;
mod snapshot;
mod store;
mod upload;

pub use api::body_mut::BodyMut;
pub use api::character::{CharacterState, WheelState};
pub use api::events::{Contact, Event, EventKind};
pub use api::joints::JointState;
pub(crate) use api::queries::check_probe;
pub use api::queries::{Hit, QueryFilter, Ray};
pub use api::states::StateRequest;
pub use api::summary::Summary;
pub use api::water::Wetness;
pub(crate) use estimate::Estimate;
pub use handles::{BodyHandle, ColliderHandle, JointHandle};
pub(crate) use render_view::{BufferLocation, RenderView, Revision};
pub use snapshot::Snapshot;

use self::store::body_set::BodySet;
use self::upload::encode;
use crate::backend::Backend;
use crate::backend::engine::{BackendInfo, Engine};
use crate::backend::gpu::{Context, Gpu};
use crate::backend::job::{Job, Work};
use crate::model::limits::MAX_BODIES;
use crate::pipeline::flags::Features;
use crate::pipeline::records::Params;
use crate::{Body, BodyKind, Error, MassProperties, Result, Settings};

const MAX_LINK_EDITS: usize = 1 << 16;

/// Bodies, and the backend that simulates them.
///
/// Edits and steps are queued and return at once. A read waits for them, so it sees them all.
pub struct World {
    settings: Settings,
    engine: Box<dyn Engine>,
    body_set: BodySet,
    events: Vec<Event>,
    /// Whether the last step let bodies sleep.
    may_have_sleepers: bool,
    /// Whether the tree for queries is up to date.
    is_indexed: bool,
    steps: u64,
    /// ∫ √g dt, by which the waves have advanced.
    wave_clock: f64,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("World");
        fields
            .field("backend", &self.backend().name)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl World {
    /// An empty world.
    pub fn new(settings: Settings, backend: Backend) -> Result<Self> {
        settings.check()?;
        let engine = backend.open(&settings)?;
        Self::with_engine(settings, engine)
    }

    pub(crate) fn on_device(settings: Settings, context: Context) -> Result<Self> {
        let engine = Gpu::new(context, settings.initial_contacts)?;
        Self::with_engine(settings, Box::new(engine))
    }

    pub(crate) fn with_engine(settings: Settings, engine: Box<dyn Engine>) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            settings,
            engine,
            body_set: BodySet::new(),
            events: Vec::new(),
            may_have_sleepers: false,
            is_indexed: false,
            steps: 0,
            wave_clock: 0.0,
        })
    }

    /// Which backend runs this world.
    pub fn backend(&self) -> BackendInfo {
        self.engine.info()
    }

    /// What holds for the whole world.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The length of a step, in seconds.
    pub fn timestep(&self) -> f32 {
        self.settings.timestep
    }

    /// Changes the settings from the next step on, which wakes every body.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        self.body_set.unsettled |= settings != self.settings;
        self.settings = settings;
        Ok(())
    }

    /// As [`Settings::events`], but it wakes nothing.
    pub(crate) fn report_all_events(&mut self) {
        self.settings.events = true;
    }

    /// Adds a body.
    pub fn add(&mut self, body: Body) -> Result<BodyHandle> {
        self.check_room(1)?;
        body.check().map_err(|error| error.of("the new body"))?;
        Ok(self.body_set.add(body, None))
    }

    /// Adds all of these bodies, or none if any is invalid.
    pub fn add_bodies(
        &mut self,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<Vec<BodyHandle>> {
        let bodies: Vec<Body> = bodies.into_iter().take(MAX_BODIES + 1).collect();
        self.check_room(bodies.len())?;
        for (index, body) in bodies.iter().enumerate() {
            body.check().map_err(|error| error.of(format_args!("new body {index}")))?;
        }
        Ok(bodies.into_iter().map(|body| self.body_set.add(body, None)).collect())
    }

    /// Removes a body, with its colliders and its children.
    pub fn remove(&mut self, body: BodyHandle) -> Result<()> {
        self.remove_bodies(&[body])
    }

    /// Removes all of these bodies, or none if any handle is stale.
    pub fn remove_bodies(&mut self, bodies: &[BodyHandle]) -> Result<()> {
        bodies.iter().try_for_each(|&body| self.body_set.slot_of(body).map(drop))?;
        for &body in bodies {
            self.body_set.remove(body);
        }
        Ok(())
    }

    /// Whether the handle names a body of this world.
    pub fn contains(&self, body: BodyHandle) -> bool {
        self.body_set.slot_of(body).is_ok()
    }

    /// What moves a body.
    pub fn kind(&self, body: BodyHandle) -> Result<BodyKind> {
        Ok(self.description(body)?.kind)
    }

    /// A body's mass and inertia, whether they were given or come from its colliders.
    pub fn mass_properties(&self, body: BodyHandle) -> Result<MassProperties> {
        self.description(body).map(MassProperties::of)
    }

    /// A body's colliders, in the order in which they were added.
    pub fn colliders(&self, body: BodyHandle) -> Result<Vec<ColliderHandle>> {
        Ok(self.body_set.colliders_of(self.body_set.slot_of(body)?).collect())
    }

    /// Every body, static ones too.
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.body_set.handles()
    }

    /// A body, to change.
    pub fn body(&mut self, body: BodyHandle) -> Result<BodyMut<'_>> {
        BodyMut::new(&mut self.body_set, body)
    }

    /// Queues one step. It returns once the step four before it is done.
    pub fn step(&mut self) -> Result<()> {
        let job = self.next_step()?;
        self.engine.submit(job)?;
        self.collect_events();
        self.body_set.end_step();
        self.may_have_sleepers = self.settings.sleep;
        if self.settings.water.is_some() {
            self.body_set.lasting_features |= Features::WATER;
        }
        self.wave_clock +=
            self.settings.gravity.as_dvec3().length().sqrt() * f64::from(self.settings.timestep);
        self.steps += 1;
        self.is_indexed = false;
        Ok(())
    }

    /// How many steps have been queued.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Uploads the bodies and compiles the shaders now, so that the first step is not slow.
    pub fn warm_up(&mut self) -> Result<()> {
        let job = self.next_step()?;
        self.engine.prepare(&job)
    }

    /// Returns when every queued step is done.
    pub fn wait(&mut self) -> Result<()> {
        self.engine.wait()
    }

    pub(crate) fn engine(&mut self) -> &mut dyn Engine {
        self.engine.as_mut()
    }

    pub(crate) fn next_step(&mut self) -> Result<Job> {
        let mut params = self.flush()?;
        params.settings_changed = self.body_set.unsettled.into();
        if self.may_have_sleepers {
            // If sleep has just been turned off, its passes run once more to wake them.
            params.features |= Features::SLEEP;
        }
        let work = Work::Step { number: self.steps + 1, lists: self.body_set.lists() };
        Ok(Job { params, work })
    }

    /// Hands the queued edits to the backend.
    fn flush(&mut self) -> Result<Params> {
        if self.settings.events {
            self.body_set.lasting_features |= Features::EVENTS;
        }
        let params = encode::params(&self.settings, &self.body_set);
        let params = api::water::with_water(params, &self.settings, self.wave_clock);
        for work in std::mem::take(&mut self.body_set.geometry_pool.uploads) {
            self.engine.submit(Job { params, work })?;
        }
        for link_edits in self.body_set.link_buffers.take_link_edits().chunks(MAX_LINK_EDITS) {
            let params = Params { link_edit_count: link_edits.len() as u32, ..params };
            self.engine.submit(Job { params, work: Work::LinkEdits(link_edits.into()) })?;
        }
        for batch in self.body_set.edits.take_batches() {
            self.is_indexed = false;
            let params = Params { edit_count: batch.edits.len() as u32, ..params };
            self.engine.submit(Job { params, work: Work::Edit(batch) })?;
        }
        Ok(params)
    }

    fn check_room(&self, more: usize) -> Result<()> {
        if self.body_set.len() + more > MAX_BODIES {
            return Err(Error::Limit(format!("the limit for a world is {MAX_BODIES} bodies")));
        }
        Ok(())
    }
}
