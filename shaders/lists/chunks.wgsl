// What the prefix scan and the radix sort share. Both cut their list into `dispatch.chunk_count`
// contiguous chunks, at most RADIX of them, and work on the chunks in parallel.

// The items from `start` up to, but not including, `end`.
struct Chunk {
    start: u32,
    end: u32,
}

// The length of the list that `dispatch.list` names. Counts stay on the device, so the host cannot
// pass it in. Every list is empty in a halted step, and the broadphase's are in a step that keeps
// its pairs.
fn list_length() -> u32 {
    switch dispatch.list {
        case LIST_COLLIDERS: { return select(0u, params.collider_count, rebuilding()); }
        case LIST_STRIP_COUNTS: { return select(0u, 2u * params.collider_count, rebuilding()); }
        case LIST_FOUND_PAIRS: { return select(0u, status.new_pair_count, rebuilding()); }
        case LIST_ATTRACTORS: { return select(0u, params.attractor_count, status.halted == 0u); }
        case LIST_STRIP_ENTRIES: { return select(0u, status.entry_count, rebuilding()); }
        case LIST_BODY_PAIRS: { return select(0u, 2u * status.new_pair_count, rebuilding()); }
        case LIST_EXIT_EVENTS: { return select(0u, status.pair_count + status.new_pair_count, rebuilding()); }
        case LIST_EVENTS: { return select(0u, status.pair_count + params.body_count, status.halted == 0u); }
        case LIST_PAIRS: { return select(0u, status.pair_count, status.halted == 0u); }
        case LIST_BVH_LEAVES: { return select(0u, params.collider_count, status.halted == 0u); }
        case LIST_HARD_ITEMS: {
            let has_items = status.hard_iterations != 0u && status.halted == 0u;
            return select(0u, status.constraint_count + params.body_count, has_items);
        }
        // LIST_ADJACENCY, for which `solver/build_adjacency` writes six counts a pair.
        default: { return select(0u, 6u * status.pair_count, status.halted == 0u && status.adjacency_is_stale != 0u); }
    }
}

// All chunks have the same size, except that the last ones may be short or empty.
fn chunk_at(index: u32) -> Chunk {
    let count = list_length();
    let size = (count + dispatch.chunk_count - 1u) / dispatch.chunk_count;
    return Chunk(min(index * size, count), min((index + 1u) * size, count));
}

// The byte of the key that this round of the radix sort orders by. Round 0 takes the lowest.
fn digit_of(key: u32) -> u32 {
    return (key >> (8u * dispatch.iteration)) % RADIX;
}
