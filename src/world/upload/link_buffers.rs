//! Joints, wheels and characters as the backend has them. Only the words that change are sent.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Pod;
use glam::{Quat, Vec3, vec4};

use crate::model::{self, Body, SlipCurve};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{Features, LinkKind};
use crate::pipeline::records::{Character, Joint, KeyValue, Wheel};
use crate::world::store::slots::Slots;

pub struct MirroredBuffer<T> {
    kind: LinkKind,
    /// As the backend will have them, and as it has them.
    wanted: Vec<T>,
    sent: Vec<T>,
    touched: BTreeSet<u32>,
}

impl<T: Pod + Default> MirroredBuffer<T> {
    fn new(kind: LinkKind) -> Self {
        Self { kind, wanted: Vec::new(), sent: Vec::new(), touched: BTreeSet::new() }
    }

    pub fn len(&self) -> u32 {
        self.wanted.len() as u32
    }

    pub fn get(&self, slot: u32) -> &T {
        &self.wanted[slot as usize]
    }

    pub fn edit(&mut self, slot: u32) -> &mut T {
        self.wanted.resize(self.wanted.len().max(slot as usize + 1), T::default());
        self.touched.insert(slot);
        &mut self.wanted[slot as usize]
    }

    fn send(&mut self, link_edits: &mut Vec<KeyValue>) {
        self.sent.resize(self.wanted.len(), T::default());
        let stride = size_of::<T>() / 4;
        let (wanted, sent): (&[u32], &mut [u32]) =
            (bytemuck::cast_slice(&self.wanted), bytemuck::cast_slice_mut(&mut self.sent));
        for first in
            std::mem::take(&mut self.touched).into_iter().map(|slot| slot as usize * stride)
        {
            for word in first..first + stride {
                if std::mem::replace(&mut sent[word], wanted[word]) != wanted[word] {
                    link_edits
                        .push(KeyValue { key: self.kind.pack(word as u32), value: wanted[word] });
                }
            }
        }
    }
}

pub struct LinkBuffers {
    pub joints: MirroredBuffer<Joint>,
    pub wheels: MirroredBuffer<Wheel>,
    pub characters: MirroredBuffer<Character>,
    pub wheel_slots: Slots<()>,
    pub character_slots: Slots<()>,
    /// By body.
    pub wheels_of: BTreeMap<u32, Vec<u32>>,
    pub character_of: BTreeMap<u32, u32>,
    /// The collider of the character that each slot holds, or held last.
    pub capsules: Vec<u32>,
    /// The characters that have a wish for the next step.
    walking: Vec<u32>,
    serials: u32,
}

impl LinkBuffers {
    pub fn new() -> Self {
        Self {
            joints: MirroredBuffer::new(LinkKind::JOINT),
            wheels: MirroredBuffer::new(LinkKind::WHEEL),
            characters: MirroredBuffer::new(LinkKind::CHARACTER_HIT),
            wheel_slots: Slots::new(),
            character_slots: Slots::new(),
            wheels_of: BTreeMap::new(),
            character_of: BTreeMap::new(),
            capsules: Vec::new(),
            walking: Vec::new(),
            serials: 0,
        }
    }

    pub fn features(&self) -> Features {
        let racks = [
            (self.joints.len(), Features::JOINTS),
            (self.wheels.len(), Features::WHEELS | Features::BVH),
            (self.characters.len(), Features::CHARACTERS | Features::BVH),
        ];
        racks.iter().filter(|rack| rack.0 > 0).map(|rack| rack.1 | Features::LINKS).collect()
    }

    pub fn next_serial(&mut self) -> u32 {
        self.serials = self.serials % u32::MAX + 1;
        self.serials
    }

    pub fn take_link_edits(&mut self) -> Vec<KeyValue> {
        let mut link_edits = Vec::new();
        self.joints.send(&mut link_edits);
        self.wheels.send(&mut link_edits);
        self.characters.send(&mut link_edits);
        link_edits
    }

    pub fn end_step(&mut self) {
        self.wheel_slots.end_step();
        self.character_slots.end_step();
        self.walking
            .drain(..)
            .for_each(|slot| self.characters.edit(slot).desired_move = Vec3::ZERO);
    }

    pub fn walk(&mut self, slot: u32, by: Vec3) {
        self.characters.edit(slot).desired_move += by;
        self.walking.push(slot);
    }

    pub fn fit_wheels(&mut self, slot: u32, body: &Body) {
        let mut own = self.wheels_of.remove(&slot).unwrap_or_default();
        for spare in own.drain(body.wheels.len().min(own.len())..) {
            self.wheel_slots.remove(self.wheel_slots.key_of(spare));
            self.wheels.edit(spare).serial = 0;
        }
        while own.len() < body.wheels.len() {
            own.push(self.wheel_slots.insert(()).slot);
            self.wheels.edit(own[own.len() - 1]).serial = self.next_serial();
        }
        for (&place, wheel) in own.iter().zip(&body.wheels) {
            let record = self.wheels.edit(place);
            *record = Wheel {
                body: slot,
                serial: record.serial,
                ..encode_wheel(wheel, body.world_scale())
            };
        }
        self.wheels_of.extend((!own.is_empty()).then_some((slot, own)));
    }

    pub fn fit_character(&mut self, slot: u32, body: &Body, capsule: u32) {
        let Some(character) = body.character else {
            if let Some(spare) = self.character_of.remove(&slot) {
                self.character_slots.remove(self.character_slots.key_of(spare));
                *self.characters.edit(spare) = Character::default();
            }
            return;
        };
        let place =
            *self.character_of.entry(slot).or_insert_with(|| self.character_slots.insert(()).slot);
        self.capsules.resize(self.character_slots.extent() as usize, NONE);
        self.capsules[place as usize] = capsule;
        let record = self.characters.edit(place);
        *record = Character {
            body: slot,
            skin: character.skin_width,
            step_offset: character.step_offset,
            // A slope that is just at the limit can be climbed.
            min_slope_normal_y: character.slope_limit.cos() - 1e-4,
            push_force: character.push_force,
            serial: 1,
            ..*record
        };
    }
}

fn encode_wheel(wheel: &model::Wheel, scale: Vec3) -> Wheel {
    let curve = |own: SlipCurve| {
        vec4(
            own.extremum_slip,
            own.extremum_value * own.stiffness,
            own.asymptote_slip,
            own.asymptote_value * own.stiffness,
        )
    };
    let radius = wheel.radius * scale.y;
    Wheel {
        center: wheel.center * scale,
        heading: Quat::from_rotation_y(wheel.controls.steer_angle) * Vec3::Z,
        forward_curve: curve(wheel.forward_friction),
        sideways_curve: curve(wheel.sideways_friction),
        radius,
        travel: wheel.suspension_distance * scale.y,
        stiffness: wheel.stiffness,
        damper: wheel.damper,
        inertia: 0.5 * wheel.mass * radius * radius,
        motor_torque: wheel.controls.motor_torque,
        brake_torque: wheel.controls.brake_torque.min(FAR),
        ..Wheel::default()
    }
}
