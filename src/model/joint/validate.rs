//! Validates a joint's description: the ranges of its values, and that the solver can honour each.

use std::f32::consts::PI;

use glam::Vec3;

use super::axis::{Drive, JointAxis, JointLimits, Spring};
use super::description::{Joint, JointKind};
use super::six_axis::SixAxis;
use crate::error::Invalid;
use crate::model::limits::{self, Checked, STRENGTH};

/// The widest limit or target of one swing axis: 150°. The swing-twist decomposition is singular
/// at 180°, and the solver's Jacobian for the twist is clamped from 154°.
const MAX_SWING: f32 = PI * 5.0 / 6.0 + 1e-6;

impl Joint {
    pub(crate) fn check(&self) -> Checked {
        self.check_keys()?;
        self.check_line()?;
        limits::vector("anchor", self.anchor, limits::COORDINATE)?;
        limits::vector(
            "connected_anchor",
            self.connected_anchor.unwrap_or_default(),
            limits::COORDINATE,
        )?;
        limits::direction("axis", self.axis)?;
        limits::number("break_force", self.break_force, STRENGTH)?;
        limits::number("break_torque", self.break_torque, STRENGTH)?;
        limits::number("min_distance", self.min_distance, 0.0..=1e6)?;
        limits::number("max_distance", self.max_distance, self.min_distance..=f32::INFINITY)?;
        if !self.swing_limit.is_none_or(|angle| (0.0..=PI).contains(&angle)) {
            return Err(Invalid::new("swing_limit", "must be from zero to half a turn"));
        }
        let is_angle = matches!(self.kind, JointKind::Hinge | JointKind::Ball);
        self.limits.iter().try_for_each(|limits| limits.check(is_angle))?;
        let frames = self.custom.iter().flat_map(|custom| custom.1);
        frames.into_iter().try_for_each(|frame| limits::rotation("frame", frame))?;
        self.six_axis.iter().try_for_each(|six| six.check(self.axis))?;
        self.solver_axes().axes.iter().try_for_each(JointAxis::check)
    }

    /// Refuses each setting that this kind of joint would ignore.
    fn check_keys(&self) -> Checked {
        use JointKind::{Ball, Hinge, Mooring, Rope, SixAxis, Slider, Spring};
        let six_axis_key = self.six_axis.as_ref().map_or("", |six| six.first_key());
        let has_target = self.spring.is_some_and(|spring| spring.target != 0.0);
        let keys: [(_, _, &[JointKind]); 11] = [
            (six_axis_key, self.six_axis.is_some(), &[SixAxis]),
            ("spring", self.spring.is_some(), &[Hinge, Slider, Spring]),
            ("spring.target", has_target, &[Hinge, Slider]),
            ("motor", self.motor.is_some(), &[Hinge, Slider]),
            ("limits", self.limits.is_some(), &[Hinge, Slider, Ball]),
            ("swing_limit", self.swing_limit.is_some(), &[Ball]),
            ("length", self.line.length.is_some(), &[Rope, Mooring]),
            ("weight", self.line.weight.is_some(), &[Mooring]),
            ("stiffness", self.line.stiffness.is_some(), &[Mooring]),
            ("min_distance", self.min_distance != 0.0, &[Spring]),
            ("max_distance", self.max_distance != 0.0, &[Spring]),
        ];
        let unused =
            keys.into_iter().find(|(_, is_set, kinds)| *is_set && !kinds.contains(&self.kind));
        unused.map_or(Ok(()), |(key, ..)| Err(Invalid::new(key, "is not for this kind of joint")))
    }
}

impl SixAxis {
    /// The name of a builder that has been called, for the error on another kind of joint.
    fn first_key(&self) -> &'static str {
        let keys = [
            ("radial_limit", self.radial_limit.is_some()),
            ("cone_limit", self.cone_limit.is_some()),
            ("secondary_axis", self.secondary_axis.is_some()),
            ("angular", self.angular != Self::LOCKED.angular),
        ];
        keys.into_iter().find(|&(_, is_set)| is_set).map_or("linear", |(key, _)| key)
    }

    /// `axis` is the X axis of the joint's frame.
    fn check(&self, axis: Vec3) -> Checked {
        if let Some(secondary_axis) = self.secondary_axis {
            limits::direction("secondary_axis", secondary_axis)?;
            if axis.normalize().cross(secondary_axis.normalize()).length() < 1e-3 {
                return Err(Invalid::new("secondary_axis", "must not be parallel to `axis`"));
            }
        }
        self.rest_rotation.iter().try_for_each(|&rotation| limits::rotation("frame", rotation))?;
        for (index, linear) in self.linear.iter().enumerate() {
            check_axis(linear).map_err(|invalid| invalid.in_item("linear", index))?;
        }
        if let Some((shared, limit)) = self.radial_limit {
            let axes: Vec<_> = shared.indices().map(|index| self.linear[index]).collect();
            if axes.len() < 2 {
                return Err(Invalid::new("radial_limit", "needs two or three axes"));
            }
            check_shared_limit("radial_limit", &limit, &axes, f32::INFINITY)?;
        }
        for index in 0..3 {
            self.check_angular(index).map_err(|invalid| invalid.in_item("angular", index))?;
        }
        (self.cone_limit.iter())
            .try_for_each(|limit| check_shared_limit("cone_limit", limit, &self.angular[1..], PI))
    }

    /// Index 0 is the twist, and 1 and 2 are the swings.
    fn check_angular(&self, index: usize) -> Checked {
        let axis = &self.angular[index];
        check_axis(axis)?;
        if index == 0 {
            return axis.limits.iter().try_for_each(|limits| limits.check(true));
        }
        let target = axis.drive.map_or(0.0, |drive| drive.spring.target);
        let other_swing = &self.angular[3 - index];
        let (key, problem) = match axis.limits {
            Some(limits) if limits.min < -MAX_SWING || limits.max > MAX_SWING => {
                ("limits", "must lie within 150° of zero")
            }
            _ if target.abs() > MAX_SWING => ("drive.target", "must lie within 150° of zero"),
            // `check_shared_limit` has the rules for the axes under a cone.
            _ if self.cone_limit.is_some() => return Ok(()),
            None if axis.is_driven() => ("limits", "must be set for a motor or a target velocity"),
            None if other_swing.is_locked() => {
                ("limits", "must be set when the other swing axis is locked")
            }
            _ => return Ok(()),
        };
        Err(Invalid::new(key, format!("{problem}. Only the joint's X axis can turn all the way")))
    }
}

/// Checks the ranges, and refuses each setting that the solver would ignore.
fn check_axis(axis: &JointAxis) -> Checked {
    axis.soft.iter().try_for_each(Spring::check_as_soft_limit)?;
    axis.drive.iter().try_for_each(|drive| drive.spring.check_as_drive())?;
    axis.check()?;
    let bounce = axis.limits.map_or((0.0, 0.0), |limits| limits.get_bounce());
    let bounces = bounce != (0.0, 0.0);
    let bounce_key = if bounce.0 != 0.0 { "limits.min_bounce" } else { "limits.max_bounce" };
    let (is_soft, is_locked) = (axis.soft.is_some(), axis.is_locked());
    let has_soft_target = axis.soft.is_some_and(|spring| spring.target != 0.0);
    let lacks_damper =
        axis.drive.is_some_and(|drive| drive.target_velocity != 0.0 && drive.spring.damper == 0.0);
    let faults = [
        (is_soft && axis.limits.is_none(), "soft", "needs limits"),
        (has_soft_target, "soft.target", "is not for soft limits, which pull to the nearer end"),
        (is_soft && bounces, bounce_key, "is not for soft limits. Lower the damper instead"),
        (is_locked && bounces, bounce_key, "is not for a locked axis"),
        (is_locked && axis.drive.is_some(), "drive", "is not for a locked axis"),
        (is_locked && axis.motor.is_some(), "motor", "is not for a locked axis"),
        (lacks_damper, "drive.target_velocity", "needs a spring with a damper"),
    ];
    let fault = faults.into_iter().find(|&(applies, ..)| applies);
    fault.map_or(Ok(()), |(_, key, problem)| Err(Invalid::new(key, problem)))
}

/// Checks a radial or a cone limit of at most `max_extent`, and the axes that share it.
///
/// The solver turns these axes so that one points away from the centre. Whatever acts on them must
/// therefore be the same in every direction. Targets are exempt, as they are subtracted first.
fn check_shared_limit(
    key: &'static str,
    limit: &JointAxis,
    axes: &[JointAxis],
    max_extent: f32,
) -> Checked {
    check_axis(limit).map_err(|invalid| Invalid::new(key, format!("is not valid: {invalid}")))?;
    let without_target = |axis: &JointAxis| {
        axis.drive.map(|drive| Drive { spring: drive.spring.target(0.0), ..drive })
    };
    let is_in_range =
        |limits: JointLimits| limits.min >= 0.0 && limits.max > 0.0 && limits.max <= max_extent;
    let problem = if limit.drive.is_some() || limit.motor.is_some() {
        "takes no drive and no motor".into()
    } else if !limit.limits.is_some_and(is_in_range) {
        format!("needs limits from 0 to {max_extent}, with `max` above 0")
    } else if axes.iter().any(|axis| axis.limits.is_some() || axis.motor.is_some()) {
        "needs its axes free, and without motors".into()
    } else if axes
        .iter()
        .any(|axis| axis.is_driven() || without_target(axis) != without_target(&axes[0]))
    {
        "needs the same drive on each of its axes, apart from the target, and no target velocity"
            .into()
    } else {
        return Ok(());
    };
    Err(Invalid::new(key, problem))
}
