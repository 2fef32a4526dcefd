// Ends the links' step: breaks joints, takes characters where they are going, and leaves word of both in
// their manifolds for `report`.

#import broadphase/manifold_slots
#import common/world_bounds

@compute @workgroup_size(WORKGROUP)
fn break_joints(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE {
        return;
    }
    if has(joints[i].flags, JOINT_DRIVEN) {
        let body = select(joints[i].body_a, joints[i].body_b, has(solver_bodies[joints[i].body_b].flags, BODY_DYNAMIC));
        solver_bodies[body].flags |= BODY_NEVER_SLEEPS;
    }
    let is_overloaded = any(vec2f(length(joint_sims[i].force), length(joint_sims[i].torque)) > joints[i].break_limits);
    if is_overloaded || is_gone(joints[i].body_a) || is_gone(joints[i].body_b) {
        joint_sims[i].is_broken = 1u;
        manifolds[slot_of(status.pair_count - link_count() + i)].flags |= MANIFOLD_LINK_EVENT;
    }
}

fn is_gone(body: u32) -> bool {
    return is_lost(body_deltas[body]) || has(bodies[body].flags, BODY_LOST);
}

@compute @workgroup_size(WORKGROUP)
fn place_characters(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) || characters[i].serial == 0u {
        return;
    }
    let travel = character_moves[i].travel;
    body_deltas[characters[i].body].translation = travel;
    velocities[characters[i].body].linear = travel / params.timestep;
    for (var k = 0u; k < 4u && character_moves[i].colliders[k] != NONE; k++) {
        let m = &manifolds[slot_of(status.pair_count - 4u * (params.character_count - i) + k)];
        (*m).flags |= MANIFOLD_LINK_EVENT | MANIFOLD_TOUCHING;
        (*m).normal = -character_moves[i].normals[k].xyz;
        (*m).arm_a = character_moves[i].points[k].xyz - travel;
        (*m).separation.x = 0.0;
    }
}
