// Finds each link's constraint, and how far its bodies are split.

#import solver/mass_splitting

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, link_count()) {
        return;
    }
    let pair = status.pair_count - link_count() + i;
    var low = status.contact_count;
    var high = status.constraint_count;
    while low < high {
        let middle = (low + high) / 2u;
        low = select(low, middle + 1u, constraint_pairs[middle] < pair);
        high = select(middle, high, constraint_pairs[middle] < pair);
    }
    let a = solver_bodies[links[i].body_a];
    let b = solver_bodies[links[i].body_b];
    let loads = vec2u(a.share_sum, b.share_sum);
    let shares = vec2u(mass_share(a.mass, b.mass, 1u), mass_share(b.mass, a.mass, 1u));
    let is_solved = low < status.constraint_count && constraint_pairs[low] == pair;
    link_constraints[i] = LinkConstraint(select(NONE, low, is_solved), u32(all(loads <= shares)), vec2f(loads) / vec2f(shares));
}
