// Rotation of a body whose principal moments of inertia differ, such as a rod or a top.

#import common/math

// The shortest rotation that takes the body's figure axis from where it was at `start_rotation` to
// where it is at `rotation`. That is the principal axis whose moment differs most from the other
// two: the length of a rod, or the axle of a wheel.
//
// The solver keeps the inertia and the lever arms of the step's start. A rod spins about its length
// with almost no energy, and once the rod has tilted, that stale inertia would read the spin as a
// huge angular momentum across it. So within a step, the angular velocity is stored as if the figure
// axis had not moved. This rotation turns the stored angular velocity into the true one.
fn figure_axis_rotation(body: Body, start_rotation: vec4f, rotation: vec4f) -> vec4f {
    let moments = body.inverse_moments / max3(body.inverse_moments);
    let is_oblate = median3(moments) * median3(moments) > 1.001 * min3(moments);
    let axis = rotate(body.principal_axes, largest_axis(select(moments, -moments, is_oblate)));
    let before = rotate(start_rotation, axis);
    let after = rotate(rotation, axis);
    return normalize(vec4f(cross(before, after), max(1.0 + dot(before, after), 1e-6)));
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
