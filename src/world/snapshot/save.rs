//! Turns a world into the values that a snapshot stores.
//!
//! Saving does not block. The host's part is copied when the snapshot is asked for, and the device's
//! part is added when the read of its buffers has been answered.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::format::{
    Catalogue, Contents, Description, FEATURES, LINK_KINDS, Owner, SavedBody, SavedBuoyancyState,
    SavedCharacterMove, SavedForces, SavedJoint, SavedJointSim, SavedLocalPose, SavedManifold,
    SavedPair, SavedPose, SavedState, SavedWheelContact, SavedWorld, pack,
};
use crate::model::Shape;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::{BodyFlags, LinkKind};
use crate::pipeline::records::{Manifold, Pair};
use crate::world::slots::Slots;
use crate::world::store::body_set::BodySet;
use crate::world::store::joint_set::JointEntry;
use crate::world::store::world_set::WorldEntry;
use crate::{Body, Event, Motion, World};

/// A snapshot that still lacks what only the device knows.
pub struct Draft {
    catalogue: Catalogue,
    contents: Contents,
    /// Their rest poses may still be on their way.
    joints: Slots<JointEntry>,
    /// By slot. The device's state of a link is its own only if it carries the same serial.
    joint_serials: Vec<u32>,
    wheel_serials: Vec<u32>,
}

impl Draft {
    /// Copies the host's part of a world whose edits have been flushed.
    pub fn of(world: &World) -> Self {
        let (body_set, links) = (&world.body_set, &world.body_set.link_buffers);
        let [colliders, wheels, characters] = owners(body_set);
        let mut tables = SharedTables::default();
        let first = &body_set.worlds[0];
        let saved_world = |world: &WorldEntry| {
            let &WorldEntry { clock, start_clock, wake_all, world_body, .. } = world;
            SavedWorld { clock, start_clock, wake_all, world_body }
        };
        let contents = Contents {
            world_id: body_set.world_id,
            steps: world.steps,
            wave_clock: first.clock.wave_time,
            may_have_sleepers: world.may_have_sleepers,
            wake_all: first.wake_all,
            features: pack(body_set.sticky_features, FEATURES),
            world_body: first.world_body,
            bodies: body_set.bodies.map(|_, entry| SavedBody {
                description: tables.add_description(&entry.body),
                parent: entry.parent_link.map(|link| link.parent),
                depth: entry.parent_link.map_or(0, |link| link.depth),
                rotation: entry.body.rotation,
                is_lost: false,
            }),
            colliders: body_set.colliders.map(|slot, _| colliders[&slot]),
            wheels: links.wheel_slots.map(|slot, _| wheels[&slot]),
            characters: links.character_slots.map(|slot, _| characters[&slot]),
            collider_owners: body_set.collider_owners.iter().map(|owner| owner.key).collect(),
            character_colliders: links.character_colliders.clone(),
            desired_moves: (0..links.characters.len())
                .map(|slot| links.characters.get(slot).desired_move)
                .collect(),
            states: Vec::new(),
            forces: Vec::new(),
            local_poses: Vec::new(),
            buoyancy_states: Vec::new(),
            joint_sims: Vec::new(),
            wheel_contacts: Vec::new(),
            character_moves: Vec::new(),
            pairs: Vec::new(),
            efforts: Vec::new(),
            motion_time: first.clock.time,
            motions: (body_set.motions.iter())
                .map(|(slot, track)| (slot, tables.add_motion(&track.motion), track.start))
                .collect(),
            motion_origins: Vec::new(),
            heave_added_masses: Vec::new(),
            worlds: body_set.worlds.iter().map(saved_world).collect(),
            start_states: Vec::new(),
        };
        let catalogue = Catalogue {
            settings: first.settings.clone(),
            more_settings: body_set.worlds[1..]
                .iter()
                .map(|world| world.settings.clone())
                .collect(),
            shapes: tables.shapes,
            descriptions: tables.descriptions,
            joints: Slots::new(),
            events: world.events.clone(),
            motions: tables.motions,
        };
        Self {
            catalogue,
            contents,
            joints: body_set.joint_set.entries.clone(),
            joint_serials: (0..links.joints.len())
                .map(|slot| links.joints.get(slot).serial)
                .collect(),
            wheel_serials: (0..links.wheels.len())
                .map(|slot| links.wheels.get(slot).serial)
                .collect(),
        }
    }

    /// Keeps those of the newly arrived events that steps before the snapshot have produced.
    pub fn add_events(&mut self, events: &[Event]) {
        let last_step = self.contents.steps;
        self.catalogue.events.extend(events.iter().filter(|event| event.step <= last_step));
    }

    /// Adds the device's part, from a copy of its persistent buffers.
    pub fn finish(self, mut memory: Memory) -> (Catalogue, Contents) {
        // A float that overflowed in the last step belongs to a lost body. It is saved as zero.
        memory.floats_in(Buffer::PERSISTENT, |word| {
            *word *= u32::from(f32::from_bits(*word).is_finite())
        });
        // The flags that a lost body keeps in place of its timer follow from its description.
        let with_bodies = memory.states.iter_mut().zip(&memory.bodies);
        for (state, _) in with_bodies.filter(|(_, body)| body.flags.contains(BodyFlags::LOST)) {
            state.still_steps = 0;
        }
        let is_current = |serial: u32, expected: u32| serial == expected && serial != 0;
        let joint_sims = memory.joint_sims.iter().zip(self.joint_serials);
        let wheel_contacts = memory.wheel_contacts.iter().zip(self.wheel_serials);
        let contents = Contents {
            bodies: self.contents.bodies.map(|slot, &body| SavedBody {
                is_lost: memory.bodies[slot as usize].flags.contains(BodyFlags::LOST),
                ..body
            }),
            states: memory.states.iter().map(SavedState::of).collect(),
            start_states: memory.start_states.iter().map(SavedState::of).collect(),
            forces: memory.forces.iter().map(SavedForces::of).collect(),
            local_poses: memory.local_poses.iter().map(SavedLocalPose::of).collect(),
            buoyancy_states: memory.buoyancy_states.iter().map(SavedBuoyancyState::of).collect(),
            joint_sims: joint_sims
                .map(|(sim, serial)| is_current(sim.serial, serial).then(|| SavedJointSim::of(sim)))
                .collect(),
            wheel_contacts: wheel_contacts
                .map(|(contact, serial)| {
                    is_current(contact.serial, serial).then(|| SavedWheelContact::of(contact))
                })
                .collect(),
            character_moves: memory.character_moves.iter().map(SavedCharacterMove::of).collect(),
            pairs: memory.pairs.iter().zip(&memory.manifolds).map(saved_pair).collect(),
            efforts: (0..)
                .zip(memory.solver_bodies.iter().map(|body| body.effort))
                .filter(|&(_, effort)| effort != 0)
                .collect(),
            motion_origins: memory.motion_origins.iter().map(SavedPose::of).collect(),
            heave_added_masses: (0..)
                .zip(memory.buoyancy_states.iter().map(|state| state.heave_added_mass))
                .filter(|&(_, mass)| mass != 0.0)
                .collect(),
            ..self.contents
        };
        let joints = self.joints.map(|_, entry| {
            let (position, rotation) = entry.rest_pose.get();
            SavedJoint { joint: entry.joint.clone(), bodies: entry.bodies, position, rotation }
        });
        (Catalogue { joints, ..self.catalogue }, contents)
    }
}

/// By slot, the owner of each collider, each wheel and each character.
fn owners(body_set: &BodySet) -> [HashMap<u32, Owner>; 3] {
    let owned_by = |body: u32| move |(slot, index): (u32, u32)| (slot, (body, index));
    let colliders = body_set.bodies.keys().flat_map(|body| {
        let slots = body_set.bodies[body.slot].colliders.iter().map(|key| key.slot);
        slots.zip(0..).map(owned_by(body.slot))
    });
    let links = &body_set.link_buffers;
    let wheels = links
        .wheels_of
        .iter()
        .flat_map(|(&body, slots)| slots.iter().copied().zip(0..).map(owned_by(body)));
    let characters = links.character_of.iter().map(|(&body, &slot)| (slot, (body, 0)));
    [colliders.collect(), wheels.collect(), characters.collect()]
}

fn saved_pair((pair, manifold): (&Pair, &Manifold)) -> SavedPair {
    let (link_kind, a) = LinkKind::unpack(pair.a);
    SavedPair {
        link_kind: LINK_KINDS.iter().position(|&kind| kind == link_kind).map(|index| index as u8),
        a,
        b: pair.b,
        bodies: [pair.body_a, pair.body_b],
        part_number: pair.part_number() as u32,
        part_count: pair.part_count() as u32,
        manifold: (*manifold != Manifold::default()).then(|| SavedManifold::of(manifold)),
        total_friction: (*manifold != Manifold::default()).then_some(manifold.total_friction),
    }
}

/// The distinct descriptions, hulls, meshes and motions of a world, so that each is stored once.
#[derive(Default)]
struct SharedTables {
    shapes: Vec<Shape>,
    shape_by_address: HashMap<usize, u32>,
    descriptions: Vec<Description>,
    description_by_bytes: HashMap<Vec<u8>, u32>,
    motions: Vec<Motion>,
    motion_by_identity: HashMap<[usize; 2], u32>,
}

impl SharedTables {
    fn add_motion(&mut self, motion: &Motion) -> u32 {
        *self.motion_by_identity.entry(motion.identity()).or_insert_with(|| {
            self.motions.push(motion.clone());
            self.motions.len() as u32 - 1
        })
    }

    /// Returns the index of a body's description.
    fn add_description(&mut self, body: &Body) -> u32 {
        // The initial pose and velocities no longer matter, and would make alike bodies differ.
        let mut body =
            body.clone().at(Vec3::ZERO).velocity(Vec3::ZERO).angular_velocity(Vec3::ZERO);
        (body.rotation, body.motion) = (Quat::IDENTITY, None);
        let shapes = body
            .colliders
            .iter_mut()
            .chain(&mut body.displacement)
            .map(|collider| self.take_shape(&mut collider.shape))
            .collect();
        let description = Description { body, shapes };
        let bytes = rmp_serde::to_vec(&description).expect("writing to a vector cannot fail");
        *self.description_by_bytes.entry(bytes).or_insert_with(|| {
            self.descriptions.push(description);
            self.descriptions.len() as u32 - 1
        })
    }

    /// Moves a hull or a mesh into the table, leaves a placeholder, and returns its index.
    fn take_shape(&mut self, shape: &mut Shape) -> Option<u32> {
        let address = match &*shape {
            Shape::Convex(hull) => Arc::as_ptr(&hull.0).addr(),
            // The same mesh may be used both smooth and not.
            Shape::Mesh { mesh, smooth } => Arc::as_ptr(&mesh.0).addr() + usize::from(*smooth),
            _ => return None,
        };
        let shape = std::mem::replace(shape, Shape::Sphere { radius: 0.0 });
        Some(*self.shape_by_address.entry(address).or_insert_with(|| {
            self.shapes.push(shape);
            self.shapes.len() as u32 - 1
        }))
    }
}
