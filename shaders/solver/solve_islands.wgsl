// Runs all substeps of the small islands, which `pack_islands.wgsl` has packed into workgroups.
//
// The equations and their order are those of the separate passes, whose functions it calls. But a
// barrier takes the place of each dispatch, and the iterations touch no storage buffer: a contact
// stays in its lane's registers, and velocities and impulses pass through workgroup memory.
//
// Each lane works for up to one body and up to one contact, which need not be related.

#import_functions forces/integrate_velocities
#import_functions solver/gather_impulses
#import_functions solver/integrate_positions
#import_functions solver/solve_contacts

var<storage, read> body_lanes: array<u32>;
// The inverse of `body_lanes`. A lane with no body holds garbage.
var<storage, read_write> lane_bodies: array<u32>;

// The velocity of each lane's body. One more, which stays zero, stands for all that are not dynamic.
var<workgroup> lane_velocities: array<Velocity, ISLAND_LANES + 1u>;
// The impulse of each contact on each of its dynamic bodies. A body's are consecutive, and in the
// order of its adjacency list, from its `first_sides` on.
var<workgroup> side_impulses: array<ImpulseSum, 2u * ISLAND_LANES>;
var<workgroup> first_sides: array<u32, ISLAND_LANES>;
var<workgroup> lane_contacts: array<u32, ISLAND_LANES>;
var<workgroup> side_count: atomic<u32>;
var<workgroup> contact_count: atomic<u32>;
// The iterations of the workgroup's hardest island. The copy is for `workgroupUniformLoad`.
var<workgroup> most_iterations: atomic<u32>;
var<workgroup> group_iterations: u32;

// One of a contact's two bodies, as indices into workgroup memory.
struct ContactEnd {
    lane: u32,
    // NONE for a body that is not dynamic.
    side: u32,
}

@compute @workgroup_size(WORKGROUP)
fn list_bodies(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if !is_idle(i, params.body_count) && body_lanes[i] != NONE {
        lane_bodies[body_lanes[i]] = i;
    }
}

@compute @workgroup_size(ISLAND_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group_index = group.x + group.y * ROW_GROUPS;
    if is_idle(group_index, status.island_group_count) {
        return;
    }
    if lane == 0u {
        atomicStore(&side_count, 0u);
        atomicStore(&contact_count, 0u);
        atomicStore(&most_iterations, 0u);
        lane_velocities[ISLAND_LANES] = Velocity();
    }
    workgroupBarrier();

    let body = body_in_lane(group_index * ISLAND_LANES + lane);
    var range = AdjacencyRange();
    if body != NONE {
        range = claim_lanes(body, lane);
    }
    workgroupBarrier();

    let has_contact = lane < atomicLoad(&contact_count);
    var contact = ContactConstraint();
    var ends = array<ContactEnd, 2>();
    var bias = ContactBias();
    var latest = ContactImpulse();
    if has_contact {
        let index = lane_contacts[lane];
        contact = contact_constraints[index];
        ends = array(find_end(contact.body_a, 2u * index), find_end(contact.body_b, 2u * index + 1u));
        latest = contact_impulses[2u * index];
        share_impulse(contact, ends, latest);
    }
    if lane == 0u {
        group_iterations = atomicLoad(&most_iterations);
    }
    let iterations = workgroupUniformLoad(&group_iterations);

    // The warm start.
    if range.count > 0u {
        velocities[body] = solved_velocity(solver_bodies[body], free_velocities[body], sum_sides(range));
    }
    for (var substep = 0u; substep < params.substeps; substep++) {
        var solver_body = SolverBody();
        var free = Velocity();
        if body != NONE {
            integrate_velocity(body, substep, vec3f());
        }
        if range.count > 0u {
            solver_body = solver_bodies[body];
            free = free_velocities[body];
            lane_velocities[lane] = velocities[body];
        }
        // The biases read the `body_deltas` that other lanes have written.
        storageBarrier();
        workgroupBarrier();
        if has_contact {
            bias = next_bias(contact, bias, latest, lane_velocities[ends[0].lane], lane_velocities[ends[1].lane], substep);
        }
        storageBarrier();

        var older = latest;
        for (var k = 0u; k < iterations; k++) {
            if k < contact.iterations {
                let chebyshev = chebyshev_at(k);
                let start = extrapolate(contact, latest, older, chebyshev.x);
                older = latest;
                latest = iterate(contact, bias, start, lane_velocities[ends[0].lane], lane_velocities[ends[1].lane], chebyshev.y);
                share_impulse(contact, ends, latest);
            }
            workgroupBarrier();
            if k < range.hard_iterations {
                let velocity = solved_velocity(solver_body, free, sum_sides(range));
                lane_velocities[lane].linear = velocity.linear;
                lane_velocities[lane].angular = velocity.angular;
                if velocity.overflowed != 0u {
                    lane_velocities[lane].overflowed = 1u;
                }
            }
            workgroupBarrier();
        }

        if range.count > 0u {
            velocities[body] = lane_velocities[lane];
        }
        if body != NONE {
            integrate_position(body);
        }
    }

    if has_contact {
        contact_biases[lane_contacts[lane]] = bias;
        contact_impulses[2u * lane_contacts[lane]] = latest;
    }
    if body != NONE {
        solver_bodies[body].flags &= ~BODY_IN_SMALL_ISLAND;
    }
}

// The body in this lane of all workgroups, or NONE.
fn body_in_lane(lane: u32) -> u32 {
    let body = lane_bodies[lane];
    return select(NONE, body, body < params.body_count && body_lanes[body] == lane);
}

// Reserves the body's range of `side_impulses`, and returns it with the iterations that the body
// runs. Also gives a lane to each contact in which the body is A, or in which A is not dynamic.
fn claim_lanes(body: u32, lane: u32) -> AdjacencyRange {
    let range = adjacency_ranges[body];
    if range.count == 0u {
        return AdjacencyRange();
    }
    for (var j = range.first; j < range.first + range.count; j++) {
        let side = adjacency[j];
        if side % 2u == 0u || body_lanes[contact_constraints[side / 2u].body_a] == NONE {
            lane_contacts[atomicAdd(&contact_count, 1u)] = side / 2u;
        }
    }
    let first = atomicAdd(&side_count, range.count);
    let iterations = max(range.hard_iterations, params.iterations);
    first_sides[lane] = first;
    atomicMax(&most_iterations, iterations);
    return AdjacencyRange(first, range.count, 0u, iterations);
}

// `side` is the contact's entry in the body's adjacency list.
fn find_end(body: u32, side: u32) -> ContactEnd {
    if body_lanes[body] == NONE {
        return ContactEnd(ISLAND_LANES, NONE);
    }
    let lane = body_lanes[body] % ISLAND_LANES;
    let first = adjacency_ranges[body].first;
    var position = 0u;
    while position < MAX_SMALL_DEGREE && adjacency[first + position] != side {
        position++;
    }
    return ContactEnd(lane, first_sides[lane] + position);
}

// B gets the contact's impulse, and A the opposite.
fn share_impulse(contact: ContactConstraint, ends: array<ContactEnd, 2>, impulse: ContactImpulse) {
    let world = contact_world_impulse(contact, impulse);
    if ends[0].side != NONE {
        side_impulses[ends[0].side] = ImpulseSum(-unpack_vec3(world.linear), -unpack_vec3(world.angular[0]));
    }
    if ends[1].side != NONE {
        side_impulses[ends[1].side] = ImpulseSum(unpack_vec3(world.linear), unpack_vec3(world.angular[1]));
    }
}

fn sum_sides(range: AdjacencyRange) -> ImpulseSum {
    var total = ImpulseSum();
    for (var j = range.first; j < range.first + range.count; j++) {
        total.linear += side_impulses[j].linear;
        total.angular += side_impulses[j].angular;
    }
    return total;
}

// The momentum μ (x) and the gain α (y) of an iteration, as `chebyshev` in `schedule.rs` has them.
fn chebyshev_at(iteration: u32) -> vec2f {
    let k = f32(iteration);
    return max(vec2f(2.0 * k - 1.0, 8.0 * k + 4.0) / (2.0 * k + 3.0), vec2f());
}
