// The Jacobian J of a contact constraint, which maps the motion of two bodies to the constraint's
// rows, and its transpose, which maps the rows' impulses back to the bodies.
//
// The rows are the six components of B's motion relative to A, taken at the manifold's friction
// centre and in the contact frame: normal n, tangent t and bitangent b = n × t. Contact point i
// lies at uᵢ t + vᵢ b from that centre, so its normal velocity is a combination of three rows, and
// the points need no Jacobians of their own.

#import common/math

// A value for each row: a relative velocity, a relative displacement or an impulse.
struct RowValues {
    // The normal rows: along the normal, about the tangent and about the bitangent.
    normal: vec3f,
    // The friction rows: along the tangent, along the bitangent and about the normal (twist).
    friction: vec3f,
}

// J times the two bodies' velocities, or times their displacements.
fn relative_motion(
    contact: ContactConstraint,
    linear_a: vec3f,
    angular_a: vec3f,
    linear_b: vec3f,
    angular_b: vec3f,
) -> RowValues {
    let frame = mat3x3f(contact.normal, contact.tangent, cross(contact.normal, contact.tangent));
    let linear =
        ((linear_b + cross(angular_b, contact.arm_b)) - (linear_a + cross(angular_a, contact.arm_a))) * frame;
    let angular = (angular_b - angular_a) * frame;
    return RowValues(vec3f(linear.x, angular.yz), vec3f(linear.yz, angular.x));
}

// The motion of each of the four points along the normal: (1, vᵢ, −uᵢ) · normal rows. It is
// positive where the bodies separate.
fn rows_to_points(u: vec4f, v: vec4f, normal_rows: vec3f) -> vec4f {
    return normal_rows.x + v * normal_rows.y - u * normal_rows.z;
}

// The transpose of `rows_to_points`: sums the points' normal impulses into the normal rows.
fn points_to_rows(u: vec4f, v: vec4f, normal_impulse: vec4f) -> vec3f {
    return vec3f(sum4(normal_impulse), dot(v, normal_impulse), -dot(u, normal_impulse));
}

// Jᵀ λ: the rows' impulses in world axes, with the angular part about each body's centre of mass.
fn to_world_impulse(
    normal: vec3f,
    tangent: vec3f,
    arm_a: vec3f,
    arm_b: vec3f,
    impulse: RowValues,
) -> WorldImpulse {
    let frame = mat3x3f(normal, tangent, cross(normal, tangent));
    let linear = frame * vec3f(impulse.normal.x, impulse.friction.xy);
    let couple = frame * vec3f(impulse.friction.z, impulse.normal.yz);
    return WorldImpulse(
        pack_vec3(linear),
        array(pack_vec3(cross(arm_a, linear) + couple), pack_vec3(cross(arm_b, linear) + couple)),
    );
}

// Bit i is set if point i has an impulse.
fn pushed_points(normal_impulse: vec4f) -> u32 {
    return dot(vec4u(normal_impulse > vec4f()), vec4u(1u, 2u, 4u, 8u));
}
