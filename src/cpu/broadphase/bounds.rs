use glam::{Mat3, Vec3};

use crate::cpu::each;
use crate::cpu::math::rotate;
use crate::step::buffers::Memory;
use crate::step::constants::{MARGIN, MEETING_FLAGS, NONE, TRIGGER};
use crate::step::records::{Bounds, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { colliders, bodies, states, bounds, .. } = memory;
    each((&*colliders, bounds), |_, (collider, bounds)| {
        if collider.body == NONE {
            *bounds = Bounds { body: NONE, ..Bounds::default() };
            return;
        }
        let (body, state) = (&bodies[collider.body as usize], &states[collider.body as usize]);
        let center = state.position + rotate(state.rotation, collider.center);
        let axes = Mat3::from_quat(state.rotation * collider.rotation);

        let reach = collider.center.distance(body.center) + collider.half.length();
        let most = collider.bounding_radius;
        let swing = (state.angular_velocity.length() * reach * params.timestep).min(most);
        let travel =
            (state.velocity * params.timestep).clamp(Vec3::splat(-most), Vec3::splat(most));

        let extent = axes.abs() * collider.half + (collider.radius + 0.5 * MARGIN + swing);
        *bounds = Bounds {
            min: center + (travel.min(Vec3::ZERO) - extent),
            body: collider.body,
            max: center + (travel.max(Vec3::ZERO) + extent),
            flags: body.flags & MEETING_FLAGS | collider.flags & TRIGGER,
        };
    });
}

pub fn overlap(a: &Bounds, b: &Bounds) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}
