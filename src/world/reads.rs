//! How every read works: it is queued as a job, and decoded when the backend has answered it. A
//! blocking read is the same, followed by a wait.

use std::sync::Arc;

use super::definition::World;
use super::handles::BodyHandle;
use super::request::Request;
use super::store::body_set::BodySet;
use crate::Result;
use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::pipeline::buffers::{Buffer, Memory};

impl World {
    /// Queues a read behind all edits so far. `decode` runs once, when it has been answered.
    pub(super) fn request<T: Send + Sync + 'static>(
        &mut self,
        readback: Arc<Readback>,
        decode: impl Fn(&Readback, &BodySet) -> T + Send + Sync + 'static,
    ) -> Result<Request<T>> {
        let params = self.flush()?;
        self.engine.submit(Job { params, work: Work::Read(readback.clone()) })?;
        Ok(self.open_requests.open(&self.body_set, move |body_set, _| {
            readback.is_answered().then(|| Ok(decode(&readback, body_set)))
        }))
    }

    /// Makes a request, and waits for its result.
    pub(super) fn block_on<T>(
        &mut self,
        request: impl FnOnce(&mut Self) -> Result<Request<T>>,
    ) -> Result<T> {
        let request = request(self)?;
        self.wait()?;
        request.into_result()
    }

    /// Waits, and copies the status and the live records of these buffers.
    pub(crate) fn download(&mut self, buffers: &[Buffer]) -> Result<Memory> {
        let readback = Readback::of_buffers(buffers);
        self.block_on(|world| world.request(readback, |readback, _| readback.to_memory()))
    }

    /// Replaces the persistent buffers, as restoring a snapshot does, but checks nothing.
    pub(crate) fn overwrite(&mut self, memory: Memory) -> Result<()> {
        let params = self.flush()?;
        self.engine.submit(Job { params, work: Work::Restore(Arc::new(memory)) })
    }

    /// The slots of these bodies. Fails if a handle is stale.
    pub(super) fn slots_of(&self, bodies: &[BodyHandle]) -> Result<Vec<u32>> {
        bodies.iter().map(|&body| self.body_set.slot_of(body)).collect()
    }

    /// Takes in the events and the answers that the backend has after a call with this outcome. A
    /// backend that has failed answers nothing more.
    pub(super) fn collect(&mut self, outcome: Result<()>) -> Result<()> {
        let first_new = self.events.len();
        self.collect_events();
        let (new_events, failure) = (&self.events[first_new..], outcome.as_ref().err());
        self.open_requests.complete(&self.body_set, new_events, failure);
        outcome
    }
}
