use glam::{Mat3, Vec3};

use crate::backend::cpu::geometry::solid::{meeting_flags, stance_of};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{FAR, LOST, NONE};
use crate::pipeline::records::Bounds;

pub fn run(memory: &mut Memory) {
    let Memory { colliders, bodies, states, boxes, .. } = memory;
    each((&*colliders, boxes), |_, (collider, bounds)| {
        if collider.body == NONE || has(bodies[collider.body as usize].flags, LOST) {
            *bounds =
                Bounds { min: Vec3::splat(FAR), body: NONE, max: Vec3::splat(-FAR), flags: 0 };
            return;
        }
        let (center, rotation) = stance_of(collider, &states[collider.body as usize], Vec3::ZERO);
        let extent = (Mat3::from_quat(rotation).abs() * collider.half + collider.radius)
            .min(Vec3::splat(collider.bounding_radius));
        let flags = meeting_flags(&bodies[collider.body as usize], collider);
        *bounds = Bounds { min: center - extent, body: collider.body, max: center + extent, flags };
    });
}
