//! Reading the contacts of bodies, with their forces.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use crate::Result;
use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::Features;
use crate::pipeline::records;
use crate::world::store::body_set::BodySet;
use crate::world::{BodyHandle, ColliderHandle, Request, World};

/// Two colliders that touch, and the force between them in the last step in which they were awake.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ContactForce {
    /// The two bodies, in no particular order.
    pub bodies: [BodyHandle; 2],
    /// Their colliders, in the same order.
    pub colliders: [ColliderHandle; 2],
    /// The centre of pressure, in world space.
    pub point: Vec3,
    /// The unit normal, from the first body to the second.
    pub normal: Vec3,
    /// The mean force on the second body over that step, with friction, in newtons and world axes.
    pub force: Vec3,
}

impl ContactForce {
    /// The force on this body, which is zero if it is neither of the two.
    pub fn force_on(&self, body: BodyHandle) -> Vec3 {
        self.force * (f32::from(body == self.bodies[1]) - f32::from(body == self.bodies[0]))
    }
}

impl World {
    /// Waits, and returns each contact of these bodies once, whether they are awake or asleep. The
    /// device picks them out, so only they are read back. A joint's load is in
    /// [`joint_states`](Self::joint_states).
    ///
    /// ```
    /// # use flotsam::{Backend, Body, Collider, Settings, World, glam::Vec3};
    /// # let mut world = World::new(Settings::default(), Backend::Auto)?;
    /// world.add(Body::fixed().collider(Collider::cuboid([9.0, 1.0, 9.0])))?;
    /// let cube = Body::dynamic().at([0.0, 1.0, 0.0]).collider(Collider::cuboid([1.0; 3]));
    /// let cube = world.add(cube.mass(10.0))?;
    /// for _ in 0..60 {
    ///     world.step()?;
    /// }
    /// let contacts = world.contact_forces(&[cube])?;
    /// let support: Vec3 = contacts.iter().map(|contact| contact.force_on(cube)).sum();
    /// assert!((support.y - 98.1).abs() < 0.1);
    /// # Ok::<(), flotsam::Error>(())
    /// ```
    #[doc(alias = "GetContacts", alias = "contacts")]
    pub fn contact_forces(&mut self, bodies: &[BodyHandle]) -> Result<Vec<ContactForce>> {
        self.block_on(|world| world.request_contact_forces(bodies))
    }

    /// Asks for what [`contact_forces`](Self::contact_forces) would return now, without waiting.
    pub fn request_contact_forces(
        &mut self,
        bodies: &[BodyHandle],
    ) -> Result<Request<Vec<ContactForce>>> {
        let mut selected = vec![0; self.body_set.body_extent() as usize / 32 + 1];
        for slot in self.slots_of(bodies)? {
            selected[slot as usize / 32] |= 1 << (slot % 32);
        }
        self.body_set.sticky_features |= Features::CONTACT_FORCES;
        let params = self.flush()?;

        // Only the device knows how long the list is, so its status is read first.
        let (status, list) = (Readback::of_buffers(&[]), Arc::new(OnceLock::new()));
        let read_list = {
            let (status, list) = (status.clone(), list.clone());
            move || {
                let count = status.to_memory().status[0].listed_contact_count;
                let list =
                    list.get_or_init(|| Readback::of_records(Buffer::ContactForces, 0..count));
                vec![Job { params, work: Work::Read(list.clone()) }]
            }
        };
        for work in
            [Work::ListContacts(selected), Work::Read(status), Work::Deferred(Box::new(read_list))]
        {
            self.engine.submit(Job { params, work })?;
        }
        Ok(self.open_requests.open(&self.body_set, move |body_set, _| {
            let list = list.get().filter(|list| list.is_answered())?;
            Some(Ok(list.records(0).map(|record| decode(record, body_set)).collect()))
        }))
    }
}

fn decode(record: records::ContactForce, body_set: &BodySet) -> ContactForce {
    let records::ContactForce { point, a, normal, b, force, .. } = record;
    let [a, b] = [a, b].map(|collider| body_set.body_and_collider_handles(collider));
    ContactForce { bodies: [a.0, b.0], colliders: [a.1, b.1], point, normal, force }
}
