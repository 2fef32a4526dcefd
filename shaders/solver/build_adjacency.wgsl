// Numbers the constraints to solve in this step, and lists them body by body for `gather_impulses`.
//
// A pair becomes a constraint if it is awake and its manifold has points. Each pair has two sides,
// one for each body. `body_pairs` lists the sides sorted by body: the key is the body, and the
// value is 2 · pair for side A or 2 · pair + 1 for side B. `adjacency` gets the same list, with
// only the solved pairs, and with constraint indices in place of pair indices.
//
// The constraints come in three ranges, each in the order of the pairs: the contacts with one point,
// the other contacts, and the links.
//
// The kernel `check` finds the solved pairs. If they are those of the last step, the lists are kept.
// Otherwise the kernel `count` fills `scan_counts`, one exclusive prefix sum runs over all of it,
// and the kernel `write` reads the sums. For P pairs, `scan_counts` has four sections:
//
//     [0, P)       1 for each pair that is solved and has one point
//     [P, 2 P)     1 for each other pair that is solved
//     [2 P, 4 P)   1 for each entry of `body_pairs` that is solved and has a dynamic body
//     [4 P, 6 P)   each such entry's share of its body's mass

#import broadphase/manifold_slots
#import common/math
#import solver/mass_splitting

var<storage, read_write> scan_counts: array<u32>;
// One of these three kinds for each pair.
var<storage, read_write> solved_pairs: array<u32>;

const UNSOLVED = 0u;
const ONE_POINT = 1u;
const GENERAL = 2u;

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
        var kind = UNSOLVED;
        if is_solved(i) {
            kind = select(GENERAL, ONE_POINT, is_one_point(manifolds[manifold_slot(i)].built_separation));
        }
        if kind != solved_pairs[i] {
            solved_pairs[i] = kind;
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
    scan_counts[i] = u32(solved_pairs[i] == ONE_POINT);
    scan_counts[status.pair_count + i] = u32(solved_pairs[i] == GENERAL);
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

// Fills the last two sections of `scan_counts` for one entry of `body_pairs`.
fn count_side(entry: u32) {
    let side = body_pairs[entry];
    var share = 0u;
    // The side of a body that is not dynamic has a key beyond the last body.
    if side.key < params.body_count && solved_pairs[side.value / 2u] != UNSOLVED {
        let pair = pairs[side.value / 2u];
        let other_body = pair.body_a + pair.body_b - side.key;
        share = mass_share(
            bodies[side.key].mass,
            select(FAR, bodies[other_body].mass, has(bodies[other_body].flags, BODY_DYNAMIC)),
            part_count(pair),
        );
    }
    scan_counts[2u * status.pair_count + entry] = u32(share > 0u);
    scan_counts[4u * status.pair_count + entry] = share;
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
    let constraint_count = scan_counts[2u * pair_count];
    if i == 0u {
        atomicStore(&atomic_status.constraint_count, constraint_count);
        atomicStore(&atomic_status.one_point_count, scan_counts[pair_count]);
        // The links are the last pairs in the list, so all constraints before them are contacts.
        atomicStore(&atomic_status.contact_count, scan_counts[2u * pair_count - link_count()]);
        atomicStore(&atomic_status.adjacent_count, scan_counts[4u * pair_count] - constraint_count);
    }
    if i < pair_count {
        if solved_pairs[i] != UNSOLVED {
            constraint_pairs[constraint_of(i, pair_count)] = i;
        }
        write_side(2u * i, pair_count, constraint_count);
        write_side(2u * i + 1u, pair_count, constraint_count);
    }
    if i < params.body_count {
        let start = 2u * pair_count + body_pair_offsets[i];
        let end = 2u * pair_count + body_pair_offsets[i + 1u];
        let first = scan_counts[start];
        let share_sum = scan_counts[2u * pair_count + end] - scan_counts[2u * pair_count + start];
        adjacency_ranges[i] = AdjacencyRange(first - constraint_count, scan_counts[end] - first, share_sum, 0u);
    }
}

fn constraint_of(solved_pair: u32, pair_count: u32) -> u32 {
    return scan_counts[select(pair_count, 0u, solved_pairs[solved_pair] == ONE_POINT) + solved_pair];
}

// Copies one entry of `body_pairs` to `adjacency`, if it was counted. The sums of its section start
// from the total of the first two, which is `constraint_count`.
fn write_side(entry: u32, pair_count: u32, constraint_count: u32) {
    let prefix_sum = scan_counts[2u * pair_count + entry];
    if scan_counts[2u * pair_count + entry + 1u] != prefix_sum {
        let side = body_pairs[entry].value;
        adjacency[prefix_sum - constraint_count] = 2u * constraint_of(side / 2u, pair_count) + side % 2u;
    }
}
