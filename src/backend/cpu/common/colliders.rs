//! The linked list of a body's colliders.

use crate::pipeline::records::{Body, Collider};

/// The body's colliders, following `Collider::next` until `NONE`.
pub fn colliders_of<'a>(
    body: &Body,
    colliders: &'a [Collider],
) -> impl Iterator<Item = &'a Collider> + use<'a> {
    std::iter::successors(colliders.get(body.first_collider as usize), |collider| {
        colliders.get(collider.next as usize)
    })
}
