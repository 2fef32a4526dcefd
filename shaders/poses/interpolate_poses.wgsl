// Computes the pose at which to draw each body between two steps. The simulation does not read it.
//
// An extrapolating body is moved ahead by its velocity, for `params.lead` of a step. An
// interpolating body is moved back by `params.lag` of its last step's motion, unless it has been
// teleported since. Any other body is drawn where it is. For the renderer, a batch's worlds are
// also moved apart.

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
    var angles = vec3f();
    let flags = select(body.flags, BODY_INTERPOLATES, params.interpolates_all != 0u);
    if has(flags, BODY_EXTRAPOLATES) {
        translation = state.velocity * (params.lead * params.timestep);
        angles = state.angular_velocity * (params.lead * params.timestep);
    } else if has(flags, BODY_INTERPOLATES) && !has(state.flags, STATE_TELEPORTED) {
        translation = body_deltas[i].translation * -params.lag;
        angles = body_deltas[i].angular_displacement * -params.lag;
    }
    let rotation = multiply(quat_from_small_angles(angles), state.rotation);
    // The body rotates about its centre of mass, which moves its origin.
    let origin_shift = rotate(state.rotation, body.center_of_mass) - rotate(rotation, body.center_of_mass);
    poses[i] = Pose(state.position + (translation + origin_shift) + tile_offset(world_index_of(i)), 0u, rotation);
}
