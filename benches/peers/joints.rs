//! Our joints in Rapier.

use flotsam::glam::Vec3;
use flotsam::internals::buffers::Memory;
use flotsam::internals::constants::FAR;
use flotsam::internals::flags::JointFlags;
use flotsam::internals::records::Joint;
use rapier3d::prelude::*;

use crate::rapier::pose;

const AXES: [JointAxis; 6] = [
    JointAxis::LinX,
    JointAxis::LinY,
    JointAxis::LinZ,
    JointAxis::AngX,
    JointAxis::AngY,
    JointAxis::AngZ,
];

/// Each anchor from its body's origin.
pub fn anchors_of(joint: &Joint, memory: &Memory) -> [Vec3; 2] {
    [(joint.body_a, joint.anchor_a), (joint.body_b, joint.anchor_b)]
        .map(|(body, own)| own + memory.bodies[body as usize].center)
}

/// With its locks and its limits, which is all that the stress scenes use.
pub fn joint(ours: &Joint, memory: &Memory) -> GenericJoint {
    let [anchor_a, anchor_b] = anchors_of(ours, memory);
    let locks = JointAxesMask::from_bits_truncate(ours.flags as u8 & 63);
    let mut joint = GenericJointBuilder::new(locks)
        .local_frame1(pose(anchor_a, ours.frame_a))
        .local_frame2(pose(anchor_b, ours.frame_b))
        .contacts_enabled(!ours.flags.contains(JointFlags::DISABLES_COLLISION));
    for (n, axis) in ours
        .axes
        .iter()
        .enumerate()
        .filter(|(n, axis)| ours.flags & 64 << n != 0 && axis.limits.y < FAR)
    {
        joint = joint.limits(AXES[n], [axis.limits.x.max(-3.0), axis.limits.y]);
    }
    if ours.flags.contains(JointFlags::CONE_LIMIT) {
        joint = joint
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [0.0, ours.axes[4].limits.y]);
    }
    joint.build()
}
