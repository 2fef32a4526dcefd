//! Reading the states of bodies, and the poses at which to draw them.

use std::sync::Arc;

use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::model::limits;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::records::{self, Params, State};
use crate::world::{BodyHandle, Request, Tiles, World};
use crate::{BodyState, Error, Pose, Result};

/// States that are on their way from the device. See [`World::request_states`].
#[derive(Debug)]
#[must_use]
pub struct StateRequest(Request<Vec<BodyState>>);

impl StateRequest {
    /// `None` until [`World::poll`], [`World::step`] or a blocking call has seen the states arrive.
    pub fn get(&self) -> Option<Vec<BodyState>> {
        self.0.get()?.ok().cloned()
    }

    /// The reason that the states will never arrive, if the world has failed or has been dropped.
    pub fn error(&self) -> Option<Error> {
        self.0.get()?.err()
    }
}

impl World {
    /// Waits for the queued steps and edits, and returns a body's pose and velocities.
    pub fn state(&mut self, body: BodyHandle) -> Result<BodyState> {
        Ok(self.states(&[body])?[0])
    }

    /// The same for many bodies, in one trip to the device.
    pub fn states(&mut self, bodies: &[BodyHandle]) -> Result<Vec<BodyState>> {
        self.block_on(|world| Ok(world.request_states(bodies)?.0))
    }

    /// Asks for what [`states`](Self::states) would return now, without waiting.
    pub fn request_states(&mut self, bodies: &[BodyHandle]) -> Result<StateRequest> {
        let readback = self.read_states(self.slots_of(bodies)?)?;
        Ok(StateRequest(self.open_requests.open(&self.body_set, move |_, _| {
            readback.is_answered().then(|| Ok(decode_states(&readback)))
        })))
    }

    /// Queues a read of the states in these slots.
    pub(super) fn read_states(&mut self, slots: Vec<u32>) -> Result<Arc<Readback>> {
        let readback = Readback::of_records(Buffer::States, slots);
        let params = self.flush_bodies()?;
        self.engine.submit(Job { params, work: Work::Read(readback.clone()) })?;
        Ok(readback)
    }

    /// Waits, and lists the bodies that were taken out of the simulation, because they left the
    /// [bounds](crate::Settings::bounds) or their numbers overflowed. A lost body keeps its handle and
    /// its last pose, and collides with nothing.
    pub fn lost(&mut self) -> Result<Vec<BodyHandle>> {
        self.block_on(Self::request_lost)
    }

    /// Asks for what [`lost`](Self::lost) would return now, without waiting.
    pub fn request_lost(&mut self) -> Result<Request<Vec<BodyHandle>>> {
        let bodies = Vec::from_iter(self.bodies());
        self.request(Readback::of_buffers(&[Buffer::Bodies]), move |readback, _| {
            let records = readback.to_memory().bodies;
            let is_lost =
                |body: &BodyHandle| records[body.slot() as usize].flags.contains(BodyFlags::LOST);
            bodies.iter().copied().filter(is_lost).collect()
        })
    }

    /// Waits, and returns the poses at which to draw these bodies, each according to its
    /// [`Interpolation`](crate::Interpolation). `blend` is the time since the last step ended, as a
    /// fraction of a step from 0 to 1.
    pub fn poses(&mut self, bodies: &[BodyHandle], blend: f32) -> Result<Vec<Pose>> {
        self.block_on(|world| world.request_poses(bodies, blend))
    }

    /// Asks for what [`poses`](Self::poses) would return now, without waiting.
    pub fn request_poses(
        &mut self,
        bodies: &[BodyHandle],
        blend: f32,
    ) -> Result<Request<Vec<Pose>>> {
        let readback = Readback::of_records(Buffer::Poses, self.slots_of(bodies)?);
        self.update_poses(Some(blend), Tiles::default())?;
        self.request(readback, |readback, _| {
            let pose = |records::Pose { position, rotation, .. }| Pose { position, rotation };
            readback.records(0).map(pose).collect()
        })
    }

    /// Queues the pass that writes every body's pose to draw. With no `blend`, each is drawn where it is.
    pub(crate) fn update_poses(&mut self, blend: Option<f32>, tiles: Tiles) -> Result<Params> {
        limits::number("blend", blend.unwrap_or(0.0), limits::FRACTION)?;
        let (lead, lag) = blend.map_or((0.0, 0.0), |blend| (blend, 1.0 - blend));
        self.body_set.sticky_features |= Features::POSES;
        let interpolates_all = self.interpolates_all.into();
        let params =
            tiles.add_to(Params { lead, lag, interpolates_all, ..self.flush_with_tables()? });
        self.engine.submit(Job { params, work: Work::Poses })?;
        Ok(params)
    }
}

fn decode_states(readback: &Readback) -> Vec<BodyState> {
    let decode = |state: State| {
        let State { position, rotation, velocity, angular_velocity, .. } = state;
        BodyState { position, rotation, velocity, angular_velocity, asleep: state.is_asleep() }
    };
    readback.records(0).map(decode).collect()
}
