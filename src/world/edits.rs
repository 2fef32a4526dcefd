//! Changes that wait for the next step or read.

use glam::Vec4;

use crate::step::constants::{SET_BODY, SET_COLLIDER};
use crate::step::engine::{BATCH_SIZE, Batch};
use crate::step::records::{Body, Collider, Edit};

#[derive(Default)]
pub struct Edits(Batch);

impl Edits {
    pub fn push(&mut self, body: u32, kind: u32, first: Vec4, second: Vec4) {
        self.0.edits.push(Edit { body, kind, first, second, ..Edit::default() });
    }

    pub fn set_body(&mut self, body: u32, record: Body) {
        let payload = append(&mut self.0.bodies, record);
        self.0.edits.push(Edit { body, kind: SET_BODY, payload, ..Edit::default() });
    }

    pub fn set_collider(&mut self, body: u32, collider: u32, record: Collider) {
        let payload = append(&mut self.0.colliders, record);
        self.0.edits.push(Edit { body, kind: SET_COLLIDER, payload, collider, ..Edit::default() });
    }

    /// Empties the queue into batches, in which each body's edits lie together and in order.
    pub fn take_batches(&mut self) -> impl Iterator<Item = Batch> + use<> {
        let mut all = std::mem::take(&mut self.0);
        all.edits.sort_by_key(|edit| edit.body);
        (0..all.edits.len()).step_by(BATCH_SIZE).map(move |start| {
            let mut batch = Batch::default();
            for &edit in all.edits[start..].iter().take(BATCH_SIZE) {
                let payload = match edit.kind {
                    SET_BODY => append(&mut batch.bodies, all.bodies[edit.payload as usize]),
                    SET_COLLIDER => {
                        append(&mut batch.colliders, all.colliders[edit.payload as usize])
                    }
                    _ => edit.payload,
                };
                batch.edits.push(Edit { payload, ..edit });
            }
            batch
        })
    }
}

fn append<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
