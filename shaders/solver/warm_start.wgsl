// Starts each constraint from the impulses that its manifold ended the last step with.

#import broadphase/manifold_slots
#import solver/contact_rows

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    let m = manifolds[slot_of(constraint_pairs[i])];
    let impulse = ContactImpulse(m.normal_impulse, vec3f(m.tangent_impulse, m.bitangent_impulse, m.twist_impulse), 0u);
    contact_biases[i] = ContactBias();
    contact_impulses[2u * i] = impulse;
    contact_impulses[2u * i + 1u] = impulse;
    world_impulses[i] = push_of(m.normal, m.tangent, m.arm_a, m.arm_b, Rates(press_of(m.u, m.v, impulse.normal), impulse.friction));
}
