// Applies a batch of edits. The first edit of each body applies all of that body's, in order.
// An edit may read another body's state, which the host then keeps out of the batch.

#import common/world_bounds
#import solver/inertia

var<storage, read> edits: array<Edit>;
var<storage, read> new_bodies: array<Body>;
var<storage, read> new_colliders: array<Collider>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> forces: array<Forces>;
var<storage, read_write> colliders: array<Collider>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = thread(id);
    if first >= params.edit_count || atomic_halted() {
        return;
    }
    let body = edits[first].body;
    if first > 0u && edits[first - 1u].body == body {
        return;
    }
    var state = states[body];
    for (var i = first; i < params.edit_count && edits[i].body == body; i++) {
        apply(edits[i], &state);
    }
    state.flags |= DISTURBED;
    state.velocity = tamed(state.velocity, body);
    state.angular_velocity = tamed(state.angular_velocity, body);
    states[body] = state;
}

// What has overflowed stays finite until the step takes its body out.
fn tamed(speed: vec3f, body: u32) -> vec3f {
    return select(select(vec3f(2.0 * RUNAWAY), speed, is_tame(speed)), vec3f(), has(bodies[body].flags, LOST));
}

fn apply(edit: Edit, state: ptr<function, State>) {
    switch edit.kind {
        case SET_BODY: {
            set_body(edit.body, new_bodies[edit.payload], state);
        }
        case SET_COLLIDER: {
            colliders[edit.collider] = new_colliders[edit.payload];
            (*state).flags |= RESHAPED;
            atomicStore(&atomic_status.rebuild, 1u);
        }
        case SPAWN: {
            bodies[edit.body].flags &= ~LOST;
            *state = State();
            (*state).position = edit.first.xyz;
            (*state).rotation = edit.second;
            (*state).flags = RESHAPED | PLACED;
            if has(params.features, HAS_FORCES) {
                forces[edit.body] = Forces();
            }
            atomicStore(&atomic_status.rebuild, 1u);
        }
        case SET_POSITION, SET_ROTATION, SET_VELOCITY, SET_ANGULAR_VELOCITY: {
            set_state(edit, state);
        }
        case SET_CONSTANT_FORCE: {
            forces[edit.body].force = edit.first.xyz;
            forces[edit.body].relative_force = edit.second.xyz;
        }
        case SET_CONSTANT_TORQUE: {
            forces[edit.body].torque = edit.first.xyz;
            forces[edit.body].relative_torque = edit.second.xyz;
        }
        case PUSH: {
            push(edit, state);
        }
        case MOVE_TO: {
            move_to(edit.first.xyz, edit.second, bodies[edit.body].center, state);
        }
        case PLACE_UNDER, CARRY_POSITION, CARRY_ROTATION, CARRY_SCALE: {
            carry(edit, state);
        }
        default: {}
    }
}

fn forces_of(body: u32) -> Forces {
    if has(params.features, HAS_FORCES) {
        return forces[body];
    }
    return Forces();
}

fn set_state(edit: Edit, state: ptr<function, State>) {
    let own = forces_of(edit.body);
    if has((*state).flags, ARRIVING) {
        (*state).flags &= ~ARRIVING;
        (*state).velocity = own.carry_velocity;
        (*state).angular_velocity = own.carry_spin;
    }
    // A dynamic child's velocity is set whole, and a kinematic one's on top of its parent's.
    let carried = f32(!has(bodies[edit.body].flags, DYNAMIC));
    switch edit.kind {
        case SET_POSITION: { (*state).position = edit.first.xyz; }
        case SET_ROTATION: { (*state).rotation = edit.first; }
        case SET_VELOCITY: { (*state).velocity = edit.first.xyz + carried * own.carry_velocity; }
        default: { (*state).angular_velocity = edit.first.xyz + carried * own.carry_spin; }
    }
    if edit.kind == SET_POSITION || edit.kind == SET_ROTATION {
        (*state).flags |= RESHAPED | PLACED;
    }
}

fn set_body(i: u32, given: Body, state: ptr<function, State>) {
    let old = bodies[i];
    var body = given;
    body.flags = select(body.flags, lost_flags(body.flags), has(old.flags, LOST));
    let changed = old.flags ^ body.flags;
    bodies[i] = body;
    if has(changed, MEETING_FLAGS) {
        atomicStore(&atomic_status.rebuild, 1u);
    }
    if any(old.center != body.center) || parent_in(old.lineage) != parent_in(body.lineage) {
        (*state).flags |= RESHAPED;
    }
    if old.mass != body.mass || has(changed, DYNAMIC | KINEMATIC) {
        (*state).flags |= RESHAPED | REWEIGHED;
    }
    // A body that stops being dynamic, or becomes static, keeps only its parent's motion.
    if has(changed, DYNAMIC | KINEMATIC) {
        (*state).flags &= ~ARRIVING;
        if !has(body.flags, DYNAMIC) {
            (*state).velocity = forces_of(i).carry_velocity;
            (*state).angular_velocity = forces_of(i).carry_spin;
        }
    }
    if parent_in(old.lineage) != parent_in(body.lineage) && has(params.features, HAS_FORCES) {
        if has(old.flags & body.flags, DYNAMIC) {
            (*state).flags |= ADOPTED;
        } else {
            (*state).velocity -= forces[i].carry_velocity;
            (*state).angular_velocity -= forces[i].carry_spin;
        }
        forces[i].carry_velocity = vec3f();
        forces[i].carry_spin = vec3f();
    }
}

fn push(edit: Edit, state: ptr<function, State>) {
    let body = bodies[edit.body];
    let rotation = (*state).rotation;
    let amount = select(edit.first.xyz, rotate(rotation, edit.first.xyz), has(edit.payload, PUSH_LOCAL));
    var force = vec3f();
    var torque = vec3f();
    if !has(edit.payload, PUSH_TURNS) {
        force = amount * select(1.0, body.mass, has(edit.payload, PUSH_IGNORES_MASS));
        if has(edit.payload, PUSH_AT_POINT) {
            torque = cross((edit.second.xyz - (*state).position) - rotate(rotation, body.center), force);
        }
    } else if has(edit.payload, PUSH_IGNORES_MASS) {
        let axes = multiply(rotation, body.principal_axes);
        torque = rotate(axes, rotate(conjugate(axes), amount) / body.inverse_moments);
    } else {
        torque = amount;
    }
    if has(edit.payload, PUSH_AT_ONCE) {
        (*state).velocity += force * free_axes(body.flags, FROZEN_POSITION_SHIFT) / body.mass;
        (*state).angular_velocity += inverse_inertia(body, rotation) * torque;
    } else {
        forces[edit.body].step_force += force;
        forces[edit.body].step_torque += torque;
    }
}

fn move_to(position: vec3f, rotation: vec4f, center: vec3f, state: ptr<function, State>) {
    let travel = (position - (*state).position) + (rotate(rotation, center) - rotate((*state).rotation, center));
    (*state).velocity = travel / params.timestep;
    (*state).angular_velocity = angles_of(multiply(rotation, conjugate((*state).rotation))) / params.timestep;
    (*state).flags |= ARRIVING;
}

fn carry(edit: Edit, state: ptr<function, State>) {
    let leader = states[edit.payload];
    let offset = (*state).position - leader.position;
    var turn = vec4f(0.0, 0.0, 0.0, 1.0);
    switch edit.kind {
        case PLACE_UNDER: {
            turn = leader.rotation;
            (*state).position = leader.position + rotate(turn, (*state).position);
        }
        case CARRY_POSITION: {
            (*state).position = edit.first.xyz + offset;
        }
        case CARRY_ROTATION: {
            turn = multiply(edit.first, conjugate(leader.rotation));
            (*state).position = leader.position + rotate(turn, offset);
        }
        default: {
            let stretched = rotate(conjugate(leader.rotation), offset) * edit.first.xyz;
            (*state).position = leader.position + rotate(leader.rotation, stretched);
        }
    }
    (*state).rotation = normalize(multiply(turn, (*state).rotation));
    (*state).flags |= RESHAPED | PLACED;
}
