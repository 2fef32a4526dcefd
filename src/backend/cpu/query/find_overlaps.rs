use super::search::Search;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::raycast::encloses;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::{MAX_CANDIDATES, UNFINISHED};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let mut matches = std::mem::take(&mut memory.matches);
    let (mut rest, search) = (&mut matches[..], Search::of(memory));
    let lists = memory
        .queries
        .iter()
        .filter_map(|query| rest.split_off_mut(..=query.match_capacity as usize));
    par_for_each((&memory.queries, lists.collect::<Vec<_>>()), |_, (query, list)| {
        list.fill(NONE);
        let (mut near, mut count) = (search.near(query, 0.0), 0);
        near.walk.keep_to(query.root_node);
        for met in std::iter::from_fn(|| near.next(1.0)).take(MAX_CANDIDATES as usize) {
            if met.cuts_a_piece() || encloses(met.collider, met.geometry, met.origin) {
                count += 1;
                list.get_mut(count).into_iter().for_each(|slot| *slot = met.index);
            }
        }
        list[0] = if near.next(1.0).is_some() { UNFINISHED } else { count as u32 };
    });
    memory.matches = matches;
}
