//! The kernels that make up each pass, and how many threads each gets.

use super::capacity::Capacity;
use super::launch_list::{Launch, LaunchList};
use crate::backend::device::KernelStyle;
use crate::pipeline::constants::broadphase::{LEVELS, STRIP_LENGTH_BITS};
use crate::pipeline::constants::islands::ISLAND_CLASSES;
use crate::pipeline::constants::metrics::METRIC_GROUP_SIZE;
use crate::pipeline::constants::narrowphase::PAIRS_PER_CAST_THREAD;
use crate::pipeline::flags::{Features, ListId};
use crate::pipeline::passes::{Pass, Threads};
use crate::pipeline::records::Params;
use crate::pipeline::schedule::Stage;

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
    // The list of active blocks may have been dropped in the edits.
    if stage.pass == Pass::ComputeAabbs {
        list.set_active_dispatch(params);
    }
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
        Threads::PrescribedBodies => capacity.prescribed_bodies,
        Threads::ArrayBodies => capacity.array_bodies,
        Threads::Edits => capacity.edits,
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
        Pass::ResetWorlds => {
            list.run("reset_bodies", bodies.max(capacity.worlds));
            list.run("reset_contacts", pairs);
            if capacity.links() > 0 {
                list.run("reset_links", joints.max(capacity.wheels).max(characters));
            }
        }
        Pass::BuildBvh => {
            list.sort_along_hilbert_curve(ListId::BVH_LEAVES, colliders, "bvh_order", params);
            list.fit_bvh(ListId::BVH_LEAVES, colliders, "bvh", params);
        }
        Pass::BuildAttractorBvh => {
            let attractors = capacity.attractors;
            if list.dispatch.substep == 0 {
                list.sort_along_hilbert_curve(
                    ListId::ATTRACTORS,
                    attractors,
                    "attractor_order",
                    params,
                );
            }
            list.fit_bvh(ListId::ATTRACTORS, attractors, "attractor_bvh", params);
        }
        Pass::AlignToAttractor => {
            list.run("find_pulls", bodies);
            list.run("main", bodies);
        }
        Pass::CharacterMove => {
            list.run("main", characters);
            list.run("set_velocities", characters);
        }
        Pass::FattenAabbs => {
            list.run("check", colliders);
            list.set_active_dispatch(params);
            list.run("fatten", colliders);
        }
        Pass::BinColliders => {
            list.run("count", colliders);
            list.scan(ListId::STRIP_COUNTS, 2 * colliders);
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
            if capacity.sorts_pairs {
                // An even number of digits ends in the buffer where it began.
                let digits = (colliders.max(1).ilog2() / 8 + 1).next_multiple_of(2);
                for entry in ["key_by_b", "key_by_a"] {
                    list.run(entry, pairs);
                    let buffers = ["pair_keys", "spare_pair_keys"];
                    list.sort(ListId::FOUND_PAIRS, pairs, digits, buffers, "pair_keys");
                }
                list.run("write_sorted", pairs);
            } else {
                list.run("rank", pairs);
            }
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
            if params.has(Features::MESHES) {
                list.run_in("narrowphase/mesh", "store_batch", pairs);
            }
        }
        Pass::CastSpeculativeContacts => {
            list.run("list_pairs", pairs);
            let has_others = params.features.intersects(Features::HULLS | Features::MESHES);
            list.run(
                if has_others { "main" } else { "primitives_only" },
                pairs / PAIRS_PER_CAST_THREAD + 1,
            );
        }
        Pass::WakeIslands => {
            if capacity.attractors > 0 {
                list.run("find_moving_attractors", capacity.attractors);
            }
            list.set_active_dispatch(params);
            list.run("main", bodies);
        }
        Pass::BuildAdjacency => {
            list.run("check", pairs.max(bodies));
            list.run("count", pairs);
            list.scan(ListId::ADJACENCY, 6 * pairs);
            list.run("write", pairs.max(bodies));
        }
        Pass::ChooseEffort => {
            list.run("begin", pairs.max(bodies).max(ISLAND_CLASSES));
            list.run("union_constraints", pairs);
            list.run("sum_islands", bodies);
            list.run("decide", pairs.max(bodies));
            if params.has(Features::ADAPTIVE_EFFORT) {
                list.scan(ListId::HARD_ITEMS, pairs + bodies);
                list.run("write", pairs.max(bodies));
            }
            if params.has(Features::FUSED_ISLANDS) {
                list.run("place_classes", ISLAND_CLASSES);
                list.run("assign_lanes", bodies);
                list.run("list_unfused", pairs.max(bodies));
            }
            list.run("check_capacity", 1);
        }
        Pass::SolveIslands => {
            list.run("list_bodies", bodies);
            list.run_groups("main", capacity.island_groups.max(1));
        }
        Pass::SubmergePieces if capacity.pieces == 0 => {}
        Pass::SubmergePieces => list.run("main", capacity.pieces),
        Pass::Buoyancy => {
            list.run(if params.has(Features::FLOW) { "with_flow" } else { "main" }, bodies)
        }
        Pass::IntegrateVelocities => {
            let is_fused = params.has(Features::FUSED_ISLANDS) && capacity.attractors == 0;
            list.run(if is_fused { "unfused" } else { "main" }, bodies);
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
            list.run("conclude", capacity.worlds);
        }
        Pass::SleepIslands => {
            list.run("begin", bodies);
            list.run("union_constraints", pairs);
            list.run("mark_awake_islands", bodies);
            list.run("put_to_sleep", bodies);
            list.list_active_blocks(params, pairs.max(bodies).max(colliders));
        }
        Pass::WriteEvents => {
            list.run("count", pairs.max(bodies));
            list.scan(ListId::EVENTS, pairs + bodies);
            list.run("write", pairs.max(bodies));
        }
        Pass::ReduceMetrics => {
            let threads = capacity.metric_groups * METRIC_GROUP_SIZE;
            list.run("measure_bodies", threads);
            list.run("measure_contacts", threads);
            if joints > 0 {
                list.run("measure_joints", threads);
            }
            list.run("combine_groups", capacity.metric_groups);
        }
        Pass::ListContacts => {
            list.run("count", pairs);
            list.scan(ListId::PAIRS, pairs);
            list.run("write", pairs);
        }
        _ => unreachable!("`{}` has `Threads::Custom`, but no kernels are listed", pass.name()),
    }
}
