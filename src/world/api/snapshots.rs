//! Saving and restoring a whole world.

use serde::Serialize;

use crate::world::World;
use crate::world::snapshot::user_data::UserData;
use crate::world::snapshot::{Snapshot, restore, save};
use crate::{Error, Result};

impl World {
    /// Waits for the queued steps, and saves the whole world: its settings, bodies, joints and
    /// contacts, and the events that have not been taken.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_with(None::<()>)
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
        let restored = restore::world(self, catalogue, &contents, &user_data);
        *self = restored.map_err(|error| match error {
            Error::Invalid(invalid) => snapshot.refusal(format_args!("it is not sound: {invalid}")),
            other => other,
        })?;
        Ok(())
    }

    /// A snapshot that also holds `annex`, which `Snapshot::annex` reads back.
    pub(crate) fn snapshot_with(&mut self, annex: Option<impl Serialize>) -> Result<Snapshot> {
        let (catalogue, contents) = save::world(self)?;
        self.body_set.has_snapshot = true;
        Snapshot::new(annex, &catalogue, &contents, &UserData::of(&self.body_set))
    }
}
