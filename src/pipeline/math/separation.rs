//! The separations of a manifold's points at the bodies' current poses.

use glam::{Vec3, Vec4};

use super::vectors::rotate;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::{Body, Collider, Manifold, Pair, State};

/// One of the two colliders of a pair.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub collider: &'a Collider,
    pub body: &'a Body,
    pub state: &'a State,
}

/// The built separations, carried along with the bodies.
#[inline]
pub fn separations(m: &Manifold, a: Side, b: Side, offset: Vec3) -> Vec4 {
    let tilt_a = rotate(m.rotation_a * a.state.rotation.conjugate(), m.normal) - m.normal;
    let tilt_b = rotate(m.rotation_b * b.state.rotation.conjugate(), m.normal) - m.normal;
    let rise = m.normal.dot(offset - m.offset) + tilt_b.dot(m.arm_b + m.normal * b.collider.radius)
        - tilt_a.dot(m.arm_a - m.normal * a.collider.radius);
    let tilt = tilt_b - tilt_a;
    m.built_separation
        + rise
        + m.u * tilt.dot(m.tangent)
        + m.v * tilt.dot(m.normal.cross(m.tangent))
}

/// How deep the deepest contact point is now that the step is over.
pub fn max_penetration(memory: &Memory) -> f32 {
    let depths = memory
        .pairs
        .iter()
        .zip(&memory.manifolds)
        .take_while(|(pair, _)| !pair.is_link())
        .filter_map(|(pair, manifold)| {
            let [a, b] = sides_of(pair, memory);
            let current = manifold.flags & (ManifoldFlags::HAS_POINTS | ManifoldFlags::GHOST)
                == ManifoldFlags::HAS_POINTS
                && !(a.state.flags | b.state.flags).contains(StateFlags::CONTACTS_STALE);
            current.then(|| -separations(manifold, a, b, between_centers(a, b)).min_element())
        });
    depths.filter(|&depth| depth > 0.0).fold(0.0, f32::max)
}

pub fn sides_of<'a>(pair: &Pair, memory: &'a Memory) -> [Side<'a>; 2] {
    [(pair.a, pair.body_a), (pair.b, pair.body_b)].map(|(collider, body)| Side {
        collider: &memory.colliders[collider as usize],
        body: &memory.bodies[body as usize],
        state: &memory.states[body as usize],
    })
}

pub fn between_centers(a: Side, b: Side) -> Vec3 {
    let center = |side: Side| rotate(side.state.rotation, side.body.center);
    (b.state.position - a.state.position) + (center(b) - center(a))
}
