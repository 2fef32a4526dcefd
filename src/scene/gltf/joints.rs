//! Converts a glTF joint's limits and drives to a six-axis joint.
//!
//! Axes 0 to 2 are linear and 3 to 5 angular. Only the rotation about X, the twist, can go all the
//! way round, so glTF's axes are permuted cyclically to put the widest rotation on X.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec3};

use super::frame::Frame;
use super::schema::{DriveMode, DriveType, JointDescription, Limit};
use crate::io::Parsed;
use crate::model::{Drive, JointAxis, SolverAxes};
use crate::{Joint, Spring};

/// Builds a joint, and warnings of what it does not reproduce exactly. `frames` are the joint's
/// frames on its body and on its connected body, and `scale` multiplies its lengths.
pub fn joint(
    description: &JointDescription,
    frames: [Frame; 2],
    scale: f32,
) -> Parsed<(Joint, Vec<&'static str>)> {
    let limits = description
        .limits
        .iter()
        .map(|limit| [&limit.linear_axes[..], &limit.angular_axes].concat());
    if limits
        .flatten()
        .chain(description.drives.iter().map(|drive| drive.axis))
        .any(|axis| axis > 2)
    {
        return Err("its joint has an axis that is not 0, 1 or 2".into());
    }
    let description =
        &scaled(description, scale * frames[1].linear_signs(), frames[1].angular_signs());
    let mut builder = Builder { twist: twist_axis(description), ..Builder::default() };
    for limit in &description.limits {
        builder.limit_linear(limit);
        builder.limit_angular(limit);
    }
    for imported in &description.drives {
        let axis = builder.joint_axis(imported.axis)
            + if imported.r#type == DriveType::Angular { 3 } else { 0 };
        let drive = Drive {
            spring: Spring::new(imported.stiffness, imported.damping)
                .target(imported.position_target),
            target_velocity: imported.velocity_target,
            max_force: imported.max_force.unwrap_or(f32::INFINITY),
            is_acceleration: imported.mode == DriveMode::Acceleration,
        };
        if axis > 3 && drive.target_velocity != 0.0 && builder.joint.axes[axis].limits.is_none() {
            builder
                .warnings
                .push("its joint is driven round two axes, but only one can pass half a turn");
        }
        if axis < 3 && builder.joint.radial[axis] || axis > 3 && builder.joint.cone {
            builder.warnings.push(
                "its joint drives an axis that is limited together with others. \
                 That drive is left out",
            );
        } else if builder.joint.axes[axis].drive.replace(drive).is_some() {
            builder.warnings.push("its joint has two drives on one axis, and the last is used");
        }
    }
    let axes = [0, 1, 2].map(|i| Vec3::AXES[(builder.twist + i) % 3].to_array());
    let permutation = Quat::from_mat3(&Mat3::from_cols_array_2d(&axes));
    let mut joint = Joint::fixed().anchor(frames[0].origin).connected_anchor(frames[1].origin);
    joint.custom =
        Some(Box::new((builder.joint, frames.map(|frame| frame.rotation * permutation))));
    joint.check().map_err(|invalid| format!("its joint's {invalid}"))?;
    Ok((joint, builder.warnings))
}

/// Chooses the glTF axis that becomes X. A swing cone lies about X, so if there is a cone, this is
/// its axis. Otherwise it is the axis with the widest angular range, and a drive breaks a tie.
fn twist_axis(description: &JointDescription) -> usize {
    let mut ranges = [2.0 * TAU; 3];
    for limit in &description.limits {
        if let [a, b] = limit.angular_axes[..] {
            // A limit on two angles is a cone about the third axis.
            return (6 - a - b) % 3;
        }
        let width = limit.max.unwrap_or(PI) - limit.min.unwrap_or(-PI);
        limit.angular_axes.iter().for_each(|&axis| ranges[axis] = ranges[axis].min(width));
    }
    for drive in description.drives.iter().filter(|drive| drive.r#type == DriveType::Angular) {
        ranges[drive.axis] *= 1.01;
    }
    (0..3).rev().max_by(|&a, &b| ranges[a].total_cmp(&ranges[b])).unwrap_or(0)
}

/// Multiplies the description's lengths and angles by a factor for each axis, which is negative
/// where the node is mirrored.
fn scaled(description: &JointDescription, lengths: Vec3, angles: Vec3) -> JointDescription {
    let mut description = description.clone();
    for limit in &mut description.limits {
        let factor = match (&limit.linear_axes[..], &limit.angular_axes[..]) {
            (&[axis], []) => lengths[axis],
            (_, []) => lengths.y,
            (_, &[axis]) => angles[axis],
            _ => 1.0,
        };
        let ends = [limit.min, limit.max].map(|end| end.map(|end| end * factor));
        [limit.min, limit.max] = if factor < 0.0 { [ends[1], ends[0]] } else { ends };
    }
    for drive in &mut description.drives {
        let factor = if drive.r#type == DriveType::Linear { lengths } else { angles }[drive.axis];
        drive.position_target *= factor;
        drive.velocity_target *= factor;
    }
    description
}

/// Collects the limits and drives of the six axes.
#[derive(Default)]
struct Builder {
    /// The glTF axis that becomes X.
    twist: usize,
    joint: SolverAxes,
    /// Which axes have a limit already.
    limited: [bool; 6],
    warnings: Vec<&'static str>,
}

impl Builder {
    /// The joint's axis, from 0 to 2, for a glTF axis.
    fn joint_axis(&self, axis: usize) -> usize {
        (axis + 3 - self.twist) % 3
    }

    /// The joint's axes for a list of glTF axes, in ascending order. `first` is 0 for linear axes
    /// and 3 for angular ones.
    fn joint_axes(&self, given: &[usize], first: usize) -> Vec<usize> {
        (0..3)
            .filter(|&i| given.iter().any(|&axis| self.joint_axis(axis) == i))
            .map(|i| first + i)
            .collect()
    }

    /// A limit on several linear axes bounds the distance over them. A maximum of zero locks them.
    fn limit_linear(&mut self, limit: &Limit) {
        let axes = self.joint_axes(&limit.linear_axes, 0);
        let range = [limit.min.unwrap_or(f32::NEG_INFINITY), limit.max.unwrap_or(f32::INFINITY)];
        if !self.claim(&axes) {
            return;
        }
        if axes.len() == 1 {
            self.set_limit(axes[0], range, limit);
        } else if range[1] == 0.0 {
            axes.iter().for_each(|&axis| self.set_limit(axis, [0.0; 2], limit));
        } else {
            axes.iter().for_each(|&axis| self.joint.radial[axis] = true);
            // A distance limit is stored on the axis after the one that it leaves out, or on X.
            let left_out = (0..3).find(|axis| !axes.contains(axis));
            self.set_limit(left_out.map_or(0, |axis| (axis + 1) % 3), radial_range(range), limit);
        }
    }

    /// A limit on several angular axes is a swing cone. A maximum of zero locks them.
    fn limit_angular(&mut self, limit: &Limit) {
        let axes = self.joint_axes(&limit.angular_axes, 3);
        let range = [limit.min.unwrap_or(-PI), limit.max.unwrap_or(PI)];
        if range[1] - range[0] > TAU + 1e-3 {
            self.warnings.push("its joint has a limit of more than one turn, which is left free");
            return;
        }
        if limit.min.or(limit.max).is_none() || !self.claim(&axes) {
            return;
        }
        if axes.len() == 1 {
            self.set_limit(axes[0], range, limit);
            if limit.min.and(limit.max).is_none() {
                self.warnings.push(
                    "its joint limits an angle at one end, and stops at half a turn at the other",
                );
            }
        } else if range[1] == 0.0 {
            axes.iter().for_each(|&axis| self.set_limit(axis, [0.0; 2], limit));
        } else {
            self.joint.cone = true;
            self.set_limit(4, radial_range(range), limit);
            if axes.len() == 3 {
                self.set_limit(3, [-range[1], range[1]], limit);
                self.warnings
                    .push("its joint limits three angles together, so a cone and a twist stand in");
            }
        }
    }

    /// Marks `axes` as limited. Returns false if there are none, or if one has a limit already.
    fn claim(&mut self, axes: &[usize]) -> bool {
        if axes.iter().any(|&axis| self.limited[axis]) {
            self.warnings.push("its joint has two limits on one axis, and the first is used");
            return false;
        }
        axes.iter().for_each(|&axis| self.limited[axis] = true);
        !axes.is_empty()
    }

    fn set_limit(&mut self, axis: usize, [min, max]: [f32; 2], limit: &Limit) {
        let soft = limit.stiffness.map(|stiffness| Spring::new(stiffness, limit.damping));
        self.joint.axes[axis] = JointAxis { soft, ..JointAxis::between(min, max) };
    }
}

/// The range for a limit on a distance or a swing angle. These are never negative, so a minimum
/// of zero is dropped: it would only push the body away from the centre.
fn radial_range([min, max]: [f32; 2]) -> [f32; 2] {
    [if min > 0.0 { min } else { f32::NEG_INFINITY }, max]
}
