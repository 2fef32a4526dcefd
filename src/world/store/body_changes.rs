//! Adds, changes and removes bodies, and queues the edits that keep the backend in step with them.

use glam::{Vec3, Vec4};

use super::body_set::{BodyEntry, BodySet};
use super::identity;
use super::motion_set::Track;
use crate::model::{Body, BodyKind, ConstantForce, MassProperties, MassSource, Motion};
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{EditKind, Features};
use crate::pipeline::records;
use crate::world::handles::BodyHandle;
use crate::world::slots::Slots;
use crate::world::upload::encode;

impl BodySet {
    /// Returns the slot of a world's world body, which is added on first use.
    pub fn ensure_world_body(&mut self, world: u32) -> u32 {
        let known = self.worlds[world as usize].world_body;
        let slot = known.unwrap_or_else(|| self.add(Body::fixed(), world, None).slot());
        *self.worlds.edit(world).world_body.insert(slot)
    }

    /// Adds a body that has been validated. With a parent, which must be in the same world, its pose
    /// is in the parent's frame.
    pub fn add(&mut self, body: Body, world: u32, parent: Option<u32>) -> BodyHandle {
        let can_move = body.kind != BodyKind::Static;
        let mut position = body.position
            * parent.map_or(Vec3::ONE, |parent| self.description(parent).world_scale());
        let mut rotation = body.rotation.normalize();
        let mut velocities = [body.velocity, body.angular_velocity];
        if let Some((offset, turn, velocity)) = body.motion.as_ref().map(Motion::start) {
            (position, rotation) = (position + offset, turn * rotation);
            velocities = [velocity, Vec3::ZERO];
        }
        let velocities =
            [EditKind::SET_VELOCITY, EditKind::SET_ANGULAR_VELOCITY].into_iter().zip(velocities);
        let parent_key = parent.map(|parent| self.bodies.key_of(parent));
        let digest = self.has_snapshot.then(|| identity::body_digest(&body, parent_key));
        let key = self.bodies.insert_with_digest(BodyEntry::blank(), world, digest);
        self.worlds.edit(world).bodies.include(key.slot);
        if self.sticky_features.contains(Features::RESET) {
            self.unmarked_bodies.push(key.slot);
        }
        self.edits.push(key.slot, EditKind::SPAWN, position.extend(0.0), rotation.into());
        self.set_parent(key.slot, parent);
        self.set_description(key.slot, body);
        for (kind, value) in velocities.filter(|&(_, value)| can_move && value != Vec3::ZERO) {
            self.edits.push(key.slot, kind, value.extend(0.0), Vec4::ZERO);
        }
        if let Some(parent) = parent {
            self.edits.push_dependent(key.slot, parent, EditKind::LOCAL_TO_WORLD, Vec4::ZERO);
        }
        BodyHandle { key, world: self.world_id }
    }

    /// Removes a body with its descendants and their joints. Does nothing if the handle is stale.
    pub fn remove(&mut self, body: BodyHandle) {
        let Ok(root) = self.slot_of(body) else { return };
        self.removals = self.removals.wrapping_add(1);
        for slot in self.descendants(root).into_iter().rev().chain([root]) {
            self.joint_set.joints_of(slot).into_iter().for_each(|joint| self.remove_joint(joint));
            self.set_parent(slot, None);
            self.set_description(slot, Body::fixed());
            self.edits.clear_body(slot);
            self.bodies.remove(self.bodies.key_of(slot));
        }
    }

    /// Called after each step is submitted, to free what no step in flight can refer to.
    pub fn end_step(&mut self) {
        self.bodies.end_step();
        self.colliders.end_step();
        self.geometry_pool.end_step();
        self.link_buffers.end_step();
        self.joint_set.entries.end_step();
        self.worlds.end_step();
    }

    /// Cuts the bodies of each world whose rules have changed for the water anew.
    pub fn follow_cutting_rules(&mut self) {
        for entry in self.worlds.edit_all() {
            let rules = Some(entry.fluids.cutting_rules);
            if std::mem::replace(&mut entry.cutting_rules, rules) != rules {
                let slots = entry.bodies.runs.iter().cloned().flatten();
                for slot in slots.filter(|&slot| self.bodies.is_occupied(slot)) {
                    self.piece_set.set(
                        slot,
                        &self.bodies[slot].body,
                        rules,
                        &mut self.geometry_pool,
                    );
                }
            }
        }
    }

    /// Gives a body a mass that has been validated. It ends as `set_description` would, but leaves
    /// alone all that a mass cannot change.
    pub fn set_mass(&mut self, slot: u32, mass: f32) {
        let body = &mut self.bodies[slot].body;
        if body.mass_source == MassSource::Mass(mass) {
            return;
        } else if body.attractor.is_some() {
            let body = body.clone().mass(mass);
            return self.set_description(slot, body);
        }
        body.mass_source = MassSource::Mass(mass);
        self.description_changes += 1;
        let MassProperties { moments, axes, .. } = MassProperties::of(body);
        self.edits.push(slot, EditKind::SET_MASS, moments.recip().extend(mass), axes.into());
    }

    /// Changes a body's colour, which the backend does not know.
    pub fn set_color(&mut self, slot: u32, color: Option<[u8; 3]>) {
        let old = std::mem::replace(&mut self.bodies[slot].body.color, color);
        self.description_changes += u64::from(old != color);
    }

    /// Moves a collider's key to the end of its body's list, which is where `set_description`
    /// removes keys from.
    pub fn move_collider_to_end(&mut self, slot: u32, index: usize) {
        self.bodies[slot].colliders[index..].rotate_left(1);
    }

    /// Replaces a body's description with one that has been validated, and queues the edits for
    /// what has changed. The description's pose and velocities are ignored.
    pub fn set_description(&mut self, slot: u32, body: Body) {
        self.description_changes += 1;
        let world = self.bodies.world_of(slot);
        let entry = self.worlds.edit(world);
        entry.feature_counts.count(&body, 1);
        let old = std::mem::replace(&mut self.bodies[slot].body, body);
        entry.feature_counts.count(&old, -1);
        let (start, cutting_rules) = (entry.clock.time, entry.cutting_rules);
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
            self.sticky_features |= Features::FORCES;
        }
        if body.motion != old.motion {
            self.motions
                .set(slot, body.motion.clone().map(|motion| Track { motion, world, start }));
            self.sticky_features |= Features::MOTION;
        }
        if body.events {
            self.sticky_features |= Features::EVENTS;
        }
        // A body that becomes a character gets its capsule in front of the colliders that it has.
        let gains_capsule =
            body.character.is_some() && old.character.is_none() && !old.colliders.is_empty();
        if gains_capsule
            || body.colliders != old.colliders
            || body.layer != old.layer
            || body.world_scale() != old.world_scale()
        {
            self.write_colliders(slot, gains_capsule);
        }

        let BodyEntry { body, colliders, parent_link } = &self.bodies[slot];
        let mass = MassProperties::of(body);
        let first_collider = colliders.first().map_or(NONE, |key| key.slot);
        let parent_and_depth = parent_link.map(|link| (link.parent, link.depth));
        self.edits.set_body(slot, encode::body(body, &mass, first_collider, parent_and_depth));
        let scale = body.world_scale();
        let attractor =
            body.attractor.iter().map(|attractor| encode::attractor(attractor, scale, &mass, slot));
        self.worlds.edit(world).wake_all |= self.attractors.set((world, slot), attractor.collect());
        let floaters = body
            .floaters
            .iter()
            .flat_map(|floaters| encode::floaters(floaters, scale, &mass, slot));
        self.floaters.set(slot, floaters.collect());
        self.piece_set.set(slot, body, cutting_rules, &mut self.geometry_pool);
        self.link_buffers.update_wheels(slot, world, body);
        self.link_buffers.update_character(slot, world, body, first_collider);
        if body.character.is_some() || !body.wheels.is_empty() {
            self.ensure_world_body(world);
        }
        self.joint_set.joints_of(slot).into_iter().for_each(|joint| self.write_joint(joint));
    }

    /// Makes a body's collider keys match its description, and queues every collider's record. The
    /// records form a linked list.
    ///
    /// Colliders are matched to keys by index, so keys are added and removed at the end of the
    /// list. With `first_is_new`, a key is added at its front first.
    fn write_colliders(&mut self, slot: u32, first_is_new: bool) {
        let (owner, world) = (self.body_handle(slot), self.bodies.world_of(slot));
        let BodyEntry { body, colliders: keys, .. } = &mut self.bodies[slot];
        let mut new_key = |slots: &mut Slots<u32>, collider| {
            let digest =
                self.has_snapshot.then(|| identity::collider_digest(collider, Some(owner.key)));
            let key = slots.insert_with_digest(NONE, world, digest);
            self.worlds.edit(world).colliders.include(key.slot);
            key
        };
        if first_is_new {
            keys.insert(0, new_key(&mut self.colliders, &body.colliders[0]));
        }
        for key in keys.drain(body.colliders.len().min(keys.len())..) {
            self.geometry_pool.release(self.colliders.remove(key).unwrap_or(NONE));
            self.edits.clear_collider(slot, key.slot);
        }
        keys.reserve_exact(body.colliders.len() - keys.len());
        for collider in &body.colliders[keys.len()..] {
            keys.push(new_key(&mut self.colliders, collider));
        }
        self.collider_owners.resize(self.colliders.extent() as usize, owner);
        for (index, collider) in body.colliders.iter().enumerate() {
            let next = keys.get(index + 1).map_or(NONE, |key| key.slot);
            let (collider_slot, solid) = (keys[index].slot, collider.solid(body.world_scale()));
            let record = records::Collider {
                body: slot,
                next,
                geometry_offset: self.geometry_pool.acquire(&solid),
                ..encode::collider(collider, &solid, body.layer)
            };
            self.geometry_pool.release(std::mem::replace(
                &mut self.colliders[collider_slot],
                record.geometry_offset,
            ));
            self.collider_owners[collider_slot as usize] = owner;
            self.edits.set_collider(slot, collider_slot, record);
        }
    }
}
