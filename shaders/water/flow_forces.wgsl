// Turns the sums of a body in marine water or in air into the forces and masses of its record.

#import water/added_mass
#import water/drag

// Any resistance that simple water or floaters have put in the record becomes one more damper. It
// gets the slope of a quadratic one, so that translation and rotation each remove at most half of
// the speed at its arm.
fn set_flow_forces(
    buoyancy: ptr<function, BuoyancyState>,
    sums: ptr<function, HydroSums>,
    added: AddedMass,
    body: Body,
    state: State,
) {
    let b = *buoyancy;
    let simple = Damper(
        b.moment / max(b.volume, 1e-30),
        symmetric(b.resistance_diagonal, b.resistance_off_diagonal),
        symmetric(b.angular_resistance_diagonal, b.angular_resistance_off_diagonal),
    );
    let flow = b.water_velocity - state.velocity - cross(state.angular_velocity, simple.arm);
    add_damper(sums, simple, flow, -state.angular_velocity, 2.0);

    let damping = symmetric((*sums).damping_diagonal, (*sums).damping_off_diagonal);
    let angular_damping = symmetric((*sums).angular_damping_diagonal, (*sums).angular_damping_off_diagonal);
    (*buoyancy).flags |= BODY_IN_FLOW;
    (*buoyancy).flow_force += (*sums).drag_force;
    (*buoyancy).flow_torque += (*sums).drag_torque + angular_damping * state.angular_velocity;
    (*buoyancy).water_velocity = state.velocity;
    (*buoyancy).resistance_diagonal = (*sums).damping_diagonal;
    (*buoyancy).resistance_off_diagonal = (*sums).damping_off_diagonal;
    (*buoyancy).angular_resistance_diagonal = (*sums).angular_damping_diagonal;
    (*buoyancy).angular_resistance_off_diagonal = (*sums).angular_damping_off_diagonal;

    // Forces that are too stiff for the substep h get the mass that makes them implicit: h² K / 2 for
    // the hydrostatic stiffness K, and h C for the damping C. The latter is scaled by r / (1 + r),
    // where r = h C / M, so that it leaves the period of an ordinary body alone.
    let h = params.substep;
    let spring_mass = 0.5 * h * h * length(b.force_per_volume);
    let righting = symmetric(b.waterplane_inertia.zyx * vec3f(1.0, 0.0, 1.0) + length(b.moment), -b.waterplane_inertia.y * UP);
    let stiffness = h * vec2f(trace(damping) / body.mass, trace(angular_damping) * max3(body.inverse_moments));
    let implicit = h * stiffness / (1.0 + stiffness);
    let mass = added.linear + damping * implicit.x + diagonal_matrix(UP * (spring_mass * b.waterplane.x));
    let inertia = added.angular + angular_damping * implicit.y + righting * spring_mass;
    (*buoyancy).added_mass_diagonal = diagonal_of(mass);
    (*buoyancy).added_mass_off_diagonal = off_diagonal_of(mass);
    (*buoyancy).added_inertia_diagonal = diagonal_of(inertia);
    (*buoyancy).added_inertia_off_diagonal = off_diagonal_of(inertia);
}
