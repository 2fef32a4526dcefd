// Sets each body up for the substeps: how it answers an impulse, and where it starts.

#import common/activity
#import solver/inertia

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    var body = bodies[i];
    let state = states[i];
    let dynamic = has(body.flags, BODY_DYNAMIC);
    let moves = select(is_moving(state), !has(state.flags, STATE_ASLEEP), dynamic);
    if !moves && solver_bodies[i].flags == 0u && !has(state.flags, STATE_EDITED) {
        return;
    }
    var mobility = SolverBody();
    var velocity = Velocity(state.velocity, 0u, state.angular_velocity, 0u);
    mobility.mass = FAR;
    mobility.flags = select(0u, body.flags, moves);
    if moves && dynamic {
        var shares = vec4f(1.0);
        if has(params.features, FEATURE_WATER) {
            shares = buoyancy_states[i].shares;
            body.flags |= buoyancy_states[i].flags;
            body.drag = buoyancy_states[i].own_drag.x;
            body.angular_drag = buoyancy_states[i].own_drag.y;
        }
        mobility = mobility_of(body, state.rotation, shares);
        mobility.share_sum = adjacency_ranges[i].share_sum;
        // A child keeps its parent's motion along frozen axes, and `carry` has dropped the rest.
        if !has(body.flags, BODY_CHILD) {
            velocity.linear *= free_axes(body.flags, FROZEN_POSITION_SHIFT);
            velocity.angular *= free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        }
    }
    solver_bodies[i] = mobility;
    free_velocities[i] = velocity;
    velocities[i] = velocity;
    body_deltas[i] = BodyDelta(vec3f(), u32(mobility.share_sum > 0u), vec3f(), 0u, state.rotation, vec4f(0.0, 0.0, 0.0, 1.0), state.position + rotate(state.rotation, body.center), 0u);
}

fn mobility_of(body: Body, rotation: vec4f, shares: vec4f) -> SolverBody {
    var inverse = inverse_inertia(body, rotation);
    if has(body.flags, BODY_ALIGNS_TO_ATTRACTOR) {
        // Only `orient` tips it. If contacts could, it would roll a little in each step, and creep.
        let up = rotate(rotation, UP) * free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        inverse = scale_columns(mat3x3f(up, up, up), up * dot(up, inverse * up));
    }
    var m = SolverBody();
    m.inverse_mass = free_axes(body.flags, FROZEN_POSITION_SHIFT) * (shares.xyz / body.mass);
    m.inverse_inertia_diagonal = diagonal_of(inverse) * shares.w;
    m.inverse_inertia_off_diagonal = off_diagonal_of(inverse) * shares.w;
    m.linear_decay = decay(body.drag);
    m.angular_decay = decay(body.angular_drag);
    m.mass = body.mass;
    m.flags = body.flags;
    m.gravity_scale = body.gravity_scale;
    return m;
}

fn decay(drag: f32) -> f32 {
    return select(exp(-min(drag * params.substep, 80.0)), 0.0, drag >= FAR);
}
