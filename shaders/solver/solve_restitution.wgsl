// One Jacobi iteration of restitution, toward the rebound speeds that `prepare_restitution` has
// set. It solves only the normal impulses, with no softness:
//
//     λᵢ ← max(0, λᵢ − mᵢ (Jᵢ v + biasᵢ) + β (λᵢ − λᵢ of the iteration before))
//
// Chebyshev acceleration would leave an error of either sign, and so could add energy. A constant
// momentum β = 1 − 12 / N shrinks every error that overshoots to e⁻⁶ within the N iterations.
//
// The impulses accumulate in the constraint's second `ContactImpulse`.

#import solver/contact_rows
#import solver/effort

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = iteration_item(active_index(id), status.constraint_count, 0u, status.hard_contact_count);
    if i == NONE || (dispatch.is_extra != 0u && dispatch.iteration >= contact_constraints[i].iterations) {
        return;
    }
    let contact = contact_constraints[i];
    let a = velocities[contact.body_a];
    let b = velocities[contact.body_b];
    let bias = contact_biases[i].bias;
    // A point whose bias is `FAR` takes no part.
    let mass = select(vec4f(), contact.normal_mass, bias < vec4f(FAR));
    var normal_velocity = relative_motion(contact, a.linear, a.angular, b.linear, b.angular).normal;
    let last = contact_impulses[2u * i + 1u];
    var impulse = last.normal;
    // These inner iterations converge the four points against each other, and need no gather.
    for (var k = 0u; k < RESTITUTION_INNER_ITERATIONS; k++) {
        let new_impulse =
            max(impulse - (rows_to_points(contact.u, contact.v, normal_velocity) + bias) * mass, vec4f());
        normal_velocity += symmetric(contact.k_normal_diagonal, contact.k_normal_off_diagonal)
            * points_to_rows(contact.u, contact.v, new_impulse - impulse);
        impulse = new_impulse;
    }
    let momentum = max(1.0 - RESTITUTION_DAMPING / f32(contact.iterations), 0.0);
    impulse = max(impulse + momentum * (last.normal - vec4f(last.friction, last.spare)), vec4f());
    contact_impulses[2u * i + 1u] = ContactImpulse(impulse, last.normal.xyz, last.normal.w);
    world_impulses[i] = to_world_impulse(
        contact.normal, contact.tangent, contact.arm_a, contact.arm_b,
        RowValues(points_to_rows(contact.u, contact.v, impulse), vec3f()),
    );
}
