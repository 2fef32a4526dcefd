//! How far a joint has come apart, and the length against which that is measured.
//!
//! The counterpart of `shaders/links/joints/gap.wgsl`.

use glam::Vec3;

use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{BodyFlags, JointFlags};
use crate::pipeline::records::{Body, Joint, JointSim};

/// Whether a step has seen the joint, and it has not broken.
pub fn holds(joint: &Joint, sim: &JointSim) -> bool {
    joint.serial != 0 && sim.serial == joint.serial && sim.is_broken == 0
}

/// The distance by which the joint's anchors miss its linear locks and hard limits, in metres.
pub fn joint_gap(joint: &Joint, sim: &JointSim) -> f32 {
    let gap_along = |n: usize| {
        let axis = &joint.axes[n];
        // Of the axes that share a distance limit, one holds it and the others have none.
        let is_radial = joint.radial_mask[n] > 0.0;
        let position =
            if is_radial { (sim.offset * joint.radial_mask).length() } else { sim.offset[n] };
        if joint.flags.contains(JointFlags::locked(n)) {
            position
        } else if axis.limit_spring.x >= FAR {
            position - position.max(axis.limits.x).min(axis.limits.y)
        } else {
            0.0
        }
    };
    Vec3::from([0, 1, 2].map(gap_along)).length()
}

/// The largest angle by which the joint misses an angular lock or hard limit, in radians.
pub fn joint_bend(joint: &Joint, sim: &JointSim) -> f32 {
    let mut positions = sim.angles;
    if joint.flags.contains(JointFlags::CONE_LIMIT) {
        positions.y = sim.angles.with_x(0.0).length();
    }
    let bends = (0..3).map(|n| {
        let axis = &joint.axes[3 + n];
        if joint.flags.contains(JointFlags::locked(3 + n)) {
            positions[n].abs()
        } else if axis.limit_spring.x >= FAR {
            (axis.limits.x - positions[n]).max(positions[n] - axis.limits.y)
        } else {
            0.0
        }
    });
    bends.fold(0.0, f32::max)
}

/// The length of the joint's shorter body: the diameter of its bounding sphere. Only dynamic bodies
/// with colliders count.
pub fn shorter_length(joint: &Joint, bodies: &[Body]) -> f32 {
    let pair = [joint.body_a, joint.body_b].map(|body| &bodies[body as usize]).into_iter();
    pair.filter(|body| body.flags.contains(BodyFlags::DYNAMIC) && body.radius > 0.0)
        .map(|body| 2.0 * body.radius)
        .fold(FAR, f32::min)
}
