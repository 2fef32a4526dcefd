// Keeps each constraint's last impulses in its manifold, for the next step to start from.

#import broadphase/manifold_slots
#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    var last = contact_impulses[2u * i];
    var total = sum4(contact_biases[i].carried + last.normal);
    if has(params.features, FEATURE_RESTITUTION) {
        total += sum4(contact_impulses[2u * i + 1u].normal);
        // A point that bounced is leaving, and must not be kicked again.
        last.normal = select(last.normal, vec4f(), contact_biases[i].bias < vec4f());
    }
    let m = &manifolds[slot_of(constraint_pairs[i])];
    let touching = total > 0.0 || any((*m).separation < vec4f());
    (*m).flags = ((*m).flags & ~MANIFOLD_TOUCHING) | select(0u, MANIFOLD_TOUCHING, touching);
    (*m).total_impulse = total;
    (*m).normal_impulse = last.normal;
    (*m).tangent_impulse = last.friction.x;
    (*m).bitangent_impulse = last.friction.y;
    (*m).twist_impulse = last.friction.z;
}
