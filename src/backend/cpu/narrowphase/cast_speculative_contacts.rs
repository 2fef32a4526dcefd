//! Drops each speculative contact whose colliders will miss each other, and rebuilds one whose path
//! meets another normal. The twin of `shaders/narrowphase/cast_speculative_contacts.wgsl`.

use glam::{Mat3, Vec3, Vec4};

use super::contact::Contact;
use super::manifold::{build_manifold, max_rotation_speed};
use super::spinning_points::drop_points_out_of_reach;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::backend::cpu::geometry::convex_shape::ConvexShape;
use crate::backend::cpu::geometry::shape_cast::{CastMotion, CastOptions, ShapeCast};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::CAST_TOLERANCE;
use crate::pipeline::constants::narrowphase::{
    COS_SAME_IMPACT, FAST_SPIN_ANGLE, MARGIN_ACCELERATION,
};
use crate::pipeline::flags::{CastFlags, ColliderFlags, ManifoldFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::math::separation::sides_of;
use crate::pipeline::records::{DispatchParams, Manifold, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut manifolds = std::mem::take(&mut memory.manifolds);
    // Gravity may close what the velocities leave.
    let fall = MARGIN_ACCELERATION * params.timestep * params.timestep;
    let pairs = Items::pairs(&memory.active, manifolds.len());
    par_for_each_item(pairs, Window::new(&mut manifolds), |i, manifolds| {
        let (pair, m) = (&memory.pairs[i], &mut manifolds[i]);
        if !m.flags.contains(ManifoldFlags::HAS_POINTS) {
            return;
        }
        let [a, b] = [pair.body_a, pair.body_b].map(|body| &memory.states[body as usize]);
        let spin = a.angular_velocity.length().max(b.angular_velocity.length());
        if spin * params.timestep > FAST_SPIN_ANGLE && !pair.is_link() {
            drop_points_out_of_reach(sides_of(pair, memory), m, params);
        }
        // A contact that bears a load is real, and so is a link, whose separation is `FAR`.
        let gap = m.separation.min_element();
        if gap <= CAST_TOLERANCE || gap >= FAR || m.normal_impulse.cmpgt(Vec4::ZERO).any() {
            return;
        }
        let travel = (a.velocity - b.velocity) * params.timestep;
        let closing = travel.dot(m.normal);
        if closing > 0.0 && closing + fall > gap && (travel - m.normal * closing).length() > fall {
            cast_pair(pair, m, travel, fall, memory, params);
        }
    });
    memory.manifolds = manifolds;
}

/// `travel` is A's displacement against B in this step.
fn cast_pair(
    pair: &Pair,
    m: &mut Manifold,
    travel: Vec3,
    fall: f32,
    memory: &Memory,
    params: &Params,
) {
    let [a, b] = sides_of(pair, memory);
    let gap = m.separation.min_element();
    // The cast leaves rotation out, so it counts as a hit what rotation could bring within reach.
    let reach = (max_rotation_speed(a) + max_rotation_speed(b)) * params.timestep;
    if reach >= gap {
        return;
    }
    let rotation_b = b.state.rotation * b.collider.rotation;
    let to_b = rotation_b.conjugate();
    let origin = (a.state.position - b.state.position)
        + (rotate(a.state.rotation, a.collider.center)
            - rotate(b.state.rotation, b.collider.center));
    let axes = Mat3::from_quat(to_b * (a.state.rotation * a.collider.rotation));
    let cast = ShapeCast {
        shape: ConvexShape::of(a.collider, &memory.geometry, Vec3::ZERO, axes),
        motion: CastMotion { translation: rotate(to_b, travel), ..CastMotion::default() },
        options: CastOptions {
            contact_distance: reach,
            hit_distance: reach,
            flags: CastFlags::HITS_FROM_INSIDE,
        },
    };
    let limit = ((gap + fall) / travel.dot(m.normal)).clamp(1.0, 4.0);

    // Either change leaves the manifold without `BUILT`, so that it is not recycled.
    let event_state = m.flags & ManifoldFlags::EVENT_STATE;
    let Some(hit) = cast.against(b.collider, &memory.geometry, rotate(to_b, origin), limit) else {
        // A path that does not even reach the plane is no proof of a miss.
        if limit * travel.dot(m.normal) > gap {
            m.flags = event_state;
        }
        return;
    };
    // A mesh has a manifold for each normal, and the hit may be another one's.
    let normal = rotate(rotation_b, hit.closest.normal);
    if normal.dot(m.normal) < COS_SAME_IMPACT && !b.collider.flags.contains(ColliderFlags::MESH) {
        let path = travel * hit.contact_time;
        let point = rotate(a.state.rotation, a.collider.center - a.body.center_of_mass)
            + rotate(rotation_b, hit.closest.point)
            + normal * a.collider.radius
            - path;
        let separation = hit.closest.distance + path.dot(normal);
        let built =
            build_manifold(&Contact::one_point(normal, point, separation), m.tangent, m.offset);
        // The lever arms are those of the moment of impact.
        *m = Manifold {
            flags: built.flags | event_state,
            arm_b: point + path + normal * hit.closest.distance - m.offset,
            offset: m.offset,
            rotation_a: m.rotation_a,
            rotation_b: m.rotation_b,
            ..built
        };
    }
}
