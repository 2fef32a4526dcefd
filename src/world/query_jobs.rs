//! The jobs that answer scene queries.
//!
//! A cast is one pass and one read. An overlap query may take several rounds, because the size of its
//! result is not known in advance. Each further round is deferred until the one before has been read,
//! and runs ahead of any later step, so all rounds see the same world.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::query::UNFINISHED;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Params, Query, WorldParams};
use crate::{Error, Result};

/// The most queries in one job. A longer list is split, so that its buffers stay small.
pub const MAX_QUERIES_PER_JOB: usize = 1 << 17;

/// The jobs that run ray or shape casts and read their hits, and that read.
pub fn casts(pass: Pass, queries: &[Query], params: Params) -> ([Job; 2], Arc<Readback>) {
    let params = Params { query_count: queries.len() as u32, ..params };
    run_and_read(pass, queries, Readback::of_records(Buffer::Hits, 0..params.query_count), params)
}

fn run_and_read(
    pass: Pass,
    queries: &[Query],
    readback: Arc<Readback>,
    params: Params,
) -> ([Job; 2], Arc<Readback>) {
    let work = [Work::Query { pass, queries: queries.into() }, Work::Read(readback.clone())];
    (work.map(|work| Job { params, work }), readback)
}

/// For each overlap query, the slots of the colliders that it has found.
pub type OverlapResult = Arc<OnceLock<Result<Vec<Vec<u32>>>>>;

/// Overlap queries that are being worked through.
pub struct OverlapSearch {
    params: Params,
    worlds: Arc<[WorldParams]>,
    /// The queries still to run, each with the index of the list that it adds to.
    remaining: Vec<(usize, Query)>,
    lists: Vec<Vec<u32>>,
    result: OverlapResult,
}

impl OverlapSearch {
    /// The jobs of the first round, and the place where the result appears after the last.
    pub fn start(
        queries: impl Iterator<Item = Query>,
        params: Params,
        worlds: Arc<[WorldParams]>,
    ) -> (Vec<Job>, OverlapResult) {
        let remaining = Vec::from_iter(queries.enumerate());
        let (lists, result) = (vec![Vec::new(); remaining.len()], OverlapResult::default());
        (Self { params, worlds, remaining, lists, result: result.clone() }.next_round(), result)
    }

    fn next_round(mut self) -> Vec<Job> {
        if self.remaining.is_empty() {
            self.result.get_or_init(|| Ok(self.lists));
            return Vec::new();
        }
        let first = self.remaining.len().saturating_sub(MAX_QUERIES_PER_JOB);
        let (list_indices, mut queries): (Vec<usize>, Vec<Query>) =
            self.remaining.drain(first..).unzip();
        // In `matches`, each query has a word for its count, followed by room for its colliders.
        let mut match_count = 0;
        for query in &mut queries {
            query.match_offset = match_count;
            match_count += 1 + query.match_capacity;
        }
        let params = Params { query_count: queries.len() as u32, match_count, ..self.params };
        let readback = Readback::of_records(Buffer::Matches, 0..match_count);
        let (jobs, readback) = run_and_read(Pass::FindOverlaps, &queries, readback, params);

        let go_on = move || {
            let mut answered = list_indices.into_iter().zip(queries);
            match answered.try_for_each(|(list, query)| self.take_matches(list, query, &readback)) {
                Ok(()) => self.next_round(),
                Err(error) => {
                    self.result.get_or_init(|| Err(error));
                    Vec::new()
                }
            }
        };
        jobs.into_iter().chain([Job { params, work: Work::Deferred(Box::new(go_on)) }]).collect()
    }

    /// Adds a query's colliders to its list. A query whose colliders did not fit runs again with more
    /// capacity, and one with too many candidates for a thread is split over subtrees of the BVH.
    fn take_matches(&mut self, list: usize, query: Query, matches: &Readback) -> Result<()> {
        let mut words = matches.records::<u32>(query.match_offset as usize);
        match words.next().expect("each query has a count") {
            UNFINISHED => {
                let nodes = subtrees(query.root_node, self.worlds[query.world as usize].leaf_count)
                    .ok_or_else(cut_short)?;
                self.remaining.extend(nodes.map(|root_node| (list, Query { root_node, ..query })));
            }
            count if count > query.match_capacity => {
                self.remaining.push((list, Query { match_capacity: count, ..query }))
            }
            count => self.lists[list].extend(words.take(count as usize)),
        }
        Ok(())
    }
}

/// The internal nodes up to four levels below a node of the BVH, as deep as that whole level is
/// internal. In the implicit tree, node i has the children 2i and 2i + 1, and the leaves start at `leaves`.
fn subtrees(node: u32, leaves: u32) -> Option<Range<u32>> {
    (1..=4)
        .rev()
        .map(|levels| node << levels..(node + 1) << levels)
        .find(|nodes| nodes.end <= leaves)
}

/// The error for a query whose loop the driver has ended early.
pub fn cut_short() -> Error {
    Error::Limit(
        "a query passes so many colliders or triangles that the driver cut it short, as old \
         versions of lavapipe do. Update Mesa, or ask with a smaller shape"
            .into(),
    )
}
