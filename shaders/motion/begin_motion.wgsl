// Starts the step of each body that has a prescribed motion: puts it exactly on its curve, and gives
// it the step's mean velocity, by which the broadphase, its children and characters predict it.
//
// The pass runs once for each depth of the hierarchy, and `dispatch.iteration` is the depth. A second
// run changes nothing, so a halted step can be redone.

#import common/activity
#import motion/curve

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let k = item_index(id);
    if k >= params.prescribed_count || atomic_halted() {
        return;
    }
    let i = prescribed_bodies[k].body;
    let body = bodies[i];
    if !has(body.flags, BODY_KINEMATIC) || hierarchy_depth(body.hierarchy) != dispatch.iteration {
        return;
    }
    let curve = motion_curves[prescribed_bodies[k].curve];
    var state = states[i];
    if curve.is_moving != 0u {
        if !is_moving(state) {
            // The body may be in no active block.
            atomicStore(&atomic_status.active_item_count, 0u);
        }
        // It must wake its load even if it vibrates so fast that its mean velocity is zero.
        state.flags |= STATE_EDITED;
    }

    // The axes of the curve, and their velocity.
    var frame = vec4f(0.0, 0.0, 0.0, 1.0);
    var carried = Velocity();
    if has(body.flags, BODY_CHILD) {
        frame = states[hierarchy_parent(body.hierarchy)].rotation;
        carried = Velocity(forces[i].inherited_velocity, 0u, forces[i].inherited_angular_velocity, 0u);
    } else {
        put_on_curve(i, curve, &state);
    }
    let arm = rotate(conjugate(frame), rotate(state.rotation, body.center_of_mass));
    let on_curve = mean_velocity(curve, 0.0, params.timestep, arm);
    state.velocity = carried.linear + rotate(frame, on_curve.linear);
    state.angular_velocity = carried.angular + rotate(frame, on_curve.angular);
    states[i] = state;
}

// Takes away the rounding of the last step, which would otherwise add up. A body that is new to its
// motion, or was put somewhere else, stays where it is, and the curve's origin moves instead.
fn put_on_curve(i: u32, curve: MotionCurve, state: ptr<function, State>) {
    let turn = quat_from_euler(curve.angles);
    if curve.is_new != 0u || has((*state).flags, STATE_CONTACTS_STALE) {
        motion_origins[i] =
            Pose((*state).position - curve.offset, 0u, multiply(conjugate(turn), (*state).rotation));
    } else if curve.is_moving != 0u {
        (*state).position = motion_origins[i].position + curve.offset;
        (*state).rotation = multiply(turn, motion_origins[i].rotation);
    }
}
