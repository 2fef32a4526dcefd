//! The host's copies of the buffers of links: joints, wheels and characters.
//!
//! The host edits its copy freely, and a flush sends only the 32-bit words that have changed.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Pod;
use glam::{Quat, Vec3, vec4};

use crate::model::{self, Body, SlipCurve};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{Features, LinkKind};
use crate::pipeline::records::{Character, Joint, KeyValue, Wheel};
use crate::world::slots::Slots;

/// A buffer that only the host writes.
pub struct MirroredBuffer<T> {
    kind: LinkKind,
    /// The records as the backend will have them after the next flush.
    current: Vec<T>,
    /// The records as the backend has them.
    sent: Vec<T>,
    /// The slots in which the two may differ.
    dirty: BTreeSet<u32>,
}

impl<T: Pod + Default> MirroredBuffer<T> {
    fn new(kind: LinkKind) -> Self {
        Self { kind, current: Vec::new(), sent: Vec::new(), dirty: BTreeSet::new() }
    }

    pub fn len(&self) -> u32 {
        self.current.len() as u32
    }

    pub fn get(&self, slot: u32) -> &T {
        &self.current[slot as usize]
    }

    /// A record to change. The buffer grows to include its slot.
    pub fn edit(&mut self, slot: u32) -> &mut T {
        self.current.resize(self.current.len().max(slot as usize + 1), T::default());
        self.dirty.insert(slot);
        &mut self.current[slot as usize]
    }

    /// Appends an edit for each word that differs from what the backend has.
    fn diff_into(&mut self, link_edits: &mut Vec<KeyValue>) {
        self.sent.resize(self.current.len(), T::default());
        let words_per_record = size_of::<T>() / 4;
        let (current, sent): (&[u32], &mut [u32]) =
            (bytemuck::cast_slice(&self.current), bytemuck::cast_slice_mut(&mut self.sent));
        for first in
            std::mem::take(&mut self.dirty).into_iter().map(|slot| slot as usize * words_per_record)
        {
            for word in first..first + words_per_record {
                if std::mem::replace(&mut sent[word], current[word]) != current[word] {
                    link_edits
                        .push(KeyValue { key: self.kind.pack(word as u32), value: current[word] });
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
    /// The slots of each body's wheels, by the body's slot.
    pub wheels_of: BTreeMap<u32, Vec<u32>>,
    /// The slot of each body's character, by the body's slot.
    pub character_of: BTreeMap<u32, u32>,
    /// By character slot, the slot of its capsule. It outlasts the character, for late events.
    pub character_colliders: Vec<u32>,
    /// The characters that have a desired move for the next step.
    moving_characters: Vec<u32>,
    last_serial: u32,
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
            character_colliders: Vec::new(),
            moving_characters: Vec::new(),
            last_serial: 0,
        }
    }

    pub fn features(&self) -> Features {
        let buffers = [
            (self.joints.len(), Features::JOINTS),
            (self.wheels.len(), Features::WHEELS | Features::BVH),
            (self.characters.len(), Features::CHARACTERS | Features::BVH),
        ];
        let in_use = buffers.into_iter().filter(|&(len, _)| len > 0);
        in_use.map(|(_, features)| features | Features::LINKS).collect()
    }

    /// A new serial number for a joint or wheel. The backend resets a slot's state when its serial
    /// changes. Zero marks an empty slot, and is never returned.
    pub fn next_serial(&mut self) -> u32 {
        self.last_serial = self.last_serial % u32::MAX + 1;
        self.last_serial
    }

    pub fn take_link_edits(&mut self) -> Vec<KeyValue> {
        let mut link_edits = Vec::new();
        self.joints.diff_into(&mut link_edits);
        self.wheels.diff_into(&mut link_edits);
        self.characters.diff_into(&mut link_edits);
        link_edits
    }

    /// Frees vacated slots, and clears the desired moves, which last for one step.
    pub fn end_step(&mut self) {
        self.wheel_slots.end_step();
        self.character_slots.end_step();
        self.moving_characters
            .drain(..)
            .for_each(|slot| self.characters.edit(slot).desired_move = Vec3::ZERO);
    }

    pub fn add_desired_move(&mut self, slot: u32, displacement: Vec3) {
        self.characters.edit(slot).desired_move += displacement;
        self.moving_characters.push(slot);
    }

    /// Makes a body's wheel slots and records match its description. Wheels that remain keep their
    /// serials, and so their angular velocities.
    pub fn update_wheels(&mut self, body_slot: u32, world: u32, body: &Body) {
        let mut slots = self.wheels_of.remove(&body_slot).unwrap_or_default();
        for slot in slots.drain(body.wheels.len().min(slots.len())..) {
            self.wheel_slots.remove(self.wheel_slots.key_of(slot));
            self.wheels.edit(slot).serial = 0;
        }
        while slots.len() < body.wheels.len() {
            slots.push(self.wheel_slots.insert((), world).slot);
            self.wheels.edit(slots[slots.len() - 1]).serial = self.next_serial();
        }
        for (&slot, wheel) in slots.iter().zip(&body.wheels) {
            let record = self.wheels.edit(slot);
            *record = Wheel {
                body: body_slot,
                serial: record.serial,
                ..encode_wheel(wheel, body.world_scale())
            };
        }
        self.wheels_of.extend((!slots.is_empty()).then_some((body_slot, slots)));
    }

    /// Makes a body's character slot and record match its description. `capsule` is the slot of the
    /// character's collider.
    pub fn update_character(&mut self, body_slot: u32, world: u32, body: &Body, capsule: u32) {
        let Some(character) = body.character else {
            if let Some(slot) = self.character_of.remove(&body_slot) {
                self.character_slots.remove(self.character_slots.key_of(slot));
                *self.characters.edit(slot) = Character::default();
            }
            return;
        };
        let slot = *self
            .character_of
            .entry(body_slot)
            .or_insert_with(|| self.character_slots.insert((), world).slot);
        self.character_colliders.resize(self.character_slots.extent() as usize, NONE);
        self.character_colliders[slot as usize] = capsule;
        let record = self.characters.edit(slot);
        *record = Character {
            body: body_slot,
            skin: character.skin_width,
            step_offset: character.step_offset,
            // The margin lets the character climb a slope that is exactly at the limit.
            min_slope_normal_y: character.slope_limit.cos() - 1e-4,
            push_force: character.push_force,
            serial: 1,
            ..*record
        };
    }
}

/// The caller fills in `body` and `serial`.
fn encode_wheel(wheel: &model::Wheel, scale: Vec3) -> Wheel {
    let encode_curve = |curve: SlipCurve| {
        vec4(
            curve.extremum_slip,
            curve.extremum_value * curve.stiffness,
            curve.asymptote_slip,
            curve.asymptote_value * curve.stiffness,
        )
    };
    let radius = wheel.radius * scale.y;
    Wheel {
        center: wheel.center * scale,
        heading: Quat::from_rotation_y(wheel.controls.steer_angle) * Vec3::Z,
        forward_curve: encode_curve(wheel.forward_friction),
        sideways_curve: encode_curve(wheel.sideways_friction),
        radius,
        rest_length: wheel.suspension_distance * scale.y,
        stiffness: wheel.stiffness,
        damper: wheel.damper,
        // A solid disc: I = m r² / 2.
        inertia: 0.5 * wheel.mass * radius * radius,
        motor_torque: wheel.controls.motor_torque,
        brake_torque: wheel.controls.brake_torque.min(FAR),
        ..Wheel::default()
    }
}
