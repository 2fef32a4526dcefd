//! Collects the dispatches of a stage, and knows those of the scan, the sort and the BVH.

use crate::backend::device::{KernelName, KernelStyle, SERIAL_WORKGROUP, in_rows};
use crate::model::limits::MAX_WORLDS;
use crate::pipeline::constants::broadphase::RADIX;
use crate::pipeline::flags::{Features, ListId};
use crate::pipeline::records::{DispatchParams, Params};

/// Up to this many chunks, a thread scans a digit's counts sooner than a workgroup would.
const FEW_CHUNKS: u32 = 8;

const ACTIVE_BLOCKS: &str = "sleep/active_blocks";

/// One compute dispatch.
pub struct Launch {
    pub kernel: KernelName,
    /// The workgroup counts in x and y.
    pub groups: [u32; 2],
    pub dispatch: DispatchParams,
    /// The buffers to bind to `source` and `destination`, in kernels that serve several lists.
    pub sort_buffers: [&'static str; 2],
}

/// Collects launches. Each takes the `dispatch` and `sort_buffers` that are set when it is added.
pub struct LaunchList {
    pub launches: Vec<Launch>,
    /// The pass's own shader.
    pub file: &'static str,
    pub dispatch: DispatchParams,
    pub sort_buffers: [&'static str; 2],
    pub style: KernelStyle,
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
    pub fn run(&mut self, entry: &'static str, items: u32) {
        self.run_in(self.file, entry, items);
    }

    pub fn run_in(&mut self, file: &'static str, entry: &'static str, items: u32) {
        self.launch((file, entry), self.style.fold(items));
    }

    /// Runs an entry point of the pass's own shader that sets its own workgroup size.
    pub fn run_groups(&mut self, entry: &'static str, groups: u32) {
        self.launch((self.file, entry), in_rows(groups));
    }

    /// Writes the arguments with which the kernels that skip sleepers are dispatched.
    pub fn set_active_dispatch(&mut self, params: &Params) {
        if params.has(Features::ACTIVE_BLOCKS) {
            self.launch((ACTIVE_BLOCKS, "set_dispatch"), [1, 1]);
        }
    }

    /// Lists the blocks that the next step must visit.
    pub fn list_active_blocks(&mut self, params: &Params, items: u32) {
        if params.has(Features::ACTIVE_BLOCKS) {
            self.run_in(ACTIVE_BLOCKS, "mark_blocks", items);
            self.launch((ACTIVE_BLOCKS, "list_blocks"), [1, 1]);
        }
    }

    /// The kernels of `gather_impulses`.
    pub fn gather(&mut self, bodies: u32, hubs: u32) {
        self.run("main", bodies);
        if hubs > 0 {
            self.run_groups("gather_hub", hubs);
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
    pub fn scan(&mut self, list: ListId, length: u32) {
        let file =
            if self.style == KernelStyle::Tiled { "lists/scan_tiled" } else { "lists/scan_serial" };
        let chunk_count = self.split(list, length);
        self.run_chunks(file, "sum_chunks", chunk_count);
        self.run_chunks(file, "scan_chunks", chunk_count);
    }

    /// Sorts the leaves of a BVH into the buffer `order`. The key is wider than a word, so its low
    /// half is sorted first, then its high half, and last a batch's worlds.
    pub fn sort_along_hilbert_curve(
        &mut self,
        list: ListId,
        length: u32,
        order: &'static str,
        params: &Params,
    ) {
        for (entry, buffers) in
            [("low_keys", [order, "scratch"]), ("high_keys", ["scratch", order])]
        {
            self.sort_buffers = ["", buffers[0]];
            self.run(entry, length);
            self.sort(list, length, 3, buffers, buffers[1]);
        }
        if params.is_batch() {
            self.sort_buffers = ["", order];
            self.run("world_keys", length);
            self.sort(list, length, MAX_WORLDS.ilog2() / 8, [order, "scratch"], order);
        }
    }

    /// Writes the leaves of the BVH in the buffer `bvh`, and fits three levels in each dispatch.
    pub fn fit_bvh(&mut self, list: ListId, length: u32, bvh: &'static str, params: &Params) {
        self.dispatch.list = list;
        self.run("write_leaves", length);
        self.sort_buffers = ["", bvh];
        for iteration in (0..=length.max(1).ilog2() / 3).rev() {
            self.dispatch = DispatchParams { list, iteration, ..DispatchParams::default() };
            // A lone tree has all the nodes of this depth among its first threads.
            let threads = if params.is_batch() { length } else { length.min(2 << (3 * iteration)) };
            self.run_in("lists/fit_bvh", "main", threads);
        }
    }

    /// A radix sort over `digits` bytes of the key. The list starts in `buffers[0]`, moves to the
    /// other buffer with each digit, and ends in `target`.
    pub fn sort(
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
            if self.style == KernelStyle::Tiled && chunk_count > FEW_CHUNKS {
                self.launch((file, "offset"), [RADIX, 1]);
            } else {
                self.launch(("lists/sort_serial", "offset"), [RADIX / SERIAL_WORKGROUP, 1]);
            }
            self.run_chunks(file, "scatter", chunk_count);
        }
    }
}
