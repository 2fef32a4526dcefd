//! Adds, updates and removes joints, and keeps their records in step with their descriptions.

use std::mem::replace;

use glam::Vec4;

use super::body_set::BodySet;
use super::identity;
use super::joint_set::JointEntry;
use crate::model::{BodyKind, MassProperties};
use crate::pipeline::flags::{EditKind, JointFlags};
use crate::pipeline::records;
use crate::world::slots::Key;
use crate::world::upload::encode_joint;
use crate::world::upload::joint_frame::{FrameOnA, Placement};

impl BodySet {
    pub fn add_joint(&mut self, entry: JointEntry) -> Key {
        let bodies = entry.bodies.map(|slot| self.bodies.key_of(slot));
        let digest = self.has_snapshot.then(|| identity::joint_digest(&entry.joint, bodies));
        let world = self.bodies.world_of(entry.bodies[1]);
        let key = self.joint_set.entries.insert_with_digest(entry, world, digest);
        self.worlds.edit(world).joints.include(key.slot);
        self.install_joint(key.slot);
        key
    }

    /// Indexes a joint that has just been given its slot, and writes its record with a new serial.
    pub fn install_joint(&mut self, slot: u32) {
        self.joint_set.ends.extend(self.joint_set.entries[slot].bodies.map(|body| (body, slot)));
        self.link_buffers.joints.edit(slot).serial = self.link_buffers.next_serial();
        self.write_joint(slot);
    }

    pub fn remove_joint(&mut self, slot: u32) {
        self.wake_joint_bodies(slot);
        self.link_buffers.joints.edit(slot).serial = 0;
        self.joint_set.moorings.remove(&slot);
        let entries = &mut self.joint_set.entries;
        for body in entries.remove(entries.key_of(slot)).into_iter().flat_map(|entry| entry.bodies)
        {
            self.joint_set.ends.remove(&(body, slot));
        }
    }

    /// Encodes a joint's record, and wakes its bodies if the record has changed. Anchors are scaled
    /// and relative to the centres of mass, so this must also follow a change to either body.
    pub fn write_joint(&mut self, slot: u32) {
        let JointEntry { joint, bodies, .. } = &self.joint_set.entries[slot];
        let [a, b] = bodies.map(|body| self.description(body));
        let anchor = joint.anchor * b.world_scale();
        let (frame_b, frame_a) = joint.frames();
        let frame_on_a = Some(FrameOnA {
            anchor: joint.connected_anchor.map_or(Placement::OnB(anchor), |connected_anchor| {
                Placement::OnA(connected_anchor * a.world_scale())
            }),
            frame: frame_a.map_or(Placement::OnB(frame_b), Placement::OnA),
            center_of_mass: MassProperties::of(a).center,
        });
        // `anchor_a` and `frame_a` stay zero in the host's copy. They are uploaded from `frame_on_a`.
        let record = records::Joint {
            body_a: bodies[0],
            anchor_b: anchor - MassProperties::of(b).center,
            body_b: bodies[1],
            frame_b: frame_b.normalize(),
            serial: self.link_buffers.joints.get(slot).serial,
            ..encode_joint::joint(joint)
        };
        if record.flags.contains(JointFlags::MOORING) {
            self.joint_set.moorings.insert(slot);
        } else {
            self.joint_set.moorings.remove(&slot);
        }
        let record_changed = replace(self.link_buffers.joints.edit(slot), record) != record;
        let frame_changed =
            replace(&mut self.joint_set.entries[slot].frame_on_a, frame_on_a) != frame_on_a;
        if frame_changed {
            self.joint_set.changed_frames.insert(slot);
        }
        if record_changed || frame_changed {
            self.wake_joint_bodies(slot);
        }
    }

    /// Wakes only dynamic bodies. Waking the ground, say, would wake everything that rests on it.
    fn wake_joint_bodies(&mut self, slot: u32) {
        for body in self.joint_set.entries[slot].bodies {
            if self.description(body).kind == BodyKind::Dynamic {
                self.edits.push(body, EditKind::WAKE, Vec4::ZERO, Vec4::ZERO);
            }
        }
    }
}
