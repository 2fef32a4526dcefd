//! Listing, adding, replacing and removing a body's colliders.

use crate::world::{BodyHandle, BodyMut, ColliderHandle, World};
use crate::{Collider, Error, Result};

impl World {
    /// The handles of a body's colliders, in the order of its description. A character's capsule is
    /// the first, and the others are in the order in which they were added.
    pub fn colliders(&self, body: BodyHandle) -> Result<Vec<ColliderHandle>> {
        Ok(self.body_set.colliders_of(self.body_set.slot_of(body)?).collect())
    }

    /// A collider's description: its shape, its material, and its place on its body. The body's
    /// scale is not applied to it.
    pub fn collider(&self, collider: ColliderHandle) -> Result<&Collider> {
        let entry = &self.body_set.bodies[self.collider_body(collider)?.slot()];
        let index = entry.colliders.iter().position(|&key| key == collider.key);
        Ok(&entry.body.colliders[index.expect("a body lists its colliders")])
    }

    /// The body that a collider belongs to.
    #[doc(alias = "owner")]
    pub fn collider_body(&self, collider: ColliderHandle) -> Result<BodyHandle> {
        Ok(self.body_set.collider_owners[self.body_set.slot_of_collider(collider)? as usize])
    }
}

impl BodyMut<'_> {
    /// Adds a collider and returns its handle. Mass properties that come from the colliders are
    /// recomputed.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderHandle> {
        self.change(|body| body.collider(collider))?;
        Ok(self.body_set.colliders_of(self.slot).last().expect("one was just added"))
    }

    /// Replaces one of the body's colliders. The handle stays valid. Fails if it is stale or
    /// belongs to another body.
    pub fn set_collider(
        &mut self,
        handle: ColliderHandle,
        collider: Collider,
    ) -> Result<&mut Self> {
        let index = self.index_of(handle)?;
        self.change(|mut body| {
            body.colliders[index] = collider;
            body
        })
    }

    /// Removes one of the body's colliders. The handles of the others stay valid. Fails if the
    /// handle is stale or belongs to another body.
    pub fn remove_collider(&mut self, handle: ColliderHandle) -> Result<&mut Self> {
        let index = self.index_of(handle)?;
        let mut body = self.body_set.description(self.slot).clone();
        let _ = body.colliders.remove(index);
        body.check().map_err(|error| error.of(self.handle))?;
        self.body_set.move_collider_to_end(self.slot, index);
        self.body_set.set_description(self.slot, body);
        Ok(self)
    }

    /// The collider's index in the body's description.
    fn index_of(&self, collider: ColliderHandle) -> Result<usize> {
        let index = self.body_set.colliders_of(self.slot).position(|handle| handle == collider);
        index.ok_or_else(|| Error::stale_collider(collider, self.handle))
    }
}
