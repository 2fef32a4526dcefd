//! Contact recycling: keeps the manifold of a pair that has barely moved since it was built.
//! `shaders/narrowphase/recycle.wgsl` has the equations.

use glam::Vec3;

use crate::backend::cpu::geometry::convex_shape::round_radius;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{
    CYLINDER, CYLINDER_RECYCLE_MAX_ANGLE, FLAT_RADIUS_RATIO,
};
use crate::pipeline::constants::narrowphase::{
    CONTACT_MARGIN, RECYCLE_MAX_DRIFT, RECYCLE_MAX_ROTATION,
};
use crate::pipeline::flags::{BodyFlags, ManifoldFlags, StateFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::math::separation::{Side, separations};
use crate::pipeline::records::{Collider, Manifold, Params};

/// Returns whether the manifold can be kept, and if so updates its separations.
pub fn recycle(m: &mut Manifold, a: Side, b: Side, offset: Vec3, params: &Params) -> bool {
    // These rotations take each body back to its orientation when the manifold was built.
    let undo_a = m.rotation_a * a.state.rotation.conjugate();
    let undo_b = m.rotation_b * b.state.rotation.conjugate();

    let dynamic =
        [a.body, b.body].into_iter().filter(|body| body.flags.contains(BodyFlags::DYNAMIC));
    let radius = dynamic.clone().map(|body| body.radius).fold(0.0, f32::max);
    let thickness = dynamic.map(|body| body.thickness).fold(FAR, f32::min);
    // `drift` bounds how far the bodies' points have moved against each other since then.
    let relative_angle = 2.0 * (undo_b * undo_a.conjugate()).xyz().length();
    let mut drift = rotate(undo_b, offset).distance(m.offset) + relative_angle * radius;
    if !m.flags.contains(ManifoldFlags::HAS_POINTS) {
        // With no points to stop them, the bodies must also stay apart throughout this step.
        let rotation_speed = |side: Side| side.state.angular_velocity.length() * side.body.radius;
        drift += (a.state.velocity.distance(b.state.velocity)
            + (rotation_speed(a) + rotation_speed(b)))
            * params.timestep;
    } else if relative_angle >= max_recycled_angle(a.collider, b.collider) {
        return false;
    }
    // sin²(θ / 2), for the larger of the two bodies' rotations θ.
    let sin_squared = undo_a.xyz().length_squared().max(undo_b.xyz().length_squared());
    let max_drift = CONTACT_MARGIN.min(RECYCLE_MAX_DRIFT * thickness);
    if drift >= max_drift
        || sin_squared >= RECYCLE_MAX_ROTATION
        || (a.state.flags | b.state.flags).contains(StateFlags::CONTACTS_STALE)
    {
        return false;
    }
    if m.flags.contains(ManifoldFlags::HAS_POINTS) {
        m.separation = separations(m, a, b, offset);
    }
    true
}

/// The angle by which two colliders may turn against each other while their contact points are
/// kept.
fn max_recycled_angle(a: &Collider, b: &Collider) -> f32 {
    let is_flat_for =
        |large, small: &Collider| round_radius(large) > FLAT_RADIUS_RATIO * small.bounding_radius;
    if is_flat_for(a, b) || is_flat_for(b, a) {
        0.0
    } else if a.geometry_offset == CYLINDER || b.geometry_offset == CYLINDER {
        CYLINDER_RECYCLE_MAX_ANGLE
    } else {
        FAR
    }
}
