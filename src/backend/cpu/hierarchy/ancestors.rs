//! Tests whether a body is rigidly attached to another through the hierarchy.
//!
//! The CPU twin of `shaders/hierarchy/ancestors.wgsl`.

use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Body, Pair};

/// Whether one of the pair's bodies is fixed to the other. Such a pair must not collide, or the
/// child would push its own parent along for ever.
pub fn are_fixed_together(pair: &Pair, bodies: &[Body]) -> bool {
    is_fixed_to(pair.body_a, pair.body_b, bodies) || is_fixed_to(pair.body_b, pair.body_a, bodies)
}

/// Whether `body` is `ancestor` itself, or descends from it through bodies none of which is
/// dynamic. `ancestor` may be dynamic.
pub fn is_fixed_to(mut body: u32, ancestor: u32, bodies: &[Body]) -> bool {
    while body != ancestor
        && bodies[body as usize].flags & (BodyFlags::CHILD | BodyFlags::DYNAMIC) == BodyFlags::CHILD
    {
        body = bodies[body as usize].parent();
    }
    body == ancestor
}
