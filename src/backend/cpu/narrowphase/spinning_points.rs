//! Drops the speculative points that a fast spin will carry past the other collider. The twin of
//! `shaders/narrowphase/spinning_points.wgsl`.

use glam::Vec3;

use super::manifold::resting_margin;
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::math::separation::Side;
use crate::pipeline::records::{Manifold, Params};

/// How far rotation can take the point `arm` along the unit vector `n` within a step.
fn max_advance(arm: Vec3, omega: Vec3, n: Vec3, params: &Params) -> f32 {
    let rate = omega.length();
    let axis = omega / rate.max(1e-9);
    let (arm_across, n_across) = (axis.cross(arm), axis.cross(n));
    let amplitude = arm_across.length() * n_across.length();
    (amplitude - arm_across.dot(n_across)).min(amplitude * rate * params.timestep)
}

/// A point stays if its gap is within the margin of a pair at rest, plus what both bodies can close.
pub fn drop_points_out_of_reach([a, b]: [Side; 2], m: &mut Manifold, params: &Params) {
    let n = m.normal;
    let margin = resting_margin(a.body, params).min(resting_margin(b.body, params))
        + a.state.velocity.distance(b.state.velocity) * params.timestep;
    for k in 0..4 {
        let gap = m.separation[k];
        if gap <= margin || gap >= FAR {
            continue;
        }
        // A round shape's surface moves only as its core does.
        let point = m.arm_a + m.tangent * m.u[k] + n.cross(m.tangent) * m.v[k];
        let arm_a = point - n * a.collider.radius;
        let arm_b = point + n * (gap + b.collider.radius) - m.offset;
        let reach = margin
            + max_advance(arm_a, a.state.angular_velocity, n, params)
            + max_advance(arm_b, b.state.angular_velocity, -n, params);
        if gap > reach {
            m.separation[k] = FAR;
            m.normal_impulse[k] = 0.0;
            m.flags -= ManifoldFlags::BUILT;
        }
    }
    if m.separation.min_element() >= FAR {
        m.flags &= ManifoldFlags::EVENT_STATE;
    }
}
