//! Contact recycling: keeps the manifold of a pair that has barely moved since it was built.
//! `shaders/narrowphase/recycle.wgsl` has the equations.

use glam::{Quat, Vec3, Vec4};

use crate::backend::cpu::geometry::convex_shape::round_radius;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{
    CYLINDER, CYLINDER_RECYCLE_MAX_ANGLE, FLAT_RADIUS_RATIO,
};
use crate::pipeline::constants::narrowphase::{
    CONTACT_MARGIN, DECK_RADIUS_RATIO, RECYCLE_MAX_DECK_ROTATION, RECYCLE_MAX_DRIFT,
    RECYCLE_MAX_ROTATION,
};
use crate::pipeline::flags::{BodyFlags, Features, ManifoldFlags, StateFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::math::separation::{Side, separations};
use crate::pipeline::records::{Manifold, Params, WorldParams};

/// Returns whether the manifold can be kept, and if so updates its separations.
pub fn recycle(
    m: &mut Manifold,
    a: Side,
    b: Side,
    offset: Vec3,
    world: &WorldParams,
    params: &Params,
) -> bool {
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
    } else if relative_angle >= max_recycled_angle(m, a, b).min(max_recycled_angle(m, b, a)) {
        return false;
    }
    let has_turned = |undo: Quat, side: Side, other: Side| {
        let is_deck = !side.body.flags.contains(BodyFlags::DYNAMIC)
            || side.body.radius > DECK_RADIUS_RATIO * other.body.radius
            || world.has(Features::TILTING_DECKS);
        // sin²(θ / 2), for the body's rotation θ.
        let sin_squared = undo.xyz().length_squared();
        sin_squared >= if is_deck { RECYCLE_MAX_DECK_ROTATION } else { RECYCLE_MAX_ROTATION }
    };
    let max_drift = CONTACT_MARGIN.min(RECYCLE_MAX_DRIFT * thickness);
    if drift >= max_drift
        || has_turned(undo_a, a, b)
        || has_turned(undo_b, b, a)
        || (a.state.flags | b.state.flags).contains(StateFlags::CONTACTS_STALE)
    {
        return false;
    }
    if m.flags.contains(ManifoldFlags::HAS_POINTS) {
        m.separation = separations(m, a, b, offset);
    }
    true
}

/// The angle by which a collider may turn against the `other` while `m`'s points are kept.
fn max_recycled_angle(m: &Manifold, Side { collider, state, .. }: Side, other: Side) -> f32 {
    if round_radius(collider) > FLAT_RADIUS_RATIO * other.collider.bounding_radius {
        return 0.0;
    } else if collider.geometry_offset != CYLINDER {
        return FAR;
    }
    let axis = rotate(state.rotation * collider.rotation, Vec3::Y);
    let is_on_cap = axis.dot(m.normal).abs() > axis.cross(m.normal).length();
    let loaded_points = m.normal_impulse.cmpgt(Vec4::ZERO).bitmask().count_ones();
    if is_on_cap && matches!(loaded_points, 1 | 2) { 0.0 } else { CYLINDER_RECYCLE_MAX_ANGLE }
}
