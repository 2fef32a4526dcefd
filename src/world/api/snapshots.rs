//! Saving and restoring a whole world.

use serde::Serialize;

use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::pipeline::buffers::Buffer;
use crate::world::snapshot::user_data::UserData;
use crate::world::snapshot::{Snapshot, restore, save};
use crate::world::{Request, World};
use crate::{Error, Result};

impl World {
    /// Waits for the queued steps, and saves the whole world: its settings, bodies, joints and
    /// contacts, and the events that have not been taken.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_with(None::<()>)
    }

    /// Asks for what [`snapshot`](Self::snapshot) would return now, without waiting.
    pub fn request_snapshot(&mut self) -> Result<Request<Snapshot>> {
        self.request_snapshot_with(None::<()>)
    }

    /// Replaces this world's contents with a snapshot's. The world keeps its backend. On the device
    /// and driver that saved it, the simulation continues bit for bit. If the call fails, the world
    /// is unchanged.
    ///
    /// The handles that were valid when the snapshot was taken work in the restored world, and all
    /// others are stale. Adding the same things again, in the same order and at the same steps,
    /// gives the same handles as it did in the saved world, so a replay after a rollback can keep
    /// them.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (catalogue, contents, user_data) = snapshot.decode_world()?;
        // Open requests get their results first. A world that has failed can still be restored.
        _ = self.wait();
        let restored = restore::world(self, catalogue, &contents, &user_data);
        *self = restored.map_err(|error| match error {
            Error::Invalid(invalid) => snapshot.refusal(format_args!("it is not sound: {invalid}")),
            other => other,
        })?;
        Ok(())
    }

    /// A snapshot that also holds `annex`, which `Snapshot::annex` reads back.
    pub(crate) fn snapshot_with(
        &mut self,
        annex: Option<impl Serialize + Send + Sync + 'static>,
    ) -> Result<Snapshot> {
        self.block_on(|world| world.request_snapshot_with(annex))
    }

    fn request_snapshot_with(
        &mut self,
        annex: Option<impl Serialize + Send + Sync + 'static>,
    ) -> Result<Request<Snapshot>> {
        let (readback, params) = (Readback::of_buffers(Buffer::PERSISTENT), self.flush()?);
        self.engine.submit(Job { params, work: Work::Read(readback.clone()) })?;
        // The draft starts with the events that the backend has by now, and gets the rest as they arrive.
        self.collect(Ok(()))?;
        self.body_set.has_snapshot = true;
        let user_data = UserData::of(&self.body_set);
        let mut draft = Some(save::Draft::of(self));
        Ok(self.open_requests.open(&self.body_set, move |_, new_events| {
            draft.as_mut()?.add_events(new_events);
            let (catalogue, contents) =
                draft.take_if(|_| readback.is_answered())?.finish(readback.to_memory());
            Some(Snapshot::new(annex.as_ref(), &catalogue, &contents, &user_data))
        }))
    }
}
