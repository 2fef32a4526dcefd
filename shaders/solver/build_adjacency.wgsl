// Numbers the constraints to solve in this step, and lists them body by body for `gather_impulses`.
//
// A pair becomes a constraint if it is awake and its manifold has points. Each pair has two sides,
// one for each body. `body_pairs` lists the sides sorted by body: the key is the body, and the
// value is 2 · pair for side A or 2 · pair + 1 for side B. `adjacency` gets the same list, with
// only the solved pairs, and with constraint indices in place of pair indices.
//
// The kernel `check` finds the solved pairs. If they are those of the last step, the lists are kept.
// Otherwise the kernel `count` fills `scan_counts`, one exclusive prefix sum runs over all of it,
// and the kernel `write` reads the sums. For P pairs, `scan_counts` has three sections:
//
//     [0, P)       1 for each pair that is solved
//     [P, 3 P)     1 for each entry of `body_pairs` that is solved and has a dynamic body
//     [3 P, 5 P)   each such entry's share of its body's mass

#import broadphase/manifold_slots
#import solver/mass_splitting

var<storage, read_write> scan_counts: array<u32>;
// 1 for each pair that is a constraint.
var<storage, read_write> solved_pairs: array<u32>;

// Invocation i handles both pair i and body i.
@compute @workgroup_size(WORKGROUP)
fn check(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if atomic_halted() {
        return;
    }
    if i < params.body_count && adjacency_ranges[i].hard_iterations != 0u {
        adjacency_ranges[i].hard_iterations = 0u;
    }
    var is_stale = i == 0u && atomicLoad(&atomic_status.rebuild) != 0u;
    if i < atomicLoad(&atomic_status.pair_count) {
        let solved = u32(is_solved(i));
        if solved != solved_pairs[i] {
            solved_pairs[i] = solved;
            is_stale = true;
        }
    }
    // Loading first spares most invocations a contended write.
    if is_stale && atomicLoad(&atomic_status.adjacency_is_stale) == 0u {
        atomicStore(&atomic_status.adjacency_is_stale, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.pair_count) || status.adjacency_is_stale == 0u {
        return;
    }
    scan_counts[i] = solved_pairs[i];
    count_side(2u * i);
    count_side(2u * i + 1u);
}

// Whether the pair becomes a constraint in this step.
fn is_solved(pair: u32) -> bool {
    let asleep = has(params.features, FEATURE_SLEEP)
        && has(states[pairs[pair].body_a].flags | states[pairs[pair].body_b].flags, STATE_ASLEEP);
    return !asleep
        && (manifolds[manifold_slot(pair)].flags & (MANIFOLD_HAS_POINTS | MANIFOLD_GHOST)) == MANIFOLD_HAS_POINTS;
}

// Fills the second and third sections of `scan_counts` for one entry of `body_pairs`.
fn count_side(entry: u32) {
    let side = body_pairs[entry];
    var share = 0u;
    // The side of a body that is not dynamic has a key beyond the last body.
    if side.key < params.body_count && solved_pairs[side.value / 2u] != 0u {
        let pair = pairs[side.value / 2u];
        let other_body = pair.body_a + pair.body_b - side.key;
        share = mass_share(
            bodies[side.key].mass,
            select(FAR, bodies[other_body].mass, has(bodies[other_body].flags, BODY_DYNAMIC)),
            part_count(pair),
        );
    }
    scan_counts[status.pair_count + entry] = u32(share > 0u);
    scan_counts[3u * status.pair_count + entry] = share;
}

// Invocation i handles pair i, entries 2 i and 2 i + 1 of `body_pairs`, and body i. An item was
// counted if the prefix sum changes across it.
@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() || atomicLoad(&atomic_status.adjacency_is_stale) == 0u {
        return;
    }
    let pair_count = atomicLoad(&atomic_status.pair_count);
    let constraint_count = scan_counts[pair_count];
    if i == 0u {
        atomicStore(&atomic_status.constraint_count, constraint_count);
        // The links are the last pairs in the list, so all constraints before them are contacts.
        atomicStore(&atomic_status.contact_count, scan_counts[pair_count - link_count()]);
        atomicStore(&atomic_status.adjacent_count, scan_counts[3u * pair_count] - constraint_count);
    }
    if i < pair_count {
        if scan_counts[i + 1u] != scan_counts[i] {
            constraint_pairs[scan_counts[i]] = i;
        }
        write_side(2u * i, pair_count, constraint_count);
        write_side(2u * i + 1u, pair_count, constraint_count);
    }
    if i < params.body_count {
        let start = body_pair_offsets[i];
        let end = body_pair_offsets[i + 1u];
        let first = scan_counts[pair_count + start];
        let share_sum = scan_counts[3u * pair_count + end] - scan_counts[3u * pair_count + start];
        adjacency_ranges[i] =
            AdjacencyRange(first - constraint_count, scan_counts[pair_count + end] - first, share_sum, 0u);
    }
}

// Copies one entry of `body_pairs` to `adjacency`, if it was counted. The sums of the second
// section start from the total of the first, which is `constraint_count`.
fn write_side(entry: u32, pair_count: u32, constraint_count: u32) {
    let prefix_sum = scan_counts[pair_count + entry];
    if scan_counts[pair_count + entry + 1u] != prefix_sum {
        let side = body_pairs[entry].value;
        adjacency[prefix_sum - constraint_count] = 2u * scan_counts[side / 2u] + side % 2u;
    }
}
