//! Generational slots, whose indices are the records' places in the buffers.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::backend::engine::STEPS_IN_FLIGHT;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub slot: u32,
    generation: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Slots<T> {
    items: Vec<(u32, Option<T>)>,
    free: Vec<u32>,
    /// Each with the step that drops its contacts. It is not handed out until that step's events,
    /// which still name it, have been read.
    vacated: VecDeque<(u32, u64)>,
    next_step: u64,
}

impl<T> Slots<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), free: Vec::new(), vacated: VecDeque::new(), next_step: 1 }
    }

    /// One past the highest slot that has ever been used.
    pub fn extent(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn len(&self) -> usize {
        self.items.len() - self.free.len() - self.vacated.len()
    }

    pub fn insert(&mut self, item: T) -> Key {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.items.push((0, None));
            self.extent() - 1
        });
        self.items[slot as usize].1 = Some(item);
        self.key_of(slot)
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        self.vacated.push_back((key.slot, self.next_step));
        self.items[key.slot as usize].1.take()
    }

    /// Goes by the count of steps and not by what has arrived, so that slots are the same in every run.
    pub fn end_step(&mut self) {
        let done = |(_, step): &mut (u32, u64)| *step + STEPS_IN_FLIGHT as u64 <= self.next_step;
        while let Some((slot, _)) = self.vacated.pop_front_if(done) {
            let generation = &mut self.items[slot as usize].0;
            *generation = generation.wrapping_add(1);
            self.free.push(slot);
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

    pub fn holds(&self, slot: u32) -> bool {
        self.items.get(slot as usize).is_some_and(|(_, item)| item.is_some())
    }

    /// The same slots with other items.
    pub fn map<U>(&self, mut change: impl FnMut(u32, &T) -> U) -> Slots<U> {
        let item = |(slot, (generation, own)): (u32, &(u32, Option<T>))| {
            (*generation, own.as_ref().map(|own| change(slot, own)))
        };
        Slots {
            items: (0..).zip(&self.items).map(item).collect(),
            free: self.free.clone(),
            vacated: self.vacated.clone(),
            next_step: self.next_step,
        }
    }

    /// Whether just the empty slots are listed as such. Only a snapshot can make this false.
    pub fn is_sound(&self) -> bool {
        let mut listed = Vec::from_iter(
            self.vacated.iter().map(|&(slot, _)| slot).chain(self.free.iter().copied()),
        );
        listed.sort_unstable();
        let is_timely = self.next_step < 1 << 62
            && self.vacated.iter().all(|&(_, step)| step <= self.next_step);
        is_timely && listed.into_iter().eq((0..self.extent()).filter(|&slot| !self.holds(slot)))
    }

    /// Of what is in a slot, or was until lately.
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
