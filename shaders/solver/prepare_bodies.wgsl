// Sets each body up for the substeps: its inverse mass and world inertia, its starting velocity,
// and a `BodyDelta` with no motion in it yet.

#import common/activity
#import solver/inertia

struct InverseMass {
    linear: mat3x3f,
    angular: mat3x3f,
}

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
        var inverse = InverseMass(
            diagonal_matrix(free_axes(body.flags, FROZEN_POSITION_SHIFT) * (1.0 / body.mass)),
            inverse_inertia(body, state.rotation),
        );
        if has(params.features, FEATURE_WATER) {
            body.flags |= buoyancy_states[i].flags;
            body.drag = buoyancy_states[i].drag;
            body.angular_drag = buoyancy_states[i].angular_drag;
            inverse = in_water(i, body, state.rotation, inverse.angular);
        }
        solver_body = dynamic_solver_body(body, state.rotation, inverse);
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

// Body i's inverse mass with what the water adds. `dry` is its own inverse inertia.
fn in_water(i: u32, body: Body, rotation: vec4f, dry: mat3x3f) -> InverseMass {
    let buoyancy = &buoyancy_states[i];
    if has(body.flags, BODY_IN_FLOW) {
        let mass = symmetric((*buoyancy).added_mass_diagonal, (*buoyancy).added_mass_off_diagonal);
        let inertia = symmetric((*buoyancy).added_inertia_diagonal, (*buoyancy).added_inertia_off_diagonal);
        return InverseMass(inverse_mass_with(body, mass), inverse_inertia_with(body, rotation, inertia));
    }
    let scale = (*buoyancy).inverse_mass_scale;
    let linear = free_axes(body.flags, FROZEN_POSITION_SHIFT) * (scale.xyz / body.mass);
    return InverseMass(diagonal_matrix(linear), dry * scale.w);
}

// The record of an awake dynamic body.
fn dynamic_solver_body(body: Body, rotation: vec4f, inverse_mass: InverseMass) -> SolverBody {
    var inverse = inverse_mass.angular;
    if has(body.flags, BODY_ALIGNS_TO_ATTRACTOR) {
        // Impulses may rotate the body only about its own Y, and `align_to_attractor` alone tilts
        // it. If contacts could, the body would roll a little in each step, and creep.
        let up = rotate(rotation, UP) * free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        inverse = scale_columns(mat3x3f(up, up, up), up * dot(up, inverse * up));
    }
    var solver_body = SolverBody();
    solver_body.inverse_mass_diagonal = diagonal_of(inverse_mass.linear);
    solver_body.inverse_mass_off_diagonal = off_diagonal_of(inverse_mass.linear);
    solver_body.inverse_inertia_diagonal = diagonal_of(inverse);
    solver_body.inverse_inertia_off_diagonal = off_diagonal_of(inverse);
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
