//! Keeps one copy of each hull and mesh among the backend's cells, for as long as it is used.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use crate::backend::engine::STEPS_IN_FLIGHT;
use crate::backend::job::Work;
use crate::model::{Shape, Solid};
use crate::pipeline::constants::NONE;
use crate::world::upload::geometry_words;

/// A shape's address, and what else its cells depend on.
type Identity = (usize, [u32; 3]);

struct Item {
    identity: Identity,
    length: u32,
    users: usize,
    /// Keeps the address taken.
    _shape: Shape,
}

#[derive(Default)]
pub struct GeometryPool {
    starts: HashMap<Identity, u32>,
    items: HashMap<u32, Item>,
    /// The length of each free range, by its start.
    gaps: BTreeMap<u32, u32>,
    /// A step that is redone must find its cells as they were. Each with the step that left it unused.
    idle: VecDeque<(u32, u64)>,
    steps: u64,
    pub extent: u32,
    pub uploads: Vec<Work>,
}

impl GeometryPool {
    /// Returns its first cell, or `NONE` for a shape that needs none.
    pub fn take(&mut self, solid: &Solid) -> u32 {
        let identity = match solid.shape {
            Shape::Mesh { mesh, smooth } => (Arc::as_ptr(&mesh.0).addr(), [u32::from(*smooth); 3]),
            _ => match solid.hull() {
                Some(hull) => {
                    (std::ptr::from_ref(hull).addr(), solid.scale.to_array().map(f32::to_bits))
                }
                None => return NONE,
            },
        };
        let start =
            self.starts.get(&identity).copied().unwrap_or_else(|| self.stock(identity, solid));
        self.items.entry(start).and_modify(|item| item.users += 1);
        start
    }

    /// The use lasts until the steps in flight are done.
    pub fn give_back(&mut self, start: u32) {
        if start != NONE {
            self.idle.push_back((start, self.steps));
        }
    }

    pub fn end_step(&mut self) {
        self.steps += 1;
        let done = self.steps.saturating_sub(STEPS_IN_FLIGHT as u64);
        while let Some((start, _)) = self.idle.pop_front_if(|(_, step)| *step < done) {
            let Some(item) = self.items.get_mut(&start) else { continue };
            item.users -= 1;
            if item.users == 0 {
                self.starts.remove(&item.identity);
                let length = item.length;
                self.items.remove(&start);
                self.free(start, length);
            }
        }
    }

    fn stock(&mut self, identity: Identity, solid: &Solid) -> u32 {
        let geometry = match solid.shape {
            Shape::Mesh { mesh, smooth } => geometry_words::of_mesh(&mesh.0, *smooth),
            _ => solid
                .hull()
                .map(|hull| geometry_words::of_hull(hull, solid.scale))
                .unwrap_or_default(),
        };
        let length = geometry.len() as u32;
        let start = self.allot(length);
        self.uploads.push(Work::Geometry { start, geometry: geometry.into() });
        self.starts.insert(identity, start);
        self.items.insert(start, Item { identity, length, users: 0, _shape: solid.shape.clone() });
        start
    }

    fn allot(&mut self, length: u32) -> u32 {
        let Some((&start, &room)) = self.gaps.iter().find(|&(_, &room)| room >= length) else {
            self.extent += length;
            return self.extent - length;
        };
        self.gaps.remove(&start);
        self.gaps.extend((room > length).then_some((start + length, room - length)));
        start
    }

    fn free(&mut self, start: u32, length: u32) {
        let end = start + length + self.gaps.remove(&(start + length)).unwrap_or(0);
        let before =
            self.gaps.range(..start).next_back().filter(|&(own, room)| own + room == start);
        let start = before.map_or(start, |(&own, _)| own);
        self.gaps.insert(start, end - start);
    }
}
