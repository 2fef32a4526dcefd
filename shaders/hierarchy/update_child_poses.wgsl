// Ends the step of each child that is not dynamic exactly where its parent has taken it.

#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || ancestor_count(bodies[i].hierarchy) != dispatch.iteration || has(bodies[i].flags, BODY_DYNAMIC | BODY_LOST) {
        return;
    }
    let parent = parent_in(bodies[i].hierarchy);
    if (solver_bodies[i].flags | solver_bodies[parent].flags) == 0u {
        return;
    }
    solver_bodies[i].flags = bodies[i].flags;
    let led = body_deltas[parent];
    let apart = body_deltas[i].start_center - led.start_center;
    if has(states[i].flags, STATE_HAS_TARGET) {
        let back = conjugate(led.rotation);
        local_poses[i] = LocalPose(rotate(back, apart + (body_deltas[i].translation - led.translation)), 0u, multiply(back, body_deltas[i].rotation));
        forces[i].inherited_velocity = vec3f();
        forces[i].inherited_angular_velocity = vec3f();
        return;
    }

    // Its own motion is in its parent's frame, and turns with it.
    let back = conjugate(states[parent].rotation);
    let velocity = rotate(back, states[i].velocity - forces[i].inherited_velocity);
    let spin = rotate(back, states[i].angular_velocity - forces[i].inherited_angular_velocity);
    var tether = local_poses[i];
    tether.offset += velocity * params.timestep;
    tether.rotation = normalize(multiply(quat_from_small_angles(spin * params.timestep), tether.rotation));
    local_poses[i] = tether;
    body_deltas[i].translation = led.translation + (rotate(led.rotation, tether.offset) - apart);
    body_deltas[i].rotation = normalize(multiply(led.rotation, tether.rotation));
    velocities[i].linear = forces[i].inherited_velocity + rotate(led.rotation, velocity);
    velocities[i].angular = forces[i].inherited_angular_velocity + rotate(led.rotation, spin);
}
