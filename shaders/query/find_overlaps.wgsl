// Counts the colliders that each shape overlaps, and lists as many as it has room for.

#import query/search

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), params.query_count) {
        return;
    }
    let query = queries[item_index(id)];
    var walk = colliders_near(query, 0.0);
    walk.node = select(query.root_node, 0u, walk.leaves == 0u);
    var count = 0u;
    var index = NONE;
    for (var tried = 0u; ; tried++) {
        index = next_collider(&walk, query, 1.0);
        if index == NONE || tried == MAX_CANDIDATES {
            break;
        }
        let met = encounter(index, query);
        if cuts_a_piece(met) || encloses(met.collider, met.origin) {
            count++;
            if count <= query.match_capacity {
                matches[query.match_offset + count] = index;
            }
        }
    }
    for (var k = count + 1u; k <= query.match_capacity; k++) {
        matches[query.match_offset + k] = NONE;
    }
    matches[query.match_offset] = select(count, UNFINISHED, index != NONE || were_loops_cut());
}

fn cuts_a_piece(met: Encounter) -> bool {
    var walk = pieces_near(met.collider, met.origin, vec3f(), extent_of(met.solid));
    var cuts = false;
    while !cuts {
        let index = next_piece(&walk, met.collider, 1.0, WHOLE);
        if index == NONE {
            break;
        }
        let piece = piece_of(met.collider, index, met.origin);
        cuts = gap_between(met.solid, piece, first_guess(met.solid, piece), 0.0, 0.0).width < 0.0;
    }
    return cuts;
}
