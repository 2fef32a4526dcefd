//! Writes exit events for the pairs that are about to leave the pair list, and computes the most
//! events that a step with the new list can report.
//!
//! The CPU twin of `shaders/events/exit_events.wgsl`.

use super::listeners::{exit_kind, new_event, pair_reports_events};
use crate::backend::cpu::broadphase::find_pair::find_pair;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { pairs, new_pairs, manifolds, bodies, events, status, .. } = memory;
    events.clear();
    for (pair, manifold) in pairs.iter().zip(manifolds) {
        let exit =
            exit_kind(manifold.flags).filter(|_| find_pair(new_pairs, pair, params).is_none());
        events.extend(exit.map(|kind| new_event(kind, pair, manifold.flags)));
    }
    let reporting_pairs =
        new_pairs.iter().filter(|pair| pair_reports_events(pair, bodies, params)).count();
    status[0].exit_event_count = events.len() as u32;
    status[0].event_count = events.len() as u32;
    status[0].max_events = (events.len() + reporting_pairs) as u32 + params.max_body_events;
}
