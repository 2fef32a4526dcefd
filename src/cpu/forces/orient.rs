use glam::{Quat, Vec3, Vec3Swizzles, Vec4};

use crate::cpu::math::{largest_axis, rotate, sides_of};
use crate::cpu::{colliders_of, each, has};
use crate::step::buffers::Memory;
use crate::step::constants::*;
use crate::step::records::{Attractor, Body, Collider, Params, State};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bodies, states, colliders, attractors, mobilities, progress, velocities, .. } =
        memory;
    each((mobilities, progress, velocities), |i, (mobility, moved, velocity)| {
        if mobility.flags & (DYNAMIC | ORIENTS) != DYNAMIC | ORIENTS {
            return;
        }
        let Some((normal, spin)) = surface_below(i, bodies, states, colliders, attractors) else {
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
        moved.turn += 2.0 * turn.xyz();
        velocity.angular = spin + normal * (velocity.angular - spin).dot(normal);
        if whole.truncate().length() > UPRIGHT {
            mobility.flags |= NEVER_SLEEPS;
        }
    });
}

/// Its normal and its spin.
fn surface_below(
    i: usize,
    bodies: &[Body],
    states: &[State],
    colliders: &[Collider],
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
    let solids = colliders_of(&bodies[source], colliders).filter(|own| !has(own.flags, TRIGGER));
    let hits = solids.filter_map(|collider| {
        let rotation = state.rotation * collider.rotation;
        let offset = (origin - state.position) - rotate(state.rotation, collider.center);
        let [start, d] = [offset, down].map(|vector| rotate(rotation.conjugate(), vector));
        cast_ray(collider, start, d).map(|(travel, normal)| (travel, rotate(rotation, normal)))
    });
    Some((
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(-down, |(_, normal)| normal),
        state.angular_velocity,
    ))
}

/// The travel and the normal.
fn cast_ray(collider: &Collider, start: Vec3, d: Vec3) -> Option<(f32, Vec3)> {
    let &Collider { half, radius, .. } = collider;
    if radius == 0.0 {
        let (pace, middle) = (d.abs().max(Vec3::splat(1e-9)).recip(), -start * sides_of(d));
        let (entry, exit) = ((middle - half) * pace, ((middle + half) * pace).min_element());
        let hit = (entry.max_element(), -largest_axis(entry) * sides_of(d));
        return (0.0..=exit).contains(&hit.0).then_some(hit);
    }
    let origin = start - Vec3::Y * sphere_met(start, d, half.y, radius);
    let miss = origin - d * origin.dot(d);
    let chord_squared = radius * radius - miss.length_squared();
    let half_chord = chord_squared.max(0.0).sqrt();
    let travel = -origin.dot(d) - half_chord;
    (chord_squared > 0.0 && travel >= 0.0).then(|| (travel, (miss - d * half_chord).normalize()))
}

fn sphere_met(start: Vec3, d: Vec3, half_length: f32, radius: f32) -> f32 {
    let slant = d.xz().length_squared().max(1e-12);
    let nearest = -start.xz().dot(d.xz()) / slant;
    let aside = start.xz() + d.xz() * nearest;
    let entry = nearest - ((radius * radius - aside.length_squared()).max(0.0) / slant).sqrt();
    (start.y + d.y * entry).clamp(-half_length, half_length)
}
