// Computes each grounded wheel's inverse effective mass K = J M⁻¹ Jᵀ, and warm starts the wheel
// with the impulses of the last step. Runs once in a step, before the first gather.

#import links/soft_constraint
#import links/vehicle/contact_patch

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.wheel_count) {
        return;
    }
    let link = link_constraints[params.joint_count + i];
    if link.constraint == NONE {
        // A wheel in the air loses its impulses. A sleeping one keeps them for when it wakes.
        wheel_contacts[i].impulse =
            select(wheel_contacts[i].impulse, vec4f(), wheel_contacts[i].collider == NONE);
        return;
    }
    let tyre = contact_patch(wheels[i], wheel_contacts[i]);
    let k = body_k(tyre.axes, tyre.arms[0], solver_bodies[wheel_contacts[i].ground_body], link.split_factors.x)
        + body_k(tyre.axes, tyre.arms[1], solver_bodies[wheels[i].body], link.split_factors.y);
    // The floor keeps the solver from dividing by zero along an axis in which the bodies are
    // frozen.
    wheel_contacts[i].k_diagonal = max(diagonal_of(k), vec3f(1e-4 * max3(diagonal_of(k)) + 1e-20));
    wheel_contacts[i].k_off_diagonal = off_diagonal_of(k);
    world_impulses[link.constraint] = wheel_world_impulse(tyre, wheel_contacts[i].impulse);
}

// One body's term of K, along `axes`.
fn body_k(axes: mat3x3f, arm: vec3f, body: SolverBody, split_factor: f32) -> mat3x3f {
    let angular = angular_jacobian(arm, axes);
    return transpose(axes) * (inverse_mass_of(body) * split_factor) * axes
        + transpose(angular) * (split_inverse_inertia(body, split_factor) * angular);
}
