// A joint's six axes: where it stands along them, and how they act on its bodies.

#import common/math

// A value for each axis.
struct Six {
    linear: vec3f,
    angular: vec3f,
}

fn unit_six(k: u32) -> Six {
    return Six(vec3f(vec3u(k) == vec3u(0u, 1u, 2u)), vec3f(vec3u(k) == vec3u(3u, 4u, 5u)));
}

fn dot_six(a: Six, b: Six) -> f32 {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

// a + b · scale
fn plus_six(a: Six, b: Six, scale: f32) -> Six {
    return Six(a.linear + b.linear * scale, a.angular + b.angular * scale);
}

fn times_six(a: Six, b: Six) -> Six {
    return Six(a.linear * b.linear, a.angular * b.angular);
}

struct Jacobian {
    slides: mat3x3f,
    turns: mat3x3f,
    // Both reach to B's anchor.
    arm_a: vec3f,
    arm_b: vec3f,
    swing_a: vec4f,
    swing_b: vec4f,
}

fn pivot_jacobian(arm_a: vec3f, arm_b: vec3f, swing_a: vec4f, swing_b: vec4f) -> Jacobian {
    return Jacobian(matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0)), mat3x3f(), arm_a, arm_b, swing_a, swing_b);
}

fn rates_along(j: Jacobian, a: Velocity, b: Velocity) -> Six {
    let spin_a = rotate(j.swing_a, a.angular);
    let spin_b = rotate(j.swing_b, b.angular);
    return Six(((b.linear + cross(spin_b, j.arm_b)) - (a.linear + cross(spin_a, j.arm_a))) * j.slides, (spin_b - spin_a) * j.turns);
}

fn push_along(j: Jacobian, impulse: Six) -> WorldImpulse {
    let linear = j.slides * impulse.linear;
    let couple = j.turns * impulse.angular;
    let on_a = rotate(conjugate(j.swing_a), cross(j.arm_a, linear) + couple);
    let on_b = rotate(conjugate(j.swing_b), cross(j.arm_b, linear) + couple);
    return WorldImpulse(pack_vec3(linear), array(pack_vec3(on_a), pack_vec3(on_b)));
}

// The twist and the swing of a rotation, and the axes whose spins change them.
struct Bend {
    angles: vec3f,
    axes: mat3x3f,
}

// q = swing · twist. The twist grows at ω · (xA + xB) / (1 + xA · xB), and the swing as the spin across xB.
fn bend_of(q: vec4f) -> Bend {
    var twist = vec4f(0.0, 0.0, 0.0, 1.0);
    if length(q.xw) > 1e-4 {
        twist = normalize(vec4f(q.x, 0.0, 0.0, q.w));
    }
    let swing = multiply(q, conjugate(twist));
    var axes = matrix_from_quat(swing);
    axes[0] = (axes[0] + vec3f(1.0, 0.0, 0.0)) / max(1.0 + axes[0].x, 0.1);
    return Bend(vec3f(angles_from_quat(twist).x, angles_from_quat(swing).yz), axes);
}

// Axes of which one points along the part of `place` within `plane`: the one after the axis that is
// left out, or of all three the first.
fn radial_axes(place: vec3f, plane: vec3f) -> mat3x3f {
    let is_ball = all(plane > vec3f());
    let left_out = select(1.0 - plane, vec3f(0.0, 0.0, 1.0), is_ball);
    let within = place * plane;
    let outward = select(left_out.zxy, within / max(length(within), 1e-20), length(within) > 1e-6);
    let across = select(left_out, any_perpendicular(outward), is_ball);
    return outer(across, left_out) + outer(outward, left_out.zxy) + outer(cross(across, outward), left_out.yzx);
}
