use glam::Vec3;

use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::{CONTACT_MARGIN, RECYCLE_SHARE, RECYCLE_TURN};
use crate::pipeline::flags::{BodyFlags, ManifoldFlags, StateFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::math::separation::{Side, separations};
use crate::pipeline::records::{Manifold, Params};

/// Brings the separations up to date if the manifold can be kept, and says whether it can.
pub fn recycle(m: &mut Manifold, a: Side, b: Side, offset: Vec3, params: &Params) -> bool {
    let back_a = m.rotation_a * a.state.rotation.conjugate();
    let back_b = m.rotation_b * b.state.rotation.conjugate();

    let dynamic =
        [a.body, b.body].into_iter().filter(|body| body.flags.contains(BodyFlags::DYNAMIC));
    let reach = dynamic.clone().map(|body| body.radius).fold(0.0, f32::max);
    let thickness = dynamic.map(|body| body.thickness).fold(FAR, f32::min);
    let twist = 2.0 * (back_b * back_a.conjugate()).xyz().length();
    let mut slip = rotate(back_b, offset).distance(m.offset) + twist * reach;
    if !m.flags.contains(ManifoldFlags::HAS_POINTS) {
        let swing = |side: Side| side.state.angular_velocity.length() * side.body.radius;
        slip +=
            (a.state.velocity.distance(b.state.velocity) + (swing(a) + swing(b))) * params.timestep;
    }
    let turn = back_a.xyz().length_squared().max(back_b.xyz().length_squared());
    let most_slip = CONTACT_MARGIN.min(RECYCLE_SHARE * thickness);
    if slip >= most_slip
        || turn >= RECYCLE_TURN
        || (a.state.flags | b.state.flags).contains(StateFlags::CONTACTS_STALE)
    {
        return false;
    }
    if m.flags.contains(ManifoldFlags::HAS_POINTS) {
        m.separation = separations(m, a, b, offset);
    }
    true
}
