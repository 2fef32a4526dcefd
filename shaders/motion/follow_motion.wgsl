// Gives each body with a prescribed motion its mean velocity over substep `dispatch.iteration`, counted
// from 1. So friction feels the motion's true acceleration, and not one jerk in each step.
//
// Substep 0 is the one before the step. `prepare_contacts` compares its velocity with that of the load,
// which is as old, to choose between static and dynamic friction.
//
// A child keeps its mean over the whole step, as the part that it inherits has no finer one.

#import motion/curve

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let k = item_index(id);
    if is_idle(k, params.prescribed_count) {
        return;
    }
    let i = prescribed_bodies[k].body;
    let curve = motion_curves[prescribed_bodies[k].curve];
    if curve.is_moving != 0u && (bodies[i].flags & (BODY_KINEMATIC | BODY_CHILD)) == BODY_KINEMATIC {
        let end = f32(dispatch.iteration) * params.substep;
        let arm = rotate(body_deltas[i].rotation, bodies[i].center_of_mass);
        velocities[i] = mean_velocity(curve, end - params.substep, end, arm);
    }
}
