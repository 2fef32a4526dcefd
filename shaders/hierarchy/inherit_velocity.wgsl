// Gives each child of one generation its parent's velocity, on top of its own. Moving it by velocity,
// and not by placing it, lets it stand on its parent and stop at what it meets.
// A second run changes nothing, so the step can be redone.

#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || ancestor_count(bodies[i].hierarchy) != dispatch.iteration || has(bodies[i].flags, BODY_LOST) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    let p = parent_in(body.hierarchy);
    let parent = states[p];
    let arm = (state.position - parent.position) + (rotate(state.rotation, body.center) - rotate(parent.rotation, bodies[p].center));
    if has(state.flags | parent.flags, STATE_CONTACTS_STALE) {
        let back = conjugate(parent.rotation);
        local_poses[i] = LocalPose(rotate(back, arm), 0u, multiply(back, state.rotation));
    }

    // Of a dynamic parent's motion, a dynamic child shares only what that parent is carried by.
    let loose = has(body.flags & bodies[p].flags, BODY_DYNAMIC);
    let spin = select(parent.angular_velocity, forces[p].inherited_angular_velocity, loose);
    let turn = quat_from_small_angles(spin * params.timestep);
    let t = 2.0 * cross(turn.xyz, arm);
    let chord = turn.w * t + cross(turn.xyz, t);
    let velocity = select(parent.velocity, forces[p].inherited_velocity, loose) + chord / params.timestep;

    if !has(state.flags, STATE_HAS_TARGET | STATE_REPARENTED) {
        let frozen = select(0u, body.flags, has(body.flags, BODY_DYNAMIC));
        states[i].velocity = recarry(state.velocity, forces[i].inherited_velocity, velocity, free_axes(frozen, FROZEN_POSITION_SHIFT));
        states[i].angular_velocity = recarry(state.angular_velocity, forces[i].inherited_angular_velocity, spin, free_axes(frozen, FROZEN_ROTATION_SHIFT));
    }
    forces[i].inherited_velocity = velocity;
    forces[i].inherited_angular_velocity = spin;
    if any(velocity != vec3f()) || any(spin != vec3f()) {
        states[i].flags |= STATE_EDITED;
    }
}

fn recarry(total: vec3f, before: vec3f, now: vec3f, free: vec3f) -> vec3f {
    let moved = select((total - before) + now, total, before == now);
    return select(now, moved, free > vec3f());
}
