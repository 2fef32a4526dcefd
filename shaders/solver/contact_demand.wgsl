// The effort that a contact asks of its island. `effort.wgsl` explains demands.
//
// The overlap that a load will cause is known without waiting for it. For the softness σ and the
// push-out rate b, a point with the impulse λ and the effective mass m comes to rest at
//
//     x = σ λ / (b m)

#import solver/contact_rows
#import solver/effort

// `velocity` is the relative velocity at the start of the step, `thickness` that of the thinner
// dynamic collider, and `shares` the contact's share of each body's mass.
fn contact_demand(
    contact: ContactConstraint,
    manifold: Manifold,
    velocity: RowValues,
    thickness: f32,
    shares: vec2u,
) -> u32 {
    // An impact in the last substep is no load, so the impulse is capped at its mean over the step.
    // A manifold that has just been rebuilt has no such total.
    let last = sum4(manifold.normal_impulse);
    let mean = select(last, manifold.total_impulse / f32(params.substeps), manifold.total_impulse > 0.0);
    let speeds = select(
        vec4f(),
        manifold.normal_impulse / max(contact.normal_mass, vec4f(1e-30)),
        contact.normal_mass > vec4f(),
    );
    let overlap = softness_of(params.iterations) / PUSH_OUT_RATE * -min4(-speeds)
        * min(mean / max(last, 1e-30), 1.0);
    let max_overlap = MAX_OVERLAP_FRACTION * thickness;
    var excess = overlap / min(RESTING_OVERLAP * sqrt(thickness), max_overlap);
    var urgent_excess = overlap / max_overlap;

    // The fastest approach among the points that will touch in this step.
    let approach = -rows_to_points(contact.u, contact.v, velocity.normal);
    let impact_speed = -min4(select(vec4f(), -approach, contact.separation < approach * params.timestep));
    if impact_speed > IMPACT_SPEED {
        let a = solver_bodies[contact.body_a];
        let b = solver_bodies[contact.body_b];
        let ratio = crushing_ratio(a, b, shares);
        // What floats gives way, and the water damps the little that rebounds.
        excess = max(excess, select(ratio * IMPACT_EXCESS, 0.0, has(a.flags | b.flags, BODY_WET)));
        urgent_excess = max(urgent_excess, ratio / URGENT_MASS_RATIO);
    }
    let bounces = contact.restitution > 0.0 && impact_speed > params.bounce_threshold
        && !has(contact.flags, CONTACT_ISOLATED);
    let rolling_speed = 0.5 * thickness * length(vec3f(velocity.normal.yz, velocity.friction.z));
    let is_restless = last > 0.0 && length(velocity.friction.xy) + rolling_speed > RESTLESS_SPEED;
    return pack_demand(excess, urgent_excess) | select(0u, DEMAND_BOUNCE, bounces)
        | select(0u, DEMAND_RESTLESS, is_restless);
}
