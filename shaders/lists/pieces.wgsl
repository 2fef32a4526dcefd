// A scan or a sort cuts its list into pieces that are worked on side by side.

struct Piece {
    start: u32,
    end: u32,
}

// The broadphase's lists are empty in a step that keeps its pairs.
fn list_length() -> u32 {
    switch dispatch.list {
        case LIST_COLLIDERS: { return select(0u, params.collider_count, rebuilding()); }
        case LIST_STRIP_ENTRIES: { return select(0u, status.entry_count, rebuilding()); }
        case LIST_BODY_PAIRS: { return select(0u, 2u * status.new_pair_count, rebuilding()); }
        case LIST_EXIT_EVENTS: { return select(0u, status.pair_count + status.new_pair_count, rebuilding()); }
        case LIST_EVENTS: { return select(0u, status.pair_count + params.body_count, status.halted == 0u); }
        case LIST_BVH_LEAVES: { return select(0u, params.collider_count, status.halted == 0u); }
        default: { return select(0u, 5u * status.pair_count, status.halted == 0u); }
    }
}

fn piece_at(index: u32) -> Piece {
    let count = list_length();
    let size = (count + dispatch.chunk_count - 1u) / dispatch.chunk_count;
    return Piece(min(index * size, count), min((index + 1u) * size, count));
}

fn digit_of(key: u32) -> u32 {
    return (key >> (8u * dispatch.iteration)) % RADIX;
}
