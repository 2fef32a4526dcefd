// Keeps the list of active blocks, by which a step leaves sleeping bodies alone.
//
// Bodies, colliders, pairs and constraints are cut into blocks of consecutive indices. A block is
// *active* if any item in it concerns a body that moved or was edited in the last step. A kernel
// that takes its index from `active_index` is dispatched indirectly, with threads for those blocks
// alone. For every other item it would only have written what is there already. In `compare` the
// twins visit every item, and so show that none was missed. `active_items.rs` is the CPU's own form.
//
// The list is dropped when a resting body is edited or woken, or the pair list is rebuilt. The rest of
// that step visits everything.
//
//   mark_blocks    At the end of a step, flags the blocks that the next one must visit.
//   list_blocks    Lists them.
//   set_dispatch   Writes the indirect dispatch. It runs after each point at which it may be dropped.

// The writable view of `active_blocks`.
struct AtomicActiveBlocks {
    groups: vec3u,
    is_sparse: u32,
    count: atomic<u32>,
    shift: u32,
    @align(16) blocks: array<u32, MAX_BLOCKS>,
}

struct BlockMarks {
    count: atomic<u32>,
    is_marked: array<atomic<u32>, MAX_BLOCKS>,
}

var<storage, read_write> atomic_active_blocks: AtomicActiveBlocks;
// All zero between steps.
var<storage, read_write> atomic_block_marks: BlockMarks;

// log₂ of the items in a block: the least that leaves at most `MAX_BLOCKS` blocks.
fn block_shift() -> u32 {
    return max(firstLeadingBit(max(most_items() / MAX_BLOCKS, 1u)) + 1u, MIN_BLOCK_SHIFT);
}

fn most_items() -> u32 {
    return max(max(params.body_count, params.collider_count), capacities.pairs);
}

fn has_changed(body: u32) -> bool {
    return body != NONE && (solver_bodies[body].flags | (states[body].flags & ~STATE_ASLEEP)) != 0u;
}

// Invocation i looks at body i, collider i and pair i. Only the blocks that were active in this step
// can be so in the next.
@compute @workgroup_size(WORKGROUP)
fn mark_blocks(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, most_items()) {
        return;
    }
    let is_marked = &atomic_block_marks.is_marked[i >> block_shift()];
    if atomicLoad(is_marked) != 0u {
        return;
    }
    let is_active = (i < params.body_count && has_changed(i))
        || (i < params.collider_count && has_changed(colliders[i].body))
        || (i < status.pair_count && (has_changed(pairs[i].body_a) || has_changed(pairs[i].body_b)));
    if is_active && atomicExchange(is_marked, 1u) == 0u {
        atomicAdd(&atomic_block_marks.count, 1u);
    }
}

// One workgroup. Only active pairs become constraints, so those fit in as many blocks as are marked,
// from the first on. The first block always runs, as thread 0 has duties of its own.
@compute @workgroup_size(WORKGROUP)
fn list_blocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let is_running = !atomic_halted();
    let marked_count = max(atomicLoad(&atomic_block_marks.count), 1u);
    if is_running && lane == 0u {
        atomicStore(&atomic_active_blocks.count, 0u);
    }
    storageBarrier();
    let shift = block_shift();
    for (var block = lane; is_running && block <= most_items() >> shift; block += WORKGROUP) {
        if atomicExchange(&atomic_block_marks.is_marked[block], 0u) != 0u || block < marked_count {
            atomic_active_blocks.blocks[atomicAdd(&atomic_active_blocks.count, 1u)] = block;
        }
    }
    storageBarrier();
    if is_running && lane == 0u {
        atomic_active_blocks.shift = shift;
        atomicStore(&atomic_block_marks.count, 0u);
        let item_count = atomicLoad(&atomic_active_blocks.count) << shift;
        atomicStore(&atomic_status.active_item_count, select(0u, item_count, item_count < most_items() / 2u));
    }
}

@compute @workgroup_size(1)
fn set_dispatch() {
    if status.halted != 0u {
        return;
    }
    let is_sparse = status.active_item_count != 0u
        && (status.rebuild | params.settings_changed | status.any_attractor_moves) == 0u;
    atomic_active_blocks.is_sparse = u32(is_sparse);
    atomic_active_blocks.groups = vec3u(fold(select(most_items(), status.active_item_count, is_sparse)), 1u);
}

// The workgroup counts that give each item a thread, as `KernelStyle::fold` has them.
fn fold(items: u32) -> vec2u {
    let groups = (items + WORKGROUP - 1u) / WORKGROUP;
    if INTERLEAVED_ROWS > 0u {
        return vec2u((groups + INTERLEAVED_ROWS - 1u) / max(INTERLEAVED_ROWS, 1u), min(INTERLEAVED_ROWS, groups));
    }
    return select(vec2u(ROW_GROUPS, (groups + ROW_GROUPS - 1u) / ROW_GROUPS), vec2u(groups, 1u), groups <= MAX_GROUPS);
}
