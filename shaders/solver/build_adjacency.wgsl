// Numbers the manifolds that have points and are awake, and lists them body by body. One scan between the two
// kernels does three jobs: for P pairs, `tallies` holds a flag for each pair, a flag for each of
// the 2 P sides, and then each side's share of its body's mass.

#import broadphase/manifold_slots
#import solver/mass_splitting

var<storage, read> pairs: array<Pair>;
var<storage, read> manifolds: array<Manifold>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> sides: array<Entry>;
var<storage, read> side_starts: array<u32>;
var<storage, read_write> tallies: array<u32>;
var<storage, read_write> solved: array<u32>;
var<storage, read_write> adjacent: array<u32>;
var<storage, read_write> neighbourhoods: array<Neighbourhood>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, status.pair_count) {
        return;
    }
    tallies[i] = u32(is_solved(i));
    count_side(2u * i);
    count_side(2u * i + 1u);
}

fn is_solved(pair: u32) -> bool {
    let asleep = has(params.features, HAS_SLEEP) && has(states[pairs[pair].body_a].flags | states[pairs[pair].body_b].flags, ASLEEP);
    return !asleep && (manifolds[slot_of(pair)].flags & (HAS_POINTS | ON_SEAM)) == HAS_POINTS;
}

fn count_side(i: u32) {
    let side = sides[i];
    var share = 0u;
    if side.key < params.body_count && is_solved(side.value / 2u) {
        let pair = pairs[side.value / 2u];
        let other = pair.body_a + pair.body_b - side.key;
        share = share_of(bodies[side.key].mass, select(FAR, bodies[other].mass, has(bodies[other].flags, DYNAMIC)), part_count(pair));
    }
    tallies[status.pair_count + i] = u32(share > 0u);
    tallies[3u * status.pair_count + i] = share;
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if atomic_halted() {
        return;
    }
    let p = atomicLoad(&atomic_status.pair_count);
    let constraint_count = tallies[p];
    if i == 0u {
        atomicStore(&atomic_status.constraint_count, constraint_count);
        atomicStore(&atomic_status.contact_count, tallies[p - link_count()]);
        atomicStore(&atomic_status.adjacent_count, tallies[3u * p] - constraint_count);
    }
    if i < p {
        if tallies[i + 1u] != tallies[i] {
            solved[tallies[i]] = i;
        }
        write_side(2u * i, p, constraint_count);
        write_side(2u * i + 1u, p, constraint_count);
    }
    if i < params.body_count {
        let start = side_starts[i];
        let end = side_starts[i + 1u];
        let first = tallies[p + start];
        let load = tallies[3u * p + end] - tallies[3u * p + start];
        neighbourhoods[i] = Neighbourhood(first - constraint_count, tallies[p + end] - first, load);
    }
}

fn write_side(i: u32, p: u32, constraint_count: u32) {
    let place = tallies[p + i];
    if tallies[p + i + 1u] != place {
        let side = sides[i].value;
        adjacent[place - constraint_count] = 2u * tallies[side / 2u] + side % 2u;
    }
}
