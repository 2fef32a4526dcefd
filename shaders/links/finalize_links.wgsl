// Ends the step for links: breaks overloaded joints, and puts characters at the end of their moves.
// A break or a character's hit is flagged in the link's manifold, for `write_events` to report.

#import broadphase/manifold_slots
#import common/world_bounds

// Several joints may flag one body.
var<storage, read_write> atomic_solver_bodies: array<SharedSolverBody>;

@compute @workgroup_size(WORKGROUP)
fn break_joints(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE {
        return;
    }
    // A driven joint must not sleep, nor a mooring, which can take minutes to bring a ship back.
    // Marking one dynamic body keeps the whole island awake.
    if has(joints[i].flags, JOINT_DRIVEN | JOINT_MOORING) {
        let body = select(
            joints[i].body_a,
            joints[i].body_b,
            has(atomicLoad(&atomic_solver_bodies[joints[i].body_b].flags), BODY_DYNAMIC),
        );
        atomicOr(&atomic_solver_bodies[body].flags, BODY_NEVER_SLEEPS);
    }
    let load = vec2f(length(joint_sims[i].force), length(joint_sims[i].torque));
    let is_overloaded = any(load > joints[i].break_limits);
    if is_overloaded || is_body_lost(joints[i].body_a) || is_body_lost(joints[i].body_b) {
        joint_sims[i].is_broken = 1u;
        manifolds[manifold_slot(status.pair_count - link_count() + i)].flags |= MANIFOLD_LINK_EVENT;
    }
}

// Whether a body left the world's bounds, in this step or an earlier one.
fn is_body_lost(body: u32) -> bool {
    return is_lost(body_deltas[body]) || has(bodies[body].flags, BODY_LOST);
}

// The solver moved each character only with its platform (see `character_push.wgsl`). This replaces
// that motion with the whole result of collide and slide.
@compute @workgroup_size(WORKGROUP)
fn place_characters(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) || characters[i].serial == 0u {
        return;
    }
    let translation = character_moves[i].translation;
    body_deltas[characters[i].body].translation = translation;
    velocities[characters[i].body].linear = translation / params.timestep;
    // Each character has four pairs, one for each hit, and these pairs end the list.
    for (var k = 0u; k < 4u && character_moves[i].colliders[k] != NONE; k++) {
        let manifold = &manifolds[manifold_slot(status.pair_count - 4u * (params.character_count - i) + k)];
        (*manifold).flags |= MANIFOLD_LINK_EVENT | MANIFOLD_TOUCHING;
        (*manifold).normal = -character_moves[i].normals[k].xyz;
        (*manifold).arm_a = character_moves[i].points[k].xyz - translation;
        (*manifold).separation.x = 0.0;
    }
}
