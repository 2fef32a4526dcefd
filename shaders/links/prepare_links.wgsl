// Finds each link's index among this step's constraints, its mass splitting factors, and a joint's
// demand for effort.

#import common/math
#import links/joints/gap
#import solver/effort
#import solver/mass_splitting

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, link_count()) {
        return;
    }
    // Binary search for the link's pair. In `constraint_pairs` the links are sorted, and follow all contacts.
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
    link_constraints[i] = LinkConstraint(constraint, is_isolated, split_factors, params.iterations, 0u);
    if is_solved && i < params.joint_count && has(params.features, FEATURE_ADAPTIVE_EFFORT) {
        // A slack chain can snap taut within a step, too fast for its load to give notice.
        var excess = crushing_ratio(a, b, shares) / URGENT_MASS_RATIO;
        if joint_sims[i].serial == joints[i].serial {
            let errors = joint_errors(i, a, split_factors.x) + joint_errors(i, b, split_factors.y);
            let size = shorter_length(joints[i].body_a, joints[i].body_b);
            excess = max(excess, max(errors.x / (JOINT_GAP_FRACTION * size), errors.y / JOINT_BEND));
            link_constraints[i].is_nearly_closed = u32(max(joint_gap(i) / size, joint_bend(i)) < NEARLY_CLOSED);
        }
        // A joint that gives is plain to see, however its island moves.
        contact_constraints[constraint].demand = pack_demand(excess, excess);
    }
}

// One body's part of the gap (x) and the bend (y) at which joint i would carry the last step's load,
// with the fewest iterations. As for a contact, that is σ K λ / b, where σ / b is the same for both.
fn joint_errors(i: u32, body: SolverBody, split_factor: f32) -> vec2f {
    let inverse_inertia = symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal);
    let torque = joint_sims[i].torque;
    let accelerations = vec2f(
        length(inverse_mass_of(body) * joint_sims[i].force),
        dot(torque, inverse_inertia * torque) / max(length(torque), 1e-18),
    );
    return accelerations * (split_factor * params.substep * softness_of(params.iterations) / PUSH_OUT_RATE);
}
