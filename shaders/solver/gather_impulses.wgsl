// Each body sums its constraints' pushes in a fixed order, with its true mass: u = v* + M⁻¹ Σ Jᵀ λ.

#import common/math

var<storage, read> neighbourhoods: array<Neighbourhood>;
var<storage, read> adjacent: array<u32>;
var<storage, read> pushes: array<Push>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read> unhindered: array<Velocity>;
var<storage, read> hubs: array<u32>;
var<storage, read_write> velocities: array<Velocity>;

struct Total {
    linear: vec3f,
    angular: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let body = thread(id);
    if idle(body, params.body_count) {
        return;
    }
    let list = neighbourhoods[body];
    if list.count > 0u && list.count <= HUB_DEGREE {
        apply(body, sum_pushes(list.first, list.first + list.count, 1u));
    }
}

fn sum_pushes(start: u32, end: u32, stride: u32) -> Total {
    var total = Total();
    for (var j = start; j < end; j += stride) {
        let side = adjacent[j];
        let sense = select(-1.0, 1.0, side % 2u == 1u);
        total.linear += sense * loose(pushes[side / 2u].linear);
        total.angular += sense * loose(pushes[side / 2u].angular[side % 2u]);
    }
    return total;
}

fn apply(body: u32, total: Total) {
    let m = mobilities[body];
    let free = unhindered[body];
    velocities[body].linear = free.linear + m.inverse_mass * total.linear;
    velocities[body].angular = free.angular + symmetric(m.diagonal, m.off_diagonal) * total.angular;
}

var<workgroup> totals: array<Total, HUB_DEGREE>;

// A workgroup for each body that touches very many, such as a deck full of crates.
@compute @workgroup_size(HUB_DEGREE)
fn hub(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x + group.y * ROW_GROUPS;
    if idle(index, status.hub_count) {
        return;
    }
    let body = hubs[index];
    let list = neighbourhoods[body];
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
