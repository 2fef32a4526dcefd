// A scan or a sort cuts its list into pieces that are worked on side by side.

struct Piece {
    start: u32,
    end: u32,
}

// The broadphase's lists are empty in a step that keeps its pairs.
fn list_length() -> u32 {
    switch call.list {
        case COLLIDER_LIST: { return select(0u, params.collider_count, rebuilding()); }
        case ENTRY_LIST: { return select(0u, status.entry_count, rebuilding()); }
        case SIDE_LIST: { return select(0u, 2u * status.new_pair_count, rebuilding()); }
        case PARTING_LIST: { return select(0u, status.pair_count + status.new_pair_count, rebuilding()); }
        case EVENT_LIST: { return select(0u, status.pair_count + params.body_count, status.halted == 0u); }
        case INDEX_LIST: { return select(0u, params.collider_count, status.halted == 0u); }
        default: { return select(0u, 5u * status.pair_count, status.halted == 0u); }
    }
}

fn piece_at(index: u32) -> Piece {
    let count = list_length();
    let size = (count + call.pieces - 1u) / call.pieces;
    return Piece(min(index * size, count), min((index + 1u) * size, count));
}

fn digit_of(key: u32) -> u32 {
    return (key >> (8u * call.round)) % RADIX;
}
