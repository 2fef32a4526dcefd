use std::collections::BTreeSet;

use glam::Vec3;

use super::states::joined;
use crate::error::Invalid;
use crate::model::limits::MAX_JOINTS;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::JointSim;
use crate::world::store::joint_set::JointEntry;
use crate::world::{BodyHandle, JointHandle, World};
use crate::{BodyState, Error, Joint, Result};

/// How a joint stood in the last step in which it was awake.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// The mean force on its body, in world axes.
    pub force: Vec3,
    /// The same for the torque about its anchor.
    pub torque: Vec3,
    /// About its axis, within its limits, or with none from −π to π.
    pub angle: f32,
    /// Along its axis.
    pub offset: f32,
    /// A broken joint does nothing more, and stays until it is removed.
    pub broken: bool,
}

impl World {
    /// Joins a body to another, or with `None` to the world, as they are after the queued steps.
    /// It waits for those, so add many with [`add_joints`](Self::add_joints).
    pub fn add_joint(
        &mut self,
        body: BodyHandle,
        connected: Option<BodyHandle>,
        joint: Joint,
    ) -> Result<JointHandle> {
        Ok(self.add_joints([(body, connected, joint)])?[0])
    }

    /// Adds all of these joints, or none if any is invalid.
    pub fn add_joints(
        &mut self,
        joints: impl IntoIterator<Item = (BodyHandle, Option<BodyHandle>, Joint)>,
    ) -> Result<Vec<JointHandle>> {
        let joints: Vec<_> = joints.into_iter().take(MAX_JOINTS + 1).collect();
        if joints.is_empty() {
            return Ok(Vec::new());
        } else if self.body_set.joint_set.entries.len() + joints.len() > MAX_JOINTS {
            return Err(Error::Limit(format!("the limit for a world is {MAX_JOINTS} joints")));
        }
        for (index, (body, connected, joint)) in joints.iter().enumerate() {
            let is_itself = (*connected == Some(*body))
                .then(|| Invalid::new("connected_body", "is the body itself"));
            is_itself
                .map_or(joint.check(), Err)
                .map_err(|error| error.of(format_args!("new joint {index}")))?;
        }
        let ends =
            joints.iter().flat_map(|&(body, connected, _)| connected.into_iter().chain([body]));
        let bodies = Vec::from_iter(ends.collect::<BTreeSet<_>>());
        let states = self.states(&bodies)?;
        let pose = |body: BodyHandle| {
            let BodyState { position, rotation, .. } =
                states[bodies.partition_point(|&own| own < body)];
            (position, rotation)
        };
        let ground = self.body_set.ensure_world_body();
        let add = |(body, connected, joint): (BodyHandle, Option<BodyHandle>, Joint)| {
            let ((origin, turn), (position, rotation)) =
                (connected.map(pose).unwrap_or_default(), pose(body));
            let key = self.body_set.add_joint(JointEntry {
                joint,
                bodies: [connected.map_or(ground, BodyHandle::slot), body.slot()],
                position: turn.conjugate() * (position - origin),
                rotation: turn.conjugate() * rotation,
            });
            JointHandle { key, world: body.world }
        };
        Ok(joints.into_iter().map(add).collect())
    }

    /// Every joint, with its body and the one that it is connected to.
    pub fn joints(&self) -> impl Iterator<Item = (JointHandle, BodyHandle, Option<BodyHandle>)> {
        let all = &self.body_set;
        all.joint_set.entries.keys().map(|key| {
            let [connected, body] = all.joint_set.entries[key.slot].bodies;
            (all.joint_handle(key.slot), all.body_handle(body), all.live_body_handle(connected))
        })
    }

    /// A joint's description.
    pub fn joint(&self, joint: JointHandle) -> Result<&Joint> {
        Ok(&self.body_set.joint_set.entries[self.body_set.slot_of_joint(joint)?].joint)
    }

    /// Describes a joint anew, which wakes its bodies. Its angle and offset keep their zero.
    pub fn set_joint(&mut self, handle: JointHandle, joint: Joint) -> Result<()> {
        let slot = self.body_set.slot_of_joint(handle)?;
        joint.check().map_err(|error| error.of(handle))?;
        self.body_set.joint_set.entries[slot].joint = joint;
        self.body_set.write_joint(slot);
        Ok(())
    }

    /// Removes a joint. So does removing either of its bodies.
    pub fn remove_joint(&mut self, joint: JointHandle) -> Result<()> {
        self.body_set.remove_joint(self.body_set.slot_of_joint(joint)?);
        Ok(())
    }

    /// The loads and the angles of these joints, after the queued steps.
    pub fn joint_states(&mut self, joints: &[JointHandle]) -> Result<Vec<JointState>> {
        let slots: Vec<u32> =
            joints.iter().map(|&own| self.body_set.slot_of_joint(own)).collect::<Result<_>>()?;
        self.flush()?;
        let words = self.engine.read(Buffer::JointSims, &joined(slots.iter().copied()))?;
        let state = |(strain, slot): (JointSim, u32)| {
            let is_its_own = strain.serial == self.body_set.link_buffers.joints.get(slot).serial;
            let JointSim { force, torque, angles, offset, is_broken, .. } =
                if is_its_own { strain } else { JointSim::default() };
            JointState { force, torque, angle: angles.x, offset: offset.x, broken: is_broken != 0 }
        };
        Ok(records_in(&words).zip(slots).map(state).collect())
    }

    /// A body, and all that are joined to it through others.
    pub(crate) fn assembly_of(&self, body: BodyHandle) -> Vec<BodyHandle> {
        let (joint_set, mut seen, mut waiting) =
            (&self.body_set.joint_set, BTreeSet::new(), vec![body.slot()]);
        while let Some(slot) = waiting.pop() {
            if self.body_set.live_body_handle(slot).is_some() && seen.insert(slot) {
                waiting.extend(
                    joint_set
                        .joints_of(slot)
                        .into_iter()
                        .flat_map(|joint| joint_set.entries[joint].bodies),
                );
            }
        }
        seen.into_iter().map(|slot| self.body_set.body_handle(slot)).collect()
    }
}
