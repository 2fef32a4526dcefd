use super::listeners::{event_of, exit_of, is_heard};
use crate::backend::cpu::broadphase::find_pair::find;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { pairs, new_pairs, manifolds, bodies, events, status, .. } = memory;
    events.clear();
    for (pair, manifold) in pairs.iter().zip(manifolds) {
        let exit = exit_of(manifold.flags).filter(|_| find(new_pairs, pair, params).is_none());
        events.extend(exit.map(|kind| event_of(kind, pair, manifold.flags)));
    }
    let heard = new_pairs.iter().filter(|pair| is_heard(pair, bodies, params)).count();
    status[0].exit_event_count = events.len() as u32;
    status[0].event_count = events.len() as u32;
    status[0].max_events = (events.len() + heard) as u32 + params.max_body_events;
}
