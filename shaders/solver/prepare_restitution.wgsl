// Sets the speeds that the bounce sweeps aim at, and the velocities that they start from.

#import solver/contact_rows

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.body_count) {
        free_velocities[i] = velocities[i];
    }
    if !is_idle(i, status.constraint_count) {
        let loaded = contact_biases[i].carried + contact_impulses[2u * i].normal > vec4f();
        contact_biases[i].bias = select(vec4f(FAR), -rebound(contact_constraints[i]), loaded);
        contact_impulses[2u * i + 1u] = ContactImpulse();
    }
}

// e √((v + c)² − 2 g Δs) + c: the speed at the moment of impact, where c = g h / 2 is how far the
// integrator's velocity runs ahead of its position. Aiming at e v would lose height on each bounce.
fn rebound(c: ContactConstraint) -> vec4f {
    let a = states[c.body_a];
    let b = states[c.body_b];
    let approach = -at_points(c.u, c.v, rates_of(c, a.velocity, a.angular_velocity, b.velocity, b.angular_velocity).press);
    let moved_a = body_deltas[c.body_a];
    let moved_b = body_deltas[c.body_b];
    let opened = at_points(c.u, c.v, rates_of(c, moved_a.translation, moved_a.angular_displacement, moved_b.translation, moved_b.angular_displacement).press);

    let g = dot(params.gravity, c.normal) * (solver_bodies[c.body_a].gravity_scale - solver_bodies[c.body_b].gravity_scale);
    let lead = 0.5 * g * params.substep;
    let impact = sqrt(max((approach + lead) * (approach + lead) - 2.0 * g * opened, vec4f()));
    return select(vec4f(), c.bounciness * impact + lead, (approach > vec4f(params.bounce_threshold)) & vec4(c.bounciness > 0.0));
}
