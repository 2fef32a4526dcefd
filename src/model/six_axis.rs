//! The six degrees of freedom of a joint, as a program describes them and as the solver takes them.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::axes::Axes;
use super::joint_axis::{Drive, JointAxis, JointLimits};
use super::limits::{self, Checked};
use crate::error::Invalid;

/// The widest limit or target of one swing axis: 150°. The swing-twist decomposition is singular
/// at 180°, and the solver's Jacobian for the twist is clamped from 154°.
const MAX_SWING: f32 = PI * 5.0 / 6.0 + 1e-6;

/// The solver's form of every kind of joint.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Freedoms {
    /// Linear X, Y and Z, then the twist about X and the swings about Y and Z.
    pub axes: [JointAxis; 6],
    /// The linear axes that share a limit on their distance. See [`radial_row`] for where it is.
    pub radial: [bool; 3],
    /// Whether the limit of the Y swing applies to the whole swing angle.
    pub cone: bool,
}

/// The index in [`Freedoms::axes`] that holds a cone limit.
const CONE_ROW: usize = 4;

/// The index in [`Freedoms::axes`] that holds a radial limit: the axis after the one that is left
/// out, or X if all three share the limit.
fn radial_row(radial: [bool; 3]) -> usize {
    radial.iter().position(|&shares| !shares).map_or(0, |left_out| (left_out + 1) % 3)
}

/// What the builders of a six-axis joint set. Unlike [`Freedoms`], it keeps the radial and cone
/// limits apart from the axes, so that a conflict between them can be reported.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SixAxis {
    pub linear: [JointAxis; 3],
    pub angular: [JointAxis; 3],
    pub radial_limit: Option<(Axes, JointAxis)>,
    pub cone_limit: Option<JointAxis>,
    pub secondary_axis: Option<Vec3>,
    /// The body's rotation in the connected body's frame at which the angles are zero. Only a joint
    /// from glTF has one. Other joints take it from the poses when they are added.
    pub rest_rotation: Option<Quat>,
}

impl SixAxis {
    pub const LOCKED: Self = Self {
        linear: [JointAxis::locked(); 3],
        angular: [JointAxis::locked(); 3],
        radial_limit: None,
        cone_limit: None,
        secondary_axis: None,
        rest_rotation: None,
    };

    /// The inverse of [`freedoms`](Self::freedoms).
    pub fn from_freedoms(Freedoms { mut axes, radial, cone }: Freedoms) -> Self {
        let mut take_limit = |row: usize| {
            let axis = &mut axes[row];
            let limits =
                axis.limits.take().map(|limits| JointLimits { min: limits.min.max(0.0), ..limits });
            JointAxis { limits, give: axis.give.take(), ..JointAxis::free() }
        };
        let radial_limit = (radial.contains(&true))
            .then(|| (Axes::from_array(radial), take_limit(radial_row(radial))));
        let cone_limit = cone.then(|| take_limit(CONE_ROW));
        let [x, y, z, twist, swing_y, swing_z] = axes;
        let (linear, angular) = ([x, y, z], [twist, swing_y, swing_z]);
        Self { linear, angular, radial_limit, cone_limit, ..Self::LOCKED }
    }

    /// Moves the radial and cone limits into the rows where the solver looks for them.
    pub fn freedoms(&self) -> Freedoms {
        let ([x, y, z], [twist, swing_y, swing_z]) = (self.linear, self.angular);
        let mut axes = [x, y, z, twist, swing_y, swing_z];
        let mut put_limit = |row: usize, limit: JointAxis| {
            // A distance is never negative, and a stop at zero would block passing the centre.
            axes[row].limits = limit.limits.map(|limits| JointLimits {
                min: if limits.min > 0.0 { limits.min } else { f32::NEG_INFINITY },
                ..limits
            });
            axes[row].give = limit.give;
        };
        let radial = self.radial_limit.map_or([false; 3], |(shared, _)| shared.to_array());
        if let Some((_, limit)) = self.radial_limit {
            put_limit(radial_row(radial), limit);
        }
        if let Some(limit) = self.cone_limit {
            put_limit(CONE_ROW, limit);
        }
        Freedoms { axes, radial, cone: self.cone_limit.is_some() }
    }

    /// The name of a builder that has been called, for the error on another kind of joint.
    pub fn first_key(&self) -> &'static str {
        let keys = [
            ("radial_limit", self.radial_limit.is_some()),
            ("cone_limit", self.cone_limit.is_some()),
            ("secondary_axis", self.secondary_axis.is_some()),
            ("angular", self.angular != Self::LOCKED.angular),
        ];
        keys.into_iter().find(|&(_, is_set)| is_set).map_or("linear", |(key, _)| key)
    }

    /// `axis` is the X axis of the joint's frame.
    pub fn check(&self, axis: Vec3) -> Checked {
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
            _ if target.abs() > MAX_SWING => ("spring.target", "must lie within 150° of zero"),
            // `check_shared_limit` has the rules for the axes under a cone.
            _ if self.cone_limit.is_some() => return Ok(()),
            None if axis.runs() => ("limits", "must be set for a motor or a target velocity"),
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
    axis.check()?;
    let bounces = axis.limits.is_some_and(|limits| limits.get_bounce() != (0.0, 0.0));
    let (is_soft, is_locked) = (axis.give.is_some(), axis.is_locked());
    let has_soft_target = axis.give.is_some_and(|spring| spring.target != 0.0);
    let lacks_damper =
        axis.drive.is_some_and(|drive| drive.speed != 0.0 && drive.spring.damper == 0.0);
    let faults = [
        (is_soft && axis.limits.is_none(), "soft", "needs limits"),
        (has_soft_target, "soft.target", "is not for soft limits, which pull to the nearer end"),
        (is_soft && bounces, "limits.bounce", "is not for soft limits. Lower the damper instead"),
        (is_locked && bounces, "limits.bounce", "is not for a locked axis"),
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
        .any(|axis| axis.runs() || without_target(axis) != without_target(&axes[0]))
    {
        "needs the same drive on each of its axes, apart from the target, and no target velocity"
            .into()
    } else {
        return Ok(());
    };
    Err(Invalid::new(key, problem))
}
