// The forces of marine water, apart from buoyancy and drag. They act against the water's own motion:
//
//     (M + A) dv/dt = F + (ρ V + A) a + B (u − v)
//
// for the added mass A, the radiation damping B, and the water's velocity u and acceleration a. So
// the terms in A and B also give the force of diffraction. Rotation has the same equation. A goes
// into the mass matrix, because as a force it is unstable once it exceeds M. The solver has no terms
// that couple translation and rotation, so those are folded into the added inertia.

#import solver/inertia
#import water/basins
#import water/drag
#import water/radiation

// The rigid motion that best fits the displaced water's, as a velocity or as an acceleration.
struct WaterMotion {
    linear: vec3f,
    angular: vec3f,
}

// Adds the forces to the sums' drag, and returns the added mass about the centre of mass.
fn add_marine_forces(
    sums: ptr<function, HydroSums>,
    given: GivenCoefficients,
    basin: Basin,
    body: Body,
    state: State,
    last_heave_added_mass: f32,
) -> AddedMass {
    let shape = wet_shape(*sums, body.radius);
    let body_axes = matrix_from_quat(state.rotation);
    // Given coefficients hold from half of the floating displacement on, and fade out below that.
    let wetness = saturate(2.0 * shape.volume / min(body.mass / basin.density, body.volume));
    let estimate = estimate_added_mass(shape, symmetric((*sums).area_diagonal, (*sums).area_off_diagonal));
    var added = AddedMass(estimate.linear * basin.density, estimate.angular * basin.density);
    if has(given.flags, GIVEN_ADDED_MASS) {
        added.linear = tensor(body_axes, wetness * given.added_mass);
    }
    let coupling = heave_coupling(added.linear, shape.nearness);
    let factors = vec3f(coupling, 1.0, coupling);
    added.linear = mat3x3f(added.linear[0] * factors.yxy, added.linear[1] * factors, added.linear[2] * factors.yxy);
    let dry_inverse = tensor(matrix_from_quat(multiply(state.rotation, body.principal_axes)), body.inverse_moments);
    let axis = roll_axis(shape, dry_inverse);
    let across = cross(UP, axis);
    var from_offset = moment_about_origin(diagonal_matrix(UP * added.linear[1].y), shape.pressure_center)
        + swaying_inertia(shape, axis, added.linear, body.mass)
        + swaying_inertia(shape, across, added.linear, body.mass);
    if has(given.flags, GIVEN_ADDED_INERTIA) {
        added.angular = tensor(body_axes, wetness * given.added_inertia);
        from_offset = mat3x3f();
    }

    // At the surface, the water that heaves with a body is under its bottom, where waves are weaker.
    let bottom_decay = exp(-min(0.5 * (*sums).wavenumber / shape.volume * shape.thickness * shape.nearness, 40.0));
    let acceleration = fit_motion(shape, (*sums).acceleration, (*sums).acceleration_moment, bottom_decay);
    let velocity = fit_motion(shape, (*sums).velocity, (*sums).velocity_moment, bottom_decay);
    let diffraction = added.linear * acceleration.linear;
    (*sums).drag_force += diffraction;
    (*sums).drag_torque += cross(shape.pressure_center, UP * diffraction.y) + added.angular * acceleration.angular;
    let centroid_inertia = added.angular;
    added.angular += from_offset;

    // The natural frequencies are those of the displaced mass, which includes any cargo.
    let heaving_mass = shape.volume + max(added.linear[1].y, 0.0) / basin.density;
    // This damper is vertical, so that the power P which it takes from waves of speed c leaves their
    // drift force P / c. One that tilted with the surface would drive the body against the waves.
    var damper = Damper(shape.area_center, diagonal_matrix(UP * heave_damping(shape, heaving_mass)), mat3x3f());
    for (var n = 0u; n < 2u; n++) {
        let e = select(axis, across, n == 1u);
        let inertia = shape.volume / (body.mass * dot(e, dry_inverse * e)) + max(dot(e, added.angular * e), 0.0) / basin.density;
        damper.angular += outer(e, e) * roll_damping(shape, e, max(inertia, 1e-30));
    }
    damper = Damper(damper.arm, damper.linear * basin.density, damper.angular * basin.density);
    if has(given.flags, GIVEN_DAMPING) {
        damper = Damper(vec3f(), tensor(body_axes, wetness * given.damping), damper.angular);
    }
    if has(given.flags, GIVEN_ANGULAR_DAMPING) {
        damper.angular = tensor(body_axes, wetness * given.angular_damping);
    }
    let flow = velocity.linear - state.velocity - cross(state.angular_velocity, damper.arm);
    add_damper(sums, damper, flow, velocity.angular - state.angular_velocity, 1.0);

    (*sums).drag_force += coupling * turning_force(shape, added.linear, state.velocity - velocity.linear, state.angular_velocity);

    if added.linear[1].y > last_heave_added_mass {
        let kept = last_heave_added_mass / added.linear[1].y;
        add_slamming(sums, shape.pressure_center, added, 1.0 - kept, velocity.linear, body, state);
        // The spin is shared too, or a light board that slaps down would set water turning for
        // nothing. As a wet patch widens, its added inertia grows with the square of its added mass.
        let gained_inertia = centroid_inertia * (shape.nearness * (1.0 - kept * kept));
        (*sums).drag_torque += gained_inertia * (velocity.angular - state.angular_velocity) / params.timestep;
    }
    return added;
}

// The share of the added mass's coupling between heave and sway that is kept. A hull that tilts a
// little with each wave keeps none: the product of its tilt and its heave would be a mean force, which
// the change of its added mass cancels in real water. A board that dives in at an angle keeps it all.
fn heave_coupling(added: mat3x3f, nearness: f32) -> f32 {
    let tilt = length(added[1].xz) / max(trace(added), 1e-30);
    return 1.0 - nearness * saturate((0.25 - tilt) / 0.15);
}

// The direction of the slamming force: up, but tilted with a flat
// bottom. A vertical force would shoot a light board off edgewise, where it has no added mass.
fn bottom_normal(added: mat3x3f) -> vec3f {
    return normalize(added[1] * (1.0 / max(trace(added), 1e-30)) + 1e-3 * UP);
}

// After von Kármán: the body shares its momentum with the water that has joined it since the last
// step. On the way out that water is left behind with its momentum, so the body gains nothing.
fn add_slamming(
    sums: ptr<function, HydroSums>,
    arm: vec3f,
    added: AddedMass,
    gained_fraction: f32,
    flow: vec3f,
    body: Body,
    state: State,
) {
    let normal = bottom_normal(added.linear);
    let speed = dot(flow - state.velocity - cross(state.angular_velocity, arm), normal);
    if speed > 0.0 {
        let gained_mass = dot(normal, added.linear * normal) * gained_fraction;
        // The impulse may stop the point that it acts on, but not reverse it.
        let lever = cross(arm, normal);
        let mobility = dot(normal, inverse_mass_with(body, added.linear) * normal)
            + dot(lever, inverse_inertia_with(body, state.rotation, added.angular) * lever);
        let force = speed * gained_mass / (max(gained_mass * mobility, 1.0) * params.timestep);
        (*sums).drag_force += normal * force;
        (*sums).drag_torque += lever * force;
    }
}

// A board that turns as it slides edgewise would set its added mass moving for nothing, which is the
// power vᵀ (dA/dt) v / 2. This force, A (ω × v), bends its path and takes exactly that. What A has
// in every direction does not turn, and is left out.
fn turning_force(shape: WetShape, added: mat3x3f, velocity: vec3f, angular_velocity: vec3f) -> vec3f {
    // That least principal value comes from the lengths, as the axes of a cube are arbitrary.
    let e = 1.0 / shape.lengths;
    let shares = e / (e.yzx + e.zxy);
    let isotropic = trace(added) * min3(shares) / dot(shares, vec3f(1.0));
    let angle = angular_velocity * params.timestep;
    let turn = cross(angular_velocity, velocity) * (saturate(1.0 - shape.ball_share) / (1.0 + dot(angle, angle)));
    return added * turn - isotropic * turn;
}

// From a field's integral and its moment about the centre of mass.
fn fit_motion(shape: WetShape, integral: vec3f, moment: vec3f, vertical_factor: f32) -> WaterMotion {
    let squares = shape.lengths * shape.lengths * (shape.volume / 12.0);
    let about_centroid = (moment - cross(shape.centroid, integral)) * shape.axes;
    return WaterMotion(
        integral / shape.volume * vec3f(1.0, vertical_factor, 1.0),
        shape.axes * (about_centroid / max(squares.yzx + squares.zxy, vec3f(1e-30))),
    );
}

// The inertia from the added mass a that sways across `axis`, away from the centre of mass. A free
// body turns about a point between the two, so only the reduced mass M a / (M + a) counts.
fn swaying_inertia(shape: WetShape, axis: vec3f, added: mat3x3f, mass: f32) -> mat3x3f {
    let sway = cross(UP, axis);
    let swaying_mass = max(dot(sway, added * sway), 0.0);
    // The pressure under a wide hull raises the line of that force toward the surface.
    let beam = sqrt(12.0 * dot(sway, shape.covariance * sway));
    let rise = shape.nearness * (1.0 - shape.rolling_share) * shape.depth * beam / (beam + shape.thickness);
    let lever = cross(shape.pressure_center + UP * rise, sway);
    return outer(lever, lever) * (swaying_mass * (mass / (mass + swaying_mass)));
}
