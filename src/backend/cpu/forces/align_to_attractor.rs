//! Stands bodies upright on the attractor that pulls them most, by rotating each one's Y axis part
//! of the way toward the surface normal below it.
//!
//! The CPU twin of `shaders/forces/align_to_attractor.wgsl`.

use glam::{Quat, Vec3, Vec4};

use super::attractors_near::attractors_near;
use crate::backend::cpu::common::{colliders_of, par_for_each};
use crate::backend::cpu::geometry::raycast::cast_ray;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::forces::{ALIGN_RATE, ALIGN_TOLERANCE, ATTRACTOR_CORE_RADIUS};
use crate::pipeline::flags::{BodyFlags, ColliderFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::records::{
    Aabb, Attractor, Body, Collider, DispatchParams, GeometryWord, Params, State, WorldParams,
    Worlds,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory {
        bodies,
        states,
        colliders,
        geometry,
        attractors,
        attractor_bvh,
        solver_bodies,
        body_deltas,
        velocities,
        ..
    } = memory;
    par_for_each((solver_bodies, body_deltas, velocities), |i, (solver_body, delta, velocity)| {
        if solver_body.flags & (BodyFlags::DYNAMIC | BodyFlags::ALIGNS_TO_ATTRACTOR)
            != BodyFlags::DYNAMIC | BodyFlags::ALIGNS_TO_ATTRACTOR
        {
            return;
        }
        let Some((normal, ground_angular_velocity)) = ground_below(
            i,
            bodies,
            states,
            colliders,
            geometry,
            worlds.of(i as u32),
            (attractors, attractor_bvh),
        ) else {
            return;
        };
        let up = rotate(delta.rotation, Vec3::Y);
        // The shortest arc keeps the heading. An upside-down body flips about its own X.
        let full_correction = if up.dot(normal) > -0.9999 {
            up.cross(normal).extend(1.0 + up.dot(normal)).normalize()
        } else {
            rotate(delta.rotation, Vec3::X).extend(0.0)
        };
        // Blending toward the identity makes the tilt decay as exp(−ALIGN_RATE · t).
        let correction = Quat::from_vec4(
            full_correction.lerp(Vec4::W, (-ALIGN_RATE * params.timestep).exp()).normalize(),
        );
        delta.rotation = (correction * delta.rotation).normalize();
        delta.angular_displacement += 2.0 * correction.xyz();
        // Relative to the ground, the body keeps only its angular velocity about the normal.
        velocity.angular = ground_angular_velocity
            + normal * (velocity.angular - ground_angular_velocity).dot(normal);
        if full_correction.truncate().length() > ALIGN_TOLERANCE {
            solver_body.flags |= BodyFlags::NEVER_SLEEPS;
        }
    });
}

/// Casts a ray from body i's centre of mass toward its strongest attractor, and returns the surface
/// normal and the angular velocity of that attractor's body. If the ray misses, the normal points
/// away from the attractor. Returns `None` if no attractor pulls the body.
fn ground_below(
    i: usize,
    bodies: &[Body],
    states: &[State],
    colliders: &[Collider],
    geometry: &[GeometryWord],
    world: &WorldParams,
    (attractors, bvh): (&[Attractor], &[Aabb]),
) -> Option<(Vec3, Vec3)> {
    let origin = states[i].position + rotate(states[i].rotation, bodies[i].center_of_mass);
    let pulls = attractors_near(origin, world, attractors, bvh).filter_map(|attractor| {
        let (source, state) = (attractor.body as usize, &states[attractor.body as usize]);
        let to_attractor = (state.position - origin)
            + rotate(state.rotation, bodies[source].center_of_mass + attractor.offset);
        let dist = to_attractor.length();
        let pull = attractor.constant + attractor.inverse_square / (dist * dist);
        let is_pulled =
            source != i && dist > ATTRACTOR_CORE_RADIUS && dist <= attractor.range && pull > 0.0;
        is_pulled.then_some((pull, source, to_attractor / dist))
    });
    // The strongest pull. Of equal pulls, `min_by` takes the first, as the shader does.
    let (_, source, down) = pulls.min_by(|a, b| b.0.total_cmp(&a.0))?;
    let state = &states[source];
    let solids = colliders_of(&bodies[source], colliders)
        .filter(|collider| !collider.flags.contains(ColliderFlags::TRIGGER));
    let hits = solids.filter_map(|collider| {
        let rotation = state.rotation * collider.rotation;
        let offset = (origin - state.position) - rotate(state.rotation, collider.center);
        let [start, direction] = [offset, down].map(|vector| rotate(rotation.conjugate(), vector));
        cast_ray(collider, geometry, start, direction, 1e9)
            .map(|(distance, normal)| (distance, rotate(rotation, normal)))
    });
    Some((
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(-down, |(_, normal)| normal),
        state.angular_velocity,
    ))
}
