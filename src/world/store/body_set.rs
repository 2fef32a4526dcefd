//! The descriptions of a world's bodies, and the edits that keep the backend in step with them.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec3, Vec4};

use super::feature_counts::FeatureCounts;
use super::geometry_pool::GeometryPool;
use super::joint_set::JointSet;
use super::per_body_list::PerBodyList;
use super::slots::{Key, Slots};
use crate::backend::job::HostLists;
use crate::model::{Body, BodyKind, ConstantForce, MassProperties};
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{EditKind, Features};
use crate::pipeline::records;
use crate::world::handles::{BodyHandle, ColliderHandle, JointHandle};
use crate::world::render_view::Revision;
use crate::world::upload::edits::Edits;
use crate::world::upload::encode;
use crate::world::upload::link_buffers::LinkBuffers;
use crate::{Error, Result};

static WORLDS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy)]
pub struct Lineage {
    pub parent: u32,
    pub depth: u32,
}

pub struct BodyEntry {
    /// Its pose and velocities here are only those that it started with.
    pub body: Body,
    pub colliders: Vec<Key>,
    pub lineage: Option<Lineage>,
}

pub struct BodySet {
    pub world: u32,
    descriptions_given: u64,
    pub bodies: Slots<BodyEntry>,
    /// Each collider's first cell.
    pub colliders: Slots<u32>,
    /// The body of the collider that each slot holds, or held last.
    pub owners: Vec<BodyHandle>,
    pub geometry_pool: GeometryPool,
    pub link_buffers: LinkBuffers,
    pub joint_set: JointSet,
    /// Stands for the world in links, from the first one on. It has no handle.
    pub ground: Option<u32>,
    pub attractors: PerBodyList<records::Attractor>,
    pub floaters: PerBodyList<records::Floater>,
    /// Features whose buffers hold state, and which therefore stay on once they have been used.
    pub lasting_features: Features,
    /// Each as (parent, child).
    children: BTreeSet<(u32, u32)>,
    depth: u32,
    /// Something has changed that concerns every body.
    pub unsettled: bool,
    pub feature_counts: FeatureCounts,
    pub edits: Edits,
}

impl BodySet {
    pub fn new() -> Self {
        Self::numbered(WORLDS.fetch_add(1, Ordering::Relaxed))
    }

    /// It takes the handles of the world that had this number.
    pub fn numbered(world: u32) -> Self {
        WORLDS.fetch_max(world.saturating_add(1).min(1 << 31), Ordering::Relaxed);
        Self {
            world,
            descriptions_given: 0,
            bodies: Slots::new(),
            colliders: Slots::new(),
            owners: Vec::new(),
            geometry_pool: GeometryPool::default(),
            link_buffers: LinkBuffers::new(),
            joint_set: JointSet::new(),
            ground: None,
            attractors: PerBodyList::default(),
            floaters: PerBodyList::default(),
            lasting_features: Features::empty(),
            children: BTreeSet::new(),
            depth: 0,
            unsettled: false,
            feature_counts: FeatureCounts::default(),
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

    pub fn features(&self) -> Features {
        self.lasting_features | self.feature_counts.features() | self.link_buffers.features()
    }

    pub fn lists(&mut self) -> HostLists {
        HostLists { attractors: self.attractors.joined(), floaters: self.floaters.joined() }
    }

    pub fn handles(&self) -> impl Iterator<Item = BodyHandle> {
        self.bodies
            .keys()
            .filter(|key| Some(key.slot) != self.ground)
            .map(|key| BodyHandle { key, world: self.world })
    }

    pub fn body_in(&self, slot: u32) -> BodyHandle {
        BodyHandle { key: self.bodies.key_of(slot), world: self.world }
    }

    pub fn live_body_in(&self, slot: u32) -> Option<BodyHandle> {
        (slot < self.body_extent() && Some(slot) != self.ground)
            .then(|| self.body_in(slot))
            .filter(|&body| self.slot_of(body).is_ok())
    }

    pub fn revision(&self) -> Revision {
        Revision { world: self.world, changes: self.descriptions_given }
    }

    pub fn collider_in(&self, slot: u32) -> ColliderHandle {
        ColliderHandle { key: self.colliders.key_of(slot), world: self.world }
    }

    pub fn owned_collider_in(&self, slot: u32) -> (BodyHandle, ColliderHandle) {
        (self.owners[slot as usize], self.collider_in(slot))
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn lineage(&self, slot: u32) -> Option<Lineage> {
        self.bodies[slot].lineage
    }

    /// Parents come before their children.
    pub fn descendants(&self, slot: u32) -> Vec<u32> {
        let children =
            |parent| self.children.range((parent, 0)..=(parent, u32::MAX)).map(|&(_, child)| child);
        let (mut found, mut next): (Vec<u32>, usize) = (children(slot).collect(), 0);
        while let Some(&parent) = found.get(next) {
            found.extend(children(parent));
            next += 1;
        }
        found
    }

    /// Takes effect when the body is next described.
    pub fn set_parent(&mut self, slot: u32, parent: Option<u32>) {
        let lineage = parent.map(|parent| Lineage {
            parent,
            depth: self.lineage(parent).map_or(1, |own| own.depth + 1),
        });
        if let Some(old) = std::mem::replace(&mut self.bodies[slot].lineage, lineage) {
            self.children.remove(&(old.parent, slot));
        }
        if let Some(new) = lineage {
            self.children.insert((new.parent, slot));
            self.depth = self.depth.max(new.depth);
            self.lasting_features |= Features::HIERARCHY | Features::FORCES;
        }
    }

    pub fn slot_of(&self, body: BodyHandle) -> Result<u32> {
        let live = body.world == self.world && self.bodies.get(body.key).is_some();
        live.then_some(body.key.slot).ok_or_else(|| Error::StaleHandle(body.to_string()))
    }

    pub fn slot_of_joint(&self, joint: JointHandle) -> Result<u32> {
        let live = joint.world == self.world && self.joint_set.bonds.get(joint.key).is_some();
        live.then_some(joint.key.slot).ok_or_else(|| Error::StaleHandle(joint.to_string()))
    }

    pub fn joint_in(&self, slot: u32) -> JointHandle {
        JointHandle { key: self.joint_set.bonds.key_of(slot), world: self.world }
    }

    pub fn world_body(&mut self) -> u32 {
        let slot = self.ground.unwrap_or_else(|| self.add(Body::fixed(), None).slot());
        *self.ground.insert(slot)
    }

    pub fn description(&self, slot: u32) -> &Body {
        &self.bodies[slot].body
    }

    pub fn colliders_of(&self, slot: u32) -> impl Iterator<Item = ColliderHandle> {
        self.bodies[slot].colliders.iter().map(|&key| ColliderHandle { key, world: self.world })
    }

    /// With a parent, the body's pose is relative to it.
    pub fn add(&mut self, body: Body, parent: Option<u32>) -> BodyHandle {
        let speeds = [
            (EditKind::SET_VELOCITY, body.velocity),
            (EditKind::SET_ANGULAR_VELOCITY, body.angular_velocity),
        ];
        let moves = body.kind != BodyKind::Static;
        let position = body.position
            * parent.map_or(Vec3::ONE, |parent| self.description(parent).world_scale());
        let key = self.bodies.insert(BodyEntry {
            body: Body::fixed(),
            colliders: Vec::new(),
            lineage: None,
        });
        self.edits.push(
            key.slot,
            EditKind::SPAWN,
            position.extend(0.0),
            body.rotation.normalize().into(),
        );
        self.set_parent(key.slot, parent);
        self.describe(key.slot, body);
        for (kind, value) in speeds.into_iter().filter(|&(_, value)| moves && value != Vec3::ZERO) {
            self.edits.push(key.slot, kind, value.extend(0.0), Vec4::ZERO);
        }
        if let Some(parent) = parent {
            self.edits.follow(key.slot, parent, EditKind::LOCAL_TO_WORLD, Vec4::ZERO);
        }
        BodyHandle { key, world: self.world }
    }

    /// Its descendants go with it. Does nothing if the body is gone already.
    pub fn remove(&mut self, body: BodyHandle) {
        let Ok(root) = self.slot_of(body) else { return };
        for slot in self.descendants(root).into_iter().rev().chain([root]) {
            self.joint_set.on(slot).into_iter().for_each(|joint| self.remove_joint(joint));
            self.set_parent(slot, None);
            self.describe(slot, Body::fixed());
            self.edits.clear_body(slot);
            self.bodies.remove(self.bodies.key_of(slot));
        }
    }

    pub fn end_step(&mut self) {
        self.bodies.end_step();
        self.colliders.end_step();
        self.geometry_pool.end_step();
        self.link_buffers.end_step();
        self.joint_set.bonds.end_step();
        self.unsettled = false;
    }

    /// Makes a body's collider the last of its list, which is where `describe` removes from.
    pub fn move_collider_to_end(&mut self, slot: u32, index: usize) {
        self.bodies[slot].colliders[index..].rotate_left(1);
    }

    /// Gives a body a new, checked description, and queues what has changed.
    pub fn describe(&mut self, slot: u32, body: Body) {
        self.descriptions_given += 1;
        self.feature_counts.count(&body, 1);
        let old = std::mem::replace(&mut self.bodies[slot].body, body);
        self.feature_counts.count(&old, -1);
        let body = &self.bodies[slot].body;
        if body.constant_force != old.constant_force {
            let ConstantForce { force, relative_force, torque, relative_torque } =
                body.constant_force;
            self.edits.push(
                slot,
                EditKind::SET_CONSTANT_FORCE,
                force.extend(0.0),
                relative_force.extend(0.0),
            );
            self.edits.push(
                slot,
                EditKind::SET_CONSTANT_TORQUE,
                torque.extend(0.0),
                relative_torque.extend(0.0),
            );
            self.lasting_features |= Features::FORCES;
        }
        if body.events {
            self.lasting_features |= Features::EVENTS;
        }
        if body.colliders != old.colliders
            || body.layer != old.layer
            || body.world_scale() != old.world_scale()
        {
            self.write_colliders(slot);
        }

        let BodyEntry { body, colliders, lineage } = &self.bodies[slot];
        let mass = MassProperties::of(body);
        self.edits.set_body(
            slot,
            encode::body(body, &mass, colliders.first().map_or(NONE, |key| key.slot), *lineage),
        );
        let scale = body.world_scale();
        let attractor = body.attractor.iter().map(|own| encode::attractor(own, scale, &mass, slot));
        self.unsettled |= self.attractors.set(slot, attractor.collect());
        let floaters =
            body.floaters.iter().flat_map(|own| encode::floaters(own, scale, &mass, slot));
        self.floaters.set(slot, floaters.collect());
        self.link_buffers.fit_wheels(slot, body);
        self.link_buffers.fit_character(slot, body, colliders.first().map_or(NONE, |key| key.slot));
        if body.character.is_some() || !body.wheels.is_empty() {
            self.world_body();
        }
        self.joint_set.on(slot).into_iter().for_each(|joint| self.write_joint(joint));
    }

    fn write_colliders(&mut self, slot: u32) {
        let owner = self.body_in(slot);
        let BodyEntry { body, colliders: keys, .. } = &mut self.bodies[slot];
        for key in keys.drain(body.colliders.len().min(keys.len())..) {
            self.geometry_pool.give_back(self.colliders.remove(key).unwrap_or(NONE));
            self.edits.clear_collider(slot, key.slot);
        }
        keys.reserve_exact(body.colliders.len() - keys.len());
        keys.resize_with(body.colliders.len(), || self.colliders.insert(NONE));
        self.owners.resize(self.colliders.extent() as usize, owner);
        for (index, collider) in body.colliders.iter().enumerate() {
            let next = keys.get(index + 1).map_or(NONE, |key| key.slot);
            let (own, solid) = (keys[index].slot, collider.solid(body.world_scale()));
            let record = records::Collider {
                body: slot,
                next,
                geometry_offset: self.geometry_pool.take(&solid),
                ..encode::collider(collider, &solid, body.layer)
            };
            self.geometry_pool
                .give_back(std::mem::replace(&mut self.colliders[own], record.geometry_offset));
            self.owners[own as usize] = owner;
            self.edits.set_collider(slot, own, record);
        }
    }
}
