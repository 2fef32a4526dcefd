use glam::{Vec3, Vec4};

use super::Side;
use crate::backend::cpu::has;
use crate::pipeline::math::vectors::rotate;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Manifold, Params};

/// Brings the separations up to date if the manifold can be kept, and says whether it can.
pub fn recycle(m: &mut Manifold, a: Side, b: Side, offset: Vec3, params: &Params) -> bool {
    let back_a = m.rotation_a * a.state.rotation.conjugate();
    let back_b = m.rotation_b * b.state.rotation.conjugate();

    let dynamic = [a.body, b.body].into_iter().filter(|body| has(body.flags, DYNAMIC));
    let reach = dynamic.clone().map(|body| body.radius).fold(0.0, f32::max);
    let thickness = dynamic.map(|body| body.thickness).fold(FAR, f32::min);
    let twist = 2.0 * (back_b * back_a.conjugate()).xyz().length();
    let mut slip = rotate(back_b, offset).distance(m.offset) + twist * reach;
    if !has(m.flags, HAS_POINTS) {
        let swing = |side: Side| side.state.angular_velocity.length() * side.body.radius;
        slip +=
            (a.state.velocity.distance(b.state.velocity) + (swing(a) + swing(b))) * params.timestep;
    }
    let turn = back_a.xyz().length_squared().max(back_b.xyz().length_squared());
    let most_slip = MARGIN.min(RECYCLE_SHARE * thickness);
    if slip >= most_slip || turn >= RECYCLE_TURN || has(a.state.flags | b.state.flags, RESHAPED) {
        return false;
    }
    if has(m.flags, HAS_POINTS) {
        m.separation = separations(m, a, b, offset);
    }
    true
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
