// Overlap queries: finds the colliders that each convex shape in `queries` overlaps.
//
// A query's results start at `match_offset` in `matches`: the number of overlaps, and then the
// first `match_capacity` colliders, padded with NONE. If there are more, the host asks again with a
// larger capacity. A thread tests at most MAX_CANDIDATES colliders. Beyond that it reports
// UNFINISHED in place of the number, and the host splits the query among subtrees of the BVH.

#import query/search

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), params.query_count) {
        return;
    }
    let query = queries[item_index(id)];
    var traversal = begin_query(query, 0.0);
    traversal.node = select(query.root_node, 0u, traversal.leaf_count == 0u);
    var count = 0u;
    var index = NONE;
    for (var tested = 0u; ; tested++) {
        index = next_collider(&traversal, query, 1.0);
        if index == NONE || tested == MAX_CANDIDATES {
            break;
        }
        let candidate = load_candidate(index, query);
        // A shape that is wholly inside a mesh intersects none of its triangles.
        if intersects_any_piece(candidate) || mesh_contains(candidate.collider, candidate.origin) {
            count++;
            if count <= query.match_capacity {
                matches[query.match_offset + count] = index;
            }
        }
    }
    for (var k = count + 1u; k <= query.match_capacity; k++) {
        matches[query.match_offset + k] = NONE;
    }
    matches[query.match_offset] = select(count, UNFINISHED, index != NONE || hit_driver_loop_limit());
}

// Whether GJK finds the query's shape to penetrate the collider, or for a mesh any of its
// triangles.
fn intersects_any_piece(candidate: Candidate) -> bool {
    var traversal = traverse_pieces(candidate.collider, candidate.origin, vec3f(), aabb_half_extents(candidate.shape));
    var intersects = false;
    while !intersects {
        let index = next_piece(&traversal, candidate.collider, 1.0, WHOLE_MESH);
        if index == NONE {
            break;
        }
        let piece = piece_shape(candidate.collider, index, candidate.origin);
        let separation = gjk_separation(candidate.shape, piece, initial_axis(candidate.shape, piece), 0.0, 0.0);
        intersects = separation.distance < 0.0;
    }
    return intersects;
}
