// Writes the step's events: at most one for each pair, and then at most two for each body.
// A scan runs between the two kernels.

#import broadphase/manifold_slots
#import common/math
#import events/listeners

var<storage, read> pairs: array<Pair>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> progress: array<Progress>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> tallies: array<u32>;
var<storage, read_write> events: array<Event>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !idle(i, status.pair_count) {
        tallies[i] = u32(pair_event(i) != NONE);
    }
    if !idle(i, params.body_count) {
        let changes = u32(has(states[i].flags, DOZED | WOKE | JUST_LOST)) + u32(has(states[i].flags, ENTERED_WATER | LEFT_WATER));
        tallies[status.pair_count + i] = select(0u, changes, listens(i) && !has(bodies[i].flags, REMOVED));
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
        return select(NONE, select(CONTROLLER_HIT, JOINT_BREAK, pair.a >> LINK_SHIFT == JOINT_LINK), has(flags, HAS_NEWS));
    } else if has(flags, IN_COLLISION) && has(flags, TOUCHING) {
        let paused = ((states[pair.body_a].flags | states[pair.body_b].flags) & (ASLEEP | DOZED)) == ASLEEP;
        return select(COLLISION_STAY, NONE, paused);
    } else if has(flags, IN_TRIGGER) && has(flags, TRIGGERED) {
        return TRIGGER_STAY;
    } else if exit_of(flags) != NONE {
        return exit_of(flags);
    }
    return select(select(NONE, TRIGGER_ENTER, has(flags, TRIGGERED)), COLLISION_ENTER, has(flags, TOUCHING));
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if atomic_halted() {
        return;
    }
    let pair_count = atomicLoad(&atomic_status.pair_count);
    let first = atomicLoad(&atomic_status.parted_count);
    if i == 0u {
        atomicStore(&atomic_status.event_count, first + tallies[pair_count + params.body_count]);
    }
    if i < pair_count {
        write_pair(i, first + tallies[i]);
    }
    if i < params.body_count && tallies[pair_count + i + 1u] != tallies[pair_count + i] {
        let flags = states[i].flags;
        let of_water = select(WATER_EXIT, WATER_ENTER, has(flags, ENTERED_WATER));
        var kind = select(of_water, select(WAKE, SLEEP, has(flags, DOZED)), has(flags, DOZED | WOKE));
        kind = select(kind, LOSS, has(flags, JUST_LOST));
        for (var k = tallies[pair_count + i]; k < tallies[pair_count + i + 1u]; k++) {
            events[first + k] = event_of(kind, Pair(NONE, NONE, i, NONE, 0u, 0u), 0u);
            kind = of_water;
        }
    }
}

fn write_pair(i: u32, place: u32) {
    let pair = pairs[i];
    let kind = pair_event(i);
    var flags = manifolds[slot_of(i)].flags;
    if kind == COLLISION_ENTER || kind == TRIGGER_ENTER {
        flags |= select(IN_TRIGGER, IN_COLLISION, kind == COLLISION_ENTER) | select(SEEN_FROM_B, 0u, listens(pair.body_a));
    }
    if kind != NONE {
        var event = event_of(kind, pair, flags);
        if kind == COLLISION_ENTER || kind == COLLISION_STAY || kind == CONTROLLER_HIT {
            describe(&event, pair, hardest_part(i), select(1.0, -1.0, has(flags, SEEN_FROM_B)));
        }
        events[place] = event;
    }
    let over = kind == COLLISION_EXIT || kind == TRIGGER_EXIT || !(listens(pair.body_a) || listens(pair.body_b));
    manifolds[slot_of(i)].flags = select(flags, flags & ~REPORTED, over);
}

// With the impulse of all the parts.
fn hardest_part(first: u32) -> Manifold {
    var hardest = first;
    var most = -1.0;
    var total = 0.0;
    for (var i = first; i < first + part_count(pairs[first]); i++) {
        let impulse = select(-1.0, manifolds[slot_of(i)].total_impulse, has(manifolds[slot_of(i)].flags, TOUCHING));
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
    let center = progress[pair.body_a].start + (progress[pair.body_a].translation + m.arm_a);
    let bitangent = cross(m.normal, m.tangent);
    (*event).normal = sense * m.normal;
    (*event).impulse = m.total_impulse;
    (*event).relative_velocity = sense * ((b.velocity + cross(b.angular_velocity, m.arm_b)) - (a.velocity + cross(a.angular_velocity, m.arm_a)));
    (*event).x = select(vec4f(FAR), center.x + (m.u * m.tangent.x + m.v * bitangent.x), m.separation < vec4f(FAR));
    (*event).y = center.y + (m.u * m.tangent.y + m.v * bitangent.y);
    (*event).z = center.z + (m.u * m.tangent.z + m.v * bitangent.z);
}
