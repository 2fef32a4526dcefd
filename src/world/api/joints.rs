use std::collections::BTreeSet;

use glam::Vec3;

use crate::world::store::joint_set::Bond;
use super::states::joined;
use crate::world::{BodyHandle, JointHandle, World};
use crate::error::Invalid;
use crate::model::limits::MAX_JOINTS;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::Strain;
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
        } else if self.population.joinery.bonds.len() + joints.len() > MAX_JOINTS {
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
        let ground = self.population.world_body();
        let add = |(body, connected, joint): (BodyHandle, Option<BodyHandle>, Joint)| {
            let ((origin, turn), (position, rotation)) =
                (connected.map(pose).unwrap_or_default(), pose(body));
            let key = self.population.add_joint(Bond {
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
        let all = &self.population;
        all.joinery.bonds.keys().map(|key| {
            let [connected, body] = all.joinery.bonds[key.slot].bodies;
            (all.joint_in(key.slot), all.body_in(body), all.live_body_in(connected))
        })
    }

    /// A joint's description.
    pub fn joint(&self, joint: JointHandle) -> Result<&Joint> {
        Ok(&self.population.joinery.bonds[self.population.slot_of_joint(joint)?].joint)
    }

    /// Describes a joint anew, which wakes its bodies. Its angle and offset keep their zero.
    pub fn set_joint(&mut self, handle: JointHandle, joint: Joint) -> Result<()> {
        let slot = self.population.slot_of_joint(handle)?;
        joint.check().map_err(|error| error.of(handle))?;
        self.population.joinery.bonds[slot].joint = joint;
        self.population.write_joint(slot);
        Ok(())
    }

    /// Removes a joint. So does removing either of its bodies.
    pub fn remove_joint(&mut self, joint: JointHandle) -> Result<()> {
        self.population.remove_joint(self.population.slot_of_joint(joint)?);
        Ok(())
    }

    /// The loads and the angles of these joints, after the queued steps.
    pub fn joint_states(&mut self, joints: &[JointHandle]) -> Result<Vec<JointState>> {
        let slots: Vec<u32> =
            joints.iter().map(|&own| self.population.slot_of_joint(own)).collect::<Result<_>>()?;
        self.flush()?;
        let words = self.engine.read(Buffer::Strains, &joined(slots.iter().copied()))?;
        let state = |(strain, slot): (Strain, u32)| {
            let is_its_own = strain.serial == self.population.gear.joints.get(slot).serial;
            let Strain { force, torque, angles, offset, is_broken, .. } =
                if is_its_own { strain } else { Strain::default() };
            JointState { force, torque, angle: angles.x, offset: offset.x, broken: is_broken != 0 }
        };
        Ok(records_in(&words).zip(slots).map(state).collect())
    }

    /// A body, and all that are joined to it through others.
    pub(crate) fn assembly_of(&self, body: BodyHandle) -> Vec<BodyHandle> {
        let (joinery, mut seen, mut waiting) =
            (&self.population.joinery, BTreeSet::new(), vec![body.slot()]);
        while let Some(slot) = waiting.pop() {
            if self.population.live_body_in(slot).is_some() && seen.insert(slot) {
                waiting.extend(
                    joinery.on(slot).into_iter().flat_map(|joint| joinery.bonds[joint].bodies),
                );
            }
        }
        seen.into_iter().map(|slot| self.population.body_in(slot)).collect()
    }
}
