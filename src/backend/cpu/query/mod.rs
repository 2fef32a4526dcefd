pub mod query_aabbs;
pub mod build_bvh;
pub mod search;

use self::search::{NO_HIT, Search};
use super::each;
use super::geometry::shape_cast::Goals;
use super::geometry::raycast::encloses;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{MOST_CANDIDATES, NONE, UNFINISHED};
use crate::pipeline::records::{Hit, Query};

pub fn rays(memory: &mut Memory) {
    answer(memory, |search, query| search.first_on_ray(query));
}

pub fn casts(memory: &mut Memory) {
    answer(memory, |search, query| search.first_in_way(query, Goals::default()));
}

fn answer(memory: &mut Memory, first: impl Fn(Search, &Query) -> Option<Hit> + Sync) {
    let mut hits = std::mem::take(&mut memory.hits);
    each((&memory.queries, &mut hits), |_, (query, hit)| {
        *hit = first(Search::of(memory), query).unwrap_or(NO_HIT);
    });
    memory.hits = hits;
}

pub fn overlaps(memory: &mut Memory) {
    let mut matches = std::mem::take(&mut memory.matches);
    let (mut rest, search) = (&mut matches[..], Search::of(memory));
    let lists =
        memory.queries.iter().filter_map(|query| rest.split_off_mut(..=query.room as usize));
    each((&memory.queries, lists.collect::<Vec<_>>()), |_, (query, list)| {
        list.fill(NONE);
        let (mut near, mut count) = (search.near(query, 0.0), 0);
        near.walk.keep_to(query.branch);
        for met in std::iter::from_fn(|| near.next(1.0)).take(MOST_CANDIDATES as usize) {
            if met.cuts_a_piece() || encloses(met.collider, met.cells, met.origin) {
                count += 1;
                list.get_mut(count).into_iter().for_each(|slot| *slot = met.index);
            }
        }
        list[0] = if near.next(1.0).is_some() { UNFINISHED } else { count as u32 };
    });
    memory.matches = matches;
}
