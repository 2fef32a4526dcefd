// Writes the step's events: at most one for each pair, and then at most two for each body.
// A scan runs between the two kernels.

#import broadphase/manifold_slots
#import common/math
#import events/listeners

var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, status.pair_count) {
        scan_counts[i] = u32(pair_event(i) != NONE);
    }
    if !is_idle(i, params.body_count) {
        let changes = u32(has(states[i].flags, STATE_FELL_ASLEEP | STATE_WOKE | STATE_JUST_LOST)) + u32(has(states[i].flags, STATE_ENTERED_WATER | STATE_LEFT_WATER));
        scan_counts[status.pair_count + i] = select(0u, changes, listens(i) && !has(bodies[i].flags, BODY_REMOVED));
    }
}

// A collider that turns from solid to trigger, or back, exits in one step and enters in the next.
fn pair_event(i: u32) -> u32 {
    let pair = pairs[i];
    if part_number(pair) != 0u || (!listens(pair.body_a) && !listens(pair.body_b)) {
        return NONE;
    }
    var flags = 0u;
    for (var k = 0u; k < part_count(pair); k++) {
        flags |= manifolds[slot_of(i + k)].flags;
    }
    if is_link(pair) {
        return select(NONE, select(EVENT_CONTROLLER_HIT, EVENT_JOINT_BREAK, pair.a >> LINK_SHIFT == LINK_JOINT), has(flags, MANIFOLD_LINK_EVENT));
    } else if has(flags, MANIFOLD_IN_COLLISION) && has(flags, MANIFOLD_TOUCHING) {
        let paused = ((states[pair.body_a].flags | states[pair.body_b].flags) & (STATE_ASLEEP | STATE_FELL_ASLEEP)) == STATE_ASLEEP;
        return select(EVENT_COLLISION_STAY, NONE, paused);
    } else if has(flags, MANIFOLD_IN_TRIGGER) && has(flags, MANIFOLD_TRIGGER_OVERLAP) {
        return EVENT_TRIGGER_STAY;
    } else if exit_of(flags) != NONE {
        return exit_of(flags);
    }
    return select(select(NONE, EVENT_TRIGGER_ENTER, has(flags, MANIFOLD_TRIGGER_OVERLAP)), EVENT_COLLISION_ENTER, has(flags, MANIFOLD_TOUCHING));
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
    if i < pair_count {
        write_pair(i, first + scan_counts[i]);
    }
    if i < params.body_count && scan_counts[pair_count + i + 1u] != scan_counts[pair_count + i] {
        let flags = states[i].flags;
        let of_water = select(EVENT_WATER_EXIT, EVENT_WATER_ENTER, has(flags, STATE_ENTERED_WATER));
        var kind = select(of_water, select(EVENT_WAKE, EVENT_SLEEP, has(flags, STATE_FELL_ASLEEP)), has(flags, STATE_FELL_ASLEEP | STATE_WOKE));
        kind = select(kind, EVENT_LOST, has(flags, STATE_JUST_LOST));
        for (var k = scan_counts[pair_count + i]; k < scan_counts[pair_count + i + 1u]; k++) {
            events[first + k] = event_of(kind, Pair(NONE, NONE, i, NONE, 0u, 0u), 0u);
            kind = of_water;
        }
    }
}

fn write_pair(i: u32, place: u32) {
    let pair = pairs[i];
    let kind = pair_event(i);
    var flags = manifolds[slot_of(i)].flags;
    if kind == EVENT_COLLISION_ENTER || kind == EVENT_TRIGGER_ENTER {
        flags |= select(MANIFOLD_IN_TRIGGER, MANIFOLD_IN_COLLISION, kind == EVENT_COLLISION_ENTER) | select(MANIFOLD_EVENTS_SWAPPED, 0u, listens(pair.body_a));
    }
    if kind != NONE {
        var event = event_of(kind, pair, flags);
        if kind == EVENT_COLLISION_ENTER || kind == EVENT_COLLISION_STAY || kind == EVENT_CONTROLLER_HIT {
            describe(&event, pair, hardest_part(i), select(1.0, -1.0, has(flags, MANIFOLD_EVENTS_SWAPPED)));
        }
        events[place] = event;
    }
    let over = kind == EVENT_COLLISION_EXIT || kind == EVENT_TRIGGER_EXIT || !(listens(pair.body_a) || listens(pair.body_b));
    manifolds[slot_of(i)].flags = select(flags, flags & ~MANIFOLD_EVENT_STATE, over);
}

// With the impulse of all the parts.
fn hardest_part(first: u32) -> Manifold {
    var hardest = first;
    var most = -1.0;
    var total = 0.0;
    for (var i = first; i < first + part_count(pairs[first]); i++) {
        let impulse = select(-1.0, manifolds[slot_of(i)].total_impulse, has(manifolds[slot_of(i)].flags, MANIFOLD_TOUCHING));
        hardest = select(hardest, i, impulse > most);
        most = max(most, impulse);
        total += max(impulse, 0.0);
    }
    var m = manifolds[slot_of(hardest)];
    m.total_impulse = total;
    return m;
}

// The points are on A, which by the step's end has closed the gap.
fn describe(event: ptr<function, Event>, pair: Pair, m: Manifold, sense: f32) {
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let center = body_deltas[pair.body_a].start_center + (body_deltas[pair.body_a].translation + m.arm_a);
    let bitangent = cross(m.normal, m.tangent);
    (*event).normal = sense * m.normal;
    (*event).impulse = m.total_impulse;
    (*event).relative_velocity = sense * ((b.velocity + cross(b.angular_velocity, m.arm_b)) - (a.velocity + cross(a.angular_velocity, m.arm_a)));
    (*event).x = select(vec4f(FAR), center.x + (m.u * m.tangent.x + m.v * bitangent.x), m.separation < vec4f(FAR));
    (*event).y = center.y + (m.u * m.tangent.y + m.v * bitangent.y);
    (*event).z = center.z + (m.u * m.tangent.z + m.v * bitangent.z);
}
