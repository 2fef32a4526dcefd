// Writes the step's events after those of `exit_events`: first at most one for each pair, and then
// at most two for each body (one for sleeping, waking or being lost, and one for entering or
// leaving the water).
//
// The kernels run as `count`, a prefix scan of `scan_counts`, and `write`, so the order of the
// events is the same on every run.

#import broadphase/manifold_slots
#import common/math
#import events/listeners

// The number of events of each pair, followed by that of each body. After the scan, their offsets.
var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, status.pair_count) {
        scan_counts[i] = u32(pair_event_kind(i) != NONE);
    }
    if !is_idle(i, params.body_count) {
        let changes = u32(has(states[i].flags, STATE_FELL_ASLEEP | STATE_WOKE | STATE_JUST_LOST))
            + u32(has(states[i].flags, STATE_ENTERED_WATER | STATE_LEFT_WATER));
        scan_counts[status.pair_count + i] =
            select(0u, changes, reports_events(i) && !has(bodies[i].flags, BODY_REMOVED));
    }
}

// The kind of event that pair i reports in this step, or NONE. It compares what has been reported
// (IN_COLLISION, IN_TRIGGER) with what holds in this step (TOUCHING, TRIGGER_OVERLAP).
//
// An exit comes before an enter. So a collider that changes between solid and trigger exits in one
// step, and enters in the next.
fn pair_event_kind(i: u32) -> u32 {
    let pair = pairs[i];
    if part_number(pair) != 0u || (!reports_events(pair.body_a) && !reports_events(pair.body_b)) {
        return NONE;
    }
    // A pair with a mesh has several parts, and the first reports for all of them.
    let flags = flags_of_parts(i);
    if is_link(pair) {
        let link_kind = select(EVENT_CONTROLLER_HIT, EVENT_JOINT_BREAK, pair.a >> LINK_SHIFT == LINK_JOINT);
        return select(NONE, link_kind, has(flags, MANIFOLD_LINK_EVENT));
    } else if has(flags, MANIFOLD_IN_COLLISION) && has(flags, MANIFOLD_TOUCHING) {
        // A sleeping contact reports no stay, except in the step in which it falls asleep.
        let state_flags = states[pair.body_a].flags | states[pair.body_b].flags;
        let was_asleep = (state_flags & (STATE_ASLEEP | STATE_FELL_ASLEEP)) == STATE_ASLEEP;
        return select(EVENT_COLLISION_STAY, NONE, was_asleep);
    } else if has(flags, MANIFOLD_IN_TRIGGER) && has(flags, MANIFOLD_TRIGGER_OVERLAP) {
        return EVENT_TRIGGER_STAY;
    } else if exit_kind(flags) != NONE {
        return exit_kind(flags);
    }
    let trigger_enter = select(NONE, EVENT_TRIGGER_ENTER, has(flags, MANIFOLD_TRIGGER_OVERLAP));
    return select(trigger_enter, EVENT_COLLISION_ENTER, has(flags, MANIFOLD_TOUCHING));
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() {
        return;
    }
    let pair_count = atomicLoad(&atomic_status.pair_count);
    let first = atomicLoad(&atomic_status.exit_event_count);
    if i == 0u {
        atomicStore(&atomic_status.event_count, first + scan_counts[pair_count + params.body_count]);
    }
    // Only a pair's first part is written, because its thread reads the others.
    if i < pair_count && part_number(pairs[i]) == 0u {
        write_pair_event(i, first + scan_counts[i]);
    }
    if i < params.body_count && scan_counts[pair_count + i + 1u] != scan_counts[pair_count + i] {
        // A body's first event is the first that applies of lost, sleep, wake and water. A second
        // is water.
        let flags = states[i].flags;
        let water_kind = select(EVENT_WATER_EXIT, EVENT_WATER_ENTER, has(flags, STATE_ENTERED_WATER));
        let sleep_kind = select(EVENT_WAKE, EVENT_SLEEP, has(flags, STATE_FELL_ASLEEP));
        var kind = select(water_kind, sleep_kind, has(flags, STATE_FELL_ASLEEP | STATE_WOKE));
        kind = select(kind, EVENT_LOST, has(flags, STATE_JUST_LOST));
        for (var k = scan_counts[pair_count + i]; k < scan_counts[pair_count + i + 1u]; k++) {
            events[first + k] = new_event(kind, Pair(NONE, NONE, i, NONE, 0u, 0u), 0u);
            kind = water_kind;
        }
    }
}

// Writes the event of pair i, if it has one, and records in its manifold what has been reported.
fn write_pair_event(i: u32, event_index: u32) {
    let pair = pairs[i];
    let kind = pair_event_kind(i);
    var flags = manifolds[manifold_slot(i)].flags;
    if kind == EVENT_COLLISION_ENTER || kind == EVENT_TRIGGER_ENTER {
        flags |= select(MANIFOLD_IN_TRIGGER, MANIFOLD_IN_COLLISION, kind == EVENT_COLLISION_ENTER)
            | select(MANIFOLD_EVENTS_SWAPPED, 0u, reports_events(pair.body_a));
    }
    if kind != NONE {
        var event = new_event(kind, pair, flags);
        if kind == EVENT_COLLISION_ENTER || kind == EVENT_COLLISION_STAY || kind == EVENT_CONTROLLER_HIT {
            let manifold = strongest_part(i);
            add_contact(&event, pair, manifold, select(1.0, -1.0, has(flags, MANIFOLD_EVENTS_SWAPPED)));
        }
        events[event_index] = event;
    }
    let has_ended = kind == EVENT_COLLISION_EXIT || kind == EVENT_TRIGGER_EXIT
        || !(reports_events(pair.body_a) || reports_events(pair.body_b));
    manifolds[manifold_slot(i)].flags = select(flags, flags & ~MANIFOLD_EVENT_STATE, has_ended);
}

// Of the pair whose parts start at index `first`, the touching manifold with the largest impulse.
// Its `total_impulse` is replaced with the sum over all touching parts.
fn strongest_part(first: u32) -> Manifold {
    var strongest = first;
    var max_impulse = -1.0;
    var total_impulse = 0.0;
    for (var i = first; i < first + part_count(pairs[first]); i++) {
        let impulse = select(
            -1.0,
            manifolds[manifold_slot(i)].total_impulse,
            has(manifolds[manifold_slot(i)].flags, MANIFOLD_TOUCHING),
        );
        strongest = select(strongest, i, impulse > max_impulse);
        max_impulse = max(max_impulse, impulse);
        total_impulse += max(impulse, 0.0);
    }
    var manifold = manifolds[manifold_slot(strongest)];
    manifold.total_impulse = total_impulse;
    return manifold;
}

// Fills in the event's normal, impulse, relative velocity and points. `order_sign` is −1 if the
// event names B first. The points are on A and move with it to the end of the step, when a
// speculative gap has closed.
fn add_contact(event: ptr<function, Event>, pair: Pair, manifold: Manifold, order_sign: f32) {
    // `states` still holds the velocities with which the step began.
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let center = body_deltas[pair.body_a].start_center
        + (body_deltas[pair.body_a].translation + manifold.arm_a);
    let bitangent = cross(manifold.normal, manifold.tangent);
    (*event).normal = order_sign * manifold.normal;
    (*event).impulse = manifold.total_impulse;
    (*event).relative_velocity = order_sign * ((b.velocity + cross(b.angular_velocity, manifold.arm_b))
        - (a.velocity + cross(a.angular_velocity, manifold.arm_a)));
    // point = friction centre + u · tangent + v · bitangent, for all four points at once.
    (*event).x = select(
        vec4f(FAR),
        center.x + (manifold.u * manifold.tangent.x + manifold.v * bitangent.x),
        manifold.separation < vec4f(FAR),
    );
    (*event).y = center.y + (manifold.u * manifold.tangent.y + manifold.v * bitangent.y);
    (*event).z = center.z + (manifold.u * manifold.tangent.z + manifold.v * bitangent.z);
}
