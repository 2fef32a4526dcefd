//! The linked list of a body's colliders.

use crate::pipeline::records::{Body, Collider};

pub fn colliders_of<'a>(
    body: &Body,
    all: &'a [Collider],
) -> impl Iterator<Item = &'a Collider> + use<'a> {
    std::iter::successors(all.get(body.first_collider as usize), |own| all.get(own.next as usize))
}
