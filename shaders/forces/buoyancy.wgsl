// Finds each moving body's wet part, once a step, and flags those that enter or leave the water.

#import forces/hydrodynamics

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    let origin = (state.position - params.water_height * UP) + rotate(state.rotation, body.center);
    let moves = has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC);
    var in_reach = moves && origin.y - body.radius < params.highest_crest;
    var hull = Hull();
    for (var c = select(NONE, body.first_collider, in_reach); c != NONE; c = colliders[c].next) {
        if !has(colliders[c].flags, COLLIDER_TRIGGER | COLLIDER_MESH) {
            add_collider(&hull, colliders[c], body, state, origin);
        }
    }

    var wet = BuoyancyState();
    wet.own_drag = vec2f(body.drag, body.angular_drag);
    wet.submerged_fraction = saturate(hull.wet.volume / body.volume);
    wet.flags = select(0u, BODY_WET, hull.wet.volume > 0.0);
    if moves && has(body.flags, BODY_HAS_FLOATERS) {
        in_reach = ride_floaters(&wet, i, body, state, origin);
    } else if has(body.flags, BODY_BUOYANT) && hull.wet.volume > 0.0 {
        float_hull(&wet, hull, body, state);
    }
    let is_stirred = params.wave_count > 0u || any(params.current != vec3f());
    wet.flags |= select(0u, BODY_NEVER_SLEEPS, is_stirred && in_reach && has(body.flags, BODY_BUOYANT));
    wet.shares = shares_of(wet, body);
    if has(buoyancy_states[i].flags ^ wet.flags, BODY_WET) {
        states[i].flags |= select(STATE_LEFT_WATER, STATE_ENTERED_WATER, has(wet.flags, BODY_WET));
    }
    buoyancy_states[i] = wet;
}

fn float_hull(wet: ptr<function, BuoyancyState>, hull: Hull, body: Body, state: State) {
    take_integrals(wet, hull.wet, hull.swell, -params.water_density * params.gravity, body.volume);
    (*wet).surge = params.water_density * hull.surge;
    (*wet).surge_torque = params.water_density * hull.surge_moment;
    (*wet).flow = hull.flow / hull.wet.volume;
    // F = ρ A (c + u / 2) u, which at speed is a drag coefficient of 1.
    let resistance = params.water_drag * params.water_density * (WAVE_MAKING_SPEED + 0.5 * distance(state.velocity, (*wet).flow));
    (*wet).resistance_diagonal = resistance * hull.area_diagonal;
    (*wet).resistance_off_diagonal = resistance * hull.area_off_diagonal;
    (*wet).turning_diagonal = resistance * hull.sweep_diagonal;
    (*wet).turning_off_diagonal = resistance * hull.sweep_off_diagonal;
}

// A floater is a thin post of the cross-section `power`, in a liquid that lifts 1 N for each m³.
// Returns whether a crest could reach any.
fn ride_floaters(wet: ptr<function, BuoyancyState>, i: u32, body: Body, state: State, origin: vec3f) -> bool {
    var posts = Wet();
    var swell = vec3f();
    var in_reach = false;
    for (var k = first_floater(i); k < params.floater_count && floaters[k].body == i; k++) {
        let floater = floaters[k];
        let arm = rotate(state.rotation, floater.offset);
        let sea = sample_water(origin.xz + arm.xz, 0.0, vec3f());
        let depth = sea.height - origin.y - arm.y;
        in_reach = in_reach || origin.y + arm.y < params.highest_crest;
        (*wet).wet_floaters += u32(depth > 0.0);
        if depth > 0.0 && has(body.flags, BODY_BUOYANT) {
            posts = plus_shifted(posts, Wet(floater.power * depth, vec3f(), vec3f(floater.power, 0.0, 0.0), vec3f()), arm);
            swell += floater.power * vec3f(1.0, arm.xz) * (sea.rise + dot(sea.slope, state.velocity.xz));
            (*wet).own_drag = floater.drag;
            (*wet).drift = params.current;
        }
    }
    (*wet).flags = select(0u, BODY_WET, (*wet).wet_floaters > 0u);
    take_integrals(wet, posts, swell, UP, FAR);

    // A floater sinks for up to a step before it pushes, and so gives back (ω Δt)² more energy than it
    // took. This damper takes that away again, and is next to nothing unless the floaters are stiff.
    let stiffness = max(posts.plane.x / body.mass, (posts.inertia.x + posts.inertia.z) * max3(body.inverse_moments));
    let damping = params.timestep * min(sqrt(stiffness) * params.timestep, 1.0);
    (*wet).resistance_diagonal = UP * (damping * posts.plane.x);
    (*wet).turning_diagonal = damping * vec3f(posts.inertia.z, 0.0, posts.inertia.x);
    (*wet).turning_off_diagonal = UP * (-damping * posts.inertia.y);
    (*wet).flow = UP * (swell.x / max(posts.plane.x, 1e-20));
    return in_reach;
}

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

fn take_integrals(wet: ptr<function, BuoyancyState>, sums: Wet, swell: vec3f, lift: vec3f, most_volume: f32) {
    (*wet).volume = sums.volume;
    (*wet).moment = sums.moment;
    (*wet).waterplane = sums.plane;
    (*wet).waterplane_inertia = sums.inertia;
    (*wet).swell = swell;
    (*wet).lift = lift;
    (*wet).max_volume = most_volume;
}

// A light body is too stiff for explicit steps. So in this step it gets the mass M + 2 h C + h² K / 2,
// for the water's resistance C and stiffness K, against forces and contacts alike. With the 2, sliding
// and turning each take away at most half of the wet part's speed, which is thus never reversed.
fn shares_of(wet: BuoyancyState, body: Body) -> vec4f {
    if wet.volume <= 0.0 {
        return vec4f(1.0);
    }
    let h = params.substep;
    let spring = 0.5 * h * h * abs(wet.lift);
    let coupling = abs(wet.resistance_off_diagonal);
    let damper = 2.0 * h * (wet.resistance_diagonal + coupling.yzx + coupling.zxy);
    let arm = wet.moment / wet.volume;
    let righting = wet.waterplane_inertia.x + wet.waterplane_inertia.z + length(wet.moment);
    let turning = dot(2.0 * h * wet.turning_diagonal + damper * (arm.yzx * arm.yzx + arm.zxy * arm.zxy), vec3f(1.0));
    let roll = (turning + length(spring) * righting) * max3(body.inverse_moments);
    return 1.0 / (1.0 + vec4f((damper + spring * wet.waterplane.x) / body.mass, roll));
}
