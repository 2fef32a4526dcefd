//! Rotation of a body whose principal moments of inertia differ, such as a rod or a top.
//!
//! The CPU twin of `shaders/solver/gyroscopic.wgsl`, which has the equations.

use crate::backend::cpu::simd::{FloatW, Lanes, QuatW, Vec3W};
use crate::pipeline::constants::solver::SYMMETRIC_MOMENTS;
use crate::pipeline::records::Body;

/// What a body's principal moments of inertia say about its shape.
pub struct Figure {
    /// From the principal axes to the body's frame.
    principal_axes: QuatW,
    /// The inverse moments over the largest of them.
    inverse_ratios: Vec3W,
    /// The principal axis whose moment differs most from the other two, in the body's frame.
    pub axis: Vec3W,
    /// The moment about that axis over the moment across it. Zero unless the other two are equal.
    ratio: FloatW,
}

impl Figure {
    #[inline(always)]
    pub fn of(bodies: Lanes<&Body>) -> Self {
        let principal_axes = bodies.load(|body| &body.principal_axes);
        let inverse_moments = bodies.load(|body| &body.inverse_moments);
        let ratios = inverse_moments / inverse_moments.max_element();
        let (least, middle) = (ratios.min_element(), median(ratios));
        let is_oblate = (middle * middle).gt(1.001 * least);
        let axis = is_oblate.select(-ratios, ratios).largest_axis();
        let is_symmetric = is_oblate.select(middle, least / middle).gt(SYMMETRIC_MOMENTS);
        Self {
            principal_axes,
            inverse_ratios: ratios,
            axis: principal_axes.rotate(axis),
            ratio: is_symmetric.select(middle / ratios.dot(axis), FloatW::ZERO),
        }
    }
}

/// A body's rotation and true angular velocity.
#[derive(Clone, Copy)]
pub struct Spin {
    pub rotation: QuatW,
    pub omega: Vec3W,
}

impl Spin {
    /// Advances a body by the substep `h`, and applies gyroscopic torque. `kick` is what all other
    /// torques have just added to its angular velocity.
    #[inline(always)]
    pub fn advance(self, kick: Vec3W, figure: &Figure, h: f32) -> Self {
        let is_symmetric = figure.ratio.gt(0.0);
        let symmetric =
            if is_symmetric.any() { self.advance_symmetric(kick, figure, h) } else { self };
        if is_symmetric.all() {
            return symmetric;
        }
        let rotation = (QuatW::from_small_angles(self.omega * h) * self.rotation).normalize();
        let axes = rotation * figure.principal_axes;
        let omega = precess(self.omega + 0.5 * kick, axes, figure.inverse_ratios, h) - 0.5 * kick;
        Self {
            rotation: is_symmetric.select(symmetric.rotation, rotation),
            omega: is_symmetric.select(symmetric.omega, omega),
        }
    }

    /// A wheel, a top or a rod twists about its figure axis, while the rest of ω swings that axis.
    #[inline(always)]
    fn advance_symmetric(self, kick: Vec3W, figure: &Figure, h: f32) -> Self {
        let axis = self.rotation.rotate(figure.axis);
        let rate = self.omega.dot(axis);
        let swing = QuatW::from_small_angles((self.omega - axis * rate) * h);
        let twist = QuatW::from_angles(axis * (rate * h));
        let nutation =
            QuatW((axis * (0.5 * h * rate * figure.ratio)).extend(FloatW::ONE)).normalize();
        Self {
            rotation: (swing * (twist * self.rotation)).normalize(),
            omega: swing.rotate(nutation.rotate(self.omega + 0.5 * kick) - 0.5 * kick),
        }
    }
}

/// Updates `BodyDelta::gyro_rotation`, which takes the figure axis from `start_axis` to `axis`. It
/// twists about that axis so as to leave `support` where it is.
#[inline(always)]
pub fn follow_figure_axis(
    gyro_rotation: QuatW,
    start_axis: Vec3W,
    axis: Vec3W,
    support: Vec3W,
) -> QuatW {
    let before = gyro_rotation.rotate(start_axis);
    let (swing, middle) = (before.cross(axis), 0.5 * (before + axis));
    let cosine = middle.dot(support);
    let twist = swing.dot(support) * cosine / (1.001 - cosine * cosine);
    let change = QuatW((swing + middle * twist).extend((1.0 + before.dot(axis)).max(1e-6)));
    (change.normalize() * gyro_rotation).normalize()
}

/// Applies gyroscopic torque to an angular velocity for the substep `h`, without adding energy.
/// `axes` rotates the body's principal axes into the world's.
#[inline(always)]
fn precess(angular_velocity: Vec3W, axes: QuatW, inverse_ratios: Vec3W, h: f32) -> Vec3W {
    let omega = axes.conjugate().rotate(angular_velocity);
    let momentum = omega / inverse_ratios;
    let rates = (inverse_ratios - median(inverse_ratios)) * -h;
    let mid_momentum = QuatW::from_small_angles(0.5 * rates * momentum).rotate(momentum);
    let new_momentum = QuatW::from_small_angles(rates * mid_momentum).rotate(momentum);
    let new_omega = inverse_ratios * new_momentum;
    let energy_ratio = omega.dot(momentum) / new_omega.dot(new_momentum).max(1e-30);
    angular_velocity + axes.rotate(new_omega * energy_ratio.min(1.0).sqrt() - omega)
}

#[inline(always)]
fn median(v: Vec3W) -> FloatW {
    v.x.min(v.y).max(v.x.max(v.y).min(v.z))
}
