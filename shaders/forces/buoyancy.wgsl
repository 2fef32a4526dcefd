// Computes each body's `BuoyancyState`, once in a step, and flags the bodies that enter or leave
// the water. `integrate_velocities` turns that record into forces in each substep.
//
// A body floats either by the volume that its colliders displace, or on floaters: points that are
// pushed up in proportion to their depth. Both models fill the same record.

#import forces/hydrodynamics

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    // The centre of mass, with its height measured from the mean water level.
    let origin = (state.position - params.water_height * UP) + rotate(state.rotation, body.center_of_mass);
    let can_move = has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC);
    var below_crests = can_move && origin.y - body.radius < params.highest_crest;
    var sums = HydroSums();
    let first_collider = select(NONE, body.first_collider, below_crests);
    for (var collider = first_collider; collider != NONE; collider = colliders[collider].next) {
        if !has(colliders[collider].flags, COLLIDER_TRIGGER | COLLIDER_MESH) {
            add_collider(&sums, colliders[collider], body, state, origin);
        }
    }

    var buoyancy = BuoyancyState();
    buoyancy.drag = vec2f(body.drag, body.angular_drag);
    // A removed body, or one without colliders, has no volume to divide by.
    if sums.displacement.volume > 0.0 {
        buoyancy.submerged_fraction = saturate(sums.displacement.volume / body.volume);
        buoyancy.flags = BODY_WET;
    }
    if can_move && has(body.flags, BODY_HAS_FLOATERS) {
        below_crests = float_on_floaters(&buoyancy, i, body, state, origin);
    } else if has(body.flags, BODY_BUOYANT) && sums.displacement.volume > 0.0 {
        float_by_volume(&buoyancy, sums, body, state);
    }
    let water_moves = params.wave_count > 0u || any(params.current != vec3f());
    buoyancy.flags |=
        select(0u, BODY_NEVER_SLEEPS, water_moves && below_crests && has(body.flags, BODY_BUOYANT));
    buoyancy.inverse_mass_scale = inverse_mass_scale(buoyancy, body);
    if has(buoyancy_states[i].flags ^ buoyancy.flags, BODY_WET) {
        states[i].flags |= select(STATE_LEFT_WATER, STATE_ENTERED_WATER, has(buoyancy.flags, BODY_WET));
    }
    buoyancy_states[i] = buoyancy;
}

// Fills in the buoyancy, wave forces and resistance of a body that floats by its displaced volume.
fn float_by_volume(buoyancy: ptr<function, BuoyancyState>, sums: HydroSums, body: Body, state: State) {
    set_hydrostatics(
        buoyancy,
        sums.displacement,
        sums.displacement_rate,
        -params.water_density * params.gravity,
        body.volume,
    );
    (*buoyancy).wave_force = params.water_density * sums.acceleration;
    (*buoyancy).wave_torque = params.water_density * sums.acceleration_moment;
    (*buoyancy).water_velocity = sums.velocity / sums.displacement.volume;
    // F = ρ A (c + u / 2) u, for the speed u through the water and c = `WAVE_MAKING_SPEED`. At high
    // speed that is quadratic drag with a drag coefficient of 1.
    let resistance_per_area = params.water_drag * params.water_density
        * (WAVE_MAKING_SPEED + 0.5 * distance(state.velocity, (*buoyancy).water_velocity));
    (*buoyancy).resistance_diagonal = resistance_per_area * sums.area_diagonal;
    (*buoyancy).resistance_off_diagonal = resistance_per_area * sums.area_off_diagonal;
    (*buoyancy).angular_resistance_diagonal = resistance_per_area * sums.area_moment_diagonal;
    (*buoyancy).angular_resistance_off_diagonal = resistance_per_area * sums.area_moment_off_diagonal;
}

// Fills in the record of body i from its floaters, and returns whether a wave crest could reach
// any.
//
// A floater is modelled as a thin vertical column with the cross-section `power`, in a liquid that
// lifts 1 N for each m³. That gives the force `power` × depth from the same integrals as a
// displaced volume.
fn float_on_floaters(
    buoyancy: ptr<function, BuoyancyState>,
    i: u32,
    body: Body,
    state: State,
    origin: vec3f,
) -> bool {
    var columns = Displacement();
    var displacement_rate = vec3f();
    var below_crests = false;
    for (var k = first_floater(i); k < params.floater_count && floaters[k].body == i; k++) {
        let floater = floaters[k];
        let arm = rotate(state.rotation, floater.offset);
        let water = sample_water(origin.xz + arm.xz, 0.0, vec3f());
        let depth = water.height - origin.y - arm.y;
        below_crests = below_crests || origin.y + arm.y < params.highest_crest;
        (*buoyancy).wet_floaters += u32(depth > 0.0);
        if depth > 0.0 && has(body.flags, BODY_BUOYANT) {
            columns = add_shifted(
                columns,
                Displacement(floater.power * depth, vec3f(), vec3f(floater.power, 0.0, 0.0), vec3f()),
                arm,
            );
            displacement_rate +=
                floater.power * vec3f(1.0, arm.xz) * (water.height_rate + dot(water.slope, state.velocity.xz));
            (*buoyancy).drag = floater.drag;
            (*buoyancy).drag_target = params.current;
        }
    }
    (*buoyancy).flags = select(0u, BODY_WET, (*buoyancy).wet_floaters > 0u);
    set_hydrostatics(buoyancy, columns, displacement_rate, UP, FAR);

    // A floater sinks for up to a step Δt before it starts to push, so it returns (ω Δt)² more
    // energy than it took, where ω is the natural frequency of heave or roll. This vertical damper
    // removes that energy, and is negligible unless the floaters are stiff.
    let frequency_squared = max(
        columns.waterplane.x / body.mass,
        (columns.waterplane_inertia.x + columns.waterplane_inertia.z) * max3(body.inverse_moments),
    );
    let damping = params.timestep * min(sqrt(frequency_squared) * params.timestep, 1.0);
    (*buoyancy).resistance_diagonal = UP * (damping * columns.waterplane.x);
    (*buoyancy).angular_resistance_diagonal =
        damping * vec3f(columns.waterplane_inertia.z, 0.0, columns.waterplane_inertia.x);
    (*buoyancy).angular_resistance_off_diagonal = UP * (-damping * columns.waterplane_inertia.y);
    (*buoyancy).water_velocity = UP * (displacement_rate.x / max(columns.waterplane.x, 1e-20));
    return below_crests;
}

// Finds the body's first floater by binary search, as the list is sorted by body.
fn first_floater(body: u32) -> u32 {
    var low = 0u;
    var high = params.floater_count;
    while low < high {
        let middle = (low + high) / 2u;
        if floaters[middle].body < body {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// Stores the fields from which `integrate_velocities` computes the buoyant force and torque.
fn set_hydrostatics(
    buoyancy: ptr<function, BuoyancyState>,
    displacement: Displacement,
    displacement_rate: vec3f,
    force_per_volume: vec3f,
    max_volume: f32,
) {
    (*buoyancy).volume = displacement.volume;
    (*buoyancy).moment = displacement.moment;
    (*buoyancy).waterplane = displacement.waterplane;
    (*buoyancy).waterplane_inertia = displacement.waterplane_inertia;
    (*buoyancy).displacement_rate = displacement_rate;
    (*buoyancy).force_per_volume = force_per_volume;
    (*buoyancy).max_volume = max_volume;
}

// The factors on the body's inverse mass along each world axis (xyz), and on its inverse inertia
// (w).
//
// The water's forces on a light body are too stiff for explicit integration. So in this step the
// body responds to forces and contacts alike with the mass
//
//     M + 2 h C + h² K / 2
//
// for the substep h, and the water's resistance C and hydrostatic stiffness K. With the factor 2,
// translation and rotation each remove at most half of the submerged part's speed, so resistance
// never reverses it.
fn inverse_mass_scale(buoyancy: BuoyancyState, body: Body) -> vec4f {
    if buoyancy.volume <= 0.0 {
        return vec4f(1.0);
    }
    let h = params.substep;
    // h² K / 2 for each m² of waterplane.
    let spring_mass = 0.5 * h * h * abs(buoyancy.force_per_volume);
    // 2 h C, with C bounded along each axis by the sum of its row.
    let coupling = abs(buoyancy.resistance_off_diagonal);
    let damper_mass = 2.0 * h * (buoyancy.resistance_diagonal + coupling.yzx + coupling.zxy);

    // Rotation gets one bound for all axes. The resistance acts at the centre of buoyancy, `arm`.
    let arm = buoyancy.moment / buoyancy.volume;
    let righting_bound =
        buoyancy.waterplane_inertia.x + buoyancy.waterplane_inertia.z + length(buoyancy.moment);
    let damper_inertia = dot(
        2.0 * h * buoyancy.angular_resistance_diagonal + damper_mass * (arm.yzx * arm.yzx + arm.zxy * arm.zxy),
        vec3f(1.0),
    );
    let inertia_ratio = (damper_inertia + length(spring_mass) * righting_bound) * max3(body.inverse_moments);
    return 1.0 / (1.0 + vec4f((damper_mass + spring_mass * buoyancy.waterplane.x) / body.mass, inertia_ratio));
}
