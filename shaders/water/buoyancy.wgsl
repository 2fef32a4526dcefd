// Computes each body's `BuoyancyState`, once in a step, and flags the bodies that enter or leave
// the water. `integrate_velocities` turns that record into forces in each substep.
//
// A body floats either by the volume that its colliders displace, or on floaters: points that are
// pushed up in proportion to their depth. Both models fill the same record.

#import water/body_lists
#import water/collider_pieces
#import water/flow_forces
#import water/hydrodynamics
#import water/marine

// For a world of simple water alone.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    update_buoyancy(item_index(id), false);
}

// For a world with `FEATURE_FLOW`.
@compute @workgroup_size(WORKGROUP)
fn with_flow(@builtin(global_invocation_id) id: vec3u) {
    update_buoyancy(item_index(id), true);
}

fn update_buoyancy(i: u32, has_flow: bool) {
    if is_idle(i, params.body_count) {
        return;
    }
    enter_world_of(i);
    let body = bodies[i];
    let state = states[i];
    let can_move = has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC);
    let has_air = has_flow && world.air_density > 0.0 && has(body.flags, BODY_DYNAMIC);
    let near = water_near(state.position + rotate(state.rotation, body.center_of_mass), body.radius);
    var sums = HydroSums();
    let is_listed = has_flow && add_listed_pieces(&sums, i);
    let first_collider = select(NONE, body.first_collider, can_move && !is_listed && (near.is_any || has_air));
    for (var k = first_collider; k != NONE; k = colliders[k].next) {
        let collider = colliders[k];
        let counts = piece_counts(collider, near.has_edge) * u32(!has(collider.flags, COLLIDER_TRIGGER | COLLIDER_MESH));
        for (var n = 0u; n < counts.x * counts.y * counts.z; n++) {
            add_piece(&sums, collider_piece(collider, body.center_of_mass, counts, n), body, state, has_flow);
        }
    }

    var buoyancy = BuoyancyState();
    buoyancy.drag = body.drag;
    buoyancy.angular_drag = body.angular_drag;
    // A removed body, or one without colliders, has no volume to divide by.
    if sums.volume > 0.0 {
        buoyancy.submerged_fraction = saturate(sums.volume / body.volume);
        buoyancy.flags = BODY_WET;
    }
    let basin = basin_of(sums.basin);
    var is_in_moving_water = can_move && near.is_moving;
    var is_marine = false;
    if can_move && has(body.flags, BODY_HAS_FLOATERS) {
        is_in_moving_water = float_on_floaters(&buoyancy, i, body, state);
    } else if has(body.flags, BODY_BUOYANT) && sums.volume > 0.0 {
        is_marine = has_flow && basin.is_marine;
        float_by_volume(&buoyancy, sums, basin, body);
        if !is_marine {
            set_simple_resistance(&buoyancy, sums, basin, state);
        }
    }
    let is_afloat_in_wind = has_air && any(world.air_velocity != vec3f()) && buoyancy.volume > 0.0;
    buoyancy.flags |= select(0u, BODY_NEVER_SLEEPS, (is_in_moving_water && has(body.flags, BODY_BUOYANT)) || is_afloat_in_wind);
    if is_marine || has_air {
        var added = AddedMass();
        if is_marine {
            added = add_marine_forces(&sums, given_for(i), basin, body, state, last_heave_added_mass(i, state));
            buoyancy.heave_added_mass = max(added.linear[1].y, 0.0);
        }
        set_flow_forces(&buoyancy, &sums, added, body, state);
    } else {
        buoyancy.inverse_mass_scale = inverse_mass_scale(buoyancy, body);
    }
    if has(buoyancy_states[i].flags ^ buoyancy.flags, BODY_WET) {
        states[i].flags |= select(STATE_LEFT_WATER, STATE_ENTERED_WATER, has(buoyancy.flags, BODY_WET));
    }
    buoyancy_states[i] = buoyancy;
}

// FAR for a body that has been put in the water, or whose water has just become marine. Such a body
// has not hit the surface.
fn last_heave_added_mass(i: u32, state: State) -> f32 {
    let last = buoyancy_states[i].heave_added_mass;
    let was_in_other_water = last == 0.0 && buoyancy_states[i].submerged_fraction > 0.0;
    return select(last, FAR, was_in_other_water || has(state.flags, STATE_TELEPORTED));
}

// Fills in the buoyancy and the Froude–Krylov force of a body that floats by its displaced volume.
fn float_by_volume(buoyancy: ptr<function, BuoyancyState>, sums: HydroSums, basin: Basin, body: Body) {
    set_hydrostatics(buoyancy, sums, -basin.density * world.gravity, body.volume);
    // A body across two waters displaces this much more than one of `basin`'s density would.
    let excess_density = basin.density - world.water_density;
    let extra_mass = sums.excess_mass - excess_density * sums.volume;
    let extra_moment = sums.excess_mass_moment - excess_density * sums.moment;
    (*buoyancy).flow_force = basin.density * sums.acceleration - extra_mass * world.gravity;
    (*buoyancy).flow_torque = basin.density * sums.acceleration_moment - cross(extra_moment, world.gravity);
}

fn set_simple_resistance(buoyancy: ptr<function, BuoyancyState>, sums: HydroSums, basin: Basin, state: State) {
    (*buoyancy).water_velocity = sums.velocity / sums.volume;
    // F = ρ A (c + u / 2) u, for the speed u through the water and c = `WAVE_MAKING_SPEED`. At high
    // speed that is quadratic drag with a drag coefficient of 1.
    let resistance_per_area = basin.drag * basin.density
        * (WAVE_MAKING_SPEED + 0.5 * distance(state.velocity, (*buoyancy).water_velocity));
    (*buoyancy).resistance_diagonal = resistance_per_area * sums.area_diagonal;
    (*buoyancy).resistance_off_diagonal = resistance_per_area * sums.area_off_diagonal;
    (*buoyancy).angular_resistance_diagonal = resistance_per_area * sums.area_moment_diagonal;
    (*buoyancy).angular_resistance_off_diagonal = resistance_per_area * sums.area_moment_off_diagonal;
}

// Fills in the record of body i from its floaters, and returns whether moving water could reach
// any.
//
// A floater is modelled as a thin vertical column with the cross-section `power`, in a liquid that
// lifts 1 N for each m³. That gives the force `power` × depth from the same integrals as a
// displaced volume.
fn float_on_floaters(buoyancy: ptr<function, BuoyancyState>, i: u32, body: Body, state: State) -> bool {
    let to_center_of_mass = rotate(state.rotation, body.center_of_mass);
    var columns = HydroSums();
    var is_in_moving_water = false;
    for (var k = first_floater(i); k < params.floater_count && floaters[k].body == i; k++) {
        let floater = floaters[k];
        let arm = rotate(state.rotation, floater.offset);
        let basin = basin_at(state.position + to_center_of_mass + arm, 0.0);
        let origin = (state.position - basin.level * UP) + to_center_of_mass;
        let surface = sample_surface(origin.xz + arm.xz, vec3f(), basin.wave_count);
        let depth = surface.height - origin.y - arm.y;
        let water_moves = basin.wave_count > 0u || any(basin.current != vec3f());
        is_in_moving_water = is_in_moving_water || (water_moves && origin.y + arm.y < basin.highest_crest);
        (*buoyancy).wet_floaters += u32(depth > 0.0);
        if depth > 0.0 && has(body.flags, BODY_BUOYANT) {
            var column = Displacement();
            column.volume = floater.power * depth;
            column.waterplane.x = floater.power;
            add_displacement(&columns, add_shifted(Displacement(), column, arm), surface, state);
            (*buoyancy).drag = floater.drag.x;
            (*buoyancy).angular_drag = floater.drag.y;
            (*buoyancy).drag_target = basin.current;
        }
    }
    (*buoyancy).flags = select(0u, BODY_WET, (*buoyancy).wet_floaters > 0u);
    set_hydrostatics(buoyancy, columns, UP, FAR);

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
    (*buoyancy).water_velocity = UP * (columns.displacement_rate.x / max(columns.waterplane.x, 1e-20));
    return is_in_moving_water;
}

// Stores the fields from which `integrate_velocities` computes the buoyant force and torque.
fn set_hydrostatics(buoyancy: ptr<function, BuoyancyState>, sums: HydroSums, force_per_volume: vec3f, max_volume: f32) {
    (*buoyancy).volume = sums.volume;
    (*buoyancy).moment = sums.moment;
    (*buoyancy).waterplane = sums.waterplane;
    (*buoyancy).waterplane_inertia = sums.waterplane_inertia;
    (*buoyancy).displacement_rate = sums.displacement_rate;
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
