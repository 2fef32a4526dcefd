// Applies a batch of the user's edits to bodies and colliders. `EditKind` describes each kind.
//
// The batch is sorted by body. There is a thread for each edit, but only that of a body's first
// edit works: it applies all of that body's edits, in order. An edit may read another body's state,
// and the host then keeps that body's own edits out of the batch.

#import common/activity
#import common/world_bounds
#import solver/inertia

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = item_index(id);
    if first >= params.edit_count || atomic_halted() {
        return;
    }
    let body = edits[first].body;
    if body == NONE || (first > 0u && edits[first - 1u].body == body) {
        return;
    }
    var state = states[body];
    if !is_active(bodies[body].flags, state) {
        // The body may be in no active block.
        atomicStore(&atomic_status.active_item_count, 0u);
    }
    for (var i = first; i < params.edit_count && edits[i].body == body; i++) {
        apply_edit(edits[i], &state);
    }
    state.flags |= STATE_EDITED;
    state.velocity = sanitize_velocity(state.velocity, body);
    state.angular_velocity = sanitize_velocity(state.angular_velocity, body);
    states[body] = state;
}

// Replaces a velocity that has overflowed with a finite one above RUNAWAY_SPEED, so that no NaN
// spreads before the next step marks the body as lost. A lost body has no velocity.
fn sanitize_velocity(velocity: vec3f, body: u32) -> vec3f {
    let finite = select(vec3f(2.0 * RUNAWAY_SPEED), velocity, is_bounded(velocity));
    return select(finite, vec3f(), has(bodies[body].flags, BODY_LOST));
}

// Applies one edit. `state` is the thread's copy of the body's state, which `main` writes back.
fn apply_edit(edit: Edit, state: ptr<function, State>) {
    switch edit.kind {
        case EDIT_SET_BODY: {
            set_body(edit.body, new_bodies[edit.payload], state);
            // Its mass may have changed, and with it the shares.
            atomicStore(&atomic_status.adjacency_is_stale, 1u);
        }
        case EDIT_SET_MASS: {
            bodies[edit.body].inverse_moments = edit.first.xyz;
            bodies[edit.body].principal_axes = edit.second;
            if bodies[edit.body].mass != edit.first.w {
                bodies[edit.body].mass = edit.first.w;
                (*state).flags |= STATE_CONTACTS_STALE | STATE_MASS_CHANGED;
            }
            atomicStore(&atomic_status.adjacency_is_stale, 1u);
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
            add_force(edit, state);
        }
        case EDIT_MOVE_TO: {
            move_to(edit.first.xyz, edit.second, bodies[edit.body].center_of_mass, state);
        }
        case EDIT_LOCAL_TO_WORLD, EDIT_FOLLOW_POSITION, EDIT_FOLLOW_ROTATION, EDIT_FOLLOW_SCALE: {
            follow_ancestor(edit, state);
        }
        case EDIT_STAND_UPRIGHT: {
            if is_tilted((*state).rotation) {
                (*state).rotation = without_tilt((*state).rotation);
                (*state).flags |= STATE_CONTACTS_STALE | STATE_TELEPORTED;
            }
        }
        case EDIT_FOLLOW_UPRIGHT: {
            let rotation = states[edit.payload].rotation;
            if is_tilted(rotation) {
                var follow = edit;
                follow.kind = EDIT_FOLLOW_ROTATION;
                follow.first = without_tilt(rotation);
                follow_ancestor(follow, state);
            }
        }
        default: {}
    }
}

// Whether the rotation tilts the Y axis by more than a milliradian: x² + z² = sin²(tilt / 2).
fn is_tilted(rotation: vec4f) -> bool {
    return dot(rotation.xz, rotation.xz) > 2.5e-7;
}

// The rotation's twist about Y. A body that is upside down has none that is well defined.
fn without_tilt(rotation: vec4f) -> vec4f {
    let twist = vec4f(0.0, rotation.y, 0.0, rotation.w);
    return normalize(select(vec4f(0.0, 0.0, 0.0, 1.0), twist, dot(twist, twist) > 1e-4));
}

// The body's `Forces`, or zeros in a world that has no such buffer.
fn forces_of(body: u32) -> Forces {
    if has(params.features, FEATURE_FORCES) {
        return forces[body];
    }
    return Forces();
}

// Sets the position, the rotation or one of the velocities. Any of these cancels a kinematic
// target.
fn set_state(edit: Edit, state: ptr<function, State>) {
    let body_forces = forces_of(edit.body);
    if has((*state).flags, STATE_HAS_TARGET) {
        (*state).flags &= ~STATE_HAS_TARGET;
        (*state).velocity = body_forces.inherited_velocity;
        (*state).angular_velocity = body_forces.inherited_angular_velocity;
    }
    // A dynamic child is given its world velocity. A kinematic child's is added to what it
    // inherits.
    let inherited_weight = f32(!has(bodies[edit.body].flags, BODY_DYNAMIC));
    switch edit.kind {
        case EDIT_SET_POSITION: { (*state).position = edit.first.xyz; }
        case EDIT_SET_ROTATION: { (*state).rotation = edit.first; }
        case EDIT_SET_VELOCITY: {
            (*state).velocity = edit.first.xyz + inherited_weight * body_forces.inherited_velocity;
        }
        default: {
            (*state).angular_velocity =
                edit.first.xyz + inherited_weight * body_forces.inherited_angular_velocity;
        }
    }
    if edit.kind == EDIT_SET_POSITION || edit.kind == EDIT_SET_ROTATION {
        (*state).flags |= STATE_CONTACTS_STALE | STATE_TELEPORTED;
    }
}

// Replaces the record of body i, and invalidates what depended on the old one. A lost body stays
// lost.
fn set_body(i: u32, new_body: Body, state: ptr<function, State>) {
    let old = bodies[i];
    var body = new_body;
    if has(old.flags, BODY_LOST) {
        (*state).still_steps = body.flags;
        body.flags = lost_flags(body.flags);
    }
    let changed = old.flags ^ body.flags;
    bodies[i] = body;
    if has(changed, BODY_FILTER) {
        atomicStore(&atomic_status.rebuild, 1u);
    }
    if any(old.center_of_mass != body.center_of_mass) || hierarchy_parent(old.hierarchy) != hierarchy_parent(body.hierarchy) {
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
    // With a new parent, a dynamic body keeps its world velocity. Any other loses what it
    // inherited.
    if hierarchy_parent(old.hierarchy) != hierarchy_parent(body.hierarchy)
        && has(params.features, FEATURE_FORCES) {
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

// Adds the force, torque or impulse in `edit.first`, as the `ForceFlags` in the payload direct. For
// FORCE_AT_POINT, `edit.second` is the point in the world.
fn add_force(edit: Edit, state: ptr<function, State>) {
    let body = bodies[edit.body];
    let rotation = (*state).rotation;
    let vector = select(edit.first.xyz, rotate(rotation, edit.first.xyz), has(edit.payload, FORCE_LOCAL));
    var force = vec3f();
    var torque = vec3f();
    if !has(edit.payload, FORCE_TORQUE) {
        force = vector * select(1.0, body.mass, has(edit.payload, FORCE_IGNORES_MASS));
        if has(edit.payload, FORCE_AT_POINT) {
            torque = cross((edit.second.xyz - (*state).position) - rotate(rotation, body.center_of_mass), force);
        }
    } else if has(edit.payload, FORCE_IGNORES_MASS) {
        // The vector is an angular acceleration α, so τ = I α, with I diagonal in the principal
        // axes.
        let axes = multiply(rotation, body.principal_axes);
        torque = rotate(axes, rotate(conjugate(axes), vector) / body.inverse_moments);
    } else {
        torque = vector;
    }
    if has(edit.payload, FORCE_IMPULSE) {
        (*state).velocity += force * free_axes(body.flags, FROZEN_POSITION_SHIFT) / body.mass;
        (*state).angular_velocity += inverse_inertia(body, rotation) * torque;
    } else {
        forces[edit.body].step_force += force;
        forces[edit.body].step_torque += torque;
    }
}

// Sets a kinematic target: gives the body the velocities that take it to this pose in one step.
// `center` is its centre of mass, in its own frame.
fn move_to(position: vec3f, rotation: vec4f, center: vec3f, state: ptr<function, State>) {
    let translation = (position - (*state).position)
        + (rotate(rotation, center) - rotate((*state).rotation, center));
    (*state).velocity = translation / params.timestep;
    (*state).angular_velocity =
        angles_from_quat(multiply(rotation, conjugate((*state).rotation))) / params.timestep;
    (*state).flags |= STATE_HAS_TARGET;
}

// Moves a body along with the ancestor in the payload, which is about to get the position, rotation
// or scale factor in `edit.first`. EDIT_LOCAL_TO_WORLD instead converts the body's pose from that
// ancestor's frame to the world's.
fn follow_ancestor(edit: Edit, state: ptr<function, State>) {
    let ancestor = states[edit.payload];
    let offset = (*state).position - ancestor.position;
    var delta_rotation = vec4f(0.0, 0.0, 0.0, 1.0);
    switch edit.kind {
        case EDIT_LOCAL_TO_WORLD: {
            delta_rotation = ancestor.rotation;
            (*state).position = ancestor.position + rotate(delta_rotation, (*state).position);
        }
        case EDIT_FOLLOW_POSITION: {
            (*state).position = edit.first.xyz + offset;
        }
        case EDIT_FOLLOW_ROTATION: {
            delta_rotation = multiply(edit.first, conjugate(ancestor.rotation));
            (*state).position = ancestor.position + rotate(delta_rotation, offset);
        }
        default: {
            let scaled_offset = rotate(conjugate(ancestor.rotation), offset) * edit.first.xyz;
            (*state).position = ancestor.position + rotate(ancestor.rotation, scaled_offset);
        }
    }
    (*state).rotation = normalize(multiply(delta_rotation, (*state).rotation));
    (*state).flags |= STATE_CONTACTS_STALE | STATE_TELEPORTED;
}
