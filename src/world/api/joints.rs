//! Adding, changing and reading joints.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::backend::readback::Readback;
use crate::error::Invalid;
use crate::model::limits::MAX_JOINTS;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::records::JointSim;
use crate::world::store::joint_set::JointEntry;
use crate::world::upload::joint_frame::RestPose;
use crate::world::{BodyHandle, JointHandle, Request, World};
use crate::{Error, Joint, Result};

/// A joint's load and position in the last step in which it was awake.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// The mean force on the joint's body over that step, in newtons and world axes.
    pub force: Vec3,
    /// The mean torque on it about the anchor, in N·m and world axes.
    pub torque: Vec3,
    /// The angle about the joint's axis, in radians. With no limits it runs from −π to π.
    pub angle: f32,
    /// The displacement along the joint's axis, in metres.
    pub offset: f32,
    /// The twist about the X axis of the joint's frame, which is `angle`, and the swings about its
    /// Y and Z. These are the angles that a six-axis joint's limits and drives act on.
    pub angles: Vec3,
    /// The displacement along each axis of the joint's frame. Its X is `offset`.
    pub offsets: Vec3,
    /// A broken joint has no effect, and stays in the world until it is removed.
    pub broken: bool,
}

impl World {
    /// Joins a body to another, or with `None` to the world.
    ///
    /// The joint's angle and offset are zero in the poses that the bodies have after the queued steps
    /// and edits. The call does not wait for those, but each call costs a small read from the device,
    /// so add many joints with [`add_joints`](Self::add_joints).
    pub fn add_joint(
        &mut self,
        body: BodyHandle,
        connected: Option<BodyHandle>,
        joint: Joint,
    ) -> Result<JointHandle> {
        Ok(self.add_joints([(body, connected, joint)])?[0])
    }

    /// Adds several joints, each given as the arguments of [`add_joint`](Self::add_joint). If any is
    /// invalid, none is added.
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
            let world = self.world_of_live(*body)?;
            let problem = match *connected {
                Some(connected) if connected == *body => Some("is the body itself"),
                Some(connected) if self.world_of_live(connected)? != world => {
                    Some("is in another world")
                }
                _ => None,
            };
            (problem.map(|problem| Invalid::new("connected_body", problem)))
                .map_or(joint.check(), Err)
                .map_err(|error| error.of(format_args!("new joint {index}")))?;
        }
        let ends =
            joints.iter().flat_map(|&(body, connected, _)| connected.into_iter().chain([body]));
        let bodies = Vec::from_iter(ends.collect::<BTreeSet<_>>());
        let states = self.read_states(self.slots_of(&bodies)?)?;
        let index_of = |body: BodyHandle| bodies.partition_point(|&other| other < body);
        let add = |(body, connected, joint): (BodyHandle, Option<BodyHandle>, Joint)| {
            let world_body =
                self.body_set.ensure_world_body(self.body_set.bodies.world_of(body.slot()));
            let slots = [connected.map_or(world_body, BodyHandle::slot), body.slot()];
            let (states, a, b) = (states.clone(), connected.map(index_of), index_of(body));
            let key = self.body_set.add_joint(JointEntry::new(
                joint,
                slots,
                RestPose::Read { states, a, b },
            ));
            self.body_set.joint_handle(key.slot)
        };
        Ok(joints.into_iter().map(add).collect())
    }

    /// Every joint, with its body and its connected body, which is `None` for the world.
    pub fn joints(&self) -> impl Iterator<Item = (JointHandle, BodyHandle, Option<BodyHandle>)> {
        let body_set = &self.body_set;
        body_set.joint_set.entries.keys().map(|key| {
            let [connected, body] = body_set.joint_set.entries[key.slot].bodies;
            (
                body_set.joint_handle(key.slot),
                body_set.body_handle(body),
                body_set.live_body_handle(connected),
            )
        })
    }

    /// A joint's description, as it was added or last set.
    pub fn joint(&self, joint: JointHandle) -> Result<&Joint> {
        Ok(&self.body_set.joint_set.entries[self.body_set.slot_of_joint(joint)?].joint)
    }

    /// Replaces a joint's description, which wakes its bodies. The poses in which its angle and offset
    /// are zero stay the same.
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

    /// Waits for the queued steps, and returns the loads and the positions of these joints.
    pub fn joint_states(&mut self, joints: &[JointHandle]) -> Result<Vec<JointState>> {
        self.block_on(|world| world.request_joint_states(joints))
    }

    /// Asks for what [`joint_states`](Self::joint_states) would return now, without waiting.
    pub fn request_joint_states(
        &mut self,
        joints: &[JointHandle],
    ) -> Result<Request<Vec<JointState>>> {
        let slots: Vec<u32> = joints
            .iter()
            .map(|&joint| self.body_set.slot_of_joint(joint))
            .collect::<Result<_>>()?;
        let records = &self.body_set.link_buffers.joints;
        let serials = Vec::from_iter(slots.iter().map(|&slot| records.get(slot).serial));
        self.request(Readback::of_records(Buffer::JointSims, slots), move |readback, _| {
            let decode = |(sim, &serial): (JointSim, &u32)| {
                // Until a step has seen a new joint, its slot holds the state of an earlier one.
                let JointSim { force, torque, angles, offset, is_broken, .. } =
                    if sim.serial == serial { sim } else { JointSim::default() };
                JointState {
                    force,
                    torque,
                    angle: angles.x,
                    offset: offset.x,
                    angles,
                    offsets: offset,
                    broken: is_broken != 0,
                }
            };
            readback.records(0).zip(&serials).map(decode).collect()
        })
    }

    /// A body, and every body that is connected to it by a chain of joints.
    pub(crate) fn assembly_of(&self, body: BodyHandle) -> Vec<BodyHandle> {
        let (joint_set, mut seen, mut to_visit) =
            (&self.body_set.joint_set, BTreeSet::new(), vec![body.slot()]);
        while let Some(slot) = to_visit.pop() {
            if self.body_set.live_body_handle(slot).is_some() && seen.insert(slot) {
                to_visit.extend(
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
