//! Encodes a joint of any kind as the one six-axis joint that the solver knows.

use glam::{Vec2, vec2};

use crate::model::{Joint, JointAxis, JointLimits, Spring};
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{JointFlags, flags_where};
use crate::pipeline::records;

/// The caller fills in the bodies, anchors, frames and serial.
pub fn joint(joint: &Joint) -> records::Joint {
    let six_axes = joint.solver_axes();
    let flags_of = |(n, axis): (usize, &JointAxis)| {
        let is_locked = axis.soft.is_none()
            && axis.limits.is_some_and(|limits| limits.min == 0.0 && limits.max == 0.0);
        let is_active = !is_locked && *axis != JointAxis::default();
        let ignores_mass = axis.drive.is_some_and(|drive| drive.is_acceleration);
        flags_where([
            (is_locked, JointFlags::locked(n)),
            (is_active, JointFlags::active(n)),
            (ignores_mass, JointFlags::acceleration_spring(n)),
        ])
    };
    records::Joint {
        break_limits: vec2(joint.break_force, joint.break_torque).min(Vec2::splat(FAR)),
        flags: six_axes.axes.iter().enumerate().map(flags_of).collect::<JointFlags>()
            | flags_where([
                (six_axes.axes.iter().any(JointAxis::is_driven), JointFlags::DRIVEN),
                (six_axes.cone, JointFlags::CONE_LIMIT),
                (!joint.collide, JointFlags::DISABLES_COLLISION),
            ]),
        radial_mask: six_axes.radial.map(f32::from).into(),
        axes: six_axes.axes.each_ref().map(encode_axis),
        ..records::Joint::default()
    }
}

/// Infinite and absent limits become ±`FAR`, and a hard limit gets the stiffness `FAR`.
fn encode_axis(axis: &JointAxis) -> records::JointAxis {
    let limits = axis.limits.unwrap_or(JointLimits::new(-FAR, FAR));
    let encode_spring = |spring: Spring| vec2(spring.stiffness, spring.damper);
    // The least and greatest force of the motor. A free-spinning motor drives but never brakes.
    let motor_range =
        axis.motor.map_or(Vec2::ZERO, |motor| match (motor.free_spin, motor.velocity) {
            (true, 0.0) => Vec2::ZERO,
            (true, ..0.0) => vec2(-motor.force, 0.0),
            (true, _) => vec2(0.0, motor.force),
            (false, _) => vec2(-motor.force, motor.force),
        });
    let finite = |range: Vec2| range.clamp(Vec2::splat(-FAR), Vec2::splat(FAR));
    records::JointAxis {
        limits: finite(vec2(limits.min, limits.max)),
        limit_restitution: vec2(limits.min_bounce, limits.max_bounce),
        limit_spring: axis.soft.map_or(vec2(FAR, 0.0), encode_spring),
        spring: axis.drive.map_or(Vec2::ZERO, |drive| encode_spring(drive.spring)),
        spring_target: axis
            .drive
            .map_or(Vec2::ZERO, |drive| vec2(drive.spring.target, drive.target_velocity)),
        motor_range: finite(motor_range),
        motor_speed: axis.motor.map_or(0.0, |motor| motor.velocity),
        max_spring_force: axis.drive.map_or(0.0, |drive| drive.max_force.min(FAR)),
        _pad: Vec2::ZERO,
    }
}
