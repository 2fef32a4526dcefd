use glam::{Mat3, Vec3};

use crate::backend::cpu::ccd::path_margin::leeway_of;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::solid::{core_radius, filter_flags};
use crate::backend::cpu::geometry::storage::Hull;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::math::rotate;
use crate::pipeline::records::{Aabb, Collider, DispatchParams, GeometryWord, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { colliders, geometry, bodies, states, forces, aabbs, .. } = memory;
    par_for_each((&*colliders, aabbs), |_, (collider, aabbs)| {
        if collider.body == NONE || bodies[collider.body as usize].flags.contains(BodyFlags::LOST) {
            *aabbs = Aabb { body: NONE, ..Aabb::default() };
            return;
        }
        let (body, state) = (&bodies[collider.body as usize], &states[collider.body as usize]);
        let center = state.position + rotate(state.rotation, collider.center);
        let axes = Mat3::from_quat(state.rotation * collider.rotation);

        let reach = collider.center.distance(body.center) + core_radius(collider);
        let is_swept = params.has(Features::CCD)
            && (body.flags.contains(BodyFlags::CCD) || !body.flags.contains(BodyFlags::DYNAMIC));
        let size = collider.bounding_radius;
        let (most, most_swing) = if is_swept { (FAR, 2.0 * reach) } else { (size, size) };
        let swing = (state.angular_velocity.length() * reach * params.timestep).min(most_swing);
        let travel =
            (state.velocity * params.timestep).clamp(Vec3::splat(-most), Vec3::splat(most));
        let leeway = if body.flags.contains(BodyFlags::CCD) {
            let force = forces.get(collider.body as usize).map_or(0.0, |own| {
                (own.force + own.step_force).length() + own.relative_force.length()
            });
            leeway_of(body, params)
                + 2.0 * collider.center.distance(body.center)
                + force / body.mass * params.timestep * params.timestep
        } else {
            0.0
        };
        let swept = if travel.abs().max_element() > 4.0 * size {
            BodyFlags::SWEPT
        } else {
            BodyFlags::empty()
        };

        let [below, above] = extents_of(collider, geometry, &axes)
            .map(|own| own + (0.5 * CONTACT_MARGIN + swing + leeway));
        *aabbs = Aabb {
            min: center + (travel.min(Vec3::ZERO) - below),
            body: collider.body,
            max: center + (travel.max(Vec3::ZERO) + above),
            flags: filter_flags(body, collider) | swept,
        };
    });
}

fn extents_of(collider: &Collider, geometry: &[GeometryWord], axes: &Mat3) -> [Vec3; 2] {
    let Some(hull) = Hull::of(collider, geometry) else {
        return [axes.abs() * collider.half + collider.radius; 2];
    };
    let mut summit = hull.0[0];
    let mut reach = |direction: Vec3| {
        summit = hull.climb(direction, summit);
        summit.point.dot(direction)
    };
    [-1.0, 1.0].map(|side| [0, 1, 2].map(|k| reach(axes.row(k) * side)).into())
}

pub fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}
