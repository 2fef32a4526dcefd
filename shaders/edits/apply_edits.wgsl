// Applies a batch of edits. The first edit of each body applies all of that body's, in order.
// An edit may read another body's state, which the host then keeps out of the batch.

#import common/world_bounds
#import solver/inertia

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = item_index(id);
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
    state.flags |= STATE_EDITED;
    state.velocity = tamed(state.velocity, body);
    state.angular_velocity = tamed(state.angular_velocity, body);
    states[body] = state;
}

// What has overflowed stays finite until the step takes its body out.
fn tamed(speed: vec3f, body: u32) -> vec3f {
    return select(select(vec3f(2.0 * RUNAWAY_SPEED), speed, is_bounded(speed)), vec3f(), has(bodies[body].flags, BODY_LOST));
}

fn apply(edit: Edit, state: ptr<function, State>) {
    switch edit.kind {
        case EDIT_SET_BODY: {
            set_body(edit.body, new_bodies[edit.payload], state);
        }
        case EDIT_SET_COLLIDER: {
            colliders[edit.collider] = new_colliders[edit.payload];
            (*state).flags |= STATE_CONTACTS_STALE;
            atomicStore(&atomic_status.rebuild, 1u);
        }
        case EDIT_SPAWN: {
            bodies[edit.body].flags &= ~BODY_LOST;
            *state = State();
            (*state).position = edit.first.xyz;
            (*state).rotation = edit.second;
            (*state).flags = STATE_CONTACTS_STALE | STATE_TELEPORTED;
            if has(params.features, FEATURE_FORCES) {
                forces[edit.body] = Forces();
            }
            atomicStore(&atomic_status.rebuild, 1u);
        }
        case EDIT_SET_POSITION, EDIT_SET_ROTATION, EDIT_SET_VELOCITY, EDIT_SET_ANGULAR_VELOCITY: {
            set_state(edit, state);
        }
        case EDIT_SET_CONSTANT_FORCE: {
            forces[edit.body].force = edit.first.xyz;
            forces[edit.body].relative_force = edit.second.xyz;
        }
        case EDIT_SET_CONSTANT_TORQUE: {
            forces[edit.body].torque = edit.first.xyz;
            forces[edit.body].relative_torque = edit.second.xyz;
        }
        case EDIT_ADD_FORCE: {
            push(edit, state);
        }
        case EDIT_MOVE_TO: {
            move_to(edit.first.xyz, edit.second, bodies[edit.body].center, state);
        }
        case EDIT_LOCAL_TO_WORLD, EDIT_FOLLOW_POSITION, EDIT_FOLLOW_ROTATION, EDIT_FOLLOW_SCALE: {
            carry(edit, state);
        }
        default: {}
    }
}

fn forces_of(body: u32) -> Forces {
    if has(params.features, FEATURE_FORCES) {
        return forces[body];
    }
    return Forces();
}

fn set_state(edit: Edit, state: ptr<function, State>) {
    let own = forces_of(edit.body);
    if has((*state).flags, STATE_HAS_TARGET) {
        (*state).flags &= ~STATE_HAS_TARGET;
        (*state).velocity = own.inherited_velocity;
        (*state).angular_velocity = own.inherited_angular_velocity;
    }
    // A dynamic child's velocity is set whole, and a kinematic one's on top of its parent's.
    let carried = f32(!has(bodies[edit.body].flags, BODY_DYNAMIC));
    switch edit.kind {
        case EDIT_SET_POSITION: { (*state).position = edit.first.xyz; }
        case EDIT_SET_ROTATION: { (*state).rotation = edit.first; }
        case EDIT_SET_VELOCITY: { (*state).velocity = edit.first.xyz + carried * own.inherited_velocity; }
        default: { (*state).angular_velocity = edit.first.xyz + carried * own.inherited_angular_velocity; }
    }
    if edit.kind == EDIT_SET_POSITION || edit.kind == EDIT_SET_ROTATION {
        (*state).flags |= STATE_CONTACTS_STALE | STATE_TELEPORTED;
    }
}

fn set_body(i: u32, given: Body, state: ptr<function, State>) {
    let old = bodies[i];
    var body = given;
    body.flags = select(body.flags, lost_flags(body.flags), has(old.flags, BODY_LOST));
    let changed = old.flags ^ body.flags;
    bodies[i] = body;
    if has(changed, BODY_FILTER) {
        atomicStore(&atomic_status.rebuild, 1u);
    }
    if any(old.center != body.center) || parent_in(old.hierarchy) != parent_in(body.hierarchy) {
        (*state).flags |= STATE_CONTACTS_STALE;
    }
    if old.mass != body.mass || has(changed, BODY_DYNAMIC | BODY_KINEMATIC) {
        (*state).flags |= STATE_CONTACTS_STALE | STATE_MASS_CHANGED;
    }
    // A body that stops being dynamic, or becomes static, keeps only its parent's motion.
    if has(changed, BODY_DYNAMIC | BODY_KINEMATIC) {
        (*state).flags &= ~STATE_HAS_TARGET;
        if !has(body.flags, BODY_DYNAMIC) {
            (*state).velocity = forces_of(i).inherited_velocity;
            (*state).angular_velocity = forces_of(i).inherited_angular_velocity;
        }
    }
    if parent_in(old.hierarchy) != parent_in(body.hierarchy) && has(params.features, FEATURE_FORCES) {
        if has(old.flags & body.flags, BODY_DYNAMIC) {
            (*state).flags |= STATE_REPARENTED;
        } else {
            (*state).velocity -= forces[i].inherited_velocity;
            (*state).angular_velocity -= forces[i].inherited_angular_velocity;
        }
        forces[i].inherited_velocity = vec3f();
        forces[i].inherited_angular_velocity = vec3f();
    }
}

fn push(edit: Edit, state: ptr<function, State>) {
    let body = bodies[edit.body];
    let rotation = (*state).rotation;
    let amount = select(edit.first.xyz, rotate(rotation, edit.first.xyz), has(edit.payload, FORCE_LOCAL));
    var force = vec3f();
    var torque = vec3f();
    if !has(edit.payload, FORCE_TORQUE) {
        force = amount * select(1.0, body.mass, has(edit.payload, FORCE_IGNORES_MASS));
        if has(edit.payload, FORCE_AT_POINT) {
            torque = cross((edit.second.xyz - (*state).position) - rotate(rotation, body.center), force);
        }
    } else if has(edit.payload, FORCE_IGNORES_MASS) {
        let axes = multiply(rotation, body.principal_axes);
        torque = rotate(axes, rotate(conjugate(axes), amount) / body.inverse_moments);
    } else {
        torque = amount;
    }
    if has(edit.payload, FORCE_IMPULSE) {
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
    (*state).angular_velocity = angles_from_quat(multiply(rotation, conjugate((*state).rotation))) / params.timestep;
    (*state).flags |= STATE_HAS_TARGET;
}

fn carry(edit: Edit, state: ptr<function, State>) {
    let leader = states[edit.payload];
    let offset = (*state).position - leader.position;
    var turn = vec4f(0.0, 0.0, 0.0, 1.0);
    switch edit.kind {
        case EDIT_LOCAL_TO_WORLD: {
            turn = leader.rotation;
            (*state).position = leader.position + rotate(turn, (*state).position);
        }
        case EDIT_FOLLOW_POSITION: {
            (*state).position = edit.first.xyz + offset;
        }
        case EDIT_FOLLOW_ROTATION: {
            turn = multiply(edit.first, conjugate(leader.rotation));
            (*state).position = leader.position + rotate(turn, offset);
        }
        default: {
            let stretched = rotate(conjugate(leader.rotation), offset) * edit.first.xyz;
            (*state).position = leader.position + rotate(leader.rotation, stretched);
        }
    }
    (*state).rotation = normalize(multiply(turn, (*state).rotation));
    (*state).flags |= STATE_CONTACTS_STALE | STATE_TELEPORTED;
}
