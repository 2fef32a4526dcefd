// Stores each constraint's results in its manifold: the last substep's impulses, to warm start the
// next step, and the whole step's normal impulse and the `TOUCHING` flag, for events.

#import broadphase/manifold_slots
#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    // The last iteration has written the constraint's first `ContactImpulse`, and restitution its
    // second.
    var impulse = contact_impulses[2u * i];
    var total = sum4(contact_biases[i].prior_impulse + impulse.normal);
    if has(params.features, FEATURE_RESTITUTION) {
        total += sum4(contact_impulses[2u * i + 1u].normal);
        // A negative bias marks a point that bounced. It is separating, so it gets no warm start.
        impulse.normal = select(impulse.normal, vec4f(), contact_biases[i].bias < vec4f());
    }
    let manifold = &manifolds[manifold_slot(constraint_pairs[i])];
    let touching = total > 0.0 || any((*manifold).separation < vec4f());
    (*manifold).flags = ((*manifold).flags & ~MANIFOLD_TOUCHING) | select(0u, MANIFOLD_TOUCHING, touching);
    (*manifold).total_impulse = total;
    (*manifold).normal_impulse = impulse.normal;
    (*manifold).tangent_impulse = impulse.friction.x;
    (*manifold).bitangent_impulse = impulse.friction.y;
    (*manifold).twist_impulse = impulse.friction.z;
}
