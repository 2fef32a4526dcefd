//! Converts Flotsam's joint records to Rapier's generic joints.

use flotsam::glam::Vec3;
use flotsam::internals::buffers::Memory;
use flotsam::internals::constants::FAR;
use flotsam::internals::flags::JointFlags;
use flotsam::internals::records::Joint;
use rapier3d::prelude::*;

use crate::rapier::pose;

/// Rapier's axes, in the order of a joint record's `axes`.
const AXES: [JointAxis; 6] = [
    JointAxis::LinX,
    JointAxis::LinY,
    JointAxis::LinZ,
    JointAxis::AngX,
    JointAxis::AngY,
    JointAxis::AngZ,
];

/// Returns a joint's anchors relative to its bodies' origins. The record has them relative to the
/// centres of mass.
pub fn anchors_of(joint: &Joint, memory: &Memory) -> [Vec3; 2] {
    [(joint.body_a, joint.anchor_a), (joint.body_b, joint.anchor_b)]
        .map(|(body, anchor)| anchor + memory.bodies[body as usize].center_of_mass)
}

/// Converts a joint's locked axes and limits, which are all that the stress scenes use.
pub fn joint(record: &Joint, memory: &Memory) -> GenericJoint {
    let [anchor_a, anchor_b] = anchors_of(record, memory);
    // The low six flags mark the locked axes, in the same order as Rapier's mask.
    let locks = JointAxesMask::from_bits_truncate(record.flags.bits() as u8 & 63);
    let mut joint = GenericJointBuilder::new(locks)
        .local_frame1(pose(anchor_a, record.frame_a))
        .local_frame2(pose(anchor_b, record.frame_b))
        .contacts_enabled(!record.flags.contains(JointFlags::DISABLES_COLLISION));
    for (n, axis) in
        record.axes.iter().enumerate().filter(|(n, axis)| {
            record.flags.contains(JointFlags::active(*n)) && axis.limits.y < FAR
        })
    {
        joint = joint.limits(AXES[n], [axis.limits.x.max(-3.0), axis.limits.y]);
    }
    if record.flags.contains(JointFlags::CONE_LIMIT) {
        joint = joint
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [0.0, record.axes[4].limits.y]);
    }
    joint.build()
}
