//! Rotation of a body whose principal moments of inertia differ, such as a rod or a top.
//!
//! The CPU twin of `shaders/solver/gyroscopic.wgsl`, which has the equations.

use glam::{Quat, Vec3A};

use crate::pipeline::constants::solver::SYMMETRIC_MOMENTS;
use crate::pipeline::math::{largest_axis, quat_from_angles, quat_from_small_angles, rotate_simd};
use crate::pipeline::records::Body;

/// What a body's principal moments of inertia say about its shape.
#[derive(Clone, Copy)]
pub struct Figure {
    /// The principal axis whose moment differs most from the other two, in the body's frame.
    pub axis: Vec3A,
    /// The moment about that axis over the moment across it. Zero unless the other two are equal.
    ratio: f32,
}

impl Figure {
    #[inline]
    pub fn of(body: &Body) -> Self {
        let ratios = body.inverse_moments / body.inverse_moments.max_element();
        let (least, middle) = (ratios.min_element(), median(ratios.into()));
        let is_oblate = middle * middle > 1.001 * least;
        let axis = largest_axis(if is_oblate { -ratios } else { ratios });
        let is_symmetric = if is_oblate { middle } else { least / middle } > SYMMETRIC_MOMENTS;
        Self {
            axis: rotate_simd(body.principal_axes, axis.into()),
            ratio: if is_symmetric { middle / ratios.dot(axis) } else { 0.0 },
        }
    }
}

/// A body's rotation and true angular velocity.
pub struct Spin {
    pub rotation: Quat,
    pub omega: Vec3A,
}

impl Spin {
    /// Advances a body by the substep `h`, and applies gyroscopic torque. `kick` is what all other
    /// torques have just added to its angular velocity.
    #[inline]
    pub fn advance(self, kick: Vec3A, body: &Body, figure: Figure, h: f32) -> Self {
        if figure.ratio > 0.0 {
            return self.advance_symmetric(kick, figure, h);
        }
        let rotation = (quat_from_small_angles(self.omega * h) * self.rotation).normalize();
        let axes = rotation * body.principal_axes;
        let omega = precess(self.omega + 0.5 * kick, axes, body.inverse_moments.into(), h);
        Self { rotation, omega: omega - 0.5 * kick }
    }

    /// A wheel, a top or a rod twists about its figure axis, while the rest of ω swings that axis.
    #[inline]
    fn advance_symmetric(self, kick: Vec3A, figure: Figure, h: f32) -> Self {
        let axis = rotate_simd(self.rotation, figure.axis);
        let rate = self.omega.dot(axis);
        let swing = quat_from_small_angles((self.omega - axis * rate) * h);
        let twist = quat_from_angles((axis * (rate * h)).into());
        let nutation =
            Quat::from_vec4((axis * (0.5 * h * rate * figure.ratio)).extend(1.0).normalize());
        Self {
            rotation: (swing * (twist * self.rotation)).normalize(),
            omega: rotate_simd(swing, rotate_simd(nutation, self.omega + 0.5 * kick) - 0.5 * kick),
        }
    }
}

/// Updates `BodyDelta::gyro_rotation`, which takes the figure axis from `start_axis` to `axis`. It
/// twists about that axis so as to leave `support` where it is.
#[inline]
pub fn follow_figure_axis(
    gyro_rotation: Quat,
    start_axis: Vec3A,
    axis: Vec3A,
    support: Vec3A,
) -> Quat {
    let before = rotate_simd(gyro_rotation, start_axis);
    let (swing, middle) = (before.cross(axis), 0.5 * (before + axis));
    let cosine = middle.dot(support);
    let twist = swing.dot(support) * cosine / (1.001 - cosine * cosine);
    let change = (swing + middle * twist).extend((1.0 + before.dot(axis)).max(1e-6));
    (Quat::from_vec4(change.normalize()) * gyro_rotation).normalize()
}

/// Applies gyroscopic torque to an angular velocity for the substep `h`, without adding energy.
/// `axes` rotates the body's principal axes into the world's.
#[inline]
fn precess(angular_velocity: Vec3A, axes: Quat, inverse_moments: Vec3A, h: f32) -> Vec3A {
    let inverse_ratios = inverse_moments / inverse_moments.max_element();
    let omega = rotate_simd(axes.conjugate(), angular_velocity);
    let momentum = omega / inverse_ratios;
    let rates = (inverse_ratios - median(inverse_ratios)) * -h;
    let mid_momentum = rotate_simd(quat_from_small_angles(0.5 * rates * momentum), momentum);
    let new_momentum = rotate_simd(quat_from_small_angles(rates * mid_momentum), momentum);
    let new_omega = inverse_ratios * new_momentum;
    let energy_ratio = omega.dot(momentum) / new_omega.dot(new_momentum).max(1e-30);
    angular_velocity + rotate_simd(axes, new_omega * energy_ratio.min(1.0).sqrt() - omega)
}

#[inline]
fn median(v: Vec3A) -> f32 {
    v.x.min(v.y).max(v.x.max(v.y).min(v.z))
}
