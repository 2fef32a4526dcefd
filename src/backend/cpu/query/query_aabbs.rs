//! Computes the AABB of each collider at its current pose, for the BVH.
//!
//! The CPU twin of `shaders/query/query_aabbs.wgsl`.

use glam::{Mat3, Vec3};

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::convex_shape::{collider_pose, filter_flags};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Aabb, DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { colliders, bodies, states, query_aabbs, .. } = memory;
    par_for_each((&*colliders, query_aabbs), |_, (collider, aabb)| {
        if collider.body == NONE || bodies[collider.body as usize].flags.contains(BodyFlags::LOST) {
            // No query hits an inverted AABB, and it adds nothing to a union.
            *aabb = Aabb {
                min: Vec3::splat(FAR),
                body: NONE,
                max: Vec3::splat(-FAR),
                flags: BodyFlags::empty(),
            };
            return;
        }
        let (center, rotation) =
            collider_pose(collider, &states[collider.body as usize], Vec3::ZERO);
        // The tighter of the oriented box and the bounding sphere, on each axis.
        let extent = (Mat3::from_quat(rotation).abs() * collider.half_extents + collider.radius)
            .min(Vec3::splat(collider.bounding_radius));
        let flags = filter_flags(&bodies[collider.body as usize], collider);
        *aabb = Aabb { min: center - extent, body: collider.body, max: center + extent, flags };
    });
}
