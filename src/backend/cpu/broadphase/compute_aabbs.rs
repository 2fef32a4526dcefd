use glam::{Mat3, Vec3};

use crate::backend::cpu::ccd::path_margin::leeway_of;
use crate::backend::cpu::geometry::storage::Hull;
use crate::backend::cpu::geometry::solid::{core_radius, meeting_flags};
use crate::pipeline::math::vectors::rotate;
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Bounds, Cell, Collider, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { colliders, cells, bodies, states, forces, bounds, .. } = memory;
    each((&*colliders, bounds), |_, (collider, bounds)| {
        if collider.body == NONE || has(bodies[collider.body as usize].flags, LOST) {
            *bounds = Bounds { body: NONE, ..Bounds::default() };
            return;
        }
        let (body, state) = (&bodies[collider.body as usize], &states[collider.body as usize]);
        let center = state.position + rotate(state.rotation, collider.center);
        let axes = Mat3::from_quat(state.rotation * collider.rotation);

        let reach = collider.center.distance(body.center) + core_radius(collider);
        let is_swept = params.has(HAS_CONTINUOUS)
            && (has(body.flags, CONTINUOUS) || !has(body.flags, DYNAMIC));
        let size = collider.bounding_radius;
        let (most, most_swing) = if is_swept { (FAR, 2.0 * reach) } else { (size, size) };
        let swing = (state.angular_velocity.length() * reach * params.timestep).min(most_swing);
        let travel =
            (state.velocity * params.timestep).clamp(Vec3::splat(-most), Vec3::splat(most));
        let leeway = if has(body.flags, CONTINUOUS) {
            let force = forces.get(collider.body as usize).map_or(0.0, |own| {
                (own.force + own.step_force).length() + own.relative_force.length()
            });
            leeway_of(body, params)
                + 2.0 * collider.center.distance(body.center)
                + force / body.mass * params.timestep * params.timestep
        } else {
            0.0
        };
        let swept = if travel.abs().max_element() > 4.0 * size { SWEPT } else { 0 };

        let [below, above] =
            extents_of(collider, cells, &axes).map(|own| own + (0.5 * MARGIN + swing + leeway));
        *bounds = Bounds {
            min: center + (travel.min(Vec3::ZERO) - below),
            body: collider.body,
            max: center + (travel.max(Vec3::ZERO) + above),
            flags: meeting_flags(body, collider) | swept,
        };
    });
}

fn extents_of(collider: &Collider, cells: &[Cell], axes: &Mat3) -> [Vec3; 2] {
    let Some(hull) = Hull::of(collider, cells) else {
        return [axes.abs() * collider.half + collider.radius; 2];
    };
    let mut summit = hull.0[0];
    let mut reach = |direction: Vec3| {
        summit = hull.climb(direction, summit);
        summit.point.dot(direction)
    };
    [-1.0, 1.0].map(|side| [0, 1, 2].map(|k| reach(axes.row(k) * side)).into())
}

pub fn overlap(a: &Bounds, b: &Bounds) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}
