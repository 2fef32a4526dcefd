//! The descriptions of a world's bodies, and the edits that keep the backend in step with them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec3, Vec4};

use super::census::Census;
use super::edits::Edits;
use super::encode;
use super::slots::{Key, Slots};
use crate::model::{Body, ConstantForce, MassProperties};
use crate::step::constants::*;
use crate::step::records;
use crate::{Error, Result};

/// Names a body. Once the body is removed it is an error to use, and never names another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyHandle {
    key: Key,
    world: u32,
}

/// Names a collider, in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderHandle {
    key: Key,
    world: u32,
}

impl BodyHandle {
    pub(crate) fn slot(self) -> u32 {
        self.key.slot
    }
}

impl fmt::Display for BodyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "body {}", self.key.slot)
    }
}

impl fmt::Display for ColliderHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "collider {}", self.key.slot)
    }
}

struct Resident {
    /// Its pose and velocities here are only those that it started with.
    body: Body,
    colliders: Vec<Key>,
}

pub struct Population {
    world: u32,
    bodies: Slots<Resident>,
    /// The slot of each collider's body.
    colliders: Slots<u32>,
    attractors: BTreeMap<u32, records::Attractor>,
    attractor_list: Option<Arc<[records::Attractor]>>,
    /// Features whose buffers hold state, and which therefore stay on once they have been used.
    lasting_features: u32,
    pub census: Census,
    pub edits: Edits,
}

impl Population {
    pub fn new() -> Self {
        static WORLDS: AtomicU32 = AtomicU32::new(0);
        Self {
            world: WORLDS.fetch_add(1, Ordering::Relaxed),
            bodies: Slots::new(),
            colliders: Slots::new(),
            attractors: BTreeMap::new(),
            attractor_list: None,
            lasting_features: 0,
            census: Census::default(),
            edits: Edits::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn body_extent(&self) -> u32 {
        self.bodies.extent()
    }

    pub fn collider_extent(&self) -> u32 {
        self.colliders.extent()
    }

    pub fn features(&self) -> u32 {
        self.lasting_features | self.census.features()
    }

    pub fn attractor_count(&self) -> u32 {
        self.attractors.len() as u32
    }

    pub fn attractors(&mut self) -> Arc<[records::Attractor]> {
        self.attractor_list
            .get_or_insert_with(|| self.attractors.values().copied().collect())
            .clone()
    }

    pub fn handles(&self) -> impl Iterator<Item = BodyHandle> {
        self.bodies.keys().map(|key| BodyHandle { key, world: self.world })
    }

    pub fn slot_of(&self, body: BodyHandle) -> Result<u32> {
        let live = body.world == self.world && self.bodies.get(body.key).is_some();
        live.then_some(body.key.slot).ok_or_else(|| Error::StaleHandle(body.to_string()))
    }

    pub fn description(&self, slot: u32) -> &Body {
        &self.bodies[slot].body
    }

    pub fn colliders_of(&self, slot: u32) -> impl Iterator<Item = ColliderHandle> {
        self.bodies[slot].colliders.iter().map(|&key| ColliderHandle { key, world: self.world })
    }

    pub fn add(&mut self, body: Body) -> BodyHandle {
        let (velocity, spin) = (body.velocity, body.angular_velocity);
        let (position, rotation) = (body.position.extend(0.0), body.rotation.normalize().into());
        let key = self.bodies.insert(Resident { body: Body::fixed(), colliders: Vec::new() });
        self.edits.push(key.slot, SPAWN, position, rotation);
        self.describe(key.slot, body);
        for (kind, value) in [(SET_VELOCITY, velocity), (SET_ANGULAR_VELOCITY, spin)] {
            if value != Vec3::ZERO {
                self.edits.push(key.slot, kind, value.extend(0.0), Vec4::ZERO);
            }
        }
        BodyHandle { key, world: self.world }
    }

    /// Does nothing if the body is gone already.
    pub fn remove(&mut self, body: BodyHandle) {
        if let Ok(slot) = self.slot_of(body) {
            self.describe(slot, Body::fixed());
            self.bodies.remove(body.key);
        }
    }

    pub fn free_slots(&mut self) {
        self.bodies.free_vacated();
        self.colliders.free_vacated();
    }

    /// Makes a body's collider the last of its list, which is where `describe` removes from.
    pub fn move_collider_to_end(&mut self, slot: u32, index: usize) {
        self.bodies[slot].colliders[index..].rotate_left(1);
    }

    /// Gives a body a new, checked description, and queues what has changed.
    pub fn describe(&mut self, slot: u32, body: Body) {
        self.census.count(&body, 1);
        let old = std::mem::replace(&mut self.bodies[slot].body, body);
        self.census.count(&old, -1);
        let body = &self.bodies[slot].body;
        if body.constant_force != old.constant_force {
            let ConstantForce { force, relative_force, torque, relative_torque } =
                body.constant_force;
            self.edits.push(
                slot,
                SET_CONSTANT_FORCE,
                force.extend(0.0),
                relative_force.extend(0.0),
            );
            self.edits.push(
                slot,
                SET_CONSTANT_TORQUE,
                torque.extend(0.0),
                relative_torque.extend(0.0),
            );
            self.lasting_features |= HAS_FORCES;
        }
        if body.colliders != old.colliders || body.scale != old.scale {
            self.write_colliders(slot);
        }

        let Resident { body, colliders } = &self.bodies[slot];
        let mass = MassProperties::of(body);
        self.edits.set_body(
            slot,
            encode::body(body, &mass, colliders.first().map_or(NONE, |key| key.slot)),
        );
        let before = match &body.attractor {
            Some(attractor) => {
                self.attractors.insert(slot, encode::attractor(attractor, body.scale, &mass, slot))
            }
            None => self.attractors.remove(&slot),
        };
        if before.as_ref() != self.attractors.get(&slot) {
            self.attractor_list = None;
        }
    }

    fn write_colliders(&mut self, slot: u32) {
        let Resident { body, colliders: keys } = &mut self.bodies[slot];
        for key in keys.drain(body.colliders.len().min(keys.len())..) {
            self.colliders.remove(key);
            self.edits.set_collider(
                slot,
                key.slot,
                records::Collider { body: NONE, ..Default::default() },
            );
        }
        keys.reserve_exact(body.colliders.len() - keys.len());
        keys.resize_with(body.colliders.len(), || self.colliders.insert(slot));
        for (index, collider) in body.colliders.iter().enumerate() {
            let next = keys.get(index + 1).map_or(NONE, |key| key.slot);
            self.edits.set_collider(
                slot,
                keys[index].slot,
                encode::collider(collider, body.scale, slot, next),
            );
        }
    }
}
