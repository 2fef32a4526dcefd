//! The separations of a manifold's points at the bodies' current poses. Contact recycling uses
//! them, and so does the measure of penetration.

use glam::{Vec3, Vec4};

use super::vectors::rotate;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::geometry::{FLAT_RADIUS_RATIO, LARGE_RADIUS_RATIO};
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::{Body, Collider, Manifold, Pair, State};

/// One of the two colliders of a pair, with its body.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub collider: &'a Collider,
    pub body: &'a Body,
    pub state: &'a State,
}

/// The separations at which the manifold was built, corrected for the bodies' motion since.
/// `offset` is the current `center_offset`. `shaders/narrowphase/separation.wgsl` has the equation.
#[inline]
pub fn separations(m: &Manifold, a: Side, b: Side, offset: Vec3) -> Vec4 {
    let tilt_a = rotate(m.rotation_a * a.state.rotation.conjugate(), m.normal) - m.normal;
    let tilt_b = rotate(m.rotation_b * b.state.rotation.conjugate(), m.normal) - m.normal;
    let center_change = m.normal.dot(offset - m.offset)
        + tilt_b.dot(m.arm_b + m.normal * b.collider.radius)
        - tilt_a.dot(m.arm_a - m.normal * a.collider.radius);
    let tilt = tilt_b - tilt_a;
    m.built_separation
        + center_change
        + m.u * tilt.dot(m.tangent)
        + m.v * tilt.dot(m.normal.cross(m.tangent))
}

/// The depth of pair i's deepest point at the current poses, in metres. A ghost contact has none, and
/// neither has a body that was just put somewhere else.
#[inline]
pub fn penetration(i: usize, memory: &Memory) -> f32 {
    let manifold = &memory.manifolds[i];
    if manifold.flags & (ManifoldFlags::HAS_POINTS | ManifoldFlags::GHOST)
        != ManifoldFlags::HAS_POINTS
    {
        return 0.0;
    }
    let [a, b] = sides_of(&memory.pairs[i], memory);
    if (a.state.flags | b.state.flags).contains(StateFlags::CONTACTS_STALE) {
        return 0.0;
    }
    -separations(manifold, a, b, center_offset(a, b)).min_element()
}

#[inline(always)]
pub fn sides_of<'a>(pair: &Pair, memory: &'a Memory) -> [Side<'a>; 2] {
    let side = |collider: u32, body: u32| Side {
        collider: &memory.colliders[collider as usize],
        body: &memory.bodies[body as usize],
        state: &memory.states[body as usize],
    };
    [side(pair.a, pair.body_a), side(pair.b, pair.body_b)]
}

/// The vector from A's centre of mass to B's.
#[inline]
pub fn center_offset(a: Side, b: Side) -> Vec3 {
    let center = |side: Side| rotate(side.state.rotation, side.body.center_of_mass);
    (b.state.position - a.state.position) + (center(b) - center(a))
}

/// The radius above which a round shape is large for a collider of these dimensions. A sphere needs
/// no flat patch to rest on, and takes one only for its precision.
pub fn min_large_radius(half_extents: Vec3, bounding_radius: f32) -> f32 {
    bounding_radius
        * if half_extents == Vec3::ZERO { FLAT_RADIUS_RATIO } else { LARGE_RADIUS_RATIO }
}
