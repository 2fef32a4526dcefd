// The Jacobian of a wheel's contact with the ground. The ground is body A, and the chassis is body
// B.

#import common/math

struct ContactPatch {
    // The ground's normal, the forward direction and the sideways direction, in world axes.
    axes: mat3x3f,
    // The lever arms to the contact point, from the centres of mass of the ground and the chassis.
    arms: mat2x3f,
}

fn contact_patch(wheel: Wheel, contact: WheelContact) -> ContactPatch {
    let arms = mat2x3f(
        contact.point - body_deltas[contact.ground_body].start_center,
        contact.point - body_deltas[wheel.body].start_center,
    );
    let axes = mat3x3f(contact.normal, contact.forward, cross(contact.normal, contact.forward));
    return ContactPatch(axes, arms);
}

// Converts the four row impulses of `WheelContact.impulse` to world axes, for the gather.
fn wheel_world_impulse(tyre: ContactPatch, impulse: vec4f) -> WorldImpulse {
    let linear = tyre.axes * vec3f(impulse.x + impulse.y, impulse.zw);
    return WorldImpulse(
        pack_vec3(linear),
        array(pack_vec3(cross(tyre.arms[0], linear)), pack_vec3(cross(tyre.arms[1], linear))),
    );
}
