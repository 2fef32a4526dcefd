//! The sweep of sort-and-sweep: finds every pair of colliders whose fat AABBs overlap, and lists
//! them sorted by (a, b, part).
//!
//! The CPU twin of `shaders/broadphase/sweep_pairs.wgsl`, which explains the method.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::compute_aabbs::overlap;
use super::grid::{Grid, MAX_X_OFFSET, QuantisedAabb, is_static, on_level, strip_at, x_offset_in};
use crate::backend::cpu::common::{MIN_TASK_LEN, counting_sort};
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::constants::broadphase::{
    DUPLICATE_BATCH_SIZE, MAX_SPAN, PAIRS_PER_DUPLICATE_BATCH, SHORT_STATIC_RUN,
};
use crate::pipeline::constants::geometry::{
    MAX_MESH_BATCH_BITS, MESH_BATCH_LOAD_BITS, MESH_BATCH_SIZE,
};
use crate::pipeline::constants::packing::PART_COUNT_SHIFT;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, ColliderFlags};
use crate::pipeline::records::{Aabb, Collider, DispatchParams, KeyValue, Pair, Params, Worlds};

/// Without a memory budget the sweep gives up beyond this many pairs, which would take about 12 GB.
const DEFAULT_MAX_PAIRS: u32 = 1 << 24;

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { sorted_entries, fat_aabbs, colliders, new_pairs, status, .. } = memory;
    let grid = Grid(params);
    let quantise = |aabb: &Aabb| QuantisedAabb::of(aabb, worlds.of(aabb.body));
    let sweep = Sweep {
        quantised: fat_aabbs.par_iter().with_min_len(MIN_TASK_LEN).map(quantise).collect(),
        grid,
        worlds,
        ignored_layers: &memory.ignored_layers,
        sorted_entries,
        fat_aabbs,
        colliders,
        max_pairs: if params.budgeted_pairs > 0 {
            params.budgeted_pairs
        } else {
            DEFAULT_MAX_PAIRS
        },
        pair_count: AtomicU32::new(0),
        duplicate_batches: AtomicU32::new(0),
    };
    let levels: Vec<&[KeyValue]> = sorted_entries
        .chunk_by(|a, b| sweep.grid.level_of_key(a.key) == sweep.grid.level_of_key(b.key))
        .collect();

    let mut found =
        sweep.collect_pairs(sorted_entries.len(), |i, found| sweep.along_strip(i, found));
    found.extend(
        sweep.collect_pairs(fat_aabbs.len(), |i, found| sweep.across_levels(i, &levels, found)),
    );
    if sweep.exceeds_limit() {
        // The engine reports the count as the limit that was passed.
        (status[0].halted, status[0].new_pair_count) = (1, sweep.max_pairs);
        return;
    }
    new_pairs.set_count(sweep.pair_count.into_inner() as usize);
    let mut offsets = vec![0; fat_aabbs.len()];
    counting_sort(found.iter().flatten().copied(), |pair| pair.a, &mut offsets, new_pairs);
    new_pairs
        .par_chunk_by_mut(|first, second| first.a == second.a)
        .for_each(|group| group.sort_unstable_by_key(|p| u64::from(p.b) << 32 | u64::from(p.part)));
    status[0].new_pair_count = new_pairs.len() as u32;
}

/// What the threads of one sweep share.
struct Sweep<'a> {
    grid: Grid<'a>,
    worlds: Worlds<'a>,
    ignored_layers: &'a [u32],
    sorted_entries: &'a [KeyValue],
    fat_aabbs: &'a [Aabb],
    /// The fat AABBs in the quanta of level 0.
    quantised: Vec<QuantisedAabb>,
    colliders: &'a [Collider],
    max_pairs: u32,
    /// The number of pairs found so far.
    pair_count: AtomicU32,
    /// The overlaps found in strips that do not own them, in units of `DUPLICATE_BATCH_SIZE`.
    duplicate_batches: AtomicU32,
}

impl Sweep<'_> {
    /// Whether the pairs found, or those that the duplicates imply, are more than `max_pairs`.
    fn exceeds_limit(&self) -> bool {
        self.pair_count.load(Relaxed) > self.max_pairs
            || self.duplicate_batches.load(Relaxed) > self.max_pairs / PAIRS_PER_DUPLICATE_BATCH
    }

    /// Calls `search` for each index below `count`, in parallel, until the limit is exceeded.
    /// Returns the pairs that each task has found.
    fn collect_pairs(
        &self,
        count: usize,
        search: impl Fn(usize, &mut Vec<Pair>) + Sync + Send,
    ) -> Vec<Vec<Pair>> {
        let task = |start| {
            let mut found = Vec::new();
            if !self.exceeds_limit() {
                found.reserve(MIN_TASK_LEN);
                (start..count.min(start + MIN_TASK_LEN)).for_each(|i| search(i, &mut found));
                self.pair_count.fetch_add(found.len() as u32, Relaxed);
            }
            found
        };
        (0..count).into_par_iter().step_by(MIN_TASK_LEN).map(task).collect()
    }

    /// Tests entry `i` against those after it in its strip, as far as its maximum x.
    fn along_strip(&self, i: usize, found: &mut Vec<Pair>) {
        let entry = self.sorted_entries[i];
        let world = self.worlds.index_of(self.fat_aabbs[entry.value as usize].body);
        let quantised =
            self.quantised[entry.value as usize].on_level(self.grid.level_of_key(entry.key), world);
        // The key holds only a hash of the strip. An AABB touches at most two strips along x, and
        // the x offset tells which of them this entry is in.
        let x_offset = entry.key & MAX_X_OFFSET as u32;
        let starts_here = x_offset == (quantised.min.x & MAX_X_OFFSET) as u32;
        let strip = strip_at(if starts_here { quantised.min } else { quantised.max });
        let last_key = (entry.key - x_offset) | x_offset_in(strip, quantised.max.x);
        self.sweep_strip(entry.value, &self.sorted_entries[i + 1..], last_key, found);
    }

    /// Looks a collider up in the strips of every coarser level. `levels` holds the entries of each
    /// level that has any.
    fn across_levels(&self, collider: usize, levels: &[&[KeyValue]], found: &mut Vec<Pair>) {
        let aabb = &self.fat_aabbs[collider];
        let collider_level = self.quantised[collider].level();
        for entries in levels {
            let level = self.grid.level_of_key(entries[0].key);
            if level <= collider_level || aabb.body == NONE {
                continue;
            }
            let quantised =
                self.quantised[collider].on_level(level, self.worlds.index_of(aabb.body));
            quantised.for_each_strip(|strip| {
                let base_key = self.grid.strip_key(level, strip);
                // An entry that starts more than `MAX_SPAN` before this AABB cannot reach it.
                let first_key = base_key | x_offset_in(strip, quantised.min.x - MAX_SPAN as i32);
                let first = entries.partition_point(|entry| entry.key < first_key);
                self.sweep_strip(
                    collider as u32,
                    &entries[first..],
                    base_key | x_offset_in(strip, quantised.max.x),
                    found,
                );
            });
        }
    }

    /// Tests a collider against `entries`, up to `last_key`. Of the strips that two AABBs share,
    /// only that which contains the minimum corner of their intersection adds the pair.
    #[inline(always)]
    fn sweep_strip(
        &self,
        collider: u32,
        mut entries: &[KeyValue],
        last_key: u32,
        found: &mut Vec<Pair>,
    ) {
        let (aabb, min) =
            (&self.fat_aabbs[collider as usize], self.quantised[collider as usize].min);
        let (level, base_key) =
            (self.grid.level_of_key(last_key), last_key & !(MAX_X_OFFSET as u32));
        let (world, mut duplicates) = (self.worlds.index_of(aabb.body), 0);
        while let Some(entry) = entries.split_off_first().filter(|entry| entry.key <= last_key) {
            let other = &self.fat_aabbs[entry.value as usize];
            let has_same_key = |next: &KeyValue| next.key == entry.key;
            if is_static(aabb)
                && is_static(other)
                && entries.get(SHORT_STATIC_RUN as usize).is_some_and(has_same_key)
            {
                // Static colliders come last among equal keys, so the rest of the run is static too.
                entries = &entries[entries.partition_point(has_same_key)..];
            } else if self.should_pair(aabb, other, world) {
                let corner =
                    on_level(min.max(self.quantised[entry.value as usize].min), level, world);
                if self.grid.strip_key(level, strip_at(corner)) == base_key {
                    self.add_pair(collider, entry.value, found);
                } else {
                    duplicates += 1;
                }
            }
        }
        if duplicates >= DUPLICATE_BATCH_SIZE {
            self.duplicate_batches.fetch_add(duplicates / DUPLICATE_BATCH_SIZE, Relaxed);
        }
    }

    /// The AABB test and the collision filter. `world` is that of `a`.
    #[inline]
    fn should_pair(&self, a: &Aabb, b: &Aabb, world: usize) -> bool {
        let either = a.flags | b.flags;
        overlap(a, b)
            && a.body != b.body
            && (either.contains(BodyFlags::DYNAMIC)
                || either.contains(BodyFlags::TRIGGER) && either.contains(BodyFlags::KINEMATIC))
            && self.worlds.index_of(b.body) == world
            && self.ignored_layers[32 * world + a.flags.layer() as usize] & 1 << b.flags.layer()
                == 0
    }

    /// Appends all parts of the pair of colliders `i` and `j`, with the smaller collider as A.
    fn add_pair(&self, i: u32, j: u32, found: &mut Vec<Pair>) {
        let (a, b) =
            if (self.ordering_size(i), i) < (self.ordering_size(j), j) { (i, j) } else { (j, i) };
        let [body_a, body_b] = [a, b].map(|index| self.fat_aabbs[index as usize].body);
        let parts = parts_needed(&self.colliders[a as usize], &self.colliders[b as usize]);
        let part =
            |k| Pair { a, b, body_a, body_b, part: k | (parts - 1) << PART_COUNT_SHIFT, slot: 0 };
        found.extend((0..parts).map(part));
    }

    /// The size that decides which collider of a pair is A. A mesh is always B.
    fn ordering_size(&self, i: u32) -> f32 {
        match (&self.colliders[i as usize], &self.fat_aabbs[i as usize]) {
            (collider, _) if collider.flags.contains(ColliderFlags::MESH) => FAR,
            (_, aabb) if aabb.flags.contains(BodyFlags::SWEPT) => {
                (aabb.max - aabb.min).max_element()
            }
            (collider, _) => collider.bounding_radius,
        }
    }
}

/// How many parts the pair is listed in: one for two convex colliders, none for two meshes, and
/// otherwise `MESH_BATCH_SIZE` for each batch of triangles that `a` may cover.
fn parts_needed(a: &Collider, b: &Collider) -> u32 {
    if a.flags.contains(ColliderFlags::MESH) || !b.flags.contains(ColliderFlags::MESH) {
        return u32::from(!a.flags.contains(ColliderFlags::MESH));
    }
    // About 8 (log₂(radius² · triangle density) + 3 · 127), from the floats' bits.
    let log_eighths =
        2 * (a.bounding_radius.to_bits() >> 20) + (b.triangle_density.to_bits() >> 20);
    MESH_BATCH_SIZE
        << (log_eighths / 8).saturating_sub(3 * 127 + MESH_BATCH_LOAD_BITS).min(MAX_MESH_BATCH_BITS)
}
