// Finds each link's index among this step's constraints, and its mass splitting factors.

#import solver/mass_splitting

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, link_count()) {
        return;
    }
    // Binary search for the link's pair. `constraint_pairs` is sorted, so links follow contacts.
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
    let share_sums = vec2u(a.share_sum, b.share_sum);
    let shares = vec2u(mass_share(a.mass, b.mass, 1u), mass_share(b.mass, a.mass, 1u));
    let is_solved = low < status.constraint_count && constraint_pairs[low] == pair;
    let constraint = select(NONE, low, is_solved);
    let is_isolated = u32(all(share_sums <= shares));
    let split_factors = vec2f(share_sums) / vec2f(shares);
    link_constraints[i] = LinkConstraint(constraint, is_isolated, split_factors);
}
