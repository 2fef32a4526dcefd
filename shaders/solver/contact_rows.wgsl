// A constraint's rows: from the motion of two bodies to rates, and from impulses to pushes.

#import common/math

// B's motion against A's at the friction centre, or an impulse in the same six directions.
struct Rates {
    // Along the normal, about the tangent, about the bitangent.
    press: vec3f,
    // Along the tangent, along the bitangent, about the normal.
    grip: vec3f,
}

fn rates_of(c: ContactConstraint, linear_a: vec3f, angular_a: vec3f, linear_b: vec3f, angular_b: vec3f) -> Rates {
    let frame = mat3x3f(c.normal, c.tangent, cross(c.normal, c.tangent));
    let slide = ((linear_b + cross(angular_b, c.arm_b)) - (linear_a + cross(angular_a, c.arm_a))) * frame;
    let turn = (angular_b - angular_a) * frame;
    return Rates(vec3f(slide.x, turn.yz), vec3f(slide.yz, turn.x));
}

// How fast each point separates.
fn at_points(u: vec4f, v: vec4f, press: vec3f) -> vec4f {
    return press.x + v * press.y - u * press.z;
}

// The transpose of `at_points`.
fn press_of(u: vec4f, v: vec4f, normal_impulse: vec4f) -> vec3f {
    return vec3f(sum4(normal_impulse), dot(v, normal_impulse), -dot(u, normal_impulse));
}

fn push_of(normal: vec3f, tangent: vec3f, arm_a: vec3f, arm_b: vec3f, impulse: Rates) -> WorldImpulse {
    let frame = mat3x3f(normal, tangent, cross(normal, tangent));
    let linear = frame * vec3f(impulse.press.x, impulse.grip.xy);
    let couple = frame * vec3f(impulse.grip.z, impulse.press.yz);
    return WorldImpulse(pack_vec3(linear), array(pack_vec3(cross(arm_a, linear) + couple), pack_vec3(cross(arm_b, linear) + couple)));
}
