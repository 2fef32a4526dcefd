//! The queue of edits to bodies and colliders, which waits for the next step or read.

use std::collections::HashMap;

use glam::Vec4;

use crate::backend::job::EditBatch;
use crate::pipeline::buffers::MAX_NEW_RECORDS;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, EditKind, ForceFlags};
use crate::pipeline::records::{Body, Collider, Edit};

/// The most edits in one batch. They fit in the smallest storage binding that WebGPU allows.
const MAX_EDITS: usize = 1 << 21;

/// Edits, each assigned to a round. Rounds run in order, as separate batches.
///
/// Within a batch, each body's edits run in order but different bodies run in parallel. So an edit
/// that reads another body must go in a later round than that body's earlier edits, and in an
/// earlier round than its later ones. Most edits read no other body, and stay in round 0.
#[derive(Default)]
pub struct Edits {
    /// Each edit with its round.
    queued: Vec<(u32, Edit)>,
    /// The records that the payloads of `SET_BODY` and `SET_COLLIDER` edits index.
    bodies: Vec<Body>,
    colliders: Vec<Collider>,
    /// By body. A body that has no entry is in round 0.
    rounds: HashMap<u32, Rounds>,
}

#[derive(Default, Clone, Copy)]
struct Rounds {
    /// The round of the body's latest edit.
    last_written: u32,
    /// The earliest round for its next edit, which must follow every edit that reads the body.
    first_free: u32,
}

impl Edits {
    /// Queues an edit. `kind` decides what `first` and `second` mean.
    pub fn push(&mut self, body: u32, kind: EditKind, first: Vec4, second: Vec4) {
        self.queue(Edit { body, kind, first, second, ..Edit::default() }, 0);
    }

    pub fn push_force(&mut self, body: u32, flags: ForceFlags, amount: Vec4, point: Vec4) {
        self.queue(
            Edit {
                body,
                kind: EditKind::ADD_FORCE,
                payload: flags.bits(),
                collider: 0,
                first: amount,
                second: point,
            },
            0,
        );
    }

    pub fn set_body(&mut self, body: u32, record: Body) {
        let payload = append(&mut self.bodies, record);
        self.queue(Edit { body, kind: EditKind::SET_BODY, payload, ..Edit::default() }, 0);
    }

    pub fn set_collider(&mut self, body: u32, collider: u32, record: Collider) {
        let payload = append(&mut self.colliders, record);
        self.queue(
            Edit { body, kind: EditKind::SET_COLLIDER, payload, collider, ..Edit::default() },
            0,
        );
    }

    /// Marks a body's slot as empty.
    pub fn clear_body(&mut self, body: u32) {
        self.set_body(
            body,
            Body { flags: BodyFlags::REMOVED, first_collider: NONE, ..Body::default() },
        );
    }

    /// Marks a collider's slot as empty.
    pub fn clear_collider(&mut self, body: u32, collider: u32) {
        self.set_collider(
            body,
            collider,
            Collider { body: NONE, next: body, ..Collider::default() },
        );
    }

    /// Queues an edit of `body` that reads the state of the body `source`.
    pub fn push_dependent(&mut self, body: u32, source: u32, kind: EditKind, first: Vec4) {
        let earliest = self.rounds.entry(source).or_default().last_written + 1;
        let round =
            self.queue(Edit { body, kind, payload: source, first, ..Edit::default() }, earliest);
        self.rounds
            .entry(source)
            .and_modify(|rounds| rounds.first_free = rounds.first_free.max(round + 1));
    }

    /// Queues an edit in round `earliest` or later, and returns its round.
    fn queue(&mut self, edit: Edit, earliest: u32) -> u32 {
        let round =
            self.rounds.get(&edit.body).map_or(earliest, |rounds| rounds.first_free.max(earliest));
        if round > 0 {
            self.rounds.insert(edit.body, Rounds { last_written: round, first_free: round });
        }
        self.queued.push((round, edit));
        round
    }

    /// Empties the queue into batches, in which each body's edits are adjacent and in order.
    pub fn take_batches(&mut self) -> impl Iterator<Item = EditBatch> + use<> {
        let Self { mut queued, bodies, colliders, .. } = std::mem::take(self);
        queued.sort_by_key(|&(round, edit)| (round, edit.body));
        let mut queued = queued.into_iter().peekable();
        std::iter::from_fn(move || {
            let (round, mut batch) = (queued.peek()?.0, EditBatch::default());
            while let Some((_, edit)) = queued.next_if(|next| next.0 == round && has_room(&batch)) {
                let payload = match edit.kind {
                    EditKind::SET_BODY => append(&mut batch.bodies, bodies[edit.payload as usize]),
                    EditKind::SET_COLLIDER => {
                        append(&mut batch.colliders, colliders[edit.payload as usize])
                    }
                    _ => edit.payload,
                };
                batch.edits.push(Edit { payload, ..edit });
            }
            Some(batch)
        })
    }
}

fn has_room(batch: &EditBatch) -> bool {
    batch.edits.len() < MAX_EDITS
        && batch.bodies.len().max(batch.colliders.len()) < MAX_NEW_RECORDS as usize
}

/// Pushes an item and returns its index.
fn append<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
