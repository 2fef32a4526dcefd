//! Keeps `Memory::active`, by which a step leaves sleeping bodies alone.
//!
//! The counterpart of `shaders/sleep/active_blocks.wgsl`, with single items in place of blocks. A
//! body is listed if it moved or was edited in the last step. The lists are dropped when a body that
//! is not in them is edited or woken, or the pair list is rebuilt. The rest of that step visits
//! everything.
//!
//! `compare` never sets the lists, so that the twins show whether the GPU has skipped too much.

use crate::backend::cpu::common::tasks::Items;
use crate::backend::job::{Job, Work};
use crate::pipeline::buffers::{ActiveItems, Memory};
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{Features, StateFlags};
use crate::pipeline::records::Status;

/// Whether a job that is about to run may change a body that is not listed.
pub fn disturbs_sleepers(job: &Job, active: &ActiveItems, status: &Status) -> bool {
    match &job.work {
        Work::Edit(batch) => {
            batch.edits.iter().any(|edit| active.bodies.binary_search(&edit.body).is_err())
        }
        // An edit that asks for a rebuild may have given a listed body a new collider.
        Work::Step { .. } => !job.params.has(Features::ACTIVE_BLOCKS) || status.rebuild != 0,
        Work::Restore(_) | Work::WriteArray { .. } | Work::Reset(_) => true,
        _ => false,
    }
}

/// Lists the items that the next step must visit, unless that is most of them. Only those that this
/// step has visited can be among them.
pub fn update(memory: &mut Memory) {
    let Memory { solver_bodies, states, colliders, pairs, active, .. } = memory;
    let is_listed = |body: usize| {
        !solver_bodies[body].flags.is_empty() || states[body].flags.intersects(!StateFlags::ASLEEP)
    };
    let most_bodies = states.len() / 2;
    let bodies = Items::bodies(active, states.len()).filter(|&i| is_listed(i));
    let bodies = Vec::from_iter(bodies.take(most_bodies).map(|i| i as u32));
    if bodies.len() == most_bodies {
        *active = None;
        return;
    }
    let has = |body: u32| body != NONE && is_listed(body as usize);
    let colliders = Items::colliders(active, colliders.len()).filter(|&i| has(colliders[i].body));
    let pairs =
        Items::pairs(active, pairs.len()).filter(|&i| has(pairs[i].body_a) || has(pairs[i].body_b));
    *active = Some(ActiveItems {
        bodies,
        colliders: colliders.map(|i| i as u32).collect(),
        pairs: pairs.map(|i| i as u32).collect(),
    });
}
