// Rotation of a body whose principal moments of inertia differ, such as a rod or a top.

#import common/math

// The principal axis whose moment differs most from the other two, in the body's frame: the length
// of a rod, or the axle of a wheel.
fn figure_axis(body: Body) -> vec3f {
    let ratios = body.inverse_moments / max3(body.inverse_moments);
    let is_oblate = median3(ratios) * median3(ratios) > 1.001 * min3(ratios);
    return rotate(body.principal_axes, largest_axis(select(ratios, -ratios, is_oblate)));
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
// moment leaves a wheel or a top with a constant rate about its figure axis, which has no error.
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
