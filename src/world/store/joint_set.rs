//! The descriptions of a world's joints, and which bodies they join.

use std::collections::BTreeSet;

use crate::model::Joint;
use crate::world::slots::Slots;
use crate::world::upload::joint_frame::{FrameOnA, RestPose};

/// A joint between two bodies.
#[derive(Clone)]
pub struct JointEntry {
    pub joint: Joint,
    /// The slots of A, the connected body or the world body, and of B, the joint's own body.
    pub bodies: [u32; 2],
    pub rest_pose: RestPose,
    /// `None` until the joint's record has been written.
    pub(super) frame_on_a: Option<FrameOnA>,
}

impl JointEntry {
    pub fn new(joint: Joint, bodies: [u32; 2], rest_pose: RestPose) -> Self {
        Self { joint, bodies, rest_pose, frame_on_a: None }
    }
}

pub struct JointSet {
    pub entries: Slots<JointEntry>,
    /// The (body, joint) slots of both ends of every joint, as an index by body.
    pub(super) ends: BTreeSet<(u32, u32)>,
    /// The slots of the joints whose frame on A has changed since the last flush.
    pub(super) changed_frames: BTreeSet<u32>,
    /// The slots of the moorings.
    pub(super) moorings: BTreeSet<u32>,
}

impl JointSet {
    pub fn new() -> Self {
        Self {
            entries: Slots::new(),
            ends: BTreeSet::new(),
            changed_frames: BTreeSet::new(),
            moorings: BTreeSet::new(),
        }
    }

    /// The slot, the frame on A and the rest pose of each joint whose frame must be uploaded.
    pub fn take_changed_frames(&mut self) -> Vec<(u32, FrameOnA, RestPose)> {
        let frame_of = |slot: u32| {
            let entry = self.entries.get(self.entries.key_of(slot))?;
            Some((slot, entry.frame_on_a?, entry.rest_pose.clone()))
        };
        std::mem::take(&mut self.changed_frames).into_iter().filter_map(frame_of).collect()
    }

    /// The slots of the joints that are attached to a body.
    pub fn joints_of(&self, body: u32) -> Vec<u32> {
        self.ends.range((body, 0)..=(body, u32::MAX)).map(|&(_, joint)| joint).collect()
    }
}
