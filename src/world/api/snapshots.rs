//! Saving and restoring a whole world.

use serde::Serialize;

use crate::world::World;
use crate::world::snapshot::{Snapshot, restore, save};
use crate::{Error, Result};

impl World {
    /// Waits for the queued steps, and saves the whole world: its settings, bodies, joints and
    /// contacts, and the events that have not been taken.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_with(None::<()>)
    }

    /// Replaces this world's contents with a snapshot's. The world keeps its backend.
    ///
    /// The handles of the saved world work in the restored one. On the device and driver that saved
    /// it, the simulation continues bit for bit. If the call fails, the world is unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (catalogue, contents) = snapshot.decode_world()?;
        *self = restore::world(self, catalogue, &contents).map_err(|error| match error {
            Error::Invalid(invalid) => snapshot.refusal(format_args!("it is not sound: {invalid}")),
            other => other,
        })?;
        Ok(())
    }

    /// A snapshot that also holds `annex`, which `Snapshot::annex` reads back.
    pub(crate) fn snapshot_with(&mut self, annex: Option<impl Serialize>) -> Result<Snapshot> {
        let (catalogue, contents) = save::world(self)?;
        Snapshot::new(annex, &catalogue, &contents)
    }
}
