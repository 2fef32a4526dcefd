// Sets each body up for the substeps: its inverse mass and world inertia, its starting velocity,
// and a `BodyDelta` with no motion in it yet.

#import common/activity
#import solver/inertia

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    var body = bodies[i];
    let state = states[i];
    let is_dynamic = has(body.flags, BODY_DYNAMIC);
    let is_prescribed = (body.flags & (BODY_PRESCRIBED | BODY_CHILD)) == BODY_PRESCRIBED;
    // A prescribed vibration may have no mean velocity.
    let is_moved = is_moving(state) || (is_prescribed && has(state.flags, STATE_EDITED));
    let moves = select(is_moved, !has(state.flags, STATE_ASLEEP), is_dynamic);
    // A body that was already at rest in the last step still has valid records.
    if !moves && solver_bodies[i].flags == 0u && !has(state.flags, STATE_EDITED)
        && (is_dynamic || body_deltas[i].is_driven == 0u) {
        return;
    }
    let is_driven = (body.flags & (BODY_KINEMATIC | BODY_CHARACTER)) == BODY_KINEMATIC && !is_prescribed
        && (has(state.flags, STATE_EDITED) || (moves && has(body.flags, BODY_CHILD)));
    var solver_body = SolverBody();
    var velocity = Velocity(state.velocity, 0u, state.angular_velocity, 0u);
    solver_body.mass = FAR;
    solver_body.flags = select(0u, body.flags, moves);
    if moves && is_dynamic {
        var inverse_mass_scale = vec4f(1.0);
        if has(params.features, FEATURE_WATER) {
            inverse_mass_scale = buoyancy_states[i].inverse_mass_scale;
            body.flags |= buoyancy_states[i].flags;
            body.drag = buoyancy_states[i].drag.x;
            body.angular_drag = buoyancy_states[i].drag.y;
        }
        solver_body = dynamic_solver_body(body, state.rotation, inverse_mass_scale);
        solver_body.share_sum = adjacency_ranges[i].share_sum;
        // A child keeps its parent's motion along frozen axes, and `inherit_velocity` has already
        // removed the child's own.
        if !has(body.flags, BODY_CHILD) {
            velocity.linear *= free_axes(body.flags, FROZEN_POSITION_SHIFT);
            velocity.angular *= free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        }
    }
    // A body that was put somewhere else, or is new in its slot, starts afresh.
    solver_body.effort = select(solver_bodies[i].effort, 0u, has(state.flags, STATE_TELEPORTED));
    solver_bodies[i] = solver_body;
    free_velocities[i] = velocity;
    velocities[i] = velocity;
    body_deltas[i] = BodyDelta(
        vec3f(), // translation
        u32(solver_body.share_sum > 0u), // is_constrained
        vec3f(), // angular_displacement
        0u, // overflowed
        state.rotation,
        vec4f(0.0, 0.0, 0.0, 1.0), // gyro_rotation
        state.position + rotate(state.rotation, body.center_of_mass), // start_center
        u32(is_driven),
    );
}

// The record of an awake dynamic body. `inverse_mass_scale` makes a body in water heavier, along
// each world axis (xyz) and in rotation (w).
fn dynamic_solver_body(body: Body, rotation: vec4f, inverse_mass_scale: vec4f) -> SolverBody {
    var inverse = inverse_inertia(body, rotation);
    if has(body.flags, BODY_ALIGNS_TO_ATTRACTOR) {
        // Impulses may rotate the body only about its own Y, and `align_to_attractor` alone tilts
        // it. If contacts could, the body would roll a little in each step, and creep.
        let up = rotate(rotation, UP) * free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        inverse = scale_columns(mat3x3f(up, up, up), up * dot(up, inverse * up));
    }
    var solver_body = SolverBody();
    solver_body.inverse_mass =
        free_axes(body.flags, FROZEN_POSITION_SHIFT) * (inverse_mass_scale.xyz / body.mass);
    solver_body.inverse_inertia_diagonal = diagonal_of(inverse) * inverse_mass_scale.w;
    solver_body.inverse_inertia_off_diagonal = off_diagonal_of(inverse) * inverse_mass_scale.w;
    solver_body.linear_decay = decay(body.drag);
    solver_body.angular_decay = decay(body.angular_drag);
    solver_body.mass = body.mass;
    solver_body.flags = body.flags;
    solver_body.gravity_scale = body.gravity_scale;
    return solver_body;
}

// exp(−drag · h): the fraction of a velocity that is left after a substep h. Infinite drag is
// stored as `FAR`, and leaves none.
fn decay(drag: f32) -> f32 {
    return select(exp(-min(drag * params.substep, 80.0)), 0.0, drag >= FAR);
}
