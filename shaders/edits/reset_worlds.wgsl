// Returns the worlds in `reset_mask` to their start. Everything that one step leaves to the next is
// cleared, so that such a world goes on as it did the first time. What the host describes, such as
// masses and motors, stays as it is.

#import broadphase/manifold_slots

fn is_reset(body: u32) -> bool {
    return reset_mask[world_index_of(body)] != 0u;
}

// Invocation i handles both body i and world i.
@compute @workgroup_size(WORKGROUP)
fn reset_bodies(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.rebuild, 1u);
    }
    if i < params.world_count && reset_mask[i] != 0u {
        world_statuses[i] = WorldStatus();
    }
    if i >= params.body_count || !is_reset(i) {
        return;
    }
    // A lost body keeps its flags in place of its sleep timer.
    if has(bodies[i].flags, BODY_LOST) {
        bodies[i].flags = states[i].still_steps;
    }
    states[i] = start_states[i];
    // The body may have become static since, or have been removed.
    if !has(bodies[i].flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        states[i].velocity = vec3f();
        states[i].angular_velocity = vec3f();
    }
    if has_forces(i) {
        forces[i].step_force = vec3f();
        forces[i].step_torque = vec3f();
        forces[i].inherited_velocity = vec3f();
        forces[i].inherited_angular_velocity = vec3f();
    }
    if i < select(0u, params.body_count, has(params.features, FEATURE_WATER)) {
        buoyancy_states[i] = BuoyancyState();
    }
}

@compute @workgroup_size(WORKGROUP)
fn reset_contacts(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, status.pair_count) && is_reset(pairs[i].body_b) {
        manifolds[manifold_slot(i)] = Manifold();
    }
}

// Invocation i handles joint i, wheel i and character i.
@compute @workgroup_size(WORKGROUP)
fn reset_links(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.joint_count) && is_reset(joints[i].body_b) {
        joint_sims[i] = JointSim();
    }
    if !is_idle(i, params.wheel_count) && is_reset(wheels[i].body) {
        wheel_contacts[i] = WheelContact();
    }
    if !is_idle(i, params.character_count) && is_reset(characters[i].body) {
        character_moves[i] = CharacterMove();
    }
}
