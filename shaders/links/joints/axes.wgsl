// The kinematics of the six-axis joint: vectors over its axes, its Jacobian, and the decomposition
// of a rotation into twist and swing.

#import common/math

// One value for each joint axis.
struct Vec6 {
    linear: vec3f,
    angular: vec3f,
}

// The unit vector of an axis from 0 to 5. A dot product with it selects that component.
fn unit6(axis: u32) -> Vec6 {
    return Vec6(vec3f(vec3u(axis) == vec3u(0u, 1u, 2u)), vec3f(vec3u(axis) == vec3u(3u, 4u, 5u)));
}

fn dot6(a: Vec6, b: Vec6) -> f32 {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

// a + b · scale
fn add_scaled6(a: Vec6, b: Vec6, scale: f32) -> Vec6 {
    return Vec6(a.linear + b.linear * scale, a.angular + b.angular * scale);
}

// The product of each pair of components.
fn multiply6(a: Vec6, b: Vec6) -> Vec6 {
    return Vec6(a.linear * b.linear, a.angular * b.angular);
}

// The factors of J, which maps the two bodies' velocities to velocities along the six axes.
struct Jacobian {
    // The columns are the axes' directions in the world.
    linear_axes: mat3x3f,
    angular_axes: mat3x3f,
    // Both lever arms reach to B's anchor, unless all linear axes are locked or it is a mooring.
    arm_a: vec3f,
    arm_b: vec3f,
    // These turn the solver's angular velocities into the true ones. See `solver/gyroscopic.wgsl`.
    gyro_rotation_a: vec4f,
    gyro_rotation_b: vec4f,
}

// The Jacobian of a point constraint: three linear rows along the world's axes, and no angular
// ones.
fn point_jacobian(arm_a: vec3f, arm_b: vec3f, gyro_rotation_a: vec4f, gyro_rotation_b: vec4f) -> Jacobian {
    let identity = matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0));
    return Jacobian(identity, mat3x3f(), arm_a, arm_b, gyro_rotation_a, gyro_rotation_b);
}

// J v: the velocity of B relative to A, along each axis.
fn axis_velocities(j: Jacobian, a: Velocity, b: Velocity) -> Vec6 {
    let angular_a = rotate(j.gyro_rotation_a, a.angular);
    let angular_b = rotate(j.gyro_rotation_b, b.angular);
    let linear = (b.linear + cross(angular_b, j.arm_b)) - (a.linear + cross(angular_a, j.arm_a));
    return Vec6(linear * j.linear_axes, (angular_b - angular_a) * j.angular_axes);
}

// Jᵀ λ: converts impulses along the axes to world axes, for the gather.
fn joint_world_impulse(j: Jacobian, impulse: Vec6) -> WorldImpulse {
    let linear = j.linear_axes * impulse.linear;
    let angular = j.angular_axes * impulse.angular;
    let angular_a = rotate(conjugate(j.gyro_rotation_a), cross(j.arm_a, linear) + angular);
    let angular_b = rotate(conjugate(j.gyro_rotation_b), cross(j.arm_b, linear) + angular);
    return WorldImpulse(pack_vec3(linear), array(pack_vec3(angular_a), pack_vec3(angular_b)));
}

struct TwistSwing {
    // The twist about X, and the swing about Y and Z, in radians.
    angles: vec3f,
    // In A's joint frame. Angle n changes at the rate ω · axes[n].
    axes: mat3x3f,
}

// Decomposes the rotation of B's frame relative to A's as q = swing · twist.
//
// With xA and xB for the two X axes, the twist changes at the rate ω · (xA + xB) / (1 + xA · xB).
// The swing changes with the part of ω across xB. The guards are for a swing near 180°, where the
// twist is undefined.
fn twist_swing(q: vec4f) -> TwistSwing {
    var twist = vec4f(0.0, 0.0, 0.0, 1.0);
    if length(q.xw) > 1e-4 {
        twist = normalize(vec4f(q.x, 0.0, 0.0, q.w));
    }
    let swing = multiply(q, conjugate(twist));
    var axes = matrix_from_quat(swing);
    axes[0] = (axes[0] + vec3f(1.0, 0.0, 0.0)) / max(1.0 + axes[0].x, 0.1);
    return TwistSwing(vec3f(angles_from_quat(twist).x, angles_from_quat(swing).yz), axes);
}

// An orthonormal basis that turns a distance or cone limit into a limit on a single axis.
//
// `mask` is 1 for the two or three axes that are limited together. One column of the basis points
// outward, along the masked `position`. Of two axes, it is the column that cyclically follows the
// axis left out. Of three, it is the first.
fn radial_axes(position: vec3f, mask: vec3f) -> mat3x3f {
    let is_sphere = all(mask > vec3f());
    let left_out = select(1.0 - mask, vec3f(0.0, 0.0, 1.0), is_sphere);
    let radial = position * mask;
    let outward = select(left_out.zxy, radial / max(length(radial), 1e-20), length(radial) > 1e-6);
    let normal = select(left_out, any_perpendicular(outward), is_sphere);
    return outer(normal, left_out)
        + outer(outward, left_out.zxy)
        + outer(cross(normal, outward), left_out.yzx);
}
