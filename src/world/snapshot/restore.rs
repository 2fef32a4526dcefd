//! Rebuilds a world from a snapshot.
//!
//! The bodies and joints are first set up from their descriptions, as if a user had added them.
//! The saved state is then laid over the resulting buffers. A valid checksum does not prove that
//! Flotsam wrote the file, so every index is checked.

use std::collections::BTreeMap;

use glam::{UVec4, vec2};

use super::format::{
    Catalogue, Contents, Description, FEATURES, LINK_KINDS, Owner, SavedBody, SavedBuoyancyState,
    SavedCharacterMove, SavedForces, SavedLocalPose, SavedPair, SavedPose, SavedState, require,
    unpack,
};
use super::user_data::UserData;
use super::worlds::{restore_worlds, saved_worlds};
use crate::error::Invalid;
use crate::model::limits::{self, Checked, MAX_BODIES};
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::effort::{LEVEL_UNITS, MAX_LEVEL};
use crate::pipeline::constants::packing::{LINK_SHIFT, PART_COUNT_SHIFT};
use crate::pipeline::flags::{BodyFlags, LinkKind, ManifoldFlags};
use crate::pipeline::records::{self, Manifold, Pair};
use crate::world::slots::Slots;
use crate::world::store::body_set::{BodyEntry, BodySet};
use crate::world::store::joint_set::JointEntry;
use crate::world::store::motion_set::Track;
use crate::world::upload::joint_frame::RestPose;
use crate::world::upload::link_buffers::LinkBuffers;
use crate::{Body, BodyHandle, BodyKind, Result, Settings, World};

/// Builds the saved world on the same device as `old`.
pub fn world(
    old: &World,
    catalogue: Catalogue,
    saved: &Contents,
    user_data: &UserData,
) -> Result<World> {
    let Settings { initial_contacts, memory_budget, fuse_islands, .. } = *old.settings();
    let settings =
        Settings { initial_contacts, memory_budget, fuse_islands, ..catalogue.settings.clone() };
    require("sweeps", !settings.adaptive || settings.sweeps == Settings::default().sweeps)?;
    let mut world = World::with_engine(settings, old.engine.sibling()?)?;
    world.skipped_adapters.clone_from(&old.skipped_adapters);
    world.tiles = old.tiles;
    require("steps", saved.steps < 1 << 62)?;
    for settings in &catalogue.more_settings {
        world.add_world(world.settings().with_environment_of(settings))?;
    }
    rebuild_body_set(&mut world.body_set, &catalogue, saved)?;
    user_data.apply(&mut world.body_set)?;
    world.steps = saved.steps;
    (world.may_have_sleepers, world.events) = (saved.may_have_sleepers, catalogue.events);

    let mut memory = world.download(Buffer::PERSISTENT)?;
    overlay_bodies(&mut memory, saved)?;
    overlay_links(&mut memory, saved, &world.body_set.link_buffers)?;
    overlay_pairs(&mut memory, &saved.pairs, world.settings().substeps)?;
    let mut is_finite = true;
    memory.floats_in(Buffer::PERSISTENT, |word| is_finite &= f32::from_bits(*word).is_finite());
    require("numbers", is_finite)?;
    world.overwrite(memory)?;
    Ok(world)
}

/// Puts every body, collider and link in its saved slot, and queues their records.
fn rebuild_body_set(body_set: &mut BodySet, catalogue: &Catalogue, saved: &Contents) -> Checked {
    let descriptions: Vec<Body> = catalogue
        .descriptions
        .iter()
        .map(|description| with_shapes(description, catalogue))
        .collect::<Result<_, _>>()?;
    let worlds = saved_worlds(saved);
    restore_slots(body_set, catalogue, saved)?;
    restore_worlds(body_set, &worlds, catalogue, saved)?;
    let parts = [&saved.colliders, &saved.wheels, &saved.characters].map(slots_by_body);
    let [colliders, wheels, characters] = &parts;
    require(
        "parts",
        parts.iter().flat_map(BTreeMap::keys).all(|&body| saved.bodies.is_occupied(body)),
    )?;
    body_set.link_buffers.character_of =
        characters.iter().map(|(&body, slots)| (body, slots[0])).collect();
    body_set.link_buffers.wheels_of = wheels.clone();

    // Parents are set up before their children.
    let mut slots: Vec<u32> = saved.bodies.keys().map(|key| key.slot).collect();
    slots.sort_by_key(|&slot| saved.bodies[slot].depth);
    for slot in slots {
        let SavedBody { description, parent, depth, rotation, .. } = saved.bodies[slot];
        let body = descriptions
            .get(description as usize)
            .ok_or(Invalid::new("description", "is missing"))?;
        let expected_depth = parent.map_or(Some(0), |parent| {
            saved.bodies.is_occupied(parent).then(|| saved.bodies[parent].depth + 1)
        });
        limits::ancestors(depth)?;
        require("parents", expected_depth == Some(depth) && body.character.and(parent).is_none())?;
        let slot_counts = parts.each_ref().map(|by_body| by_body.get(&slot).map_or(0, Vec::len));
        let described = [body.colliders.len(), body.wheels.len(), body.character.iter().len()];
        require("parts", slot_counts == described)?;
        require(
            "worlds",
            parent
                .is_none_or(|parent| saved.bodies.world_of(parent) == saved.bodies.world_of(slot)),
        )?;
        require("ground", !body_set.is_world_body(slot) || body.kind == BodyKind::Static)?;
        let collider_slots = colliders.get(&slot).into_iter().flatten();
        body_set.bodies[slot].colliders =
            collider_slots.map(|&collider| saved.colliders.key_of(collider)).collect();
        body_set.set_parent(slot, parent);
        limits::rotation("rotation", rotation)?;
        body_set.set_description(slot, body.clone().rotation(rotation));
    }
    rebuild_motions(body_set, catalogue, saved)?;
    rebuild_links(body_set, catalogue, saved)?;
    for (entry, saved) in body_set.worlds.edit_all().iter_mut().zip(worlds) {
        entry.wake_all = saved.wake_all;
    }
    body_set.has_snapshot = true;
    Ok(())
}

/// The validated body, with its hulls and meshes put back in place of their placeholders.
fn with_shapes(description: &Description, catalogue: &Catalogue) -> Result<Body, Invalid> {
    let mut body = description.body.clone();
    for (collider, index) in
        body.colliders.iter_mut().chain(&mut body.displacement).zip(&description.shapes)
    {
        if let Some(index) = *index {
            let shape = catalogue.shapes.get(index as usize);
            collider.shape = shape.ok_or(Invalid::new("shape", "is missing"))?.clone();
        }
    }
    body.check().map(|()| body)
}

/// Gives an empty set the saved slots, in which no body has its description yet.
fn restore_slots(body_set: &mut BodySet, catalogue: &Catalogue, saved: &Contents) -> Checked {
    let Contents { bodies, colliders, wheels, characters, collider_owners, .. } = saved;
    let count = body_set.worlds.len();
    let is_consistent = bodies.is_consistent(count)
        && catalogue.joints.is_consistent(count)
        && [colliders, wheels, characters].iter().all(|slots| slots.is_consistent(count));
    require("slots", is_consistent && bodies.len() <= MAX_BODIES)?;
    require(
        "owners",
        collider_owners.len() == colliders.extent() as usize
            && collider_owners.iter().all(|key| key.slot < bodies.extent()),
    )?;

    body_set.world_id = saved.world_id;
    body_set.bodies = bodies.map(|_, _| BodyEntry::blank());
    body_set.colliders = colliders.map(|_, _| NONE);
    body_set.collider_owners =
        collider_owners.iter().map(|&key| BodyHandle { key, world: saved.world_id }).collect();
    body_set.sticky_features = unpack(saved.features, FEATURES);
    body_set.link_buffers.wheel_slots = wheels.map(|_, _| ());
    body_set.link_buffers.character_slots = characters.map(|_, _| ());
    for slot in (0..bodies.extent()).filter(|&slot| !bodies.is_occupied(slot)) {
        body_set.edits.clear_body(slot);
    }
    for (slot, owner) in
        (0..).zip(collider_owners).filter(|&(slot, _)| !colliders.is_occupied(slot))
    {
        body_set.edits.clear_collider(owner.slot, slot);
    }
    Ok(())
}

/// For each body, the slots of its colliders, wheels or character, in the order of its description.
fn slots_by_body(slots: &Slots<Owner>) -> BTreeMap<u32, Vec<u32>> {
    let mut keys = Vec::from_iter(slots.keys());
    keys.sort_by_key(|key| slots[key.slot]);
    let mut by_body = BTreeMap::<_, Vec<_>>::new();
    for key in keys {
        let (body, _) = slots[key.slot];
        by_body.entry(body).or_default().push(key.slot);
    }
    by_body
}

/// Gives the bodies their motions, each as far along as it was.
fn rebuild_motions(body_set: &mut BodySet, catalogue: &Catalogue, saved: &Contents) -> Checked {
    for &(slot, index, start) in &saved.motions {
        let motion = catalogue.motions.get(index as usize).cloned();
        let has_begun = (0.0..=body_set.world_of(slot).clock.time).contains(&start);
        require("motions", motion.is_some() && saved.bodies.is_occupied(slot) && has_begun)?;
        let body = Body { motion: motion.clone(), ..body_set.description(slot).clone() };
        body.check()?;
        body_set.set_description(slot, body);
        let world = saved.bodies.world_of(slot);
        body_set.motions.set(slot, motion.map(|motion| Track { motion, world, start }));
    }
    Ok(())
}

/// Installs the joints, gives the wheels serials, and queues the characters' pending moves.
fn rebuild_links(body_set: &mut BodySet, catalogue: &Catalogue, saved: &Contents) -> Checked {
    let joints = &catalogue.joints;
    require("joints", joints.extent() as usize == saved.joint_sims.len())?;
    body_set.joint_set.entries = joints.map(|_, saved| {
        let rest_pose = RestPose::Known { position: saved.position, rotation: saved.rotation };
        JointEntry::new(saved.joint.clone(), saved.bodies, rest_pose)
    });
    for slot in 0..joints.extent() {
        // An empty slot needs its record too.
        body_set.link_buffers.joints.edit(slot);
        let Some(entry) = joints.get(joints.key_of(slot)) else { continue };
        entry.joint.check()?;
        limits::vector("position", entry.position, -1e9..=1e9)?;
        limits::rotation("rotation", entry.rotation)?;
        let [a, b] = entry.bodies;
        require("joints", a != b && saved.bodies.is_occupied(a) && saved.bodies.is_occupied(b))?;
        require(
            "worlds",
            [a, b].iter().all(|&body| saved.bodies.world_of(body) == joints.world_of(slot)),
        )?;
        body_set.install_joint(slot);
    }

    let link_buffers = &mut body_set.link_buffers;
    for slot in 0..saved.wheels.extent() {
        link_buffers.wheels.edit(slot).serial =
            if saved.wheels.is_occupied(slot) { link_buffers.next_serial() } else { 0 };
    }

    let Contents { desired_moves, character_colliders, .. } = saved;
    require(
        "characters",
        [desired_moves.len(), character_colliders.len()] == [saved.characters.extent() as usize; 2]
            && character_colliders.iter().all(|&collider| collider < saved.colliders.extent()),
    )?;
    link_buffers.character_colliders.clone_from(character_colliders);
    for (slot, &desired_move) in (0..).zip(desired_moves) {
        limits::vector("move", desired_move, -1e18..=1e18)?;
        link_buffers.add_desired_move(slot, desired_move);
    }
    Ok(())
}

/// Applies each saved item to the record of the same slot. The lists must be equally long.
fn overlay<S, R>(
    key: &'static str,
    saved: &[S],
    records: &mut [R],
    apply: impl Fn(&S, &mut R),
) -> Checked {
    saved.iter().zip(&mut *records).for_each(|(item, record)| apply(item, record));
    require(key, saved.len() == records.len())
}

fn overlay_bodies(memory: &mut Memory, saved: &Contents) -> Checked {
    overlay("states", &saved.states, &mut memory.states, SavedState::apply)?;
    overlay("start_states", &saved.start_states, &mut memory.start_states, SavedState::apply)?;
    overlay("forces", &saved.forces, &mut memory.forces, SavedForces::apply)?;
    overlay("local_poses", &saved.local_poses, &mut memory.local_poses, SavedLocalPose::apply)?;
    overlay("motions", &saved.motion_origins, &mut memory.motion_origins, SavedPose::apply)?;
    overlay(
        "buoyancy_states",
        &saved.buoyancy_states,
        &mut memory.buoyancy_states,
        SavedBuoyancyState::apply,
    )?;
    for &(slot, mass) in &saved.heave_added_masses {
        require("buoyancy_states", (slot as usize) < memory.buoyancy_states.len())?;
        memory.buoyancy_states[slot as usize].heave_added_mass = mass;
    }
    require(
        "islands",
        memory
            .states
            .iter()
            .chain(&memory.start_states)
            .all(|state| state.island < saved.bodies.extent()),
    )?;
    for key in saved.bodies.keys().filter(|key| saved.bodies[key.slot].is_lost) {
        let body = &mut memory.bodies[key.slot as usize];
        memory.states[key.slot as usize].still_steps = body.flags.bits();
        body.flags = body.flags.lost();
    }
    // A step rewrites the solver body of a resting body only if that record says that the body was
    // moving. Marking every record as moving makes the first step rewrite them all.
    memory
        .solver_bodies
        .fill(records::SolverBody { flags: BodyFlags::KINEMATIC, ..Default::default() });
    for &(slot, effort) in &saved.efforts {
        require("efforts", slot < saved.bodies.extent() && effort / LEVEL_UNITS <= MAX_LEVEL)?;
        memory.solver_bodies[slot as usize].effort = effort;
    }
    for (delta, state) in memory.body_deltas.iter_mut().zip(&memory.states) {
        delta.rotation = state.rotation;
    }
    Ok(())
}

/// Serials are not saved. Each saved state takes its link's new serial, so that it is not reset.
fn overlay_links(memory: &mut Memory, saved: &Contents, link_buffers: &LinkBuffers) -> Checked {
    require("wheels", saved.wheel_contacts.len() == memory.wheel_contacts.len())?;
    for ((slot, sim), record) in (0..).zip(&saved.joint_sims).zip(&mut memory.joint_sims) {
        sim.iter().for_each(|sim| sim.apply(record));
        record.serial = link_buffers.joints.get(slot).serial * u32::from(sim.is_some());
    }
    for ((slot, contact), record) in
        (0..).zip(&saved.wheel_contacts).zip(&mut memory.wheel_contacts)
    {
        let Some(contact) = contact else { continue };
        let is_in_range = contact.collider < saved.colliders.extent()
            && contact.ground_body < saved.bodies.extent();
        require("wheels", contact.collider == NONE || is_in_range)?;
        contact.apply(record);
        record.serial = link_buffers.wheels.get(slot).serial;
    }
    memory.character_moves.iter_mut().for_each(|record| record.colliders = UVec4::splat(NONE));
    overlay(
        "character_moves",
        &saved.character_moves,
        &mut memory.character_moves,
        SavedCharacterMove::apply,
    )
}

/// Fills the buffers of pairs and manifolds, and makes the next step run the broadphase.
fn overlay_pairs(memory: &mut Memory, pairs: &[SavedPair], substeps: u32) -> Checked {
    for pair in pairs {
        let &SavedPair { link_kind, a, b, bodies, part_number, part_count, .. } = pair;
        let kind = link_kind
            .map_or(Some(LinkKind::default()), |index| LINK_KINDS.get(index as usize).copied());
        let ends_are_valid = if link_kind.is_some() {
            a >> LINK_SHIFT == 0
        } else {
            (a.max(b) as usize) < memory.colliders.len()
        };
        let bodies_are_valid = bodies.iter().all(|&body| (body as usize) < memory.bodies.len());
        let part_is_valid = part_number < part_count && part_count <= 1 << PART_COUNT_SHIFT;
        require("contacts", kind.is_some() && ends_are_valid && bodies_are_valid && part_is_valid)?;
        let mut manifold = Manifold::default();
        pair.manifold.iter().for_each(|saved| saved.apply(&mut manifold));
        let last_friction = vec2(manifold.tangent_impulse, manifold.bitangent_impulse);
        manifold.total_friction = pair.total_friction.unwrap_or(last_friction * substeps as f32);
        require(
            "contacts",
            link_kind.is_none() || !manifold.flags.intersects(ManifoldFlags::EVENT_STATE),
        )?;
        memory.manifolds.push(manifold);
        memory.pairs.push(Pair {
            a: kind.unwrap_or_default().pack(a),
            b,
            body_a: bodies[0],
            body_b: bodies[1],
            part: part_number | (part_count - 1) << PART_COUNT_SHIFT,
            slot: 0,
        });
    }
    memory.status[0] =
        records::Status { pair_count: pairs.len() as u32, rebuild: 1, ..Default::default() };
    require("contacts", memory.pairs.is_sorted_by(|a, b| a.key() < b.key()))
}
