// Reduces the measured bodies, and their contacts and joints, to a few records for the host to add up.
//
// Each thread takes one share of the bodies, then of the pairs, then of the joints, into a record of its
// own. `combine_groups` then adds up each group of threads, into the records at the start of
// `metric_sums`. The order of every sum is fixed, so it has the same bits on every run.
//
// In a batch each world has as many groups, whose threads share each run of its slots.

#import broadphase/manifold_slots
#import common/activity
#import common/energy
#import links/joints/gap
#import narrowphase/separation

fn thread_count() -> u32 {
    return params.metric_group_count * METRIC_GROUP_SIZE;
}

fn threads_per_world() -> u32 {
    return thread_count() / params.world_count;
}

// The start (x) and the end (y) of a run of slots.
fn slot_run(index: u32) -> vec2u {
    return vec2u(slot_runs_at(2u * index), slot_runs_at(2u * index + 1u));
}

// The start and the end of a thread's share of these items.
fn share_of(thread: u32, items: vec2u) -> vec2u {
    let size = (items.y - items.x + threads_per_world() - 1u) / threads_per_world();
    return min(items.x + (thread % threads_per_world() + vec2u(0u, 1u)) * size, items.yy);
}

// The index of the first pair whose collider A is not below this one.
fn first_pair_from(collider: u32) -> u32 {
    var range = vec2u(0u, status.pair_count);
    while range.x < range.y {
        range = halved(range, pairs[(range.x + range.y) / 2u].a < collider);
    }
    return range.x;
}

fn involves_measured_body(a: u32, b: u32) -> bool {
    return (baselines[a].is_measured | baselines[b].is_measured) != 0u;
}

@compute @workgroup_size(WORKGROUP)
fn measure_bodies(@builtin(global_invocation_id) id: vec3u) {
    let thread = item_index(id);
    if is_idle(thread, thread_count()) {
        return;
    }
    enter_world(thread / threads_per_world());
    var sums = MetricSums();
    for (var run = world.body_runs; run < world.collider_runs; run++) {
        let share = share_of(thread, slot_run(run));
        for (var i = share.x; i < share.y; i++) {
            if involves_measured_body(i, i) && has(bodies[i].flags, BODY_DYNAMIC | BODY_KINEMATIC | BODY_LOST) {
                sums = combine(sums, measure_body(i));
            }
        }
    }
    metric_sums[params.metric_group_count + thread] = sums;
}

fn measure_body(i: u32) -> MetricSums {
    var origin = vec3f();
    var to_frame = vec4f(0.0, 0.0, 0.0, 1.0);
    if baselines[i].frame != NONE {
        origin = states[baselines[i].frame].position;
        to_frame = conjugate(states[baselines[i].frame].rotation);
    }
    let body = bodies[i];
    let state = states[i];
    let position = rotate(to_frame, state.position - origin);
    let moved = position - baselines[i].position;
    var sums = MetricSums();
    sums.awake = u32(!has(body.flags, BODY_LOST) && !is_asleep(state));
    sums.max_speed = length(state.velocity);
    sums.max_sink = max(-moved.y, 0.0);
    sums.max_drift = length(moved.xz);
    sums.max_tilt_chord = distance(rotate(to_frame, rotate(state.rotation, UP)), baselines[i].up);
    sums.max_coordinate = max3(abs(position));
    if has(body.flags, BODY_DYNAMIC) {
        let center = state.position + rotate(state.rotation, body.center_of_mass);
        sums.kinetic_energy = kinetic_energy(body, state);
        sums.potential_energy = -body.mass * body.gravity_scale * dot(world.gravity, center);
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP)
fn measure_contacts(@builtin(global_invocation_id) id: vec3u) {
    let thread = item_index(id);
    if is_idle(thread, thread_count()) {
        return;
    }
    var sums = metric_sums[params.metric_group_count + thread];
    enter_world(thread / threads_per_world());
    for (var run = world.collider_runs; run < world.joint_runs; run++) {
        let share = share_of(thread, vec2u(first_pair_from(slot_run(run).x), first_pair_from(slot_run(run).y)));
        for (var i = share.x; i < share.y; i++) {
            let pair = pairs[i];
            if !is_link(pair) && involves_measured_body(pair.body_a, pair.body_b) {
                sums.contacts += u32(part_number(pair) == 0u && has(flags_of_parts(i), MANIFOLD_TOUCHING));
                sums.max_penetration = max(sums.max_penetration, penetration(i));
            }
        }
    }
    metric_sums[params.metric_group_count + thread] = sums;
}

// The depth of pair i's deepest point at the current poses. A ghost contact has none, and neither has
// a body that was just put somewhere else.
fn penetration(i: u32) -> f32 {
    let pair = pairs[i];
    if (manifolds[manifold_slot(i)].flags & (MANIFOLD_HAS_POINTS | MANIFOLD_GHOST)) != MANIFOLD_HAS_POINTS
        || has(states[pair.body_a].flags | states[pair.body_b].flags, STATE_CONTACTS_STALE) {
        return 0.0;
    }
    let m = manifolds[manifold_slot(i)];
    return -min4(separations(m, pair_pose(m, pair), vec2f(colliders[pair.a].radius, colliders[pair.b].radius)));
}

@compute @workgroup_size(WORKGROUP)
fn measure_joints(@builtin(global_invocation_id) id: vec3u) {
    let thread = item_index(id);
    if is_idle(thread, thread_count()) {
        return;
    }
    var widest = 0.0;
    enter_world(thread / threads_per_world());
    for (var run = world.joint_runs; run < world.end_of_runs; run++) {
        let share = share_of(thread, slot_run(run));
        for (var i = share.x; i < share.y; i++) {
            let holds = joints[i].serial != 0u && joint_sims[i].serial == joints[i].serial && joint_sims[i].is_broken == 0u;
            if holds && involves_measured_body(joints[i].body_a, joints[i].body_b) {
                widest = max(widest, joint_gap(i));
            }
        }
    }
    metric_sums[params.metric_group_count + thread].max_joint_error = widest;
}

@compute @workgroup_size(WORKGROUP)
fn combine_groups(@builtin(global_invocation_id) id: vec3u) {
    let group = item_index(id);
    if is_idle(group, params.metric_group_count) {
        return;
    }
    var sums = MetricSums();
    for (var k = 0u; k < METRIC_GROUP_SIZE; k++) {
        sums = combine(sums, metric_sums[params.metric_group_count + group * METRIC_GROUP_SIZE + k]);
    }
    metric_sums[group] = sums;
}

fn combine(a: MetricSums, b: MetricSums) -> MetricSums {
    return MetricSums(
        a.awake + b.awake,
        a.contacts + b.contacts,
        a.kinetic_energy + b.kinetic_energy,
        a.potential_energy + b.potential_energy,
        max(a.max_speed, b.max_speed),
        max(a.max_sink, b.max_sink),
        max(a.max_drift, b.max_drift),
        max(a.max_tilt_chord, b.max_tilt_chord),
        max(a.max_penetration, b.max_penetration),
        max(a.max_joint_error, b.max_joint_error),
        max(a.max_coordinate, b.max_coordinate),
    );
}
