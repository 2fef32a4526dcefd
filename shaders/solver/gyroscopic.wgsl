// Rotation of a body whose principal moments of inertia differ, such as a rod or a top.

#import common/math

// What a body's principal moments of inertia say about its shape.
struct Figure {
    // The principal axis whose moment differs most from the other two, in the body's frame: the
    // length of a rod, or the axle of a wheel.
    axis: vec3f,
    // The moment about that axis over the moment across it. Zero unless the other two are equal.
    ratio: f32,
}

// A body's rotation and true angular velocity.
struct Spin {
    rotation: vec4f,
    omega: vec3f,
}

fn figure_of(body: Body) -> Figure {
    let ratios = body.inverse_moments / max3(body.inverse_moments);
    let middle = median3(ratios);
    let is_oblate = middle * middle > 1.001 * min3(ratios);
    let axis = largest_axis(select(ratios, -ratios, is_oblate));
    let is_symmetric = select(min3(ratios) / middle, middle, is_oblate) > SYMMETRIC_MOMENTS;
    return Figure(rotate(body.principal_axes, axis), select(0.0, middle / dot(ratios, axis), is_symmetric));
}

// Advances a body by a substep h, and applies gyroscopic torque. `kick` is what all other torques
// have just added to its angular velocity.
//
// A kick acts between two substeps, half way through the precession, as in Boris's method for a
// charge in a magnetic field. Otherwise a gyroscope would drop by h ω / 2 for each radian that it
// precesses.
fn advance_spin(spin: Spin, kick: vec3f, body: Body, figure: Figure) -> Spin {
    if figure.ratio > 0.0 {
        return advance_symmetric(spin, kick, figure);
    }
    let rotation = normalize(multiply(quat_from_small_angles(spin.omega * params.substep), spin.rotation));
    let axes = multiply(rotation, body.principal_axes);
    return Spin(rotation, precess(spin.omega + 0.5 * kick, axes, body.inverse_moments) - 0.5 * kick);
}

// A wheel, a top or a rod twists about its figure axis at a constant rate Ω, while the rest of ω
// swings that axis. That rest turns about the axis at the nutation rate ν = Ω · ratio. Boris's angle
// for it, 2 atan(h ν / 2), gives the right precession however fast the body spins.
fn advance_symmetric(spin: Spin, kick: vec3f, figure: Figure) -> Spin {
    let axis = rotate(spin.rotation, figure.axis);
    let rate = dot(spin.omega, axis);
    let swing = quat_from_small_angles((spin.omega - axis * rate) * params.substep);
    let twist = quat_from_angles(axis * (rate * params.substep));
    let nutation = normalize(vec4f(axis * (0.5 * params.substep * rate * figure.ratio), 1.0));
    return Spin(
        normalize(multiply(swing, multiply(twist, spin.rotation))),
        rotate(swing, rotate(nutation, spin.omega + 0.5 * kick) - 0.5 * kick),
    );
}

// Updates `BodyDelta::gyro_rotation`, which takes the figure axis from where it was when the step
// began, `start_axis`, to where it is now, `axis`.
//
// The solver keeps the inertia and the lever arms of the step's start. A rod spins about its length
// with almost no energy, and once the rod has tilted, that stale inertia would read the spin as a
// huge angular momentum across it. So within a step, the angular velocity is stored as if the figure
// axis had not moved. This rotation turns the stored angular velocity into the true one.
//
// Any twist about the axis would do for the inertia. A top takes the one that leaves `support`, the
// direction of the force on its tip, where it is. Otherwise that force's torque would stray from the
// level as the top precesses, and change its lean. `support` is zero for any other body.
fn follow_figure_axis(gyro_rotation: vec4f, start_axis: vec3f, axis: vec3f, support: vec3f) -> vec4f {
    let before = rotate(gyro_rotation, start_axis);
    let swing = cross(before, axis);
    let middle = 0.5 * (before + axis);
    let cosine = dot(middle, support);
    let twist = dot(swing, support) * cosine / (1.001 - cosine * cosine);
    let change = vec4f(swing + middle * twist, max(1.0 + dot(before, axis), 1e-6));
    return normalize(multiply(normalize(change), gyro_rotation));
}

// Applies gyroscopic torque to an angular velocity for one substep. `axes` rotates the body's
// principal axes into the world's.
//
// This integrates Euler's equation, dL/dt = L × ω in the principal axes, by the midpoint rule. The
// angular momentum L is only rotated, so it keeps its length, and any energy that the step adds is
// scaled away. L × ω stays the same if a multiple of L is taken from ω. Taking L over the middle
// moment leaves the smallest rate to integrate.
fn precess(angular_velocity: vec3f, axes: vec4f, inverse_moments: vec3f) -> vec3f {
    // Only the ratios of the moments matter.
    let inverse_ratios = inverse_moments / max3(inverse_moments);
    let omega = rotate(conjugate(axes), angular_velocity);
    let momentum = omega / inverse_ratios;
    let rates = (inverse_ratios - median3(inverse_ratios)) * -params.substep;
    let mid_momentum = rotate(quat_from_small_angles(0.5 * rates * momentum), momentum);
    let new_momentum = rotate(quat_from_small_angles(rates * mid_momentum), momentum);
    let new_omega = inverse_ratios * new_momentum;
    let energy_ratio = dot(omega, momentum) / max(dot(new_omega, new_momentum), 1e-30);
    return angular_velocity + rotate(axes, new_omega * sqrt(min(energy_ratio, 1.0)) - omega);
}

fn median3(v: vec3f) -> f32 {
    return max(min(v.x, v.y), min(max(v.x, v.y), v.z));
}
