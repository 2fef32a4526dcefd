// Stores each constraint's results in its manifold: the last substep's impulses, to warm start the
// next step, and the whole step's impulses and the `TOUCHING` flag, for events and forces.

#import broadphase/manifold_slots
#import solver/moving_supports

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    // The last iteration has written the constraint's first `ContactImpulse`, and restitution its
    // second.
    var impulse = contact_impulses[2u * i];
    var total = contact_biases[i].prior_impulse + sum4(impulse.normal);
    if has(params.features, FEATURE_RESTITUTION)
        && has(world_of(pairs[constraint_pairs[i]].body_b).features, FEATURE_RESTITUTION) {
        total += sum4(contact_impulses[2u * i + 1u].normal);
        // A negative bias marks a point that bounced. It is separating, so it gets no warm start.
        impulse.normal = select(impulse.normal, vec4f(), contact_biases[i].bias < vec4f());
    }
    let manifold = &manifolds[manifold_slot(constraint_pairs[i])];
    let touching = total > 0.0 || any((*manifold).separation < vec4f());
    (*manifold).flags = ((*manifold).flags & ~(MANIFOLD_TOUCHING | MANIFOLD_SLIDING))
        | select(0u, MANIFOLD_TOUCHING, touching) | select(0u, MANIFOLD_SLIDING, is_left_sliding(i));
    (*manifold).total_impulse = total;
    (*manifold).total_friction = contact_biases[i].prior_friction + impulse.friction.xy;
    (*manifold).normal_impulse = impulse.normal;
    (*manifold).tangent_impulse = impulse.friction.x;
    (*manifold).bitangent_impulse = impulse.friction.y;
    (*manifold).twist_impulse = impulse.friction.z;
}

// Whether friction has failed to make a contact keep up with its driven support: it misses its
// target, and still slips the way that it did when the step began.
fn is_left_sliding(i: u32) -> bool {
    if !has(contact_constraints[i].flags, CONTACT_DRIVEN) {
        return false;
    }
    let contact = contact_constraints[i];
    let a = velocities[contact.body_a];
    let b = velocities[contact.body_b];
    let end = relative_motion(contact, a.linear, a.angular, b.linear, b.angular).friction.xy;
    let a0 = start_velocity(contact.body_a);
    let b0 = start_velocity(contact.body_b);
    let start = relative_motion(contact, a0.linear, a0.angular, b0.linear, b0.angular).friction.xy;
    return length(end + contact_biases[i].slip_bias) > STICK_SPEED && dot(end, start) > 0.0;
}
