// Where to draw each body between two steps.

#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    var translation = vec3f();
    var turn = vec3f();
    if has(body.flags, BODY_EXTRAPOLATES) {
        translation = state.velocity * (params.lead * params.timestep);
        turn = state.angular_velocity * (params.lead * params.timestep);
    } else if has(body.flags, BODY_INTERPOLATES) && !has(state.flags, STATE_TELEPORTED) {
        translation = body_deltas[i].translation * -params.lag;
        turn = body_deltas[i].angular_displacement * -params.lag;
    }
    let rotation = multiply(quat_from_small_angles(turn), state.rotation);
    let swing = rotate(state.rotation, body.center) - rotate(rotation, body.center);
    poses[i] = Pose(state.position + (translation + swing), 0u, rotation);
}
