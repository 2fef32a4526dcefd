use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::compute_aabbs::overlap;
use super::grid::{Grid, LAST_PLACE, place_in, strip_at};
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::broadphase::{
    LEVEL_BITS, LONGEST_SPAN, MEETINGS_PER_TALLY, PAIRS_PER_TALLY,
};
use crate::pipeline::constants::geometry::{
    MAX_MESH_BATCH_BITS, MESH_BATCH_LOAD_BITS, MESH_BATCH_SIZE,
};
use crate::pipeline::constants::packing::PART_COUNT_SHIFT;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, ColliderFlags};
use crate::pipeline::records::{Aabb, Collider, DispatchParams, KeyValue, Pair, Params};

/// About 12 GB of contacts.
pub const MAX_PAIRS: u32 = 1 << 24;

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { sorted_entries, fat_aabbs, colliders, new_pairs, status, .. } = memory;
    let sweep = Sweep {
        grid: Grid(params),
        sorted_entries,
        fat_aabbs,
        colliders,
        total: AtomicU32::new(0),
        repeat_tally: AtomicU32::new(0),
    };
    let levels: Vec<&[KeyValue]> = sorted_entries
        .chunk_by(|a, b| sweep.grid.level_in(a.key) == sweep.grid.level_in(b.key))
        .collect();

    new_pairs.clear();
    new_pairs.par_extend(sweep.find(sorted_entries.len(), |i, found| sweep.along_strip(i, found)));
    new_pairs
        .par_extend(sweep.find(fat_aabbs.len(), |i, found| sweep.across_levels(i, &levels, found)));
    if sweep.has_given_up() {
        status[0].halted = 1;
        return;
    }
    new_pairs
        .par_sort_unstable_by_key(|pair| (u64::from(pair.a) << 32 | u64::from(pair.b), pair.part));
    status[0].new_pair_count = new_pairs.len() as u32;
}

struct Sweep<'a> {
    grid: Grid<'a>,
    sorted_entries: &'a [KeyValue],
    fat_aabbs: &'a [Aabb],
    colliders: &'a [Collider],
    total: AtomicU32,
    repeat_tally: AtomicU32,
}

impl Sweep<'_> {
    fn has_given_up(&self) -> bool {
        self.total.load(Relaxed) > MAX_PAIRS
            || self.repeat_tally.load(Relaxed) > MAX_PAIRS / PAIRS_PER_TALLY
    }

    fn find(
        &self,
        count: usize,
        search: impl Fn(usize, &mut Vec<Pair>) + Sync + Send,
    ) -> impl ParallelIterator<Item = Pair> {
        (0..count).into_par_iter().step_by(MIN_TASK_LEN).flat_map_iter(move |start| {
            let mut found = Vec::new();
            if !self.has_given_up() {
                (start..count.min(start + MIN_TASK_LEN)).for_each(|i| search(i, &mut found));
                self.total.fetch_add(found.len() as u32, Relaxed);
            }
            found
        })
    }

    fn along_strip(&self, i: usize, found: &mut Vec<Pair>) {
        let entry = self.sorted_entries[i];
        let block = self
            .grid
            .block_on(self.grid.level_in(entry.key), &self.fat_aabbs[entry.value as usize]);
        let place = entry.key & LAST_PLACE as u32;
        let starts_here = place == (block.low.x & LAST_PLACE) as u32;
        let strip = strip_at(if starts_here { block.low } else { block.high });
        let last_key = (entry.key - place) | place_in(strip, block.high.x);
        self.walk(entry.value, &self.sorted_entries[i + 1..], last_key, found);
    }

    fn across_levels(&self, collider: usize, levels: &[&[KeyValue]], found: &mut Vec<Pair>) {
        let own = &self.fat_aabbs[collider];
        let own_level = self.grid.level_of(own);
        for entries in levels {
            let level = self.grid.level_in(entries[0].key);
            if level <= own_level || own.body == NONE {
                continue;
            }
            let block = self.grid.block_on(level, own);
            block.strips().for_each(|strip| {
                let key = self.grid.strip_key(level, strip);
                let first_key = key | place_in(strip, block.low.x - LONGEST_SPAN as i32);
                let first = entries.partition_point(|entry| entry.key < first_key);
                self.walk(
                    collider as u32,
                    &entries[first..],
                    key | place_in(strip, block.high.x),
                    found,
                );
            });
        }
    }

    fn walk(&self, collider: u32, entries: &[KeyValue], last_key: u32, found: &mut Vec<Pair>) {
        let own = &self.fat_aabbs[collider as usize];
        let (level, key) = (self.grid.level_in(last_key), last_key & !(LAST_PLACE as u32));
        let mut repeats = 0;
        for entry in entries.iter().take_while(|entry| entry.key <= last_key) {
            let other = &self.fat_aabbs[entry.value as usize];
            if self.may_meet(own, other) {
                let corner = self.grid.quantise(own.min.max(other.min)) >> (level * LEVEL_BITS);
                if self.grid.strip_key(level, strip_at(corner)) == key {
                    self.report(collider, entry.value, found);
                } else {
                    repeats += 1;
                }
            }
        }
        if repeats >= MEETINGS_PER_TALLY {
            self.repeat_tally.fetch_add(repeats / MEETINGS_PER_TALLY, Relaxed);
        }
    }

    fn may_meet(&self, a: &Aabb, b: &Aabb) -> bool {
        let layer = a.flags.layer() as usize;
        let ignored = self.grid.0.ignored_layers[layer / 4][layer % 4];
        let either = a.flags | b.flags;
        overlap(a, b)
            && a.body != b.body
            && (either.contains(BodyFlags::DYNAMIC)
                || either.contains(BodyFlags::TRIGGER) && either.contains(BodyFlags::KINEMATIC))
            && ignored & 1 << b.flags.layer() == 0
    }

    fn report(&self, i: u32, j: u32, found: &mut Vec<Pair>) {
        let (a, b) = if (self.size_of(i), i) < (self.size_of(j), j) { (i, j) } else { (j, i) };
        let [body_a, body_b] = [a, b].map(|index| self.fat_aabbs[index as usize].body);
        let parts = parts_between(&self.colliders[a as usize], &self.colliders[b as usize]);
        let part =
            |k| Pair { a, b, body_a, body_b, part: k | (parts - 1) << PART_COUNT_SHIFT, slot: 0 };
        found.extend((0..parts).map(part));
    }

    fn size_of(&self, i: u32) -> f32 {
        match (&self.colliders[i as usize], &self.fat_aabbs[i as usize]) {
            (collider, _) if collider.flags.contains(ColliderFlags::MESH) => FAR,
            (_, aabbs) if aabbs.flags.contains(BodyFlags::SWEPT) => {
                (aabbs.max - aabbs.min).max_element()
            }
            (collider, _) => collider.bounding_radius,
        }
    }
}

fn parts_between(a: &Collider, b: &Collider) -> u32 {
    if a.flags.contains(ColliderFlags::MESH) || !b.flags.contains(ColliderFlags::MESH) {
        return u32::from(!a.flags.contains(ColliderFlags::MESH));
    }
    let eighths = 2 * (a.bounding_radius.to_bits() >> 20) + (b.triangle_density.to_bits() >> 20);
    MESH_BATCH_SIZE
        << (eighths / 8).saturating_sub(3 * 127 + MESH_BATCH_LOAD_BITS).min(MAX_MESH_BATCH_BITS)
}
