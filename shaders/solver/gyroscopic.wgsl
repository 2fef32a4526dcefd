// Spin of a body whose principal moments differ.

#import common/math

// The solver keeps the inertia and the lever arms of the step's start. A rod spins about its length
// for next to nothing, and once it has swung, that spin would read as a huge one across it. So within
// a step, spin is kept as if the axis of least inertia had not swung. This turns it into the true one.
fn swing_of(body: Body, start: vec4f, now: vec4f) -> vec4f {
    let axis = rotate(body.principal_axes, largest_axis(body.inverse_moments));
    let before = rotate(start, axis);
    let after = rotate(now, axis);
    return normalize(vec4f(cross(before, after), max(1.0 + dot(before, after), 1e-6)));
}

// Euler's equation, dL/dt = L × ω in the principal axes, by the midpoint rule. L is only turned, so
// it keeps its size, and any energy that rounding adds is taken out again.
fn precess(spin: vec3f, axes: vec4f, inverse_moments: vec3f) -> vec3f {
    let inverse = inverse_moments / max3(inverse_moments);
    let before = rotate(conjugate(axes), spin);
    let momentum = before / inverse;
    let midway = inverse * rotate(quat_from_small_angles(-0.5 * params.substep * before), momentum);
    let turned = rotate(quat_from_small_angles(-params.substep * midway), momentum);
    let after = inverse * turned;
    let energy_kept = dot(before, momentum) / max(dot(after, turned), 1e-30);
    return spin + rotate(axes, after * sqrt(min(energy_kept, 1.0)) - before);
}
