// The quadratic drag of marine water and of air on one piece, and linear dampers.
//
// Each adds its force at the step's starting velocity to the sums, and the rate at which that force
// falls as the velocity rises. The substeps follow that tangent, which is Newton's method. A very
// light body would otherwise swing about its terminal speed from step to step.

#import water/immersion

// The part of a piece that one fluid surrounds.
struct DragPart {
    // Its centre, from the centre of mass.
    arm: vec3f,
    // Along each of its shape's axes: the drag coefficient, the frontal area and the variance of its
    // points.
    coefficient: vec3f,
    area: vec3f,
    variance: vec3f,
    // The speed below which its horizontal drag is linear.
    coasting_speed: f32,
}

struct Damper {
    // Where the linear part acts, from the centre of mass.
    arm: vec3f,
    linear: mat3x3f,
    angular: mat3x3f,
}

// F = ρ C A |u| u / 2 along each of the shape's axes, for the fluid's velocity u relative to the
// part. The same areas resist its spin.
fn add_drag(
    sums: ptr<function, HydroSums>,
    piece: ShapePiece,
    placed: PlacedPiece,
    part: DragPart,
    density: f32,
    flow: vec3f,
    state: State,
) {
    let axes = placed.axes;
    let arm = pressure_center(piece, placed, part.arm);
    // About its core, a round surface meets only skin friction.
    var levers = part.variance;
    var spin_weights = vec3f(1.0);
    if piece.radius > 0.0 {
        let core_variance = piece.half_extents.y * piece.half_extents.y / 3.0;
        levers = SKIN_FRICTION * levers + UP * min(levers.y, core_variance);
    } else if is_circular_cylinder(piece) {
        spin_weights.y = SKIN_FRICTION;
    }
    let velocity = flow - state.velocity - cross(state.angular_velocity, arm);
    let spin = state.angular_velocity * axes;
    let spin_speed_squared = SPIN_SPEED_FACTOR * dot(spin * spin, (levers.yzx + levers.zxy) * spin_weights);
    let speed = sqrt(dot(velocity, velocity) + spin_speed_squared);
    let per_speed = part.coefficient * with_skin_friction(part.area) * (0.5 * density);
    let damping = per_speed * speed;
    let t = tensor(axes, per_speed);
    let horizontal = mat3x3f(t[0] * (1.0 - UP), vec3f(), t[2] * (1.0 - UP));
    let linear = t * speed + horizontal * max(part.coasting_speed - speed, 0.0);
    let moments = (damping.yzx * levers.zxy + damping.zxy * levers.yzx) * spin_weights;
    add_damper(sums, Damper(arm, linear, tensor(axes, moments)), velocity, -state.angular_velocity, 2.0);
}

// A flow along one axis slides past both sides of the other two. Nothing else stops a thin board.
fn with_skin_friction(area: vec3f) -> vec3f {
    return area + 2.0 * SKIN_FRICTION * (area.yzx + area.zxy);
}

// `velocity` and `spin` are the fluid's, relative to the body at the damper. The force grows with
// them to the power `exponent`.
fn add_damper(sums: ptr<function, HydroSums>, damper: Damper, velocity: vec3f, spin: vec3f, exponent: f32) {
    let force = damper.linear * velocity;
    let angular = damper.angular + moment_about_origin(damper.linear, damper.arm);
    (*sums).drag_force += force;
    (*sums).drag_torque += cross(damper.arm, force) + damper.angular * spin;
    (*sums).damping_diagonal += exponent * diagonal_of(damper.linear);
    (*sums).damping_off_diagonal += exponent * off_diagonal_of(damper.linear);
    (*sums).angular_damping_diagonal += exponent * diagonal_of(angular);
    (*sums).angular_damping_off_diagonal += exponent * off_diagonal_of(angular);
}

// [r]× T [r]×ᵀ: the angular tensor that a linear one, T, makes at the lever arm r.
fn moment_about_origin(linear: mat3x3f, r: vec3f) -> mat3x3f {
    let skew = mat3x3f(0.0, r.z, -r.y, -r.z, 0.0, r.x, r.y, -r.x, 0.0);
    return skew * linear * transpose(skew);
}
