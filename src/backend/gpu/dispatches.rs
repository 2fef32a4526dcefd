//! The kernels that make up each pass, and how many threads each gets.

use super::capacity::Capacity;
use crate::backend::device::{KernelName, KernelStyle, SERIAL_WORKGROUP, in_rows};
use crate::backend::job::BATCH_SIZE;
use crate::pipeline::constants::broadphase::{LEVELS, RADIX, STRIP_LENGTH_BITS};
use crate::pipeline::constants::narrowphase::PAIRS_PER_CAST_THREAD;
use crate::pipeline::flags::{Features, ListId};
use crate::pipeline::passes::{Pass, Threads};
use crate::pipeline::records::{DispatchParams, Params};
use crate::pipeline::schedule::Stage;

/// One compute dispatch.
pub struct Launch {
    pub kernel: KernelName,
    /// The workgroup counts in x and y.
    pub groups: [u32; 2],
    pub dispatch: DispatchParams,
    /// The buffers to bind to the radix sort's `source` and `destination`.
    pub sort_buffers: [&'static str; 2],
}

/// The dispatches of one stage. Each covers a buffer's capacity, and its spare threads return at
/// once.
pub fn launches(
    stage: &Stage,
    params: &Params,
    capacity: &Capacity,
    style: KernelStyle,
) -> Vec<Launch> {
    let mut list = LaunchList {
        launches: Vec::new(),
        file: stage.pass.path(),
        dispatch: stage.dispatch,
        sort_buffers: [""; 2],
        style,
    };
    match thread_count(stage.pass.info().threads, capacity) {
        _ if stage.dispatch.is_extra != 0 => extra_launches(&mut list, stage.pass, capacity),
        Some(threads) => list.run("main", threads),
        None => custom_launches(&mut list, stage.pass, params, capacity),
    }
    list.launches
}

fn thread_count(threads: Threads, capacity: &Capacity) -> Option<u32> {
    Some(match threads {
        Threads::Bodies => capacity.bodies,
        Threads::Colliders => capacity.colliders,
        Threads::Pairs => capacity.pairs,
        Threads::PairsOrBodies => capacity.pairs.max(capacity.bodies),
        Threads::Links => capacity.links(),
        Threads::Joints => capacity.joints,
        Threads::Wheels => capacity.wheels,
        Threads::Characters => capacity.characters,
        Threads::Edits => BATCH_SIZE as u32,
        Threads::LinkEdits => capacity.link_edits,
        Threads::Queries => capacity.queries,
        Threads::Custom => return None,
    })
}

/// An extra iteration has threads only for the items of hard islands.
fn extra_launches(list: &mut LaunchList, pass: Pass, capacity: &Capacity) {
    match pass {
        Pass::GatherImpulses => list.gather(capacity.hard_bodies, capacity.hubs),
        _ => {
            let threads = match pass {
                Pass::SolveJoints | Pass::SolveWheels => capacity.hard_links,
                _ => capacity.hard_contacts,
            };
            if threads > 0 {
                list.run("main", threads);
            }
        }
    }
}

/// The kernels of the passes that have more than one.
fn custom_launches(list: &mut LaunchList, pass: Pass, params: &Params, capacity: &Capacity) {
    let Capacity { bodies, colliders, entries, pairs, hubs, joints, characters, .. } = *capacity;
    match pass {
        Pass::BuildBvh => {
            // The key is wider than a word, so its low half is sorted first, and then its high
            // half.
            for (entry, buffers) in
                [("low_keys", ["bvh_order", "scratch"]), ("high_keys", ["scratch", "bvh_order"])]
            {
                list.sort_buffers = ["", buffers[0]];
                list.run(entry, colliders);
                list.sort(ListId::BVH_LEAVES, colliders, 3, buffers, buffers[1]);
            }
            list.run("write_leaves", colliders);
            // Each dispatch fits three levels of the tree, from the leaves up.
            for iteration in (0..=colliders.max(1).ilog2() / 3).rev() {
                list.dispatch = DispatchParams { iteration, ..DispatchParams::default() };
                list.run("fit_internal_nodes", 1 << (3 * iteration));
            }
        }
        Pass::FattenAabbs => {
            list.run("check", colliders);
            list.run("fatten", colliders);
        }
        Pass::BinColliders => {
            list.run("count", colliders);
            list.scan(ListId::COLLIDERS, colliders);
            list.run("write", colliders);
        }
        Pass::SortEntries => {
            let digits = (LEVELS.ilog2() + params.bucket_bits + STRIP_LENGTH_BITS).div_ceil(8);
            let buffers = ["unsorted_entries", "scratch"];
            list.sort(ListId::STRIP_ENTRIES, entries, digits, buffers, "sorted_entries");
        }
        Pass::SweepPairs => {
            list.run("begin", colliders.max(LEVELS + 1));
            list.run("along_strips", entries);
            list.run("across_levels", colliders);
            list.scan(ListId::COLLIDERS, colliders);
            list.run("group", pairs);
            list.run("rank", pairs);
        }
        Pass::AppendLinkPairs => {
            list.run("write", capacity.links());
            list.run("count", 1);
        }
        Pass::SortPairsByBody => {
            let digits = bodies.max(1).ilog2() / 8 + 1;
            // The sort starts in whichever buffer makes it end in `body_pairs`.
            let buffers =
                if digits % 2 == 0 { ["body_pairs", "scratch"] } else { ["scratch", "body_pairs"] };
            list.sort_buffers = ["", buffers[0]];
            list.run("write_keys", pairs);
            list.sort(ListId::BODY_PAIRS, 2 * pairs, digits, buffers, "body_pairs");
            list.run("find_offsets", bodies + 1);
            list.run("check_capacity", 1);
        }
        Pass::ExitEvents => {
            list.run("count", pairs);
            list.scan(ListId::EXIT_EVENTS, 2 * pairs);
            list.run("write", pairs);
        }
        Pass::CommitPairs => {
            list.run("keep_slots", pairs);
            list.run("adopt_pairs", pairs);
        }
        Pass::Narrowphase => {
            list.run_in("narrowphase/recycle", "main", pairs);
            if params.has(Features::HULLS) {
                list.run_in("narrowphase/convex", "test_cached_axis", pairs);
            }
            for (shapes, file) in [
                (Features::ROUND_SHAPES, "narrowphase/round_round"),
                (Features::ROUND_SHAPES | Features::BOXES, "narrowphase/box_round"),
                (Features::BOXES, "narrowphase/box_box"),
                (Features::HULLS, "narrowphase/convex"),
                (Features::MESHES, "narrowphase/mesh"),
            ] {
                if params.has(shapes) {
                    list.run_in(file, "main", pairs);
                }
            }
        }
        Pass::CastSpeculativeContacts => {
            list.run("list_pairs", pairs);
            list.run("main", pairs / PAIRS_PER_CAST_THREAD + 1);
        }
        Pass::BuildAdjacency => {
            list.run("count", pairs);
            list.scan(ListId::ADJACENCY, 5 * pairs);
            list.run("write", pairs.max(bodies));
        }
        Pass::ChooseEffort => {
            list.run("begin", pairs.max(bodies));
            list.run("union_constraints", pairs);
            list.run("sum_islands", bodies);
            list.run("decide", pairs.max(bodies));
            list.scan(ListId::HARD_ITEMS, pairs + bodies);
            list.run("write", pairs.max(bodies));
            list.run("check_capacity", 1);
        }
        Pass::SolveContacts if list.dispatch.iteration == 0 => list.run("begin_substep", pairs),
        Pass::SolveContacts => list.run("main", pairs),
        Pass::GatherImpulses => list.gather(bodies, hubs),
        Pass::FinalizeLinks => {
            for (entry, count) in [("break_joints", joints), ("place_characters", characters)] {
                if count > 0 {
                    list.run(entry, count);
                }
            }
        }
        Pass::CcdClamp if list.dispatch.iteration == 0 => list.run("stay_in_aabb", bodies),
        Pass::CcdClamp => list.run("main", bodies),
        Pass::FindPoorResults => {
            list.run("inspect", pairs.max(bodies));
            if joints > 0 {
                list.run("inspect_joints", joints);
            }
            list.run("find_sources", bodies);
            list.run("conclude", 1);
        }
        Pass::SleepIslands => {
            list.run("begin", bodies);
            list.run("union_constraints", pairs);
            list.run("mark_awake_islands", bodies);
            list.run("put_to_sleep", bodies);
        }
        Pass::WriteEvents => {
            list.run("count", pairs.max(bodies));
            list.scan(ListId::EVENTS, pairs + bodies);
            list.run("write", pairs.max(bodies));
        }
        _ => unreachable!("`{}` has `Threads::Custom`, but no kernels are listed", pass.name()),
    }
}

/// Collects launches. Each takes the `dispatch` and `sort_buffers` that are set when it is added.
struct LaunchList {
    launches: Vec<Launch>,
    /// The pass's own shader.
    file: &'static str,
    dispatch: DispatchParams,
    sort_buffers: [&'static str; 2],
    style: KernelStyle,
}

impl LaunchList {
    fn launch(&mut self, kernel: KernelName, groups: [u32; 2]) {
        self.launches.push(Launch {
            kernel,
            groups,
            dispatch: self.dispatch,
            sort_buffers: self.sort_buffers,
        });
    }

    /// Runs an entry point of the pass's own shader, with a thread for each item.
    fn run(&mut self, entry: &'static str, items: u32) {
        self.run_in(self.file, entry, items);
    }

    fn run_in(&mut self, file: &'static str, entry: &'static str, items: u32) {
        self.launch((file, entry), self.style.fold(items));
    }

    /// The kernels of `gather_impulses`.
    fn gather(&mut self, bodies: u32, hubs: u32) {
        self.run("main", bodies);
        if hubs > 0 {
            self.launch((self.file, "gather_hub"), in_rows(hubs));
        }
    }

    /// Runs a kernel with a workgroup for each chunk, or in the serial style with a thread for
    /// each.
    fn run_chunks(&mut self, file: &'static str, entry: &'static str, chunk_count: u32) {
        let groups = if self.style == KernelStyle::Tiled {
            chunk_count
        } else {
            chunk_count / SERIAL_WORKGROUP
        };
        self.launch((file, entry), [groups, 1]);
    }

    /// Chooses how many chunks a list of this capacity is split into, and tells the next kernels.
    fn split(&mut self, list: ListId, length: u32) -> u32 {
        let chunk_count = match self.style {
            KernelStyle::Tiled => length.div_ceil(4 * RADIX).clamp(1, RADIX),
            KernelStyle::Serial => {
                (length / 4096).clamp(1, RADIX).next_multiple_of(2 * SERIAL_WORKGROUP)
            }
        };
        self.dispatch = DispatchParams { list, chunk_count, ..DispatchParams::default() };
        chunk_count
    }

    /// Replaces `scan_counts` by its exclusive prefix sums.
    fn scan(&mut self, list: ListId, length: u32) {
        let file =
            if self.style == KernelStyle::Tiled { "lists/scan_tiled" } else { "lists/scan_serial" };
        let chunk_count = self.split(list, length);
        self.run_chunks(file, "sum_chunks", chunk_count);
        self.run_chunks(file, "scan_chunks", chunk_count);
    }

    /// A radix sort over `digits` bytes of the key. The list starts in `buffers[0]`, moves to the
    /// other buffer with each digit, and ends in `target`.
    fn sort(
        &mut self,
        list: ListId,
        length: u32,
        digits: u32,
        buffers: [&'static str; 2],
        target: &'static str,
    ) {
        let file =
            if self.style == KernelStyle::Tiled { "lists/sort_tiled" } else { "lists/sort_serial" };
        let chunk_count = self.split(list, length);
        for digit in 0..digits {
            let from = digit as usize % 2;
            self.dispatch.iteration = digit;
            self.sort_buffers =
                [buffers[from], if digit + 1 == digits { target } else { buffers[1 - from] }];
            self.run_chunks(file, "count", chunk_count);
            self.run_chunks(file, "offset", RADIX);
            self.run_chunks(file, "scatter", chunk_count);
        }
    }
}
