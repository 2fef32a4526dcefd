//! The descriptions of a world's joints, and which bodies they join.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::model::Joint;
use crate::world::slots::Slots;

/// A joint between two bodies. Snapshots store these fields by name.
#[derive(Clone, Serialize, Deserialize)]
pub struct JointEntry {
    pub joint: Joint,
    /// The slots of A, the connected body or the world body, and of B, the joint's own body.
    pub bodies: [u32; 2],
    /// B's pose in A's frame when the joint was added, where its angle and offset are zero.
    pub position: Vec3,
    pub rotation: Quat,
}

pub struct JointSet {
    pub entries: Slots<JointEntry>,
    /// The (body, joint) slots of both ends of every joint, as an index by body.
    pub(super) ends: BTreeSet<(u32, u32)>,
}

impl JointSet {
    pub fn new() -> Self {
        Self { entries: Slots::new(), ends: BTreeSet::new() }
    }

    /// The slots of the joints that are attached to a body.
    pub fn joints_of(&self, body: u32) -> Vec<u32> {
        self.ends.range((body, 0)..=(body, u32::MAX)).map(|&(_, joint)| joint).collect()
    }
}
