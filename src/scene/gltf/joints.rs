//! From glTF's limits and drives to the six freedoms of a joint.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec3};

use super::schema::{DriveMode, DriveType, JointType, Limit};
use super::shapes::Frame;
use crate::io::Parsed;
use crate::model::{Drive, Freedom, Freedoms};
use crate::{Joint, Spring};

/// The frames are on its body and on its connected body. Also returns what is not kept exactly.
pub fn joint(
    kind: &JointType,
    frames: [Frame; 2],
    scale: f32,
) -> Parsed<(Joint, Vec<&'static str>)> {
    let limits = kind.limits.iter().map(|own| [&own.linear_axes[..], &own.angular_axes].concat());
    if limits.flatten().chain(kind.drives.iter().map(|own| own.axis)).any(|axis| axis > 2) {
        return Err("its joint has an axis that is not 0, 1 or 2".into());
    }
    let kind = &measured(kind, scale * frames[1].signs(), frames[1].turning_signs());
    let mut builder = Builder { twist: twist_axis(kind), ..Builder::default() };
    for limit in &kind.limits {
        builder.limit_linear(limit);
        builder.limit_angular(limit);
    }
    for own in &kind.drives {
        let axis = builder.ours(own.axis) + if own.r#type == DriveType::Angular { 3 } else { 0 };
        let drive = Drive {
            spring: Spring::new(own.stiffness, own.damping).target(own.position_target),
            speed: own.velocity_target,
            most_force: own.max_force.unwrap_or(f32::INFINITY),
            ignores_mass: own.mode == DriveMode::Acceleration,
        };
        if axis > 3 && drive.speed != 0.0 && builder.all.axes[axis].limits.is_none() {
            builder
                .caveats
                .push("its joint is driven round two axes, but only one can pass half a turn");
        }
        if axis < 3 && builder.all.radial[axis] || axis > 3 && builder.all.cone {
            builder.caveats.push("its joint drives an axis that is limited together with others. That drive is left out");
        } else if builder.all.axes[axis].drive.replace(drive).is_some() {
            builder.caveats.push("its joint has two drives on one axis, and the last is used");
        }
    }
    let axes = [0, 1, 2].map(|k| Vec3::AXES[(builder.twist + k) % 3].to_array());
    let turn = Quat::from_mat3(&Mat3::from_cols_array_2d(&axes));
    let mut joint = Joint::fixed().anchor(frames[0].origin).connected_anchor(frames[1].origin);
    joint.custom = Some(Box::new((builder.all, frames.map(|frame| frame.rotation * turn))));
    joint.check().map_err(|invalid| format!("its joint's {invalid}"))?;
    Ok((joint, builder.caveats))
}

/// Only our X can turn all the way round, and a cone lies about it. So it is the cone's axis, or
/// else the freest.
fn twist_axis(kind: &JointType) -> usize {
    let mut play = [2.0 * TAU; 3];
    for limit in &kind.limits {
        if let [a, b] = limit.angular_axes[..] {
            return (6 - a - b) % 3;
        }
        let width = limit.max.unwrap_or(PI) - limit.min.unwrap_or(-PI);
        limit.angular_axes.iter().for_each(|&axis| play[axis] = play[axis].min(width));
    }
    for drive in kind.drives.iter().filter(|drive| drive.r#type == DriveType::Angular) {
        play[drive.axis] *= 1.01;
    }
    (0..3).rev().max_by(|&a, &b| play[a].total_cmp(&play[b])).unwrap_or(0)
}

/// The same joint in a frame whose lengths and angles are so many times the node's.
fn measured(kind: &JointType, lengths: Vec3, angles: Vec3) -> JointType {
    let mut kind = kind.clone();
    for limit in &mut kind.limits {
        let factor = match (&limit.linear_axes[..], &limit.angular_axes[..]) {
            (&[axis], []) => lengths[axis],
            (_, []) => lengths.y,
            (_, &[axis]) => angles[axis],
            _ => 1.0,
        };
        let ends = [limit.min, limit.max].map(|end| end.map(|own| own * factor));
        [limit.min, limit.max] = if factor < 0.0 { [ends[1], ends[0]] } else { ends };
    }
    for drive in &mut kind.drives {
        let factor = if drive.r#type == DriveType::Linear { lengths } else { angles }[drive.axis];
        drive.position_target *= factor;
        drive.velocity_target *= factor;
    }
    kind
}

#[derive(Default)]
struct Builder {
    twist: usize,
    all: Freedoms,
    /// The axes that a limit has been set for.
    limited: [bool; 6],
    caveats: Vec<&'static str>,
}

impl Builder {
    fn ours(&self, axis: usize) -> usize {
        (axis + 3 - self.twist) % 3
    }

    fn axes(&self, given: &[usize], first: usize) -> Vec<usize> {
        (0..3)
            .filter(|&k| given.iter().any(|&axis| self.ours(axis) == k))
            .map(|k| first + k)
            .collect()
    }

    fn limit_linear(&mut self, limit: &Limit) {
        let axes = self.axes(&limit.linear_axes, 0);
        let range = [limit.min.unwrap_or(f32::NEG_INFINITY), limit.max.unwrap_or(f32::INFINITY)];
        if !self.claim(&axes) {
        } else if axes.len() == 1 {
            self.set(axes[0], range, limit);
        } else if range[1] == 0.0 {
            axes.iter().for_each(|&axis| self.set(axis, [0.0; 2], limit));
        } else {
            axes.iter().for_each(|&axis| self.all.radial[axis] = true);
            let left_out = (0..3).find(|axis| !axes.contains(axis));
            self.set(left_out.map_or(0, |axis| (axis + 1) % 3), of_distance(range), limit);
        }
    }

    fn limit_angular(&mut self, limit: &Limit) {
        let axes = self.axes(&limit.angular_axes, 3);
        let range = [limit.min.unwrap_or(-PI), limit.max.unwrap_or(PI)];
        if range[1] - range[0] > TAU + 1e-3 {
            self.caveats.push("its joint has a limit of more than one turn, which is left free");
        } else if limit.min.or(limit.max).is_none() || !self.claim(&axes) {
        } else if axes.len() == 1 {
            self.set(axes[0], range, limit);
            if limit.min.and(limit.max).is_none() {
                self.caveats.push(
                    "its joint limits an angle at one end, and stops at half a turn at the other",
                );
            }
        } else if range[1] == 0.0 {
            axes.iter().for_each(|&axis| self.set(axis, [0.0; 2], limit));
        } else {
            self.all.cone = true;
            self.set(4, of_distance(range), limit);
            if axes.len() == 3 {
                self.set(3, [-range[1], range[1]], limit);
                self.caveats
                    .push("its joint limits three angles together, so a cone and a twist stand in");
            }
        }
    }

    /// Whether there are any, and none has a limit yet.
    fn claim(&mut self, axes: &[usize]) -> bool {
        if axes.iter().any(|&axis| self.limited[axis]) {
            self.caveats.push("its joint has two limits on one axis, and the first is used");
            return false;
        }
        axes.iter().for_each(|&axis| self.limited[axis] = true);
        !axes.is_empty()
    }

    fn set(&mut self, axis: usize, [min, max]: [f32; 2], limit: &Limit) {
        let give = limit.stiffness.map(|stiffness| Spring::new(stiffness, limit.damping));
        self.all.axes[axis] = Freedom { give, ..Freedom::between(min, max) };
    }
}

/// No distance is under zero, and a limit there would push at the middle.
fn of_distance([min, max]: [f32; 2]) -> [f32; 2] {
    [if min > 0.0 { min } else { f32::NEG_INFINITY }, max]
}
