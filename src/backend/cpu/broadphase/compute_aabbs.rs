//! Computes each collider's swept AABB, which bounds everywhere that it can get to in this step.
//!
//! The CPU twin of `shaders/broadphase/compute_aabbs.wgsl`, which explains the margins.

use glam::{Mat3, Vec3, Vec3A};

use crate::backend::cpu::ccd::path_margin::ccd_path_margin;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::backend::cpu::geometry::convex_shape::{core_radius, filter_flags, max_travel};
use crate::backend::cpu::geometry::storage::Hull;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::math::rotate;
use crate::pipeline::records::{Aabb, Collider, DispatchParams, GeometryWord, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { colliders, geometry, bodies, states, forces, aabbs, active, .. } = memory;
    par_for_each_item(Items::colliders(active, aabbs.len()), Window::new(aabbs), |i, aabbs| {
        let (collider, aabb) = (&colliders[i], &mut aabbs[i]);
        if collider.body == NONE || bodies[collider.body as usize].flags.contains(BodyFlags::LOST) {
            *aabb = Aabb { body: NONE, ..Aabb::default() };
            return;
        }
        let (body, state) = (&bodies[collider.body as usize], &states[collider.body as usize]);
        let center = state.position + rotate(state.rotation, collider.center);
        let axes = Mat3::from_quat(state.rotation * collider.rotation);

        let lever_arm = collider.center.distance(body.center_of_mass) + core_radius(collider);
        // The motion is capped, unless CCD needs all of it.
        let covers_whole_motion = worlds.of(collider.body).has(Features::CCD)
            && (body.flags.contains(BodyFlags::CCD) || !body.flags.contains(BodyFlags::DYNAMIC));
        let size = collider.bounding_radius;
        let (max_translation, max_rotation_margin) =
            if covers_whole_motion { (FAR, 2.0 * lever_arm) } else { (max_travel(size), size) };
        let rotation_margin = (state.angular_velocity.length() * lever_arm * params.timestep)
            .min(max_rotation_margin);
        let translation = (state.velocity * params.timestep)
            .clamp(Vec3::splat(-max_translation), Vec3::splat(max_translation));
        let ccd_margin = if body.flags.contains(BodyFlags::CCD) {
            ccd_path_margin(
                body,
                forces.get(collider.body as usize),
                worlds.of(collider.body),
                params,
            ) + 2.0 * collider.center.distance(body.center_of_mass)
        } else {
            0.0
        };
        let swept_flag = if covers_whole_motion && translation.abs().max_element() > 4.0 * size {
            BodyFlags::SWEPT
        } else {
            BodyFlags::empty()
        };

        let [below, above] = world_extents(collider, geometry, &axes)
            .map(|extent| extent + (0.5 * CONTACT_MARGIN + rotation_margin + ccd_margin));
        *aabb = Aabb {
            min: center + (translation.min(Vec3::ZERO) - below),
            body: collider.body,
            max: center + (translation.max(Vec3::ZERO) + above),
            flags: filter_flags(body, collider) | swept_flag,
        };
    });
}

/// How far the collider extends from its centre along the negative world axes, and the positive.
fn world_extents(collider: &Collider, geometry: &[GeometryWord], axes: &Mat3) -> [Vec3; 2] {
    if collider.geometry_offset == CYLINDER {
        let Mat3 { x_axis, y_axis, z_axis } = axes.mul_diagonal_scale(collider.half_extents);
        return [y_axis.abs() + (x_axis * x_axis + z_axis * z_axis).map(f32::sqrt); 2];
    }
    let Some(hull) = Hull::of(collider, geometry) else {
        return [axes.abs() * collider.half_extents + collider.radius; 2];
    };
    let mut support_vertex = hull.0[0];
    let mut extent_along = |direction: Vec3| {
        support_vertex = hull.hill_climb(direction, support_vertex);
        support_vertex.point.dot(direction)
    };
    [-1.0, 1.0].map(|sign| [0, 1, 2].map(|k| extent_along(axes.row(k) * sign)).into())
}

/// Whether two AABBs overlap or touch.
#[inline]
pub fn overlap(a: &Aabb, b: &Aabb) -> bool {
    let ([a_min, a_max], [b_min, b_max]) = (corners(a), corners(b));
    (a_min.cmple(b_max) & b_min.cmple(a_max)).all()
}

/// The minimum and the maximum. Each is loaded with the word after it, in one instruction.
#[inline]
pub fn corners(aabb: &Aabb) -> [Vec3A; 2] {
    bytemuck::cast(*aabb)
}
