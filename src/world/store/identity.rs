//! Keeps the handles of different worlds, and of different continuations of one world, apart.
//!
//! A handle carries its world's id and its slot's generation. The id is random, so that a snapshot
//! from another process does not bring the id of a world in this one.
//!
//! A restored world must take the saved world's handles, so it has the same id and the same slots.
//! Each continuation would then give the same handle to the next thing that it adds. So once a
//! world has been saved or restored, a new item's generation is a hash of what is added, and when.
//! Continuations that add different things get different handles, except by a chance of 2⁻³², and a
//! replay of the same calls gets the same handles.
//!
//! Neither ids nor generations reach the backend, so they cannot change a result.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3;
use serde::Serialize;

use crate::model::{Body, Collider, Joint};
use crate::world::slots::Key;

/// Returns a number that differs from all that this process has been given. The sequence starts at
/// a random number.
pub fn unique_id() -> u32 {
    static NEXT: LazyLock<AtomicU32> =
        LazyLock::new(|| AtomicU32::new(RandomState::new().hash_one(()) as u32));
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A hash of a new body and of its parent, if it has one.
pub fn body_digest(body: &Body, parent: Option<Key>) -> u32 {
    let mut body = body.clone();
    let mut colliders = std::mem::take(&mut body.colliders);
    colliders.append(&mut body.displacement);
    let colliders =
        Vec::from_iter(colliders.iter().map(|collider| collider_digest(collider, None)));
    digest(&(body, colliders, parent))
}

/// A hash of a new collider and of its body. A mesh can be large, so its checksum stands for it.
pub fn collider_digest(collider: &Collider, body: Option<Key>) -> u32 {
    let solid = collider.solid(Vec3::ONE);
    let Some(mesh) = solid.mesh() else { return digest(&(collider, body)) };
    let bounds = Collider { shape: Collider::cuboid(solid.half).shape, ..collider.clone() };
    digest(&(bounds, mesh.checksum, body))
}

/// A hash of a new joint and of its two bodies.
pub fn joint_digest(joint: &Joint, bodies: [Key; 2]) -> u32 {
    digest(&(joint, bodies))
}

fn digest(value: &impl Serialize) -> u32 {
    crc32fast::hash(&rmp_serde::to_vec(value).expect("a vector takes any bytes"))
}
