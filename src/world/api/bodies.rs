//! Adding, removing and listing bodies.

use crate::model::limits::MAX_BODIES;
use crate::world::{BodyHandle, BodyMut, World};
use crate::{Body, BodyKind, Error, MassProperties, Result};

impl World {
    /// Adds a body. Fails if its description is invalid or the world is full.
    pub fn add(&mut self, body: Body) -> Result<BodyHandle> {
        self.check_body_limit(1)?;
        body.check().map_err(|error| error.of("the new body"))?;
        Ok(self.body_set.add(body, 0, None))
    }

    /// Adds several bodies, and returns their handles in the same order. If any is invalid, or they
    /// do not all fit, none is added.
    pub fn add_bodies(
        &mut self,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<Vec<BodyHandle>> {
        self.add_bodies_in(0, bodies)
    }

    /// The same in one world of a batch. [`add`](Self::add) and [`add_bodies`](Self::add_bodies) add
    /// to the first.
    pub fn add_bodies_in(
        &mut self,
        world: usize,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<Vec<BodyHandle>> {
        let world = self.checked_world(world)?;
        let bodies: Vec<Body> = bodies.into_iter().take(MAX_BODIES + 1).collect();
        self.check_body_limit(bodies.len())?;
        for (index, body) in bodies.iter().enumerate() {
            body.check().map_err(|error| error.of(format_args!("new body {index}")))?;
        }
        Ok(bodies.into_iter().map(|body| self.body_set.add(body, world, None)).collect())
    }

    /// Removes a body with its colliders, its joints and its descendants. Their handles go stale.
    pub fn remove(&mut self, body: BodyHandle) -> Result<()> {
        self.remove_bodies(&[body])
    }

    /// Removes several bodies, as [`remove`](Self::remove) does. If any handle is stale, none is
    /// removed.
    pub fn remove_bodies(&mut self, bodies: &[BodyHandle]) -> Result<()> {
        bodies.iter().try_for_each(|&body| self.body_set.slot_of(body).map(drop))?;
        for &body in bodies {
            self.body_set.remove(body);
        }
        Ok(())
    }

    /// Whether the handle identifies a body that is in this world.
    pub fn contains(&self, body: BodyHandle) -> bool {
        self.body_set.slot_of(body).is_ok()
    }

    /// A body's description, as it was added and as its setters have changed it since. It holds
    /// the colliders, the character, the wheels with their controls, and the user data.
    ///
    /// Its position, rotation and velocities are **not** the body's current ones: read those with
    /// [`state`](Self::state). They are the values that the body was added with, and neither steps
    /// nor setters change them. A snapshot keeps only the rotation, so after a
    /// [`restore`](Self::restore) the other three are zero.
    ///
    /// This call does not wait for the backend.
    #[doc(alias = "description", alias = "user_data")]
    pub fn body_description(&self, body: BodyHandle) -> Result<&Body> {
        Ok(self.body_set.description(self.body_set.slot_of(body)?))
    }

    /// Whether a body is dynamic, kinematic or static.
    pub fn kind(&self, body: BodyHandle) -> Result<BodyKind> {
        Ok(self.body_description(body)?.kind)
    }

    /// A body's mass, centre of mass and inertia, whether they were set or come from its colliders.
    pub fn mass_properties(&self, body: BodyHandle) -> Result<MassProperties> {
        self.body_description(body).map(MassProperties::of)
    }

    /// The handles of all bodies, including static ones.
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.body_set.handles()
    }

    /// Borrows a body in order to change it. Fails if the handle is stale.
    #[doc(alias = "body_mut")]
    pub fn body(&mut self, body: BodyHandle) -> Result<BodyMut<'_>> {
        BodyMut::new(&mut self.body_set, body)
    }

    pub(super) fn check_body_limit(&self, additional: usize) -> Result<()> {
        if self.body_set.len() + additional > MAX_BODIES {
            return Err(Error::Limit(format!("the limit for a world is {MAX_BODIES} bodies")));
        }
        Ok(())
    }
}
