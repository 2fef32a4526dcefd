use glam::{Quat, Vec3, Vec4};

use crate::backend::cpu::common::{colliders_of, par_for_each};
use crate::backend::cpu::geometry::raycast::cast_ray;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::forces::{ATTRACTOR_CORE, ORIENT_RATE, UPRIGHT};
use crate::pipeline::flags::{BodyFlags, ColliderFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::records::{
    Attractor, Body, Collider, DispatchParams, GeometryWord, Params, State,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory {
        bodies,
        states,
        colliders,
        geometry,
        attractors,
        solver_bodies,
        body_deltas,
        velocities,
        ..
    } = memory;
    par_for_each((solver_bodies, body_deltas, velocities), |i, (mobility, moved, velocity)| {
        if mobility.flags & (BodyFlags::DYNAMIC | BodyFlags::ALIGNS_TO_ATTRACTOR)
            != BodyFlags::DYNAMIC | BodyFlags::ALIGNS_TO_ATTRACTOR
        {
            return;
        }
        let Some((normal, spin)) =
            surface_below(i, bodies, states, colliders, geometry, attractors)
        else {
            return;
        };
        let up = rotate(moved.rotation, Vec3::Y);
        let whole = if up.dot(normal) > -0.9999 {
            up.cross(normal).extend(1.0 + up.dot(normal)).normalize()
        } else {
            rotate(moved.rotation, Vec3::X).extend(0.0)
        };
        let turn = Quat::from_vec4(
            whole.lerp(Vec4::W, (-ORIENT_RATE * params.timestep).exp()).normalize(),
        );
        moved.rotation = (turn * moved.rotation).normalize();
        moved.angular_displacement += 2.0 * turn.xyz();
        velocity.angular = spin + normal * (velocity.angular - spin).dot(normal);
        if whole.truncate().length() > UPRIGHT {
            mobility.flags |= BodyFlags::NEVER_SLEEPS;
        }
    });
}

/// Its normal and its spin.
fn surface_below(
    i: usize,
    bodies: &[Body],
    states: &[State],
    colliders: &[Collider],
    geometry: &[GeometryWord],
    attractors: &[Attractor],
) -> Option<(Vec3, Vec3)> {
    let origin = states[i].position + rotate(states[i].rotation, bodies[i].center);
    let pulls = attractors.iter().filter_map(|own| {
        let (source, state) = (own.body as usize, &states[own.body as usize]);
        let toward =
            (state.position - origin) + rotate(state.rotation, bodies[source].center + own.offset);
        let apart = toward.length();
        let pull = own.constant + own.inverse_square / (apart * apart);
        let counts = source != i && apart > ATTRACTOR_CORE && apart <= own.range && pull > 0.0;
        counts.then_some((pull, source, toward / apart))
    });
    let (_, source, down) = pulls.min_by(|a, b| b.0.total_cmp(&a.0))?;
    let state = &states[source];
    let solids = colliders_of(&bodies[source], colliders)
        .filter(|own| !own.flags.contains(ColliderFlags::TRIGGER));
    let hits = solids.filter_map(|collider| {
        let rotation = state.rotation * collider.rotation;
        let offset = (origin - state.position) - rotate(state.rotation, collider.center);
        let [start, d] = [offset, down].map(|vector| rotate(rotation.conjugate(), vector));
        cast_ray(collider, geometry, start, d, 1e9)
            .map(|(travel, normal)| (travel, rotate(rotation, normal)))
    });
    Some((
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(-down, |(_, normal)| normal),
        state.angular_velocity,
    ))
}
