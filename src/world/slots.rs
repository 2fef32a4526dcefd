//! A generational arena. An item's slot is also the index of its record in the backend's buffers.
//!
//! A slot belongs to one world of a batch for good, and only that world reuses it. So a world's items
//! are in the same order as they would be alone, on which the order of the solver's sums depends.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::backend::engine::STEPS_IN_FLIGHT;

/// A slot, and the generation that tells its successive items apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub slot: u32,
    generation: u32,
}

/// A slot is occupied, then vacated for a few steps, then free.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slots<T> {
    /// Each slot's generation and item.
    items: Vec<(u32, Option<T>)>,
    /// The empty slots that the first world can reuse.
    free: Vec<u32>,
    /// Empty slots that cannot be reused yet, each with the step that drops its contacts. That
    /// step's exit events still name the slot, so they must be read first.
    vacated: VecDeque<(u32, u64)>,
    next_step: u64,
    /// Each slot's world. The slots past its end are the first world's.
    #[serde(default)]
    worlds: Vec<u32>,
    /// Like `free`, a stack for each of the other worlds, by the world and the height in its stack.
    #[serde(default)]
    free_in_others: BTreeMap<(u32, u32), u32>,
}

impl<T> Slots<T> {
    pub fn new() -> Self {
        Self {
            items: Vec::new(),
            free: Vec::new(),
            vacated: VecDeque::new(),
            next_step: 1,
            worlds: Vec::new(),
            free_in_others: BTreeMap::new(),
        }
    }

    /// One past the highest slot that has ever been used.
    pub fn extent(&self) -> u32 {
        self.items.len() as u32
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.items.len() - self.free.len() - self.free_in_others.len() - self.vacated.len()
    }

    /// The index of the world that a slot belongs to.
    pub fn world_of(&self, slot: u32) -> u32 {
        self.worlds.get(slot as usize).copied().unwrap_or(0)
    }

    pub fn insert(&mut self, item: T, world: u32) -> Key {
        let slot = self.pop_free(world).unwrap_or_else(|| {
            if world > 0 {
                self.worlds.resize(self.items.len(), 0);
                self.worlds.push(world);
            }
            self.items.push((0, None));
            self.extent() - 1
        });
        self.items[slot as usize].1 = Some(item);
        self.key_of(slot)
    }

    fn pop_free(&mut self, world: u32) -> Option<u32> {
        match world {
            0 => self.free.pop(),
            _ => self.free_in_others.remove(&(world, self.free_count(world).checked_sub(1)?)),
        }
    }

    fn push_free(&mut self, slot: u32) {
        match self.world_of(slot) {
            0 => self.free.push(slot),
            world => _ = self.free_in_others.insert((world, self.free_count(world)), slot),
        }
    }

    /// The height of a world's stack in `free_in_others`.
    fn free_count(&self, world: u32) -> u32 {
        let top = self.free_in_others.range((world, 0)..=(world, u32::MAX)).next_back();
        top.map_or(0, |(&(_, height), _)| height.saturating_add(1))
    }

    /// Inserts an item. With a `digest` of the item, its generation is a hash of that, the step and
    /// the slot's history. `store::identity` says why.
    pub fn insert_with_digest(&mut self, item: T, world: u32, digest: Option<u32>) -> Key {
        let Key { slot, generation } = self.insert(item, world);
        if let Some(digest) = digest {
            let words = [generation, self.next_step as u32, digest].map(u32::to_le_bytes);
            self.items[slot as usize].0 = crc32fast::hash(words.as_flattened());
        }
        self.key_of(slot)
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        self.vacated.push_back((key.slot, self.next_step));
        self.items[key.slot as usize].1.take()
    }

    /// Frees the vacated slots whose events have been read. This counts steps, and does not ask the
    /// backend what has finished, so that slots are assigned alike in every run.
    pub fn end_step(&mut self) {
        let next_step = self.next_step;
        let is_done = |(_, step): &mut (u32, u64)| *step + STEPS_IN_FLIGHT as u64 <= next_step;
        while let Some((slot, _)) = self.vacated.pop_front_if(is_done) {
            let generation = &mut self.items[slot as usize].0;
            *generation = generation.wrapping_add(1);
            self.push_free(slot);
        }
        self.next_step += 1;
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        self.items
            .get(key.slot as usize)
            .filter(|(generation, _)| *generation == key.generation)?
            .1
            .as_ref()
    }

    pub fn is_occupied(&self, slot: u32) -> bool {
        self.items.get(slot as usize).is_some_and(|(_, item)| item.is_some())
    }

    /// A copy with the same keys and free lists, and each item converted.
    pub fn map<U>(&self, mut convert: impl FnMut(u32, &T) -> U) -> Slots<U> {
        let map_slot = |(slot, (generation, item)): (u32, &(u32, Option<T>))| {
            (*generation, item.as_ref().map(|item| convert(slot, item)))
        };
        Slots {
            items: (0..).zip(&self.items).map(map_slot).collect(),
            free: self.free.clone(),
            vacated: self.vacated.clone(),
            next_step: self.next_step,
            worlds: self.worlds.clone(),
            free_in_others: self.free_in_others.clone(),
        }
    }

    /// Whether the free and vacated lists hold exactly the empty slots, and the step numbers and
    /// the worlds are plausible. Only a corrupt snapshot can make this false.
    pub fn is_consistent(&self, world_count: usize) -> bool {
        let free = (self.free.iter().map(|&slot| (0, slot)))
            .chain(self.free_in_others.iter().map(|(&(world, _), &slot)| (world, slot)));
        let worlds_are_valid = self.worlds.len() <= self.items.len()
            && self.worlds.iter().all(|&world| (world as usize) < world_count)
            && free.clone().all(|(world, slot)| self.world_of(slot) == world);
        let mut listed = Vec::from_iter(
            self.vacated.iter().map(|&(slot, _)| slot).chain(free.map(|(_, slot)| slot)),
        );
        listed.sort_unstable();
        let steps_are_valid = self.next_step < 1 << 62
            && self.vacated.iter().all(|&(_, step)| step <= self.next_step);
        steps_are_valid
            && worlds_are_valid
            && listed.into_iter().eq((0..self.extent()).filter(|&slot| !self.is_occupied(slot)))
    }

    /// The key of the item in a slot. For a vacated slot, it is that of the removed item.
    pub fn key_of(&self, slot: u32) -> Key {
        Key { slot, generation: self.items[slot as usize].0 }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        (0..self.extent()).map(|slot| self.key_of(slot)).filter(|&key| self.get(key).is_some())
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    fn index(&self, slot: u32) -> &T {
        self.items[slot as usize].1.as_ref().expect("the slot was checked")
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.items[slot as usize].1.as_mut().expect("the slot was checked")
    }
}
