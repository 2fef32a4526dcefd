// Numbers the manifolds that have points and are awake, and lists them body by body. One scan between the two
// kernels does three jobs: for P pairs, `tallies` holds a flag for each pair, a flag for each of
// the 2 P sides, and then each side's share of its body's mass.

#import broadphase/manifold_slots
#import solver/mass_splitting

var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.pair_count) {
        return;
    }
    scan_counts[i] = u32(is_solved(i));
    count_side(2u * i);
    count_side(2u * i + 1u);
}

fn is_solved(pair: u32) -> bool {
    let asleep = has(params.features, FEATURE_SLEEP) && has(states[pairs[pair].body_a].flags | states[pairs[pair].body_b].flags, STATE_ASLEEP);
    return !asleep && (manifolds[slot_of(pair)].flags & (MANIFOLD_HAS_POINTS | MANIFOLD_GHOST)) == MANIFOLD_HAS_POINTS;
}

fn count_side(i: u32) {
    let side = body_pairs[i];
    var share = 0u;
    if side.key < params.body_count && is_solved(side.value / 2u) {
        let pair = pairs[side.value / 2u];
        let other = pair.body_a + pair.body_b - side.key;
        share = mass_share(bodies[side.key].mass, select(FAR, bodies[other].mass, has(bodies[other].flags, BODY_DYNAMIC)), part_count(pair));
    }
    scan_counts[status.pair_count + i] = u32(share > 0u);
    scan_counts[3u * status.pair_count + i] = share;
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() {
        return;
    }
    let p = atomicLoad(&atomic_status.pair_count);
    let constraint_count = scan_counts[p];
    if i == 0u {
        atomicStore(&atomic_status.constraint_count, constraint_count);
        atomicStore(&atomic_status.contact_count, scan_counts[p - link_count()]);
        atomicStore(&atomic_status.adjacent_count, scan_counts[3u * p] - constraint_count);
    }
    if i < p {
        if scan_counts[i + 1u] != scan_counts[i] {
            constraint_pairs[scan_counts[i]] = i;
        }
        write_side(2u * i, p, constraint_count);
        write_side(2u * i + 1u, p, constraint_count);
    }
    if i < params.body_count {
        let start = body_pair_offsets[i];
        let end = body_pair_offsets[i + 1u];
        let first = scan_counts[p + start];
        let load = scan_counts[3u * p + end] - scan_counts[3u * p + start];
        adjacency_ranges[i] = AdjacencyRange(first - constraint_count, scan_counts[p + end] - first, load);
    }
}

fn write_side(i: u32, p: u32, constraint_count: u32) {
    let place = scan_counts[p + i];
    if scan_counts[p + i + 1u] != place {
        let side = body_pairs[i].value;
        adjacency[place - constraint_count] = 2u * scan_counts[side / 2u] + side % 2u;
    }
}
