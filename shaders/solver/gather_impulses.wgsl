// The second half of a Jacobi iteration: each body sums the impulses of its constraints.
//
//     v = v* + M⁻¹ Σ Jᵀ λ
//
// v* is the free velocity, which the body would have without constraints, and M is its true mass,
// not the split one. Each body reads its own adjacency list in a fixed order, so the sum needs no
// atomics and has the same bits on every run.

#import common/math
#import common/world_bounds
#import solver/effort
#import solver/unfused_items

// The bodies that have more than `HUB_DEGREE` pairs.
var<storage, read> hubs: array<u32>;

// A total impulse on one body. The angular part is about its centre of mass.
struct ImpulseSum {
    linear: vec3f,
    angular: vec3f,
}

// One invocation for each body. Bodies with many constraints are left to `gather_hub`.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first_hard = status.hard_contact_count + status.hard_link_count;
    let body = iteration_item(unfused_body(active_index(id)), params.body_count, first_hard, status.hard_body_count);
    if body == NONE || has(solver_bodies[body].flags, BODY_IN_SMALL_ISLAND) {
        return;
    }
    let range = adjacency_ranges[body];
    if is_iterating(body, range) && range.count > 0u && range.count <= HUB_DEGREE {
        apply_impulse_sum(body, sum_impulses(range.first, range.first + range.count, 1u));
    }
}

// Whether a body's island takes part in this iteration.
fn is_iterating(body: u32, range: AdjacencyRange) -> bool {
    // The test depends on the thread, as in `active_index`.
    if body < select(0u, params.body_count, dispatch.world_needs != 0u)
        && !has(world_of(body).features, dispatch.world_needs) {
        return false;
    }
    return dispatch.is_extra == 0u || dispatch.iteration < range.hard_iterations;
}

// Sums every `stride`-th entry of `adjacency` from `start` to `end`. An entry is 2 · constraint
// for body A, which gets the opposite impulse, or 2 · constraint + 1 for body B.
fn sum_impulses(start: u32, end: u32, stride: u32) -> ImpulseSum {
    var total = ImpulseSum();
    for (var j = start; j < end; j += stride) {
        let side = adjacency[j];
        let side_sign = select(-1.0, 1.0, side % 2u == 1u);
        total.linear += side_sign * unpack_vec3(world_impulses[side / 2u].linear);
        total.angular += side_sign * unpack_vec3(world_impulses[side / 2u].angular[side % 2u]);
    }
    return total;
}

fn apply_impulse_sum(body: u32, total: ImpulseSum) {
    let velocity = solved_velocity(solver_bodies[body], free_velocities[body], total);
    velocities[body].linear = velocity.linear;
    velocities[body].angular = velocity.angular;
    if velocity.overflowed != 0u {
        velocities[body].overflowed = 1u;
    }
}

fn solved_velocity(body: SolverBody, free: Velocity, total: ImpulseSum) -> Velocity {
    let linear = free.linear + inverse_mass_of(body) * total.linear;
    let angular =
        free.angular + symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal) * total.angular;
    if is_bounded(linear) && is_bounded(angular) {
        return Velocity(linear, 0u, angular, 0u);
    }
    // The body is lost. Stop it, before the next iteration passes the overflow to its neighbours.
    return Velocity(vec3f(), 1u, vec3f(), 0u);
}

var<workgroup> partial_sums: array<ImpulseSum, HUB_DEGREE>;

// One workgroup for each hub, such as a deck full of crates. Each lane sums a part of the list,
// and a tree reduction adds up the parts.
@compute @workgroup_size(HUB_DEGREE)
fn gather_hub(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x + group.y * ROW_GROUPS;
    if is_idle(index, status.hub_count) {
        return;
    }
    let body = hubs[index];
    let range = adjacency_ranges[body];
    let count = select(0u, range.count, is_iterating(body, range));
    partial_sums[lane] = sum_impulses(range.first + lane, range.first + count, HUB_DEGREE);
    for (var width = HUB_DEGREE / 2u; width > 0u; width /= 2u) {
        workgroupBarrier();
        if lane < width {
            partial_sums[lane].linear += partial_sums[lane + width].linear;
            partial_sums[lane].angular += partial_sums[lane + width].angular;
        }
    }
    // If few of the hub's pairs are constraints in this step, `main` handles it.
    if lane == 0u && count > HUB_DEGREE {
        apply_impulse_sum(body, partial_sums[0]);
    }
}
