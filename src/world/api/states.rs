//! Reading bodies back from the backend.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::backend::job::{Job, Request, Work};
use crate::model::limits;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::layout::records_in;
use crate::pipeline::records::{self, Params, State};
use crate::world::{BodyHandle, World};
use crate::{BodyState, Pose, Result};

/// States that are on their way, from [`World::request_states`].
#[derive(Debug)]
#[must_use]
pub struct StateRequest(Arc<Request>);

impl StateRequest {
    /// The states, once [`World::poll`] or any other call has seen them arrive.
    pub fn get(&self) -> Option<Vec<BodyState>> {
        self.0.answer.get().map(|words| decode(words))
    }
}

impl World {
    /// Where a body is and how it moves, after every queued step and edit.
    pub fn state(&mut self, body: BodyHandle) -> Result<BodyState> {
        Ok(self.states(&[body])?[0])
    }

    /// The same for many bodies, in one trip to the device.
    pub fn states(&mut self, bodies: &[BodyHandle]) -> Result<Vec<BodyState>> {
        let ranges = self.ranges_of(bodies)?;
        self.flush()?;
        Ok(decode(&self.engine.read(Buffer::States, &ranges)?))
    }

    /// Asks for the states that [`states`](Self::states) would give now, without waiting for them.
    pub fn request_states(&mut self, bodies: &[BodyHandle]) -> Result<StateRequest> {
        let request =
            Arc::new(Request { ranges: self.ranges_of(bodies)?, answer: OnceLock::new() });
        let params = self.flush()?;
        self.engine.submit(Job { params, work: Work::Read(request.clone()) })?;
        Ok(StateRequest(request))
    }

    /// The bodies that were taken out, as they left the [bounds](crate::Settings::bounds) or their
    /// numbers overflowed. Such a body keeps its handle and its last pose, and touches nothing.
    pub fn lost(&mut self) -> Result<Vec<BodyHandle>> {
        let records = self.download(&[Buffer::Bodies])?.bodies;
        Ok(self
            .bodies()
            .filter(|body| records[body.slot() as usize].flags.contains(BodyFlags::LOST))
            .collect())
    }

    /// Takes in what the device has finished, without waiting for more.
    pub fn poll(&mut self) -> Result<()> {
        self.engine.poll()
    }

    /// Where to draw these bodies, each by its [`Interpolation`](crate::Interpolation).
    /// `blend` is the time since the last step ended, from 0 to 1 step.
    pub fn poses(&mut self, bodies: &[BodyHandle], blend: f32) -> Result<Vec<Pose>> {
        let ranges = self.ranges_of(bodies)?;
        self.update_poses(Some(blend))?;
        let words = self.engine.read(Buffer::Poses, &ranges)?;
        Ok(records_in(&words)
            .map(|records::Pose { position, rotation, .. }| Pose { position, rotation })
            .collect())
    }

    pub(crate) fn update_poses(&mut self, blend: Option<f32>) -> Result<Params> {
        limits::number("blend", blend.unwrap_or(0.0), limits::FRACTION)?;
        let (lead, lag) = blend.map_or((0.0, 0.0), |blend| (blend, 1.0 - blend));
        self.body_set.lasting_features |= Features::POSES;
        let params = Params { lead, lag, ..self.flush()? };
        self.engine.submit(Job { params, work: Work::Poses })?;
        Ok(params)
    }

    pub(crate) fn download(&mut self, buffers: &[Buffer]) -> Result<Memory> {
        let params = self.flush()?;
        let mut memory = Memory::default();
        self.engine.download(&params, buffers, &mut memory)?;
        Ok(memory)
    }

    /// The bodies' slots, with neighbours joined.
    pub(in crate::world) fn ranges_of(&self, bodies: &[BodyHandle]) -> Result<Vec<Range<usize>>> {
        let slots = bodies.iter().map(|&body| self.body_set.slot_of(body));
        Ok(joined(slots.collect::<Result<Vec<_>>>()?))
    }
}

pub(in crate::world) fn joined(slots: impl IntoIterator<Item = u32>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for slot in slots.into_iter().map(|slot| slot as usize) {
        match ranges.last_mut() {
            Some(range) if range.end == slot => range.end += 1,
            _ => ranges.push(slot..slot + 1),
        }
    }
    ranges
}

fn decode(words: &[u32]) -> Vec<BodyState> {
    let one = |state: State| {
        let State { position, rotation, velocity, angular_velocity, .. } = state;
        BodyState { position, rotation, velocity, angular_velocity, asleep: state.is_asleep() }
    };
    records_in(words).map(one).collect()
}
