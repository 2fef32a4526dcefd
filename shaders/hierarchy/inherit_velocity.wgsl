// Adds each parent's velocity to that of its children. The pass runs once for each depth of the
// hierarchy, parents first, and `dispatch.iteration` is the depth.
//
// A child is carried by velocity, and not by setting its pose, so that it can stand on its parent
// and be stopped by what it hits. `forces` remembers the inherited part, which the next step
// replaces. So a second run changes nothing, and a halted step can be redone.

#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || hierarchy_depth(bodies[i].hierarchy) != dispatch.iteration
        || has(bodies[i].flags, BODY_LOST) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    let parent = hierarchy_parent(body.hierarchy);
    let parent_state = states[parent];
    // From the parent's centre of mass to the child's.
    let arm = (state.position - parent_state.position)
        + (rotate(state.rotation, body.center_of_mass) - rotate(parent_state.rotation, bodies[parent].center_of_mass));
    // After an edit to either pose, record the local pose at which `update_child_poses` holds the
    // child.
    if has(state.flags | parent_state.flags, STATE_CONTACTS_STALE) {
        let to_parent = conjugate(parent_state.rotation);
        local_poses[i] = LocalPose(rotate(to_parent, arm), 0u, multiply(to_parent, state.rotation));
    }

    // From a dynamic parent, a dynamic child inherits only what that parent itself inherits.
    let both_dynamic = has(body.flags & bodies[parent].flags, BODY_DYNAMIC);
    let angular_velocity =
        select(parent_state.angular_velocity, forces[parent].inherited_angular_velocity, both_dynamic);
    // The child follows the chord of its arc, as the tangent ω × arm would make it spiral outward.
    let chord = rotation_chord(quat_from_small_angles(angular_velocity * params.timestep), arm);
    let velocity = select(parent_state.velocity, forces[parent].inherited_velocity, both_dynamic)
        + chord / params.timestep;

    // A body with a kinematic target or a new parent already has the world velocity that it should
    // have.
    if !has(state.flags, STATE_HAS_TARGET | STATE_REPARENTED) {
        let frozen = select(0u, body.flags, has(body.flags, BODY_DYNAMIC));
        states[i].velocity = replace_inherited(
            state.velocity,
            forces[i].inherited_velocity,
            velocity,
            free_axes(frozen, FROZEN_POSITION_SHIFT),
        );
        states[i].angular_velocity = replace_inherited(
            state.angular_velocity,
            forces[i].inherited_angular_velocity,
            angular_velocity,
            free_axes(frozen, FROZEN_ROTATION_SHIFT),
        );
    }
    forces[i].inherited_velocity = velocity;
    forces[i].inherited_angular_velocity = angular_velocity;
    // A child that is being carried counts as edited, which keeps it awake.
    if any(velocity != vec3f()) || any(angular_velocity != vec3f()) {
        states[i].flags |= STATE_EDITED;
    }
}

// Replaces the inherited part of the velocity `total`. A component whose part is unchanged is left
// alone, so that no rounding builds up. On a frozen axis, where `free` is 0, the child moves only
// with its parent.
fn replace_inherited(total: vec3f, old_part: vec3f, new_part: vec3f, free: vec3f) -> vec3f {
    let replaced = select((total - old_part) + new_part, total, old_part == new_part);
    return select(new_part, replaced, free > vec3f());
}
