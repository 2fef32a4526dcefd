// Warm starting: each contact constraint begins with the impulses that its manifold stored at the
// end of the last step. `gather_impulses` then applies them to the bodies.

#import broadphase/manifold_slots
#import solver/contact_rows

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    let manifold = manifolds[manifold_slot(constraint_pairs[i])];
    let impulse = ContactImpulse(
        manifold.normal_impulse,
        vec3f(manifold.tangent_impulse, manifold.bitangent_impulse, manifold.twist_impulse),
        0.0,
    );
    contact_biases[i] = ContactBias();
    // Which of the two records the first iteration reads depends on the number of iterations.
    contact_impulses[2u * i] = impulse;
    contact_impulses[2u * i + 1u] = impulse;
    world_impulses[i] = to_world_impulse(
        manifold.normal, manifold.tangent, manifold.arm_a, manifold.arm_b,
        RowValues(points_to_rows(manifold.u, manifold.v, impulse.normal), impulse.friction),
    );
}
