// Each body sums its constraints' pushes in a fixed order, with its true mass: u = v* + M⁻¹ Σ Jᵀ λ.

#import common/math

var<storage, read> hubs: array<u32>;

struct Total {
    linear: vec3f,
    angular: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let body = item_index(id);
    if is_idle(body, params.body_count) {
        return;
    }
    let list = adjacency_ranges[body];
    if list.count > 0u && list.count <= HUB_DEGREE {
        apply(body, sum_pushes(list.first, list.first + list.count, 1u));
    }
}

fn sum_pushes(start: u32, end: u32, stride: u32) -> Total {
    var total = Total();
    for (var j = start; j < end; j += stride) {
        let side = adjacency[j];
        let sense = select(-1.0, 1.0, side % 2u == 1u);
        total.linear += sense * unpack_vec3(world_impulses[side / 2u].linear);
        total.angular += sense * unpack_vec3(world_impulses[side / 2u].angular[side % 2u]);
    }
    return total;
}

fn apply(body: u32, total: Total) {
    let m = solver_bodies[body];
    let free = free_velocities[body];
    velocities[body].linear = free.linear + m.inverse_mass * total.linear;
    velocities[body].angular = free.angular + symmetric(m.inverse_inertia_diagonal, m.inverse_inertia_off_diagonal) * total.angular;
}

var<workgroup> totals: array<Total, HUB_DEGREE>;

// A workgroup for each body that touches very many, such as a deck full of crates.
@compute @workgroup_size(HUB_DEGREE)
fn gather_hub(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x + group.y * ROW_GROUPS;
    if is_idle(index, status.hub_count) {
        return;
    }
    let body = hubs[index];
    let list = adjacency_ranges[body];
    totals[lane] = sum_pushes(list.first + lane, list.first + list.count, HUB_DEGREE);
    for (var width = HUB_DEGREE / 2u; width > 0u; width /= 2u) {
        workgroupBarrier();
        if lane < width {
            totals[lane].linear += totals[lane + width].linear;
            totals[lane].angular += totals[lane + width].angular;
        }
    }
    if lane == 0u && list.count > HUB_DEGREE {
        apply(body, totals[0]);
    }
}
