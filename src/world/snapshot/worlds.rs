//! Restores what the host keeps about each world of a batch, and checks that every slot is in the world
//! of its owner.

use super::format::{Catalogue, Contents, SavedWorld, require};
use crate::model::limits::Checked;
use crate::world::store::body_set::BodySet;
use crate::world::store::world_set::Clock;

/// The saved worlds, also of a file from before there were batches.
pub fn saved_worlds(saved: &Contents) -> Vec<SavedWorld> {
    if !saved.worlds.is_empty() {
        return saved.worlds.clone();
    }
    let clock = Clock { time: saved.motion_time, wave_time: saved.wave_clock };
    let Contents { wake_all, world_body, .. } = *saved;
    vec![SavedWorld { clock, start_clock: Clock::default(), wake_all, world_body }]
}

/// `body_set` must have its worlds and its slots.
pub fn restore_worlds(
    body_set: &mut BodySet,
    worlds: &[SavedWorld],
    catalogue: &Catalogue,
    saved: &Contents,
) -> Checked {
    let Contents { bodies, colliders, wheels, characters, collider_owners, .. } = saved;
    let entries = body_set.worlds.edit_all();
    require("worlds", worlds.len() == entries.len())?;
    for ((index, entry), world) in (0..).zip(&mut *entries).zip(worlds) {
        let is_valid =
            |clock: &Clock| (0.0..1e15).contains(&clock.time) && clock.wave_time.is_finite();
        require("steps", is_valid(&world.clock) && is_valid(&world.start_clock))?;
        let is_here = |slot| bodies.is_occupied(slot) && bodies.world_of(slot) == index;
        require("ground", world.world_body.is_none_or(is_here))?;
        (entry.clock, entry.start_clock, entry.world_body) =
            (world.clock, world.start_clock, world.world_body);
    }
    for slot in 0..bodies.extent() {
        entries[bodies.world_of(slot) as usize].bodies.include(slot);
    }
    for (slot, owner) in (0..).zip(collider_owners) {
        let (world, body) = (
            colliders.world_of(slot),
            colliders.get(colliders.key_of(slot)).map_or(owner.slot, |owner| owner.0),
        );
        require("worlds", bodies.world_of(owner.slot) == world && bodies.world_of(body) == world)?;
        entries[world as usize].colliders.include(slot);
    }
    for slot in 0..catalogue.joints.extent() {
        let entry = &mut entries[catalogue.joints.world_of(slot) as usize];
        require("ground", entry.world_body.is_some())?;
        entry.joints.include(slot);
    }
    for links in [wheels, characters] {
        let has_ground = |slot| entries[links.world_of(slot) as usize].world_body.is_some();
        require("ground", (0..links.extent()).all(has_ground))?;
        require(
            "worlds",
            links.keys().all(|key| bodies.world_of(links[key.slot].0) == links.world_of(key.slot)),
        )?;
    }
    Ok(())
}
