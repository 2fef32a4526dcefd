//! The descriptions of a world's joints, and their records.

use std::collections::BTreeSet;

use glam::{Quat, Vec2, Vec3, Vec4, vec2};
use serde::{Deserialize, Serialize};

use super::body_set::BodySet;
use super::slots::{Key, Slots};
use crate::model::{self, Freedom, Joint, JointLimits, MassProperties, Spring};
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{EditKind, JointFlags, flags_where};
use crate::pipeline::records;

/// A joint between two bodies. A is the connected one.
#[derive(Clone, Serialize, Deserialize)]
pub struct JointEntry {
    pub joint: Joint,
    pub bodies: [u32; 2],
    /// B's pose in A's frame when the joint was added.
    pub position: Vec3,
    pub rotation: Quat,
}

pub struct JointSet {
    pub bonds: Slots<JointEntry>,
    /// Each as (body, joint).
    ends: BTreeSet<(u32, u32)>,
}

impl JointSet {
    pub fn new() -> Self {
        Self { bonds: Slots::new(), ends: BTreeSet::new() }
    }

    pub fn on(&self, body: u32) -> Vec<u32> {
        self.ends.range((body, 0)..=(body, u32::MAX)).map(|&(_, joint)| joint).collect()
    }
}

impl BodySet {
    pub fn add_joint(&mut self, bond: JointEntry) -> Key {
        let key = self.joint_set.bonds.insert(bond);
        self.install_joint(key.slot);
        key
    }

    pub fn install_joint(&mut self, slot: u32) {
        self.joint_set.ends.extend(self.joint_set.bonds[slot].bodies.map(|body| (body, slot)));
        self.link_buffers.joints.edit(slot).serial = self.link_buffers.next_serial();
        self.write_joint(slot);
    }

    pub fn remove_joint(&mut self, slot: u32) {
        self.wake_ends(slot);
        self.link_buffers.joints.edit(slot).serial = 0;
        let bonds = &mut self.joint_set.bonds;
        for body in bonds.remove(bonds.key_of(slot)).into_iter().flat_map(|bond| bond.bodies) {
            self.joint_set.ends.remove(&(body, slot));
        }
    }

    /// Also after a body's centre of mass or its scale has changed.
    pub fn write_joint(&mut self, slot: u32) {
        let JointEntry { joint, bodies, position, rotation } = &self.joint_set.bonds[slot];
        let [a, b] = bodies.map(|body| self.description(body));
        let anchor = joint.anchor * b.world_scale();
        let connected = joint
            .connected_anchor
            .map_or(position + rotation * anchor, |own| own * a.world_scale());
        let [frame_b, frame_a] = joint.frames(*rotation);
        let record = records::Joint {
            anchor_a: connected - MassProperties::of(a).center,
            body_a: bodies[0],
            anchor_b: anchor - MassProperties::of(b).center,
            body_b: bodies[1],
            frame_a: frame_a.normalize(),
            frame_b: frame_b.normalize(),
            serial: self.link_buffers.joints.get(slot).serial,
            ..encode(joint)
        };
        if std::mem::replace(self.link_buffers.joints.edit(slot), record) != record {
            self.wake_ends(slot);
        }
    }

    /// A body that is not dynamic would wake all that touches it.
    fn wake_ends(&mut self, slot: u32) {
        for body in self.joint_set.bonds[slot].bodies {
            if self.description(body).kind == model::BodyKind::Dynamic {
                self.edits.push(body, EditKind::WAKE, Vec4::ZERO, Vec4::ZERO);
            }
        }
    }
}

fn encode(joint: &Joint) -> records::Joint {
    let all = joint.freedoms();
    let flags_of = |(n, axis): (usize, &Freedom)| {
        let is_locked =
            axis.give.is_none() && axis.limits.is_some_and(|own| own.min == 0.0 && own.max == 0.0);
        let acts = !is_locked && *axis != Freedom::default();
        let ignores_mass = axis.drive.is_some_and(|drive| drive.ignores_mass);
        flags_where([
            (is_locked, JointFlags::locked(n)),
            (acts, JointFlags::active(n)),
            (ignores_mass, JointFlags::acceleration_spring(n)),
        ])
    };
    records::Joint {
        break_limits: vec2(joint.break_force, joint.break_torque).min(Vec2::splat(FAR)),
        flags: all.axes.iter().enumerate().map(flags_of).collect::<JointFlags>()
            | flags_where([
                (all.axes.iter().any(Freedom::runs), JointFlags::DRIVEN),
                (all.cone, JointFlags::CONE_LIMIT),
                (!joint.collide, JointFlags::DISABLES_COLLISION),
            ]),
        radial: all.radial.map(f32::from).into(),
        axes: all.axes.each_ref().map(encode_axis),
        ..records::Joint::default()
    }
}

fn encode_axis(axis: &Freedom) -> records::JointAxis {
    let limits = axis.limits.unwrap_or(JointLimits::new(-FAR, FAR));
    let of_spring = |spring: Spring| vec2(spring.stiffness, spring.damper);
    let motor_range =
        axis.motor.map_or(Vec2::ZERO, |motor| match (motor.free_spin, motor.velocity) {
            (true, 0.0) => Vec2::ZERO,
            (true, ..0.0) => vec2(-motor.force, 0.0),
            (true, _) => vec2(0.0, motor.force),
            (false, _) => vec2(-motor.force, motor.force),
        });
    let finite = |range: Vec2| range.clamp(Vec2::splat(-FAR), Vec2::splat(FAR));
    records::JointAxis {
        limits: finite(vec2(limits.min, limits.max)),
        limit_restitution: vec2(limits.min_bounce, limits.max_bounce),
        limit_spring: axis.give.map_or(vec2(FAR, 0.0), of_spring),
        spring: axis.drive.map_or(Vec2::ZERO, |drive| of_spring(drive.spring)),
        spring_target: axis
            .drive
            .map_or(Vec2::ZERO, |drive| vec2(drive.spring.target, drive.speed)),
        motor_range: finite(motor_range),
        motor_speed: axis.motor.map_or(0.0, |motor| motor.velocity),
        max_spring_force: axis.drive.map_or(0.0, |drive| drive.most_force.min(FAR)),
        _pad: Vec2::ZERO,
    }
}
