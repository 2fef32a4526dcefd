use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Body, Pair};

pub fn are_fixed_together(pair: &Pair, bodies: &[Body]) -> bool {
    is_fixed_to(pair.body_a, pair.body_b, bodies) || is_fixed_to(pair.body_b, pair.body_a, bodies)
}

pub fn is_fixed_to(mut body: u32, ancestor: u32, bodies: &[Body]) -> bool {
    while body != ancestor
        && bodies[body as usize].flags & (BodyFlags::CHILD | BodyFlags::DYNAMIC) == BodyFlags::CHILD
    {
        body = bodies[body as usize].parent();
    }
    body == ancestor
}
