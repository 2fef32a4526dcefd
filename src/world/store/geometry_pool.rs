//! Allocates hulls and meshes in the backend's geometry buffer.
//!
//! Colliders that share a shape share one reference-counted copy. Offsets and lengths count
//! `GeometryWord`s.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use crate::backend::engine::STEPS_IN_FLIGHT;
use crate::model::{Shape, Solid};
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::records::GeometryWord;
use crate::world::upload::geometry_words;

/// A shape's address, and what else its encoding depends on: a hull's scale, or a mesh's smoothing.
type ShapeKey = (usize, [u32; 3]);

struct Allocation {
    length: u32,
    references: usize,
    /// What `acquire` finds it by. The shape is kept alive, so that no other can get its address.
    shape: Option<(ShapeKey, Shape)>,
}

#[derive(Default)]
pub struct GeometryPool {
    starts: HashMap<ShapeKey, u32>,
    /// The allocations, by their start.
    allocations: HashMap<u32, Allocation>,
    /// The length of each free range, by its start.
    gaps: BTreeMap<u32, u32>,
    /// The start and the step count of each release that has not taken effect. Releases are
    /// delayed, as a step in flight may be redone and must find its geometry unchanged.
    pending_releases: VecDeque<(u32, u64)>,
    steps: u64,
    /// One past the last word that has ever been allocated.
    pub extent: u32,
    /// New geometry that waits for the next flush.
    pub uploads: Vec<(u32, Arc<[GeometryWord]>)>,
}

impl GeometryPool {
    /// Adds a reference to a shape, and queues its upload if it is new. Returns its offset, or
    /// for a shape with no geometry `CYLINDER` or else `NONE`.
    pub fn acquire(&mut self, solid: &Solid) -> u32 {
        let key = match solid.shape {
            Shape::Mesh { mesh, smooth } => (Arc::as_ptr(&mesh.0).addr(), [u32::from(*smooth); 3]),
            Shape::Cylinder { .. } => return CYLINDER,
            _ => match solid.hull() {
                Some(hull) => {
                    (std::ptr::from_ref(hull).addr(), solid.scale.to_array().map(f32::to_bits))
                }
                None => return NONE,
            },
        };
        let start = self.starts.get(&key).copied().unwrap_or_else(|| self.insert(key, solid));
        self.allocations.entry(start).and_modify(|allocation| allocation.references += 1);
        start
    }

    /// Drops a reference, once the steps in flight are done. `NONE` and `CYLINDER` are ignored.
    pub fn release(&mut self, start: u32) {
        if start < CYLINDER {
            self.pending_releases.push_back((start, self.steps));
        }
    }

    /// Applies the releases that no step in flight can depend on.
    pub fn end_step(&mut self) {
        self.steps += 1;
        let done = self.steps.saturating_sub(STEPS_IN_FLIGHT as u64);
        while let Some((start, _)) = self.pending_releases.pop_front_if(|(_, step)| *step < done) {
            let Some(allocation) = self.allocations.get_mut(&start) else { continue };
            allocation.references -= 1;
            if allocation.references == 0 {
                if let Some((key, _)) = &allocation.shape {
                    self.starts.remove(key);
                }
                let length = allocation.length;
                self.allocations.remove(&start);
                self.free(start, length);
            }
        }
    }

    /// Encodes a shape, allocates its range and queues its upload. Returns its offset.
    fn insert(&mut self, key: ShapeKey, solid: &Solid) -> u32 {
        let geometry = match solid.shape {
            Shape::Mesh { mesh, smooth } => geometry_words::of_mesh(&mesh.0, *smooth),
            _ => solid
                .hull()
                .map(|hull| geometry_words::of_hull(hull, solid.scale))
                .unwrap_or_default(),
        };
        let start = self.store(geometry, 0, Some((key, solid.shape.clone())));
        self.starts.insert(key, start);
        start
    }

    /// Queues the upload of words that have one reference. Returns their offset.
    pub fn insert_unshared(&mut self, words: Vec<GeometryWord>) -> u32 {
        self.store(words, 1, None)
    }

    fn store(
        &mut self,
        words: Vec<GeometryWord>,
        references: usize,
        shape: Option<(ShapeKey, Shape)>,
    ) -> u32 {
        let length = words.len() as u32;
        let start = self.allocate(length);
        self.uploads.push((start, words.into()));
        self.allocations.insert(start, Allocation { length, references, shape });
        start
    }

    /// First fit, or else at the end of the buffer.
    fn allocate(&mut self, length: u32) -> u32 {
        let Some((&start, &gap_length)) =
            self.gaps.iter().find(|&(_, &gap_length)| gap_length >= length)
        else {
            self.extent += length;
            return self.extent - length;
        };
        self.gaps.remove(&start);
        self.gaps.extend((gap_length > length).then_some((start + length, gap_length - length)));
        start
    }

    /// Frees a range, and merges it with the gaps on either side.
    fn free(&mut self, start: u32, length: u32) {
        let end = start + length + self.gaps.remove(&(start + length)).unwrap_or(0);
        let gap_before = self
            .gaps
            .range(..start)
            .next_back()
            .filter(|&(gap_start, gap_length)| gap_start + gap_length == start);
        let start = gap_before.map_or(start, |(&gap_start, _)| gap_start);
        self.gaps.insert(start, end - start);
    }
}
