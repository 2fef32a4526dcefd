// Sets up the restitution iterations, which run after the last substep.
//
// The solved velocities become the free velocities, so restitution adds to them. Its impulses start
// from zero, in the constraint's second `ContactImpulse`. A point that had an impulse in this step
// gets the bias −(rebound speed). Any other point gets `FAR`, and takes no part.

#import solver/contact_rows

// Invocation i handles both body i and constraint i.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.body_count) {
        free_velocities[i] = velocities[i];
    }
    if !is_idle(i, status.constraint_count) {
        let pushed = contact_biases[i].pushed_points | pushed_points(contact_impulses[2u * i].normal);
        let had_impulse = (vec4u(pushed) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
        contact_biases[i].bias = select(vec4f(FAR), -rebound_speeds(contact_constraints[i]), had_impulse);
        contact_impulses[2u * i + 1u] = ContactImpulse();
    }
}

// The speed at which each point should separate, or zero where it does not bounce:
//
//     e √((v + c)² − 2 g Δs) + c
//
// e is the restitution, v the approach speed at the start of the step, g the approach acceleration
// from gravity, and Δs the change in separation over the step. The root is the speed at the moment
// of impact. c = g h / 2 is the lead between the integrator's velocity and its position, for a
// substep h. The usual target, e v, would lose height on each bounce.
fn rebound_speeds(contact: ContactConstraint) -> vec4f {
    let a = states[contact.body_a];
    let b = states[contact.body_b];
    let approach_speed = -rows_to_points(
        contact.u,
        contact.v,
        relative_motion(contact, a.velocity, a.angular_velocity, b.velocity, b.angular_velocity).normal,
    );
    let delta_a = body_deltas[contact.body_a];
    let delta_b = body_deltas[contact.body_b];
    let separation_change = rows_to_points(
        contact.u,
        contact.v,
        relative_motion(
            contact,
            delta_a.translation, delta_a.angular_displacement,
            delta_b.translation, delta_b.angular_displacement,
        ).normal,
    );

    let g = dot(world_of(contact.body_a).gravity, contact.normal)
        * (solver_bodies[contact.body_a].gravity_scale - solver_bodies[contact.body_b].gravity_scale);
    let lead = 0.5 * g * params.substep;
    let impact_speed =
        sqrt(max((approach_speed + lead) * (approach_speed + lead) - 2.0 * g * separation_change, vec4f()));
    return select(
        vec4f(),
        contact.restitution * impact_speed + lead,
        (approach_speed > vec4f(params.bounce_threshold)) & vec4(contact.restitution > 0.0),
    );
}
