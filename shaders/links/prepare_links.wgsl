// Finds each link's constraint, and how far its bodies are split.

#import solver/mass_splitting

var<storage, read> links: array<Pair>;
var<storage, read> solved: array<u32>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read_write> hitches: array<Hitch>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, link_count()) {
        return;
    }
    let pair = status.pair_count - link_count() + i;
    var low = status.contact_count;
    var high = status.constraint_count;
    while low < high {
        let middle = (low + high) / 2u;
        low = select(low, middle + 1u, solved[middle] < pair);
        high = select(middle, high, solved[middle] < pair);
    }
    let a = mobilities[links[i].body_a];
    let b = mobilities[links[i].body_b];
    let loads = vec2u(a.load, b.load);
    let shares = vec2u(share_of(a.mass, b.mass, 1u), share_of(b.mass, a.mass, 1u));
    let is_solved = low < status.constraint_count && solved[low] == pair;
    hitches[i] = Hitch(select(NONE, low, is_solved), u32(all(loads <= shares)), vec2f(loads) / vec2f(shares));
}
