//! Rebuilds a world from its descriptions, and then lays what was saved over its buffers.
//! A checksum is easy to forge, so every index is checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec4;

use super::format::*;
use crate::backend::job::{Job, Work};
use crate::error::Invalid;
use crate::model::limits::{self, Checked, MAX_BODIES};
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::packing::{LINK_SHIFT, PART_COUNT_SHIFT};
use crate::pipeline::flags::{BodyFlags, LinkKind, ManifoldFlags};
use crate::pipeline::records::{self, Manifold, Pair};
use crate::world::store::body_set::{BodyEntry, BodySet};
use crate::world::store::slots::Slots;
use crate::world::upload::link_buffers::LinkBuffers;
use crate::{Body, BodyHandle, BodyKind, Result, Settings, World};

/// On the same device as `old`.
pub fn world(old: &World, catalogue: Catalogue, saved: &Contents) -> Result<World> {
    let settings =
        Settings { initial_contacts: old.settings.initial_contacts, ..catalogue.settings.clone() };
    let mut world = World::with_engine(settings, old.engine.sibling()?)?;
    require("steps", saved.steps < 1 << 62 && saved.wave_clock.is_finite())?;
    world.body_set = body_set(&catalogue, saved)?;
    (world.steps, world.wave_clock) = (saved.steps, saved.wave_clock);
    (world.may_have_sleepers, world.events) = (saved.may_have_sleepers, catalogue.events);

    let mut memory = world.download(Buffer::LASTING)?;
    overlay_bodies(&mut memory, saved)?;
    overlay_links(&mut memory, saved, &world.body_set.link_buffers)?;
    overlay_meetings(&mut memory, &saved.meetings)?;
    let mut is_finite = true;
    memory.floats_in(Buffer::LASTING, |word| is_finite &= f32::from_bits(*word).is_finite());
    require("numbers", is_finite)?;
    let params = world.flush()?;
    world.engine.submit(Job { params, work: Work::Restore(Arc::new(memory)) })?;
    Ok(world)
}

fn require(key: &'static str, holds: bool) -> Checked {
    holds.then_some(()).ok_or_else(|| Invalid::new(key, "do not fit the rest"))
}

fn body_set(catalogue: &Catalogue, saved: &Contents) -> Result<BodySet, Invalid> {
    let descriptions: Vec<Body> = catalogue
        .descriptions
        .iter()
        .map(|own| described(own, catalogue))
        .collect::<Result<_, _>>()?;
    let mut all = vacant(saved)?;
    let [colliders, wheels, characters] =
        [&saved.colliders, &saved.wheels, &saved.characters].map(by_body);
    let count = |list: &BTreeMap<u32, Vec<u32>>, slot| list.get(&slot).map_or(0, Vec::len);
    require(
        "parts",
        [&colliders, &wheels, &characters]
            .iter()
            .all(|own| own.keys().all(|&slot| saved.bodies.holds(slot))),
    )?;
    all.link_buffers.character_of = characters.iter().map(|(&body, own)| (body, own[0])).collect();
    all.link_buffers.wheels_of = wheels.clone();

    let mut slots: Vec<u32> = saved.bodies.keys().map(|key| key.slot).collect();
    slots.sort_by_key(|&slot| saved.bodies[slot].ancestors);
    for slot in slots {
        let Member { description, parent, ancestors, rotation, .. } = saved.bodies[slot];
        let body = descriptions
            .get(description as usize)
            .ok_or(Invalid::new("description", "is missing"))?;
        let above =
            parent.map(|own| saved.bodies.holds(own).then(|| saved.bodies[own].ancestors + 1));
        limits::ancestors(ancestors)?;
        require(
            "parents",
            above.unwrap_or(Some(0)) == Some(ancestors) && body.character.and(parent).is_none(),
        )?;
        let wanted = [body.colliders.len(), body.wheels.len(), body.character.iter().len()];
        require("parts", [&colliders, &wheels, &characters].map(|own| count(own, slot)) == wanted)?;
        require("ground", Some(slot) != saved.ground || body.kind == BodyKind::Static)?;
        let own = colliders.get(&slot).into_iter().flatten();
        all.bodies[slot].colliders = own.map(|&own| saved.colliders.key_of(own)).collect();
        all.set_parent(slot, parent);
        limits::rotation("rotation", rotation)?;
        all.describe(slot, body.clone().rotation(rotation));
    }
    fit_links(&mut all, catalogue, saved)?;
    all.unsettled = saved.unsettled;
    Ok(all)
}

fn described(own: &Description, catalogue: &Catalogue) -> Result<Body, Invalid> {
    let mut body = own.body.clone();
    for (collider, place) in body.colliders.iter_mut().zip(&own.shapes) {
        if let Some(place) = *place {
            let shape = catalogue.shapes.get(place as usize);
            collider.shape = shape.ok_or(Invalid::new("shape", "is missing"))?.clone();
        }
    }
    body.check().map(|()| body)
}

/// The slots as they were, with nothing described yet.
fn vacant(saved: &Contents) -> Result<BodySet, Invalid> {
    let Contents { bodies, colliders, wheels, characters, owners, ground, .. } = saved;
    let is_sound =
        bodies.is_sound() && [colliders, wheels, characters].iter().all(|own| own.is_sound());
    require("slots", is_sound && bodies.len() <= MAX_BODIES)?;
    let has_links = wheels.extent() + characters.extent() + saved.joint_sims.len() as u32 > 0;
    require("ground", ground.map_or(!has_links, |slot| bodies.holds(slot)))?;
    require(
        "owners",
        owners.len() == colliders.extent() as usize
            && owners.iter().all(|key| key.slot < bodies.extent()),
    )?;

    let mut all = BodySet::numbered(saved.world);
    all.bodies =
        bodies.map(|_, _| BodyEntry { body: Body::fixed(), colliders: Vec::new(), lineage: None });
    all.colliders = colliders.map(|_, _| NONE);
    all.owners = owners.iter().map(|&key| BodyHandle { key, world: saved.world }).collect();
    (all.ground, all.lasting_features) = (*ground, unpack(saved.features, FEATURES));
    (all.link_buffers.wheel_slots, all.link_buffers.character_slots) =
        (wheels.map(|_, _| ()), characters.map(|_, _| ()));
    (0..bodies.extent())
        .filter(|&slot| !bodies.holds(slot))
        .for_each(|slot| all.edits.clear_body(slot));
    for (slot, owner) in (0..).zip(owners).filter(|&(slot, _)| !colliders.holds(slot)) {
        all.edits.clear_collider(owner.slot, slot);
    }
    Ok(all)
}

/// Each body's slots, in the order of its list.
fn by_body(slots: &Slots<Part>) -> BTreeMap<u32, Vec<u32>> {
    let (mut keys, mut all) = (Vec::from_iter(slots.keys()), BTreeMap::<_, Vec<_>>::new());
    keys.sort_by_key(|key| slots[key.slot]);
    keys.into_iter().for_each(|key| all.entry(slots[key.slot].0).or_default().push(key.slot));
    all
}

fn fit_links(all: &mut BodySet, catalogue: &Catalogue, saved: &Contents) -> Checked {
    let bonds = &catalogue.joints;
    require("joints", bonds.is_sound() && bonds.extent() as usize == saved.joint_sims.len())?;
    all.joint_set.bonds = bonds.clone();
    for slot in 0..bonds.extent() {
        all.link_buffers.joints.edit(slot);
        let Some(bond) = bonds.get(bonds.key_of(slot)) else { continue };
        bond.joint.check()?;
        limits::vector("position", bond.position, -1e9..=1e9)?;
        limits::rotation("rotation", bond.rotation)?;
        require(
            "joints",
            bond.bodies[0] != bond.bodies[1]
                && bond.bodies.iter().all(|&own| saved.bodies.holds(own)),
        )?;
        all.install_joint(slot);
    }
    for slot in 0..saved.wheels.extent() {
        all.link_buffers.wheels.edit(slot).serial =
            if saved.wheels.holds(slot) { all.link_buffers.next_serial() } else { 0 };
    }
    let (count, Contents { wishes, capsules, .. }) = (saved.characters.extent() as usize, saved);
    require(
        "characters",
        [wishes.len(), capsules.len()] == [count; 2]
            && capsules.iter().all(|&own| own < saved.colliders.extent()),
    )?;
    all.link_buffers.capsules.clone_from(capsules);
    for (slot, &wish) in (0..).zip(wishes) {
        limits::vector("wish", wish, -1e18..=1e18)?;
        all.link_buffers.walk(slot, wish);
    }
    Ok(())
}

fn overlay<S, R>(
    key: &'static str,
    saved: &[S],
    records: &mut [R],
    apply: impl Fn(&S, &mut R),
) -> Checked {
    saved.iter().zip(&mut *records).for_each(|(own, record)| apply(own, record));
    require(key, saved.len() == records.len())
}

fn overlay_bodies(memory: &mut Memory, saved: &Contents) -> Checked {
    overlay("motions", &saved.motions, &mut memory.states, Motion::apply)?;
    overlay("loads", &saved.loads, &mut memory.forces, Load::apply)?;
    overlay("holds", &saved.holds, &mut memory.local_poses, Hold::apply)?;
    overlay("soakings", &saved.soakings, &mut memory.buoyancy_states, Soaking::apply)?;
    require("islands", memory.states.iter().all(|state| state.island < saved.bodies.extent()))?;
    for key in saved.bodies.keys().filter(|key| saved.bodies[key.slot].is_lost) {
        let body = &mut memory.bodies[key.slot as usize];
        body.flags = body.flags.lost();
    }
    // A body that is at rest is set up anew only if it was moving in the step before.
    memory
        .solver_bodies
        .fill(records::SolverBody { flags: BodyFlags::KINEMATIC, ..Default::default() });
    for (progress, state) in memory.body_deltas.iter_mut().zip(&memory.states) {
        progress.rotation = state.rotation;
    }
    Ok(())
}

fn overlay_links(memory: &mut Memory, saved: &Contents, link_buffers: &LinkBuffers) -> Checked {
    require("wheels", saved.wheel_contacts.len() == memory.wheel_contacts.len())?;
    for ((slot, own), record) in (0..).zip(&saved.joint_sims).zip(&mut memory.joint_sims) {
        own.iter().for_each(|own| own.apply(record));
        record.serial = link_buffers.joints.get(slot).serial * u32::from(own.is_some());
    }
    for ((slot, own), record) in (0..).zip(&saved.wheel_contacts).zip(&mut memory.wheel_contacts) {
        let Some(own) = own else { continue };
        let is_grounded =
            own.collider < saved.colliders.extent() && own.ground < saved.bodies.extent();
        require("wheels", own.collider == NONE || is_grounded)?;
        own.apply(record);
        record.serial = link_buffers.wheels.get(slot).serial;
    }
    memory.character_moves.iter_mut().for_each(|stride| stride.colliders = UVec4::splat(NONE));
    overlay("strides", &saved.strides, &mut memory.character_moves, Stride::apply)
}

fn overlay_meetings(memory: &mut Memory, meetings: &[Meeting]) -> Checked {
    for &Meeting { link, a, b, bodies, part, parts, ref contact } in meetings {
        let kind =
            link.map_or(Some(LinkKind::default()), |place| LINKS.get(place as usize).copied());
        let are_known = if link.is_some() {
            a >> LINK_SHIFT == 0
        } else {
            (a.max(b) as usize) < memory.colliders.len()
        };
        let has_bodies = bodies.iter().all(|&own| (own as usize) < memory.bodies.len());
        require(
            "contacts",
            kind.is_some()
                && are_known
                && has_bodies
                && part < parts
                && parts <= 1 << PART_COUNT_SHIFT,
        )?;
        let mut manifold = Manifold::default();
        contact.iter().for_each(|own| own.apply(&mut manifold));
        require(
            "contacts",
            link.is_none() || !manifold.flags.intersects(ManifoldFlags::EVENT_STATE),
        )?;
        memory.manifolds.push(manifold);
        memory.pairs.push(Pair {
            a: kind.unwrap_or_default().pack(a),
            b,
            body_a: bodies[0],
            body_b: bodies[1],
            part: part | (parts - 1) << PART_COUNT_SHIFT,
            slot: 0,
        });
    }
    memory.status[0] =
        records::Status { pair_count: meetings.len() as u32, rebuild: 1, ..Default::default() };
    require("contacts", memory.pairs.is_sorted_by(|a, b| a.key() < b.key()))
}
