//! Encodes a joint of any kind as the one six-axis joint that the solver knows.

use glam::{Vec2, vec2};

use crate::model::{Joint, JointAxis, JointLimits, Spring};
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{JointFlags, flags_where};
use crate::pipeline::records;

/// The catenary of a line that cannot stretch gets this compliance, which keeps its tension finite.
/// Its limit takes over at about 16 times its weight.
const INEXTENSIBLE_COMPLIANCE: f32 = 1e-5;
/// With less, the rounding of a line's length would count as a load.
const MIN_COMPLIANCE: f32 = 1e-8;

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
    let record = records::Joint {
        line_length: joint.get_length().unwrap_or(0.0),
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
    };
    joint.get_weight().map_or(record, |weight| as_mooring(record, weight, joint.get_stiffness()))
}

/// Gives the line's force the motor rows of the three linear axes. Along the chord it only pulls.
fn as_mooring(mut record: records::Joint, weight_per_metre: f32, stiffness: f32) -> records::Joint {
    record.line_weight = weight_per_metre * record.line_length;
    record.line_compliance = if stiffness.is_finite() {
        (record.line_weight / stiffness).max(MIN_COMPLIANCE)
    } else {
        INEXTENSIBLE_COMPLIANCE
    };
    record.flags |= JointFlags::MOORING;
    for (n, max_force) in [0.0, FAR, FAR].into_iter().enumerate() {
        record.flags |= JointFlags::active(n);
        record.axes[n].motor_range = vec2(-FAR, max_force);
    }
    record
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
