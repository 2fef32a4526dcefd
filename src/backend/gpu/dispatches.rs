//! The kernels that make up each pass, and how many threads each gets.

use super::context::KernelName;
use super::shaders::{SERIAL_WORKGROUP, in_rows};
use super::{Capacity, Style};
use crate::pipeline::constants::*;
use crate::backend::engine::BATCH_SIZE;
use crate::pipeline::passes::{Pass, Stage};
use crate::pipeline::records::{Call, Params};

pub struct Launch {
    pub kernel: KernelName,
    pub groups: [u32; 2],
    pub call: Call,
    /// The buffers that `source` and `destination` stand for.
    pub route: [&'static str; 2],
}

pub fn recipe(stage: &Stage, params: &Params, capacity: &Capacity, style: Style) -> Vec<Launch> {
    let Capacity {
        bodies,
        colliders,
        entries,
        pairs,
        hubs,
        queries,
        parcels,
        joints,
        wheels,
        characters,
        ..
    } = *capacity;
    let mut r = Recipe { launches: Vec::new(), call: stage.call, route: [""; 2], style };
    match stage.pass {
        Pass::Edit => r.run("edit", "main", BATCH_SIZE as u32),
        Pass::Install => r.run("links/install", "main", parcels),
        Pass::Feel => r.run("links/feel", "main", wheels),
        Pass::Stride => r.run("links/stride", "main", characters),
        Pass::Muster => r.run("links/muster", "main", capacity.links()),
        Pass::Append => {
            r.run("links/append", "write", capacity.links());
            r.run("links/append", "count", 1);
        }
        Pass::Exempt => r.run("links/exempt", "main", pairs),
        Pass::Hitch => r.run("links/hitch", "main", capacity.links()),
        Pass::Mount => r.run("links/wheels", "mount", wheels),
        Pass::Shove => r.run("links/shove", "main", characters),
        Pass::Rig => r.run("links/rig", "main", joints),
        Pass::Joints => r.run("links/joints", "main", joints),
        Pass::Wheels => r.run("links/wheels", "main", wheels),
        Pass::Settle => {
            for (entry, count) in [("break_joints", joints), ("arrive", characters)] {
                if count > 0 {
                    r.run("links/settle", entry, count);
                }
            }
        }
        Pass::Carry => r.run("family/carry", "main", bodies),
        Pass::Bounds => r.run("broadphase/bounds", "main", colliders),
        Pass::Pad => {
            r.run("broadphase/pad", "check", colliders);
            r.run("broadphase/pad", "pad", colliders);
        }
        Pass::Strips => {
            r.run("broadphase/strips", "count", colliders);
            r.scan(COLLIDER_LIST, colliders);
            r.run("broadphase/strips", "write", colliders);
        }
        Pass::Sort => {
            let digits = (LEVELS.ilog2() + params.bucket_bits + STRIP_LENGTH_BITS).div_ceil(8);
            r.sort(ENTRY_LIST, entries, digits, ["unsorted", "spare"], "sorted");
        }
        Pass::Sweep => {
            r.run("broadphase/sweep", "begin", colliders.max(LEVELS + 1));
            r.run("broadphase/sweep", "along_strips", entries);
            r.run("broadphase/sweep", "across_levels", colliders);
            r.scan(COLLIDER_LIST, colliders);
            r.run("broadphase/sweep", "group", pairs);
            r.run("broadphase/sweep", "rank", pairs);
        }
        Pass::Incidence => {
            let digits = bodies.max(1).ilog2() / 8 + 1;
            let hops = if digits % 2 == 0 { ["sides", "spare"] } else { ["spare", "sides"] };
            r.route = ["", hops[0]];
            r.run("broadphase/incidence", "list", pairs);
            r.sort(SIDE_LIST, 2 * pairs, digits, hops, "sides");
            r.run("broadphase/incidence", "index", bodies + 1);
            r.run("broadphase/incidence", "check_room", 1);
        }
        Pass::Part => {
            r.run("events/part", "count", pairs);
            r.scan(PARTING_LIST, 2 * pairs);
            r.run("events/part", "write", pairs);
        }
        Pass::Commit => {
            r.run("broadphase/commit", "keep", pairs);
            r.run("broadphase/commit", "adopt", pairs);
        }
        Pass::Narrowphase => {
            r.run("narrowphase/recycle", "main", pairs);
            if params.has(HAS_HULLS) {
                r.run("narrowphase/convex", "sift", pairs);
            }
            let classes = [
                (HAS_ROUNDS, "narrowphase/round_round"),
                (HAS_ROUNDS | HAS_BOXES, "narrowphase/box_round"),
                (HAS_BOXES, "narrowphase/box_box"),
                (HAS_HULLS, "narrowphase/convex"),
                (HAS_MESHES, "narrowphase/mesh"),
            ];
            for (_, file) in classes.into_iter().filter(|&(shapes, _)| params.has(shapes)) {
                r.run(file, "main", pairs);
            }
        }
        Pass::Seams => r.run("narrowphase/seams", "main", pairs),
        Pass::Rouse => r.run("sleep/rouse", "main", pairs.max(bodies)),
        Pass::Wake => r.run("sleep/wake", "main", bodies),
        Pass::Adjacency => {
            r.run("solver/adjacency", "count", pairs);
            r.scan(LINK_LIST, 5 * pairs);
            r.run("solver/adjacency", "write", pairs.max(bodies));
        }
        Pass::Water => r.run("forces/water", "main", bodies),
        Pass::Mobility => r.run("solver/mobility", "main", bodies),
        Pass::Prepare => r.run("solver/prepare", "main", pairs),
        Pass::WarmStart => r.run("solver/warm_start", "main", pairs),
        Pass::Accelerate => r.run("forces/accelerate", "main", bodies),
        Pass::Contacts => r.run("solver/contacts", "main", pairs),
        Pass::Gather => {
            r.run("solver/gather", "main", bodies);
            if hubs > 0 {
                r.launch(("solver/gather", "hub"), in_rows(hubs));
            }
        }
        Pass::Integrate => r.run("solver/integrate", "main", bodies),
        Pass::Aim => r.run("solver/aim", "main", bodies.max(pairs)),
        Pass::Bounce => r.run("solver/bounce", "main", pairs),
        Pass::Remember => r.run("solver/remember", "main", pairs),
        Pass::Impact => r.run("continuous/impact", "main", pairs),
        Pass::Arrest => r.run("continuous/arrest", "main", bodies),
        Pass::Orient => r.run("forces/orient", "main", bodies),
        Pass::Follow => r.run("family/follow", "main", bodies),
        Pass::Islands => {
            r.run("sleep/islands", "begin", bodies);
            r.run("sleep/islands", "unite", pairs);
            r.run("sleep/islands", "vote", bodies);
            r.run("sleep/islands", "rest", bodies);
        }
        Pass::Report => {
            r.run("events/report", "count", pairs.max(bodies));
            r.scan(EVENT_LIST, pairs + bodies);
            r.run("events/report", "write", pairs.max(bodies));
        }
        Pass::Finish => r.run("solver/finish", "main", bodies),
        Pass::Pose => r.run("pose", "main", bodies),
        Pass::Enclose => r.run("query/enclose", "main", colliders),
        Pass::Index => {
            for (entry, hops) in
                [("low_keys", ["order", "spare"]), ("high_keys", ["spare", "order"])]
            {
                r.route = ["", hops[0]];
                r.run("query/index", entry, colliders);
                r.sort(INDEX_LIST, colliders, 3, hops, hops[1]);
            }
            r.run("query/index", "leaves", colliders);
            for round in (0..=colliders.max(1).ilog2() / 3).rev() {
                r.call = Call { round, ..Call::default() };
                r.run("query/index", "branches", 1 << (3 * round));
            }
        }
        Pass::Rays => r.run("query/rays", "main", queries),
        Pass::Casts => r.run("query/casts", "main", queries),
        Pass::Overlaps => r.run("query/overlaps", "main", queries),
    }
    r.launches
}

struct Recipe {
    launches: Vec<Launch>,
    call: Call,
    route: [&'static str; 2],
    style: Style,
}

impl Recipe {
    fn launch(&mut self, kernel: KernelName, groups: [u32; 2]) {
        self.launches.push(Launch { kernel, groups, call: self.call, route: self.route });
    }

    /// A thread for each item.
    fn run(&mut self, file: &'static str, entry: &'static str, items: u32) {
        self.launch((file, entry), self.style.fold(items));
    }

    /// A workgroup for each piece, or in the serial style a thread.
    fn run_pieces(&mut self, file: &'static str, entry: &'static str, pieces: u32) {
        let groups = if self.style == Style::Tiled { pieces } else { pieces / SERIAL_WORKGROUP };
        self.launch((file, entry), [groups, 1]);
    }

    /// Returns how many pieces the list is cut into.
    fn cut(&mut self, list: u32, length: u32) -> u32 {
        let pieces = match self.style {
            Style::Tiled => length.div_ceil(4 * RADIX).clamp(1, RADIX),
            Style::Serial => (length / 4096).clamp(1, RADIX).next_multiple_of(2 * SERIAL_WORKGROUP),
        };
        self.call = Call { list, pieces, ..Call::default() };
        pieces
    }

    fn scan(&mut self, list: u32, length: u32) {
        let file =
            if self.style == Style::Tiled { "lists/scan_tiled" } else { "lists/scan_serial" };
        let pieces = self.cut(list, length);
        self.run_pieces(file, "total", pieces);
        self.run_pieces(file, "spread", pieces);
    }

    /// The list starts in `hops[0]`, goes back and forth, and ends in `target`.
    fn sort(
        &mut self,
        list: u32,
        length: u32,
        digits: u32,
        hops: [&'static str; 2],
        target: &'static str,
    ) {
        let file =
            if self.style == Style::Tiled { "lists/sort_tiled" } else { "lists/sort_serial" };
        let pieces = self.cut(list, length);
        for round in 0..digits {
            let from = round as usize % 2;
            self.call.round = round;
            self.route = [hops[from], if round + 1 == digits { target } else { hops[1 - from] }];
            self.run_pieces(file, "count", pieces);
            self.run_pieces(file, "offset", RADIX);
            self.run_pieces(file, "scatter", pieces);
        }
    }
}
