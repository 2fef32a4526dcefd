// Ends the step of each static or kinematic child exactly at its local pose on its parent.
//
// `inherit_velocity` only predicts the parent's motion, which the solver may then change. So this
// pass overwrites the child's delta. It runs once for each depth of the hierarchy, parents first,
// and `dispatch.iteration` is the depth.

#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || hierarchy_depth(bodies[i].hierarchy) != dispatch.iteration
        || has(bodies[i].flags, BODY_DYNAMIC | BODY_LOST) {
        return;
    }
    // A body's solver flags are zero unless it moves in this step. If either moves, the child does.
    let parent = hierarchy_parent(bodies[i].hierarchy);
    if (solver_bodies[i].flags | solver_bodies[parent].flags) == 0u {
        return;
    }
    solver_bodies[i].flags = bodies[i].flags;
    let parent_delta = body_deltas[parent];
    let start_offset = body_deltas[i].start_center - parent_delta.start_center;

    // A kinematic target is in world space and overrides the parent, so it gives the child a new
    // local pose.
    if has(states[i].flags, STATE_HAS_TARGET) {
        let to_parent = conjugate(parent_delta.rotation);
        local_poses[i] = LocalPose(
            rotate(to_parent, start_offset + (body_deltas[i].translation - parent_delta.translation)),
            0u,
            multiply(to_parent, body_deltas[i].rotation),
        );
        forces[i].inherited_velocity = vec3f();
        forces[i].inherited_angular_velocity = vec3f();
        return;
    }

    // The velocity that the child does not inherit moves it within its parent's frame, and rotates
    // with that.
    let to_parent = conjugate(states[parent].rotation);
    let local_velocity = rotate(to_parent, states[i].velocity - forces[i].inherited_velocity);
    let local_angular_velocity =
        rotate(to_parent, states[i].angular_velocity - forces[i].inherited_angular_velocity);
    var local_pose = local_poses[i];
    local_pose.offset += local_velocity * params.timestep;
    let step_rotation = quat_from_small_angles(local_angular_velocity * params.timestep);
    local_pose.rotation = normalize(multiply(step_rotation, local_pose.rotation));
    local_poses[i] = local_pose;

    body_deltas[i].translation =
        parent_delta.translation + (rotate(parent_delta.rotation, local_pose.offset) - start_offset);
    body_deltas[i].rotation = normalize(multiply(parent_delta.rotation, local_pose.rotation));
    velocities[i].linear = forces[i].inherited_velocity + rotate(parent_delta.rotation, local_velocity);
    velocities[i].angular =
        forces[i].inherited_angular_velocity + rotate(parent_delta.rotation, local_angular_velocity);
}
